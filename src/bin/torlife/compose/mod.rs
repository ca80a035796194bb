//! `torlife compose`: builds one pattern out of several.
//!
//! Each [`Piece`] is an input with `key=value` words that say how to advance, turn, place and
//! repeat it. The pieces are combined in order on a [`Canvas`], which starts empty and has the
//! rule and the grid of the first piece. If any has a range of values, every combination is built.

mod canvas;
mod combinations;
mod list;
mod piece;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use torlife::{Error, Pattern, Result};

use crate::convert::MetadataOptions;
use crate::options::LimitOptions;
use crate::saving::SaveOptions;
use crate::world::WorldOptions;
use crate::{Context, usage};
use canvas::Canvas;
use combinations::Combinations;
use piece::Piece;

const PIECE_HELP: &str = "\
The key=value words of a piece, in the order that they are applied:
  advance=N                run the piece alone for N generations, or rewind it if N is negative
  crop=X,Y,W,H             keep only the cells in this rectangle
  rotate=90 flip=x at=X,Y  turn, mirror and move it, as --rotate, --flip and --at do
  repeat=CxR step=DX,DY    C columns and R rows of copies, DX,DY apart [default: gaps of 2 cells]
  mode=or|xor|and|not|copy how to combine it with the earlier pieces [default: or]; 'not' erases
                           its cells from them, and 'copy' overwrites its whole bounding box

N in advance=, and X and Y in at=, may each be a range A..B, which leaves out B. The output is then
every combination, one after another, each named by its pieces. There may be up to 1e9.

Examples:
  torlife compose gosper-gun 'eater at=60,46' -o stopped.rle
  torlife compose glider 'block at=4..12,8' | torlife analyze - --csv -";

#[derive(clap::Args)]
#[command(after_help = PIECE_HELP)]
pub struct Arguments {
    /// An INPUT followed by its key=value words, quoted as one argument. The first piece sets the
    /// rule and the grid
    #[arg(value_name = "PIECE", required_unless_present_any = ["file", "soups"])]
    pieces: Vec<OsString>,

    /// Read pieces from this file, one a line with # for comments, and place them before any PIECE
    #[arg(long = "pieces", value_name = "FILE")]
    file: Option<PathBuf>,

    #[command(flatten)]
    saving: SaveOptions,
    #[command(flatten)]
    metadata: MetadataOptions,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    let Arguments { saving, world, .. } = arguments;
    let limits = arguments.limits.limits(context);
    saving.warn_of_idle_options(Some(saving.check()?), context);
    world.warn_of_idle_options(arguments.file.is_some() || !arguments.pieces.is_empty(), context);
    let context = &context.writing(saving.files()?);
    arguments.file.iter().try_for_each(|list| context.outputs.spare_file(list))?;
    let parse = |text: &OsString| Piece::parse(text, Path::new(""));
    let last_pieces = arguments.pieces.iter().map(parse).collect::<Result<Vec<_>>>()?;

    let counter = context.console.counter("pieces");
    let (mut canvas, mut number) = (None, 0u64);
    let mut combinations = Combinations::default();
    // The piece whose file the result will replace. The result then keeps its text.
    let mut replaced = None;
    let mut add = |piece: Piece| -> Result<()> {
        number += 1;
        let (pattern, source) = world.load_unplaced(piece.input.as_ref(), &limits, context)?;
        context.console.warn_about(&source.label, &source.warnings);
        if piece.input.as_ref().map_or(Ok(false), |input| context.outputs.replaces(input))? {
            replaced = Some(pattern.clone());
        }
        let label = format!("piece {number}, {}", source.label);
        let in_piece = |error: Error| error.in_file(&label);
        let so_far = canvas.take().map_or_else(|| Canvas::new(world, &pattern), Ok);
        let so_far = so_far.map_err(in_piece)?;
        context.console.warn_about(&label, &so_far.warnings_about(&piece, &pattern));
        counter.inc(1);
        if piece.has_ranges() || !combinations.is_empty() {
            canvas = Some(so_far);
            return combinations.push(piece, pattern, label, &limits);
        }
        combinations.name_fixed(&piece);
        let (combined, overlap) =
            so_far.with_piece(&piece, pattern, world, &limits).map_err(in_piece)?;
        if overlap > 0 {
            context.console.note(format!("warning: {label}: {overlap} live cells overlap"));
        }
        canvas = Some(combined);
        Ok(())
    };
    // The soup is laid down first, then the lines of `--pieces`, and then the arguments.
    if world.has_soup() {
        add(Piece::default())?;
    }
    if let Some(file) = &arguments.file {
        list::for_each_piece(file, &limits, context, &mut add)?;
    }
    last_pieces.into_iter().try_for_each(add)?;
    drop(counter);

    let canvas = canvas.ok_or_else(|| usage("there are no pieces"))?;
    let finish = |canvas: Canvas, name: &str| -> Result<_> {
        let whole = replaced.iter().fold(canvas.finish()?.with_name(name), with_text_of);
        Ok(arguments.metadata.apply(world.arrange(whole, &limits, context)?))
    };
    if combinations.is_empty() {
        return saving.save(&finish(canvas, "")?, replaced.is_some(), &limits, context);
    }
    if replaced.is_some() {
        let file = saving.destination();
        return Err(usage(format!(
            "{file} is a piece, and the combinations would replace it; choose another name"
        )));
    }
    let mut collection = saving.writer(&limits)?.collection(saving.destination())?;
    let mut has_warned = false;
    combinations.for_each(canvas, world, &limits, context, |canvas, name| {
        let loss = collection.add(&finish(canvas, name)?)?.filter(|_| !has_warned);
        has_warned |= loss.inspect(|loss| context.console.warn(loss)).is_some();
        Ok(())
    })?;
    collection.finish()
}

/// `whole` with the name and the author of `piece`, and with its comments before its own.
fn with_text_of(whole: Pattern, piece: &Pattern) -> Pattern {
    let own: HashSet<&str> = piece.comments().collect();
    let credits = whole.comments().filter(|credit| !own.contains(credit));
    let comments = piece.comments().chain(credits);
    let whole = comments.fold(whole.clone().without_comments(), Pattern::with_comment);
    whole.with_name(piece.name().unwrap_or("")).with_author(piece.author().unwrap_or(""))
}
