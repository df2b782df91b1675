//! Tells whether a file's patches still hold when a ConfigLib setting changes.
//!
//! ConfigLib stays in the game's hands, so its settings keep their effect unless the pack works on what they write. To
//! find out, each edit that a setting feeds is tried with another result.

use ahash::AHashMap;
use bumpalo::Bump;

use super::chain::{Chain, Link};
use super::plain::PlainPatch;
use super::worlds::World;
use crate::edit::library::{Entry, Task};
use crate::edit::pointer;
use crate::json::{Member, Value};
use crate::pack::catalog::File;
use crate::pack::plan::{EditId, Plan, Script, Skip, Status};

/// A number that no file holds.
const OTHER: Value = Value::Float("7907.125");

/// An edit whose result a setting decides.
pub struct Probe<'p> {
    /// As `domain:code`.
    pub setting: String,
    /// The output path of the file that holds the edit.
    script: &'p str,
    /// Its place among that file's edits.
    edit: usize,
    change: Change<'p>,
}

enum Change<'p> {
    /// The edit is ConfigLib's own.
    Written,
    /// The setting switches a patch on or off.
    Switched,
    /// The setting gives a patch's value, or the part of it at this pointer.
    Value(Vec<&'p str>),
}

/// By the real name of the file that they edit.
pub fn probes<'p>(plan: &'p Plan<'p>) -> AHashMap<&'p str, Vec<Probe<'p>>> {
    let mut probes = AHashMap::<_, Vec<_>>::new();
    let scripts: AHashMap<&str, _> = plan.scripts.iter().map(|script| (&*script.asset.file.path, script)).collect();
    for (id, edit) in plan.edits() {
        let (Some(entry), Status::Aimed { files, .. }) = (edit.library_entry(), &edit.status) else { continue };
        let definition = plan.script(id).asset.path;
        for (used, file) in entry.settings.iter().flat_map(|used| files.iter().map(move |file| (used, file))) {
            let setting = format!("{}:{}", definition.split('/').nth(1).unwrap_or_default(), used.code);
            let mut add = |target: &'p File, script, edit, change| {
                let probe = Probe { setting: setting.clone(), script, edit, change };
                probes.entry(plan.assets.real_path(target)).or_default().push(probe);
            };
            add(file, definition, id.edit as usize, Change::Written);
            let Some(script) = scripts.get(&*file.path) else { continue };
            let pieces: Vec<_> = entry.path.text.split('/').filter(|piece| !piece.is_empty()).collect();
            let index = pieces.first().and_then(|piece| pointer::index(piece));
            for (at, fed) in script.edits.iter().enumerate().filter(|(at, _)| index.is_none_or(|index| index == *at)) {
                let Some(written) = fed.patch().and_then(|patch| patch.file) else { continue };
                for target in plan.targets(script.asset, written).0 {
                    let change = match pieces.get(1) {
                        Some(field) if field.eq_ignore_ascii_case("value") => Change::Value(pieces[2..].to_vec()),
                        _ => Change::Switched,
                    };
                    add(target, script.asset.path, at, change);
                }
            }
        }
    }
    probes
}

/// One file in one plan.
pub struct Subject<'s, 'a> {
    pub plan: &'a Plan<'a>,
    pub file: &'a File,
    pub chain: &'s Chain<'a>,
}

impl<'a> Probe<'a> {
    /// Whether `patches` turn the game's file into the goal's when this edit has another result.
    pub fn is_followed(
        &self,
        game: &Subject<'_, 'a>,
        goal: &Subject<'_, 'a>,
        patches: &[PlainPatch<'a>],
        world: &World<'a>,
    ) -> bool {
        self.vary(game).run(patches, world) == self.vary(goal).run(&[], world)
    }

    /// The file's chain with the patch that it switches the other way, if it switches one.
    pub fn switched(&self, subject: &Subject<'_, 'a>) -> Option<Chain<'a>> {
        matches!(self.change, Change::Switched).then(|| self.vary(subject))
    }

    fn vary(&self, &Subject { plan, file, chain }: &Subject<'_, 'a>) -> Chain<'a> {
        let is_it = |script: &Script| script.asset.path == self.script && self.edit < script.edits.len();
        let Some(script) = plan.scripts.iter().position(is_it) else { return chain.clone() };
        let probed = EditId { script: script as u32, edit: self.edit as u32 };
        let mut ids = plan.edits_on(file).to_vec();
        if matches!(self.change, Change::Switched) {
            match ids.binary_search(&probed) {
                Ok(at) => drop(ids.remove(at)),
                Err(at) if matches!(plan.edit(probed).status, Status::Skipped(Skip::Disabled)) => {
                    ids.insert(at, probed)
                }
                Err(_) => {}
            }
        }
        let link = |id| {
            let link = Link::of(plan.edit(id))?;
            Some(if id == probed { self.with_other_value(link, chain.arena) } else { link })
        };
        Chain { links: ids.into_iter().filter_map(link).collect(), ..chain.clone() }
    }

    fn with_other_value(&self, mut link: Link<'a>, arena: &'a Bump) -> Link<'a> {
        match (&self.change, &mut link) {
            (Change::Value(path), Link::Plain(PlainPatch { value: Some(value), .. })) => {
                if let Some(part) = pointer::find_mut(value, path) {
                    *part = other_than(part, arena);
                }
            }
            (Change::Written, Link::Other(edit)) => {
                if let Some(entry) = edit.library_entry() {
                    return Link::Setting(entry, written_instead(entry, arena));
                }
            }
            _ => {}
        }
        link
    }
}

fn written_instead<'a>(entry: &Entry<'a>, arena: &'a Bump) -> Value<'a> {
    match &entry.task {
        Task::Set(value) => other_than(value, arena),
        _ => OTHER,
    }
}

/// A value of the same shape, with every scalar changed.
fn other_than<'a>(value: &Value<'a>, arena: &'a Bump) -> Value<'a> {
    if let Some(elements) = value.as_array() {
        return Value::Array(arena.alloc_slice_fill_iter(elements.iter().map(|element| other_than(element, arena))));
    }
    let Some(object) = value.as_object() else { return OTHER };
    let members = object.iter().map(|member| Member { key: member.key, value: other_than(&member.value, arena) });
    Value::Object(arena.alloc_slice_clone(&members.collect::<Vec<_>>()))
}
