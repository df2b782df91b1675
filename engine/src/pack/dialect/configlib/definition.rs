//! A mod's `configlib-patches.json`, parsed.

use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic};
use crate::edit::patch::Rejection;
use crate::json::{self, Dialect, Member, Value};
use crate::pack::category::split_asset;
use crate::pack::plan::{Plan, Script};

pub(super) struct Definition<'p, 'w> {
    pub plan: &'p Plan<'w>,
    script: &'p Script<'w>,
    pub root: Value<'w>,
}

/// The value of a key in any case. The exact one comes first.
pub(super) fn field<'v, 'w>(object: &'v Value<'w>, key: &str) -> Option<&'v Value<'w>> {
    object
        .get(key)
        .or_else(|| members(object).find(|member| member.key.eq_ignore_ascii_case(key)).map(|member| &member.value))
}

/// None for what is no object.
pub(super) fn members<'v, 'w>(object: &'v Value<'w>) -> impl Iterator<Item = &'v Member<'w>> {
    object.as_object().into_iter().flat_map(|object| object.iter())
}

impl<'p, 'w> Definition<'p, 'w> {
    pub fn parse(plan: &'p Plan<'w>, script: &'p Script<'w>) -> Result<Self, Box<Rejection>> {
        let text = script.source.text();
        let start = text.find('{').ok_or_else(|| {
            let (message, help) =
                ("it holds no object".to_owned(), "write { \"settings\": [], \"patches\": {} }".to_owned());
            Box::new(Rejection { code: Code::BadDefinition, message, help, span: 0..0, entry: None })
        })?;
        let document = json::parse(plan.workspace.arena(), &text[start..], Dialect::Game).map_err(|mut error| {
            error.span = start + error.span.start..start + error.span.end;
            error
        })?;
        Ok(Self { plan, script, root: document.root })
    }

    pub fn domain(&self) -> &'w str {
        split_asset(self.script.asset.path).map_or("", |(domain, _)| domain)
    }

    pub fn owner(&self) -> &'w str {
        self.plan.owner(self.script.asset.file)
    }

    /// Where a key or a text of the definition stands, with its quotes. One with escapes cannot be found.
    pub fn span_of(&self, text: &str) -> Option<Range<usize>> {
        let span = self.script.source.span_of(text)?;
        let is_quoted = self.script.source.text()[..span.start].ends_with(['"', '\'']);
        Some(if is_quoted { span.start - 1..span.end + 1 } else { span })
    }

    /// Puts a problem at a key or a text of the definition.
    pub fn blame(&self, problem: Diagnostic, text: &str) -> Diagnostic {
        problem.in_mod(self.owner()).at(self.plan.locate(self.script, self.span_of(text).unwrap_or(0..0)))
    }
}
