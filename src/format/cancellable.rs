//! Cancelling work that is done a piece at a time on a stream of bytes, such as a decoder's.

use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};

use crate::support::limits::Limits;

/// Wraps a reader or a writer, and makes it fail once the limits' cancel flag is set.
pub(crate) struct Cancellable<'a, T>(pub T, pub &'a Limits);

impl<T> Cancellable<'_, T> {
    /// The wrapped stream, unless the work was cancelled.
    #[inline]
    fn checked(&mut self) -> io::Result<&mut T> {
        self.1.check_cancel().map_err(io::Error::other)?;
        Ok(&mut self.0)
    }
}

impl<T: Read> Read for Cancellable<'_, T> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.checked()?.read(buffer)
    }
}

impl<T: BufRead> BufRead for Cancellable<'_, T> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.checked()?.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.0.consume(amount);
    }
}

impl<T: Seek> Seek for Cancellable<'_, T> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.0.stream_position()
    }
}

impl<T: Write> Write for Cancellable<'_, T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.checked()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
