//! Says what a modifier entry changed, what it missed, or why it changes nothing.

use bumpalo::Bump;

use crate::diagnostic::Code;
use crate::edit::modifier::{self, Modifier};
use crate::edit::{Coverage, Field, Remark};
use crate::pack::catalog::File;
use crate::pack::plan::{EditId, Plan};
use crate::pack::replay::Replay;

/// Files that are read again in search of a misspelt key.
const FILES_SEARCHED: usize = 8;

pub fn summarise(plan: &Plan, id: EditId, files: &[&File], coverage: Option<&Coverage>) -> Vec<Remark> {
    let Some(entry) = plan.edit(id).modifier() else { return Vec::new() };
    let index = plan.edit(id).index;
    let coverage = coverage.cloned().unwrap_or_default();
    let mut remarks = Vec::new();
    if coverage.changed == 0 {
        remarks.push(no_effect(plan, id, entry, files));
    } else if entry.watched.is_some() {
        let (values, files) = (counted(coverage.changed, "value"), counted(coverage.files_changed, "file"));
        let message = format!("entry {index} changes {values} in {files}");
        remarks.push(Remark::note(
            Code::ValuesChanged,
            Field::Value,
            message,
            "`packmill diff --modifiers FILE` shows what a list changes",
        ));
    }
    if let Some(first) = coverage.unfit.first {
        let count = counted(coverage.unfit.count, "selected value");
        let message = format!("entry {index} does not fit {count}, which it leaves alone, such as {first}");
        let help = "narrow `select`, or lead it on to the numbers inside, as `$..satietyByType.*` does";
        remarks.push(Remark::warning(Code::UnfitMatch, Field::Value, message, help));
    }
    if let (Some(first), Some(keys @ [key, ..])) = (coverage.missed.first, entry.watched.as_deref()) {
        let names: Vec<_> = keys.iter().map(|key| format!("`{}`", key.name)).collect();
        let count = counted(coverage.missed.count, "other value");
        let names = names.join(" or ");
        let message = format!("entry {index} does not reach {count} of {names} in its files, such as {first}");
        let help = format!(
            "to reach one key everywhere, give the operator alone as `modifier`, with \"select\": [\"$..{0}\", \
             \"$..{0}ByType.*\"]; add each spelling of the key to that list",
            key.name
        );
        remarks.push(Remark::warning(Code::UnreachedKey, Field::Value, message, help));
    }
    remarks
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn no_effect(plan: &Plan, id: EditId, entry: &Modifier, files: &[&File]) -> Remark {
    let is_written = |file: &&File| plan.assets.output_path(file).is_some();
    let (field, reason, help) = if files.is_empty() {
        let reason = format!("its pattern matches no file of the domain `{}`", entry.domain);
        let help = "a pattern must match the whole output path, as `attributes/*` or `assets/*/entities/*` do";
        (Field::File, reason, help.to_owned())
    } else if !files.iter().any(is_written) {
        (
            Field::File,
            "every file that it matches is replaced by a later one".to_owned(),
            "use the domain `all`".to_owned(),
        )
    } else {
        let step = files.len().div_ceil(FILES_SEARCHED);
        let help = files.iter().step_by(step).find_map(|file| misspelt_key(plan, entry, file));
        let help = help
            .unwrap_or_else(|| "compare the keys with one of those files; a modifier never creates keys".to_owned());
        (
            Field::Value,
            format!("in the {} matching files, its keys lead to no value that it would change", files.len()),
            help,
        )
    };
    let message = format!("entry {} changes nothing: {reason}", plan.edit(id).index);
    Remark::warning(Code::NoEffect, field, message, help)
}

fn misspelt_key(plan: &Plan, entry: &Modifier, file: &File) -> Option<String> {
    let arena = Bump::new();
    let text = plan.workspace.catalog.read(file, &arena).ok()?.text(&arena);
    let replay = Replay::parse(plan, file, text, &arena, ()).ok()?;
    let (written, meant) =
        modifier::near_miss(entry.template.as_ref().filter(|_| entry.select.is_empty())?, &replay.editor.root)?;
    Some(format!("is `{written}` meant to be `{meant}`?"))
}
