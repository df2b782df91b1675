//! A diagnosis or a difference as one web page that needs nothing else.
//!
//! The page gets its data as JSON and shows each text through `textContent`, so nothing from a mod is ever markup.

use serde_json::{Value, json};

use super::folders::Folders;
use super::{Diagnosis, Difference, JsonText};
use crate::diagnostic::{Code, Diagnostic, Location, Severity};
use crate::pack::Summary;

/// The changed values that a page lists, and the characters that it shows of each.
const CHANGES_LISTED: usize = 20_000;
const VALUE_WIDTH: usize = 200;

impl Diagnosis {
    /// One self-contained HTML page, with the findings to search and filter.
    pub fn to_html(&self) -> String {
        let findings = self.findings.iter().map(|finding| {
            let mut shown = finding_data(&finding.diagnostic, &self.folders);
            (shown["accept"], shown["absent"]) = (json!(finding.accept), json!(finding.diagnostic.absent_mod()));
            shown
        });
        let totals = json!([
            ["errors", self.count(Severity::Error), "error"],
            ["warnings", self.count(Severity::Warning), "warning"],
            ["notes", self.count(Severity::Note), "note"],
            ["accepted", self.accepted],
            ["edits applied", self.summary.applied],
            ["failed", self.summary.failed],
            ["skipped", self.summary.skipped],
        ]);
        page("What is wrong with this pack", &self.summary, totals, findings.collect(), Vec::new())
    }
}

impl Difference {
    /// One self-contained HTML page, with the findings and the changed values to search and filter.
    pub fn to_html(&self) -> String {
        let changes = self.changes.iter().take(CHANGES_LISTED).map(|change| {
            let shown = |value: &Option<JsonText>| value.as_ref().map(|value| value.preview(VALUE_WIDTH));
            json!([change.target, change.pointer, change.change, shown(&change.before), shown(&change.after)])
        });
        let totals = json!([
            ["newly failing", self.count(Code::NewlyFailing), "error"],
            [Code::Retargeted, self.count(Code::Retargeted), "warning"],
            ["newly working", self.count(Code::NewlyWorking), "note"],
            ["values change", self.changes.len()],
            ["failed before", self.before.failed],
            ["fail after", self.after.failed],
        ]);
        page(
            "What this update changes",
            &self.after,
            totals,
            self.diagnostics.iter().map(|found| finding_data(found, &self.folders)).collect(),
            changes.collect(),
        )
    }
}

fn finding_data(found: &Diagnostic, folders: &Folders) -> Value {
    let related = found
        .related
        .iter()
        .map(|other| side_data(other.mod_id.as_deref(), &other.message, other.location.as_ref(), folders));
    let mut data = side_data(found.mod_id.as_deref(), &found.message, found.location.as_ref(), folders);
    (data["severity"], data["code"], data["help"]) =
        (json!(found.severity), json!(found.code), json!(found.help.as_ref().map(|help| folders.hide(help))));
    data["related"] = related.collect();
    data
}

/// Paths start at the mod's top: the page is made to be sent on, and the rest would give away a user's name.
fn side_data(mod_id: Option<&str>, message: &str, location: Option<&Location>, folders: &Folders) -> Value {
    let excerpt = location.and_then(|at| at.excerpt.as_ref()).map(|excerpt| {
        let (text, span) = (&excerpt.text, &excerpt.span);
        [text[..span.start].trim_start(), &text[span.clone()], &text[span.end..]]
    });
    let (file, line) = (
        location.map(|at| super::accept::name_in_mod(&folders.hide(&at.file)).to_owned()),
        location.and_then(|at| at.line),
    );
    json!({ "mod": mod_id, "message": folders.hide(message), "file": file, "line": line, "excerpt": excerpt })
}

fn page(title: &str, summary: &Summary, totals: Value, findings: Vec<Value>, changes: Vec<Value>) -> String {
    let about = format!("packmill {} · {} loader · {} side", env!("CARGO_PKG_VERSION"), summary.loader, summary.side);
    let mut data = json!({ "title": title, "about": about, "mods": summary.mods });
    (data["totals"], data["findings"], data["changes"]) = (totals, findings.into(), changes.into());
    // With no `<` in it, nothing can end the script element early.
    let data = data.to_string().replace('<', "\\u003c");
    format!(include_str!("page.html"), style = include_str!("page.css"), script = include_str!("page.js"), data = data)
}
