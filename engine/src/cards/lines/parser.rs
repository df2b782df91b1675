//! Parses one board line, with buffers that are kept between lines.

use simd_json::{Buffers, Tape};

use super::BoardId;
use super::decode::Decoder;
use super::fault::{Checked, Fault};
use crate::cards::board::{Board, Dictionary};

/// The longest board line, in bytes. A real one has about 7,000.
pub const LONGEST_LINE: usize = 16 << 20;

#[derive(Default)]
pub struct LineParser {
    /// simd-json unescapes in place.
    copy: Vec<u8>,
    buffers: Buffers,
    tape: Option<Tape<'static>>,
}

impl LineParser {
    pub fn parse(
        &mut self,
        line: &[u8],
        board: &mut Board,
        known_words: Option<&Dictionary>,
    ) -> Checked<Option<BoardId>> {
        self.copy.clear();
        self.copy.extend_from_slice(line);
        let mut tape = self.tape.take().unwrap_or_else(Tape::null).reset();
        simd_json::fill_tape(&mut self.copy, &mut self.buffers, &mut tape).map_err(|_| Fault::syntax(line))?;
        let id = Decoder { board, known_words }.line(&tape.0);
        self.tape = Some(tape.reset());
        id
    }
}

/// A line without its ending, nor the byte order mark that joining files leaves at its start.
pub fn trim(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_end()
}

pub fn check_length(line: &[u8]) -> Checked {
    if line.len() <= LONGEST_LINE {
        return Ok(());
    }
    Err(Fault::new(
        format!("this line is longer than {} MiB", LONGEST_LINE >> 20),
        "put each board on a line of its own",
    ))
}
