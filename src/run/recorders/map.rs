//! The recorder that maps a run.

use std::io::Write;
use std::ops::ControlFlow;

use super::CONTINUE;
use crate::analysis::{MapKind, Mapper};
use crate::engine::simulation::Schedule;
use crate::format::{Format, npy_header_of_counts};
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::render::{self, Style};
use crate::run::observer::{Observer, Sample};
use crate::support::error::{Error, Result};
use crate::support::file::{Destination, OutputFile};
use crate::support::warning::Warning;

/// Counts as the run advances, and saves the map when it ends.
pub(in crate::run) struct MapFile {
    mapper: Mapper,
    format: Format,
    style: Style,
    file: OutputFile,
}

impl MapFile {
    /// The format that the extension of `destination` names, which is npy if it has none.
    pub fn format_of(destination: &Destination) -> Result<Format> {
        match destination.extension().as_deref() {
            None | Some("npy") => Ok(Format::Npy),
            Some("png") => Ok(Format::Png),
            Some("svg") => Ok(Format::Svg),
            Some(other) => {
                Err(Error::usage(format!("a map is .npy, .png or .svg, not '.{other}'")))
            }
        }
    }

    /// Opens `destination` for a map of a run that starts from `pattern`.
    pub fn create(
        destination: &Destination,
        kind: MapKind,
        pattern: &Pattern,
        style: &Style,
    ) -> Result<Self> {
        Ok(Self {
            mapper: Mapper::new(pattern, kind, style.stated_view())?,
            format: Self::format_of(destination)?,
            style: style.clone(),
            file: OutputFile::create(destination)?,
        })
    }
}

impl Observer for MapFile {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        self.mapper.add(sample.simulation()?, &sample.spare_limits())?;
        CONTINUE
    }

    fn schedule(&self) -> Schedule {
        Schedule::Every(self.mapper.stride())
    }

    fn finish(self: Box<Self>, last: &Sample<'_>) -> Result<Vec<Warning>> {
        let Self { mapper, format, style, mut file } = *self;
        let (map, limits) =
            (mapper.finish(last.pattern()?, &last.cancellable_limits())?, last.spare_limits());
        if format == Format::Npy {
            let numbers = map.numbers(&limits)?;
            let side = |side: fn(&Rect) -> u128| map.window().as_ref().map_or(0, side) as u64;
            file.write_all(&npy_header_of_counts(&[side(Rect::height), side(Rect::width)]))?;
            numbers.iter().try_for_each(|number| file.write_all(&number.to_le_bytes()))?;
        } else {
            render::write_map(&map, (format, &style), &limits, &mut file)?;
        }
        file.commit().map(|()| Vec::new())
    }
}
