//! Folds the entries of one key into one text, remembering which line wrote each part of it.

use ahash::AHashMap;

use super::context::Context;
use super::ini::{Action, Entry};
use super::limits::check_value_size;
use super::origin::{Origin, quoted};
use crate::Result;
use crate::diagnostic::Code;

#[derive(Clone, Debug)]
pub struct Folded {
    text: String,
    /// Where each entry's share of the text starts, in rising order. The first starts at 0.
    parts: Vec<(usize, Origin)>,
}

impl Folded {
    pub fn new(text: &str, origin: &Origin) -> Self {
        Self { text: text.to_owned(), parts: vec![(0, origin.clone())] }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line that wrote the byte at `offset`.
    pub fn origin_at(&self, offset: usize) -> &Origin {
        &self.parts[self.parts.partition_point(|&(start, _)| start <= offset) - 1].1
    }

    /// The last line that added to the text.
    pub fn origin(&self) -> &Origin {
        self.origin_at(self.text.len())
    }

    /// What a copy costs, in bytes.
    pub fn size(&self) -> usize {
        self.text.len() + size_of_val(self.parts.as_slice())
    }

    /// The trimmed pieces between commas that are not empty, each with its line.
    pub fn items(&self) -> impl Iterator<Item = (&str, &Origin)> {
        let mut next = 0;
        self.text.split(',').filter_map(move |piece| {
            let start = next;
            next += piece.len() + 1;
            Some(piece.trim()).filter(|item| !item.is_empty()).map(|item| (item, self.origin_at(start)))
        })
    }

    fn remove(&mut self, unwanted: &str) {
        let mut hits = self.text.match_indices(unwanted).map(|(at, _)| at).peekable();
        let mut removed = 0;
        for (start, _) in &mut self.parts {
            while hits.next_if(|at| at + unwanted.len() <= *start).is_some() {
                removed += unwanted.len();
            }
            *start = hits.peek().map_or(*start, |&at| at.min(*start)) - removed;
        }
        self.text = self.text.replace(unwanted, "");
    }
}

/// Applies one entry to a key's text. `None` is a key that is not set.
pub fn apply(slot: &mut Option<Folded>, entry: &Entry, separator: char, context: &mut Context) -> Result<()> {
    let Entry { action, key, value, origin } = entry;
    context.spend(value.len(), origin)?;
    match (action, slot.as_mut()) {
        (Action::Set, _) => *slot = Some(Folded::new(value, origin)),
        (Action::Unset, _) | (Action::Remove, None) => *slot = None,
        (Action::Append, None) => *slot = Some(Folded::new(&format!("{separator}{value}"), origin)),
        (Action::Append, Some(folded)) => {
            folded.text.push(separator);
            folded.parts.push((folded.text.len(), origin.clone()));
            folded.text.push_str(value);
        }
        (Action::Remove, Some(_)) if value.is_empty() => {
            let help = format!("give the text to remove, or unset the key with {}", quoted(&format!("!{key}")));
            return Err(origin.error(Code::BadEntry, format!("there is nothing to remove from {}", quoted(key)), help));
        }
        (Action::Remove, Some(folded)) => {
            context.spend(folded.size(), origin)?;
            folded.remove(value);
        }
    }
    check_value_size(slot.as_ref().map_or(0, |folded| folded.text.len()), origin)
}

/// Folds entries whose keys are the user's own names. The keys that end up set come in order of first definition.
pub fn by_key<'e>(
    entries: impl IntoIterator<Item = &'e Entry>,
    separator: char,
    context: &mut Context,
) -> Result<Vec<(&'e str, Folded)>> {
    let mut slots = Vec::new();
    let mut positions = AHashMap::new();
    for entry in entries {
        let key = entry.key.as_str();
        if matches!(entry.action, Action::Set | Action::Append) && !positions.contains_key(key) {
            positions.insert(key, slots.len());
            slots.push((key, None));
        }
        if let Some(&position) = positions.get(key) {
            apply(&mut slots[position].1, entry, separator, context)?;
        }
    }
    Ok(slots.into_iter().filter_map(|(key, slot)| Some((key, slot?))).collect())
}
