//! *Collections*: inputs that hold several patterns, one after another.
//!
//! A collection is cut into *parts* as it is read, without parsing any cells. Each part is a small
//! pattern file in memory, which the usual readers then take, on any thread.

mod splitter;

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::archive::{self, Listings};
use super::draft::Found;
use super::rule_search::{Place, folder_of};
use super::stream::{self, HEAD, Stream};
use super::table::npy;
use super::{Format, Input, Reader, detect, foreign, picture, web_page};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::workers::Feed;

/// One pattern of a collection, as the bytes of a file of its own.
#[derive(Debug, Default)]
pub(super) struct Excerpt {
    pub bytes: Vec<u8>,
    /// The number of the collection's lines that come before these, for the position of an error.
    pub earlier_lines: usize,
}

/// The function that is handed each pattern of a collection in turn.
pub(super) type Emit<'a> = dyn FnMut(Excerpt) -> Result<()> + 'a;

/// What an [`Input`] that was cut out of a collection holds.
#[derive(Debug)]
pub(super) struct Part {
    pub collection: Arc<Input>,
    /// The pattern's number from 1, or `None` if the part stands for the whole collection.
    pub number: Option<u64>,
    /// The pattern, or the reason that the collection could not be read any further.
    pub excerpt: Result<Excerpt>,
}

impl Part {
    pub fn read(&self, reader: &Reader) -> Result<Found> {
        let Excerpt { bytes, earlier_lines } = self.excerpt.as_ref().map_err(Error::quoted)?;
        let Input { source, members, .. } = &*self.collection;
        let archive = members.iter().flatten().map(|member| member as &dyn Place);
        let folder = (source != "-").then(|| folder_of(Path::new(source)));
        let near = Vec::from_iter(archive.chain(folder.iter().map(|folder| folder as &dyn Place)));
        let found = reader.read_stream(&bytes[..], Some(bytes.len() as u64), &near);
        found.map_err(|error| error.lower_by(*earlier_lines))
    }
}

impl Input {
    /// An input for each pattern in this one, which may hold many: RLEs or plaintexts one after
    /// another, as in a forum post; apgcodes or the ships of an `.sss` list, one on each line; or an
    /// N x H x W array.
    ///
    /// The Nth is named `FILE#N`, and [`Input::new`] takes that name too. An input with only one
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
        let (whole, own_reader) = (Arc::new(self.clone()), reader.clone());
        let collection = whole.clone();
        let parts = Feed::new(&reader.limits, move |send| split(&whole, &own_reader, send));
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
            if count == number || input.part.as_ref().is_some_and(|part| part.excerpt.is_err()) {
                return input.find_pattern(reader);
            }
        }
        Err(Error::input(format!("the patterns in this file are numbered from 1 to {count}")))
    }

    /// The bytes of the pattern, if this input was cut out of a collection.
    pub(super) fn excerpt(&self) -> Option<&[u8]> {
        Some(&self.part.as_ref()?.excerpt.as_ref().ok()?.bytes)
    }

    /// The input for one part of this collection.
    fn part(self: &Arc<Self>, number: Option<u64>, excerpt: Result<Excerpt>) -> Self {
        let (mut source, mut relative) = (self.source.clone(), self.relative.clone());
        if let Some(number) = number {
            // The whole text of a literal would be too long a name for each of its patterns.
            if source.as_encoded_bytes().contains(&b'\n') {
                (source, relative) = ("<text>".into(), "text".into());
            }
            source.push(format!("#{number}"));
            relative = numbered(&relative, number);
        }
        let part = Some(Arc::new(Part { collection: self.clone(), number, excerpt }));
        Self { source, relative, members: None, part }
    }
}

/// `path` with `#` and `number` before its extensions, so that `post.txt` becomes `post#2.txt`.
pub(crate) fn numbered(path: &Path, number: u64) -> PathBuf {
    let stem = crate::file::without_extension(path);
    let (whole, stem_name) = (path.to_string_lossy(), stem.to_string_lossy());
    let extensions = whole.strip_prefix(&*stem_name).unwrap_or_default().to_owned();
    let mut name = stem.into_os_string();
    name.push(format!("#{number}{extensions}"));
    name.into()
}

/// Calls `send` with an input for each pattern in `whole`.
fn split(
    whole: &Arc<Input>,
    reader: &Reader,
    send: &mut dyn FnMut(Input) -> Result<()>,
) -> Result<()> {
    let path = Path::new(&whole.source);
    let is_file = path.exists() && !path.is_dir() && archive::enclosing_archive(path).is_none();
    let text = whole.source.as_encoded_bytes();
    match whole.members.as_deref() {
        _ if whole.part.is_some() => send(Input::clone(whole)),
        Some([member]) => member.read(|stream, _| split_stream(whole, stream, reader, send)),
        None if text == b"-" => split_stream(whole, Stream::open(io::stdin(), None)?, reader, send),
        None if is_file => {
            split_stream(whole, Stream::open(File::open(path)?, None)?, reader, send)
        }
        None if text.contains(&b'\n') => {
            split_stream(whole, Stream::open(text, None)?, reader, send)
        }
        _ => send(Input::clone(whole)),
    }
}

/// Calls `send` with an input for each pattern in `stream`, which has the bytes of `whole`. If
/// there are fewer than two, the input is sent whole, to be read as it would be in any case.
fn split_stream(
    whole: &Arc<Input>,
    stream: Stream<'_>,
    reader: &Reader,
    send: &mut dyn FnMut(Input) -> Result<()>,
) -> Result<()> {
    let is_pipe = whole.may_block();
    // A pipe cannot be read twice, so `only` is what is left of it to send.
    let mut only = (is_pipe && stream.head.len() < HEAD).then(|| stream.head.clone());
    let (mut first, mut count) = (None, 0);
    let emit = &mut |excerpt| {
        count += 1;
        if count == 1 {
            first = Some(excerpt);
            return Ok(());
        }
        first.take().map_or(Ok(()), |first| send(whole.part(Some(1), Ok(first))))?;
        send(whole.part(Some(count), Ok(excerpt)))
    };
    let outcome = cut(stream, reader, emit).and_then(|uncut| {
        let uncut = uncut.filter(|_| is_pipe).map(|stream| stream.into_bytes(&reader.limits));
        uncut.map_or(Ok(()), |bytes| bytes.map(|bytes| only = Some(bytes)))
    });
    match (count, outcome) {
        (2.., outcome) => outcome,
        (_, Err(error)) => {
            first.map_or(Ok(()), |first| send(whole.part(Some(1), Ok(first)))).and(Err(error))
        }
        _ if is_pipe => {
            let only = only.map(|bytes| Excerpt { bytes, earlier_lines: 0 }).or(first);
            send(whole.part(None, only.ok_or_else(|| foreign::no_pattern("there is no pattern"))))
        }
        _ => send(Input::clone(whole)),
    }
}

/// Calls `emit` with each pattern in `stream`. If its format holds only one pattern, the stream is
/// returned unread instead.
fn cut<'a>(stream: Stream<'a>, reader: &Reader, emit: &mut Emit<'_>) -> Result<Option<Stream<'a>>> {
    use Format::{Apgcode, Npy, Plaintext, Rle};
    let limits = &reader.limits;
    if reader.options.format.is_some_and(|format| ![Rle, Plaintext, Apgcode, Npy].contains(&format))
    {
        return Ok(Some(stream));
    }
    if npy::has_signature(&stream.head) {
        return npy::split(stream.into_reader(), limits, emit).map(|()| None);
    }
    let encoding = stream::guess_encoding(&stream.head, stream.head.len() < HEAD, limits)?;
    let (head, ..) = encoding.decode(&stream.head);
    if head.contains('\0') || picture::is_svg(&head) || picture::format_of(&stream.head).is_some() {
        return Ok(Some(stream));
    }
    if web_page::is_html(&head) {
        let bytes = stream.into_bytes(limits)?;
        let (page, limits) = stream::decode(&bytes, limits.less(bytes.len() as u128))?;
        let text = web_page::visible_text(&page, &limits)?;
        return splitter::split(text.as_bytes(), &limits, emit).map(|()| None);
    }
    if !detect::may_be_collection(&head) {
        return Ok(Some(stream));
    }
    let mut decoder = DecodeReaderBytesBuilder::new();
    let text = decoder.encoding(Some(encoding)).bom_override(true).build(stream.into_reader());
    splitter::split(BufReader::new(text), limits, emit).map(|()| None)
}
