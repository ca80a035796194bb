//! Expands `*` and `?` in the names of inputs, for Windows, whose shells leave that to the program.
//!
//! Only inputs are expanded, so that an output never takes the name of another file. Square brackets
//! stand for themselves, since Windows allows them in a name, which it does not `*` and `?`.

use std::ffi::{OsStr, OsString};

use clap::{Arg, Command};

/// Returns the command line `words` with each input that has a wildcard replaced by the files that it
/// matches. One that matches no file stays as it is. `parser` tells which words are inputs.
pub fn expand(words: &[OsString], parser: &Command) -> Vec<OsString> {
    let expanded = |(at, word): (usize, &OsString)| {
        let pattern = word.to_str().filter(|word| word.contains(['*', '?']));
        let files = pattern.filter(|_| is_input(words, at, parser)).map(files_that_match);
        files.filter(|files| !files.is_empty()).unwrap_or_else(|| vec![word.clone()])
    };
    words.iter().enumerate().flat_map(expanded).collect()
}

/// The paths that match `pattern` in any case, in alphabetical order.
fn files_that_match(pattern: &str) -> Vec<OsString> {
    let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
    let paths = glob::glob_with(&pattern.replace('[', "[[]"), options);
    paths.into_iter().flatten().flatten().map(OsString::from).collect()
}

/// Whether the word at the index `at` is an input: a positional argument, or one of a list such as
/// that of `--inputs`.
///
/// The parser is given the words up to that one, which is replaced by a marker, to see where it goes.
fn is_input(words: &[OsString], at: usize, parser: &Command) -> bool {
    // No real argument can hold a null character.
    let marker = OsStr::new("\0");
    let marked = words[..at].iter().map(OsString::as_os_str).chain([marker]);
    let mut parser = parser.clone().ignore_errors(true);
    let Ok(matches) = parser.try_get_matches_from_mut(marked) else { return false };
    let Some((name, matches)) = matches.subcommand() else { return false };
    let takes_inputs = |argument: &&Arg| {
        argument.is_positional()
            || argument.get_num_args().is_some_and(|count| count.max_values() > 1)
    };
    let arguments = parser.find_subcommand(name).into_iter().flat_map(Command::get_arguments);
    let values =
        arguments.filter(takes_inputs).flat_map(|it| matches.get_raw(it.get_id().as_str()));
    !words[at].to_string_lossy().starts_with('-') && values.flatten().any(|value| value == marker)
}

#[test]
fn only_inputs_are_expanded_and_brackets_are_not_wildcards() {
    use clap::CommandFactory;

    let folder = tempfile::tempdir().unwrap();
    for name in ["out1.rle", "out[1].rle", "B.RLE", "c.txt"] {
        std::fs::write(folder.path().join(name), "").unwrap();
    }
    let words = |line: &str| {
        let word = |word: &str| match word.strip_prefix('/') {
            Some(name) => folder.path().join(name).into(),
            None => OsString::from(word),
        };
        Vec::from_iter(["torlife"].into_iter().chain(line.split(' ')).map(word))
    };
    let expanded = |line: &str| expand(&words(line), &crate::Arguments::command());
    for (line, expected) in [
        ("info /*.rle --json", "info /B.RLE /out1.rle /out[1].rle --json"),
        ("-q convert --strict /c.* -o /c.*", "-q convert --strict /c.txt -o /c.*"),
        ("run --torus 9 /out[1].rl?", "run --torus 9 /out[1].rle"),
        ("diff glider /c.*", "diff glider /c.txt"),
        ("search --inputs /c.* /b.* --out /c.*", "search --inputs /c.txt /B.RLE --out /c.*"),
    ] {
        assert_eq!(expanded(line), words(expected));
    }
    for line in [
        "convert /out[1].rle -o /out[1].rle",
        "run glider -qo /out?.rle --csv /c.* --frames /c.* --rule B3/S23:K8*,8",
        "info /*.mc",
    ] {
        assert_eq!(expanded(line), words(line));
    }
}
