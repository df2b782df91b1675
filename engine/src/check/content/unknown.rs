//! A reference to something that does not exist.

use super::authors::Culprit;
use super::cure::{Cure, applicability};
use super::gathered::LANDFORMS;
use super::usage::{Consequence, Loss, consequence, is_resolved_at_start};
use super::writer::Writer;
use crate::check::known_mods::is_base;
use crate::check::listed;
use crate::diagnostic::{Applicability, Code, Diagnostic, Fix, Location, Replacement, Severity};
use crate::json::{self, Style, Value};
use crate::registry::references::{ClassField, Miss, Usage, Wanted};
use crate::registry::{Class, Reason, split_code};

/// The codes that a message spells out.
const CODES_SHOWN: usize = 3;
/// The codes of one place whose past is looked into.
const CODES_TRACED: usize = 200;
/// The other mods that one finding names.
const MODS_NAMED: usize = 3;

/// Another mod's part in a finding.
struct Involvement<'a> {
    culprit: Culprit<'a>,
    role: Role<'a>,
}

enum Role<'a> {
    Removes(String),
    /// It adds the state for which the reference fails.
    Adds(&'a str),
    SetsClass,
}

impl<'a> Writer<'_, 'a> {
    /// `location` is given if the file has no patches and the line is known.
    pub fn unknown_code(&mut self, miss: &Miss<'a>, location: Option<Location>) -> Diagnostic {
        let code = if miss.wanted == Wanted::Asset { Code::MissingAsset } else { Code::UnknownCode };
        let blank = Diagnostic::warning(code, "");
        let mut finding = match location.zip(self.documents.find(miss.place.asset)) {
            Some((at, asset)) => {
                blank.at(at).in_mod(self.documents.plan.owner(asset.file)).with_target(miss.place.asset)
            }
            None => self.authors.blame(&miss.place, blank),
        };
        let writer = finding.mod_id.clone().unwrap_or_default();
        let domain = split_code(&miss.unknown[0].code).0;
        let mut cure = self.cures.find(miss, self.domains.absence(domain));
        let others = self.involvements(miss, &cure, &writer);
        if let Some(taker) = others.iter().find(|one| matches!(one.role, Role::Removes(_))) {
            cure = cure.once_taken_by(taker.culprit.mod_id);
        }
        let code_mod = self.domains.code_mod(domain).filter(|_| !miss.wanted.classes().is_empty());
        let consequence = consequence(miss.usage, miss.is_partial);
        let is_for_absent_mod = matches!(cure, Cure::AbsentMod(_))
            && miss.unknown.iter().all(|unknown| split_code(&unknown.code).0 == domain);
        let is_the_games_own = is_base(&writer) && others.is_empty();
        finding.severity = match consequence.loss {
            _ if miss.usage == Usage::LooseSchematic => Severity::Note,
            _ if is_the_games_own && !is_resolved_at_start(miss.usage) => Severity::Note,
            Loss::Real if code_mod.is_none() && !(miss.is_partial || is_for_absent_mod || is_the_games_own) => {
                Severity::Error
            }
            _ => Severity::Warning,
        };
        finding.message = message(miss, &consequence, code_mod, &others);
        finding.fix = self.fix(miss, &cure, &finding).map(Box::new);
        finding = finding.with_help(cure.advice(miss)).with_codes(miss.unknown.iter().map(|unknown| &unknown.code));
        if consequence.loss == Loss::None || is_for_absent_mod {
            finding = finding.harmless();
        }
        finding = self.with_others(finding, others, &cure);
        match cure {
            Cure::AbsentMod(cause) if is_for_absent_mod => finding.with_cause(cause),
            _ if miss.unknown.len() == 1 => {
                finding.with_cause(format!("there is no {} `{}`", noun(miss.wanted), miss.unknown[0].code))
            }
            _ => finding,
        }
    }

    fn with_others(&mut self, mut finding: Diagnostic, others: Vec<Involvement>, cure: &Cure<'a>) -> Diagnostic {
        if let Cure::SwitchedOff { reason: Reason::Skipped(at) | Reason::NotAllowed(at) | Reason::Disabled(at), .. } =
            cure
            && others.is_empty()
            && let Some(Culprit { mod_id, location }) = self.authors.writer(at)
        {
            return finding.with_related("this switches it off", Some(mod_id), Some(location));
        }
        let writer = finding.mod_id.clone().unwrap_or_default();
        let is_at_fault = |one: &&Involvement| {
            one.culprit.mod_id != writer && (matches!(one.role, Role::Removes(_)) || is_base(&writer))
        };
        if let Some(one) = others.iter().find(is_at_fault) {
            finding = finding.with_other_mod(one.culprit.mod_id);
        }
        others.into_iter().fold(finding, |finding, Involvement { culprit, role }| {
            let message = match role {
                Role::Removes(code) => format!("this takes `{code}` away"),
                Role::Adds(state) => format!("this adds the variant `{state}`"),
                Role::SetsClass => "this sets the stack's type".to_owned(),
            };
            finding.with_related(message, Some(culprit.mod_id), Some(culprit.location))
        })
    }

    fn involvements(&mut self, miss: &Miss<'a>, cure: &Cure, writer: &str) -> Vec<Involvement<'a>> {
        let mut found = Vec::new();
        let mut add = |culprit: Culprit<'a>, role| {
            let is_new = !found.iter().any(|known: &Involvement| known.culprit.mod_id == culprit.mod_id);
            if is_new && !is_base(culprit.mod_id) && found.len() < MODS_NAMED {
                found.push(Involvement { culprit, role });
            }
        };
        if let (Cure::OtherClass { .. }, ClassField::Written(place)) = (cure, &miss.class_field)
            && let Some(culprit) = self.authors.writer(place).filter(|culprit| culprit.mod_id != writer)
        {
            add(culprit, Role::SetsClass);
        }
        for unknown in miss.unknown.iter().take(CODES_TRACED) {
            if let Some(culprit) = self.taker(miss.wanted, &unknown.code) {
                add(culprit, Role::Removes(unknown.code.clone()));
            } else if let Some(source) = unknown.source.filter(|_| miss.is_partial) {
                for (state, culprit) in self.writers_of_states(&unknown.code, source) {
                    if culprit.mod_id != writer {
                        add(culprit, Role::Adds(state));
                    }
                }
            }
        }
        found
    }

    pub fn taker(&mut self, wanted: Wanted, code: &str) -> Option<Culprit<'a>> {
        if wanted == Wanted::Landform {
            return self.history.taker_of_entry(LANDFORMS, split_code(code).1);
        }
        wanted
            .classes()
            .iter()
            .find_map(|&class| self.history.taker(class, code).or_else(|| self.taker_through_parent(class, code)))
    }

    /// A patch on a file that the type inherits from does not show in the history of the type's own file.
    fn taker_through_parent(&mut self, class: Class, code: &str) -> Option<Culprit<'a>> {
        let absence = self.registry.why_missing(class, code)?;
        let (Reason::Skipped(place) | Reason::NotAllowed(place) | Reason::Disabled(place)) = absence.reason else {
            return None;
        };
        let is_inherited = place.asset != self.registry.types[absence.type_index as usize].asset;
        let id = is_inherited.then(|| self.authors.of(place.asset)?.last_editor(&place.steps))??;
        Some(Culprit::of_edit(self.documents.plan, id))
    }

    pub fn fix(&mut self, miss: &Miss<'a>, cure: &Cure, finding: &Diagnostic) -> Option<Fix> {
        let at = finding.location.as_ref().filter(|at| underlines(at, &miss.written))?;
        let &Cure::OtherClass { class, is_sure } = cure else {
            let (text, applicability) = cure.new_text(miss)?;
            return Some(replace(at.span.clone()?, quoted(&text), applicability, format!("write `{text}`")));
        };
        let (span, text) = match &miss.class_field {
            ClassField::Written(place) => {
                let other = if class == Class::Block { "item" } else { "block" };
                let written = self.authors.writer(place)?.location;
                (
                    written.span.clone().filter(|_| written.file == at.file && underlines(&written, other))?,
                    quoted(class.name()),
                )
            }
            _ => {
                let key = self.authors.of(miss.place.asset)?.blame_key(&miss.place.steps, finding.clone()).location?;
                let start = key.span.as_ref().filter(|_| underlines(&key, "code"))?.start;
                (start..start, format!("\"type\": \"{class}\", "))
            }
        };
        Some(replace(span, text, applicability(is_sure), format!("make the stack's type `{class}`")))
    }
}

/// Whether the underlined text is `text`, in quotes or not. It is not where a query or a setting made the value.
pub fn underlines(location: &Location, text: &str) -> bool {
    let underlined = location.excerpt.as_ref().map(|excerpt| &excerpt.text[excerpt.span.clone()]);
    underlined.is_some_and(|underlined| underlined.trim_matches(['"', '\'']).eq_ignore_ascii_case(text))
}

pub fn quoted(text: &str) -> String {
    let mut bytes = Vec::new();
    json::write(&Value::String(text), Style::Compact, &mut bytes);
    String::from_utf8_lossy(&bytes).trim_end().to_owned()
}

pub fn replace(span: std::ops::Range<usize>, text: String, applicability: Applicability, message: String) -> Fix {
    Fix { applicability, message, replacements: vec![Replacement { span, text }] }
}

fn noun(wanted: Wanted) -> &'static str {
    match wanted {
        Wanted::Code(class) => class.name(),
        Wanted::BlockOrItem => "code",
        Wanted::Landform => "landform",
        Wanted::Asset => "file",
    }
}

/// "`a`, `b`, `c` and 4 more".
pub fn some_of<'c>(codes: impl ExactSizeIterator<Item = &'c str>) -> String {
    match codes.len().checked_sub(CODES_SHOWN) {
        None | Some(0) => listed(codes),
        Some(more) => {
            let shown: Vec<_> = codes.take(CODES_SHOWN).map(|code| format!("`{code}`")).collect();
            format!("{} and {more} more", shown.join(", "))
        }
    }
}

fn message(miss: &Miss, consequence: &Consequence, code_mod: Option<&str>, others: &[Involvement]) -> String {
    let Consequence { subject, effect, .. } = consequence;
    let noun = noun(miss.wanted);
    let codes = some_of(miss.unknown.iter().map(|unknown| &*unknown.code));
    let takers = others.iter().filter(|one| matches!(one.role, Role::Removes(_)));
    let takers = listed(takers.map(|one| one.culprit.mod_id));
    let (missing, them) = match miss.unknown.len() {
        1 => (format!("the {noun} {codes}, which does not exist"), "it"),
        count => (format!("{count} {noun}s that do not exist ({codes})"), "them"),
    };
    let ending = match code_mod {
        _ if !takers.is_empty() => format!("; {takers} took {} away", if them == "it" { "it" } else { "codes" }),
        Some(id) => format!(", unless the code of `{id}` adds {them}"),
        None => String::new(),
    };
    format!("{subject} names {missing}, so {effect}{ending}")
}

/// "the block `a`", "the block `a` and 3 more".
pub fn some_codes(class: Class, codes: &[&str]) -> String {
    match codes {
        [] => format!("this {class}"),
        [only] => format!("the {class} `{only}`"),
        [first, rest @ ..] => format!("the {class} `{first}` and {} more", rest.len()),
    }
}
