//! Parsers for the values of options, such as counts, sizes, rectangles and rules. They serve as
//! clap's `value_parser`s, and read the `key=value` words of `torlife compose`.

use std::ops::Range;

use clap::builder::{OsStringValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::VariantArray;
use torlife::render::View;
use torlife::{
    Cell, Density, Destination, Format, GridChoice, Overrides, Rect, Rule, SoupSymmetry, Topology,
    Transform,
};

/// A parsed value, or a message for the user that says what was expected.
pub type Parsed<T> = Result<T, String>;

/// Parses a whole number exactly, written as `1000000`, `1_000_000`, `1e6`, `2.5e6` or `2^20`.
pub fn count(text: &str) -> Parsed<u64> {
    let plain = text.trim().replace('_', "");
    let digits = |text: &str| {
        text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse::<u128>().ok()).flatten()
    };
    let exact = || {
        if let Some((base, exponent)) = plain.split_once('^') {
            return digits(base)?.checked_pow(exponent.parse().ok()?);
        }
        let Some((mantissa, exponent)) = plain.split_once(['e', 'E']) else {
            return digits(&plain);
        };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let zeros = exponent.parse::<u32>().ok()?.checked_sub(fraction.len() as u32)?;
        digits(&format!("{whole}{fraction}"))?.checked_mul(10u128.checked_pow(zeros)?)
    };
    let value = exact().and_then(|value| value.try_into().ok());
    value.ok_or_else(|| {
        "expected a whole number below 2^64, such as 5000, 1_000_000, 1e6 or 2^20".into()
    })
}

/// Parses a [`count`] that is at least 1.
pub fn positive(text: &str) -> Parsed<u64> {
    Some(count(text)?).filter(|&number| number > 0).ok_or_else(|| "it must be at least 1".into())
}

/// Parses a [`count`] that may also have commas between its thousands, as in `1,000,000`.
pub fn generations(text: &str) -> Parsed<u64> {
    let is_grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    if is_grouped { count(&text.replace(',', "")) } else { count(text) }
}

/// Parses a number of [`generations`] that may be negative, to rewind.
pub fn signed_generations(text: &str) -> Parsed<i128> {
    let backwards = text.trim().strip_prefix('-');
    let number = i128::from(generations(backwards.unwrap_or(text))?);
    Ok(if backwards.is_some() { -number } else { number })
}

/// Parses `WxH` as a width and a height. One number alone is the side of a square.
pub fn size(text: &str) -> Parsed<(u64, u64)> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let sides = positive(width).ok().zip(positive(height).ok());
    sides.ok_or_else(|| "expected a size of at least 1, such as 100 or 640x480".into())
}

/// Parses the [`size`] of a picture.
pub fn pixels(text: &str) -> Parsed<(u32, u32)> {
    let (width, height) = size(text)?;
    width.try_into().ok().zip(height.try_into().ok()).ok_or_else(|| "that is too large".into())
}

/// Parses the value of `--torus`: a [`size`], or `fit` for the input's own.
pub fn torus_or_fit(text: &str) -> Parsed<GridChoices> {
    Ok(vec![if text == "fit" { GridChoice::Fit } else { GridChoice::Given(torus(text)?) }])
}

/// The grids that a value of `--torus` names. This name keeps clap from taking them for several values.
pub type GridChoices = Vec<GridChoice>;
pub type Tori = Vec<Topology>;

/// The most sizes in a series of tori.
const MOST_TORI: u64 = 100_000;

/// Parses the [`tori`] of `torlife run`, or `fit`.
pub fn tori_or_fit(text: &str) -> Parsed<GridChoices> {
    if text == "fit" {
        torus_or_fit(text)
    } else {
        Ok(tori(text)?.into_iter().map(GridChoice::Given).collect())
    }
}

/// Parses a list of tori. Each item is a [`size`], or a series of squares `FIRST:LAST:STEP` that includes `LAST`.
pub fn tori(text: &str) -> Parsed<Tori> {
    let mut tori = Vec::new();
    for item in text.split(',') {
        match Vec::from_iter(item.split(':'))[..] {
            [size] => tori.push(torus(size)?),
            [first, last, step] => {
                let (first, last, step) = (positive(first)?, positive(last)?, positive(step)?);
                if last.checked_sub(first).is_none_or(|span| span / step >= MOST_TORI) {
                    return Err(format!("a series has from 1 to {MOST_TORI} sizes"));
                }
                for side in (first..=last).step_by(step as usize) {
                    tori.push(torus(&side.to_string())?);
                }
            }
            _ => return Err("expected a size or FIRST:LAST:STEP, such as 16:64:16".into()),
        }
    }
    Ok(tori)
}

/// Parses a [`size`] as a torus of that size.
fn torus(text: &str) -> Parsed<Topology> {
    let (width, height) = size(text)?;
    Topology::torus(width, height).map_err(|error| error.to_string())
}

/// Parses an amount of memory, such as `200M`, `4G` or `1.5GiB`, as bytes. All units are powers of
/// 1024.
pub fn memory(text: &str) -> Parsed<u64> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text.trim()).ok();
    bytes.filter(|&bytes| bytes > 0).ok_or_else(|| "expected a size such as 200M or 4G".into())
}

/// Returns a parser for where to write: a path, or `-` for standard output.
pub fn destination() -> impl TypedValueParser<Value = Destination> {
    OsStringValueParser::new()
        .map(|name| if name == "-" { Destination::Stdout } else { name.into() })
}

/// Returns a parser for the names of an enum's variants.
pub fn named<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Into<&'static str> + Copy + Send + Sync,
{
    let names = T::VARIANTS.iter().map(|&variant| PossibleValue::new(variant.into()));
    PossibleValuesParser::new(names).try_map(|name| {
        T::VARIANTS.iter().copied().find(|&variant| variant.into() == name).ok_or("no such value")
    })
}

pub fn readable_format() -> impl TypedValueParser<Value = Format> {
    format(|_| true)
}

pub fn writable_format() -> impl TypedValueParser<Value = Format> {
    format(Format::is_writable)
}

/// Returns a parser for the names of the file formats for which `is_allowed` is true.
fn format(is_allowed: fn(Format) -> bool) -> impl TypedValueParser<Value = Format> {
    let named = |format: Format| match PossibleValue::new(format.name()) {
        name if format == Format::Plaintext => name.alias("plaintext"),
        name if format == Format::Macrocell => name.alias("macrocell"),
        name => name,
    };
    let formats = move || Format::ALL.iter().copied().filter(move |&format| is_allowed(format));
    PossibleValuesParser::new(formats().map(named)).try_map(move |name| {
        formats().find(|&format| named(format).matches(&name, false)).ok_or("no such format")
    })
}

/// Returns a parser for Catagolue's names of soup symmetries, such as `C1` and `D4_+2`.
pub fn symmetry() -> impl TypedValueParser<Value = SoupSymmetry> {
    let with_alias =
        |name: String| PossibleValue::new(&name).alias(name.replace('C', "G").replace('D', "H"));
    let names = SoupSymmetry::all().map(|symmetry| with_alias(symmetry.to_string()));
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// Parses a number of frames a second.
pub fn frame_rate(text: &str) -> Parsed<f64> {
    text.parse()
        .ok()
        .filter(|rate| (0.01..=1000.0).contains(rate))
        .ok_or_else(|| "expected a number from 0.01 to 1000".into())
}

/// Parses a [`count`] with an optional minus sign.
pub fn coordinate(text: &str) -> Option<i64> {
    match text.trim().strip_prefix('-') {
        Some(magnitude) => 0i64.checked_sub_unsigned(count(magnitude).ok()?),
        None => count(text).ok()?.try_into().ok(),
    }
}

/// Parses exactly `N` [coordinates](coordinate) between commas.
fn integers<const N: usize>(text: &str) -> Option<[i64; N]> {
    text.split(',').map(coordinate).collect::<Option<Vec<i64>>>()?.try_into().ok()
}

pub fn cell(text: &str) -> Parsed<Cell> {
    integers(text).map(|[x, y]| Cell::new(x, y)).ok_or_else(|| "expected X,Y, such as -5,3".into())
}

pub fn rect(text: &str) -> Parsed<Rect> {
    match integers(text) {
        Some([x, y, width, height]) if width > 0 && height > 0 => {
            Rect::new(x, y, width as u64, height as u64).map_err(|error| error.to_string())
        }
        _ => Err("expected X,Y,W,H, such as -5,3,20,10".into()),
    }
}

pub fn view(text: &str) -> Parsed<View> {
    match text {
        "auto" => Ok(View::Auto),
        "action" => Ok(View::Action),
        "fit" => Ok(View::Fit),
        "follow" => Ok(View::Follow),
        _ if text.contains(',') => rect(text).map(View::Rect),
        _ => Err("expected auto, action, fit, follow or X,Y,W,H".into()),
    }
}

/// Parses a clockwise angle in degrees, which must be a multiple of 90.
pub fn rotation(text: &str) -> Parsed<Transform> {
    match text.parse::<i32>().map(|degrees| degrees.rem_euclid(360)) {
        Ok(0) => Ok(Transform::IDENTITY),
        Ok(90) => Ok(Transform::ROTATE_90),
        Ok(180) => Ok(Transform::ROTATE_180),
        Ok(270) => Ok(Transform::ROTATE_270),
        _ => Err("expected a multiple of 90".into()),
    }
}

/// Parses a reflection: `x` swaps left and right, `y` swaps top and bottom, and `none` does
/// nothing.
pub fn flip(text: &str) -> Parsed<Transform> {
    match text {
        "x" => Ok(Transform::FLIP_X),
        "y" => Ok(Transform::FLIP_Y),
        "none" | "" => Ok(Transform::IDENTITY),
        _ => Err("expected x, y or none".into()),
    }
}

/// Parses the value of `--rule`: a rule, a grid suffix such as `:T64,48`, or both.
pub fn rule(text: &str) -> torlife::Result<Overrides> {
    let overrides = Overrides::of_rule_line(text)?;
    let name = overrides.rule.as_deref().or(text.is_empty().then_some(text));
    name.map(rule_name).transpose()?;
    Ok(overrides)
}

/// Parses a [`rule`] in which the rule may also be a range, `MIN..MAX`.
pub fn rule_or_range(text: &str) -> torlife::Result<Overrides> {
    let overrides = Overrides::of_rule_line(text)?;
    let is_range = overrides.rule.as_deref().and_then(Rule::parse_range).is_some();
    if is_range { Ok(overrides) } else { rule(text) }
}

/// Checks a rule as far as that can be done without looking for its file.
pub fn rule_name(text: &str) -> torlife::Result<String> {
    let is_notation = text.trim().is_empty()
        || text.contains(['/', ','])
            && !text.to_lowercase().ends_with(".rule")
            && !std::path::Path::new(text).is_file();
    if is_notation {
        text.parse::<Rule>()?;
    }
    Ok(text.into())
}

pub fn probability(text: &str) -> Parsed<Density> {
    text.parse().map_err(|_| "expected a probability from 0 to 1, such as 0.15 or 15%".into())
}

/// The probabilities that one item in a list such as that of `--density` stands for.
#[derive(Clone, Debug)]
pub struct Series(pub Vec<Density>);

/// Parses one [`probability`], or a series `FIRST:LAST:STEP` that includes `LAST`.
pub fn series(text: &str) -> Parsed<Series> {
    // Enough for 0:1:0.0001.
    const MAX_COUNT: usize = 10_001;
    let parts: Vec<Density> = text.split(':').map(probability).collect::<Parsed<_>>()?;
    let all: Vec<Density> = match parts[..] {
        [one] => vec![one],
        [first, last, step] => first.up_to(last, step).take(MAX_COUNT + 1).collect(),
        _ => Vec::new(),
    };
    let fault = || {
        format!(
            "expected a probability, or FIRST:LAST:STEP that gives from 1 to {MAX_COUNT} of them"
        )
    };
    (1..=MAX_COUNT).contains(&all.len()).then_some(Series(all)).ok_or_else(fault)
}

/// Parses a range of seeds `A..B`, which includes `A` and excludes `B`.
pub fn seeds(text: &str) -> Parsed<Range<u64>> {
    let (first, end) = text.split_once("..").ok_or_else(|| match count(text) {
        Ok(seeds) => format!("expected a range; for {seeds} seeds, write 0..{seeds}"),
        Err(_) => "expected a range such as 0..500".into(),
    })?;
    Ok(count(first)?..count(end)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_exact_in_every_notation() {
        for text in ["1000000", "1_000_000", "1e6", "0.1e7", "10^6", "1,000,000"] {
            assert_eq!(generations(text), Ok(1_000_000), "{text}");
        }
        assert_eq!(count("1.8446744073709551615e19"), Ok(u64::MAX));
        for text in ["", "-1", "1.5", "1.25e1", "2^64", "1,00", "e5", "ten"] {
            assert!(generations(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_have_units() {
        assert_eq!(
            [memory("200M"), memory("4g"), memory("1.5KiB")],
            [Ok(200 << 20), Ok(4 << 30), Ok(1536)]
        );
        assert_eq!(size("1e6x2^3"), Ok((1_000_000, 8)));
        assert!(memory("0").is_err() && memory("lots").is_err() && size("0x5").is_err());
    }
}
