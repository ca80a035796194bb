//! The neighbourhoods of Larger than Life, which are named by what follows `N` in a rule.

use std::fmt;

use crate::model::geometry::Step;

/// The letters of the neighbourhoods that need nothing but a range.
const LETTERS: &str = "MNC2BD+X*#HA3LG";

/// A neighbourhood: the weight that each cell within some range has in the count.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    /// The character after `N`: one of `LETTERS`, or `@` or `W` for a custom neighbourhood.
    letter: char,
    /// The number after `R`.
    pub(super) radius: i64,
    /// After `@` or `W`, the weight of each cell of the square, row by row.
    weights: Vec<i8>,
    /// What a cell's weight is multiplied by in each state, if the rule says. Otherwise only cells
    /// in state 1 count.
    pub(super) state_weights: Option<Vec<i8>>,
    /// Whether the cells stand for triangles, which point up and down in turn.
    pub is_triangular: bool,
    /// The sum of the negative weights, and that of the positive ones.
    pub totals: (i64, i64),
    /// What follows the letter, for printing.
    details: String,
}

impl Shape {
    /// Reads the `text` after `N`, in upper case, for a rule with this `radius` and number of
    /// `states`. The error is the reason that it is no neighbourhood.
    pub(super) fn parse(text: &str, radius: i64, states: u16) -> Result<Self, String> {
        let mut symbols = text.chars();
        let (letter, details) = (symbols.next().unwrap_or(' '), symbols.as_str());
        let longest = match letter {
            'G' => 50,
            'L' => 250,
            _ => 500,
        };
        if !(1..=longest).contains(&radius) {
            return Err(format!("the range goes from 1 to {longest}, not {radius}"));
        }
        let mut shape = Self {
            letter,
            radius,
            weights: Vec::new(),
            state_weights: None,
            is_triangular: text.ends_with('L'),
            totals: (0, 0),
            details: details.into(),
        };
        // A final H only asks for the cells to be drawn as hexagons.
        let numbers = details.strip_suffix(['H', 'L']).unwrap_or(details);
        let area = (2 * radius as usize + 1).pow(2);
        match letter {
            '@' => shape.weights = bitmap(&digits(numbers)?, area)?,
            'W' => {
                let (of_cells, of_states) =
                    numbers.split_once(',').map_or((numbers, None), |(a, b)| (a, Some(b)));
                shape.weights = signed_weights(&digits(of_cells)?, area)?;
                shape.state_weights = of_states.map(digits).transpose()?;
            }
            _ if LETTERS.contains(letter) && details.is_empty() => {}
            _ => return Err(format!("N is followed by @, W or just one of {LETTERS}")),
        }
        let add = |(low, high), weight: i64| (low + weight.min(0), high + weight.max(0));
        shape.totals = shape.square().map(|step| shape.weight(step)).fold((0, 0), add);
        match &shape.state_weights {
            Some(weights) if weights.len() != usize::from(states) => {
                Err(format!("{states} states need {states} weights, not {}", weights.len()))
            }
            _ => Ok(shape),
        }
    }

    /// How many cells away, along either axis, the furthest neighbour is.
    pub fn range(&self) -> i64 {
        if self.letter == 'L' { 2 * self.radius } else { self.radius }
    }

    /// The weight of the cell that is `x` to the right of the middle and `y` below it. The middle
    /// cell itself has one too. A triangle that points the other way has its rows reversed.
    #[inline]
    pub fn weight(&self, (x, y): Step) -> i64 {
        let r = self.radius;
        let (is_axis, is_diagonal) = (x == 0 || y == 0, x.abs() == y.abs());
        let is_neighbour = match self.letter {
            _ if x.abs() > self.range() || y.abs() > r => false,
            '@' | 'W' => return self.weights[((y + r) * (2 * r + 1) + x + r) as usize].into(),
            'G' => return (r + 1 - x.abs()) * (r + 1 - y.abs()) + i64::from((x, y) == (0, 0)),
            _ if (x, y) == (0, 0) => true,
            'N' => x.abs() + y.abs() <= r,
            'C' => x * x + y * y <= r * r + r,
            '2' => x * x + y * y <= r * r,
            'B' => (x + y) % 2 != 0,
            'D' => (x + y) % 2 == 0,
            '+' => is_axis,
            'X' => is_diagonal,
            '*' => is_axis || is_diagonal,
            '#' => x.abs() == 1 || y.abs() == 1,
            'H' => (x - y).abs() <= r,
            'A' => is_axis || x == y,
            '3' => is_axis && x + y < 0 || x == y && x > 0,
            'L' => x.abs() + y.abs() <= 2 * r + i64::from(y < 0),
            _ => true,
        };
        is_neighbour.into()
    }

    /// Each step within the range.
    pub(super) fn square(&self) -> impl Iterator<Item = Step> + use<> {
        let range = self.range();
        (-range..=range).flat_map(move |y| (-range..=range).map(move |x| (x, y)))
    }

    /// Whether the neighbourhood states the middle cell's weight, in which case `M` has no effect.
    pub(super) fn weighs_middle(&self) -> bool {
        self.letter == 'W'
    }

    /// Whether the neighbourhood is meant for a lattice of hexagons.
    pub(super) fn is_hexagonal(&self) -> bool {
        "HA3".contains(self.letter) || self.details.ends_with('H')
    }

    /// Whether this is a square, a diamond or a disc, which its size is enough to tell apart.
    pub(super) fn is_classic(&self) -> bool {
        "MNC".contains(self.letter)
    }
}

/// The value of each hexadecimal digit of `text`.
fn digits(text: &str) -> Result<Vec<i8>, String> {
    let digit = |symbol: char| symbol.to_digit(16).map(|digit| digit as i8);
    let refusal = |symbol| format!("'{symbol}' in the neighbourhood is no hexadecimal digit");
    text.chars().map(|symbol| digit(symbol).ok_or_else(|| refusal(symbol))).collect()
}

/// The weights of a square of `area` cells, from a bit for each but the middle one.
fn bitmap(digits: &[i8], area: usize) -> Result<Vec<i8>, String> {
    if digits.len() != area / 4 {
        return Err(format!("N@ needs {} digits at this range, not {}", area / 4, digits.len()));
    }
    let bits = digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| digit >> bit & 1));
    let mut weights = Vec::from_iter(bits);
    weights.insert(area / 2, 1);
    Ok(weights)
}

/// The weights of a square of `area` cells, from one or two digits for each. The highest bit of a
/// weight is its sign.
fn signed_weights(digits: &[i8], area: usize) -> Result<Vec<i8>, String> {
    if digits.len() != area && digits.len() != 2 * area {
        return Err(format!(
            "NW needs {area} or {} digits at this range, not {}",
            2 * area,
            digits.len()
        ));
    }
    let weight = |digits: &[i8]| {
        let size = digits[1..].iter().fold(digits[0] & 7, |high, low| 16 * high + low);
        if digits[0] < 8 { size } else { -size }
    };
    Ok(digits.chunks(digits.len() / area).map(weight).collect())
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "N{}{}", self.letter, self.details)
    }
}
