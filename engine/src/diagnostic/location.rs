//! Turns byte offsets into lines, columns and excerpts.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

/// Bytes of a line kept on each side of the fault: a minified file is one huge line.
const EXCERPT_MARGIN: usize = 160;
/// Bytes between the checkpoints that keep finding a column cheap on a huge line.
const CHECKPOINT_SPACING: usize = 1024;

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file's name, with `/` between its parts.
    pub file: String,
    /// The line, from 1. `None` when the whole file is meant.
    pub line: Option<usize>,
    /// The column in characters, from 1.
    pub column: Option<usize>,
    /// The source line, for underlining.
    pub excerpt: Option<Excerpt>,
    /// The bytes at fault, in the decoded text.
    pub span: Option<Range<usize>>,
}

/// One source line, cut short if it is very long, and the part of it to underline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excerpt {
    /// The line, without its ending.
    pub text: String,
    /// The bytes of `text` that are at fault.
    pub span: Range<usize>,
}

impl Location {
    pub(crate) fn file(file: impl Into<String>) -> Self {
        Self { file: file.into(), line: None, column: None, excerpt: None, span: None }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        [self.line, self.column].into_iter().flatten().try_for_each(|number| write!(f, ":{number}"))
    }
}

/// A path as diagnostics show it: with `/` on every platform.
pub(crate) fn display_path(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// A file's text, indexed by line when the first problem in it is located.
#[derive(Debug)]
pub struct SourceText<'a> {
    text: &'a str,
    checkpoints: OnceLock<Vec<Checkpoint>>,
}

#[derive(Clone, Copy, Debug)]
struct Checkpoint {
    offset: usize,
    line: usize,
    column: usize,
}

impl Checkpoint {
    const START: Self = Self { offset: 0, line: 1, column: 1 };

    fn advance(self, text: &str, offset: usize) -> Self {
        let (mut line, mut column, mut from) = (self.line, self.column, self.offset);
        let bytes = text.as_bytes();
        for found in memchr::memchr2_iter(b'\n', b'\r', &bytes[self.offset..offset]) {
            let at = self.offset + found;
            if bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n') {
                (line, column, from) = (line + 1, 1, at + 1);
            }
        }
        Self { offset, line, column: column + text[from..offset].chars().count() }
    }
}

impl<'a> SourceText<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, checkpoints: OnceLock::new() }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Where `part` lies in the text, if it is a slice of it. Parsed keys and strings without escapes are.
    pub fn span_of(&self, part: &str) -> Option<Range<usize>> {
        let start = part.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        (start + part.len() <= self.text.len()).then(|| start..start + part.len())
    }

    /// Locates a span of bytes. Only its first line is underlined. Lines end in LF, CRLF or CR.
    pub fn locate(&self, file: impl Into<String>, span: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        let Checkpoint { line, column, .. } = self.position(start);
        let excerpt = Some(self.excerpt(start, span.end));
        Location { file: file.into(), line: Some(line), column: Some(column), excerpt, span: Some(span) }
    }

    fn position(&self, offset: usize) -> Checkpoint {
        let checkpoints = self.checkpoints.get_or_init(|| {
            let mut last = Checkpoint::START;
            let offsets = (0..=self.text.len()).step_by(CHECKPOINT_SPACING);
            offsets
                .map(|offset| {
                    last = last.advance(self.text, self.text.floor_char_boundary(offset));
                    last
                })
                .collect()
        });
        checkpoints[offset / CHECKPOINT_SPACING].advance(self.text, offset)
    }

    fn excerpt(&self, start: usize, end: usize) -> Excerpt {
        let text = self.text;
        let before = &text[text.floor_char_boundary(start.saturating_sub(EXCERPT_MARGIN))..start];
        let before = memchr::memrchr2(b'\n', b'\r', before.as_bytes()).map_or(before, |at| &before[at + 1..]);
        let after = &text[start..text.floor_char_boundary(start + 2 * EXCERPT_MARGIN)];
        let after = memchr::memchr2(b'\n', b'\r', after.as_bytes()).map_or(after, |at| &after[..at]);
        let length = after.floor_char_boundary(end.saturating_sub(start));
        Excerpt { text: [before, after].concat(), span: before.len()..before.len() + length }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_every_kind_of_line_ending() {
        let found = SourceText::new("a\r\nb\rc\nédit me\nz").locate("f", 13..40);
        assert_eq!(found.to_string(), "f:4:6");
        assert_eq!(found.excerpt, Some(Excerpt { text: "édit me".into(), span: 6..8 }));
    }

    #[test]
    fn cuts_a_huge_line_but_keeps_its_column() {
        let text = "é".repeat(5000);
        let found = SourceText::new(&text).locate("f", 8000..8002);
        assert_eq!(found.column, Some(4001));
        assert_eq!(found.excerpt.unwrap().text.len(), 3 * EXCERPT_MARGIN);
    }

    #[test]
    fn locates_the_end_of_the_text() {
        assert_eq!(SourceText::new("ab").locate("f", 2..3).to_string(), "f:1:3");
        assert_eq!(SourceText::new("").locate("f", 0..0).to_string(), "f:1:1");
    }
}
