//! Small helpers for text that people read.

use std::borrow::Cow;

/// Users' text with the characters that could drive a terminal spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// "1 file", "6,657 files".
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", indicatif::HumanCount(number as u64))
}

/// "41 ms", "2.3 s".
pub fn elapsed(start: std::time::Instant) -> String {
    match start.elapsed() {
        time if time.as_secs() == 0 => format!("{} ms", time.as_millis().max(1)),
        time => format!("{:.1} s", time.as_secs_f64()),
    }
}
