//! Fills `{name}` with a variant's state.

use super::pattern::Patterns;

/// A state may hold placeholders itself, and so double a text in each pass. Longer texts are left as they are.
const LONGEST_TEXT: usize = 1 << 16;

/// The game puts a group's name into a regular expression as it stands.
pub fn is_plain_name(name: &str) -> bool {
    !name.bytes().any(|byte| b".*+?|()[]{}^$\\".contains(&byte))
}

/// Each `{...}` that holds no brace: its offset and what it holds.
pub fn placeholders(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut open = None;
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        match byte {
            b'{' => open = Some(at),
            b'}' => return open.take().map(|start| (start, &text[start + 1..at])),
            _ => {}
        }
        None
    })
}

/// Whether a placeholder that holds `inner` stands for the group `name`.
pub fn names(inner: &str, name: &str, patterns: &Patterns) -> bool {
    if is_plain_name(name) {
        return inner == name || (inner.as_bytes().contains(&b'|') && inner.split('|').any(|part| part == name));
    }
    let pattern = patterns.get(&format!("@(?:{name})"));
    inner.split('|').any(|part| pattern.matches(part) == Ok(true))
}

/// Makes one pass over `text` for each name and state.
pub fn fill<'s>(text: &str, states: impl Iterator<Item = (&'s str, &'s str)>, patterns: &Patterns) -> String {
    let mut text = text.to_owned();
    let mut filled = String::new();
    for (name, state) in states {
        let mut copied = 0;
        for (start, inner) in placeholders(&text).filter(|(_, inner)| names(inner, name, patterns)) {
            filled += &text[copied..start];
            substitute(state, inner, &mut filled);
            copied = start + inner.len() + 2;
            if filled.len() > LONGEST_TEXT {
                return text.clone();
            }
        }
        if copied > 0 {
            filled += &text[copied..];
            std::mem::swap(&mut text, &mut filled);
            filled.clear();
        }
    }
    text
}

/// Writes a state as .NET writes a replacement, in which `$` is special.
fn substitute(mut state: &str, inner: &str, filled: &mut String) {
    while let Some((before, after)) = state.split_once('$') {
        filled.push_str(before);
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let (token, rest) = after.split_at_checked(digits.max(1)).unwrap_or_default();
        match token {
            "$" => filled.push('$'),
            "0" | "&" => filled.extend(["{", inner, "}"]),
            "1" => filled.push_str(inner),
            "2" if !inner.contains('|') => filled.push_str(inner),
            "2" | "3" | "4" | "5" => {}
            _ => {
                filled.push('$');
                state = after;
                continue;
            }
        }
        state = rest;
    }
    filled.push_str(state);
}
