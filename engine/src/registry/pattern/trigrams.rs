//! Rules most globs out with one comparison, for a text that is tried against many.

/// One bit for each run of three bytes in a text. Different runs may share a bit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trigrams(u128);

impl Trigrams {
    pub fn of(text: &str) -> Self {
        let bit = |run: &[u8]| u32::from_le_bytes([run[0], run[1], run[2], 0]).wrapping_mul(0x9E37_79B1) >> 25;
        Self(text.as_bytes().windows(3).fold(0, |bits, run| bits | 1 << bit(run)))
    }

    /// Those that every match of a pattern has, in the pattern's case. None for a regular expression.
    pub fn needed_by(pattern: &str) -> Self {
        let pieces = pattern.split('*').filter(|_| !pattern.starts_with('@'));
        Self(pieces.fold(0, |bits, piece| bits | Self::of(piece).0))
    }

    pub fn may_have(self, needed: Self) -> bool {
        needed.0 & !self.0 == 0
    }
}

#[cfg(test)]
mod tests {
    use super::Trigrams;
    use crate::registry::glob_matches;

    #[test]
    fn rules_out_no_match_and_most_others() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut text = |words: &[&str]| (0..3).map(|_| words[random.usize(..words.len())]).collect::<String>();
        let (mut matches, mut passes) = (0, 0);
        for _ in 0..5000 {
            let (glob, code) = (text(&["*", "*", "ore", "-chalk", "é"]), text(&["ore", "-chalk", "-slate", "é"]));
            let may_match = Trigrams::of(&code).may_have(Trigrams::needed_by(&glob));
            assert!(may_match || !glob_matches(&glob, &code), "{glob} matches {code}");
            matches += usize::from(glob_matches(&glob, &code));
            passes += usize::from(may_match);
        }
        assert!(matches > 500 && passes < 3000, "{matches} match and {passes} pass");
    }
}
