//! Finds repeated keys while an object is parsed, in constant time for each key.

use ahash::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::Member;

/// Up to this many members, comparing keys is faster than hashing them.
const SCAN_LIMIT: usize = 24;

/// The keys that one object has so far.
#[derive(Default)]
pub(super) struct SeenKeys {
    /// One bit for each key, chosen by its length and ends. A key whose bit is clear is new.
    filter: u64,
    index: Option<Box<Index>>,
}

/// Hashes and positions of a large object's first members.
#[derive(Default)]
struct Index {
    table: HashTable<(u64, usize)>,
    hasher: RandomState,
}

impl SeenKeys {
    /// The position of `key` among `members`. If it has none, the caller must append it.
    #[inline(always)]
    pub fn position(&mut self, members: &[Member<'_>], key: &str) -> Option<usize> {
        let bit = filter_bit(key.as_bytes());
        if self.filter & bit == 0 {
            self.filter |= bit;
            None
        } else if members.len() <= SCAN_LIMIT {
            members.iter().position(|member| member.key == key)
        } else {
            self.index.get_or_insert_default().position(members, key)
        }
    }
}

#[inline(always)]
fn filter_bit(key: &[u8]) -> u64 {
    let [first, last] = [key.first(), key.last()].map(|end| usize::from(end.copied().unwrap_or(0)));
    1 << ((first * 5 + last + key.len() * 9) % 64)
}

impl Index {
    #[inline(never)]
    fn position(&mut self, members: &[Member<'_>], key: &str) -> Option<usize> {
        for (at, member) in members.iter().enumerate().skip(self.table.len()) {
            let hash = self.hasher.hash_one(member.key);
            self.table.insert_unique(hash, (hash, at), |entry| entry.0);
        }
        let hash = self.hasher.hash_one(key);
        match self.table.entry(hash, |&(other, at)| other == hash && members[at].key == key, |entry| entry.0) {
            Entry::Occupied(entry) => Some(entry.get().1),
            Entry::Vacant(entry) => {
                entry.insert((hash, members.len()));
                None
            }
        }
    }
}
