//! The corrected files, and the way back from a place in one of them to the place in the original.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::Replacement;
use crate::edit::patch::rewrite;

#[derive(Clone, Default)]
pub struct Copies {
    /// By their paths in their mods.
    pub files: BTreeMap<String, Copy>,
    /// Patches that correct other assets than patch files.
    pub patches: Vec<String>,
    /// The names of the assets that the corrected patches are for.
    pub targets: BTreeSet<String>,
    /// The same for patches that now wait for an absent mod.
    pub guarded: BTreeSet<String>,
    /// The mods, besides the corrected ones, without which the corrections would be wrong.
    pub other_mods: BTreeSet<String>,
    /// The `[accept]` lines of the findings that they cure.
    pub mended: BTreeSet<String>,
}

#[derive(Clone)]
pub struct Copy {
    pub original: String,
    pub text: String,
    /// The replacements of each round of corrections, sorted.
    rounds: Vec<Vec<Replacement>>,
}

impl Copies {
    /// `text` is the file as it is so far.
    pub fn correct(&mut self, path: &str, text: &str, mut replacements: Vec<Replacement>) {
        let fresh = || Copy { original: text.to_owned(), text: String::new(), rounds: Vec::new() };
        let copy = self.files.entry(path.to_owned()).or_insert_with(fresh);
        replacements.sort_by_key(|replacement| (replacement.span.start, replacement.span.end));
        copy.text = rewrite::apply(text, &replacements.iter().collect::<Vec<_>>());
        copy.rounds.push(replacements);
    }

    /// New text counts as standing where the text that it replaces began.
    pub fn original_offset(&self, path: &str, offset: usize) -> usize {
        let rounds = self.files.get(path).map_or(&[][..], |copy| &copy.rounds);
        rounds.iter().rev().fold(offset, |offset, round| offset_before(round, offset))
    }
}

fn offset_before(round: &[Replacement], offset: usize) -> usize {
    let (mut old_end, mut new_end) = (0, 0);
    for Replacement { span, text } in round {
        let new_start = new_end + span.start - old_end;
        if offset < new_start {
            break;
        }
        if offset < new_start + text.len() {
            return span.start;
        }
        (old_end, new_end) = (span.end, new_start + text.len());
    }
    old_end + offset - new_end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leads_back_through_every_round() {
        let replace = |span, text: &str| Replacement { span, text: text.to_owned() };
        let mut copies = Copies::default();
        copies.correct("f", "abcdef", vec![replace(4..4, "++"), replace(1..3, "X")]);
        copies.correct("f", "aXd++ef", vec![replace(0..0, "-")]);
        assert_eq!(copies.files["f"].text, "-aXd++ef");
        assert_eq!((0..8).map(|at| copies.original_offset("f", at)).collect::<Vec<_>>(), [0, 0, 1, 3, 4, 4, 4, 5]);
    }
}
