//! The wrong operation for the job: an `add` that wipes an object, and an `addmerge` that doubles a list's entry.

use super::study::Subject;
use crate::check::known_mods::is_base;
use crate::check::listed;
use crate::diagnostic::{Code, Correction, Diagnostic, Part};
use crate::edit::patch::Path;
use crate::edit::{Change, ChangeKind, Field, Op, Remark, pointer};
use crate::json::{Step, Value, spell_pointer};
use crate::pack::plan::EditId;
use crate::pack::provenance::descend;
use crate::pack::provenance::likeness::{self, Members, looks_same};
use crate::pack::provenance::lineage::Lineage;
use crate::registry::stem;

const KEYS_NAMED: usize = 4;
/// The entries of a list that are compared with those that one patch appends, and the other way round.
const ENTRIES_COMPARED: usize = 128;
/// The lists in which the game expects one entry for each value of a key.
const KEYED_LISTS: [(&str, &[&str]); 8] = [
    ("transitionableProps", &["type"]),
    ("behaviors", &["name", "code"]),
    ("entityBehaviors", &["name"]),
    ("animations", &["code"]),
    ("ingredients", &["code"]),
    ("contentConfig", &["code"]),
    ("variants", &["code"]),
    ("structures", &["code"]),
];

impl<'a> Subject<'_, 'a> {
    /// For a change that is about to be recorded in `lineage`.
    pub(super) fn wiped_keys(&self, id: EditId, lineage: &Lineage<'a>, change: &Change<'a>) -> Option<Diagnostic> {
        let ChangeKind::Set { old: Some(old), new } = &change.kind else { return None };
        let is_add = self.plan.edit(id).patch()?.op == Ok(Op::Add) && !self.known.is_the_packs_own(id);
        let (old, _) = old.as_object().zip(new.as_object()).filter(|_| is_add)?;
        let spot = lineage.spot(&change.at);
        let new = Members::of(Some(new));
        let writer = |key| {
            spot.child(Step::Key(key)).mark.author.map_or(self.plan.owner(self.file), |edit| self.known.author(edit))
        };
        let keys = || old.iter().map(|member| member.key);
        // A value that repeats some of the old keys may well be meant to replace them all.
        let is_unaware = keys().all(|key| new.get(key).is_none());
        let is_victim = |other| other != self.known.author(id) && (is_unaware || !is_base(other));
        let lost: Vec<_> =
            keys().filter(|&key| new.get(key).is_none() && !key.is_empty() && is_victim(writer(key))).collect();
        let other = lost.iter().map(|&key| writer(key)).min_by_key(|other| is_base(other))?;
        let names = match lost.len().checked_sub(KEYS_NAMED + 1) {
            Some(more) => format!("`{}` and {} more keys", lost[..KEYS_NAMED].join("`, `"), more + 1),
            None => listed(lost),
        };
        let place = spell_pointer(&change.at);
        let message = format!("`add` replaces all of {place}, and so discards {names} of `{other}`");
        let help = "use `addmerge`, which keeps the keys that are there; or `replace`, if they are meant to go";
        let correction =
            Correction { part: Part::Op, text: Op::AddMerge.name().to_owned(), is_sure: is_unaware && !is_base(other) };
        let problem = self.diagnose(id, Remark::warning(Code::Overwritten, Field::Path, message, help));
        Some(problem.with_other_mod(other).with_correction(correction))
    }

    /// Whether the edit merges into a key, which appends to the lists that it meets.
    pub(super) fn is_merge(&self, id: EditId) -> bool {
        self.plan.edit(id).patch().is_some_and(|patch| {
            let ends_in_key =
                |path: &[&str]| path.last().is_some_and(|&last| last != "-" && pointer::int_like(last).is_none());
            patch.op == Ok(Op::AddMerge) && matches!(patch.path, Some(Path::Pointer(path)) if ends_in_key(path))
        })
    }

    /// `at` is where a merge has appended its first element in `root`.
    pub(super) fn doubled_entry(&self, id: EditId, root: &Value, at: &[Step]) -> Option<Diagnostic> {
        let (&Step::Index(first), list) = at.split_last()? else { return None };
        let (old, new) = descend(root, list)?.as_array()?.split_at_checked(first)?;
        let identity = identity_keys(list);
        let name_of = |entry: &'_ Value| {
            let members = entry.as_object()?;
            let under = |key: &&str| members.iter().find(|member| member.key.eq_ignore_ascii_case(key))?.value.as_str();
            identity.iter().find_map(under).map(str::to_owned)
        };
        let old = &old[..old.len().min(ENTRIES_COMPARED)];
        let old_names: Vec<_> = old.iter().map(name_of).collect();
        let (entry, name, is_same) = new.iter().take(ENTRIES_COMPARED).find_map(|entry| {
            let name = name_of(entry);
            let is_same = entry.as_object().is_some() && old.iter().any(|other| looks_same(entry, other));
            let is_namesake = |name: &String| old_names.iter().flatten().any(|other| other.eq_ignore_ascii_case(name));
            (is_same || name.as_ref().is_some_and(is_namesake)).then_some((entry, name, is_same))
        })?;
        let name = name.map_or_else(|| likeness::name(entry), |name| format!("`{name}`"));
        let message = format!("`addmerge` appends to {}, which now has {name} twice", spell_pointer(list));
        let help = if is_same {
            "leave that entry out of the value, since the list has it already"
        } else {
            "to change the entry that is there, `replace` it or the whole list; lists are never merged entry by entry"
        };
        Some(self.diagnose(id, Remark::warning(Code::DuplicateEntry, Field::Value, message, help)))
    }
}

/// The keys that name an entry of the list at these steps, which may be one case of a ByType table.
fn identity_keys(list: &[Step]) -> &'static [&'static str] {
    let name = match *list {
        [.., Step::Key(table), Step::Key(key)] => stem(table).unwrap_or(key),
        [.., Step::Key(key)] => key,
        _ => "",
    };
    KEYED_LISTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map_or(&[], |(_, keys)| keys)
}
