//! Hands out board text in blocks of whole lines.
//!
//! Files are read and not mapped: a mapped file that is copied over kills the program that reads it.

use std::fs::File;
use std::io::{self, Read};
use std::time::SystemTime;

use super::parser::LONGEST_LINE;
use crate::json::decode_stream;

const READ_SIZE: usize = 1 << 18;

pub struct Source<'a> {
    reader: Box<dyn Read + 'a>,
    /// The start of a line that has not been handed out.
    unfinished: Vec<u8>,
    /// An ordinary file, and how it was when it was opened.
    file: Option<(File, Stamp)>,
}

type Stamp = (u64, Option<SystemTime>);

/// Whole lines, in a buffer that is used again.
#[derive(Default)]
pub struct Block {
    buffer: Vec<u8>,
    length: usize,
}

impl Block {
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

impl<'a> Source<'a> {
    pub fn of_file(file: File) -> io::Result<Self> {
        let watched = if file.metadata()?.is_file() { Some((file.try_clone()?, stamp(&file)?)) } else { None };
        Ok(Self { file: watched, ..Self::of_reader(file) })
    }

    pub fn of_reader(reader: impl Read + 'a) -> Self {
        let reader = Box::new(decode_stream(reader));
        Self { reader, unfinished: Vec::new(), file: None }
    }

    /// Whether reading never waits for another program.
    pub fn is_file(&self) -> bool {
        self.file.is_some()
    }

    /// Reads about `size` bytes of whole lines, or nothing at the end. A line beyond the limit is cut, but still too long.
    pub fn read(&mut self, block: &mut Block, size: usize) -> io::Result<()> {
        let buffer = &mut block.buffer;
        let mut filled = self.unfinished.len();
        let mut whole = 0;
        buffer.resize(buffer.len().max(filled), 0);
        buffer[..filled].copy_from_slice(&self.unfinished);
        loop {
            buffer.resize(buffer.len().max(filled + READ_SIZE), 0);
            let count = match self.reader.read(&mut buffer[filled..filled + READ_SIZE]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            whole = memchr::memrchr(b'\n', &buffer[filled..filled + count]).map_or(whole, |at| filled + at + 1);
            filled += count;
            let has_ended = count == 0 || filled - whole > 2 * LONGEST_LINE;
            if has_ended {
                whole = filled;
            }
            // A writer that stops at the end of a line may be waiting for the answer.
            if has_ended || whole >= size || (whole == filled && self.file.is_none()) {
                break;
            }
        }
        buffer[whole..filled].clone_into(&mut self.unfinished);
        block.length = whole;
        match &self.file {
            Some((file, opened)) if stamp(file)? != *opened => {
                Err(io::Error::other("it changed while it was being read"))
            }
            _ => Ok(()),
        }
    }
}

fn stamp(file: &File) -> io::Result<Stamp> {
    file.metadata().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

/// The start of `text`, up to the end of the line that `size` falls in.
pub fn whole_lines(text: &[u8], size: usize) -> &[u8] {
    let text = &text[..text.len().min(size + 2 * LONGEST_LINE)];
    let end = text.get(size..).and_then(|rest| memchr::memchr(b'\n', rest));
    end.map_or(text, |end| &text[..=size + end])
}
