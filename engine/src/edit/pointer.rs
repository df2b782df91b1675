//! Pointers as the game's patcher reads them: looser than RFC 6901, and with percent escapes.

use bumpalo::Bump;

use crate::json::{Step, Value, spell_pointer};

/// The decoded pieces of a pointer. Whether one is a key or an index depends on what it meets.
pub type Pointer<'p, 'a> = &'p [&'a str];

/// Whatever stands before the first slash is discarded, so text without one is the root.
pub fn parse<'a>(arena: &'a Bump, text: &'a str) -> Pointer<'a, 'a> {
    let escaped = memchr::memchr2(b'%', b'~', text.as_bytes()).is_some();
    let mut slashes = memchr::memchr_iter(b'/', text.as_bytes());
    let count = slashes.clone().count();
    let mut start = slashes.next().map_or(0, |slash| slash + 1);
    arena.alloc_slice_fill_with(count, |_| {
        let end = slashes.next().unwrap_or(text.len());
        let piece = &text[std::mem::replace(&mut start, end + 1)..end];
        if escaped { arena.alloc_str(&decode(piece)) } else { piece }
    })
}

pub fn decode(piece: &str) -> String {
    decode_percents(piece).replace("~1", "/").replace("~0", "~")
}

fn decode_percents(piece: &str) -> String {
    let escaped_byte = |text: &str| {
        let digits = text.strip_prefix('%')?.get(..2).filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
        u8::from_str_radix(digits, 16).ok()
    };
    let mut decoded = String::new();
    let mut rest = piece;
    while let Some(next) = rest.chars().next() {
        let run: Vec<u8> = (0..).map_while(|at| escaped_byte(rest.get(3 * at..)?)).collect();
        if run.is_empty() {
            decoded.push(next);
            rest = &rest[next.len_utf8()..];
        }
        for chunk in run.utf8_chunks() {
            let valid = 3 * chunk.valid().len();
            let invalid = 3 * chunk.invalid().len();
            decoded.push_str(chunk.valid());
            decoded.push_str(&rest[valid..valid + invalid]);
            rest = &rest[valid + invalid..];
        }
    }
    decoded
}

/// The RFC 6901 form.
pub fn spell(pointer: Pointer) -> String {
    spell_pointer(&pointer.iter().map(|piece| Step::Key(piece)).collect::<Vec<_>>())
}

/// Text that [`parse`] reads back as these steps.
pub fn spell_steps(steps: &[Step]) -> String {
    let text = spell_pointer(steps);
    if text.contains('%') { text.replace('%', "%25") } else { text }
}

/// The pointer that takes these steps.
pub fn of_steps<'a>(arena: &'a Bump, steps: &[Step<'a>]) -> Vec<&'a str> {
    let piece = |step: &Step<'a>| match *step {
        Step::Key(key) => key,
        Step::Index(index) => arena.alloc_str(itoa::Buffer::new().format(index)),
    };
    steps.iter().map(piece).collect()
}

/// The number that a piece looks like: a sign and digits that fit 32 bits, with ASCII white space around.
pub fn int_like(piece: &str) -> Option<i32> {
    piece.trim_matches(|c| matches!(c, ' ' | '\t'..='\r')).parse().ok()
}

/// The index that a piece names in an array.
pub fn index(piece: &str) -> Option<usize> {
    int_like(piece)?.try_into().ok()
}

pub fn child<'v, 'a>(parent: &'v Value<'a>, piece: &str) -> Option<&'v Value<'a>> {
    match parent.as_array() {
        Some(elements) => elements.get(index(piece)?),
        None => parent.get(piece),
    }
}

pub fn find<'v, 'a>(root: &'v Value<'a>, pointer: Pointer) -> Option<&'v Value<'a>> {
    pointer.iter().try_fold(root, |parent, piece| child(parent, piece))
}

/// As [`find`], opening each container on the way for editing.
pub fn find_mut<'v, 'a>(root: &'v mut Value<'a>, pointer: Pointer) -> Option<&'v mut Value<'a>> {
    pointer.iter().try_fold(root, |parent, piece| match parent.as_array() {
        Some(_) => parent.array_mut()?.get_mut(index(piece)?),
        None => parent.object_mut()?.get_mut(piece),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_percents_once_and_before_tildes() {
        let arena = Bump::new();
        assert_eq!(parse(&arena, "lost/a%7E1b/%2541/%C3%A9%FF%zé+/~01~2/"), ["a/b", "%41", "é%FF%zé+", "~1~2", ""]);
        assert!(parse(&arena, "no slash").is_empty());
    }

    #[test]
    fn reads_back_the_steps_it_spells() {
        let text = spell_steps(&[Step::Key("a/~1%41"), Step::Index(7)]);
        assert_eq!(parse(&Bump::new(), &text), ["a/~1%41", "7"]);
    }
}
