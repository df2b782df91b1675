//! A modifier's `pattern`: a regular expression over the whole path, in which `*` is any run of characters.

use regex::{Regex, RegexBuilder};

const REGEX_SIZE_LIMIT: usize = 1 << 20;
const SPECIAL: [char; 11] = ['(', ')', '[', ']', '{', '}', '|', '?', '+', '^', '$'];

#[derive(Debug)]
pub struct Pattern {
    text: String,
    /// Real patterns hold only text, `.` and `*`, and compiling a regex costs more than matching those by hand.
    regex: Option<Regex>,
}

impl Pattern {
    /// The error says in one line what is wrong.
    pub fn compile(written: &str) -> Result<Self, String> {
        let text = written.replace('\\', "/");
        let regex = text.contains(SPECIAL).then(|| compile_regex(&text)).transpose()?;
        Ok(Self { text, regex })
    }

    /// What every matching path starts with.
    pub fn prefix(&self) -> &str {
        let end = self.text.find(|c| matches!(c, '.' | '*') || SPECIAL.contains(&c)).unwrap_or(self.text.len());
        match self.text[end..].chars().next() {
            _ if self.text.contains('|') => "",
            Some('?' | '{' | '+') => &self.text[..self.text.floor_char_boundary(end.saturating_sub(1))],
            _ => &self.text[..end],
        }
    }

    /// The longest text after the prefix that every matching path holds, if one is known and tells paths apart.
    pub fn inner_piece(&self) -> Option<&str> {
        let pieces = self.text.split(['.', '*']).skip(1).filter(|piece| !matches!(*piece, "" | "json"));
        pieces.max_by_key(|piece| piece.len()).filter(|_| self.regex.is_none())
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.text.contains(name)
    }

    pub fn matches(&self, path: &str) -> bool {
        self.regex.as_ref().map_or_else(|| matches_wildcards(&self.text, path), |regex| regex.is_match(path))
    }
}

fn compile_regex(text: &str) -> Result<Regex, String> {
    let build =
        |source: &str| RegexBuilder::new(source).dot_matches_new_line(true).size_limit(REGEX_SIZE_LIMIT).build();
    let source = text.replace('*', ".*");
    // Alone first, or `a)(b` would pass once the anchors' own brackets are around it.
    build(&source).and_then(|_| build(&format!("^(?:{source})$"))).map_err(|error| {
        let report = error.to_string();
        report.lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned()
    })
}

/// Matches greedily from the left, going back only to the latest `*`.
fn matches_wildcards(pattern: &str, path: &str) -> bool {
    let (mut pattern, mut path) = (pattern.chars(), path.chars());
    let mut latest_star = None;
    loop {
        match pattern.next() {
            Some('*') => latest_star = Some((pattern.clone(), path.clone())),
            wanted => match (wanted, path.next()) {
                (None, None) => return true,
                (Some(wanted), Some(found)) if wanted == found || wanted == '.' => {}
                _ => {
                    let Some((after_star, unmatched)) = &mut latest_star else { return false };
                    if unmatched.next().is_none() {
                        return false;
                    }
                    (pattern, path) = (after_star.clone(), unmatched.clone());
                }
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hand_matching_and_the_known_pieces_agree_with_the_regex() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text =
            |pieces: &[&str]| (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        for _ in 0..200 {
            let written = text(&["a", "a", "é", "/", ".", "*", "*", "a?", "a{0,2}", "|"]);
            let (pattern, regex) = (Pattern::compile(&written).unwrap(), compile_regex(&written).unwrap());
            for path in (0..40).map(|_| text(&["a", "é", "/"])) {
                assert_eq!(pattern.matches(&path), regex.is_match(&path), "{written} on {path}");
                let has_pieces =
                    path.starts_with(pattern.prefix()) && path.contains(pattern.inner_piece().unwrap_or(""));
                assert!(has_pieces || !regex.is_match(&path), "{written} on {path}");
            }
        }
    }
}
