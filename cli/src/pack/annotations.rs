//! Findings in the forms that a mod author's CI shows beside the lines at fault.

use std::collections::BTreeSet;
use std::fmt::Write;

use packmill::pack::Finding;
use packmill::{Diagnostic, Location, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::console::printable;

const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn words(found: &Diagnostic) -> String {
    found.help.as_ref().map_or_else(|| found.message.clone(), |help| format!("{}\nhelp: {help}", found.message))
}

/// Both forms want a path from the top of the repository, where CI runs.
fn from_here(file: &str) -> &str {
    let here = std::env::current_dir().unwrap_or_default();
    let relative = std::path::Path::new(file).strip_prefix(here).ok().and_then(|path| path.to_str());
    relative.unwrap_or(file).trim_start_matches("./")
}

/// A workflow command of GitHub Actions.
pub fn github(found: &Diagnostic) -> String {
    let text =
        |text: &str| text.split('\n').map(|line| printable(line).replace('%', "%25")).collect::<Vec<_>>().join("%0A");
    let property = |value: &str| text(value).replace(':', "%3A").replace(',', "%2C");
    let level = match found.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "notice",
    };
    let mut line = format!("::{level} ");
    if let Some(at) = &found.location {
        let _ = write!(line, "file={},", property(from_here(&at.file)));
        for (name, number) in [("line", at.line), ("col", at.column)] {
            line.extend(number.map(|number| format!("{name}={number},")));
        }
    }
    format!("{line}title={}::{}", found.code, text(&words(found)))
}

/// A SARIF 2.1.0 log.
pub fn sarif(findings: &[Finding]) -> Value {
    let codes: BTreeSet<_> = findings.iter().map(|finding| finding.diagnostic.code.as_str()).collect();
    let rules: Vec<_> = codes.iter().map(|code| json!({ "id": code })).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "packmill", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "results": findings.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn result(finding: &Finding) -> Value {
    let found = &finding.diagnostic;
    let related = found.related.iter().enumerate().filter_map(|(id, other)| {
        let mut place = place(other.location.as_ref()?);
        place["id"] = json!(id);
        place["message"] = json!({ "text": other.message });
        Some(place)
    });
    json!({
        "ruleId": found.code,
        "level": found.severity,
        "message": { "text": words(found) },
        "locations": found.location.iter().map(place).collect::<Vec<_>>(),
        "relatedLocations": related.collect::<Vec<_>>(),
        "partialFingerprints": { "accept/v1": finding.accept },
        "properties": { "mod": found.mod_id, "target": found.target },
    })
}

fn place(at: &Location) -> Value {
    let uri = utf8_percent_encode(from_here(&at.file), NOT_IN_A_PATH).to_string();
    let mut place = json!({ "physicalLocation": { "artifactLocation": { "uri": uri } } });
    if let Some(line) = at.line {
        place["physicalLocation"]["region"] = json!({ "startLine": line, "startColumn": at.column.unwrap_or(1) });
    }
    place
}
