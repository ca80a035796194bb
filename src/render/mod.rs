//! Drawing patterns as pictures, and curves as plots.
//!
//! A [`Style`] says how pictures look. Give one to a [`Writer`](crate::Writer) for a PNG or an SVG, or
//! to a run's [`Outputs`](crate::run::Outputs) for PNG frames and a GIF:
//!
//! ```
//! use torlife::render::{Style, Theme};
//! use torlife::run::{Outputs, Run};
//! use torlife::{Format, Pattern, Writer};
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//!
//! let pulsar = Pattern::builtin("pulsar").unwrap();
//! let style = Style::new().theme(Theme::Dark).scale(8).grid_lines(true);
//! Writer::new(Format::Png).style(style.clone()).save(&pulsar, folder.join("pulsar.png"))?;
//! assert_eq!(Pattern::open(folder.join("pulsar.png"))?, pulsar);
//!
//! let animation = Outputs::new().gif(folder.join("pulsar.gif")).style(style);
//! Run::new(pulsar).one_period(100).outputs(animation).execute()?;
//! # Ok::<(), torlife::Error>(())
//! ```
//!
//! The time to draw a picture depends on the numbers of live cells and of pixels, and not on the
//! area that it covers. With the Cargo feature `plot`, this module also has `Plot`, for curves.

mod animation;
mod blocks;
mod camera;
mod caption;
mod colors;
mod difference;
mod map;
mod page;
mod palette;
mod picture;
#[cfg(feature = "plot")]
mod plot;
mod png;
mod size;
mod squares;
mod style;
mod svg;
mod track;
mod viewport;

pub(crate) use animation::Animation;
pub(crate) use camera::Camera;
pub use colors::Colors;
pub(crate) use colors::css_colour;
pub(crate) use difference::write as write_difference;
pub(crate) use map::write as write_map;
pub(crate) use page::{Heading, Page, Recording};
pub(crate) use picture::Picture;
#[cfg(feature = "plot")]
pub use plot::Plot;
#[cfg(feature = "plot")]
pub(crate) use plot::{MAX_CURVES, PlotFormat, ThinnedCurve};
pub(crate) use png::write as write_png;
pub use style::{Style, Theme, View};
pub(crate) use svg::write as write_svg;
pub(crate) use track::Track;
