//! *Collections*: inputs that hold several patterns, one after another.
//!
//! A collection is cut up as it is read, without parsing any cells. Each pattern becomes an
//! [`Input`] of its own, which can then be read on any thread.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::Input;
use crate::format::archive::{self, Listings};
use crate::format::draft::Found;
use crate::format::rule_file::{Place, folder_of};
use crate::format::split::Part;
use crate::format::stream::{HEAD, Stream};
use crate::format::table::npy;
use crate::format::{Reader, doubts};
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::workers::Feed;

/// What an [`Input`] that was cut out of a collection holds.
pub(super) struct Excerpt {
    pub collection: Arc<Input>,
    /// The pattern's number, counted from 1, or `None` if the excerpt is the whole collection.
    pub number: Option<u64>,
    /// The pattern, or the reason that it cannot be read.
    content: Result<Content>,
}

enum Content {
    /// The text of one pattern, with its comments.
    Text(Part),
    /// A file of its own, such as one board of an array.
    Bytes(Vec<u8>),
    /// A pipe that holds one pattern, of which only the start has been read. Reading the pattern
    /// takes the pipe out of the `Option`.
    Unread(Mutex<Option<Box<dyn Read + Send>>>),
}

impl Excerpt {
    pub fn read(&self, reader: &Reader) -> Result<Found> {
        let Input { source, members, .. } = &*self.collection;
        let archive = members.iter().flatten().map(|member| member as &dyn Place);
        let folder = (source != "-").then(|| folder_of(Path::new(source)));
        let near = Vec::from_iter(archive.chain(folder.iter().map(|folder| folder as &dyn Place)));
        match self.content.as_ref().map_err(Error::quoted)? {
            Content::Text(part) => reader.parse_part(part, &near)?.centred_on_grid(&reader.limits),
            Content::Bytes(bytes) => {
                reader.read_stream(&bytes[..], Some(bytes.len() as u64), &near)
            }
            Content::Unread(pipe) => {
                let pipe = pipe.lock().ok().and_then(|mut pipe| pipe.take());
                let pipe = pipe.ok_or_else(|| Error::input("a pipe can be read only once"))?;
                reader.read_stream(pipe, None, &near)
            }
        }
    }

    /// The bytes of the pattern, as far as they are in memory.
    pub fn bytes(&self) -> &[u8] {
        match &self.content {
            Ok(Content::Text(part)) => part.text.as_bytes(),
            Ok(Content::Bytes(bytes)) => bytes,
            _ => &[],
        }
    }

    pub fn is_unread(&self) -> bool {
        matches!(self.content, Ok(Content::Unread(_)))
    }
}

impl fmt::Debug for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Excerpt").field("number", &self.number).finish_non_exhaustive()
    }
}

impl Input {
    /// An input for each pattern in this one, which may hold many: RLEs or plaintexts one after
    /// another, as in a forum post; apgcodes or the ships of an `.sss` list, one on each line; or an
    /// N x H x W array.
    ///
    /// Rows of plaintext or of a table are also cut at each empty line, unless they are plaintext
    /// with a comment above them. The Nth is named `FILE#N`, and [`Input::new`] takes that name too. An input with only one
    /// pattern keeps its own name. The patterns are found as they are asked for, so any number of
    /// them takes little memory. If something goes wrong, reading the last input reports it.
    ///
    /// ```
    /// use torlife::{Input, Reader};
    ///
    /// let (post, reader) = (Input::new("A block:\n2o$2o!\nA glider:\nbo$2bo$3o!"), Reader::new());
    /// let mut populations = Vec::new();
    /// for input in post.each(&reader) {
    ///     populations.push(input.read(&reader)?.0.population());
    /// }
    /// assert_eq!(populations, [4, 5]);
    /// # Ok::<(), torlife::Error>(())
    /// ```
    pub fn each(&self, reader: &Reader) -> impl Iterator<Item = Self> + Send + use<> {
        self.cut(reader, true)
    }

    /// Returns an input for each pattern that is unambiguously separate in this input. Unlike
    /// [`Self::each`], this does not split rows at an empty line or an array into boards, since
    /// those could be one pattern. Patterns have the same numbers either way.
    pub fn patterns(&self, reader: &Reader) -> impl Iterator<Item = Self> + Send + use<> {
        self.cut(reader, false)
    }

    /// The pattern's number from 1, if [`Self::each`] or [`Self::patterns`] cut it out of several.
    pub fn number(&self) -> Option<u64> {
        self.part.as_ref()?.number
    }

    /// Splits the input on a background thread, as [`Self::each`] does if `reads_each` is true, and
    /// otherwise as [`Self::patterns`] does.
    fn cut(&self, reader: &Reader, reads_each: bool) -> impl Iterator<Item = Self> + Send + use<> {
        // An archive with one member stands for that member.
        let is_unlisted = self.members.is_none() && self.part.is_none() && self.is_in_archive();
        let listed = is_unlisted.then(|| Self::list(&[&self.source], None, &reader.limits));
        let only = listed.and_then(|listed| <[Self; 1]>::try_from(listed).ok());
        let whole = Arc::new(only.map_or_else(|| self.clone(), |[only]| only));
        let own_reader = reader.clone();
        let collection = whole.clone();
        let parts = Feed::new(&reader.limits, move |send| {
            Cutter { whole, reader: own_reader, reads_each, send }.run()
        });
        parts.map(move |part| part.unwrap_or_else(|error| collection.part(None, Err(error))))
    }

    /// If this input is named `FILE#N` and no file has that name, the input `FILE` and the number.
    pub(super) fn collection_and_number(&self) -> Option<(Self, u64)> {
        let (file, number) = self.source.to_str()?.rsplit_once('#')?;
        let number = number.parse().ok()?;
        let exists = |path: &Path| match Listings::default().members_at(path, &Limits::default()) {
            Ok(Some(members)) => !members.is_empty(),
            _ => path.exists() && !path.is_dir(),
        };
        let is_collection = file == "-" || exists(file.as_ref());
        (is_collection && !exists(self.source.as_ref())).then(|| (Self::new(file), number))
    }

    /// Reads the pattern of this collection that has this `number`, counted from 1.
    pub(super) fn read_numbered(&self, number: u64, reader: &Reader) -> Result<Found> {
        let mut count = 0;
        let files = Self::list(&[&self.source], None, &reader.limits);
        for input in files.iter().flat_map(|file| file.each(reader)) {
            count += 1;
            if count == number || input.part.as_ref().is_some_and(|part| part.content.is_err()) {
                return input.find_pattern(reader);
            }
        }
        Err(Error::input(format!("the patterns in this file are numbered from 1 to {count}")))
    }

    /// The input for one part of this collection.
    fn part(self: &Arc<Self>, number: Option<u64>, content: Result<Content>) -> Self {
        let (mut source, mut relative) = (self.source.clone(), self.relative.clone());
        if let Some(number) = number {
            // The whole text of a literal would be too long a name for each of its patterns.
            if source.as_encoded_bytes().contains(&b'\n') {
                (source, relative) = ("<text>".into(), "text".into());
            }
            source.push(format!("#{number}"));
            relative = numbered(&relative, number);
        }
        let part = Some(Arc::new(Excerpt { collection: self.clone(), number, content }));
        Self { source, relative, members: None, part }
    }
}

/// `path` with `#` and `number` before its extensions, so that `post.txt` becomes `post#2.txt`.
pub(crate) fn numbered(path: &Path, number: u64) -> PathBuf {
    let stem = crate::support::file::without_extension(path);
    let (whole, stem_name) = (path.to_string_lossy(), stem.to_string_lossy());
    let extensions = whole.strip_prefix(&*stem_name).unwrap_or_default().to_owned();
    let mut name = stem.into_os_string();
    name.push(format!("#{number}{extensions}"));
    name.into()
}

/// The work of cutting one input into its patterns.
struct Cutter<'a> {
    whole: Arc<Input>,
    reader: Reader,
    /// Whether to split also where the input could be one pattern: at empty lines between rows, and
    /// between the boards of an array.
    reads_each: bool,
    /// The function that is handed the input for each pattern.
    send: &'a mut dyn FnMut(Input) -> Result<()>,
}

impl Cutter<'_> {
    fn run(&mut self) -> Result<()> {
        let whole = self.whole.clone();
        let (path, text) = (Path::new(&whole.source), whole.source.as_encoded_bytes());
        let is_file = path.is_file() && archive::enclosing_archive(path).is_none();
        match whole.members.as_deref() {
            _ if whole.part.is_some() => (self.send)(Input::clone(&whole)),
            Some([member]) => member.read(|stream, _| self.cut_stream(stream)),
            None if text == b"-" => self.cut_pipe(io::stdin()),
            None if whole.may_block() => self.cut_pipe(File::open(path)?),
            None if is_file => self.cut_stream(Stream::open(File::open(path)?, None)?),
            None if text.contains(&b'\n') || text.contains(&b'!') && !path.exists() => {
                self.cut_stream(Stream::open(text, None)?)
            }
            _ => (self.send)(Input::clone(&whole)),
        }
    }

    /// Splits the input from `pipe`. A pipe cannot be reopened, so if its contents are not of a
    /// kind that is split, the bytes already read are sent on together with the rest of the pipe.
    fn cut_pipe(&mut self, mut pipe: impl Read + Send + 'static) -> Result<()> {
        let mut head = Vec::new();
        pipe.by_ref().take(HEAD as u64).read_to_end(&mut head)?;
        let is_cut = Stream::open(&head[..], None).ok().is_none_or(|start| self.cuts(&start.head));
        // Never read again after the end of input: a terminal would wait for a second Ctrl-D.
        let rest = pipe.take(if head.len() < HEAD { 0 } else { u64::MAX });
        let all = Cursor::new(head).chain(rest);
        let content = match (is_cut, self.reads_each) {
            (true, _) => return self.cut_stream(Stream::open(all, None)?),
            (_, true) => Content::Bytes(Stream::open(all, None)?.into_bytes(&self.reader.limits)?),
            (_, false) => Content::Unread(Mutex::new(Some(Box::new(all)))),
        };
        (self.send)(self.whole.part(None, Ok(content)))
    }

    /// Whether an input that starts with `head` is of a kind that may be cut.
    fn cuts(&self, head: &[u8]) -> bool {
        self.reader.splits(head, self.reads_each) || self.reads_each && npy::has_signature(head)
    }

    fn cut_stream(&mut self, stream: Stream<'_>) -> Result<()> {
        if !self.cuts(&stream.head) {
            return (self.send)(Input::clone(&self.whole));
        }
        if npy::has_signature(&stream.head) {
            return self.cut_array(stream);
        }
        let mut count = 0;
        for part in self.reader.parts(stream, self.reads_each)? {
            let part = part?;
            let number = part.has_others.then_some(count + 1);
            count += 1 + part.gaps;
            // `FILE#N` would name only the rows above the gap.
            let content = match number.is_some() && part.gaps > 0 {
                true => Err(doubts::gap_error()),
                false => Ok(Content::Text(part)),
            };
            (self.send)(self.whole.part(number, content))?;
        }
        Ok(())
    }

    /// Sends an input for each board of an npy array. The first board is held back until it is
    /// known whether others follow, since an only board gets no number.
    fn cut_array(&mut self, stream: Stream<'_>) -> Result<()> {
        let Self { whole, reader, send, .. } = self;
        let mut send = |number, board| send(whole.part(number, Ok(Content::Bytes(board))));
        let (mut first, mut count) = (None, 0);
        let outcome = npy::split(stream.into_reader(), &reader.limits, &mut |board| {
            count += 1;
            if count == 1 {
                first = Some(board);
                return Ok(());
            }
            first.take().map_or(Ok(()), |first| send(Some(1), first))?;
            send(Some(count), board)
        });
        first.map_or(Ok(()), |only| send(outcome.is_err().then_some(1), only)).and(outcome)
    }
}
