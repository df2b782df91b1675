//! Stacks the layers of one plugin or pack and sorts their sections by purpose.

use std::sync::Arc;

use ahash::AHashMap;

use super::context::Context;
use super::fold::{self, Folded};
use super::ini::{self, Entry, Section};
use super::origin::{BUILT_IN, Origin};
use super::variables::{Definitions, Directories, Variables};
use crate::Result;

/// Whose spelling of a title counts, when titles differ only in case. The first wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Main,
    Base,
    Local,
}

#[derive(Clone)]
pub struct Layer {
    pub rank: Rank,
    pub sections: Vec<Section>,
}

impl Layer {
    /// What stands in for `BaseCrysknife.ini`.
    pub fn defaults(context: &mut Context) -> Result<Self> {
        let is_base_repo = context.facts.version >= Some([5, 3, 0]);
        let text =
            format!("{}\n[Variables]\nCRYSKNIFE_BASE_REPO={}", include_str!("defaults.ini"), u8::from(is_base_repo));
        Ok(Self { rank: Rank::Base, sections: ini::parse(BUILT_IN, &text, context)? })
    }

    /// The kind of engine, then each `-D` argument.
    pub fn defines(is_unity: bool, defines: &[String], context: &mut Context) -> Result<Self> {
        let engine = format!("CRYSKNIFE_UNITY_ENGINE={}", u8::from(is_unity));
        let mut sections = vec![ini::parse_variables(&engine, &Origin::named(BUILT_IN), context)?];
        for define in defines {
            sections.push(ini::parse_variables(define, &Origin::named(&format!("-D {define}")), context)?);
        }
        Ok(Self { rank: Rank::Local, sections })
    }
}

pub struct Config {
    pub variables: Variables,
    /// The sections that hold rules, in reading order.
    pub rules: Vec<Section>,
    pub dependency_sections: Vec<Section>,
}

impl Config {
    /// `layers` come lowest first.
    pub fn new(layers: Vec<Layer>, directories: Directories, context: &mut Context) -> Result<Self> {
        let spellings = spellings(&layers);
        let mut variables = Vec::new();
        let mut dependency_sections = Vec::new();
        let mut rules = Vec::new();
        for section in layers.into_iter().flat_map(|layer| layer.sections) {
            context.spend(section.title.len(), &section.origin)?;
            match section.title.to_lowercase().as_str() {
                "variables" => variables.extend(section.entries),
                "dependencies" => dependency_sections.push(section),
                title => rules.push(Section { title: Arc::clone(&spellings[title]), ..section }),
            }
        }
        let variables = Definitions::fold(&variables, directories, context)?.resolve_all(context)?;
        Ok(Self { variables, rules, dependency_sections })
    }

    /// Each dependency's key and overrides, in order of first definition.
    pub fn dependencies(&self, context: &mut Context) -> Result<Vec<(String, Folded)>> {
        let entries = self.dependency_sections.iter().flat_map(|section| &section.entries).map(|entry| {
            Ok(Entry { value: self.variables.expand_known(&entry.value, &entry.origin, context)?, ..entry.clone() })
        });
        let entries = entries.collect::<Result<Vec<_>>>()?;
        Ok(fold::by_key(&entries, ',', context)?.into_iter().map(|(key, text)| (key.to_owned(), text)).collect())
    }
}

/// The spelling of each title, by its lower case.
fn spellings(layers: &[Layer]) -> AHashMap<String, Arc<str>> {
    let mut ranked: Vec<_> = layers.iter().collect();
    ranked.sort_by_key(|layer| layer.rank);
    let mut spellings = AHashMap::new();
    for Section { title, .. } in ranked.into_iter().flat_map(|layer| &layer.sections) {
        spellings.entry(title.to_lowercase()).or_insert_with(|| Arc::clone(title));
    }
    spellings
}
