//! How pictures and plots look.
//!
//! A [`Style`] goes to a [`Writer`](crate::Writer) for one PNG, or to a run's
//! [`Outputs`](crate::run::Outputs) for frames and a GIF:
//!
//! ```
//! use torlife::render::{Style, Theme};
//! use torlife::run::{Outputs, Run};
//! use torlife::{Format, Pattern, Writer};
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//!
//! let pulsar = Pattern::builtin("pulsar").unwrap();
//! let style = Style::new().theme(Theme::Dark).scale(8).grid_lines(true);
//! Writer::new(Format::Png).style(style.clone()).save(&pulsar, "pulsar.png")?;
//! assert_eq!(Pattern::open("pulsar.png")?, pulsar);
//!
//! let animation = Outputs::new().gif("pulsar.gif").style(style);
//! Run::new(pulsar).one_period(100).outputs(animation).execute()?;
//! # Ok::<(), torlife::Error>(())
//! ```
//!
//! With the feature `plot`, a `Plot` draws curves. Drawing costs the live cells plus the pixels,
//! and never the area.

mod animation;
mod camera;
mod caption;
mod picture;
#[cfg(feature = "plot")]
mod plot;
mod png;
mod style;
mod viewport;

pub(crate) use animation::Animation;
pub(crate) use camera::Camera;
#[cfg(feature = "plot")]
pub use plot::Plot;
#[cfg(feature = "plot")]
pub(crate) use plot::{MOST_CURVES, PlotFormat, Thinned};
pub(crate) use png::{write as write_png, write_difference};
pub use style::{Style, Theme, View};
