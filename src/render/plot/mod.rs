//! Line plots as PNG or SVG, with a built-in font.

mod axis;
mod thinning;

use std::io::{self, Write};

use plotters::coord::Shift;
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
    quantity: Option<String>,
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
        let mut chart = ChartBuilder::on(&area)
            .caption(shown(self.title.as_deref().unwrap_or_default()), (FONT, 24 * unit))
            .margin(16 * unit)
            .margin_right(40 * unit)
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
        for (series, colour) in self.series.iter().zip(COLOURS.iter().cycle()) {
            let shown: Vec<(f64, f64)> =
                series.points.iter().copied().filter(|point| self.shows(point)).collect();
            if let [only] = shown[..] {
                chart.draw_series([Circle::new(only, 3 * unit, colour.filled())])?;
            }
            // A thick path's sharp corners would spike beyond the data, so each segment stands
            // alone.
            let stroke = colour.stroke_width(unit + unit / 2);
            let pieces =
                if unit == 1 { vec![shown] } else { shown.windows(2).map(<[_]>::to_vec).collect() };
            let drawn = chart
                .draw_series(pieces.into_iter().map(|piece| PathElement::new(piece, stroke)))?;
            if let Some(label) = &series.label {
                drawn.label(label).legend(move |(x, y)| {
                    PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(3))
                });
            }
        }
        if self.series.iter().any(|series| series.label.is_some()) {
            let mut legend = chart.configure_series_labels();
            legend.position(SeriesLabelPosition::UpperRight).label_font((FONT, 16 * unit));
            legend.background_style(WHITE.mix(0.85)).draw()?;
        }
        area.present()
    }
}

fn shown(text: &str) -> String {
    printable(&excerpt(text))
}
