//! [`Schedule`]: the generations of a run at which a curve or a frame is recorded.

use crate::support::error::{Error, Result};

/// Which generations of a run to sample, counted from its first. Its first and its last generation
/// are always among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Schedule {
    /// Every Nth generation, where N is this number.
    Every(u64),
    /// N samples for each power of ten, where N is this number. They are the distinct values of
    /// round(10^(k/N)) for k = 0, 1, 2 and so on.
    LogSamples(u32),
}

impl Schedule {
    pub(crate) fn check(self) -> Result<()> {
        match self {
            Self::Every(0) | Self::LogSamples(0) => {
                Err(Error::usage("a schedule's number must be at least 1"))
            }
            _ => Ok(()),
        }
    }

    /// The first sample after `offset`, or `u64::MAX` if that would be larger.
    #[inline]
    pub(crate) fn after(self, offset: u64) -> u64 {
        match self {
            Self::Every(1) => offset.saturating_add(1),
            Self::Every(stride) => (offset - offset % stride).saturating_add(stride),
            Self::LogSamples(per_decade) => {
                let per_decade = u64::from(per_decade);
                let sample = |k: u64| {
                    let decade = 10u64.saturating_pow((k / per_decade) as u32);
                    match k % per_decade {
                        0 => decade,
                        // The last bit of `powf` depends on the system, but this is rounded
                        // exactly.
                        rest => (decade as f64 * pxfm::f_exp10(rest as f64 / per_decade as f64))
                            .round() as u64,
                    }
                };
                let near = ((offset as f64 + 0.5).log10() * per_decade as f64) as u64;
                let mut later = (near.saturating_sub(1)..).map(sample);
                later.find(|&sample| sample > offset || sample == u64::MAX).unwrap_or(u64::MAX)
            }
        }
    }

    /// Every sample of a run of `length` generations, from 0 to `length`.
    pub(crate) fn offsets(self, length: u64) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(0), move |&offset| {
            (offset < length).then(|| self.after(offset).min(length))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_include_the_first_and_the_last() {
        assert_eq!(Schedule::Every(4).offsets(10).collect::<Vec<_>>(), [0, 4, 8, 10]);
        assert_eq!(Schedule::Every(4).offsets(0).collect::<Vec<_>>(), [0]);
        let logarithmic: Vec<u64> = Schedule::LogSamples(10).offsets(30).collect();
        assert_eq!(logarithmic, [0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 30]);
        // 10^18.5 is 3162277660168379332, and doubles of that size are 512 apart.
        let last = Schedule::LogSamples(2).after(10u64.pow(18));
        assert_eq!(last, 3_162_277_660_168_379_392);
        assert_eq!(Schedule::LogSamples(1).offsets(u64::MAX).count(), 22);
    }
}
