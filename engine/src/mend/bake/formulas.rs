//! Keeps a ConfigLib setting alive under a modifier, by handing the modifier's arithmetic to ConfigLib too.
//!
//! A plain patch can only put in the finished number. So where `+` or `*` meets a number that a setting gives, the pack
//! is restated: the modifier spares that number, and a definition that runs after all others has the formula.

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashMap;
use bumpalo::Bump;
use serde_json::json;

use super::chain::Chain;
use super::libraries::{self, Probe, Subject};
use super::path_kind::{PathKind, holder};
use super::worlds::{self, World};
use crate::diagnostic::Result;
use crate::edit::library::{Library, Path};
use crate::edit::{ChangeKind, Journal};
use crate::json::{Step, Value, spell_pointer};
use crate::mend::draft::{Draft, MODINFO};
use crate::pack::catalog::File;
use crate::pack::category::asset_name;
use crate::pack::plan::{EditId, Plan, ScriptKind, Status};
use crate::pack::planner::{PlanOptions, Planned};
use crate::pack::provenance::{SettingTrails, descend};
use crate::pack::replay::Replay;
use crate::pack::source::MemoryMod;
use crate::pack::{Pack, Side};

const DEFINITION: &str = "assets/packmillbaked/config/configlib-patches.json";
/// ConfigLib calculates with 32-bit floats.
const TOLERANCE: f64 = 1e-5;

/// What ConfigLib is to do for one file.
#[derive(Default)]
struct LibraryTask {
    /// By the target and the path at which a setting is written.
    formulas: BTreeMap<(String, String), Formula>,
    /// The pointers that modifiers must then leave alone.
    spared: BTreeSet<String>,
}

struct Formula {
    text: String,
    is_whole: bool,
    latest: Option<EditId>,
}

/// A pack that means the same, and whose settings a baked mod can follow. `None` if no modifier meets a setting.
pub fn restate(goal: &Plan) -> Result<Option<Pack>> {
    if !goal.scripts.iter().any(|script| script.kind == ScriptKind::ConfigLib) {
        return Ok(None);
    }
    let pack = &goal.workspace.pack;
    let options = PlanOptions { ignore_settings: true, ..PlanOptions::default() };
    let planned = Planned::open(pack, &goal.workspace.disk, options)?;
    let plan = planned.plan();
    let probes = libraries::probes(planned.plan());
    let mut trails = SettingTrails::new(plan);
    // On a client ConfigLib runs twice, and so would the formula.
    let paths = probes.keys().filter(|path| !PathKind::of(path).is_asset_on(Side::Client));
    let mut tasks: BTreeMap<_, _> =
        paths.filter_map(|&path| Some((path, task(plan, holder(plan, path)?, &mut trails)?))).collect();
    while !tasks.is_empty() {
        let restated = with_library_tasks(pack, &tasks);
        let count = tasks.len();
        let other = Planned::open(&restated, &goal.workspace.disk, options)?;
        tasks.retain(|path, _| agree([plan, other.plan()], path, &probes[path]) == Some(true));
        if tasks.len() == count {
            return Ok(Some(restated));
        }
    }
    Ok(None)
}

/// Puts the definition of a restated pack into the draft.
pub fn ship(draft: &mut Draft, goal: &Plan) {
    for script in goal.scripts.iter().filter(|script| script.kind == ScriptKind::ConfigLib) {
        if script.asset.path == DEFINITION {
            draft.files.insert(DEFINITION.to_owned(), script.source.text().into());
        } else if !goal.workspace.pack.overlay.spared.is_empty() {
            draft.load_after(goal.owner(script.asset.file));
        }
    }
}

/// Each number's text is allocated once, so its address tells it from every other, however it is moved.
fn address(value: &Value) -> Option<usize> {
    match value {
        Value::Integer(text) | Value::Float(text) => Some(text.as_ptr().addr()),
        _ => None,
    }
}

/// `None` if a path of ConfigLib's cannot name that place.
fn source(file: &File, steps: &[Step]) -> Option<(String, String)> {
    let path = spell_pointer(steps);
    let is_literal = Path::parse(&path, Library::Config).aims(&Value::Null, false) == [steps];
    is_literal.then(|| (asset_name(&file.path), path[1..].to_owned()))
}

fn task<'p>(plan: &'p Plan<'p>, file: &File, trails: &mut SettingTrails<'p>) -> Option<LibraryTask> {
    let arena = Bump::new();
    let text = plan.workspace.catalog.read(file, &arena).ok()?.text(&arena);
    let mut replay = Replay::parse(plan, file, text, &arena, Journal::default()).ok()?;
    let mut sources = AHashMap::new();
    let mut task = LibraryTask::default();
    for &id in plan.edits_on(file) {
        let script = plan.script(id);
        let edit = plan.edit(id);
        if let (Some(value), Status::Aimed { files: [_], .. }) = (edit.action.value(), &edit.status) {
            for place in trails.places(id) {
                let number = descend(value, place.get(1..).unwrap_or_default()).and_then(address);
                sources
                    .extend(number.zip(source(script.asset.file, &[&[Step::Index(edit.index)], &place[..]].concat())));
            }
        }
        replay.apply(id);
        for change in replay.editor.observer.changes.drain(..) {
            let ChangeKind::Set { old: Some(old), new } = &change.kind else { continue };
            let earlier = address(old).and_then(|old| sources.get(&old)).cloned();
            let found = match (edit.library_entry(), edit.modifier()) {
                (Some(entry), _) if !entry.settings.is_empty() => source(file, &change.at),
                (Some(entry), _) => earlier.filter(|_| script.kind == ScriptKind::ConfigLib && entry.calculates()),
                (_, Some(modifier)) => earlier.filter(|earlier| {
                    let operator = modifier.operator_at(&change.at).filter(|_| !modifier.assigns(&change.at));
                    operator.and_then(|operator| task.add(earlier, id, old, operator, &change.at)).is_some()
                }),
                _ => None,
            };
            sources.extend(address(new).zip(found));
        }
    }
    Some(task).filter(|task| !task.spared.is_empty())
}

impl LibraryTask {
    fn add(
        &mut self,
        source: &(String, String),
        id: EditId,
        old: &Value,
        operator: (&Value, &Value),
        at: &[Step],
    ) -> Option<()> {
        let operation = operator.0.as_str()?;
        let operand = operator.1.as_number()?.to_f64();
        let first = Formula { text: "value".to_owned(), is_whole: matches!(old, Value::Integer(_)), latest: None };
        let formula = self.formulas.entry(source.clone()).or_insert(first);
        // One edit may meet several copies of the number.
        if formula.latest.replace(id) != Some(id) {
            formula.text = format!("({} {operation} {operand})", formula.text);
            formula.is_whole &= operand.fract() == 0.0;
        }
        self.spared.insert(spell_pointer(at));
        Some(())
    }
}

fn with_library_tasks(pack: &Pack, tasks: &BTreeMap<&str, LibraryTask>) -> Pack {
    let mut patches = BTreeMap::<_, BTreeMap<_, BTreeMap<_, _>>>::new();
    for ((target, path), formula) in tasks.values().flat_map(|task| &task.formulas) {
        let kind = if formula.is_whole { "integer" } else { "number" };
        patches.entry(kind).or_default().entry(target).or_default().insert(path, &formula.text);
    }
    // A theme loads after every other mod.
    let info = json!({ "type": "theme", "name": "packmillformulas" });
    let definition = json!({ "version": -1, "settings": [], "patches": patches });
    let files = [(MODINFO, info), (DEFINITION, definition)]
        .map(|(name, value)| (name.to_owned(), format!("{value:#}\n").into_bytes()));
    let mut pack = pack.clone();
    pack.overlay.added.push(MemoryMod::new("~formulas.zip", files));
    pack.overlay.spared = tasks.iter().map(|(&path, task)| (path.to_owned(), task.spared.clone())).collect();
    pack
}

/// Whether both plans give the same file, in any world and with any patch that a setting switches.
fn agree<'p>(plans: [&'p Plan<'p>; 2], path: &str, probes: &[Probe<'p>]) -> Option<bool> {
    let arena = Bump::new();
    let [first, second] = plans.map(|plan| {
        let file = holder(plan, path)?;
        let chain = Chain::of(plan, file, &arena)?;
        let switched = probes.iter().filter_map(|probe| probe.switched(&Subject { plan, file, chain: &chain }));
        let mut chains: Vec<_> = switched.collect();
        chains.push(chain);
        Some(chains)
    });
    Some(first?.iter().zip(&second?).all(|(first, second)| {
        let conditions: Vec<_> = first.conditions().collect();
        let worlds = worlds::worlds(&World::default(), &worlds::variables(&arena, &conditions));
        worlds.iter().all(|world| is_close(&first.run(&[], world), &second.run(&[], world)))
    }))
}

fn is_close(a: &Value, b: &Value) -> bool {
    if let Some((a, b)) = a.as_object().zip(b.as_object()) {
        return a.len() == b.len()
            && a.iter().zip(b.iter()).all(|(a, b)| a.key == b.key && is_close(&a.value, &b.value));
    }
    if let Some((a, b)) = a.as_array().zip(b.as_array()) {
        return a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_close(a, b));
    }
    let numbers = a.as_number().zip(b.as_number()).map(|(a, b)| (a.to_f64(), b.to_f64()));
    a == b || numbers.is_some_and(|(a, b)| (a - b).abs() <= TOLERANCE * a.abs())
}
