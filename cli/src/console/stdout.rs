//! Standard output that outlives its reader.

use std::io::{self, Write};

/// Once the reader has closed the pipe, it drops what is written. So the command runs on to its true exit status.
#[derive(Default)]
pub struct Stdout {
    pub is_closed: bool,
}

impl Stdout {
    fn unless_closed<T>(&mut self, dropped: T, write: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        if !self.is_closed {
            match write() {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.is_closed = true,
                result => return result,
            }
        }
        Ok(dropped)
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(bytes.len(), || io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed((), || io::stdout().flush())
    }
}
