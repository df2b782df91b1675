//! Digests of what a written mod rests on. They come from the game and the mods alone, so any `check` can repeat them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use bumpalo::Bump;
use rayon::prelude::*;

use super::record::Record;
use crate::diagnostic::{Diagnostic, Result};
use crate::edit::modifier::Pattern;
use crate::edit::patch::Path;
use crate::json::{self, Dialect, Style};
use crate::pack::catalog::File;
use crate::pack::category::split_asset;
use crate::pack::mods::WrittenKind;
use crate::pack::plan::{Edit, Plan};
use crate::pack::planner::{PlanOptions, Planned};
use crate::pack::source::{Store, digest};
use crate::pack::workspace::Workspace;
use crate::pack::{Loader, Pack};

/// Both sides of a pack without the written mod, without its own files and with every condition taken as met.
pub struct Basis {
    /// Under the loader that packmill reproduces, and then under the game's if that is the one that really runs.
    plans: Vec<Planned>,
}

impl Basis {
    /// Fills in the record's `mods`, and the digest of each asset and pattern that it names. Drops from `guarded` what
    /// no longer holds. The same call on a copy of a stored record shows what has changed.
    pub fn fill(record: &mut Record, kind: WrittenKind, pack: &Pack) -> Result<()> {
        let mut pack = Pack { loader: record.loader, ..pack.without_own_files().behind_bake() };
        pack.overlay.left_out.push(kind.mod_id().to_owned());
        if pack.data.is_some() && !record.saved_settings.is_empty() {
            Self::open(&pack)?.fill_paths(&mut record.saved_settings);
        }
        pack.overlay.ignores_settings = true;
        let basis = Self::open(&pack)?;
        let mods = basis.plans().flat_map(|plan| &plan.workspace.mods);
        record.mods = mods.map(|found| (found.id.clone(), found.version.clone())).collect();
        record.guarded.retain(|path| {
            let is_guard_met = split_asset(path).is_some_and(|(domain, _)| record.mods.contains_key(domain));
            is_guard_met || basis.plans().all(|plan| plan.assets.get(path).is_none())
        });
        if kind == WrittenKind::Bake {
            for path in basis.needing_patch_wars() {
                record.rest_on(path);
            }
        }
        basis.fill_paths(&mut record.assets);
        for (pattern, known) in &mut record.patterns {
            let mut matches = basis.matches(pattern);
            matches.retain(|path, _| !record.assets.contains_key(path));
            basis.fill_paths(&mut matches);
            *known = spell(format!("{matches:?}").as_bytes());
        }
        Ok(())
    }

    fn open(pack: &Pack) -> Result<Self> {
        let options = PlanOptions { ignore_settings: true, ..PlanOptions::default() };
        let mut plans = Vec::from(pack.plan_both_sides(options)?);
        if plans.iter().map(|planned| planned.plan().workspace).any(|side| side.loader != side.real_loader()) {
            plans.extend(Pack { loader: Some(Loader::Game), ..pack.clone() }.plan_both_sides(options)?);
        }
        Ok(Self { plans })
    }

    fn plans(&self) -> impl Iterator<Item = &Plan<'_>> {
        self.plans.iter().map(Planned::plan)
    }

    /// The files whose edits would differ with Patch Wars, if that is needed and absent.
    fn needing_patch_wars(&self) -> BTreeSet<&str> {
        let mut paths = BTreeSet::new();
        for (meant, real) in self.plans().zip(self.plans().skip(2)) {
            let edited = [meant, real]
                .into_iter()
                .flat_map(|plan| plan.chains.iter().map(|chain| plan.assets.real_path(chain.file)));
            let edits = |plan: &Plan, path| plan.assets.get(path).map(|file| describe_edits(plan, file));
            paths.extend(edited.filter(|path| edits(meant, path) != edits(real, path)));
        }
        paths
    }

    fn matches(&self, pattern: &str) -> BTreeMap<String, String> {
        let Ok(pattern) = Pattern::compile(pattern) else { return BTreeMap::new() };
        let paths = self.plans().flat_map(|plan| plan.assets.with_prefix(pattern.prefix())).map(|asset| asset.path);
        let matches = paths.filter(|path| path.ends_with(".json") && pattern.matches(path));
        matches.map(|path| (path.to_owned(), String::new())).collect()
    }

    fn fill_paths(&self, digests: &mut BTreeMap<String, String>) {
        digests.par_iter_mut().for_each_init(Bump::new, |arena, (path, known)| {
            let mut description = Vec::new();
            for plan in self.plans() {
                if let Some(file) = plan.assets.get(path) {
                    arena.reset();
                    description.extend(file.path.as_bytes());
                    describe_content(plan, file, arena, &mut description);
                    description.extend(describe_edits(plan, file));
                }
                description.push(0);
            }
            *known = spell(&description);
        });
    }
}

/// Comments and layout do not count.
fn describe_content(plan: &Plan, file: &File, arena: &Bump, description: &mut Vec<u8>) {
    let Ok(content) = plan.workspace.catalog.read(file, arena) else { return };
    let text = file.path.ends_with(".json").then(|| content.text(arena));
    match text.and_then(|text| json::parse(arena, text, Dialect::Game).ok()) {
        Some(document) => {
            description.push(document.oddities.leading_comment.is_some().into());
            json::write(&document.root, Style::Compact, description);
        }
        None => description.extend(content.bytes),
    }
}

fn describe_edits(plan: &Plan, file: &File) -> Vec<u8> {
    plan.edits_on(file).iter().flat_map(|&id| describe(plan.edit(id)).into_bytes()).collect()
}

/// A patch that both loaders read alike has one description.
fn describe(edit: &Edit) -> String {
    let Some(patch) = edit.patch() else { return edit.digest.to_string() };
    let query = match &patch.path {
        Some(Path::Query(query)) => Some((query.append, query.multiple)),
        _ => None,
    };
    let condition = patch.condition.map(|condition| (condition.when, condition.is_value, condition.use_value));
    let value = patch.value.as_ref().map(ToString::to_string);
    serde_json::json!([edit.op_name(), patch.path_text, query, patch.from_text, value, condition]).to_string()
}

fn spell(description: &[u8]) -> String {
    format!("{:016x}", digest(description) as u64)
}

/// Covers the plain trees, the lists of modifiers, the rules and the options that go with them.
pub fn own_files_digest(workspace: &Workspace) -> Result<Option<String>> {
    let pack = &workspace.pack;
    if !pack.has_own_files() {
        return Ok(None);
    }
    let mut description = serde_json::json!([pack.defines, pack.difficulty, pack.tempo]).to_string().into_bytes();
    let mut arena = Bump::new();
    let roots = [pack.default.as_slice(), pack.custom.as_slice(), pack.rules.as_slice(), &pack.modifiers];
    for (kind, roots) in roots.into_iter().enumerate() {
        for root in roots.iter().filter(|root| root.exists()) {
            let store = Store::folder(&workspace.disk, root);
            for path in if root.is_dir() { store.walk("") } else { vec![Ok(String::new())] } {
                let path = path.map_err(|problem| Diagnostic::clone(&problem))?;
                arena.reset();
                let content = store.read(&arena, &path).map_err(|error| store.failure("read", &path, &error))?;
                // Writing to memory cannot fail.
                let _ = writeln!(description, "{kind} {path} {}", spell(content.bytes));
            }
        }
    }
    Ok(Some(spell(&description)))
}
