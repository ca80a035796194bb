//! Writes an output so that it appears complete or not at all. A file is *staged*: written under a
//! temporary name in the same folder, and renamed at the end.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempPath;

use super::Destination;
use super::destination::{folder_of, follow_links};
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::system;

impl Destination {
    /// Checks that this destination can be written, so that a bad path is found before any work is
    /// done. No file is left behind. A pipe or a device is not checked, because opening and closing
    /// it has effects of its own, such as ending the reader's input.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Path(path) if follow_links(path).is_some() || path.is_dir() => {
                OutputFile::create(self).map(drop)
            }
            _ => Ok(()),
        }
    }
}

/// The open stream, with or without compression.
enum Encoder {
    Plain(Box<dyn Write + Send>),
    Gzip(Box<GzEncoder<Box<dyn Write + Send>>>),
}

/// An output that is being written. A regular file is written under a temporary name in the same
/// folder, and gets its real name on [`OutputFile::commit`]. If it is dropped before that, the
/// temporary file is deleted. Standard output, devices and pipes are written directly. Every error
/// includes the output's name.
pub(crate) struct OutputFile {
    writer: BufWriter<Sink>,
    /// The open temporary file, its path, and the path to rename it to. `None` for an output that
    /// is written directly.
    staged: Option<(File, TempPath, PathBuf)>,
}

/// The writer beneath an [`OutputFile`]'s buffer. It checks for cancellation, and adds the output's
/// name to errors.
struct Sink {
    encoder: Encoder,
    name: String,
    /// The limits whose cancellation makes writes fail, if [`OutputFile::cancel_with`] set any.
    limits: Option<Limits>,
}

impl OutputFile {
    /// Opens the output at once, so that a bad path is found before any work is done.
    pub fn create(destination: &Destination) -> Result<Self> {
        let open = || -> io::Result<(Box<dyn Write + Send>, _)> {
            let Destination::Path(path) = destination else {
                return Ok((Box::new(io::stdout()), None));
            };
            let Some(path) = follow_links(path) else {
                return Ok((Box::new(system::open_stream(path)?), None));
            };
            let (file, temporary) = create_temporary(&path)?;
            Ok((Box::new(file.try_clone()?), Some((file, temporary, path))))
        };
        let (stream, staged) = open().map_err(|error| Error::from(error).in_file(destination))?;
        let encoder = match destination.is_gzip() {
            true => Encoder::Gzip(Box::new(GzEncoder::new(stream, Compression::default()))),
            false => Encoder::Plain(stream),
        };
        let sink = Sink { encoder, name: destination.to_string(), limits: None };
        Ok(Self { writer: BufWriter::with_capacity(1 << 16, sink), staged })
    }

    /// Makes writes fail once `limits` is cancelled. This is for outputs that are useless unless
    /// they are complete.
    pub fn cancel_with(&mut self, limits: &Limits) {
        self.writer.get_mut().limits = Some(limits.clone());
    }

    /// Overwrites the start of the file with `bytes`. This moves the write position, so the caller
    /// must commit the file without writing more. Returns `false`, and overwrites nothing, if the
    /// output is compressed or is not a regular file.
    pub fn replace_start(&mut self, bytes: &[u8]) -> Result<bool> {
        self.writer.flush()?;
        let is_plain = matches!(self.writer.get_ref().encoder, Encoder::Plain(_));
        let Some((file, ..)) = self.staged.as_mut().filter(|_| is_plain) else { return Ok(false) };
        file.rewind()?;
        Ok(file.write_all(bytes).map(|()| true)?)
    }

    /// Finishes the output, and gives a staged file its real name. Syncing to disk is slow, so it
    /// is done only when an existing file is replaced, which a crash could otherwise destroy.
    pub fn commit(self) -> Result<()> {
        self.close(false)
    }

    /// Like [`Self::commit`], but always syncs a staged file to disk first. Use it when the data
    /// that the file was made from is about to be deleted. See also [`sync_folder`].
    pub fn commit_to_disk(self) -> Result<()> {
        self.close(true)
    }

    fn close(mut self, must_sync: bool) -> Result<()> {
        self.writer.flush()?;
        let (Sink { encoder, name, .. }, _) = self.writer.into_parts();
        let finish = || {
            // The file is closed before it is renamed, which a Windows network drive may insist on.
            match encoder {
                Encoder::Gzip(gzip) => gzip.finish()?.flush()?,
                Encoder::Plain(stream) => drop(stream),
            }
            let Some((file, temporary, path)) = self.staged else { return Ok(()) };
            let old = fs::metadata(&path);
            if let Ok(old) = &old {
                file.set_permissions(old.permissions())?;
            }
            if must_sync || old.is_ok() {
                system::sync(&file)?;
            }
            drop(file);
            put_in_place(temporary, &path)
        };
        finish().map_err(|error| Error::from(error).in_file(&name))
    }
}

/// Renames a finished temporary file to `path`. If that fails, as it does on Windows when a
/// spreadsheet has the old file open, the temporary file is kept and the error says where it is.
fn put_in_place(mut temporary: TempPath, path: &Path) -> io::Result<()> {
    temporary.disable_cleanup(true);
    system::rename(&temporary, path).map_err(|error| {
        let (cause, kept) = (Error::from(error), temporary.display());
        io::Error::other(format!("{cause}; the new contents are in {kept}"))
    })
}

/// Waits until the folder's entries, such as a rename, are on disk. Errors are ignored, because not
/// every system can sync a folder.
pub(crate) fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// Checks that `path` can be written, and creates a temporary file in the same folder.
fn create_temporary(path: &Path) -> io::Result<(File, TempPath)> {
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // Try to open the target now. The final rename would replace even a read-only file, and would
    // reveal an invalid name only after all the work was done.
    if let Err(error) = File::options().append(true).open(path)
        && error.kind() != io::ErrorKind::NotFound
    {
        return Err(error);
    }
    let (folder, create) = (folder_of(path), |path: &Path| File::create_new(path));
    match tempfile::Builder::new().prefix(".torlife-").make_in(folder, create) {
        Err(_) if !folder.is_dir() => {
            Err(io::Error::other(format!("the folder {} does not exist", folder.display())))
        }
        made => made.map(tempfile::NamedTempFile::into_parts),
    }
}

impl Sink {
    fn with_file_name(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), Error::from(error).in_file(&self.name))
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.limits.iter().try_for_each(Limits::check_cancel).map_err(io::Error::other)?;
        let written = match &mut self.encoder {
            Encoder::Plain(stream) => stream.write(bytes),
            Encoder::Gzip(stream) => stream.write(bytes),
        };
        written.map_err(|error| self.with_file_name(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        let Encoder::Plain(stream) = &mut self.encoder else { return Ok(()) };
        stream.flush().map_err(|error| self.with_file_name(error))
    }
}

impl Write for OutputFile {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    #[inline(always)]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
