//! A list of boards that keeps their memory when it is cleared.

use std::ops::{Deref, DerefMut};

use crate::cards::board::Board;

#[derive(Default)]
pub struct BoardPool {
    boards: Vec<Board>,
    len: usize,
}

impl BoardPool {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds a board, which the caller must overwrite.
    pub fn grow(&mut self) -> &mut Board {
        if self.len == self.boards.len() {
            self.boards.push(Board::new());
        }
        self.len += 1;
        &mut self.boards[self.len - 1]
    }
}

impl Deref for BoardPool {
    type Target = [Board];

    #[inline]
    fn deref(&self) -> &[Board] {
        &self.boards[..self.len]
    }
}

impl DerefMut for BoardPool {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Board] {
        &mut self.boards[..self.len]
    }
}
