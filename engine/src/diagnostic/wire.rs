//! The JSON form of a problem. It has types of its own, so that the library's may change while this stays.

use serde::{Serialize, Serializer};

use super::{Cause, Code, Diagnostic, Location, Related, Severity};

#[derive(Serialize)]
#[serde(tag = "type", rename = "diagnostic")]
struct DiagnosticLine<'d> {
    severity: Severity,
    code: Code,
    message: &'d str,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'d str>,
    #[serde(rename = "mod", skip_serializing_if = "Option::is_none")]
    mod_id: Option<&'d str>,
    #[serde(flatten)]
    location: Option<&'d Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'d str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    absent_mod: Option<&'d str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    other_mod: Option<&'d str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    correction: Option<&'d str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    assumed_setting: Option<&'d str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    codes: &'d [String],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    harmless: bool,
    related: &'d [Related],
}

#[derive(Serialize)]
struct RelatedKeys<'d> {
    message: &'d str,
    #[serde(rename = "mod", skip_serializing_if = "Option::is_none")]
    mod_id: Option<&'d str>,
    #[serde(flatten)]
    location: Option<&'d Location>,
}

#[derive(Serialize)]
struct LocationKeys<'d> {
    file: &'d str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let line = DiagnosticLine {
            severity: self.severity,
            code: self.code,
            message: &self.message,
            help: self.help.as_deref(),
            mod_id: self.mod_id.as_deref(),
            location: self.location.as_ref(),
            target: self.target.as_deref(),
            cause: self.cause.as_ref().map(Cause::to_string),
            absent_mod: self.absent_mod(),
            other_mod: self.facts.other_mod.as_deref(),
            correction: self.facts.correction.as_ref().map(|correction| &*correction.text),
            assumed_setting: self.facts.assumed_setting.as_deref(),
            codes: &self.facts.codes,
            harmless: self.facts.is_harmless,
            related: &self.related,
        };
        line.serialize(serializer)
    }
}

impl Serialize for Related {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RelatedKeys { message: &self.message, mod_id: self.mod_id.as_deref(), location: self.location.as_ref() }
            .serialize(serializer)
    }
}

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        LocationKeys { file: &self.file, line: self.line, column: self.column }.serialize(serializer)
    }
}
