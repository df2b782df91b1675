//! How a plugin writes its tag comments.

use crate::diagnostic::Code;
use crate::rules::condition::Condition;
use crate::rules::context::Context;
use crate::rules::limits::{CODE_SIZE, MIB};
use crate::rules::pattern;
use crate::rules::predicates::is_truthy;
use crate::rules::variables::{Variable, Variables};
use crate::{Diagnostic, Location, Result};

/// What diagnostics call the code that is converted.
pub const INPUT: &str = "(input)";

/// The four pieces that may stand around a tag and its note.
pub struct Pieces<'v> {
    pub prefix: Option<&'v Variable>,
    pub suffix: Option<&'v Variable>,
    pub begin: Option<&'v Variable>,
    pub end: Option<&'v Variable>,
}

impl<'v> Pieces<'v> {
    /// Takes each piece from the first variable that is defined, trying every form of one family before the next.
    fn find(variables: &'v Variables, families: &[&str], forms: &[&str]) -> Self {
        let [prefix, suffix, begin, end] = ["PREFIX", "SUFFIX", "BEGIN", "END"].map(|piece| {
            let names = |family| forms.iter().map(move |form| format!("{family}_COMMENT_TAG_{piece}_{form}"));
            families.iter().flat_map(names).find_map(|name| variables.get(&name))
        });
        Self { prefix, suffix, begin, end }
    }

    pub fn defined(&self) -> impl Iterator<Item = &'v Variable> {
        [self.prefix, self.suffix, self.begin, self.end].into_iter().flatten()
    }
}

/// A house style of tag comments.
pub struct Style<'v> {
    pub variables: &'v Variables,
    /// Markers carry the plugin's name, whatever its tag is.
    pub plugin: &'v str,
    pub tag: &'v str,
    /// `begin` and `end` stand before the tag, not after the suffix.
    pub inverted: bool,
    pub matchers: Pieces<'v>,
    pub constructors: Pieces<'v>,
}

impl<'v> Style<'v> {
    pub fn new(plugin: &'v str, variables: &'v Variables, context: &mut Context) -> Result<Self> {
        let is_custom = match variables.get("CRYSKNIFE_CUSTOM_COMMENT_TAG_PREDICATE") {
            None => true,
            Some(switch) if matches!(&*switch.value, "0" | "1") => &*switch.value == "1",
            Some(switch) => Condition::is_true(&switch.value, switch.written.origin(), context)?,
        };
        let families: &[&str] = if is_custom { &["CUSTOM", "CRYSKNIFE"] } else { &["CRYSKNIFE"] };
        let matchers = Pieces::find(variables, families, &["RE"]);
        for Variable { value, written } in matchers.defined() {
            pattern::compile(value, "put `\\` before a bracket or any other mark that is meant as text")
                .map_err(|error| error.at(written.origin().locate(value)))?;
        }
        let inverted = variables.get("CRYSKNIFE_COMMENT_TAG_ANASTROPHE");
        Ok(Self {
            variables,
            plugin,
            tag: variables.get("CRYSKNIFE_COMMENT_TAG").map_or(plugin, |tag| &tag.value),
            inverted: inverted.map_or(Ok(false), |switch| is_truthy(&switch.value, switch.written.origin()))?,
            matchers,
            constructors: Pieces::find(variables, families, &["CTOR", "RE"]),
        })
    }

    /// Puts the parts of a tag comment in this style's order. `body` is the tag, its note and the suffix.
    pub fn arrange(&self, prefix: &str, body: &str, kind: &str) -> String {
        if self.inverted { [prefix, kind, body] } else { [prefix, body, kind] }.concat()
    }
}

pub fn check_size(size: usize) -> Result<()> {
    if size <= CODE_SIZE {
        return Ok(());
    }
    let message = format!("the code, or what it converts to, is larger than {} MiB", CODE_SIZE / MIB);
    Err(Diagnostic::error(Code::Limit, message)
        .at(Location::file(INPUT))
        .with_help("convert one file at a time")
        .into())
}
