//! Turns a phase's modifier entries into scripts, and finds the files that each pattern matches.

mod candidates;
mod master;
mod summary;

use rayon::prelude::*;

pub(super) use summary::summarise;

use self::candidates::Candidates;
use self::master::Control;
use crate::diagnostic::{Code, Diagnostic, Result, nearest};
use crate::edit::jpath::JPath;
use crate::edit::modifier::{Modifier, Pattern, watched_keys};
use crate::json::Value;
use crate::pack::Phase;
use crate::pack::catalog::{File, Role};
use crate::pack::category::split_asset;
use crate::pack::plan::{Action, Asset, Edit, Plan, Script, Status};
use crate::pack::source::digest;

const DOMAINS: [&str; 3] = ["default", "custom", "all"];

pub(super) fn add(plan: &mut Plan, phase: Phase) -> Result<()> {
    let (scripts, mut problems) = read(plan, phase)?;
    plan.problems.append(&mut problems);
    for script in scripts {
        plan.add(script);
    }
    Ok(())
}

fn read<'w>(plan: &Plan<'w>, phase: Phase) -> Result<(Vec<Script<'w>>, Vec<Diagnostic>)> {
    let (mut scripts, mut problems) = (Vec::new(), Vec::new());
    let candidates = Candidates::new(&plan.assets);
    for list in master::lists(plan, phase, &mut problems)? {
        let entries = list.value.as_array().ok_or_else(|| {
            let problem = Diagnostic::error(
                Code::BadMasterConfig,
                format!("a list of modifiers must be an array, not {}", list.value.kind()),
            );
            list.blame(problem.with_help("put [ ] around the entries"), &list.value, "")
        })?;
        let read_entry = |(index, entry)| {
            let mut problems = Vec::new();
            edits_of(plan, &candidates, &list, index, entry, &mut problems).map(|edit| (edit, problems))
        };
        let mut edits = Vec::new();
        for result in entries.par_iter().enumerate().map(read_entry).collect::<Vec<_>>() {
            let (edit, mut found) = result?;
            edits.extend(edit);
            problems.append(&mut found);
        }
        if !edits.is_empty() {
            scripts.push(Script { edits, ..list.script });
        }
    }
    // The lists are read again in each phase, because patches may edit them; one round of warnings is enough.
    problems.retain(|_| phase == Phase::Normal);
    Ok((scripts, problems))
}

/// One edit, and one more for each file in which it spares values. None if it does not run in the list's phase.
fn edits_of<'w>(
    plan: &Plan<'w>,
    candidates: &Candidates<'_, 'w>,
    list: &Control<'_, 'w>,
    index: usize,
    entry: &Value<'w>,
    problems: &mut Vec<Diagnostic>,
) -> Result<Vec<Edit<'w>>> {
    let whose = format!("entry {index}");
    let refuse = |message: String, help: &str, key| {
        list.blame(Diagnostic::error(Code::BadModifier, message).with_help(help), entry, key)
    };
    if entry.as_object().is_none() {
        return Err(refuse(
            format!("{whose} is {}", entry.kind()),
            "each entry is an object with `domain`, `pattern` and `modifier`",
            "",
        )
        .into());
    }
    let domain = list.required_text(entry, "domain", &whose, "all")?;
    if !DOMAINS.contains(&domain) {
        let help = nearest(domain, DOMAINS)
            .map_or("use default, custom or all".to_owned(), |meant| format!("did you mean \"{meant}\"?"));
        let warning =
            Diagnostic::warning(Code::UnknownDomain, format!("{whose} is skipped: there is no domain \"{domain}\""));
        problems.push(list.blame(warning.with_help(help), entry, "domain"));
        return Ok(Vec::new());
    }
    problems.extend(list.misspelt(entry, "phase"));
    let phase = entry.get("phase").map_or(Ok("normal"), |_| list.required_text(entry, "phase", &whose, "normal"))?;
    let phase = Phase::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(phase)).ok_or_else(|| {
        refuse(format!("{whose} has the unknown phase \"{phase}\""), "use pre, normal or post", "phase")
    })?;
    if phase != list.script.phase {
        return Ok(Vec::new());
    }
    let pattern = list.required_text(entry, "pattern", &whose, "*.json")?;
    let compiled = Pattern::compile(pattern).map_err(|problem| {
        let help = "a pattern is a regular expression in which * is any text; write a choice as (cow|pig)";
        refuse(format!("the pattern of {whose} is invalid: {problem}"), help, "pattern")
    })?;
    let files = matching_files(plan, candidates, &compiled, domain);
    let template = entry.get("modifier").cloned();
    if template.is_none() && !files.is_empty() {
        let written = master::misspelling(entry, "modifier");
        let help =
            written.map_or("add \"modifier\": { … }".to_owned(), |key| format!("is `{key}` meant to be `modifier`?"));
        return Err(refuse(format!("{whose} has no `modifier`"), &help, written.unwrap_or("modifier")).into());
    }
    problems.extend(list.misspelt(entry, "select"));
    let lower = |files: &[&'w File], spared| {
        let select = queries(entry.get("select")).map_err(|(problem, help)| {
            refuse(format!("the `select` of {whose} is invalid: {problem}"), help, "select")
        })?;
        let digest =
            digest(format!("{template:?} {:?} {spared:?} {}", entry.get("select"), list.is_shipped).as_bytes());
        let modifier = Modifier {
            domain,
            pattern,
            template: template.clone(),
            watched: template.as_ref().filter(|_| !list.is_shipped).map(|template| watched_keys(template, &select)),
            select,
            spared,
            pattern_span: list.script.source.span_of(pattern).unwrap_or_else(|| list.span(entry, "pattern")),
            template_span: list.span(entry, "modifier"),
        };
        let status = Status::Aimed { files: plan.workspace.arena().alloc_slice_copy(files), missing: &[] };
        Ok(Edit { index, action: Action::Modifier(modifier), status, assumed: None, digest })
    };
    let spared = |file| plan.workspace.pack.overlay.spared.get(plan.assets.real_path(file));
    let (apart, together): (Vec<_>, Vec<_>) = files.into_iter().partition(|&file| spared(file).is_some());
    [lower(&together, None)].into_iter().chain(apart.into_iter().map(|file| lower(&[file], spared(file)))).collect()
}

/// The error is a problem and its help.
fn queries(select: Option<&Value>) -> Result<Vec<JPath>, (String, &'static str)> {
    let Some(select) = select else { return Ok(Vec::new()) };
    let compile = |written: &Value| {
        let help = "write a JPath such as \"$..satiety\", or a list of them";
        let text = written.as_str().filter(|text| !text.is_empty());
        let text = text.ok_or_else(|| (format!("{} is no query", written.preview(40)), help))?;
        JPath::compile(text).map_err(|error| (error.message, error.help))
    };
    let list = select.as_array().filter(|list| !list.is_empty());
    list.unwrap_or(std::slice::from_ref(select)).iter().map(compile).collect()
}

/// Replaced documents are among them: an entry has no effect there, but its errors count.
fn matching_files<'w>(
    plan: &Plan<'w>,
    candidates: &Candidates<'_, 'w>,
    pattern: &Pattern,
    domain: &str,
) -> Vec<&'w File> {
    let (catalog, hidden) = (&plan.workspace.catalog, &plan.workspace.hidden_documents);
    // Patch files are instructions, not content, so only a pattern that names their folders reaches them.
    let is_content = |path| {
        let category = split_asset(path).and_then(|(_, rest)| rest.split('/').next());
        category.is_none_or(|name| !(name.ends_with("patches") || name == "compatibility") || pattern.mentions(name))
    };
    let visible = candidates.of(pattern).into_iter().filter(|&Asset { path, file }| {
        path.ends_with(".json") && pattern.matches(path) && is_content(path) && plan.assets.real_path(file) == path
    });
    let files = visible
        .map(|asset| asset.file)
        .chain(hidden.iter().filter(|file| pattern.matches(&file.path) && !catalog.is_replaced_by_join(file)));
    let is_in_domain = |file: &File| domain == "all" || (domain == "default") == catalog.source(file).kind.is_default();
    files.filter(|file| matches!(catalog.role(file), Role::Asset | Role::Document) && is_in_domain(file)).collect()
}
