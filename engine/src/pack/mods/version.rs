//! Versions of mods and of the game. The game reads them in one way for dependencies, and in another for duplicates.

/// A version as dependencies compare it: SemVer, read leniently.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    numbers: [u32; 3],
    is_release: bool,
    prerelease: Vec<Identifier>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Identifier {
    Number(u64),
    Word(String),
}

/// The three numbers that a version starts with, and the text after them. Missing numbers are 0.
fn split(text: &str) -> ([u32; 3], &str) {
    let mut numbers = [0; 3];
    let mut rest = text;
    for (at, number) in numbers.iter_mut().enumerate() {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        *number = if digits == 0 { 0 } else { rest[..digits].parse().unwrap_or(u32::MAX) };
        rest = &rest[digits..];
        match rest.strip_prefix('.') {
            Some(next) if at < 2 => rest = next,
            _ => break,
        }
    }
    (numbers, rest)
}

impl Version {
    /// Never fails: from the first character that does not fit, the rest is a pre-release.
    pub fn parse(text: &str) -> Self {
        let (numbers, rest) = split(text);
        let rest = rest.split_once('+').map_or(rest, |(prerelease, _build)| prerelease);
        let mut rest = rest.strip_prefix('-').unwrap_or(rest).to_owned();
        rest.retain(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '.'));
        let identifier =
            |word: &str| word.parse().map_or_else(|_| Identifier::Word(word.to_owned()), Identifier::Number);
        let prerelease: Vec<_> = rest.split('.').filter(|word| !word.is_empty()).map(identifier).collect();
        Self { numbers, is_release: prerelease.is_empty(), prerelease }
    }

    pub fn major_minor_patch(&self) -> [u32; 3] {
        self.numbers
    }
}

/// What the game takes a version for, if that is not what it says.
pub(super) fn misreading(text: &str) -> Option<String> {
    let ([major, minor, patch], rest) = split(text);
    let is_meant = rest.starts_with(['-', '+']) || Version::parse(text).is_release;
    (!is_meant).then(|| format!("a pre-release of {major}.{minor}.{patch}"))
}

pub(super) fn satisfies(present: &str, wanted: &str) -> bool {
    present.is_empty() || matches!(wanted, "" | "*") || Version::parse(present) >= Version::parse(wanted)
}

/// Of two copies of one mod, the game loads that with the greater rank.
pub(super) fn rank(text: &str) -> Vec<i32> {
    let (start, end) = text.split_at(text.find('-').unwrap_or(text.len()));
    let text = [start, if start.matches('.').count() == 1 { ".0" } else { "" }, end].concat();
    let parts: Vec<_> = text.split(['.', '-']).collect();
    let mut rank: Vec<i32> = parts.iter().map(|part| part.trim().parse().unwrap_or(0)).collect();
    rank.resize(rank.len().max(4), 0);
    rank[3] = match parts.get(3).copied() {
        None => 3,
        Some("rc") => 2,
        Some("pre") => 1,
        Some(_) => 0,
    };
    rank
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dependencies_compare_numbers_then_prereleases() {
        let versions =
            ["v9.0", "0.0.1", "1.2.0.1", "1.2.0b", "1.2", "1.10-pre.2", "1.10.0-pre.10", "1.10.0-rc.1", "1.10"];
        assert!(versions.map(Version::parse).is_sorted_by(|a, b| a < b));
        assert_eq!(Version::parse("1.19.*"), Version::parse("1.19.0+build"));
    }

    #[test]
    fn duplicates_put_a_fourth_number_lowest() {
        let versions = ["v2.0.0", "1.0.0.9", "1.0-pre.1", "1.0.0-rc.1", "1.0.0-rc.2", "1.0", "1.0.1"];
        assert!(versions.map(rank).is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn only_a_version_that_changes_its_meaning_is_misread() {
        assert!(["", "*", "1", "1.19.*", "1.2.0-rc.1", "1.2.0+5"].iter().all(|text| misreading(text).is_none()));
        assert!(["v1.2.0", ">=1.2.0", "1.2.0.1", "1.2.0b"].iter().all(|text| misreading(text).is_some()));
    }
}
