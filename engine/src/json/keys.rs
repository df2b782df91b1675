//! Finds repeated keys while an object is parsed, in constant time for each key.

use ahash::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::Member;

/// Up to this many members, comparing keys is faster than hashing them.
const SCAN_LIMIT: usize = 24;
const LEAST_CAPACITY: usize = 200;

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
    pub fn position<'m, 'a: 'm>(&mut self, members: impl FnOnce() -> &'m [Member<'a>], key: &str) -> Option<usize> {
        let bit = filter_bit(key.as_bytes());
        if self.filter & bit == 0 {
            self.filter |= bit;
            return None;
        }
        std::hint::cold_path();
        let members = members();
        if members.len() <= SCAN_LIMIT {
            members.iter().position(|member| member.key == key)
        } else {
            self.index.get_or_insert_default().position(members, key)
        }
    }
}

#[inline(always)]
fn filter_bit(key: &[u8]) -> u64 {
    let (Some(&first), Some(&last)) = (key.first(), key.last()) else { return 1 };
    1 << ((usize::from(first) * 4 + usize::from(last) + key.len() * 8) % 64)
}

impl Index {
    #[inline(never)]
    fn position(&mut self, members: &[Member<'_>], key: &str) -> Option<usize> {
        // Growing fourfold halves the rehashing, which is a large part of reading a language file.
        if self.table.len() == self.table.capacity() {
            self.table.reserve((3 * members.len()).max(LEAST_CAPACITY), |entry| entry.0);
        }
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
