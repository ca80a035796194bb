//! Reading the cells of a long two-state RLE file on several threads, each of which takes a band of
//! rows.
//!
//! This is only a fast path. If it meets an error or anything unusual, it gives up and leaves the
//! whole body to the ordinary reader.

use super::{Alphabet, Body};
use crate::format::draft::Draft;
use crate::format::text::Text;
use crate::model::cells::CellSet;
use crate::support::limits::Limits;
use crate::support::workers;

/// Reads every row but the last of the body that starts `text`, with its first cell at
/// `left`,`top`. It returns the cells of those rows, the number of rows and the text that follows
/// them, or `None` if it gave up.
pub(super) fn read<'a>(
    text: &'a str,
    (left, top): (i128, i128),
    limits: &Limits,
) -> Option<(CellSet, i128, &'a str)> {
    let count = Some(limits.threads().min(text.len() / limits.sharing().rle_bytes_per_thread))
        .filter(|&count| count > 1)?;
    let body = &text[..text.find('!')?];
    let mut bands = Vec::new();
    let mut start = 0;
    let mut rows = 0;
    for number in 1..=count {
        let end = memchr::memrchr(b'$', &body.as_bytes()[..body.len() * number / count])? + 1;
        bands.push((&body[start..end], (left, top + rows)));
        rows += count_rows(&body[start..end])?;
        start = end;
    }
    // The bands' cells are held beside the set that they are joined into, which may double.
    let limits = limits.share(3).with_max_threads(count);
    let mut cells = Some(CellSet::new());
    let work = |&(band, origin): &_, limits: &Limits| Ok(read_band(band, origin, limits));
    let join = |_, band: crate::Result<Option<CellSet>>| {
        cells = cells.take().zip(band?).map(|(cells, band)| cells.joined(band));
        Ok(())
    };
    workers::in_order(bands.into_iter(), 1, &limits, work, join).ok()?;
    let cells = cells?;
    let is_sound = is_plain(&body[start..]) && limits.check_cells("", cells.population()).is_ok();
    is_sound.then(|| (cells, rows, &text[start..]))
}

/// Whether a text has nothing but counts, `b`, `o`, `$` and line ends.
fn is_plain(text: &str) -> bool {
    let is_expected = |byte| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'$' | b'\n' | b'\r');
    // With no early exit, this is done a vector at a time.
    text.bytes().fold(true, |all, byte| all & is_expected(byte))
}

/// The number of rows that the `$` signs of a band end, with their counts.
fn count_rows(band: &str) -> Option<i128> {
    let rows_ended_at = |at: usize| {
        let before = &band[..at];
        let count =
            &before[before.trim_end_matches(|symbol: char| !"bo$".contains(symbol)).len()..];
        match count.replace(['\n', '\r'], "") {
            digits if digits.is_empty() => Some(1),
            digits => digits.parse::<u64>().ok().map(i128::from),
        }
    };
    memchr::memchr_iter(b'$', band.as_bytes()).map(rows_ended_at).sum()
}

fn read_band(band: &str, origin: (i128, i128), limits: &Limits) -> Option<CellSet> {
    limits.sharing().note_thread();
    let mut draft = Draft::new(limits);
    let mut body = Body::new(origin, Alphabet::Golly);
    let text = Some(Text::new(band)).filter(|_| is_plain(band))?;
    for line in text {
        body.read(line.text, text, &mut draft).ok()?;
    }
    Some(draft.canvas.finish().occupied)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::limits::Sharing;
    use crate::{Pattern, Reader, Soup, Writer};

    fn soup_as_rle(density: &str, seed: u64, width: u64, height: u64) -> String {
        let cells =
            Soup::new(density.parse().unwrap(), seed).cells(width, height, &Limits::default());
        let mut file = Vec::new();
        Writer::default().write(&Pattern::new(cells.unwrap()), &mut file).unwrap();
        String::from_utf8(file).unwrap()
    }

    fn outcome(text: &str, limits: &Limits) -> Result<CellSet, String> {
        let pattern = Reader::new().limits(limits.clone()).read(text.as_bytes());
        pattern
            .map(|read| read.0.cells(limits).unwrap().into_owned())
            .map_err(|error| error.to_string())
    }

    #[test]
    fn bands_give_the_cells_and_the_faults_of_one_thread() {
        for (density, seed) in [("0.5", 1), ("0.002", 2), ("0.01", 3)] {
            let [one, three] = [1, 3].map(|threads| Limits::shared(threads, Sharing::eager()));
            let file = soup_as_rle(density, seed, 70, 300);
            let body = file.find("S23\n").unwrap() + 4;
            assert!(read(&file[body..], (0, 0), &three).is_some());
            for (at, extra) in (body..file.len()).step_by(file.len() / 60).zip(
                ["\r\n", "12\n3$", "0", "é", "\n#C 5$\n", " ", "!", "99999999999999999999"]
                    .iter()
                    .cycle(),
            ) {
                let text = [&file[..at], extra, &file[at..]].concat();
                assert_eq!(outcome(&text, &three), outcome(&text, &one), "{text}");
            }
        }
    }

    #[test]
    fn threads_share_a_long_file_under_the_shipped_threshold() {
        let [one, two] = [1, 2].map(|threads| Limits::shared(threads, Sharing::shipped()));
        let file = soup_as_rle("0.5", 4, 2000, 1600);
        assert_eq!(outcome(&file, &two), outcome(&file, &one));
        assert_eq!([&one, &two].map(|limits| limits.sharing().helpers_seen()), [0, 2]);
    }
}
