//! Conditions. All but `NameMatches` is decided on loading, so routing a file runs regular expressions and no more.

use std::sync::Arc;

use serde::Serialize;

use super::context::{Context, Facts, suggest};
use super::fold::Folded;
use super::ini::split;
use super::origin::{Origin, quoted};
use super::pattern::Pattern;
use super::predicates::{is_at_least, is_truthy, starts_with_word};
use crate::diagnostic::Code;
use crate::{Location, Result};

/// The predicates, in the order in which they are evaluated.
const PREDICATES: [&str; 4] = ["TargetExists", "IsTruthy", "NewerThan", "NameMatches"];
const CONJUNCTION: &str = "Conjunction";

/// The line that decided where a file goes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The title of the section that holds the line, as it is written.
    pub section: String,
    /// The rule that held, such as `SkipIf` or `BaseRemapIf`.
    pub rule: &'static str,
    /// The line whose test settled the rule.
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Debug, Default)]
pub enum Condition {
    #[default]
    Never,
    Always(Decision),
    /// True if one of the tests passes, or with `all`, if every one does.
    Names {
        all: bool,
        tests: Vec<NameTest>,
    },
}

#[derive(Debug)]
pub struct NameTest {
    pattern: Arc<Pattern>,
    negated: bool,
    built_in: bool,
    decision: Decision,
}

impl Condition {
    pub fn compile(text: &Folded, rule: &'static str, context: &mut Context) -> Result<Self> {
        let parsed = Parsed::new(text, context)?;
        let decision = |origin: &Origin, subject: &str| Decision {
            section: origin.section().to_owned(),
            rule,
            location: origin.locate(subject),
        };
        match parsed.settle(&context.facts)? {
            Some((true, origin)) => return Ok(Self::Always(decision(origin, ""))),
            Some((false, _)) => return Ok(Self::Never),
            None => {}
        }
        let [.., names] = &parsed.pools;
        if names.values.is_empty() {
            return Ok(if parsed.all { Self::Always(decision(text.origin(), "")) } else { Self::Never });
        }
        let tests = names.values.iter().map(|&Value { text, negated, origin }| {
            context.spend(origin.section().len() + size_of::<NameTest>(), origin)?;
            let pattern = context.pattern(text, origin)?;
            Ok(NameTest { pattern, negated, built_in: origin.is_built_in(), decision: decision(origin, text) })
        });
        Ok(Self::Names { all: names.all, tests: tests.collect::<Result<_>>()? })
    }

    /// Evaluates a condition that stands outside any rule.
    pub fn is_true(text: &str, origin: &Origin, context: &mut Context) -> Result<bool> {
        let condition = Self::compile(&Folded::new(text, origin), "", context)?;
        Ok(condition.holds(context.facts.name)?.is_some())
    }

    /// Why the condition holds for a file of this name, if it does.
    pub fn holds(&self, name: &str) -> Result<Option<&Decision>> {
        match self {
            Self::Never => Ok(None),
            Self::Always(decision) => Ok(Some(decision)),
            Self::Names { all, tests } => {
                for test in tests {
                    let found = test.pattern.is_found_in(name);
                    let passes = found.map_err(|error| error.at(test.decision.location.clone()))? != test.negated;
                    if passes != *all {
                        return Ok(passes.then_some(&test.decision));
                    }
                }
                Ok(tests.last().filter(|_| *all).map(|test| &test.decision))
            }
        }
    }

    /// False if it holds for no file, or only through the built-in test for config files.
    pub fn can_hold(&self) -> bool {
        match self {
            Self::Never => false,
            Self::Always(_) => true,
            Self::Names { tests, .. } => tests.iter().any(|test| !test.built_in),
        }
    }
}

#[derive(Clone, Copy)]
struct Value<'t> {
    text: &'t str,
    negated: bool,
    origin: &'t Origin,
}

/// The values of all items that name one predicate.
#[derive(Default)]
struct Pool<'t> {
    all: bool,
    values: Vec<Value<'t>>,
}

/// A truth value and the line that settled it.
type Verdict<'t> = (bool, &'t Origin);

impl<'t> Pool<'t> {
    fn add(&mut self, values: &'t str, origin: &'t Origin, context: &mut Context) -> Result<()> {
        let mut has_conjunction = false;
        for value in split(values, '|') {
            context.spend(value.len(), origin)?;
            if !has_conjunction && value.eq_ignore_ascii_case(CONJUNCTION) {
                has_conjunction = true;
            } else {
                let text = value.strip_prefix('!').unwrap_or(value);
                self.values.push(Value { text, negated: text.len() < value.len(), origin });
            }
        }
        self.all |= has_conjunction;
        Ok(())
    }

    /// `None` for a predicate without values, which counts as absent.
    fn evaluate(&self, test: &dyn Fn(&str, &Origin) -> Result<bool>) -> Result<Option<Verdict<'t>>> {
        for &Value { text, negated, origin } in &self.values {
            if (test(text, origin)? != negated) != self.all {
                return Ok(Some((!self.all, origin)));
            }
        }
        Ok(self.values.last().map(|value| (self.all, value.origin)))
    }
}

#[derive(Default)]
struct Parsed<'t> {
    all: bool,
    constants: Vec<Verdict<'t>>,
    /// One for each of [`PREDICATES`].
    pools: [Pool<'t>; 4],
}

impl<'t> Parsed<'t> {
    fn new(text: &'t Folded, context: &mut Context) -> Result<Self> {
        let mut parsed = Self::default();
        for (item, origin) in text.items() {
            context.spend(item.len(), origin)?;
            let (name, values) = item.split_once(':').unwrap_or_default();
            if let Some(pool) = parsed.pool(name) {
                pool.add(values, origin, context)?;
            } else if name.eq_ignore_ascii_case("Conjunctions") {
                split(values, '|').for_each(|level| parsed.conjoin(level, origin, context));
            } else if starts_with_word(item, CONJUNCTION) {
                parsed.all = true;
            } else if starts_with_word(item, "Always") || starts_with_word(item, "Never") {
                parsed.constants.push((starts_with_word(item, "Always"), origin));
            } else {
                warn_unknown_item(item, origin, context);
            }
        }
        Ok(parsed)
    }

    fn pool(&mut self, name: &str) -> Option<&mut Pool<'t>> {
        PREDICATES.iter().position(|known| known.eq_ignore_ascii_case(name)).map(|at| &mut self.pools[at])
    }

    fn conjoin(&mut self, level: &str, origin: &Origin, context: &mut Context) {
        const LEVELS: [&str; 3] = ["Root", "Predicates", "All"];
        let [root, predicates, all] = LEVELS.map(|word| word.eq_ignore_ascii_case(level));
        if let Some(pool) = self.pool(level) {
            pool.all = true;
        } else if root || predicates || all {
            self.all |= root || all;
            self.pools.iter_mut().for_each(|pool| pool.all |= predicates || all);
        } else {
            context.warn(Code::UnknownConjunction, origin, level, || {
                let otherwise = "use `Root`, `Predicates`, `All` or the name of a predicate";
                let help = suggest(level, LEVELS.into_iter().chain(PREDICATES), otherwise);
                (format!("{} is no level of a condition, so it is ignored", quoted(level)), help)
            });
        }
    }

    /// The verdict, if it is the same whatever a file is called. Stops at the first test that decides.
    fn settle(&self, facts: &Facts) -> Result<Option<Verdict<'t>>> {
        let decides = |&(truth, _): &Verdict| truth != self.all;
        if let Some(verdict) = self.constants.iter().copied().find(decides) {
            return Ok(Some(verdict));
        }
        let [exists, truthy, newer, _] = &self.pools;
        if let found @ Some(_) =
            exists.evaluate(&|path, _| Ok((facts.target_exists)(&path.replace('\\', "/"))))?.filter(decides)
        {
            return Ok(found);
        }
        if let found @ Some(_) = truthy.evaluate(&is_truthy)?.filter(decides) {
            return Ok(found);
        }
        Ok(newer.evaluate(&|version, origin| is_at_least(version, origin, facts))?.filter(decides))
    }
}

fn warn_unknown_item(item: &str, origin: &Origin, context: &mut Context) {
    context.warn(Code::UnknownPredicate, origin, item, || {
        let name = item.split_once(':').map_or(item, |(name, _)| name).trim();
        let help = if PREDICATES.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            format!("write `{name}:value`, with no blank before the colon")
        } else {
            let known = PREDICATES.into_iter().chain(["Always", "Never", CONJUNCTION, "Conjunctions"]);
            let otherwise =
                "use Always, Never, TargetExists:, IsTruthy:, NewerThan: or NameMatches:, and `|` between values";
            suggest(name, known, otherwise)
        };
        (format!("{} is not a test, so it is ignored", quoted(item)), help)
    });
}
