//! Cutting a rule file into sections, each of which starts with a heading such as `@TABLE`. Golly's
//! older `.table` and `.tree` files are one such section with no heading.

use std::fmt::Display;

use nom::Offset;

use crate::support::error::{Error, Position, Result};

/// The headings of the sections that Golly knows, besides `@RULE`.
pub(crate) const SECTIONS: [&str; 5] = ["@TABLE", "@TREE", "@COLORS", "@NAMES", "@ICONS"];

/// An iterator over the sections of a rule file.
#[derive(Clone, Copy)]
pub(super) struct Sections<'a> {
    file: &'a str,
    /// The part of `file` that has not been iterated over yet.
    rest: &'a str,
}

/// One section of a rule file.
#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    /// The first word, with its `@`.
    pub name: &'a str,
    /// The rest of the first line.
    pub argument: &'a str,
    /// The text of the section, its heading included.
    pub whole: &'a str,
    /// The text below the heading.
    body: &'a str,
    /// The text of the file, in which the positions of errors are counted.
    file: &'a str,
}

/// The name of the section that `line` starts, with its `@`, or `None` if it starts none.
pub(crate) fn section_name(line: &str) -> Option<&str> {
    line.split_whitespace().next().filter(|word| word.starts_with('@'))
}

/// The name that the rule file `text` gives itself after `@RULE`.
pub(crate) fn stated_name(text: &str) -> Option<&str> {
    Some(Sections::new(text).first(&["@RULE"])?.argument)
}

/// Whether the rule file `text` has a table or a tree.
pub(crate) fn has_table(text: &str) -> bool {
    Sections::new(text).table().is_ok()
}

/// The rule file `text`, followed by those sections of the file `shared` that it lacks.
pub(crate) fn completed(text: &str, shared: &str) -> String {
    let own = Sections::new(text);
    let missing = Sections::new(shared).filter(|section| own.first(&[section.name]).is_none());
    missing.fold(text.to_owned(), |text, section| text + "\n" + section.whole)
}

impl<'a> Sections<'a> {
    pub fn new(file: &'a str) -> Self {
        Self { file, rest: file }
    }

    /// The first section that has one of these `names`.
    pub fn first(mut self, names: &[&str]) -> Option<Section<'a>> {
        self.find(|section| names.contains(&section.name))
    }

    /// The first table or tree. Its heading must be a whole line, as in Golly, since a sentence of the
    /// rule's description may start with the same word.
    pub fn table(mut self) -> Result<Section<'a>> {
        let is_whole_line = |section: &Section<'_>| section.argument.split('#').next() == Some("");
        self.find(|section| ["@TABLE", "@TREE"].contains(&section.name) && is_whole_line(section))
            .ok_or_else(|| Error::input("the rule file has no @TABLE or @TREE section"))
    }

    /// The file in the form that Golly needs: its first line gives this `name`, and no line has
    /// space at either end.
    pub fn tidied(self, name: &str) -> String {
        let mut text = format!("@RULE {name}\n");
        for section in self {
            if section.whole.len() == section.body.len() {
                text.extend([section.name, "\n"]);
            }
            for line in section.whole.lines().skip((section.name == "@RULE").into()) {
                text.extend([line.trim(), "\n"]);
            }
        }
        text.truncate(text.trim_end().len() + 1);
        text
    }
}

impl<'a> Iterator for Sections<'a> {
    type Item = Section<'a>;

    fn next(&mut self) -> Option<Section<'a>> {
        let Self { file, rest } = *self;
        let mut headings = rest.lines().filter_map(|line| Some((line, section_name(line)?)));
        let mut next_start =
            || headings.next().map_or((rest.len(), ""), |(line, name)| (rest.offset(line), name));
        let (start, name) = next_start();
        let headless =
            Section { name: "", argument: "", whole: &rest[..start], body: &rest[..start], file };
        let section =
            match headless.lines().next().and_then(|line| line.split([':', '=', ' ']).next()) {
                Some("n_states" | "neighborhood" | "symmetries") => {
                    Section { name: "@TABLE", ..headless }
                }
                Some("num_states") => Section { name: "@TREE", ..headless },
                _ if name.is_empty() => return None,
                _ => {
                    let whole = &rest[start..next_start().0];
                    let (heading, body) = whole.split_once('\n').unwrap_or((whole, ""));
                    Section {
                        name,
                        argument: heading.trim()[name.len()..].trim_start(),
                        whole,
                        body,
                        file,
                    }
                }
            };
        self.rest = &rest[rest.offset(section.whole) + section.whole.len()..];
        Some(section)
    }
}

impl<'a> Section<'a> {
    /// The lines below the heading that say anything, without their `#` comments and outer spaces.
    pub fn lines(self) -> impl Iterator<Item = &'a str> {
        let lines = self.body.lines();
        let lines = lines.map(|line| line.split_once('#').map_or(line, |(code, _)| code).trim());
        lines.filter(|line| !line.is_empty())
    }

    /// The line and the column at which `piece` starts. It is a slice of the file, or else the name
    /// of a section that has no heading.
    pub fn position(self, piece: &str) -> Position {
        let is_name = std::ptr::eq(piece, self.name) && self.whole.len() == self.body.len();
        Position::of(if is_name { self.whole } else { piece }, self.file)
    }

    /// An input error with the message `cause`, positioned at the start of `piece`.
    pub fn fault(self, piece: &str, cause: impl Display) -> Error {
        Error::input(cause).at(self.position(piece))
    }
}
