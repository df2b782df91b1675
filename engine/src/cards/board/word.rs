//! Card ids and deck types as small numbers.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard};

use hashbrown::HashTable;

/// A card id or a deck type, compared without regard to ASCII case.
///
/// Each distinct text is stored once, for the life of the process. Making a word takes a lock and a look-up, so make
/// those of a card database once; copying and comparing them is free.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Word(pub(crate) u32);

static DICTIONARY: LazyLock<RwLock<Dictionary>> = LazyLock::new(|| {
    RwLock::new(Dictionary { texts: vec![""], words: HashTable::new(), hasher: ahash::RandomState::new() })
});

impl Word {
    /// No word: the id of a hidden card.
    pub const NONE: Self = Self(0);

    /// The word for `text`. The empty text gives [`Word::NONE`].
    pub fn new(text: &str) -> Self {
        let known = Dictionary::read().find(text);
        if known != Self::NONE || text.is_empty() {
            return known;
        }
        DICTIONARY.write().unwrap_or_else(PoisonError::into_inner).insert(text)
    }

    /// The text, as it was first spelled.
    pub fn as_str(self) -> &'static str {
        Dictionary::read().texts[self.0 as usize]
    }
}

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

/// Every word made so far.
pub(crate) struct Dictionary {
    texts: Vec<&'static str>,
    words: HashTable<Word>,
    hasher: ahash::RandomState,
}

impl Dictionary {
    /// Do not make or print a [`Word`] while holding this.
    pub fn read() -> RwLockReadGuard<'static, Self> {
        DICTIONARY.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The word for `text`, or [`Word::NONE`] if it was never made.
    #[inline]
    pub fn find(&self, text: &str) -> Word {
        let is_same = |word: &Word| {
            let known = self.texts[word.0 as usize];
            known == text || known.eq_ignore_ascii_case(text)
        };
        self.words.find(hash(&self.hasher, text), is_same).copied().unwrap_or_default()
    }

    fn insert(&mut self, text: &str) -> Word {
        // Another thread may have made it since the caller looked.
        let mut word = self.find(text);
        if word == Word::NONE {
            word = Word(u32::try_from(self.texts.len()).expect("memory runs out before the word numbers do"));
            self.texts.push(String::leak(text.to_owned()));
            let Self { texts, words, hasher } = self;
            words.insert_unique(hash(hasher, text), word, |word| hash(hasher, texts[word.0 as usize]));
        }
        word
    }
}

/// Hashes eight bytes at a time, with the bit that tells the cases apart set in each.
#[inline]
fn hash(hasher: &ahash::RandomState, text: &str) -> u64 {
    const CASE_BITS: u64 = u64::from_ne_bytes([0x20; 8]);
    let bytes = text.as_bytes();
    let last = match (bytes.last_chunk::<8>(), bytes.first_chunk::<4>().zip(bytes.last_chunk::<4>())) {
        (Some(last), _) => u64::from_le_bytes(*last),
        (None, Some((head, tail))) => u64::from(u32::from_le_bytes(*head)) << 32 | u64::from(u32::from_le_bytes(*tail)),
        (None, None) => bytes.iter().fold(0, |all, &byte| all << 8 | u64::from(byte)),
    };
    let blocks = bytes.as_chunks::<8>().0.iter().map(|block| u64::from_le_bytes(*block));
    blocks.chain([last]).fold(0, |hash, block| BuildHasher::hash_one(hasher, hash ^ (block | CASE_BITS)))
}
