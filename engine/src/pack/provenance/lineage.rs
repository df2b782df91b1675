//! A shadow of a document that knows, for each value, which one it is and which edit put it there.
//!
//! It exists only along edited paths: whatever lies off them has its parent's author, and an id derived from its
//! parent's. Ids are the same in every replay of a file, whichever edits that replay leaves out.

use ahash::AHashMap;
use twox_hash::XxHash3_64;

use crate::edit::{Change, ChangeKind};
use crate::json::{Step, Value};
use crate::pack::plan::EditId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    /// Stays with an element as its index shifts, and with a place as its value is overwritten.
    pub id: u64,
    /// `None` for what the file had from the start.
    pub author: Option<EditId>,
    /// For an element that came with its array, the index that it had then.
    pub first_index: Option<u32>,
}

/// The change that put a value in its place.
#[derive(Clone, Copy)]
pub struct Arrival {
    /// Its number in the replay, from 0.
    pub change: usize,
    /// Which of the elements that it inserted.
    pub nth: usize,
}

#[derive(Clone, Default)]
pub struct Lineage<'a> {
    mark: Mark,
    /// `None` for a value that came with its container.
    arrival: Option<Arrival>,
    inside: Option<Box<Inside<'a>>>,
}

/// What edits have done inside a container since it was put there.
#[derive(Clone, Default)]
pub struct Inside<'a> {
    last_editor: Option<EditId>,
    members: AHashMap<&'a str, Lineage<'a>>,
    /// An array's first elements. The rest are untouched, and the first of those began at `next_untouched`.
    elements: Vec<Lineage<'a>>,
    next_untouched: usize,
    pub removed_keys: AHashMap<&'a str, EditId>,
    pub removed_elements: Vec<(Value<'a>, EditId)>,
    /// For each mod, its insertion or removal at the lowest index.
    pub shifts: Vec<Shift<'a>>,
}

#[derive(Clone, Copy)]
pub struct Shift<'a> {
    pub by: EditId,
    pub owner: &'a str,
    pub index: usize,
    pub kind: EditKind,
}

/// What an edit does to a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EditKind {
    Inserts,
    Removes,
    /// Both of those, in one array.
    Rearranges,
    Replaces,
}

/// A place in a lineage, edited or not.
#[derive(Clone, Copy)]
pub struct Spot<'l, 'a> {
    pub mark: Mark,
    pub arrival: Option<Arrival>,
    pub inside: Option<&'l Inside<'a>>,
}

impl Mark {
    fn of_child(self, step: Step) -> Self {
        let (id, first_index) = match step {
            Step::Key(key) => (XxHash3_64::oneshot_with_seed(self.id, key.as_bytes()), None),
            Step::Index(index) => {
                (XxHash3_64::oneshot_with_seed(!self.id, &index.to_le_bytes()), index.try_into().ok())
            }
        };
        Self { id, first_index, ..self }
    }

    fn of_inserted(self, by: EditId, nth: usize) -> Self {
        let origin = [by.script as usize, by.edit as usize, nth].into_iter().map(Step::Index);
        Self {
            author: Some(by),
            first_index: None,
            ..origin.fold(self.of_child(Step::Key("inserted")), Self::of_child)
        }
    }
}

impl<'l, 'a> Spot<'l, 'a> {
    pub fn child(self, step: Step) -> Self {
        let untouched = |step| Self { mark: self.mark.of_child(step), arrival: None, inside: None };
        match (self.inside, step) {
            (None, _) => untouched(step),
            (Some(inside), Step::Key(key)) => inside.members.get(key).map_or_else(|| untouched(step), Lineage::top),
            (Some(inside), Step::Index(index)) => match inside.elements.get(index) {
                Some(element) => element.top(),
                None => untouched(Step::Index(inside.next_untouched + index - inside.elements.len())),
            },
        }
    }

    pub fn shifts(self) -> &'l [Shift<'a>] {
        self.inside.map_or(&[], |inside| &inside.shifts)
    }

    /// The last edit to change this value or anything in it.
    pub fn last_editor(self) -> Option<EditId> {
        self.mark.author.max(self.inside.and_then(|inside| inside.last_editor))
    }

    pub fn to_lineage(self) -> Lineage<'a> {
        Lineage { mark: self.mark, arrival: self.arrival, inside: self.inside.cloned().map(Box::new) }
    }

    pub fn remover_of(self, key: &str) -> Option<EditId> {
        self.inside?.removed_keys.get(key).copied()
    }
}

impl<'a> Lineage<'a> {
    fn new(mark: Mark) -> Self {
        Self { mark, arrival: None, inside: None }
    }

    pub fn top(&self) -> Spot<'_, 'a> {
        Spot { mark: self.mark, arrival: self.arrival, inside: self.inside.as_deref() }
    }

    pub fn spot(&self, steps: &[Step]) -> Spot<'_, 'a> {
        steps.iter().fold(self.top(), |spot, &step| spot.child(step))
    }

    /// `number` counts the changes of a replay. `owner` is the mod that ships the edit `by`.
    pub fn record(&mut self, change: Change<'a>, number: usize, by: EditId, owner: &'a str) {
        let Some((&last, parents)) = change.at.split_last() else { return };
        let mut parent = self;
        for &step in parents {
            parent.open(0).last_editor = Some(by);
            parent = parent.child_mut(step);
        }
        parent.open(0).last_editor = Some(by);
        let arrived = |mark, nth| Self { mark, arrival: Some(Arrival { change: number, nth }), inside: None };
        let mark = parent.mark;
        match (change.kind, last) {
            (ChangeKind::Set { .. }, _) => {
                let node = parent.child_mut(last);
                *node = arrived(Mark { author: Some(by), ..node.mark }, 0);
                if let Step::Key(key) = last {
                    parent.open(0).removed_keys.remove(key);
                }
            }
            (ChangeKind::Inserted(elements), Step::Index(index)) => {
                let inside = parent.open(index);
                inside
                    .elements
                    .splice(index..index, (0..elements.len()).map(|nth| arrived(mark.of_inserted(by, nth), nth)));
                inside.note(Shift { by, owner, index, kind: EditKind::Inserts });
            }
            (ChangeKind::Removed(old), Step::Index(index)) => {
                let inside = parent.open(index + 1);
                inside.elements.remove(index);
                inside.removed_elements.push((old, by));
                inside.note(Shift { by, owner, index, kind: EditKind::Removes });
            }
            (_, Step::Key(key)) => {
                let inside = parent.open(0);
                inside.members.remove(key);
                inside.removed_keys.insert(key, by);
            }
        }
    }

    /// Makes sure that at least `elements` elements have a node.
    fn open(&mut self, elements: usize) -> &mut Inside<'a> {
        let inside = self.inside.get_or_insert_default();
        while inside.elements.len() < elements {
            inside.elements.push(Self::new(self.mark.of_child(Step::Index(inside.next_untouched))));
            inside.next_untouched += 1;
        }
        inside
    }

    fn child_mut(&mut self, step: Step<'a>) -> &mut Self {
        let mark = self.mark;
        match step {
            Step::Key(key) => self.open(0).members.entry(key).or_insert_with(|| Self::new(mark.of_child(step))),
            Step::Index(index) => &mut self.open(index + 1).elements[index],
        }
    }
}

impl<'a> Inside<'a> {
    fn note(&mut self, shift: Shift<'a>) {
        match self.shifts.iter_mut().find(|earlier| earlier.owner == shift.owner) {
            Some(earlier) => {
                let kind = if earlier.kind == shift.kind { shift.kind } else { EditKind::Rearranges };
                *earlier = Shift { kind, ..if shift.index < earlier.index { shift } else { *earlier } };
            }
            None => self.shifts.push(shift),
        }
    }
}
