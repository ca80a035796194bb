//! Line plots as PNG or SVG, with a built-in font.

mod axis;
mod thinning;

use std::io::{self, Write};

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

pub(crate) use thinning::Thinned;

use super::png;
use crate::error::{Error, Result};
use crate::file::{Destination, OutputFile};
use crate::text::{excerpt, printable};
use axis::Axis;

const SIZE: (u32, u32) = (960, 560);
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

/// Each time round the colours, the lines have another dash and gap.
const DASHES: [Option<(u32, u32)>; 4] = [None, Some((9, 4)), Some((2, 3)), Some((18, 7))];

/// The curves that can be told apart.
pub(crate) const MOST_CURVES: usize = COLOURS.len() * DASHES.len();

/// The legend stands beside the curves, with room for a label such as `1024x1024, density 0.375`.
const LEGEND_WIDTH: u32 = 220;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PlotFormat {
    Png,
    Svg,
}

impl PlotFormat {
    /// What a file's name asks for. With no extension, that is SVG.
    pub fn of(destination: &Destination) -> Result<Self> {
        match destination.extension().as_deref() {
            None | Some("svg") => Ok(Self::Svg),
            Some("png") => Ok(Self::Png),
            Some(other) => Err(Error::usage(format!("a plot is .png or .svg, not '.{other}'"))),
        }
    }
}

#[derive(Clone, Debug)]
struct Series {
    /// Its entry in the legend, if there is one.
    label: Option<String>,
    points: Vec<(f64, f64)>,
}

/// Curves against the generation, as PNG or SVG. It needs the feature `plot`.
///
/// ```
/// use torlife::render::Plot;
/// use torlife::{Pattern, Simulation};
/// # let folder = tempfile::tempdir()?;
/// # std::env::set_current_dir(&folder)?;
///
/// let mut curve = Vec::new();
/// let mut acorn = Simulation::new(&Pattern::builtin("acorn").unwrap())?;
/// acorn.advance_with(5206, |generation, population| curve.push((generation, population as f64)))?;
/// Plot::new().title("Acorn").log_x(true).curve(None, curve).save("acorn.svg")?;
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Plot {
    pub(crate) title: Option<String>,
    pub(crate) quantity: Option<String>,
    log_x: bool,
    log_y: bool,
    series: Vec<Series>,
}

impl Plot {
    /// A plot of population on linear axes, with no curve yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the title.
    #[must_use]
    pub fn title(self, title: &str) -> Self {
        Self { title: Some(title.to_owned()), ..self }
    }

    /// Names what is on the vertical axis.
    #[must_use]
    pub fn quantity(self, quantity: &str) -> Self {
        Self { quantity: Some(quantity.to_owned()), ..self }
    }

    /// Makes the axis of generations logarithmic. Set it before adding a long curve.
    #[must_use]
    pub fn log_x(self, log_x: bool) -> Self {
        Self { log_x, ..self }
    }

    /// Makes the vertical axis logarithmic.
    #[must_use]
    pub fn log_y(self, log_y: bool) -> Self {
        Self { log_y, ..self }
    }

    /// Adds a curve, in the order of its generations, with its entry in the legend. A long one is
    /// thinned without losing a peak.
    #[must_use]
    pub fn curve(
        mut self,
        label: Option<&str>,
        points: impl IntoIterator<Item = (u64, f64)>,
    ) -> Self {
        let mut curve = self.new_curve();
        let drawable = points.into_iter().filter(|(_, value)| value.abs() < 1e300);
        drawable.for_each(|(generation, value)| curve.push((generation as f64, value)));
        self.add(label.map(shown), &curve);
        self
    }

    /// Saves it in the format of the extension: `.png`, or else SVG.
    pub fn save(&self, to: impl Into<Destination>) -> Result<()> {
        let destination = to.into();
        let format = PlotFormat::of(&destination)?;
        let mut file = OutputFile::create(&destination)?;
        self.write(format, &mut file)?;
        file.commit()
    }

    pub(crate) fn new_curve(&self) -> Thinned {
        Thinned::new(self.log_x)
    }

    pub(crate) fn add(&mut self, label: Option<String>, curve: &Thinned) {
        self.series.push(Series { label, points: curve.points() });
    }

    /// Ends the curves a little after the last of them has come within a hundredth of the plot's
    /// height of its final value.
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
        // The backend draws hard edges, so it draws large and the picture is averaged down.
        const OVERSAMPLING: u32 = 3;
        let large = (SIZE.0 * OVERSAMPLING, SIZE.1 * OVERSAMPLING);
        let mut pixels = image::RgbImage::new(large.0, large.1);
        self.draw(BitMapBackend::with_buffer(&mut pixels, large).into_drawing_area(), OVERSAMPLING)
            .map_err(|error| failed(&error))?;
        let mut encoder = ::png::Encoder::new(output, SIZE.0, SIZE.1);
        encoder.set_color(::png::ColorType::Rgb);
        png::finish(encoder, &image::imageops::thumbnail(&pixels, SIZE.0, SIZE.1))
    }

    /// A logarithmic axis has no place for zero.
    fn shows(&self, &(x, y): &(f64, f64)) -> bool {
        (x > 0.0 || !self.log_x) && (y > 0.0 || !self.log_y)
    }

    fn draw<B: DrawingBackend>(
        &self,
        area: DrawingArea<B, Shift>,
        unit: u32,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        let points = || {
            self.series.iter().flat_map(|series| &series.points).filter(|point| self.shows(point))
        };
        let x = Axis::over(points().map(|point| point.0), self.log_x);
        let y = Axis::over(points().map(|point| point.1), self.log_y).with_headroom();
        area.fill(&WHITE)?;
        let has_legend = self.series.iter().any(|series| series.label.is_some());
        let (left, right) =
            area.split_horizontally((SIZE.0 - u32::from(has_legend) * LEGEND_WIDTH) * unit);
        let mut chart = ChartBuilder::on(&left)
            .caption(shown(self.title.as_deref().unwrap_or_default()), (FONT, 24 * unit))
            .margin(16 * unit)
            .margin_right(if has_legend { 24 } else { 40 } * unit)
            .x_label_area_size(50 * unit)
            .y_label_area_size(90 * unit)
            .build_cartesian_2d(x, y)?;
        chart
            .configure_mesh()
            .x_desc("Generation")
            .y_desc(shown(self.quantity.as_deref().unwrap_or("Population")))
            .label_style((FONT, 17 * unit))
            .axis_desc_style((FONT, 20 * unit))
            .axis_style(RGBColor(90, 90, 90).stroke_width(unit))
            .bold_line_style(RGBColor(228, 228, 228).stroke_width(unit))
            .set_all_tick_mark_size(5 * unit)
            .draw()?;
        let pens = DASHES.iter().flat_map(|dash| COLOURS.iter().map(move |colour| (colour, dash)));
        for (at, (series, (colour, dash))) in self.series.iter().zip(pens.cycle()).enumerate() {
            let shown: Vec<(f64, f64)> =
                series.points.iter().copied().filter(|point| self.shows(point)).collect();
            if let [only] = shown[..] {
                chart.draw_series([Circle::new(only, 3 * unit, colour.filled())])?;
            }
            let stroke = colour.stroke_width(unit + unit / 2);
            match dash.map(|(dash, gap)| (dash * unit, gap * unit)) {
                Some((dash, gap)) => {
                    chart.draw_series(DashedLineSeries::new(shown, dash, gap, stroke))?
                }
                None if unit == 1 => chart.draw_series([PathElement::new(shown, stroke)])?,
                // A thick path's sharp corners would spike beyond the data.
                None => chart
                    .draw_series(shown.windows(2).map(|piece| PathElement::new(piece, stroke)))?,
            };
            let Some(label) = &series.label else { continue };
            let pitch = ((SIZE.1 - 40) / self.series.len() as u32).min(22);
            let place =
                |x: u32, y: u32| ((x * unit) as i32, ((20 + pitch * at as u32 + y) * unit) as i32);
            let (dash, gap) = dash.unwrap_or((40, 0));
            let sample = [place(0, pitch / 3), place(40, pitch / 3)];
            right.draw(&DashedPathElement::new(
                sample,
                dash * unit,
                gap * unit,
                colour.stroke_width(2 * unit),
            ))?;
            right.draw(&Text::new(label.as_str(), place(48, 0), (FONT, pitch.min(16) * unit)))?;
        }
        area.present()
    }
}

fn shown(text: &str) -> String {
    printable(&excerpt(text))
}
