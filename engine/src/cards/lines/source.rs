//! Hands out board text in blocks of whole lines, from a mapped file or any reader.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use memmap2::Mmap;

use super::parser::LONGEST_LINE;

/// Smaller files are read: that is faster, and safe against a file that shrinks.
const SMALLEST_MAPPED: u64 = 1 << 20;
const READ_SIZE: usize = 1 << 18;

pub enum Source<'a> {
    Mapped {
        map: Arc<Mmap>,
        /// The last one that was handed out.
        block: Range<usize>,
    },
    /// `buffer[done..filled]` is the start of a line that has not been handed out.
    Streamed { reader: Box<dyn Read + 'a>, buffer: Vec<u8>, done: usize, filled: usize },
}

impl<'a> Source<'a> {
    pub fn of_file(file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if metadata.is_file() && metadata.len() >= SMALLEST_MAPPED {
            #[allow(unsafe_code)]
            // SAFETY: the map is only read, and its bytes are checked as any other input is. As with every mapped
            // file, another program must not change it meanwhile, which `BoardLines::open` documents.
            let map = unsafe { Mmap::map(&file) };
            if let Some(map) = map.ok().filter(|map| !matches!(map[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..])) {
                return Ok(Self::Mapped { map: Arc::new(map), block: 0..0 });
            }
        }
        Ok(Self::of_reader(file))
    }

    /// UTF-16 with a byte order mark is converted; anything else passes unchanged.
    pub fn of_reader(reader: impl Read + 'a) -> Self {
        let reader = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader));
        Self::Streamed { reader, buffer: Vec::new(), done: 0, filled: 0 }
    }

    /// About `size` bytes of whole lines, or nothing at the end. A line beyond the limit is cut, but still too long.
    pub fn next_block(&mut self, size: usize) -> io::Result<&[u8]> {
        match self {
            Self::Mapped { map, block: last } => {
                #[cfg(unix)]
                release(Arc::clone(map), last.clone());
                let block = whole_lines(&map[last.end..], size);
                *last = last.end..last.end + block.len();
                Ok(block)
            }
            Self::Streamed { reader, buffer, done, filled } => {
                buffer.copy_within(*done..*filled, 0);
                (*filled, *done) = (*filled - *done, 0);
                loop {
                    buffer.resize(buffer.len().max(*filled + READ_SIZE), 0);
                    let count = match reader.read(&mut buffer[*filled..*filled + READ_SIZE]) {
                        Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                        result => result?,
                    };
                    *done =
                        memchr::memrchr(b'\n', &buffer[*filled..*filled + count]).map_or(*done, |at| *filled + at + 1);
                    *filled += count;
                    if count == 0 || *filled - *done > 2 * LONGEST_LINE {
                        *done = *filled;
                    }
                    // A writer that stops at the end of a line may be waiting for the answer.
                    if *done >= size || *done == *filled {
                        return Ok(&buffer[..*done]);
                    }
                }
            }
        }
    }
}

/// Keeps pages that have been read from counting as this program's memory, which would grow to the file's size.
#[cfg(unix)]
fn release(map: Arc<Mmap>, range: Range<usize>) {
    let release = move || {
        #[allow(unsafe_code)]
        // SAFETY: the map is of a file and never written, so a page that is touched again is loaded as it was.
        let _ = unsafe { map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, range.start, range.len()) };
    };
    if rayon::current_num_threads() > 1 { rayon::spawn(release) } else { release() }
}

/// The start of `text`, up to the end of the line that `size` falls in.
pub fn whole_lines(text: &[u8], size: usize) -> &[u8] {
    let text = &text[..text.len().min(size + 2 * LONGEST_LINE)];
    let end = text.get(size..).and_then(|rest| memchr::memchr(b'\n', rest));
    end.map_or(text, |end| &text[..=size + end])
}
