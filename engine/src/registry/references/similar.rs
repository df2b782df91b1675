//! Finds the code that was probably meant. Each search looks at a bounded number of codes, whatever the pack's size.

use ahash::AHashMap;

use super::wildcards::Wildcards;
use crate::diagnostic::nearest;
use crate::registry::{Class, Entry, Registry, split_code};

/// The most codes with the same first words that are compared.
const MOST_CANDIDATES: usize = 400;
/// The most other domains that are tried.
const MOST_DOMAINS: usize = 32;
/// Longer words are not searched for slips.
const LONGEST_WORD: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness<'a> {
    /// It differs by a letter or two.
    Slip(&'a str),
    /// It has all the words and more, as when a type gains a variant group.
    Longer { example: &'a str, count: usize },
    /// It has the first words only, as when a type loses a group.
    Shorter(&'a str),
    /// It shares the first words.
    Sibling(&'a str),
}

pub struct Similar<'r, 'a> {
    registry: &'r Registry<'a>,
    wildcards: Wildcards<'r, 'a>,
    /// For the first word of each type's code, the domains that have one.
    domains: AHashMap<(Class, &'a str), Vec<&'a str>>,
}

fn first_word(path: &str) -> &str {
    path.split('-').next().unwrap_or(path)
}

impl<'r, 'a> Similar<'r, 'a> {
    pub fn new(registry: &'r Registry<'a>) -> Self {
        let mut domains = AHashMap::<_, Vec<_>>::new();
        for of in &registry.types {
            let (domain, path) = split_code(of.code);
            let known = domains.entry((of.class, first_word(path))).or_default();
            if known.len() < MOST_DOMAINS && !known.contains(&domain) {
                known.push(domain);
            }
        }
        Self { registry, wildcards: Wildcards::new(registry), domains }
    }

    /// The domains in which the path of a full code exists. The path may hold stars.
    pub fn domains_with(&self, class: Class, code: &str) -> Vec<&'a str> {
        let path = split_code(code).1;
        let domains = self.domains.get(&(class, first_word(path))).into_iter().flatten().copied();
        domains.filter(|domain| self.exists(class, &[domain, ":", path].concat())).collect()
    }

    pub fn exists(&self, class: Class, code: &str) -> bool {
        self.wildcards.exists(class, code)
    }

    /// The registered code of the same domain that is most like a full code.
    pub fn find(&self, class: Class, code: &str) -> Option<Likeness<'a>> {
        let (domain, path) = split_code(code);
        let longer = self.registry.with_prefix(class, &format!("{code}-"));
        if let Some(example) = longer.first() {
            return Some(Likeness::Longer { example: example.code, count: longer.len() });
        }
        for (dash, _) in path.rmatch_indices('-').take(LONGEST_WORD) {
            let start = &code[..domain.len() + 1 + dash];
            let family = self.registry.with_prefix(class, &format!("{start}-"));
            if let Some(likeness) = among(family, code, start.len() + 1) {
                return Some(likeness);
            }
            if let Some(shorter) = self.registry.get(class, start) {
                return Some(Likeness::Shorter(shorter.code));
            }
        }
        self.with_first_word_mended(class, domain, path).map(Likeness::Slip)
    }

    fn with_first_word_mended(&self, class: Class, domain: &str, path: &str) -> Option<&'a str> {
        let word = first_word(path);
        if word.len() > LONGEST_WORD || word.len() < 4 || !word.is_ascii() {
            return None;
        }
        let mut mended = String::new();
        let mut try_word = |parts: [&str; 4]| {
            mended.clear();
            mended.extend([domain, ":"].into_iter().chain(parts).chain([&path[word.len()..]]));
            self.registry.get(class, &mended).map(|entry| entry.code)
        };
        (0..=word.len()).find_map(|at| {
            const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz-";
            let (before, rest) = word.split_at(at);
            let (here, after) = rest.split_at(rest.len().min(1));
            let (next, beyond) = after.split_at(after.len().min(1));
            let letters = (0..LETTERS.len()).map(|letter| &LETTERS[letter..=letter]);
            let with_letter = letters.flat_map(|letter| [[before, letter, "", after], [before, letter, here, after]]);
            [[before, "", "", after], [before, next, here, beyond]]
                .into_iter()
                .chain(with_letter)
                .find_map(&mut try_word)
        })
    }
}

/// `family` is sorted, and shares its first `shared` bytes with `code`.
fn among<'a>(family: &[Entry<'a>], code: &str, shared: usize) -> Option<Likeness<'a>> {
    let middle = family.partition_point(|entry| entry.code < code);
    let start = middle.saturating_sub(MOST_CANDIDATES / 2).min(family.len().saturating_sub(MOST_CANDIDATES));
    let candidates = || family[start..].iter().take(MOST_CANDIDATES).map(|entry| entry.code);
    let ending = &code[shared..];
    let has_every_word = |candidate: &&str| {
        let mut words = candidate[shared..].split('-');
        ending.split('-').all(|wanted| words.any(|word| word == wanted))
    };
    let mut longer = candidates().filter(has_every_word);
    if let Some(example) = longer.next() {
        return Some(Likeness::Longer { example, count: 1 + longer.count() });
    }
    // Only the word that differs counts towards how large a slip may be.
    let (word, rest) = ending.split_at(first_word(ending).len());
    let words = candidates().filter_map(|candidate| candidate[shared..].strip_suffix(rest));
    if let Some(meant) = nearest(word, words).filter(|_| word.len() > 2) {
        return candidates()
            .find(|candidate| candidate[shared..].strip_suffix(rest) == Some(meant))
            .map(Likeness::Slip);
    }
    let in_common = |other: &str| {
        let start = other.bytes().zip(code.bytes()).take_while(|(a, b)| a == b).count();
        start + other.bytes().rev().zip(ending.bytes().rev()).take_while(|(a, b)| a == b).count()
    };
    candidates().min_by_key(|candidate| std::cmp::Reverse(in_common(candidate))).map(Likeness::Sibling)
}
