//! The settings of ConfigLib that decide what an edit does.
//!
//! Mods often aim their settings at their own patch files, so a plain patch can have some too.

use ahash::{AHashMap, AHashSet};

use super::origin::steps_in;
use crate::edit::library::UsedSetting;
use crate::edit::{Change, ChangeKind, Journal};
use crate::json::Step;
use crate::pack::plan::{EditId, Plan};
use crate::pack::replay::Replay;

/// Replays each patch file at most once.
pub struct SettingTrails<'p> {
    plan: &'p Plan<'p>,
    by_script: AHashMap<u32, Trails<'p>>,
}

/// A place inside an entry, and the settings that have set it.
type Trail<'p> = (Vec<Step<'p>>, &'p [UsedSetting<'p>]);
/// By the index of each entry.
type Trails<'p> = AHashMap<usize, Vec<Trail<'p>>>;

impl<'p> SettingTrails<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Self {
        Self { plan, by_script: AHashMap::new() }
    }

    /// The places in the edit's own entry that settings have set, from its field on.
    pub fn places(&mut self, id: EditId) -> impl Iterator<Item = &Vec<Step<'p>>> {
        self.of_entry(id).iter().filter(|(_, used)| !used.is_empty()).map(|(place, _)| place)
    }

    fn of_entry(&mut self, id: EditId) -> &[Trail<'p>] {
        let trails = self.by_script.entry(id.script).or_insert_with(|| trails(self.plan, id).unwrap_or_default());
        trails.get(&self.plan.edit(id).index).map_or(&[], Vec::as_slice)
    }

    /// With `part`, which leads into the edit's value, those that set only other parts of it are left out.
    pub fn behind(&mut self, id: EditId, part: Option<&[Step]>) -> Vec<&'p UsedSetting<'p>> {
        let edit = self.plan.edit(id);
        let concerns = |place: &[Step]| match (place.split_first(), part) {
            (Some((Step::Key(key), inside)), Some(part)) if key.eq_ignore_ascii_case("value") => {
                inside.starts_with(part) || part.starts_with(inside)
            }
            _ => true,
        };
        let inherited = self.of_entry(id).iter().filter(|(place, _)| concerns(place));
        let own = edit.library_entry().map_or(&[][..], |entry| &entry.settings);
        let mut seen = AHashSet::new();
        own.iter().chain(inherited.flat_map(|(_, used)| *used)).filter(|used| seen.insert(used.code)).collect()
    }

    /// Those behind the value at `steps`, which is or holds or lies in what the edit's `change` put in.
    pub fn behind_change(&mut self, id: EditId, change: &Change, steps: &[Step]) -> Vec<&'p UsedSetting<'p>> {
        let part = || {
            let nth = match (&change.kind, change.at.last(), steps.get(change.at.len().checked_sub(1)?)?) {
                (ChangeKind::Inserted(elements), _, _) if elements.len() > 1 && steps.len() == change.at.len() => None,
                (ChangeKind::Inserted(_), Some(&Step::Index(first)), Step::Index(index)) => index.checked_sub(first),
                _ => Some(0),
            };
            let inside = steps_in(self.plan.edit(id).action.value()?, change, nth?)?;
            Some([&inside[..], &steps[change.at.len()..]].concat())
        };
        let part = part();
        self.behind(id, part.as_deref())
    }
}

fn trails<'p>(plan: &'p Plan<'p>, id: EditId) -> Option<Trails<'p>> {
    let script = plan.script(id);
    let mut trails = Trails::new();
    script.origins.as_ref()?;
    let file = script.asset.file;
    let arena = plan.workspace.arena();
    let mut replay = Replay::parse(plan, file, script.source.text(), arena, ()).ok()?.rehearsal(Journal::default());
    for &editor in &plan.edits_on(file)[..script.edits_seen] {
        replay.apply(editor);
        for change in replay.editor.observer.changes.drain(..) {
            if let (Some(entry), [Step::Index(index), place @ ..]) = (plan.edit(editor).library_entry(), &change.at[..])
            {
                trails.entry(*index).or_default().push((place.to_vec(), &entry.settings));
            }
        }
    }
    Some(trails)
}
