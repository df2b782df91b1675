//! Reads the tokens of an expression.

use std::ops::Range;

use super::problem::Problem;
use super::tree::Op;

pub struct Cursor<'a> {
    text: &'a str,
    /// Where the next token starts.
    pub at: usize,
    /// Where the last token ended.
    pub end: usize,
}

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\n' | '\u{a0}')
}

fn is_word_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut cursor = Self { text, at: 0, end: 0 };
        cursor.advance(0);
        cursor
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.end]
    }

    fn advance(&mut self, length: usize) {
        self.end = self.at + length;
        self.at = self.text.len() - self.text[self.end..].trim_start_matches(is_space).len();
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol);
        if found {
            self.advance(symbol.len());
        }
        found
    }

    pub fn peek_word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c| !is_word_part(c)).unwrap_or(rest.len())]
    }

    pub fn word(&mut self) -> Option<(&'a str, Range<usize>)> {
        let word = self.peek_word();
        let start = self.at;
        (!word.is_empty()).then(|| {
            self.advance(word.len());
            (word, start..self.end)
        })
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.peek_word().eq_ignore_ascii_case(keyword) && self.word().is_some()
    }

    pub fn number(&mut self) -> Option<Result<f64, Problem>> {
        let rest = self.rest();
        let start = self.at;
        if !rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return None;
        }
        let token = &rest[..rest.find(|c| !is_word_part(c) && c != '.').unwrap_or(rest.len())];
        self.advance(token.len());
        let is_decimal = token.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        Some(match token.parse::<f64>().ok().filter(|_| is_decimal) {
            Some(value) if value.is_finite() => Ok(value),
            Some(_) => Err(Problem::syntax("this number is too large", "use one below 10^308", start..self.end)),
            None => Err(Problem::syntax(
                format!("`{}` is not a number", shorten(token)),
                "write numbers as 3 or 2.5, with a space before a word that follows",
                start..self.end,
            )),
        })
    }

    /// A comparison operator, which may have white space inside it. A lone `=` is read as `==`.
    pub fn comparison(&mut self) -> Option<Op> {
        let (alone, with_equals) = match self.rest().as_bytes().first()? {
            b'<' => (Op::Less, Op::AtMost),
            b'>' => (Op::Greater, Op::AtLeast),
            b'=' => (Op::Equal, Op::Equal),
            b'!' if self.rest()[1..].trim_start_matches(is_space).starts_with('=') => (Op::Unequal, Op::Unequal),
            _ => return None,
        };
        self.advance(1);
        Some(if self.eat("=") { with_equals } else { alone })
    }

    /// Moves to the `,` or `)` that ends the current filter or aggregate.
    pub fn skip_filter(&mut self) {
        let mut depth = 0;
        let length = self.rest().find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth < 0 || (depth == 0 && c == ',')
        });
        self.advance(length.unwrap_or(self.rest().len()));
    }

    /// The error for a token other than the `expected` one.
    pub fn unexpected(&self, expected: &str, help: &str) -> Problem {
        let Some(first) = self.rest().chars().next() else {
            let last = self.text.floor_char_boundary(self.end.saturating_sub(1));
            return Problem::syntax(format!("expected {expected}, but the text ends"), help, last..self.end);
        };
        let token = &self.rest()[..self.peek_word().len().max(first.len_utf8())];
        Problem::syntax(
            format!("expected {expected}, found `{}`", shorten(token)),
            help,
            self.at..self.at + token.len(),
        )
    }
}

/// The words within `span` of `text`, and where each is.
pub fn words<'t>(text: &'t str, span: &Range<usize>) -> impl Iterator<Item = (&'t str, Range<usize>)> + use<'t> {
    let words = text[span.clone()].split(|c| !is_word_part(c)).filter(|word| !word.is_empty());
    words.map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        (word, start..start + word.len())
    })
}

/// As much of a token as a message should quote.
pub fn shorten(token: &str) -> &str {
    &token[..token.floor_char_boundary(60)]
}
