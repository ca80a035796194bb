//! What an INPUT argument names.

use std::ffi::OsStr;
use std::path::Path;

use super::signals::Signals;
use crate::error::{Error, Result, excerpt};
use crate::format::{Reader, Warning, apgcode};
use crate::model::pattern::Pattern;

/// What to call an input in a message.
pub(super) fn label(source: &OsStr) -> String {
    match source.to_string_lossy() {
        name if name == "-" => "<stdin>".into(),
        name if Path::new(source).exists() => name.into_owned(),
        name => excerpt(&name),
    }
}

/// Tries standard input, a path, a built-in name, an apgcode and literal RLE, in that order.
pub(super) fn read(
    source: &OsStr,
    reader: &Reader,
    signals: &Signals,
) -> Result<(Pattern, Vec<Warning>)> {
    let (path, text) = (Path::new(source), source.to_string_lossy());
    let builtin = || Pattern::builtin(&text).map(|pattern| (pattern, Vec::new()));
    let outcome = if source == "-" {
        signals.while_waiting(|| reader.read(std::io::stdin().lock()))
    } else if path.is_file() {
        reader.open(path)
    } else if path.is_dir() {
        builtin().ok_or_else(|| Error::input("this is a folder, not a pattern"))
    } else if path.exists() {
        signals.while_waiting(|| reader.open(path))
    } else if let Some(found) = builtin() {
        Ok(found)
    } else if apgcode::is_apgcode(&text) || text.contains(['!', '$', '\n']) {
        reader.read(text.as_bytes())
    } else {
        Err(not_found(path))
    };
    outcome.map_err(|error| error.in_file(label(source)))
}

fn not_found(path: &Path) -> Error {
    if let Err(denied) = path.try_exists() {
        return denied.into();
    }
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    let files = std::fs::read_dir(folder.unwrap_or(Path::new("."))).into_iter().flatten().flatten();
    let files = files.map(|entry| (entry.file_name().to_string_lossy().into_owned(), folder));
    let wanted = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut near: Vec<(f64, String)> = (Pattern::builtin_names()
        .map(|name| (name.to_owned(), None))
        .chain(files))
    .map(|(name, folder)| {
        let lower = name.to_lowercase();
        let is_part = wanted.len() >= 3 && lower.contains(&wanted);
        let likeness = strsim::jaro_winkler(&wanted, &lower).max(if is_part { 0.9 } else { 0.0 });
        (likeness, folder.unwrap_or(Path::new("")).join(name).display().to_string())
    })
    .filter(|&(likeness, _)| likeness > 0.85)
    .collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    let names: Vec<String> = near.iter().take(3).map(|(_, name)| format!("'{name}'")).collect();
    Error::input(match names[..] {
        [] => "no such file or built-in pattern; 'torlife patterns' lists those".into(),
        _ => format!("no such file or built-in pattern; did you mean {}?", names.join(" or ")),
    })
}
