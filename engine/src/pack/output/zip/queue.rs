//! Lets workers finish in any order while the archive is written in one.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use super::archive::{Archive, Member};
use crate::diagnostic::Result;

/// When this many packed bytes wait for a slow file, the workers that are ahead of it wait too.
const MAX_WAITING_BYTES: usize = 16 << 20;

pub struct Queue<'a> {
    state: Mutex<State<'a>>,
    advanced: Condvar,
}

struct State<'a> {
    /// The first failure takes the archive's place.
    archive: Result<Archive<'a>>,
    next_turn: usize,
    waiting: BTreeMap<usize, Option<Member<'a>>>,
    waiting_bytes: usize,
}

impl<'a> Queue<'a> {
    pub fn new(archive: Archive<'a>) -> Self {
        let state = State { archive: Ok(archive), next_turn: 0, waiting: BTreeMap::new(), waiting_bytes: 0 };
        Self { state: Mutex::new(state), advanced: Condvar::new() }
    }

    /// Every turn must be handed in once, and turns must be started in order: a worker may wait here for earlier ones.
    pub fn hand_in(&self, turn: usize, member: Option<Member<'a>>) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.waiting_bytes += member.as_ref().map_or(0, |member| member.packed.len());
        state.waiting.insert(turn, member);
        if turn == state.next_turn {
            state.write_ready();
            self.advanced.notify_all();
        }
        let is_far_ahead = |state: &mut State| state.next_turn <= turn && state.waiting_bytes > MAX_WAITING_BYTES;
        drop(self.advanced.wait_while(state, is_far_ahead));
    }

    pub fn finish(self) -> Result<()> {
        self.state.into_inner().unwrap_or_else(PoisonError::into_inner).archive?.finish()
    }
}

impl State<'_> {
    fn write_ready(&mut self) {
        while let Some(member) = self.waiting.remove(&self.next_turn) {
            self.next_turn += 1;
            let Some(member) = member else { continue };
            self.waiting_bytes -= member.packed.len();
            if let Ok(archive) = &mut self.archive
                && let Err(error) = archive.push(&member)
            {
                self.archive = Err(error);
            }
        }
    }
}
