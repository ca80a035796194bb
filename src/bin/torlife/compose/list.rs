//! Reads the file of `--pieces`, which lists a piece on each line. Each piece is handed on as soon
//! as it is read, so a list of any length takes little memory.

use std::fs::File;
use std::path::Path;

use torlife::{Error, Input, Limits, Result};

use super::piece::Piece;
use crate::Context;

/// About how many copies of a line are in memory while its piece is parsed and loaded.
const COPIES_OF_LINE: u128 = 8;

/// Calls `visit` with each piece that is listed in the file at `path`.
pub fn for_each_piece(
    path: &Path,
    limits: &Limits,
    context: &Context,
    mut visit: impl FnMut(Piece) -> Result<()>,
) -> Result<()> {
    let in_list = |error: Error| error.in_file(path.display());
    let may_block = Input::new(path).may_block();
    let open = || File::open(path);
    let file = if may_block { context.signals.while_waiting(open) } else { open() };
    let file = file.map_err(|error| in_list(error.into()))?;
    let mut lines = None;
    let mut next_line = || match &mut lines {
        None => lines.insert(torlife::read_lines(&file, limits)?).next().transpose(),
        Some(lines) => lines.next().transpose(),
    };
    for number in 1u64.. {
        let line =
            if may_block { context.signals.while_waiting(&mut next_line) } else { next_line() };
        let Some(line) = line.map_err(in_list)? else { break };
        limits.check_memory("a line", line.len() as u128 * COPIES_OF_LINE).map_err(in_list)?;
        let line = line.split(" #").next().unwrap_or(&line).trim().trim_matches('\'');
        if !line.is_empty() && !line.starts_with('#') {
            let piece = Piece::parse(line.as_ref(), path.parent().unwrap_or(path));
            visit(piece.map_err(|error| error.in_file(format!("{}:{number}", path.display())))?)?;
        }
    }
    Ok(())
}
