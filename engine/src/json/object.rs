//! Objects: ordered members, with an index once a large one is edited.

use ahash::AHashMap;

use super::Value;

/// Up to this many members, a scan is faster than hashing.
const INDEX_THRESHOLD: usize = 32;
/// Scans of a large object that cost about as much as building its index.
const SCANS_BEFORE_INDEX: u32 = 8;
/// The key of a removed member. It is recognised by its address, so no document can hold it.
static REMOVED: [u8; 1] = [0];

#[derive(Clone, Debug, PartialEq)]
pub struct Member<'a> {
    pub key: &'a str,
    pub value: Value<'a>,
}

impl Member<'_> {
    fn removed() -> Self {
        Self { key: str::from_utf8(&REMOVED).unwrap_or_default(), value: Value::Null }
    }

    #[inline]
    fn is_present(&self) -> bool {
        !std::ptr::eq(self.key.as_bytes(), REMOVED.as_slice())
    }
}

type Index<'a> = AHashMap<&'a str, usize>;

/// A view of an object, edited or not.
#[derive(Clone, Copy, Debug)]
pub struct Object<'v, 'a> {
    members: &'v [Member<'a>],
    index: Option<&'v Index<'a>>,
}

impl<'v, 'a> Object<'v, 'a> {
    #[inline]
    pub(super) fn parsed(members: &'v [Member<'a>]) -> Self {
        Self { members, index: None }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.index.map_or(self.members.len(), |index| index.len())
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = &'v Member<'a>> + Clone {
        self.members.iter().filter(|member| member.is_present())
    }

    #[inline]
    pub fn member(self, key: &str) -> Option<&'v Member<'a>> {
        self.position(key).map(|at| &self.members[at])
    }

    #[inline]
    pub fn get(self, key: &str) -> Option<&'v Value<'a>> {
        self.member(key).map(|member| &member.value)
    }

    #[inline]
    fn position(self, key: &str) -> Option<usize> {
        match self.index {
            Some(index) => index.get(key).copied(),
            None => self.members.iter().position(|member| member.key == key),
        }
    }
}

/// An object that is open for editing. Each operation takes constant time, however many keys it has.
#[derive(Clone, Debug)]
pub struct EditedObject<'a> {
    /// Holds removed members only while there is an index, whose positions they keep valid.
    members: Vec<Member<'a>>,
    index: Option<Index<'a>>,
    scans: u32,
}

impl<'a> EditedObject<'a> {
    pub(super) fn new(members: &[Member<'a>]) -> Self {
        Self { members: members.to_vec(), index: None, scans: 0 }
    }

    #[inline]
    pub fn view(&self) -> Object<'_, 'a> {
        Object { members: &self.members, index: self.index.as_ref() }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value<'a>> {
        self.position(key).map(|at| &mut self.members[at].value)
    }

    /// Sets a key, which keeps its place if it has one and else goes last. Returns the value that it had.
    pub fn insert(&mut self, key: &'a str, value: Value<'a>) -> Option<Value<'a>> {
        if let Some(old) = self.get_mut(key) {
            return Some(std::mem::replace(old, value));
        }
        if let Some(index) = &mut self.index {
            index.insert(key, self.members.len());
        }
        self.members.push(Member { key, value });
        None
    }

    pub fn remove(&mut self, key: &str) -> Option<Value<'a>> {
        let at = self.position(key)?;
        let Some(index) = &mut self.index else {
            return Some(self.members.remove(at).value);
        };
        index.remove(key);
        Some(std::mem::replace(&mut self.members[at], Member::removed()).value)
    }

    fn position(&mut self, key: &str) -> Option<usize> {
        if self.index.is_none() && self.members.len() > INDEX_THRESHOLD {
            self.scans += 1;
            if self.scans > SCANS_BEFORE_INDEX {
                self.index = Some(self.members.iter().enumerate().map(|(at, member)| (member.key, at)).collect());
            }
        }
        self.view().position(key)
    }
}
