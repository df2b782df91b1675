//! Reads a patch file into a script, and finds each patch's targets.

use std::ops::Range;

use super::{Action, Asset, Edit, Fate, Plan, Script, gate};
use crate::diagnostic::{Diagnostic, SourceText};
use crate::edit::Field;
use crate::edit::patch::{self, Patch, Reading, Rejection};
use crate::json::Value;
use crate::pack::catalog::File;
use crate::pack::category::{asset_path, split_asset};
use crate::pack::replay::Replay;
use crate::pack::source::{Digest, digest};
use crate::pack::workspace::Passes;
use crate::pack::{Loader, Phase};

/// The domain of a `file` that names none. A compatibility file keeps its own; the pack's own patches have none.
fn home_domain(file: &File) -> Option<&str> {
    split_asset(&file.path).map(|(domain, _)| domain)
}

pub(super) fn reading(plan: &Plan, asset: Asset) -> Reading {
    let home = home_domain(asset.file);
    Reading {
        patch_wars: home.is_none() || plan.workspace.loader == Loader::PatchWars,
        home_is_game: home == Some("game"),
        defers_values: plan.workspace.passes == Passes::One,
    }
}

pub(super) fn read<'w>(plan: &Plan<'w>, asset: Asset<'w>, phase: Phase) -> Script<'w> {
    let (arena, edits) = (plan.workspace.arena(), plan.edits_on(asset.file));
    let saved = plan.workspace.catalog.read(asset.file, arena);
    let mut script = Script::new(asset, phase, saved.as_ref().map_or("", |saved| saved.text(arena)), edits.len());
    if let Err(problem) = saved {
        script.rejection = Some(problem);
        return script;
    }
    let mut text = script.source.text();
    if !edits.is_empty()
        && let Ok(mut replay) = Replay::parse(plan, asset.file, text, arena, ())
        && edits.iter().map(|&id| replay.apply(id).applied).sum::<usize>() > 0
    {
        let entries = replay.editor.root.as_array().unwrap_or_default();
        script.origins = Some(entries.iter().map(|entry| origin(&script.source, entry)).collect());
        text = arena.alloc_str(&replay.editor.root.to_string());
    }
    match patch::decode(arena, text, reading(plan, asset)) {
        Ok(decoded) => {
            script.edits = edits_of(plan, asset, text, decoded.patches);
            if script.origins.is_none() {
                (script.strays, script.oddities) = (decoded.strays, decoded.oddities);
            }
        }
        Err(rejection) => script.rejection = Some(Box::new(rejected(plan, &script, *rejection))),
    }
    script
}

/// An edited entry's keys are still slices of the saved file, unless another patch supplied the whole entry.
fn origin(saved: &SourceText, entry: &Value) -> Option<Range<usize>> {
    entry.as_object()?.iter().find_map(|member| saved.span_of(member.key))
}

fn rejected(plan: &Plan, script: &Script, rejection: Rejection) -> Diagnostic {
    let Rejection { code, message, help, span, entry } = rejection;
    let (span, state) = match &script.origins {
        Some(origins) => (entry.and_then(|at| origins.get(at).cloned()?).unwrap_or(0..0), " as other patches left it"),
        None => (span, ""),
    };
    Diagnostic::error(code, format!("no patch of this file{state} runs: {message}"))
        .with_help(help)
        .in_mod(plan.owner(script.asset.file))
        .at(plan.locate(script, span))
}

fn edits_of<'w>(plan: &Plan<'w>, asset: Asset<'w>, text: &str, patches: Vec<Patch<'w>>) -> Vec<Edit<'w>> {
    // Neighbours mostly have one target.
    let mut latest = None;
    let mut aim = |file: Option<&'w str>| {
        let Some(file) = file else {
            return gate::malformed(Field::Entry, "the patch has no `file`", "name its target in `file`");
        };
        let (_, (files, missing)) = *latest
            .insert(latest.filter(|(last, _)| *last == file).unwrap_or_else(|| (file, plan.targets(asset, file))));
        Fate::Aimed { files, missing }
    };
    let edit = |(index, patch): (usize, Patch<'w>)| {
        let (setting, fate) = match gate::admit(plan, &patch) {
            Ok(setting) => (setting, aim(patch.file)),
            Err(fate) => (None, fate),
        };
        let setting_digest = setting.as_ref().map_or(0, |setting| digest(setting.to_string().as_bytes()));
        let digest = digest(text[patch.span(Field::Entry)].as_bytes()) ^ setting_digest;
        let manner = Digest::from(patch.patch_wars) + 2 * Digest::from(home_domain(asset.file).is_none());
        Edit { index, action: Action::Patch { patch, setting }, fate, digest: digest ^ manner }
    };
    patches.into_iter().enumerate().map(edit).collect()
}

impl<'w> Plan<'w> {
    /// The files that `written`, the `file` of a patch in `script`, names; and the output paths that no source has.
    pub fn targets(&self, script: Asset, written: &str) -> (&'w [&'w File], &'w [&'w str]) {
        let (arena, catalog) = (self.workspace.arena(), &self.workspace.catalog);
        let lowered = written.to_lowercase();
        let asset = lowered.split_once(':').or(home_domain(script.file).map(|home| (home, &*lowered)));
        let path = match asset {
            // The escape keeps a slash in the domain from reaching into another domain's folders.
            Some((domain, rest)) if domain.contains('/') => asset_path(&domain.replace('/', "%2F"), rest),
            Some((domain, rest)) => asset_path(domain, rest),
            None => written.replace('\\', "/"),
        };
        let (mut files, mut missing) = (Vec::new(), Vec::new());
        let mut look_up = |path: &str| {
            let extended = (!path.ends_with(".json")).then(|| format!("{path}.json"));
            let path = extended.as_deref().unwrap_or(path);
            match self.assets.get(path) {
                Some(file) => files.push(file),
                None => missing.push(&*arena.alloc_str(path)),
            }
        };
        match path.trim_end_matches('*') {
            prefix if prefix.len() < path.len() => {
                // A plain wildcard passes over what is no JSON, and over control files unless it names their folder.
                let is_meant = |found: &&Asset| {
                    asset.is_some()
                        || (found.path.ends_with(".json")
                            && (prefix.contains('/') || !catalog.role(found.file).is_control()))
                };
                self.assets.with_prefix(prefix).iter().filter(is_meant).for_each(|found| look_up(found.path));
            }
            _ => look_up(&path),
        }
        (arena.alloc_slice_copy(&files), arena.alloc_slice_copy(&missing))
    }
}
