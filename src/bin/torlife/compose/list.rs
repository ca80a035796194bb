//! Reads the file of `--pieces`, which lists a piece on each line. Each piece is handed on as soon
//! as it is read, so a list of any length takes the memory of one line.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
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
    // A byte order mark switches the decoder to UTF-16, which is what Windows PowerShell writes.
    let mut text = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(file));
    let mut bytes = Vec::new();
    for number in 1u64.. {
        bytes.clear();
        while !bytes.ends_with(b"\n") {
            context.signals.check()?;
            limits.check_memory("a line", bytes.len() as u128 * COPIES_OF_LINE).map_err(in_list)?;
            let mut read = || text.by_ref().take(1 << 16).read_until(b'\n', &mut bytes);
            let length = if may_block { context.signals.while_waiting(read) } else { read() };
            if length.map_err(|error| in_list(error.into()))? == 0 {
                break;
            }
        }
        if bytes.is_empty() {
            break;
        }
        let line = String::from_utf8_lossy(&bytes);
        let line = line.split(" #").next().unwrap_or(&line).trim().trim_matches('\'');
        if !line.is_empty() && !line.starts_with('#') {
            let piece = Piece::parse(line.as_ref(), path.parent().unwrap_or(path));
            visit(piece.map_err(|error| error.in_file(format!("{}:{number}", path.display())))?)?;
        }
    }
    Ok(())
}
