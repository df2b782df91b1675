//! The likely cure for a reference that fails: first as data, then as advice and as a change to the text.

use crate::diagnostic::{Applicability, Cause, nearest};
use crate::registry::references::{ClassField, Likeness, Miss, Remaps, Similar, Usage, Wanted};
use crate::registry::{Absence, Class, Reason, Registry, split_code};

/// The most codes of one place that a cure is tried on. A cure that is tried on fewer than all is never called safe.
const MOST_TRIED: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cure<'a> {
    /// The same path exists in this domain.
    Domain {
        domain: &'a str,
        is_sure: bool,
    },
    OtherClass {
        class: Class,
        is_sure: bool,
    },
    /// `config/remaps.json` gives this code.
    Renamed(String),
    AbsentMod(Cause),
    /// This mod took it away, and nothing has taken its place.
    Taken(&'a str),
    /// Its type could make it, but does not.
    SwitchedOff {
        type_asset: &'a str,
        reason: Reason<'a>,
    },
    /// Nothing fills a placeholder.
    Unfilled,
    /// The game takes `*` and `@` literally here.
    NoWildcards,
    /// A state is spelled with capitals, which no reference can have.
    Capitals,
    /// The text is right for some variants.
    FewerVariants,
    Like(Likeness<'a>),
    Unknown,
}

pub struct Cures<'r, 'a> {
    pub registry: &'r Registry<'a>,
    pub similar: Similar<'r, 'a>,
    pub remaps: Remaps<'a>,
}

impl<'a> Cures<'_, 'a> {
    /// `absence` is that of the codes' domain.
    pub fn find(&self, miss: &Miss, absence: Option<Cause>) -> Cure<'a> {
        let classes = miss.wanted.classes();
        let code = &miss.unknown[0].code;
        let path = split_code(code).1;
        let renamed = |&class| self.remaps.renamed(class, code).filter(|new| self.registry.contains(class, new));
        if let Some(cure) =
            self.elsewhere(miss, absence).or_else(|| classes.iter().find_map(renamed).map(Cure::Renamed))
        {
            return cure;
        }
        if path.contains('{') {
            return Cure::Unfilled;
        }
        if (path.contains('*') && !takes_wildcards(miss.usage)) || path.starts_with('@') {
            return Cure::NoWildcards;
        }
        if miss.is_partial {
            return Cure::FewerVariants;
        }
        let mut absences = classes.iter().filter_map(|&class| self.registry.why_missing(class, code));
        if let Some(Absence { type_index, reason }) = absences.find(|absence| absence.reason != Reason::NoSuchVariant) {
            return Cure::SwitchedOff { type_asset: self.registry.types[type_index as usize].asset, reason };
        }
        match classes.iter().find_map(|&class| self.similar.find(class, code)) {
            Some(Likeness::Slip(other)) if other.eq_ignore_ascii_case(code) => Cure::Capitals,
            Some(likeness) => Cure::Like(likeness),
            None => Cure::Unknown,
        }
    }

    /// The cures that keep the path: an absent mod, the other class or another domain. They suit wildcards too.
    pub fn elsewhere(&self, miss: &Miss, absence: Option<Cause>) -> Option<Cure<'a>> {
        // A schematic's codes have nothing in common, so the advice is about the one that is underlined.
        let tried = if matches!(miss.usage, Usage::Schematic | Usage::LooseSchematic) { 1 } else { MOST_TRIED };
        let codes: Vec<_> = miss.unknown.iter().take(tried).map(|one| &*one.code).collect();
        let covers_all = codes.len() == miss.unknown.len();
        let found = miss.wanted.classes().iter().filter(|_| !miss.is_partial).find_map(|&class| {
            self.in_other_class(miss, class, &codes, covers_all)
                .or_else(|| self.in_other_domain(miss, class, &codes, covers_all))
        });
        match (absence.filter(|_| miss.written.contains(':')), &found) {
            (Some(Cause::AbsentMod(id)), &Some(Cure::Domain { domain, .. })) if nearest(&id, [domain]).is_some() => {
                found
            }
            (Some(cause), _) => Some(Cure::AbsentMod(cause)),
            (None, _) => found,
        }
    }

    fn in_other_class(&self, miss: &Miss, class: Class, codes: &[&str], covers_all: bool) -> Option<Cure<'a>> {
        let class = if class == Class::Block { Class::Item } else { Class::Block };
        let fits = miss.class_field != ClassField::Fixed && codes.iter().all(|code| self.similar.exists(class, code));
        fits.then_some(Cure::OtherClass { class, is_sure: covers_all })
    }

    fn in_other_domain(&self, miss: &Miss, class: Class, codes: &[&str], covers_all: bool) -> Option<Cure<'a>> {
        let mut domains = self.similar.domains_with(class, codes[0]);
        domains.retain(|domain| codes.iter().all(|code| self.similar.exists(class, &in_domain(code, domain))));
        let home = split_code(miss.place.asset).0;
        let is_bare = !miss.written.contains(':');
        let usual = domains.iter().find(|&&domain| domain == "game" || domain == home);
        Some(Cure::Domain { domain: usual.or(domains.first())?, is_sure: covers_all && is_bare && usual.is_some() })
    }
}

fn in_domain(code: &str, domain: &str) -> String {
    [domain, ":", split_code(code).1].concat()
}

fn takes_wildcards(usage: Usage) -> bool {
    matches!(usage, Usage::BlockPatchPattern | Usage::DepositHost | Usage::Deposit | Usage::StructureFile)
}

impl<'a> Cure<'a> {
    /// A code that merely looks alike is no cure for one that a mod has removed on purpose.
    pub fn once_taken_by(self, mod_id: &'a str) -> Self {
        match self {
            Self::Like(Likeness::Longer { .. } | Likeness::Shorter(_)) => self,
            Self::Like(_) | Self::Unknown | Self::SwitchedOff { .. } => Self::Taken(mod_id),
            _ => self,
        }
    }

    /// What the reference's own text should become, where one text will do.
    pub fn new_text(&self, miss: &Miss) -> Option<(String, Applicability)> {
        let is_one_code = miss.unknown.len() == 1 && miss.unknown[0].source.is_none() && !miss.is_partial;
        match *self {
            _ if matches!(miss.usage, Usage::Schematic | Usage::LooseSchematic) && !is_one_code => None,
            Self::Domain { domain, is_sure } => Some((in_domain(&miss.written, domain), applicability(is_sure))),
            Self::Renamed(ref code) if is_one_code => Some((code.clone(), Applicability::Safe)),
            Self::Like(
                Likeness::Slip(code) | Likeness::Shorter(code) | Likeness::Longer { example: code, count: 1 },
            ) if is_one_code => Some((code.to_owned(), Applicability::Unsafe)),
            _ => None,
        }
    }

    pub fn advice(&self, miss: &Miss) -> String {
        let code = &miss.unknown[0].code;
        match self {
            Self::Domain { domain, .. } if miss.written.contains(':') => {
                format!("did you mean `{}`?", in_domain(&miss.written, domain))
            }
            Self::Domain { domain, .. } => format!(
                "write `{}`: without a domain, the game looks in `{}` here",
                in_domain(&miss.written, domain),
                split_code(code).0
            ),
            Self::OtherClass { class, .. } if miss.class_field == ClassField::Absent => {
                format!("add `type: \"{class}\"`: a stack with no type is a block")
            }
            Self::OtherClass { class, .. } => format!("write `type: \"{class}\"`: the code exists as {}", with_article(*class)),
            Self::Renamed(new) => format!("config/remaps.json says that `{code}` is now `{new}`"),
            Self::AbsentMod(cause) => advice_for_absent_mod(cause),
            Self::Taken(id) => format!("patch this reference to name something else, or stop `{id}` from removing it"),
            Self::SwitchedOff { type_asset, reason } => match reason {
                Reason::Skipped(_) => format!("{type_asset} skips that variant: allow it there, or name another"),
                Reason::NotAllowed(_) => format!("add it to `allowedVariants` in {type_asset}, or name another"),
                Reason::Disabled(_) => format!("{type_asset} is disabled: enable it, or remove this reference"),
                _ => format!("mend {type_asset}, which the game cannot load"),
            },
            Self::Unfilled => "nothing fills its placeholder: check the name, which must be in lower case".to_owned(),
            Self::NoWildcards => "name one code: the game does not take a pattern here".to_owned(),
            Self::Capitals => "its type lists a state with capitals, which no reference can reach: write the state in lower case".to_owned(),
            Self::FewerVariants => fewer_variants(miss.usage).to_owned(),
            Self::Like(Likeness::Slip(other) | Likeness::Shorter(other) | Likeness::Longer { example: other, count: 1 }) => {
                format!("did you mean `{other}`?")
            }
            Self::Like(Likeness::Longer { example, .. }) => format!("its codes have more parts, as in `{example}`"),
            Self::Like(Likeness::Sibling(other)) => format!("name one that exists, such as `{other}`"),
            Self::Unknown => match miss.wanted {
                Wanted::Asset => "check the path and its domain".to_owned(),
                Wanted::Landform => "name a landform of worldgen/landforms.json".to_owned(),
                _ => "it may come from another version of the game or of a mod; `packmill registry PATTERN` lists the codes".to_owned(),
            },
        }
    }
}

fn advice_for_absent_mod(cause: &Cause) -> String {
    match cause {
        Cause::AbsentMod(id) => format!("add the mod `{id}` if you want this; otherwise nothing needs mending"),
        _ => format!("{cause}: mend that first"),
    }
}

pub fn applicability(is_sure: bool) -> Applicability {
    if is_sure { Applicability::Safe } else { Applicability::Unsafe }
}

fn with_article(class: Class) -> &'static str {
    if class == Class::Block { "a block" } else { "an item" }
}

fn fewer_variants(usage: Usage) -> &'static str {
    match usage {
        Usage::Ingredient(_) | Usage::Output(_) | Usage::ReturnedStack => {
            "add what is missing, or limit the wildcard ingredient with `allowedVariants` or `skipVariants`"
        }
        Usage::Deposit => "add the missing blocks, or take those rocks out of `allowedVariants` in `inblock`",
        Usage::BlockPatchPattern => "add the block for each rock of worldgen/rockstrata.json",
        _ => "add what is missing, or give those variants their own value with a ByType table",
    }
}
