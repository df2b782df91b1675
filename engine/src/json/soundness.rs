//! Tells whether a schematic parses, without a tree for its lists of up to a million numbers.

use bumpalo::Bump;

use super::{Dialect, Peek, Reader, SyntaxError};

/// A list with a comma in every run of this many bytes has no number beyond the game's limit.
const RUN: usize = 128;

/// True only if the game can read the text. It is false for whatever is no object, or has unusual lists at its top.
pub fn is_plainly_sound(arena: &Bump, text: &str) -> bool {
    read(Reader::new(arena, text, Dialect::Game)).unwrap_or(false)
}

fn read(mut reader: Reader) -> Result<bool, SyntaxError> {
    if reader.peek()? != Peek::Object {
        return Ok(false);
    }
    reader.enter_object()?;
    while reader.next_key()?.is_some() {
        match reader.plain_list()? {
            Some(list) if holds_only_whole_numbers(list.as_bytes()) => {}
            Some(_) => return Ok(false),
            None => drop(reader.value()?),
        }
    }
    reader.finish().map(|_| true)
}

/// Without short circuits, so that the compiler vectorises it. The game takes a leading zero for octal.
fn holds_only_whole_numbers(list: &[u8]) -> bool {
    let triples = list.iter().zip(list.iter().skip(1)).zip(list.iter().skip(2));
    let has_octal = triples.fold(false, |found, ((&a, &b), &c)| found | ((a == b',') & (b == b'0') & (c != b',')));
    list.iter().fold(true, |all, &byte| all & (byte.is_ascii_digit() | (byte == b',')))
        && !has_octal
        && !matches!(list, [b'0', b'0'..=b'9', ..])
        && list.chunks_exact(RUN).all(|run| run.contains(&b','))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_plainly_sound_parses() {
        let (mut random, mut sound) = (fastrand::Rng::with_seed(1), 0);
        let long = "7".repeat(400);
        let pieces = ["0", "1", "8", "12", ",", ",", ",", "-", " ", "x", "]", "'a'", &long];
        for _ in 0..5000 {
            let usual = if random.bool() { 7 } else { pieces.len() };
            let mut list = || (0..random.usize(..7)).map(|_| pieces[random.usize(..usual)]).collect::<String>();
            let (text, arena) = (format!("{{a: [{}], b: {{c: [{}]}}, d: [{}]}}", list(), list(), list()), Bump::new());
            if is_plainly_sound(&arena, &text) {
                sound += 1;
                assert!(crate::json::parse(&arena, &text, Dialect::Game).is_ok(), "{text}");
            }
        }
        assert!(sound > 1000, "only {sound} texts took the short way");
    }
}
