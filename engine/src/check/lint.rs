//! What the loader passes over without a word: unknown fields, repeated keys and unset world settings.

use std::collections::BTreeMap;
use std::ops::Range;

use ahash::AHashMap;
use bumpalo::Bump;
use rayon::prelude::*;

use super::known_mods::is_base;
use crate::diagnostic::{Cause, Code, Diagnostic, Severity, SourceText, nearest};
use crate::edit::patch::{BOTH_SIDES, CLIENT, Patch, SERVER, Stray};
use crate::edit::{Field, Remark};
use crate::json::{self, Dialect, Peek, Reader, SyntaxError};
use crate::pack::catalog::File;
use crate::pack::category::{Category, asset_path};
use crate::pack::plan::{Edit, EditId, Plan, Script, Skip, Status};
use crate::pack::provenance::likeness::same;
use crate::pack::{Side, report};

/// The repeated keys that are reported for one file.
const DUPLICATES_SHOWN: usize = 20;
/// JSON has no comments, so people put them in keys with names like these.
const COMMENT_WORDS: [&str; 9] = ["comment", "note", "desc", "info", "todo", "why", "reason", "author", "credit"];

pub fn scripts(plan: &Plan) -> Vec<Diagnostic> {
    let of_script = |script: &Script| {
        let mut found = unknown_fields(plan, script);
        if script.oddities.duplicate_key.is_some() || script.strays.iter().any(|stray| stray.repeated) {
            found.extend(duplicate_keys(plan, script.asset.file, script.source.text()));
        }
        found
    };
    let mut found: Vec<_> = plan.scripts.par_iter().flat_map_iter(of_script).collect();
    found.extend(unset_settings(plan));
    found.extend(plan.edits().filter_map(|(id, edit)| without_effect(plan, id, edit)));
    found.extend(plan.edits().filter_map(|(id, edit)| waits_for_a_domain(plan, id, edit)));
    found
}

/// For a patch whose `dependsOn` names the domain of a loaded mod that has another id.
fn waits_for_a_domain(plan: &Plan, id: EditId, edit: &Edit) -> Option<Diagnostic> {
    let Status::Skipped(Skip::ModAbsent(wanted)) = edit.status else { return None };
    let target = edit.patch()?.file?;
    let (domain, rest) = target.split_once(':').filter(|&(domain, _)| domain == wanted)?;
    let owner = plan.owner(plan.assets.get(&asset_path(domain, &format!("{}.json", rest.trim_end_matches(".json"))))?);
    // A mod with a domain of its own name only adds to the absent mod's.
    if is_base(owner) || plan.workspace.catalog.folder(&format!("assets/{owner}")).is_some() {
        return None;
    }
    let message = format!("this patch is skipped: `{wanted}` is the domain of the mod `{owner}`, and not its id");
    let remark = Remark::warning(Code::DomainAsModId, Field::DependsOn, message, format!("write modid: \"{owner}\""));
    plan.workspace.has_mod(owner).then(|| report::diagnose(plan, id, None, remark).with_target(target))
}

/// The sides on which a patch both runs and has its target's category.
pub fn sides_of(plan: &Plan, patch: &Patch) -> i32 {
    let category = Category::named(&category_name(patch), plan.workspace.loader);
    patch.sides.unwrap_or(BOTH_SIDES) & category.map_or(BOTH_SIDES, |category| category.sides)
}

fn category_name(patch: &Patch) -> String {
    let file = patch.file.unwrap_or_default();
    file.split_once(':').map_or(file, |(_, path)| path).split('/').next().unwrap_or_default().to_lowercase()
}

/// For a patch that can never change the game, whether or not it applies.
fn without_effect(plan: &Plan, id: EditId, edit: &Edit) -> Option<Diagnostic> {
    let file = plan.script(id).asset.file;
    let patch = edit.patch().filter(|patch| patch.enabled && plan.unmet(patch.depends_on).is_none())?;
    if is_base(plan.owner(file)) || plan.workspace.catalog.source(file).kind.is_plain_tree() {
        return None;
    }
    let target = patch.file?;
    let (message, help) = if category_name(patch) == "lang" && matches!(edit.status, Status::Aimed { .. }) {
        (
            "this patch changes no translation: the game reads language files as they are shipped".to_owned(),
            "put the keys in a language file of this mod, such as lang/en.json, with their domain in front".to_owned(),
        )
    } else if sides_of(plan, patch) == 0 && matches!(patch.sides, Some(SERVER | CLIENT)) {
        let [given, needed] =
            if patch.sides == Some(CLIENT) { [Side::Client, Side::Server] } else { [Side::Server, Side::Client] };
        (
            format!("this patch never runs: it is for the {given}, but only the {needed} has {target}"),
            format!("write side: \"{needed}\""),
        )
    } else {
        return None;
    };
    let remark = Remark::warning(Code::NoEffect, Field::File, message, help);
    Some(report::diagnose(plan, id, None, remark).with_target(target))
}

fn is_comment(key: &str) -> bool {
    let key = key.to_lowercase();
    !key.starts_with(char::is_alphanumeric) || COMMENT_WORDS.iter().any(|word| key.contains(word))
}

/// One finding for each name.
fn unknown_fields(plan: &Plan, script: &Script) -> Vec<Diagnostic> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for stray in script.strays.iter().filter(|stray| !stray.repeated && !is_comment(stray.name)) {
        by_name.entry(stray.name).or_default().push(stray);
    }
    let describe = |(name, strays): (&str, Vec<&Stray>)| {
        let times = if strays.len() > 1 { format!(" ({} times in this file)", strays.len()) } else { String::new() };
        Diagnostic::warning(Code::UnknownField, format!("the loader ignores `{name}`{times}"))
            .with_help(field_help(strays[0]))
            .in_mod(plan.owner(script.asset.file))
            .at(plan.locate(script, strays[0].span.clone()))
    };
    by_name.into_iter().map(describe).collect()
}

fn field_help(stray: &Stray) -> String {
    let is_entry = stray.known.contains(&"op");
    let advice = match &*stray.name.to_lowercase() {
        "disabled" | "disable" => "to switch the patch off, write enabled: false",
        "from" if is_entry => "did you mean `fromPath`?",
        "operation" if is_entry => "did you mean `op`?",
        "order" | "priority" => {
            "patches run in load order; to run after a mod, add it to `dependencies` in modinfo.json"
        }
        "pathappend" | "patchmultiple" => {
            "only Patch Wars reads it; add that mod, or write the whole pointer in `path`"
        }
        "modid" | "invert" | "depends" | "dependencies" if is_entry => "write dependsOn: [{ modid: \"name\" }]",
        "when" | "isvalue" | "usevalue" if is_entry => "write condition: { when: \"setting\", isValue: \"text\" }",
        _ => {
            return match nearest(stray.name, stray.known.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => {
                    format!("remove it, or check the brackets around it; here it reads only {}", stray.known.join(", "))
                }
            };
        }
    };
    advice.to_owned()
}

/// A key, and the value after it.
#[derive(Clone)]
struct Occurrence {
    key: Range<usize>,
    value: Range<usize>,
}

struct DuplicateSearch<'a> {
    reader: Reader<'a>,
    /// Up to this depth keys are a patch's fields, whose case does not count.
    caseless_depth: usize,
    found: Vec<(&'a str, [Occurrence; 2])>,
}

impl<'a> DuplicateSearch<'a> {
    /// Consumes one value and gives its span.
    fn value(&mut self, depth: usize) -> Result<Range<usize>, SyntaxError> {
        let kind = self.reader.peek()?;
        let start = self.reader.offset();
        match kind {
            Peek::Array => {
                self.reader.enter_array()?;
                while self.reader.next_element()? {
                    self.value(depth + 1)?;
                }
            }
            Peek::Object => self.object(depth)?,
            _ => drop(self.reader.value()?),
        }
        Ok(start..self.reader.offset())
    }

    fn object(&mut self, depth: usize) -> Result<(), SyntaxError> {
        let mut seen = AHashMap::new();
        self.reader.enter_object()?;
        while let Some((name, key)) = self.reader.next_key()? {
            let later = Occurrence { key, value: self.value(depth + 1)? };
            let folded =
                if depth < self.caseless_depth { name.to_lowercase().into() } else { std::borrow::Cow::from(name) };
            if let Some(earlier) = seen.insert(folded, later.clone()).filter(|_| !is_comment_key(name)) {
                self.found.push((name, [earlier, later]));
            }
        }
        Ok(())
    }
}

/// Narrower than [`is_comment`], because an asset's real keys may be `*-oak` or `description`.
fn is_comment_key(key: &str) -> bool {
    key.is_empty() || key.starts_with("//") || key.to_lowercase().contains("comment")
}

/// `text` is the content of `file`, and parses.
pub fn duplicate_keys(plan: &Plan, file: &File, text: &str) -> Vec<Diagnostic> {
    let catalog = &plan.workspace.catalog;
    let arena = Bump::new();
    let source = SourceText::new(text);
    let dialect: Dialect = catalog.dialect(file);
    let caseless_depth = if file.path.contains("patches/") { 2 } else { 0 };
    let mut search = DuplicateSearch { reader: Reader::new(&arena, text, dialect), caseless_depth, found: Vec::new() };
    let _ = search.value(0);
    let describe = |(name, [earlier, later]): (&str, [Occurrence; 2])| {
        let [lost, kept] = [&earlier, &later].map(|at| json::parse(&arena, &text[at.value.clone()], dialect).ok());
        let is_harmless = lost.zip(kept).is_some_and(|(lost, kept)| same(&lost.root, &kept.root));
        let (message, help) = if is_harmless {
            (format!("`{name}` is given twice, with the same value"), "remove one of them")
        } else {
            (
                format!("`{name}` is given twice, and only this later value counts"),
                "remove or rename one of them, or join their values",
            )
        };
        // Nobody can mend the game's own files.
        let severity = if is_harmless || plan.owner(file) == "game" { Severity::Note } else { Severity::Warning };
        let [first, second] = [earlier, later].map(|at| source.locate(catalog.display(&file.supply), at.key));
        let problem = Diagnostic::new(severity, Code::DuplicateKey, message).with_help(help).in_mod(plan.owner(file));
        problem.at(second).with_related("this value is dropped", None, Some(first))
    };
    let mut found: Vec<_> = search.found.into_iter().map(describe).collect();
    found.sort_by_key(|problem| problem.severity);
    found.truncate(DUPLICATES_SHOWN);
    found
}

/// One finding for each mod and setting, at the first patch that asks for it.
pub fn unset_settings(plan: &Plan) -> Vec<Diagnostic> {
    let mut skipped = BTreeMap::<_, (EditId, usize)>::new();
    for (id, edit) in plan.edits() {
        if let Status::Skipped(Skip::Unset { setting }) = edit.status {
            skipped.entry((plan.owner(plan.script(id).asset.file), setting)).or_insert((id, 0)).1 += 1;
        }
    }
    let given: AHashMap<_, _> = plan.workspace.world.settings.keys().map(|key| (key.to_lowercase(), key)).collect();
    let describe = |((owner, setting), (first, count)): ((&str, &str), (EditId, usize))| {
        let patches = if count == 1 { "this patch is".to_owned() } else { format!("{count} patches are") };
        let message = format!("{patches} skipped, because the world setting `{setting}` is not set");
        let problem = match given.get(&setting.to_lowercase()) {
            Some(key) => Diagnostic::warning(Code::UnsetSetting, message)
                .with_help(format!("the pack sets `{key}`, but capitals count; spell it `{setting}`")),
            None => Diagnostic::note(Code::UnsetSetting, message).with_help(format!(
                "if your world or a mod's code sets it, add `{setting} = VALUE` under [world-config] in the manifest"
            )),
        };
        problem
            .with_cause(Cause::UnsetSetting(setting.to_owned()))
            .in_mod(owner)
            .at(plan.locate_edit(first, Field::Condition))
    };
    // A save has all of its world's settings, so one that it lacks is simply off.
    let is_unknown = |problem: &Diagnostic| problem.severity != Severity::Note || !plan.workspace.world.is_complete;
    skipped.into_iter().map(describe).filter(is_unknown).collect()
}
