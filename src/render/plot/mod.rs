//! Line plots of values against the generation, as PNG or SVG. They are drawn by the plotters
//! crate, with a built-in font so that no system font is needed.

mod axis;
mod pen;
mod thinning;

use std::io::{self, Write};

use plotters::coord::Shift;
use plotters::prelude::*;

pub(crate) use pen::MAX_CURVES;
pub(crate) use thinning::ThinnedCurve;

use super::png;
use crate::support::error::{Error, Result};
use crate::support::file::{Destination, OutputFile};
use crate::support::text::{excerpt, printable};
use axis::Axis;
use pen::{Drawn, Pen};
use thinning::Point;

/// The width and height of a plot, in pixels.
const SIZE: (u32, u32) = (960, 560);
/// The family name under which the built-in font is registered.
const FONT: &str = "sans-serif";

/// The least and the greatest width in pixels of the legend, to the right of the curves.
const LEGEND_WIDTHS: (u32, u32) = (220, 480);

/// The height of the labels below the horizontal axis, in pixels.
const X_LABELS_HEIGHT: u32 = 50;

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

    pub(crate) fn write(&self, format: PlotFormat, mut output: impl Write) -> Result<()> {
        let failed = |error: &dyn std::fmt::Display| {
            io::Error::other(format!("drawing the plot failed: {error}"))
        };
        plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT)
            .map_err(|_| failed(&"the built-in font is damaged"))?;
        if format == PlotFormat::Svg {
            let mut svg = String::new();
            self.draw(SVGBackend::with_string(&mut svg, SIZE).into_drawing_area(), 1)
                .map_err(|error| failed(&error))?;
            return Ok(output.write_all(svg.as_bytes())?);
        }
        // The bitmap backend does not anti-alias, so draw at a larger size and scale down.
        const OVERSAMPLING: u32 = 3;
        let large = (SIZE.0 * OVERSAMPLING, SIZE.1 * OVERSAMPLING);
        let mut pixels = image::RgbImage::new(large.0, large.1);
        self.draw(BitMapBackend::with_buffer(&mut pixels, large).into_drawing_area(), OVERSAMPLING)
            .map_err(|error| failed(&error))?;
        let mut encoder = ::png::Encoder::new(output, SIZE.0, SIZE.1);
        encoder.set_color(::png::ColorType::Rgb);
        png::finish(encoder, &image::imageops::thumbnail(&pixels, SIZE.0, SIZE.1))
    }

    /// The points of `series` that the plot shows, in a list for each stretch between gaps.
    fn stretches(&self, series: &Series) -> Vec<Vec<Point>> {
        let mut stretches = series.curve.stretches(self.log_x, self.log_y);
        for stretch in &mut stretches {
            stretch.retain(|point| self.end.is_none_or(|end| point.0 <= end));
        }
        stretches
    }

    /// Draws the plot on `area`. Every length in pixels is multiplied by `scale`, for oversampling.
    fn draw<B: DrawingBackend>(&self, area: DrawingArea<B, Shift>, scale: u32) -> Drawn<B> {
        area.fill(&WHITE)?;
        let title = printable(self.title.as_deref().unwrap_or_default());
        // A character is up to half as wide as the font is high, so a long title gets a small font.
        let font_size = (2 * SIZE.0 / title.chars().count().max(1) as u32).min(24);
        let body = area.margin(12 * scale, 0, 0, 0).titled(&title, (FONT, font_size * scale))?;

        let (named, mut rows) = (self.labels(), Vec::new());
        rows.extend(
            named
                .iter()
                .enumerate()
                .map(|(index, &label)| (Pen::new(index, scale), label.to_owned())),
        );
        rows.extend(match self.unnamed {
            0 => None,
            all @ ..=MOST_UNNAMED => Some((Pen::grey(scale), format!("{all} lower curves"))),
            all => Some((Pen::grey(scale), format!("{MOST_UNNAMED} of the {all} lower curves"))),
        });
        // A character of the legend takes up to eight pixels, after the sample of its line.
        let widest = rows.iter().map(|(_, label)| 48 + 8 * label.len() as u32).max();
        let legend_width = widest.map_or(0, |width| width.clamp(LEGEND_WIDTHS.0, LEGEND_WIDTHS.1));
        let (left, legend) = body.split_horizontally((SIZE.0 - legend_width) * scale);
        let row_height = ((SIZE.1 - 56) / rows.len().max(1) as u32).min(22);
        for ((pen, label), index) in rows.iter().zip(0..) {
            let top = (10 + row_height * index) * scale;
            let middle = f64::from(top + row_height * scale / 3);
            pen.draw(&[(0.0, middle), (f64::from(40 * scale), middle)], &legend)?;
            let font = (FONT, row_height.min(16) * scale);
            legend.draw(&Text::new(label.as_str(), ((48 * scale) as i32, top as i32), font))?;
        }

        let points = self.series.iter().flat_map(|series| self.stretches(series)).flatten();
        let x =
            Axis::horizontal(points.map(|point| point.0), self.log_x, SIZE.0 - legend_width - 150);
        let mut quantities = distinct(self.series.iter().map(|series| series.quantity.as_deref()));
        quantities.resize(quantities.len().max(1), None);
        // Only the last panel has labels below it, and it gets their height on top of its share.
        let share = (left.dim_in_pixel().1 - X_LABELS_HEIGHT * scale) / quantities.len() as u32;
        let panels = left.split_by_breakpoints(
            [0u32; 0],
            Vec::from_iter((1..quantities.len() as u32).map(|count| count * share)),
        );
        for (at, (&quantity, panel)) in quantities.iter().zip(&panels).enumerate() {
            let own = Vec::from_iter(
                self.series.iter().filter(|series| series.quantity.as_deref() == quantity),
            );
            let values =
                own.iter().flat_map(|series| self.stretches(series)).flatten().map(|point| point.1);
            let y = Axis::vertical(values, self.log_y, share / scale - 26);
            let name =
                quantity.filter(|_| quantities.len() > 1).or(self.quantity.as_deref()).or(quantity);
            let [left, bottom, right, top] = draw_axes(
                panel,
                [&x, &y],
                name.unwrap_or("Population"),
                at + 1 == quantities.len(),
                scale,
            )?;
            let place = |point: Point| {
                (x.position(point.0, (left, right)), y.position(point.1, (bottom, top)))
            };
            let (unnamed, others): (Vec<_>, Vec<_>) =
                own.into_iter().enumerate().partition(|(_, series)| series.is_unnamed);
            for (number, series) in unnamed.into_iter().chain(others) {
                let pen =
                    match named.iter().position(|&label| Some(label) == series.label.as_deref()) {
                        _ if series.is_unnamed => Pen::grey(scale),
                        Some(index) => Pen::new(index, scale),
                        None => Pen::new(named.len() + number, scale),
                    };
                for stretch in self.stretches(series) {
                    pen.draw(&Vec::from_iter(stretch.into_iter().map(place)), &area)?;
                }
            }
        }
        area.present()
    }
}

/// Draws the axes of one panel, with labels below it if it `is_last`. Returns the pixels of its left, bottom,
/// right and top edges.
fn draw_axes<B: DrawingBackend>(
    panel: &DrawingArea<B, Shift>,
    [x, y]: [&Axis; 2],
    quantity: &str,
    is_last: bool,
    scale: u32,
) -> Drawn<B, [i32; 4]> {
    let mut chart = ChartBuilder::on(panel)
        .margin(16 * scale)
        .margin_top(10 * scale)
        .margin_right((x.label_width() / 2).max(36) * scale)
        .x_label_area_size(if is_last { X_LABELS_HEIGHT * scale } else { 0 })
        .y_label_area_size(96 * scale)
        .build_cartesian_2d(x.clone(), y.clone())?;
    chart
        .configure_mesh()
        .x_desc("Generation")
        .y_desc(label_text(quantity))
        .label_style((FONT, 17 * scale))
        .axis_desc_style((FONT, 20 * scale))
        .axis_style(RGBColor(90, 90, 90).stroke_width(scale))
        .bold_line_style(RGBColor(228, 228, 228).stroke_width(scale))
        .set_all_tick_mark_size(5 * scale)
        .draw()?;
    let (left, bottom) = chart.backend_coord(&(x.range().start, y.range().start));
    let (right, top) = chart.backend_coord(&(x.range().end, y.range().end));
    Ok([left, bottom, right, top])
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
