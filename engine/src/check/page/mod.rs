//! A diagnosis or a difference as one web page that needs nothing else.
//!
//! The page gets its data as JSON and shows each text through `textContent`, so nothing from a mod is ever markup.

use ahash::AHashMap;
use serde_json::{Value, json};

use super::accept::name_in_mod;
use super::subject::Subject;
use super::{Diagnosis, Difference, JsonText};
use crate::diagnostic::{Code, Diagnostic, Location, Severity};

/// The changed values that a page lists, and the characters that it holds of each.
const CHANGES_LISTED: usize = 20_000;
const VALUE_WIDTH: usize = 2_000;
const SCRIPT: &str = concat!(include_str!("elements.js"), include_str!("cards.js"), include_str!("filters.js"));

impl Diagnosis {
    /// One self-contained HTML page, with the verdicts, and the findings to search and filter.
    pub fn to_html(&self) -> String {
        let subject = &self.subject;
        let mut findings = findings_data(self.findings.iter().map(|finding| &finding.diagnostic), subject);
        for (data, finding) in findings.iter_mut().zip(&self.findings) {
            data["accept"] = json!(finding.accept);
            data["side"] = json!(finding.side);
        }
        let verdicts = self.verdicts.iter().map(|verdict| {
            json!({ "mod": verdict.mod_id, "verdict": verdict.rating, "advice": subject.folders.hide(&verdict.advice) })
        });
        let tile = |label: &str, severity| json!([label, self.count(severity), severity, { "severity": severity }]);
        let mut totals =
            vec![tile("errors", Severity::Error), tile("warnings", Severity::Warning), tile("notes", Severity::Note)];
        totals.extend((self.accepted > 0).then(|| json!(["accepted", self.accepted])));
        let mut data = match &subject.only_mod {
            Some(id) => json!({
                "title": format!("What is wrong with {id}"),
                "scope": format!("This page covers only the mod {id}. The rest of the pack may have other problems."),
            }),
            None => {
                totals.extend([json!(["edits applied", self.summary.applied]), json!(["failed", self.summary.failed])]);
                json!({ "title": "What the game will make of this pack" })
            }
        };
        data["totals"] = totals.into();
        data["findings"] = findings.into();
        data["verdicts"] = verdicts.collect();
        data["changes"] = json!([]);
        page(subject, data)
    }
}

impl Difference {
    /// One self-contained HTML page, with the findings and the changed values to search and filter.
    pub fn to_html(&self) -> String {
        let changes = self.changes.iter().take(CHANGES_LISTED).map(|change| {
            let shown = |value: &Option<JsonText>| value.as_ref().map(|value| value.preview(VALUE_WIDTH));
            json!([change.target, change.pointer, change.change, shown(&change.before), shown(&change.after)])
        });
        let tile = |label: &str, code, tone: Severity| json!([label, self.count(code), tone, { "code": code }]);
        let data = json!({
            "title": "What this update changes",
            "totals": [
                tile("newly failing", Code::NewlyFailing, Severity::Error),
                tile("retargeted", Code::Retargeted, Severity::Warning),
                tile("newly working", Code::NewlyWorking, Severity::Note),
                ["values change", self.changes.len(), "", { "code": "changed value" }],
                ["failed before", self.before.failed],
                ["fail after", self.after.failed],
            ],
            "findings": findings_data(&self.diagnostics, &self.subject),
            "verdicts": [],
            "changes": changes.collect::<Vec<_>>(),
            "unlisted": self.changes.len().saturating_sub(CHANGES_LISTED),
        });
        page(&self.subject, data)
    }
}

/// Findings of one mod with one cause get one number, by which the page groups them.
fn findings_data<'d>(findings: impl IntoIterator<Item = &'d Diagnostic>, subject: &Subject) -> Vec<Value> {
    let mut causes = AHashMap::new();
    let describe = |found: &'d Diagnostic| {
        let related = found
            .related
            .iter()
            .map(|other| party(other.mod_id.as_deref(), &other.message, other.location.as_ref(), subject));
        let next = causes.len();
        let mut data = party(found.mod_id.as_deref(), &found.message, found.location.as_ref(), subject);
        data["cause"] = json!(*causes.entry((&found.mod_id, found.severity, found.root_cause())).or_insert(next));
        data["severity"] = json!(found.severity);
        data["code"] = json!(found.code);
        data["help"] = json!(found.help.as_ref().map(|help| subject.folders.hide(help)));
        data["harmless"] = json!(found.facts.is_harmless || found.severity == Severity::Note);
        data["other"] = json!(found.facts.other_mod);
        data["related"] = related.collect();
        data
    };
    findings.into_iter().map(describe).collect()
}

/// Paths start at the mod's top: the page is made to be sent on, and the rest would give away a user's name.
fn party(mod_id: Option<&str>, message: &str, location: Option<&Location>, subject: &Subject) -> Value {
    let excerpt = location.and_then(|at| at.excerpt.as_ref()).map(|excerpt| {
        let (text, span) = (&excerpt.text, &excerpt.span);
        [text[..span.start].trim_start(), &text[span.clone()], &text[span.end..]]
    });
    json!({
        "mod": mod_id,
        "message": subject.folders.hide(message),
        "file": location.map(|at| name_in_mod(&subject.folders.hide(&at.file)).to_owned()),
        "line": location.and_then(|at| at.line),
        "column": location.and_then(|at| at.column),
        "excerpt": excerpt,
    })
}

fn page(subject: &Subject, mut data: Value) -> String {
    data["about"] = json!(subject.about);
    data["versions"] = json!(subject.versions);
    data["editors"] = json!(subject.editors);
    data["signature"] = json!(subject.signature);
    // With no `<` in it, nothing can end the script element early.
    let data = data.to_string().replace('<', "\\u003c");
    format!(include_str!("page.html"), style = include_str!("page.css"), script = SCRIPT, data = data)
}
