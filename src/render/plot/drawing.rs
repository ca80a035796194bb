//! Laying out a plot's title, legend and panels, and drawing them with plotters.

use std::io::{self, Write};

use plotters::coord::Shift;
use plotters::prelude::*;

use super::axis::Axis;
use super::pen::{Drawn, Pen};
use super::thinning::Point;
use super::{MOST_UNNAMED, Plot, PlotFormat, Series, distinct, label_text};
use crate::render::png;
use crate::support::error::Result;
use crate::support::text::printable;

/// The width and height of a plot, in pixels.
const SIZE: (u32, u32) = (960, 560);
/// The family name under which the built-in font is registered.
const FONT: &str = "sans-serif";

/// The least and the greatest width in pixels of the legend, to the right of the curves.
const LEGEND_WIDTHS: (u32, u32) = (220, 480);

/// The height of the labels below the horizontal axis, in pixels.
const X_LABELS_HEIGHT: u32 = 50;

impl Plot {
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
