//! The codes in a saved structure.
//!
//! A schematic is mostly long lists of numbers, which matter only if one of its blocks is unknown. The game writes the
//! codes first, so reading usually stops after a few hundred bytes.

use ahash::AHashSet;
use bumpalo::Bump;

use super::fields::{field, text};
use crate::json::{Dialect, Peek, Reader, SyntaxError, Value};
use crate::registry::Class;

/// The bits of a decor's number that name its block.
const DECOR_BLOCK_BITS: u64 = 0xFF_FFFF;

/// One entry of `BlockCodes` or `ItemCodes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SchematicCode<'t> {
    pub class: Class,
    /// The key of its table, as it is spelled.
    pub table: &'t str,
    pub id: &'t str,
    pub written: &'t str,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Schematic<'t> {
    pub game_version: Option<&'t str>,
    /// The codes that the game looks up and `is_known` refuses, in the file's order.
    pub unknown: Vec<SchematicCode<'t>>,
}

/// Tells whether a code, saved by some version of the game, still names something.
pub type IsKnown<'f> = &'f mut dyn FnMut(Option<&str>, Class, &str) -> bool;

impl<'t> Schematic<'t> {
    /// Reads no more of `text` than it must, and so does not find every syntax error.
    pub fn scan(arena: &'t Bump, text: &'t str, is_known: IsKnown) -> Result<Self, SyntaxError> {
        let mut reader = Reader::new(arena, text, Dialect::Game);
        if reader.peek()? != Peek::Object {
            return Ok(Self::default());
        }
        reader.enter_object()?;
        let mut header = Header::default();
        let mut judged: Option<Self> = None;
        let mut lists: [Option<Ids>; 2] = [None, None];
        while let Some((key, _)) = reader.next_key()? {
            let value = match reader.plain_list()? {
                Some(numbers) => Ids::Text(numbers),
                None => Ids::Tree(reader.value()?.0),
            };
            match (ID_LISTS.iter().position(|(name, _)| name.eq_ignore_ascii_case(key)), value) {
                (Some(list), value) => lists[list] = Some(value),
                (None, Ids::Tree(value)) => header.take(key, value),
                (None, Ids::Text(_)) => {}
            }
            if judged.is_none() && header.is_complete() {
                judged = Some(header.judge(is_known));
            }
            if judged.as_ref().is_some_and(|judged| !judged.has_unknown_blocks() || lists.iter().all(Option::is_some)) {
                break;
            }
        }
        Ok(judged.unwrap_or_else(|| header.judge(is_known)).keep_used(&lists))
    }

    /// The same for a tree, which a patched file is.
    pub fn of_tree(root: &'t Value<'t>, is_known: IsKnown) -> Self {
        let mut header = Header::default();
        for member in root.as_object().into_iter().flat_map(|object| object.iter()) {
            header.take(member.key, member.value.clone());
        }
        header.judge(is_known).keep_used(&ID_LISTS.map(|(name, _)| field(root, name).cloned().map(Ids::Tree)))
    }

    fn has_unknown_blocks(&self) -> bool {
        self.unknown.iter().any(|code| code.class == Class::Block)
    }

    /// Drops the blocks that no position holds.
    fn keep_used(mut self, lists: &[Option<Ids>; 2]) -> Self {
        let id_of = |code: &SchematicCode| code.id.parse::<u64>().ok().filter(|_| code.class == Class::Block);
        let mut unused: AHashSet<_> = self.unknown.iter().filter_map(id_of).collect();
        for (ids, (_, bits)) in lists.iter().zip(ID_LISTS) {
            if let Some(ids) = ids.as_ref().filter(|_| !unused.is_empty()) {
                ids.strike_from(&mut unused, bits);
            }
        }
        self.unknown.retain(|code| code.class != Class::Block || id_of(code).is_some_and(|id| !unused.contains(&id)));
        self
    }
}

const ID_LISTS: [(&str, u64); 2] = [("BlockIds", u64::MAX), ("DecorIds", DECOR_BLOCK_BITS)];

enum Ids<'t> {
    /// What stands between the brackets.
    Text(&'t str),
    Tree(Value<'t>),
}

impl Ids<'_> {
    fn strike_from(&self, unused: &mut AHashSet<u64>, bits: u64) {
        let mut last = "";
        // Tells whether any are left. Neighbouring blocks are mostly the same.
        let mut strike = |digits| {
            if std::mem::replace(&mut last, digits) != digits
                && let Ok(id) = str::trim_ascii(digits).trim_end_matches(".0").parse::<i64>()
            {
                unused.remove(&(id.cast_unsigned() & bits));
            }
            !unused.is_empty()
        };
        match self {
            Self::Text(numbers) => numbers.split([',']).all(strike),
            Self::Tree(list) => list.as_array().unwrap_or_default().iter().filter_map(text).all(&mut strike),
        };
    }
}

#[derive(Default)]
struct Header<'t> {
    game_version: Option<&'t str>,
    blocks: Option<(&'t str, Value<'t>)>,
    items: Option<(&'t str, Value<'t>)>,
}

impl<'t> Header<'t> {
    fn take(&mut self, key: &'t str, value: Value<'t>) {
        if key.eq_ignore_ascii_case("GameVersion") {
            self.game_version = text(&value);
        } else if key.eq_ignore_ascii_case("BlockCodes") {
            self.blocks = Some((key, value));
        } else if key.eq_ignore_ascii_case("ItemCodes") {
            self.items = Some((key, value));
        }
    }

    fn is_complete(&self) -> bool {
        self.game_version.is_some() && self.blocks.is_some() && self.items.is_some()
    }

    fn judge(&self, is_known: IsKnown) -> Schematic<'t> {
        let mut unknown = Vec::new();
        for (class, codes) in [(Class::Block, &self.blocks), (Class::Item, &self.items)] {
            let Some((table, codes)) = codes else { continue };
            for member in codes.as_object().into_iter().flat_map(|codes| codes.iter()) {
                let written = member.value.as_str().filter(|written| !is_known(self.game_version, class, written));
                unknown.extend(written.map(|written| SchematicCode { class, table, id: member.key, written }));
            }
        }
        Schematic { game_version: self.game_version, unknown }
    }
}
