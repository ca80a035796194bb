//! What the end of a population curve suggests.

/// For each lag, how many of the curve's last values equal those that lag earlier. This is the
/// Z-algorithm on the reversed curve, which takes linear time.
pub(super) fn match_lengths(curve: &[u128]) -> Vec<usize> {
    let back = |at: usize| curve[curve.len() - 1 - at];
    let mut match_lengths = vec![0; curve.len()];
    let (mut start, mut end) = (0, 0);
    for lag in 1..curve.len() {
        let mut length = if lag < end { match_lengths[lag - start].min(end - lag) } else { 0 };
        while lag + length < curve.len() && back(length) == back(lag + length) {
            length += 1;
        }
        if lag + length > end {
            (start, end) = (lag, lag + length);
        }
        match_lengths[lag] = length;
    }
    match_lengths
}

/// The period of the longest periodic end of the curve, and that end's length.
pub(super) fn periodic_end(match_lengths: &[usize]) -> Option<(u64, u64)> {
    const SHORTEST_MATCH: usize = 24;
    let repeated = match_lengths
        .iter()
        .enumerate()
        .skip(1)
        .filter(|&(lag, &matched)| matched >= lag.max(SHORTEST_MATCH));
    let (lag, matched) =
        repeated.min_by_key(|&(lag, &matched)| (std::cmp::Reverse(lag + matched), lag))?;
    Some((lag as u64, (lag + matched) as u64))
}

/// The shortest period in which every phase of the curve's second half gains a fixed number of
/// cells. The gain may differ between phases, as it does when a puffer leaves beacons.
pub(super) fn growth_period(curve: &[u128]) -> Option<u64> {
    let half = &curve[curve.len() / 2..];
    let holds = |&lag: &usize| {
        let is_steady = |at: usize| {
            half[at + lag] > half[at] && half[at] + half[at + 2 * lag] == 2 * half[at + lag]
        };
        (0..half.len() - 2 * lag).all(is_steady)
    };
    (1..=half.len() / 4).find(holds).map(|lag| lag as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_periodic_end_wins_over_a_quiet_spell() {
        let cycle = [[7; 40].as_slice(), &[1, 2], &[7; 40]].concat();
        let curve = [&[9, 9, 9][..], &cycle, &cycle, &cycle].concat();
        assert_eq!(periodic_end(&match_lengths(&curve)), Some((82, 246)));
        assert_eq!(periodic_end(&match_lengths(&(0..100).collect::<Vec<_>>())), None);
    }

    #[test]
    fn linear_growth_has_a_period_and_quadratic_growth_has_none() {
        assert_eq!(
            growth_period(&(0..200).map(|t| t / 6 * 5 + t % 3).collect::<Vec<_>>()),
            Some(6)
        );
        assert_eq!(growth_period(&(0..200).map(|t| t * t).collect::<Vec<_>>()), None);
    }
}
