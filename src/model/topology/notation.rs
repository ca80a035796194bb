//! Parses and prints a [`Topology`] in Golly's notation: what follows the colon in
//! `B3/S23:T30+5,20`.

use std::fmt;
use std::str::FromStr;

use nom::branch::alt;
use nom::character::complete::{char, i64, one_of, space0, u64};
use nom::combinator::{all_consuming, opt, peek, value};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::{Edges, LONGEST_SIDE, Surface, Topology};
use crate::support::error::{Error, Result};
use crate::support::text::excerpt;

/// The width or the height of a grid as it is written, such as `30`, `30+5` or `30*`.
#[derive(Clone, Copy)]
struct Side {
    /// The number of cells. In this notation 0 means infinite.
    length: u64,
    /// Whether a `*` follows the length, which joins the edges of this length in reverse.
    twisted: bool,
    /// The signed number after the length: how far those edges are offset where they join.
    shift: i64,
}

/// Parses one [`Side`]. As in Golly, a number that is left out is 0.
fn side(input: &str) -> IResult<&str, Side> {
    let shift = preceded(peek(one_of("+-")), alt((i64, value(0, one_of("+-")))));
    (opt(u64), opt(char('*')), opt(shift))
        .map(|(length, star, shift)| Side {
            length: length.unwrap_or(0),
            twisted: star.is_some(),
            shift: shift.unwrap_or(0),
        })
        .parse(input)
}

/// Parses a whole suffix. The error is the reason why it is invalid.
fn parse(text: &str) -> Result<Topology, &'static str> {
    let text = text.trim().to_ascii_uppercase();
    let (_, (letter, x, y)) = all_consuming((
        terminated(one_of("PTKCS"), space0),
        side,
        opt(preceded((space0, char(','), space0), side)),
    ))
    .parse(&text)
    .map_err(|_| "expected P, T, K, C or S and a size, as in T64,48")?;
    if text.len() == 1 {
        return Ok(Topology::plane());
    }
    let square = Side { length: x.length, twisted: false, shift: 0 };
    let mut y = y.filter(|_| !text.ends_with(',')).unwrap_or(square);
    y.twisted |= letter == 'K' && !x.twisted && y.shift == 0;
    if x.length.max(y.length) > LONGEST_SIDE {
        return Err("a side is at most 2^62");
    }
    let (width, height) = ((x.length > 0).then_some(x.length), (y.length > 0).then_some(y.length));
    let surface = if width.is_none() && height.is_none() && "PT".contains(letter) {
        Surface::Plane
    } else {
        surface(letter, x, y)?
    };
    Ok(Topology { surface, width, height })
}

/// The surface for an upper-case `letter` with the width `x` and the height `y`, or the reason why
/// there is no such surface.
fn surface(letter: char, x: Side, y: Side) -> Result<Surface, &'static str> {
    let infinite = x.length == 0 || y.length == 0;
    let shifted = x.shift != 0 || y.shift != 0;
    match letter {
        'K' | 'C' | 'S' if infinite => Err("only P and T can have an infinite side"),
        'K' if x.twisted == y.twisted => Err("a Klein bottle has * after exactly one side"),
        'K' => {
            let (twisted, side, other) =
                if x.twisted { (Edges::TopAndBottom, x, y) } else { (Edges::LeftAndRight, y, x) };
            if other.shift != 0 {
                return Err("a Klein bottle can be shifted on its twisted side only");
            }
            // As in Golly, a side of even length is shifted by one cell for any shift that is not a
            // multiple of the length, and a side of odd length is never shifted.
            let shifted = side.length % 2 == 0 && side.shift % side.length as i64 != 0;
            Ok(Surface::KleinBottle { twisted, shifted })
        }
        _ if x.twisted || y.twisted => Err("only a Klein bottle has a twisted side"),
        'T' if shifted && infinite => Err("a tube cannot be shifted"),
        'T' if x.shift != 0 && y.shift != 0 => Err("a torus can be shifted on one side only"),
        'T' => {
            let shift = |side: Side| side.shift.checked_rem(side.length as i64).unwrap_or(0);
            Ok(Surface::Torus { shift: (shift(x), shift(y)) })
        }
        _ if shifted => Err("only a torus or a Klein bottle can be shifted"),
        'S' if x.length != y.length => Err("a sphere's width and height must be equal"),
        'S' => Ok(Surface::Sphere),
        'C' => Ok(Surface::Cross),
        _ => Ok(Surface::Plane),
    }
}

impl FromStr for Topology {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text).map_err(|why| {
            Error::input(format!("cannot simulate the grid '{}': {why}", excerpt(text)))
        })
    }
}

impl Topology {
    /// The grid's name in a table: `plane`, or else its notation, such as `T64,48`.
    pub fn name(&self) -> String {
        if self.is_plane() { "plane".into() } else { self.to_string() }
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.width.unwrap_or(0), self.height.unwrap_or(0));
        match self.surface {
            Surface::Plane => write!(f, "P{width},{height}"),
            Surface::Torus { shift: (0, 0) } => write!(f, "T{width},{height}"),
            Surface::Torus { shift: (shift, 0) } => write!(f, "T{width}{shift:+},{height}"),
            Surface::Torus { shift: (_, shift) } => write!(f, "T{width},{height}{shift:+}"),
            Surface::KleinBottle { twisted, shifted } => {
                let twist = if shifted { "*+1" } else { "*" };
                match twisted {
                    Edges::TopAndBottom => write!(f, "K{width}{twist},{height}"),
                    Edges::LeftAndRight => write!(f, "K{width},{height}{twist}"),
                }
            }
            Surface::Cross => write!(f, "C{width},{height}"),
            Surface::Sphere => write!(f, "S{width}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suffixes_print_as_they_are_read() {
        for text in [
            "P30,20", "P30,0", "T0,20", "T30+5,20", "T30,20-2", "K30*,20", "K3,4*+1", "C3,2", "S30",
        ] {
            assert_eq!(text.parse::<Topology>().unwrap().to_string(), text);
        }
        assert_eq!("t 64, 64".parse::<Topology>().unwrap(), Topology::torus(64, 64).unwrap());
        assert_eq!("T64".parse::<Topology>().unwrap(), Topology::torus(64, 64).unwrap());
        assert_eq!("T0,0".parse::<Topology>().unwrap(), Topology::plane());
    }

    /// The meanings are those that `bgolly` prints.
    #[test]
    fn what_is_left_out_means_what_it_does_in_golly() {
        for (short, full) in [
            ("T", "P0,0"),
            ("S", "P0,0"),
            ("T30,", "T30,30"),
            ("T,20", "T0,20"),
            ("T30+,20", "T30,20"),
            ("K10,20", "K10,20*"),
            ("K10", "K10,10*"),
        ] {
            assert_eq!(short.parse::<Topology>().unwrap().to_string(), full);
        }
    }

    #[test]
    fn impossible_grids_are_refused() {
        for text in [
            "",
            "X3",
            "T3+1,3+1",
            "T0,5+1",
            "K3*,3*",
            "K4,4+1",
            "K0*,3",
            "S3,4",
            "C3+1,3",
            "T3*,3",
            "T3,3 0",
            "T4611686018427387905",
        ] {
            assert!(text.parse::<Topology>().is_err(), "{text}");
        }
    }
}
