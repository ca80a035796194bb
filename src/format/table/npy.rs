//! Reading and writing numpy's `.npy` format: a signature, a header that describes the array as a
//! Python dictionary, and the array's bytes.
//!
//! The header is parsed here, because the crates for this format bring in a parser for all Python
//! literals, which needs a C compiler to build.

use std::io::{self, BufRead, Read, Write};

use nom::bytes::complete::take_while;
use nom::character::complete::{char, one_of, u8, u64};
use nom::combinator::opt;
use nom::multi::many0;
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

use super::cell_values::CellValues;
use super::{exactly_whole, write};
use crate::format::draft::Draft;
use crate::format::{BufferedOutput, Format};
use crate::model::pattern::Pattern;
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;
use crate::support::text::excerpt;

const SIGNATURE: &[u8] = b"\x93NUMPY";

/// The longest header that is accepted, in bytes. numpy has the same limit.
const LONGEST_HEADER: u32 = 10_000;

/// Whether `bytes` start with the signature of an npy file.
pub(in crate::format) fn has_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// The type of an array's elements, which numpy calls its dtype and writes as, say, `<i8`.
#[derive(Clone, Copy)]
struct Dtype {
    is_big_endian: bool,
    /// numpy's letter for the kind: `b` boolean, `i` signed, `u` unsigned, `f` float or `c`
    /// complex.
    kind: char,
    /// The size of one element.
    bytes: usize,
}

impl Dtype {
    /// Parses a quoted dtype, such as `'<i8'`.
    fn parse(input: &str) -> IResult<&str, Self> {
        let letters = (one_of("<>|="), one_of("biufc"), u8);
        let parts = delimited(one_of("'\""), letters, one_of("'\""));
        parts
            .map(|(order, kind, bytes)| Self {
                is_big_endian: order == '>',
                kind,
                bytes: bytes.into(),
            })
            .parse(input)
    }

    /// Whether [`Self::value`] can decode this combination of kind and size.
    fn is_supported(self) -> bool {
        matches!(
            (self.kind, self.bytes),
            ('b' | 'i' | 'u', 1 | 2 | 4 | 8) | ('f', 2 | 4 | 8 | 16) | ('c', 8 | 16)
        )
    }

    /// The bytes of one element as a single number, whose sign is extended if the type has one.
    #[inline]
    fn bits(self, item: &[u8]) -> u128 {
        let append = |bits: u128, &byte: &u8| bits << 8 | u128::from(byte);
        let bits = match self.is_big_endian {
            true => item.iter().fold(0, append),
            false => item.iter().rev().fold(0, append),
        };
        let unused = 128 - 8 * item.len();
        if self.kind == 'i' { ((bits as i128) << unused >> unused) as u128 } else { bits }
    }

    /// Decodes the bytes of one element exactly, or gives `None` if it is no whole number.
    fn whole_number(self, item: &[u8]) -> Option<i128> {
        match self.kind {
            'i' | 'u' => Some(self.bits(item) as i128),
            _ => exactly_whole(self.value(item)),
        }
    }

    /// Decodes the bytes of one element. A complex number with an imaginary part gives NaN.
    #[inline]
    fn value(self, item: &[u8]) -> f64 {
        let bits = self.bits(item);
        match (self.kind, item.len()) {
            ('c', bytes) => {
                let (real, imaginary) = item.split_at(bytes / 2);
                let part = Self { kind: 'f', ..self };
                if part.value(imaginary) == 0.0 { part.value(real) } else { f64::NAN }
            }
            ('f', 8) => f64::from_bits(bits as u64),
            ('f', 4) => f32::from_bits(bits as u32).into(),
            ('f', 2) => half::f16::from_bits(bits as u16).into(),
            // x86's long double, whose top 48 bits are padding.
            ('f', _) => {
                let magnitude =
                    bits as u64 as f64 * 2f64.powi((bits >> 64 & 0x7fff) as i32 - 16446);
                if bits >> 79 & 1 == 1 { -magnitude } else { magnitude }
            }
            ('i', _) => bits as i64 as f64,
            // Any byte but 0 is true. Pillow's arrays of booleans hold 255.
            ('b', _) => u8::from(bits != 0).into(),
            _ => bits as u64 as f64,
        }
    }
}

/// Parses the array's shape, a Python tuple such as `(3, 4)` or Python 2's `(3L, 4L)`.
fn shape(input: &str) -> IResult<&str, Vec<u64>> {
    let gap = (opt(char('L')), take_while(|symbol| symbol == ',' || symbol == ' '));
    delimited(char('('), many0(terminated(u64, gap)), char(')')).parse(input)
}

/// Fills `buffer` from `input`, and reports an early end as a truncated file.
fn fill(input: &mut impl Read, buffer: &mut [u8]) -> Result<()> {
    input.read_exact(buffer).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::input("the npy file is truncated"),
        _ => error.into(),
    })
}

/// Reads everything before the array's data. Returns the element type, the shape, and whether the
/// array is stored column by column (Fortran order).
fn read_header(input: &mut impl Read) -> Result<(Dtype, Vec<u64>, bool)> {
    let damaged = || Error::input("the npy file's header is damaged");
    let mut start = [0; SIGNATURE.len() + 2];
    fill(input, &mut start)?;
    let mut length = [0; 4];
    fill(input, &mut length[..if start[SIGNATURE.len()] == 1 { 2 } else { 4 }])?;
    let length = Some(u32::from_le_bytes(length)).filter(|&length| length <= LONGEST_HEADER);
    let mut header = vec![0; length.ok_or_else(damaged)? as usize];
    fill(input, &mut header)?;
    let header = String::from_utf8_lossy(&header);
    let entry = |key: &str| {
        let (_, rest) = header.split_once(key).ok_or_else(damaged)?;
        Ok::<_, Error>(rest.trim_start_matches(['\'', '"']).trim_start_matches([':', ' ']))
    };
    let description = entry("descr")?;
    let known = Dtype::parse(description).ok().filter(|(_, kind)| kind.is_supported());
    let (_, kind) = known.ok_or_else(|| {
        let name = excerpt(description.split(", 'fortran").next().unwrap_or(description));
        Error::input(format!("the array's type, {name}, is neither boolean nor a number"))
    })?;
    let (_, shape) = shape(entry("shape")?).map_err(|_| damaged())?;
    Ok((kind, shape, entry("fortran_order")?.starts_with("True")))
}

/// How many elements are read at a time.
const ITEMS_AT_ONCE: u64 = 1 << 12;

/// Reads an array of states from `input` into the draft, or an array of x and y if its options ask
/// for coordinates. Axes of length 1 are dropped, first to last, while there are more than two.
pub(in crate::format) fn read(mut input: impl Read, draft: &mut Draft<'_>) -> Result<Format> {
    let (kind, shape, is_by_column) = read_header(&mut input)?;
    let [height, width] = squeezed(&shape, 2)[..] else {
        let error = Error::input(format!("the array has the shape {shape:?}, not two dimensions"));
        return Err(if shape.len() > 2 { error.with_remedy(Remedy::ReadEach) } else { error });
    };
    let array = Array { kind, width, height, is_by_column };
    let format = if draft.options.format == Some(Format::Coordinates) {
        array.read_coordinates(&mut input, draft).map(|()| Format::Coordinates)?
    } else {
        array.read_states(&mut input, draft).map(|()| Format::Npy)?
    };
    // Look for a second array. Reading to the end also makes a decompressor verify its checksum.
    if input.read(&mut [0])? > 0 {
        draft.options.several.check(Remedy::ReadEach).map(|warning| draft.add_warning(warning))?;
    }
    Ok(format)
}

/// `shape` without its axes of length 1, first to last, for as long as it has more than `axes`.
fn squeezed(shape: &[u64], axes: usize) -> Vec<u64> {
    let mut sides = shape.to_vec();
    while let Some(axis) = sides.iter().position(|&side| side == 1).filter(|_| sides.len() > axes) {
        sides.remove(axis);
    }
    sides
}

/// Calls `emit` with an npy file for each board in `input`, which has one or more arrays. An array's
/// last two axes are a board's rows and columns, unless it ends in an image's one channel.
pub(in crate::format) fn split(
    mut input: impl BufRead,
    limits: &Limits,
    emit: &mut dyn FnMut(Vec<u8>) -> Result<()>,
) -> Result<()> {
    while !input.fill_buf()?.is_empty() {
        let (kind, shape, is_by_column) = read_header(&mut input)?;
        let shape = if let [sides @ .., 1] = &shape[..]
            && sides.len() > 1
        {
            sides
        } else {
            &shape
        };
        let (counts, board) = shape.split_at(shape.len().saturating_sub(2));
        let product = |sides: &[u64]| sides.iter().copied().fold(1, u64::saturating_mul);
        if is_by_column && product(counts) > 1 {
            return Err(Error::input(
                "the array is stored in Fortran order, which mixes its boards; save the result of \
                 numpy.ascontiguousarray",
            ));
        }
        let length = product(board).saturating_mul(kind.bytes as u64);
        if length == 0 {
            return Err(Error::input("the array's boards have no cells"));
        }
        limits.check_copies("one board of the array", length.into(), 2)?;
        let header = header(kind, board, is_by_column);
        for _ in 0..product(counts) {
            let mut bytes = header.clone();
            bytes.resize(header.len() + length as usize, 0);
            fill(&mut input, &mut bytes[header.len()..])?;
            emit(bytes)?;
        }
    }
    Ok(())
}

/// All of an npy file that comes before the elements. It is padded so that those start at a multiple
/// of 64 bytes, as the format asks.
fn header(kind: Dtype, shape: &[u64], is_by_column: bool) -> Vec<u8> {
    let order = match kind {
        Dtype { bytes: 1, .. } => '|',
        Dtype { is_big_endian: true, .. } => '>',
        _ => '<',
    };
    let sides = Vec::from_iter(shape.iter().map(u64::to_string)).join(", ");
    let text = format!(
        "{{'descr': '{order}{}{}', 'fortran_order': {}, 'shape': ({sides}), }}",
        kind.kind,
        kind.bytes,
        if is_by_column { "True" } else { "False" }
    );
    let before = SIGNATURE.len() + 4;
    let length = (before + text.len() + 1).next_multiple_of(64) - before;
    let padded = format!("{text:0$}\n", length - 1);
    [SIGNATURE, &[1, 0], &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}

/// The start of an npy file for an array of `uint8` with this `shape`.
pub(crate) fn header_of_bytes(shape: &[u64]) -> Vec<u8> {
    header(Dtype { is_big_endian: false, kind: 'u', bytes: 1 }, shape, false)
}

/// The start of an npy file for an array of little-endian `int64` with this `shape`.
pub(crate) fn header_of_counts(shape: &[u64]) -> Vec<u8> {
    header(Dtype { is_big_endian: false, kind: 'i', bytes: 8 }, shape, false)
}

/// How the elements of a two-dimensional array are stored.
#[derive(Clone, Copy)]
struct Array {
    kind: Dtype,
    width: u64,
    height: u64,
    /// Whether the elements come column by column, and not row by row.
    is_by_column: bool,
}

impl Array {
    /// Reads the elements from `input` into the draft, each as the state of one cell.
    fn read_states(self, input: &mut impl Read, draft: &mut Draft<'_>) -> Result<()> {
        let Self { kind, width, height, is_by_column } = self;
        draft.limits.check_cells("the array's area", u128::from(width) * u128::from(height))?;
        let (lines, length) = if is_by_column { (width, height) } else { (height, width) };
        let mut values = CellValues::default().following(draft);
        let mut buffer = Vec::new();
        for line in (0..lines).take_while(|_| length > 0) {
            for start in (0..length).step_by(ITEMS_AT_ONCE as usize) {
                buffer.resize((length - start).min(ITEMS_AT_ONCE) as usize * kind.bytes, 0);
                fill(input, &mut buffer)?;
                let cells = buffer.chunks_exact(kind.bytes).map(|item| {
                    let value = kind.value(item);
                    values.state(value).ok_or_else(|| self.bad_state(value, &values))
                });
                if is_by_column {
                    for (state, y) in cells.zip(start..) {
                        draft.add_row((line.into(), y.into()), [state].into_iter())?;
                    }
                } else {
                    draft.add_row((start.into(), line.into()), cells)?;
                }
            }
        }
        draft.size = Some((width.into(), height.into()));
        Ok(())
    }

    /// The error for a `value` that is no state. Two columns may be meant as coordinates.
    fn bad_state(self, value: f64, values: &CellValues) -> Error {
        let expected = values.expected_for(Some(value));
        let error = Error::input(format!("the array holds {value}, and not only {expected}"));
        match self.width {
            2 => error.with_remedy(Remedy::ReadAs(Format::Coordinates.name())),
            _ => error,
        }
    }

    /// Reads the elements from `input` into the draft, each row as the x and y of a live cell.
    fn read_coordinates(self, input: &mut impl Read, draft: &mut Draft<'_>) -> Result<()> {
        let Self { kind, width, height, is_by_column } = self;
        if width != 2 {
            return Err(Error::input(format!(
                "coordinates need two columns, x and y, not {width}"
            )));
        }
        let limits = draft.limits;
        let mut next_number = || {
            limits.check_cancel()?;
            let item = &mut [0; 16][..kind.bytes];
            fill(input, item)?;
            kind.whole_number(item).ok_or_else(|| {
                Error::input(format!(
                    "the array holds {}, which is no coordinate",
                    kind.value(item)
                ))
            })
        };
        // In an array that is stored by column, every x comes before the first y.
        let early = if is_by_column { height } else { 0 };
        // The vector of x values grows by doubling, so allow for twice its size.
        draft.canvas.set_aside(2 * u128::from(early) * size_of::<i128>() as u128)?;
        let mut early_xs =
            (0..early).map(|_| next_number()).collect::<Result<Vec<_>>>()?.into_iter();
        for _ in 0..height {
            let x = early_xs.next().map_or_else(&mut next_number, Ok)?;
            draft.canvas.add_cell(x, next_number()?)?;
        }
        draft.placed = true;
        Ok(())
    }
}

/// Writes the pattern's matrix as an npy array of `uint8`.
pub(crate) fn write_npy(
    pattern: &Pattern,
    limits: &Limits,
    output: &mut BufferedOutput<'_>,
) -> Result<()> {
    let frame = write::frame(pattern, limits)?;
    let words = pattern.cells.occupied_words(limits)?;
    let states = pattern.cells.flat_if_it_has_states(limits)?;
    output.write_all(&header_of_bytes(&[frame.height() as u64, frame.width() as u64]))?;
    Ok(write::try_for_each_row(words, states.as_deref(), frame, |row| output.write_all(row))?)
}
