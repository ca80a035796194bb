//! Reading the address of a soup's page on Catagolue, which ends in `hashsoup/SYMMETRY/ID/RULE`.

use super::SoupSymmetry;
use crate::model::pattern::{Pattern, RuleLine};
use crate::support::error::{Error, Result};
use crate::support::text::excerpt;

impl Pattern {
    /// The [`hashsoup`](Self::hashsoup) that a user means by `text`: either its id, or the address
    /// of its page on Catagolue. Nothing is fetched.
    ///
    /// An address also gives the symmetry and the rule. A `symmetry` that is passed here replaces
    /// the address's, and with neither it is `C1`. The address of any other page is an error.
    ///
    /// ```
    /// use torlife::Pattern;
    ///
    /// let address = "https://catagolue.hatsya.com/hashsoup/D8_1/k_abc1/b3s23";
    /// let soup = Pattern::hashsoup("k_abc1", "D8_1".parse()?);
    /// assert_eq!(Pattern::parse_hashsoup(address, None)?, soup);
    /// # Ok::<(), torlife::Error>(())
    /// ```
    pub fn parse_hashsoup(text: &str, symmetry: Option<SoupSymmetry>) -> Result<Self> {
        let path = text.trim().split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
        let parts: Vec<String> =
            path.split('/').skip_while(|&part| part != "hashsoup").map(percent_decoded).collect();
        match &parts[..] {
            [] | [_] if !text.contains("://") => {
                Ok(Self::hashsoup(text, symmetry.unwrap_or_default()))
            }
            [_, stated, id, rule @ ..] if rule.len() <= 1 => {
                let soup = Self::hashsoup(id, symmetry.map_or_else(|| stated.parse(), Ok)?);
                let rule_line = rule.first().map(|rule| RuleLine::parse(rule)).unwrap_or_default();
                Ok(Self { rule_line, ..soup })
            }
            _ => Err(Error::usage(format!(
                "'{}' is not the address of a soup, which ends in /hashsoup/SYMMETRY/ID/RULE",
                excerpt(text)
            ))),
        }
    }
}

/// Undoes the escapes in one part of an address, such as the `%2B` that stands for `+`.
fn percent_decoded(part: &str) -> String {
    let mut pieces = part.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let digits = piece.get(..2).filter(|digits| !digits.starts_with('+'));
        match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend("%".bytes().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
