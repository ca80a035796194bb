//! Line plots of values against the generation, as PNG or SVG. They are drawn by the plotters
//! crate, with a built-in font so that no system font is needed.

mod axis;
mod drawing;
mod pen;
mod thinning;

pub(crate) use pen::MAX_CURVES;
pub(crate) use thinning::ThinnedCurve;

use crate::support::error::{Error, Result};
use crate::support::file::{Destination, OutputFile};
use crate::support::text::{excerpt, printable};
use thinning::Point;

/// A plot of several runs names them all if it has no more than the first of these, and otherwise as many as
/// the second, which is the number of colours. It draws as many others as the third.
const MOST_LABELS: usize = 18;
const LABELS_AMONG_MANY: usize = 9;
const MOST_UNNAMED: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PlotFormat {
    Png,
    Svg,
}

impl PlotFormat {
    /// The format that the destination's extension names, or SVG if it has no extension.
    pub fn of(destination: &Destination) -> Result<Self> {
        match destination.extension().as_deref() {
            None | Some("svg") => Ok(Self::Svg),
            Some("png") => Ok(Self::Png),
            Some(other) => Err(Error::usage(format!("a plot is .png or .svg, not '.{other}'"))),
        }
    }
}

/// One curve of a plot.
#[derive(Clone, Debug)]
struct Series {
    /// The curve's text in the legend, or `None` to leave it out of the legend.
    label: Option<String>,
    /// The points, as (generation, value).
    curve: ThinnedCurve,
    /// The label of the curve's own vertical axis, which it shares with the curves that have the same.
    quantity: Option<String>,
    /// Whether the curve is drawn in grey behind the others, and is not named in the legend.
    is_unnamed: bool,
}

/// A line plot of values against the generation, which can be saved as PNG or SVG. It needs the
/// Cargo feature `plot`.
///
/// ```
/// use torlife::render::Plot;
/// use torlife::{Pattern, Simulation};
/// # let folder = tempfile::tempdir()?;
/// # let folder = folder.path();
///
/// let mut curve = Vec::new();
/// let mut acorn = Simulation::new(&Pattern::builtin("acorn").unwrap())?;
/// acorn.advance_with(5206, |generation, population| curve.push((generation, population as f64)))?;
/// Plot::new().title("Acorn").log_x(true).curve(None, curve).save(folder.join("acorn.svg"))?;
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Plot {
    pub(crate) title: Option<String>,
    /// The label of the vertical axis, or `None` for "Population".
    pub(crate) quantity: Option<String>,
    log_x: bool,
    log_y: bool,
    series: Vec<Series>,
    /// The generation after which the curves are cut off, if they are.
    end: Option<f64>,
    /// The number of labels whose curves are not named in the legend, whether or not those are drawn.
    unnamed: usize,
}

impl Plot {
    /// Creates a plot with linear axes and no curves.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the title.
    #[must_use]
    pub fn title(self, title: &str) -> Self {
        Self { title: Some(excerpt(title)), ..self }
    }

    /// Sets the label of the vertical axis. The default is "Population".
    #[must_use]
    pub fn quantity(self, quantity: &str) -> Self {
        Self { quantity: Some(quantity.to_owned()), ..self }
    }

    /// Sets whether the generation axis is logarithmic. Such an axis omits generation 0.
    #[must_use]
    pub fn log_x(self, log_x: bool) -> Self {
        Self { log_x, ..self }
    }

    /// Sets whether the vertical axis is logarithmic. A curve then has a gap wherever it is zero or
    /// less.
    #[must_use]
    pub fn log_y(self, log_y: bool) -> Self {
        Self { log_y, ..self }
    }

    /// Adds a curve, with an optional `label` for the legend. `points` are (generation, value) in
    /// order of generation, and any whose value is not finite is skipped. A long curve is thinned,
    /// but is drawn within a pixel of the line through all its points.
    #[must_use]
    pub fn curve(
        mut self,
        label: Option<&str>,
        points: impl IntoIterator<Item = (u64, f64)>,
    ) -> Self {
        let mut curve = ThinnedCurve::default();
        // An axis needs room for arithmetic at both ends of the range of floats.
        for (generation, value) in points.into_iter().filter(|(_, value)| value.abs() < 1e300) {
            curve.push((generation as f64, if value.abs() < 1e-290 { 0.0 } else { value }));
        }
        self.add(label, curve);
        self
    }

    /// Saves the plot as PNG if the extension is `.png`, and as SVG if it is `.svg` or there is
    /// none. Any other extension is an error.
    pub fn save(&self, to: impl Into<Destination>) -> Result<()> {
        let destination = to.into();
        let format = PlotFormat::of(&destination)?;
        let mut file = OutputFile::create(&destination)?;
        self.write(format, &mut file)?;
        file.commit()
    }

    /// Adds a curve, with an optional `label` for the legend.
    pub(crate) fn add(&mut self, label: Option<&str>, curve: ThinnedCurve) {
        self.add_on_axis(label, None, curve);
    }

    /// As [`Self::add`], on a vertical axis for this `quantity`. Each such axis gets a panel of its own.
    pub(crate) fn add_on_axis(
        &mut self,
        label: Option<&str>,
        quantity: Option<String>,
        curve: ThinnedCurve,
    ) {
        self.series.push(Series {
            label: label.map(label_text),
            curve,
            quantity,
            is_unnamed: false,
        });
    }

    /// The distinct labels in the legend, in order.
    fn labels(&self) -> Vec<&str> {
        distinct(
            self.series
                .iter()
                .filter(|series| !series.is_unnamed)
                .filter_map(|series| series.label.as_deref()),
        )
    }

    /// Keeps the legend readable however many curves are added. If it has too many, it names only the
    /// highest few. The first of the others are drawn in grey, and the rest are dropped.
    pub(crate) fn limit_legend(&mut self) {
        while self.labels().len() > if self.unnamed == 0 { MOST_LABELS } else { LABELS_AMONG_MANY }
        {
            let height = |label: &&str| {
                self.series
                    .iter()
                    .find(|series| !series.is_unnamed && series.label.as_deref() == Some(label))
                    .map_or(0.0, |series| series.curve.highest())
            };
            let lowest = self
                .labels()
                .into_iter()
                .rev()
                .min_by(|one, other| height(one).total_cmp(&height(other)))
                .map(str::to_owned);
            self.unnamed += 1;
            let is_drawn = self.unnamed <= MOST_UNNAMED;
            self.series.retain_mut(|series| {
                let is_lowest = !series.is_unnamed && series.label == lowest;
                series.is_unnamed |= is_lowest;
                is_drawn || !is_lowest
            });
        }
    }

    /// Cuts off the flat end of the curves. They then end a little after the generation from which
    /// every curve stays close to its final value, within 1% of the plot's highest value.
    pub(crate) fn trim_flat_end(&mut self) {
        let curves = || self.series.iter().map(|one| one.curve.stretches(false, false).concat());
        let tolerance = curves().flatten().map(|point| point.1).fold(0.0, f64::max) / 100.0;
        let levels_off = |points: Vec<Point>| {
            let last = points.last()?.1;
            let flat = points.iter().rev().take_while(|point| (point.1 - last).abs() <= tolerance);
            flat.last().map(|point| point.0)
        };
        let level = curves().filter_map(levels_off).fold(10.0, f64::max);
        let wanted = if self.log_x { pxfm::f_pow(level, 1.1) } else { level * 1.1 };
        let generations = curves().flatten().map(|point| point.0);
        self.end = generations.filter(|&generation| generation >= wanted).reduce(f64::min);
    }
}

/// The `items` without repeats, in order. There must be few.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    items.for_each(|item| kept.extend((!kept.contains(&item)).then_some(item)));
    kept
}

/// Makes a caller's `text` fit for a label: not too long, and with printable characters.
fn label_text(text: &str) -> String {
    printable(&excerpt(text))
}
