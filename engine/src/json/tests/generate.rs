//! Random texts in and near the game's dialect. `benches/peers` also feeds them to Newtonsoft.Json.

use fastrand::Rng;

const GAPS: &[&str] = &[
    "",
    "",
    "",
    "",
    " ",
    " ",
    " ",
    "  ",
    "\n",
    "\n\t\t",
    "\r\n\t",
    "\r\n                                      ",
    "\u{A0}",
    "\0",
    "\u{B}\u{2028}",
    " // note\n",
    "//\r",
    "/**/",
    " /* \" * / */ ",
];
const WORDS: &str = "true false null true false NaN Infinity -Infinity 0 -0 7 -12 0.5 -0.0 16.0 1.50 1e3 2E-2 1.5e+300 \
    1e999 .5 5. -.5 1.e2 010 -010 -08 0x1F 0xFFFFFFFFFFFFFFFF 0e0 9223372036854775808 -00.5 0.30000000000000004 \
    123456789012345678901234567890123456789";
const PIECES: &[&str] = &[
    "a",
    "b",
    "flint",
    " ",
    "é",
    "日本",
    "😀",
    "\t",
    "\r\n",
    "\u{1}",
    "//",
    "/*",
    "#",
    ",",
    ":",
    "]",
    "}",
    r"\n",
    r"\\",
    r"\/",
    r"\'",
    r#"\""#,
    r"\b",
    r"\u00e9",
    r"\ud83d\ude00",
    r"\ud83d",
    r"\ude00",
    "a-text-that-outruns-one-block-of-bytes",
];
const BARE_KEYS: &[&str] = &["a", "b", "code", "$x", "_", "007", "true", "é1", "aRatherLongKeyByTypeWithoutQuotes"];
const DAMAGE: &str = "\"'\\/*#,:[]{} \n0189.-+exEtn_\u{FEFF}é";

/// A valid document.
pub fn document(rng: &mut Rng) -> String {
    let mut text = String::new();
    value(rng, &mut text, 0);
    text
}

/// `text` with a character or two inserted, replaced or removed, or its end cut off.
pub fn damaged(rng: &mut Rng, text: &str, alphabet: Option<&str>) -> String {
    let alphabet: Vec<char> = alphabet.unwrap_or(DAMAGE).chars().collect();
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..rng.usize(1..=2) {
        let at = rng.usize(..=chars.len());
        let removed = if rng.u8(..10) == 0 { chars.len() } else { chars.len().min(at + rng.usize(..2)) };
        chars.splice(at..removed, rng.bool().then(|| alphabet[rng.usize(..alphabet.len())]));
    }
    chars.into_iter().collect()
}

pub fn pick<'t>(rng: &mut Rng, choices: &[&'t str]) -> &'t str {
    choices[rng.usize(..choices.len())]
}

/// One of the choices that spaces separate.
pub fn pick_word<'t>(rng: &mut Rng, choices: &'t str) -> &'t str {
    pick(rng, &choices.split(' ').collect::<Vec<_>>())
}

fn value(rng: &mut Rng, text: &mut String, depth: usize) {
    *text += pick(rng, GAPS);
    match rng.usize(if depth == 0 { 2..8 } else { 0..8 - depth }) {
        0..3 => *text += pick_word(rng, WORDS),
        3 => string(rng, text),
        kind => container(rng, text, depth, kind % 2 == 0),
    }
    *text += pick(rng, GAPS);
}

fn container(rng: &mut Rng, text: &mut String, depth: usize, is_object: bool) {
    text.push(if is_object { '{' } else { '[' });
    let count = if rng.u8(..30) == 0 { 50 } else { rng.usize(..5) };
    for entry in 1..=count {
        if is_object {
            *text += pick(rng, GAPS);
            if rng.bool() {
                string(rng, text)
            } else {
                *text += pick(rng, BARE_KEYS)
            }
            *text += pick(rng, &[":", ":", ":", " :", "\n:"]);
        }
        value(rng, text, depth + 1);
        text.extend((entry < count || rng.u8(..4) == 0).then_some(','));
    }
    *text += pick(rng, GAPS);
    text.push(if is_object { '}' } else { ']' });
}

fn string(rng: &mut Rng, text: &mut String) {
    let quote = pick(rng, &["\"", "\"", "\"", "'"]);
    *text += quote;
    for _ in 0..rng.usize(..4) {
        *text += pick(rng, PIECES);
    }
    *text += quote;
}
