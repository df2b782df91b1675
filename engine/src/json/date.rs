//! Recognises the texts that Newtonsoft.Json turns into dates, and so rewrites.

/// The most digits of a second's fraction: .NET counts in units of 100 ns.
const MAX_FRACTION_DIGITS: usize = 7;

/// Whether the game takes this text for a date: `2024-05-01T12:00:00[.5][Z|+02:00]` or `/Date(1714564800000)/`.
#[inline]
pub fn is_date_like(text: &str) -> bool {
    match text.as_bytes() {
        bytes @ [_, _, _, _, b'-', _, _, b'-', ..] => is_iso(bytes).is_some(),
        [b'/', ..] => is_milliseconds(text).is_some(),
        _ => false,
    }
}

#[cold]
fn is_milliseconds(text: &str) -> Option<()> {
    let inside = text.strip_prefix("/Date(")?.strip_suffix(")/")?;
    let count = inside.rfind(['+', '-']).filter(|&sign| sign > 0).map_or(inside, |sign| &inside[..sign]);
    (!count.starts_with('+') && count.parse::<i64>().is_ok()).then_some(())
}

#[cold]
fn is_iso(bytes: &[u8]) -> Option<()> {
    let (head, tail) = bytes.split_first_chunk::<19>()?;
    let field = |at: usize, length: usize| decimal(&head[at..at + length]);
    let (year, month, day) = (field(0, 4)?, field(5, 2)?, field(8, 2)?);
    let (hour, minute, second) = (field(11, 2)?, field(14, 2)?, field(17, 2)?);
    let (fraction, zone) = match tail {
        [b'.', rest @ ..] => {
            let digits = rest.iter().take(MAX_FRACTION_DIGITS).take_while(|byte| byte.is_ascii_digit()).count();
            (decimal(&rest[..digits])?, &rest[digits..])
        }
        _ => (0, tail),
    };
    let punctuated = [head[4], head[7], head[13], head[16]] == *b"--::";
    let is_day = year > 0 && (1..=days_in_month(year, month)).contains(&day);
    let is_time = (hour < 24 && minute < 60 && second < 60) || (hour, minute, second, fraction) == (24, 0, 0, 0);
    (punctuated && is_day && is_time && is_zone(zone)).then_some(())
}

fn is_zone(zone: &[u8]) -> bool {
    match *zone {
        [] | [b'Z' | b'z'] => true,
        [b'+' | b'-', a, b] => decimal(&[a, b]).is_some(),
        [b'+' | b'-', a, b, c, d] | [b'+' | b'-', a, b, b':', c, d] => decimal(&[a, b, c, d]).is_some(),
        _ => false,
    }
}

fn days_in_month(year: u32, month: u32) -> u32 {
    match month {
        2 => 28 + u32::from(year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400))),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    }
}

fn decimal(digits: &[u8]) -> Option<u32> {
    digits.first()?;
    digits.iter().try_fold(0, |number, &byte| Some(number * 10 + char::from(byte).to_digit(10)?))
}
