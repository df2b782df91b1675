//! Why a code does not exist.

use bumpalo::Bump;
use serde::Serialize;

use crate::check::content::{History, remaps};
use crate::check::listed;
use crate::diagnostic::Location;
use crate::pack::documents::Documents;
use crate::pack::provenance::Provenance;
use crate::registry::references::{Likeness, Similar};
use crate::registry::{Absence, Class, Place, Reason, Registry, Type, split_code};

/// One reason why a code does not exist, or a hint. It serialises as the command line's `"type":"reason"` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "reason")]
#[non_exhaustive]
pub struct AbsenceReason {
    /// Which reason it is.
    pub kind: AbsenceKind,
    /// The same in words.
    pub message: String,
    /// The code to use in its place, if one is known.
    pub other_code: Option<String>,
    /// The mod that wrote the text at `location`.
    #[serde(rename = "mod")]
    pub mod_id: Option<String>,
    /// The text that is the cause.
    #[serde(flatten)]
    pub location: Option<Location>,
}

/// The kinds of [`AbsenceReason`], in the order in which they are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AbsenceKind {
    /// It would exist but for a mod's patch or file.
    TakenAway,
    /// `skipVariants` has it, or `allowedVariants` does not.
    Skipped,
    /// Its type has `enabled: false`.
    Disabled,
    /// The game leaves its type out, for a fault.
    Unloadable,
    /// Its type is over one of packmill's limits, so the game may have it.
    OverLimit,
    /// `config/remaps.json` gives it a new code.
    Renamed,
    /// Its type does not have these states.
    NoSuchVariant,
    /// No type has such a code.
    NoSuchType,
    /// Another code is much like it.
    Similar,
}

impl AbsenceReason {
    fn new(kind: AbsenceKind, message: String) -> Self {
        Self { kind, message, other_code: None, mod_id: None, location: None }
    }

    fn naming(self, code: &str) -> Self {
        Self { other_code: Some(code.to_owned()), ..self }
    }

    fn at(self, place: &Place, documents: Documents) -> Self {
        let Some(asset) = documents.find(place.asset) else { return self };
        let arena = Bump::new();
        let origin = Provenance::of(documents.plan, asset.file, &arena).origin(&place.steps);
        Self { mod_id: Some(origin.mod_id.to_owned()), location: Some(origin.location), ..self }
    }
}

pub fn reasons<'a>(documents: Documents<'a>, registry: &Registry<'a>, code: &str) -> Vec<AbsenceReason> {
    let mut history = History::new(documents, registry);
    let remaps = remaps(documents);
    let mut reasons = Vec::new();
    for class in Class::ALL {
        if let Some(taker) = history.taker(class, code) {
            let message = format!("the mod `{}` takes the {class} away", taker.mod_id);
            let reason = AbsenceReason::new(AbsenceKind::TakenAway, message);
            reasons.push(AbsenceReason {
                mod_id: Some(taker.mod_id.to_owned()),
                location: Some(taker.location),
                ..reason
            });
        }
        reasons.extend(registry.why_missing(class, code).map(|absence| of_type(documents, registry, &absence)));
        if let Some(new) = remaps.renamed(class, code) {
            let aside = if registry.contains(class, &new) { "" } else { ", which does not exist either" };
            let message = format!("config/remaps.json says that the {class} is now `{new}`{aside}");
            reasons.push(AbsenceReason::new(AbsenceKind::Renamed, message).naming(&new));
        }
    }
    let is_explained = reasons.iter().any(|reason| reason.kind < AbsenceKind::NoSuchVariant);
    if is_explained {
        reasons.retain(|reason| reason.kind != AbsenceKind::NoSuchVariant);
    } else {
        if reasons.is_empty() {
            reasons.push(AbsenceReason::new(AbsenceKind::NoSuchType, no_type(documents, registry, split_code(code).0)));
        }
        reasons.extend(similar_codes(registry, code));
    }
    reasons.sort_by_key(|reason| reason.kind);
    reasons
}

fn of_type<'a>(documents: Documents, registry: &Registry<'a>, absence: &Absence<'a>) -> AbsenceReason {
    let of = &registry.types[absence.type_index as usize];
    let subject = format!("the {} `{}` of {}", of.class, of.code, of.asset);
    let place_of = |name| of.place(of.header(name).unwrap_or(of.document));
    let last_fault = || of.faults.last().map_or_else(|| place_of("code"), |fault| fault.place.clone());
    let (kind, message, place) = match absence.reason.clone() {
        Reason::Skipped(place) => (AbsenceKind::Skipped, format!("{subject} has it in `skipVariants`"), place),
        Reason::NotAllowed(place) => {
            (AbsenceKind::Skipped, format!("{subject} does not have it in `allowedVariants`"), place)
        }
        Reason::Disabled(place) => (AbsenceKind::Disabled, format!("{subject} is disabled"), place),
        Reason::Unloadable => {
            (AbsenceKind::Unloadable, format!("the game leaves out {subject}; `packmill check` says why"), last_fault())
        }
        Reason::OverLimit => {
            (AbsenceKind::OverLimit, format!("{subject} is too large to expand, so the game may have it"), last_fault())
        }
        Reason::NoSuchVariant => {
            (AbsenceKind::NoSuchVariant, format!("{subject} {}", groups_of(of)), place_of("variantgroups"))
        }
    };
    AbsenceReason::new(kind, message).at(&place, documents)
}

fn groups_of(of: &Type) -> String {
    let last = of.variant_count() - 1;
    match listed(of.states(last).map(|(name, _)| name)) {
        groups if groups.is_empty() => "has no variants".to_owned(),
        groups => format!("has no such variant; its codes are made of {groups}, as in `{}`", of.code_of(last)),
    }
}

fn no_type(documents: Documents, registry: &Registry, domain: &str) -> String {
    if registry.types.iter().any(|of| of.domain() == domain) {
        "no type file has such a code, though a mod's program could still add it".to_owned()
    } else if documents.plan.workspace.has_mod(domain) {
        format!("the mod `{domain}` has no type files, though its program could still add it")
    } else {
        format!("no loaded mod has the domain `{domain}`")
    }
}

fn similar_codes(registry: &Registry, code: &str) -> Vec<AbsenceReason> {
    let similar = Similar::new(registry);
    let mut hints = Vec::new();
    for class in Class::ALL {
        let elsewhere =
            similar.domains_with(class, code).into_iter().map(|domain| format!("{domain}:{}", split_code(code).1));
        let near = similar.find(class, code).map(|likeness| match likeness {
            Likeness::Slip(other) | Likeness::Shorter(other) | Likeness::Sibling(other) => other.to_owned(),
            Likeness::Longer { example, .. } => example.to_owned(),
        });
        let hint = |other: String| {
            AbsenceReason::new(AbsenceKind::Similar, format!("did you mean the {class} `{other}`?")).naming(&other)
        };
        hints.extend(elsewhere.chain(near).map(hint));
    }
    hints
}
