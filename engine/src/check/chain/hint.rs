//! For a path that leads nowhere: what its author probably meant, tried against the document as it then stood.

use super::failure::Explanation;
use super::study::{Study, Subject};
use crate::check::accept::name_in_mod;
use crate::diagnostic::{Correction, Part};
use crate::edit::patch::{Patch, Path};
use crate::edit::pointer::{self, Pointer};
use crate::edit::{Field, Op, steps_of};
use crate::json::{Step, Value, spell_pointer};
use crate::pack::plan::EditId;
use crate::pack::provenance::descend;
use crate::pack::provenance::likeness::label;
use crate::pack::provenance::lineage::{EditKind, Spot};
use crate::registry::stem;

/// The keys or elements that are tried in place of the one that fails.
const TRIED: usize = 256;
/// Shorter keys, and keys that count something, are all one slip away from each other.
const SHORTEST_WORD: usize = 5;

/// A pointer that fails, and where.
struct Miss<'v, 'a> {
    root: &'v Value<'a>,
    path: Pointer<'a, 'a>,
    part: Part,
    /// The last piece need not exist.
    creates: bool,
    /// How many pieces lead somewhere, short of the last.
    depth: usize,
}

impl<'v, 'a> Miss<'v, 'a> {
    fn of(patch: &Patch<'a>, root: &'v Value<'a>) -> Option<Self> {
        let (op, Some(Path::Pointer(path))) = (patch.op.ok()?, &patch.path) else { return None };
        let (path, part, creates) =
            match patch.from.filter(|&from| op.has_source() && pointer::find(root, from).is_none()) {
                Some(from) => (from, Part::FromPath, false),
                None => (*path, Part::Path, !matches!(op, Op::Remove | Op::Replace)),
            };
        let depth = (0..path.len()).rfind(|&depth| pointer::find(root, &path[..depth]).is_some())?;
        Some(Self { root, path, part, creates, depth }).filter(|miss| !miss.fits(path))
    }

    fn fits(&self, path: Pointer) -> bool {
        let Some((&last, parent)) = path.split_last() else { return false };
        let Some(parent) = pointer::find(self.root, parent) else { return false };
        match (parent.as_array(), pointer::int_like(last)) {
            _ if !self.creates => pointer::child(parent, last).is_some(),
            (Some(elements), Some(index)) => usize::try_from(index).is_ok_and(|index| index <= elements.len()),
            (Some(_), None) => last == "-",
            (None, index) => parent.as_object().is_some() && index.is_none() && last != "-",
        }
    }

    /// The pointer with `pieces` in place of those from `start` up to `end`, if it fits.
    fn with(&self, start: usize, end: usize, pieces: &[&str]) -> Option<String> {
        let path = [&self.path[..start], pieces, &self.path[end..]].concat();
        self.fits(&path).then(|| pointer::spell_steps(&path.into_iter().map(Step::Key).collect::<Vec<_>>()))
    }

    fn suggest(&self, text: String, is_sure: bool, reason: &str) -> Explanation {
        let help = format!("did you mean `{text}`?{reason}");
        Explanation { correction: Some(Correction { part: self.part, text, is_sure }), ..Explanation::advice(help) }
    }

    fn hint(&self) -> Option<Explanation> {
        let depth = self.depth;
        let piece = self.path[self.depth];
        let container = pointer::find(self.root, &self.path[..depth])?;
        match (container.as_array(), pointer::index(piece)) {
            (Some(elements), None) if piece != "-" => self.wrapped(elements),
            (Some(_), _) => None,
            (None, Some(0)) if depth + 1 < self.path.len() => {
                let reason = " That is one object here, and no list";
                self.with(depth, depth + 1, &[]).map(|text| self.suggest(text, true, reason))
            }
            (None, _) => self.other_key(container).or_else(|| self.other_element()),
        }
    }

    /// A key meets an array, where the patch expects one object.
    fn wrapped(&self, elements: &[Value]) -> Option<Explanation> {
        let with_index = |index: usize| self.with(self.depth, self.depth, &[&index.to_string()]);
        let mut fitting: Vec<_> = (0..elements.len().min(TRIED)).filter_map(with_index).collect();
        if fitting.len() > 1 {
            return Some(Explanation::advice(format!(
                "that is a list here: put the index of the element that you mean first, as in `{}`, or write one \
                 patch for each of the {} that it fits",
                fitting[0],
                fitting.len()
            )));
        }
        Some(self.suggest(fitting.pop()?, elements.len() <= TRIED, " That is a list here, and no single object"))
    }

    fn other_key(&self, container: &Value) -> Option<Explanation> {
        let depth = self.depth;
        let piece = self.path[self.depth];
        let members = || container.as_object().into_iter().flat_map(|object| object.iter().take(TRIED));
        let is_word = piece.len() >= SHORTEST_WORD && !piece.contains(|letter: char| letter.is_ascii_digit());
        let is_slip =
            |key: &str| is_word && key.len().abs_diff(piece.len()) <= 1 && strsim::osa_distance(key, piece) == 1;
        let respelled = |is_alike: &dyn Fn(&str) -> bool| {
            only(
                members()
                    .filter(|member| is_alike(member.key))
                    .filter_map(|member| self.with(depth, depth + 1, &[member.key])),
            )
        };
        if let Some(text) = respelled(&|key| key.eq_ignore_ascii_case(piece)).or_else(|| respelled(&is_slip)) {
            return Some(self.suggest(text, true, ""));
        }
        // A table of the same name would be the likelier home, and the failure itself names that.
        if members().any(|member| stem(member.key).is_some_and(|stem| stem.eq_ignore_ascii_case(piece))) {
            return None;
        }
        let holders = members().filter(|member| member.value.get(piece).is_some());
        let deeper = only(holders.filter_map(|member| self.with(depth, depth, &[member.key])))?;
        Some(self.suggest(deeper, false, " The key is one level further in"))
    }

    /// An index on the way may reach another element than it once did. Creating the key would then edit that one.
    fn other_element(&self) -> Option<Explanation> {
        let steps = steps_of(self.root, &self.path[..self.depth]);
        let at = steps.iter().rposition(|step| matches!(step, Step::Index(_)))?;
        let name = label(descend(self.root, &steps[..=at])?)?;
        Some(Explanation::advice(format!(
            "{} is `{name}` in this version of the file; if the patch is for another element, correct the index",
            spell_pointer(&steps[..=at])
        )))
    }
}

fn only<T>(mut candidates: impl Iterator<Item = T>) -> Option<T> {
    candidates.next().filter(|_| candidates.next().is_none())
}

impl Study<'_, '_> {
    /// For an edit that has just failed, and is no other mod's victim.
    pub(super) fn hint(&self, id: EditId) -> Option<Explanation> {
        let miss = Miss::of(self.subject.plan.edit(id).patch()?, self.pack.root())?;
        let steps = steps_of(miss.root, miss.path);
        let spot = self.pack.lineage.spot(&steps[..miss.depth]);
        let taker = self
            .subject
            .taker(spot, &steps, miss.depth)
            .filter(|&(edit, _)| !self.subject.is_unknown_to(id, self.subject.known.author(edit)));
        taker.map(|(edit, place)| self.subject.taken_earlier(id, edit, &place, &miss)).or_else(|| miss.hint())
    }
}

impl Subject<'_, '_> {
    /// The earlier edit that took away what `steps` lead to, and the pointer that it acted on.
    fn taker(&self, container: Spot, steps: &[Step], depth: usize) -> Option<(EditId, String)> {
        let was_there = || descend(&self.saved.editor.root, &steps[..=depth]).is_some();
        let remover = match steps[depth] {
            Step::Key(key) => container.remover_of(key),
            Step::Index(_) => {
                let removal = container.shifts().iter().find(|shift| shift.kind != EditKind::Inserts);
                removal.map(|shift| shift.by).filter(|_| was_there())
            }
        };
        let edit = remover.or_else(|| container.mark.author.filter(|_| was_there()))?;
        let patch = self.plan.edit(edit).patch()?;
        let place = if patch.op == Ok(Op::Move) && remover.is_some() { patch.from_text } else { patch.path_text };
        Some((edit, place?.to_owned()))
    }

    fn taken_earlier(&self, id: EditId, earlier: EditId, place: &str, miss: &Miss) -> Explanation {
        let author = self.known.author(earlier);
        let at = self.plan.locate_edit(earlier, Field::Path);
        let whose = if author == self.known.author(id) { "this mod's own".to_owned() } else { format!("`{author}`'s") };
        let culprit = format!(
            "The path is gone because {whose} earlier patch, at {}:{},",
            name_in_mod(&at.file),
            at.line.unwrap_or(1)
        );
        let patch = self.plan.edit(earlier).patch();
        let op = patch.and_then(|patch| patch.op.ok());
        let moved = patch.filter(|patch| op == Some(Op::Move) && patch.from_text == Some(place));
        if let Some(Patch { path: Some(Path::Pointer(to)), from: Some(from), .. }) = moved {
            let reason = Some(format!("{culprit} moved {place} to {}", pointer::spell(to)));
            let followed = miss.path.starts_with(from).then(|| miss.with(0, from.len(), to)).flatten();
            // An author may move a value aside on purpose, so this is a guess.
            let advice = followed.map(|text| miss.suggest(text, false, " Or put this patch before that one"));
            return Explanation {
                reason,
                ..advice.unwrap_or_else(|| Explanation::advice("put this patch before that one"))
            };
        }
        let is_repeat = op == Some(Op::Remove)
            && self.plan.edit(id).patch().is_some_and(|patch| patch.op == Ok(Op::Remove))
            && pointer::index(miss.path[miss.depth]).is_none();
        let help = match op {
            _ if is_repeat => "harmless, as it is gone already; drop this patch",
            Some(Op::Remove) if pointer::index(miss.path[miss.depth]).is_some() => {
                "each removal shortens the list, so remove the highest index first"
            }
            _ => "make this change part of that patch, or drop it",
        };
        let verb = if op == Some(Op::Remove) { "removed" } else { "replaced" };
        Explanation {
            reason: Some(format!("{culprit} {verb} {place}")),
            is_harmless: is_repeat,
            ..Explanation::advice(help)
        }
    }
}
