//! Card ids and deck labels as numbers that can be checked.

use std::collections::HashMap;
use std::ffi::c_char;
use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard};

use packmill::cards::Word;

use crate::error::{PackmillStatus, guard};
use crate::pointer;

/// The words that callers have asked for. A word's number is its index.
pub struct Words {
    words: Vec<Word>,
    numbers: HashMap<Word, u32>,
}

static WORDS: LazyLock<RwLock<Words>> =
    LazyLock::new(|| RwLock::new(Words { words: vec![Word::NONE], numbers: HashMap::from([(Word::NONE, 0)]) }));

impl Words {
    pub fn read() -> RwLockReadGuard<'static, Self> {
        WORDS.read().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<Word> {
        self.words.get(number as usize).copied()
    }

    /// Every word in a caller's boards has a number.
    pub fn number_of(&self, word: Word) -> u32 {
        self.numbers.get(&word).copied().unwrap_or(0)
    }

    fn number(word: Word) -> u32 {
        let Self { words, numbers } = &mut *WORDS.write().unwrap_or_else(PoisonError::into_inner);
        *numbers.entry(word).or_insert_with(|| {
            words.push(word);
            words.len() as u32 - 1
        })
    }
}

/// The number for a card id or a deck label, ignoring ASCII case; 0 for the empty text.
/// It holds for the life of the process. This takes a lock, so ask once for each card and keep the number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_word(text: *const c_char, out: *mut u32) -> PackmillStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let (text, out) = unsafe { (pointer::text(text, "text")?, pointer::buffer(out, 1, 1, "out")?) };
        out[0].write(Words::number(Word::new(text)));
        Ok(())
    })
}
