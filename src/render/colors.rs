//! A list of colours, as CSS writes them.

use std::str::FromStr;

use crate::support::error::{Error, Result};
use crate::support::text::excerpt;

/// The colours of state 0, state 1 and so on, for [`Style::colors`](super::Style::colors).
///
/// They are collected from red, green and blue, or parsed from CSS colours between commas.
///
/// ```
/// use torlife::render::Colors;
///
/// let colors: Colors = "white, #00f, rgb(255, 0, 0)".parse()?;
/// assert_eq!(colors, Colors::from_iter([[255; 3], [0, 0, 255], [255, 0, 0]]));
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Colors(pub(super) Vec<[u8; 3]>);

impl FromIterator<[u8; 3]> for Colors {
    fn from_iter<I: IntoIterator<Item = [u8; 3]>>(colors: I) -> Self {
        Self(colors.into_iter().collect())
    }
}

impl FromStr for Colors {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // A comma between brackets, as in `rgb(1, 2, 3)`, does not end a colour.
        let mut depth = 0;
        let ends_colour = |symbol| {
            depth += i32::from(symbol == '(') - i32::from(symbol == ')');
            symbol == ',' && depth == 0
        };
        text.split(ends_colour).map(|colour| parse(colour.trim())).collect()
    }
}

fn parse(text: &str) -> Result<[u8; 3]> {
    let name = excerpt(text);
    match csscolorparser::parse(text).map(|colour| colour.to_rgba8()) {
        Ok([red, green, blue, u8::MAX]) => Ok([red, green, blue]),
        Ok(_) => {
            Err(Error::usage(format!("'{name}' is transparent, and a picture's colours cannot be")))
        }
        Err(_) => {
            Err(Error::usage(format!("'{name}' is not a CSS colour, such as navy or #1a2b3c")))
        }
    }
}

/// The red, green and blue of a colour as CSS writes them, such as `#1a2b3c`.
pub(crate) fn css_colour([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
