//! Repairs a pack with one small mod, or an author's own mod in place.

mod as_patches;
mod copies;
mod corrupting;
mod drift;
mod fix_mod;
mod in_place;
mod proposal;
mod repair;
mod search;
mod trial;

use std::path::{Path, PathBuf};

use ahash::AHashMap;

pub use self::repair::{FixOptions, Mending, Repair, RepairOutcome, Saved, TextChange};
use self::search::Search;
use self::trial::State;
use super::draft;
use crate::check::{CheckOptions, Diagnosis};
use crate::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::pack::mods::{Reason, WrittenKind};
use crate::pack::planner::Planned;
use crate::pack::workspace::Workspace;
use crate::pack::{Acceptance, Pack, Side};

impl Pack {
    /// Repairs what has one clear cure. Each fix is tried in memory first, and kept only if its finding goes, no new
    /// one comes and no other asset changes.
    ///
    /// It always starts from the mods as their authors ship them, so a second run changes nothing. One mod serves
    /// both sides, so [`Pack::side`] makes no difference.
    pub fn fix(&self, options: &FixOptions) -> Result<Mending> {
        options.out.iter().try_for_each(|out| draft::refuse_no_zip(WrittenKind::Fix, out))?;
        let mut pack = Self { side: Side::Server, ..self.with_memo() };
        let planned = Planned::once(&pack)?;
        let workspace = planned.plan().workspace;
        let existing = workspace.written_mod(WrittenKind::Fix);
        pack.overlay.is_behind_bake = true;
        pack.overlay.left_out.push(WrittenKind::Fix.mod_id().to_owned());
        let out = match (&options.out, options.in_place) {
            (Some(out), _) => Ok(out.clone()),
            (None, false) => fix_mod::default_place(workspace, existing.as_ref().map(|(found, _)| &*found.path)),
            (None, true) => Ok(PathBuf::new()),
        };
        let place = out.as_ref().ok().filter(|_| !options.in_place).cloned();
        let out = if options.dry_run { out.unwrap_or_default() } else { out? };
        let replaced = existing.filter(|(found, _)| draft::is_same_file(&found.path, &out)).map(|(_, record)| record);
        if replaced.as_ref().is_some_and(|record| record.from_game && options.from_game.is_none()) {
            return self.keep(out, options);
        }
        let mended_before = replaced.as_ref().map(|record| record.mended.clone()).unwrap_or_default();
        let options = &FixOptions { mended_before, ..options.clone() };

        let mut search = Search::new(&pack, options, &out)?;
        draft::refuse_unread(search.unmended.plan(), search.unmended.findings(), &out)?;
        search.run()?;
        let Search { unmended, mended, mut repairs, .. } = search;
        let state = mended.as_ref().unwrap_or(&unmended);
        repairs.extend(conflicts(state, options));
        sort(&mut repairs, &unmended.examination.summary.mods);
        let left = Diagnosis::of(&state.examination, &check_options(options))?;
        let (saved, mut diagnostics) = save(&pack, options, &unmended, state, &out, replaced.is_some())?;
        diagnostics.extend(disabled(workspace).filter(|_| matches!(saved, Saved::Mod(_) | Saved::Unchanged(_))));
        let before = unmended.examination.summary.clone();
        Ok(Mending { repairs, changes: changes(state), out: place, saved, before, left, diagnostics })
    }

    /// Without the earlier game, a new fix mod would silently lose what the old one has followed.
    fn keep(&self, out: PathBuf, options: &FixOptions) -> Result<Mending> {
        let left = self.check(&check_options(options))?;
        let note =
            Diagnostic::warning(Code::NeedsFromGame, "the fix mod was made with --from-game, so it is kept as it is")
                .with_help("give --from-game again to make it afresh, or delete it first");
        let before = left.summary.clone();
        Ok(Mending {
            repairs: Vec::new(),
            changes: Vec::new(),
            out: Some(out.clone()),
            saved: Saved::Unchanged(out),
            before,
            left,
            diagnostics: vec![note],
        })
    }
}

fn disabled(workspace: &Workspace) -> Option<Diagnostic> {
    let id = WrittenKind::Fix.mod_id();
    workspace.left_out.iter().find(|one| one.id == id && one.reason == Reason::Disabled)?;
    let warning =
        Diagnostic::warning(Code::DisabledMod, "the fix mod is disabled, so the game makes none of its repairs");
    Some(warning.with_help(format!("enable \"Pack fixes\" in the mod manager, or take `{id}` off the disabled mods")))
}

fn check_options(options: &FixOptions) -> CheckOptions {
    CheckOptions { accepted: options.accepted.clone(), only_mod: options.only_mod.clone(), ..CheckOptions::default() }
}

/// `replaces` tells that `out` is the pack's present fix mod.
fn save(
    pack: &Pack,
    options: &FixOptions,
    unmended: &State,
    mended: &State,
    out: &Path,
    replaces: bool,
) -> Result<(Saved, Vec<Diagnostic>)> {
    let copies = &mended.copies;
    let is_empty = copies.files.is_empty() && copies.patches.is_empty();
    let saved = if options.dry_run {
        Saved::Nothing
    } else if options.in_place {
        let id = in_place::the_one_mod(mended.plan(), copies)?;
        in_place::write(mended.plan(), copies)?;
        id.map_or(Saved::Nothing, Saved::InPlace)
    } else if is_empty && replaces && out.is_file() {
        std::fs::remove_file(out).map_err(|error| Diagnostic::io("delete", out, &error))?;
        Saved::Removed(out.to_owned())
    } else if is_empty && !out.exists() {
        Saved::Nothing
    } else {
        let mut draft = fix_mod::draft(&unmended.examination, copies, out);
        fix_mod::record(&mut draft, unmended.plan(), copies);
        draft.record.from_game = options.from_game.is_some();
        let given_up = mended.findings().filter(|finding| finding.looks_mendable() && options.asks_for(finding));
        draft.record.given_up = given_up.map(|finding| Acceptance::of(finding).to_string()).collect();
        return fix_mod::write(draft, pack, &unmended.examination, out);
    };
    Ok((saved, Vec::new()))
}

/// Where two mods want different things, no tool can know which should win.
fn conflicts<'s>(state: &'s State, options: &'s FixOptions) -> impl Iterator<Item = Repair> + 's {
    let is_conflict = |finding: &&Diagnostic| {
        matches!(finding.code, Code::Overwritten | Code::ShadowedPatchFile) && finding.severity != Severity::Note
    };
    state.findings().filter(is_conflict).filter(|finding| options.asks_for(finding)).map(|finding| {
        let other = finding.facts.other_mod.as_ref().map_or_else(|| "the other".to_owned(), |id| format!("`{id}`"));
        Repair::of(
            state,
            finding,
            format!("choose whether this mod or {other} should win"),
            RepairOutcome::NeedsAPerson,
        )
    })
}

fn sort(repairs: &mut [Repair], load_order: &[String]) {
    let places: AHashMap<_, _> = load_order.iter().zip(0..).collect();
    repairs.sort_by_cached_key(|repair| (places.get(&repair.mod_id).copied(), repair.file.clone(), repair.line));
}

fn changes(state: &State) -> Vec<TextChange> {
    let copies = &state.copies;
    let catalog = &state.plan().workspace.catalog;
    let name = |path: &String| catalog.file(path).map_or_else(|| path.clone(), |file| catalog.display(file.original()));
    let corrected = copies.files.iter().map(|(path, copy)| TextChange {
        file: name(path),
        before: copy.original.clone(),
        after: copy.text.clone(),
    });
    let own = (!copies.patches.is_empty()).then(|| TextChange {
        file: fix_mod::patch_file(state.plan(), copies),
        before: String::new(),
        after: fix_mod::patch_text(copies),
    });
    corrected.chain(own).collect()
}
