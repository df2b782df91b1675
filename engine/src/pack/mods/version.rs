//! Versions of mods and of the game.

/// Ordered as SemVer is, with any number of parts; missing parts are 0.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version<'a> {
    numbers: Vec<u64>,
    is_release: bool,
    /// `dev`, `pre` and `rc` happen to be in alphabetical order.
    prerelease: Vec<Identifier<'a>>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Identifier<'a> {
    Number(u64),
    Word(&'a str),
}

impl<'a> Version<'a> {
    /// Never fails: a part that is no number, such as the `*` of `1.19.*`, is 0.
    pub fn parse(text: &'a str) -> Self {
        let text = text.trim().trim_start_matches(['v', 'V']);
        let text = text.split_once('+').map_or(text, |(version, _build)| version);
        let (numbers, prerelease) = text.split_once('-').unwrap_or((text, ""));
        let leading_number = |part: &str| part.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
        let mut numbers: Vec<u64> = numbers.split('.').map(|part| leading_number(part).unwrap_or(0)).collect();
        while numbers.pop_if(|number| *number == 0).is_some() {}
        let identifier = |word: &'a str| word.parse().map_or(Identifier::Word(word), Identifier::Number);
        Self { numbers, is_release: prerelease.is_empty(), prerelease: prerelease.split('.').map(identifier).collect() }
    }

    pub fn major_minor_patch(&self) -> [u32; 3] {
        [0, 1, 2].map(|at| self.numbers.get(at).map_or(0, |&number| number.try_into().unwrap_or(u32::MAX)))
    }
}

pub(super) fn satisfies(present: &str, wanted: &str) -> bool {
    present.is_empty() || matches!(wanted, "" | "*") || Version::parse(present) >= Version::parse(wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_numbers_then_prereleases() {
        let versions = ["1.2", "1.10.0-dev.9", "1.10-pre.2", "1.10.0-pre.10", "1.10.0-rc.1", "1.10", "1.10.0.1"];
        assert!(versions.map(Version::parse).is_sorted_by(|a, b| a < b));
        assert_eq!(Version::parse("1.19.*"), Version::parse("1.19.0+build"));
    }
}
