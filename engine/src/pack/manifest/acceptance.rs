//! One line of the `[accept]` section.

use std::fmt;

const FINGERPRINT_DIGITS: usize = 8;

/// One line of a manifest's `[accept]` section, which is also how it displays: `CODE = MOD [FINGERPRINT]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Acceptance {
    /// As written, since a manifest may name a code of another release.
    pub(crate) code: String,
    /// For a mod that cannot be opened this is its file's name, which may hold anything.
    pub(crate) mod_id: String,
    /// `None` covers every finding of that code in that mod.
    pub(crate) fingerprint: Option<u32>,
}

impl Acceptance {
    /// Reads the two sides of a line's `=`. The mod may be in quotes, and a comment may follow, after a `;`.
    pub fn parse(code: &str, value: &str) -> Option<Self> {
        let value = value.trim();
        let (mod_id, fingerprint) = match unquote(value) {
            Some((inside, rest)) => match fingerprint(before_comment(rest)) {
                Some(fingerprint) => (inside, Some(fingerprint)),
                // The quotes may hold the whole value, with its comment.
                None => match split_fingerprint(before_comment(&inside)) {
                    commented @ (_, Some(_)) => commented,
                    _ => split_fingerprint(&inside),
                },
            },
            None => {
                let is_whole = split_fingerprint(value).1.is_some() || value.to_ascii_lowercase().ends_with(".zip");
                let value = if is_whole && !value.contains(" ;") { value } else { before_comment(value) };
                Some(split_fingerprint(value)).filter(|(mod_id, _)| !mod_id.is_empty())?
            }
        };
        Some(Self { code: code.trim().to_lowercase(), mod_id, fingerprint })
    }
}

fn before_comment(text: &str) -> &str {
    text.split(';').next().unwrap_or(text).trim()
}

/// What is between the quotes, where a quote is doubled, and what follows them.
fn unquote(text: &str) -> Option<(String, &str)> {
    let mut rest = text.strip_prefix('"')?;
    let mut inside = String::new();
    loop {
        let (part, after) = rest.split_once('"')?;
        inside.push_str(part);
        let Some(after) = after.strip_prefix('"') else { return Some((inside, after)) };
        inside.push('"');
        rest = after;
    }
}

fn fingerprint(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == FINGERPRINT_DIGITS)
}

fn split_fingerprint(text: &str) -> (String, Option<u32>) {
    let split = text.rsplit_once(char::is_whitespace).and_then(|(id, digits)| Some((id, fingerprint(digits)?)));
    split.map_or_else(|| (text.to_owned(), None), |(id, fingerprint)| (id.trim_end().to_owned(), Some(fingerprint)))
}

impl fmt::Display for Acceptance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { code, mod_id, fingerprint } = self;
        if mod_id.is_empty() || mod_id.contains([';', '#', '"']) || mod_id.trim() != mod_id {
            write!(f, "{code} = \"{}\"", mod_id.replace('"', "\"\""))?;
        } else {
            write!(f, "{code} = {mod_id}")?;
        }
        fingerprint.map_or(Ok(()), |fingerprint| write!(f, " {fingerprint:0FINGERPRINT_DIGITS$x}"))
    }
}

impl serde::Serialize for Acceptance {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_may_hold_the_whole_value() {
        let plain = Acceptance::parse("overwritten", "a 97d3496e");
        assert_eq!(Acceptance::parse("overwritten", r#""a 97d3496e""#), plain);
        assert_eq!(Acceptance::parse("overwritten", r#""a 97d3496e ; known""#), plain);
    }

    #[test]
    fn any_name_comes_back_from_a_manifest() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let letters = (0..random.usize(..7))
                .filter_map(|_| random.choice(['a', ';', ' ', '#', '"', '=', ':', '[', '\\', 'é']));
            let line = Acceptance { code: "bad-zip".into(), mod_id: letters.collect(), fingerprint: Some(0xAB) };
            let text = format!("[accept]\n{line} ; a \"comment\"; 12345678");
            let parsed = super::super::read::parse(&text, "packmill.ini".as_ref()).unwrap();
            assert_eq!(parsed.manifest.accepted, [line], "{text}");
        }
    }
}
