//! Line plots of values against the generation, as PNG or SVG. They are drawn by the plotters
//! crate, with a built-in font so that no system font is needed.

mod axis;
mod thinning;

use std::io::{self, Write};

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

pub(crate) use thinning::ThinnedCurve;

use super::png;
use crate::error::{Error, Result};
use crate::file::{Destination, OutputFile};
use crate::text::{excerpt, printable};
use axis::Axis;

/// The width and height of a plot, in pixels.
const SIZE: (u32, u32) = (960, 560);
/// The family name under which the built-in font is registered.
const FONT: &str = "sans-serif";

/// Paul Tol's "muted" scheme, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 9] = [
    RGBColor(51, 34, 136),
    RGBColor(204, 102, 119),
    RGBColor(17, 119, 51),
    RGBColor(136, 204, 238),
    RGBColor(221, 204, 119),
    RGBColor(136, 34, 85),
    RGBColor(68, 170, 153),
    RGBColor(153, 153, 51),
    RGBColor(170, 68, 153),
];

/// The line styles: solid, and then lengths of (dash, gap) in pixels. Curves move on to the next
/// style each time the colours run out.
const DASHES: [Option<(u32, u32)>; 4] = [None, Some((9, 4)), Some((2, 3)), Some((18, 7))];

/// The number of curves that a plot can draw before it repeats a colour and line style.
pub(crate) const MAX_CURVES: usize = COLOURS.len() * DASHES.len();

/// The least and the greatest width in pixels of the legend, to the right of the curves.
const LEGEND_WIDTHS: (u32, u32) = (220, 480);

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
    /// The points as (generation, value), in order of generation.
    points: Vec<(f64, f64)>,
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
}

impl Plot {
    /// Creates a plot with linear axes and no curves.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the title.
    #[must_use]
    pub fn title(self, title: &str) -> Self {
        Self { title: Some(title.to_owned()), ..self }
    }

    /// Sets the label of the vertical axis. The default is "Population".
    #[must_use]
    pub fn quantity(self, quantity: &str) -> Self {
        Self { quantity: Some(quantity.to_owned()), ..self }
    }

    /// Sets whether the generation axis is logarithmic. Call this before adding a long curve,
    /// because a curve is thinned to suit the axis when it is added.
    #[must_use]
    pub fn log_x(self, log_x: bool) -> Self {
        Self { log_x, ..self }
    }

    /// Sets whether the vertical axis is logarithmic. Such an axis omits values of zero or less.
    #[must_use]
    pub fn log_y(self, log_y: bool) -> Self {
        Self { log_y, ..self }
    }

    /// Adds a curve, with an optional `label` for the legend. `points` are (generation, value) in
    /// order of generation, and any whose value is not finite is skipped. A long curve is thinned
    /// to a few thousand points, keeping its peaks and troughs.
    #[must_use]
    pub fn curve(
        mut self,
        label: Option<&str>,
        points: impl IntoIterator<Item = (u64, f64)>,
    ) -> Self {
        let mut curve = self.new_curve();
        let drawable = points.into_iter().filter(|(_, value)| value.abs() < 1e300);
        drawable.for_each(|(generation, value)| curve.push((generation as f64, value)));
        self.add(label, &curve);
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

    /// An empty curve that thins its points to suit this plot's generation axis.
    pub(crate) fn new_curve(&self) -> ThinnedCurve {
        ThinnedCurve::new(self.log_x)
    }

    /// Adds a curve that was started with [`new_curve`](Self::new_curve).
    pub(crate) fn add(&mut self, label: Option<&str>, curve: &ThinnedCurve) {
        self.series.push(Series { label: label.map(label_text), points: curve.points() });
    }

    /// Cuts off the flat end of the curves. They then end a little after the generation from which
    /// every curve stays close to its final value, within 1% of the plot's highest value.
    pub(crate) fn trim_flat_end(&mut self) {
        let values = self.series.iter().flat_map(|series| &series.points).map(|point| point.1);
        let tolerance = values.fold(0.0, f64::max) / 100.0;
        let levels_off = |Series { points, .. }: &Series| {
            let last = points.last()?.1;
            points
                .iter()
                .rev()
                .take_while(|point| (point.1 - last).abs() <= tolerance)
                .last()
                .map(|point| point.0)
        };
        let level = self.series.iter().filter_map(levels_off).fold(10.0, f64::max);
        let end = if self.log_x { level.powf(1.1) } else { level * 1.1 };
        self.series.iter_mut().for_each(|series| series.points.retain(|point| point.0 <= end));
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

    /// Whether a point can be drawn. A logarithmic axis has no place for zero or negative values.
    fn can_show(&self, &(x, y): &(f64, f64)) -> bool {
        (x > 0.0 || !self.log_x) && (y > 0.0 || !self.log_y)
    }

    /// Draws the plot on `area`. Every length in pixels is multiplied by `scale`, for oversampling.
    fn draw<B: DrawingBackend>(
        &self,
        area: DrawingArea<B, Shift>,
        scale: u32,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        let points = || {
            self.series
                .iter()
                .flat_map(|series| &series.points)
                .filter(|point| self.can_show(point))
        };
        let x = Axis::spanning(points().map(|point| point.0), self.log_x);
        let y = Axis::spanning(points().map(|point| point.1), self.log_y).with_headroom();
        area.fill(&WHITE)?;
        // A character of the legend takes up to eight pixels, after the sample of its line.
        let widths = self
            .series
            .iter()
            .flat_map(|series| &series.label)
            .map(|label| 48 + 8 * label.len() as u32);
        let legend = widths.max().map(|width| width.clamp(LEGEND_WIDTHS.0, LEGEND_WIDTHS.1));
        let (left, right) = area.split_horizontally((SIZE.0 - legend.unwrap_or(0)) * scale);
        let mut chart = ChartBuilder::on(&left)
            .caption(label_text(self.title.as_deref().unwrap_or_default()), (FONT, 24 * scale))
            .margin(16 * scale)
            .margin_right(if legend.is_some() { 24 } else { 40 } * scale)
            .x_label_area_size(50 * scale)
            .y_label_area_size(90 * scale)
            .build_cartesian_2d(x, y)?;
        chart
            .configure_mesh()
            .x_desc("Generation")
            .y_desc(label_text(self.quantity.as_deref().unwrap_or("Population")))
            .label_style((FONT, 17 * scale))
            .axis_desc_style((FONT, 20 * scale))
            .axis_style(RGBColor(90, 90, 90).stroke_width(scale))
            .bold_line_style(RGBColor(228, 228, 228).stroke_width(scale))
            .set_all_tick_mark_size(5 * scale)
            .draw()?;
        let pens = DASHES.iter().flat_map(|dash| COLOURS.iter().map(move |colour| (colour, dash)));
        for (at, (series, (colour, dash))) in self.series.iter().zip(pens.cycle()).enumerate() {
            let visible: Vec<(f64, f64)> =
                series.points.iter().copied().filter(|point| self.can_show(point)).collect();
            if let [only] = visible[..] {
                chart.draw_series([Circle::new(only, 3 * scale, colour.filled())])?;
            }
            let stroke = colour.stroke_width(scale + scale / 2);
            match dash.map(|(dash, gap)| (dash * scale, gap * scale)) {
                Some((dash, gap)) => {
                    chart.draw_series(DashedLineSeries::new(visible, dash, gap, stroke))?
                }
                None if scale == 1 => chart.draw_series([PathElement::new(visible, stroke)])?,
                // A thick path's sharp corners would spike beyond the data, so draw each segment
                // separately.
                None => chart
                    .draw_series(visible.windows(2).map(|piece| PathElement::new(piece, stroke)))?,
            };
            let Some(label) = &series.label else { continue };
            let row_height = ((SIZE.1 - 40) / self.series.len() as u32).min(22);
            let place = |x: u32, y: u32| {
                ((x * scale) as i32, ((20 + row_height * at as u32 + y) * scale) as i32)
            };
            let (dash, gap) = dash.unwrap_or((40, 0));
            let sample = [place(0, row_height / 3), place(40, row_height / 3)];
            right.draw(&DashedPathElement::new(
                sample,
                dash * scale,
                gap * scale,
                colour.stroke_width(2 * scale),
            ))?;
            right.draw(&Text::new(
                label.as_str(),
                place(48, 0),
                (FONT, row_height.min(16) * scale),
            ))?;
        }
        area.present()
    }
}

/// Makes a caller's `text` fit for a title or label: not too long, and with printable characters.
fn label_text(text: &str) -> String {
    printable(&excerpt(text))
}
