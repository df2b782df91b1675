//! Reads one config file, and reports everything that is wrong with it.

use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;

use super::spanned::{Member, Shape, Spanned, StringOffsets};
use super::{Rule, RuleList};
use crate::cards::board::Word;
use crate::cards::language::{self, Expression, Tree};
use crate::diagnostic::{Code, Diagnostic, Location, SourceText, nearest};
use crate::json::Value;

const ID_KEY: &str = "GameCardId";
const NOTE_KEYS: [&str; 2] = ["ConfigComment", "comment"];
/// The bot blends two turns with these, which is the search's job.
const SEARCH_WEIGHTS: [&str; 2] = ["FirstTurnValueWeight", "SecondTurnValueWeight"];
const HOOK_HELP: &str = r#"write {"values": [{"condition": "*", "value": "10"}]}"#;

pub struct FileReader<'a> {
    pub path: &'a str,
    /// The file's name without `.json`.
    pub id: &'a str,
    pub source: SourceText<'a>,
    pub problems: &'a mut Vec<Diagnostic>,
}

/// The parts of a rule that could be read.
struct Draft {
    condition: Option<(Expression, Location)>,
    value: Option<Expression>,
}

impl Draft {
    /// The place of its condition, if that always holds.
    fn catch_all(&self) -> Option<&Location> {
        let (condition, location) = self.condition.as_ref()?;
        condition.tree.constant().is_some_and(|value| value != 0.0).then_some(location)
    }

    fn finish(self) -> Option<Rule> {
        let (condition, location) = self.condition?;
        Some(Rule { condition, value: self.value?, location })
    }
}

impl FileReader<'_> {
    /// The rule lists under `keys`.
    pub fn read(&mut self, keys: &[&str]) -> Vec<Arc<RuleList>> {
        let arena = Bump::new();
        let start_help = |id| format!(r#"start with {{"{ID_KEY}": "{id}"}}"#);
        let root = match Spanned::parse(&arena, self.source.text()) {
            Ok(root) => root,
            Err(error) => {
                let problem = error.to_diagnostic(self.path, &self.source);
                let is_empty = error.span.end == 0;
                self.problems.push(if is_empty { problem.with_help(start_help(self.id)) } else { problem });
                return Vec::new();
            }
        };
        let Shape::Object(members) = &root.shape else {
            self.malformed("a config is a JSON object".into(), &start_help(self.id), &root);
            return Vec::new();
        };
        self.check_id(find(members, ID_KEY), &root);
        let is_ignored = |key: &str| self.id.eq_ignore_ascii_case(super::GLOBAL_VALUES) && is_search_weight(key);
        let others: Vec<_> = members.iter().filter(|member| member.key != ID_KEY && !is_ignored(member.key)).collect();
        self.warn_of_unknown(others, keys);
        let known = members.iter().filter(|member| keys.contains(&member.key));
        known.filter_map(|member| self.rule_list(member.key, &member.value)).map(Arc::new).collect()
    }

    fn report(&mut self, diagnostic: Diagnostic, span: Range<usize>) {
        self.problems.push(diagnostic.at(self.source.locate(self.path, span)));
    }

    fn malformed(&mut self, message: String, help: &str, at: &Spanned) {
        self.report(Diagnostic::error(Code::BadConfig, message).with_help(help), at.span.clone());
    }

    fn check_id(&mut self, value: Option<&Spanned>, root: &Spanned) {
        let id = self.id;
        let (message, help) = match value.map(|value| &value.shape) {
            Some(Shape::Other(Value::String(text))) if text.eq_ignore_ascii_case(id) => return,
            Some(Shape::Other(Value::String(text))) => (
                format!("{ID_KEY} is `{text}`, but the file is named for `{id}`"),
                format!("rename the file to {text}.json, or change the id to `{id}`"),
            ),
            _ => (format!("{ID_KEY} must name the card"), format!(r#"write "{ID_KEY}": "{id}""#)),
        };
        self.report(Diagnostic::error(Code::CardId, message).with_help(help), value.unwrap_or(root).span.clone());
    }

    fn warn_of_unknown<'m>(&mut self, members: impl IntoIterator<Item = &'m Member<'m>>, known: &[&str]) {
        for Member { key, key_span, .. } in members {
            if !known.contains(key) && !NOTE_KEYS.contains(key) {
                let help = match nearest(key, known.iter().copied().chain(NOTE_KEYS).chain([ID_KEY])) {
                    Some(meant) if meant != *key => format!("did you mean `{meant}`?"),
                    _ => "remove it, or rename it to `comment` if it is a note".to_owned(),
                };
                let message = format!("`{key}` means nothing here, so it is ignored with all that it holds");
                self.report(Diagnostic::warning(Code::UnknownField, message).with_help(help), key_span.clone());
            }
        }
    }

    fn rule_list(&mut self, key: &str, hook: &Spanned) -> Option<RuleList> {
        let members = if let Shape::Object(members) = &hook.shape { members.as_slice() } else { &[] };
        self.warn_of_unknown(members, &["values"]);
        let values = find(members, "values");
        let Some(Shape::Array(elements)) = values.map(|values| &values.shape) else {
            self.malformed(format!("{key} needs `values`, a list of rules"), HOOK_HELP, values.unwrap_or(hook));
            return None;
        };
        let rules: Vec<_> =
            elements.iter().enumerate().map(|(index, rule)| self.rule(&format!("{key}, rule {index}"), rule)).collect();
        self.warn_of_unreachable(key, &rules);
        Some(RuleList {
            card: Word::new(self.id),
            key: key.to_owned(),
            rules: rules.into_iter().map(Draft::finish).collect::<Option<_>>()?,
        })
    }

    fn warn_of_unreachable(&mut self, key: &str, rules: &[Draft]) {
        let first = rules.iter().enumerate().find_map(|(index, rule)| Some((index, rule.catch_all()?)));
        let Some((index, location)) = first else { return };
        let lost = match rules.len() - index - 1 {
            0 => return,
            1 => "the rule below it is".to_owned(),
            count => format!("the {count} rules below it are"),
        };
        let message = format!("{key}, rule {index}: this always holds, so {lost} never tried");
        let warning = Diagnostic::warning(Code::UnreachableRule, message);
        self.problems.push(warning.with_help("the first match wins: move this rule last").at(location.clone()));
    }

    fn rule(&mut self, label: &str, rule: &Spanned) -> Draft {
        let members = if let Shape::Object(members) = &rule.shape { members.as_slice() } else { &[] };
        self.warn_of_unknown(members, &["condition", "value"]);
        let (written_condition, written_value) = (find(members, "condition"), find(members, "value"));
        let condition = self.expression(label, "condition", written_condition, rule);
        let mut value = match written_value.and_then(number) {
            Some(number) => Some(Expression { text: number.to_string(), tree: Tree::number(number) }),
            None => self.expression(label, "value", written_value, rule),
        };
        if value.take_if(|value| value.text.trim() == "*").is_some() {
            let message = format!("{label}: `*` is a condition, not a value");
            self.malformed(message, "write a number", written_value.unwrap_or(rule));
        }
        let location = written_condition.map(|written| self.source.locate(self.path, written.span.clone()));
        Draft { condition: condition.zip(location), value }
    }

    fn expression(&mut self, label: &str, key: &str, written: Option<&Spanned>, rule: &Spanned) -> Option<Expression> {
        let Some(Spanned { span, shape: Shape::Other(Value::String(text)) }) = written else {
            let help = r#"a rule looks like {"condition": "my_hand(count()) > 4", "value": "10"}"#;
            self.malformed(format!("{label} needs a `{key}`, in quotes"), help, written.unwrap_or(rule));
            return None;
        };
        let (expression, problems) = language::parse(text);
        let offsets = StringOffsets::new(self.source.text(), span, text);
        for mut problem in problems {
            problem.diagnostic.message.insert_str(0, &format!("{label}: "));
            self.report(*problem.diagnostic, offsets.in_source(problem.span));
        }
        expression
    }
}

fn find<'m, 'a>(members: &'m [Member<'a>], key: &str) -> Option<&'m Spanned<'a>> {
    members.iter().find(|member| member.key == key).map(|member| &member.value)
}

fn number(written: &Spanned) -> Option<f64> {
    let Shape::Other(value) = &written.shape else { return None };
    Some(value.as_number()?.to_f64() + 0.0).filter(|number| number.is_finite())
}

fn is_search_weight(key: &str) -> bool {
    SEARCH_WEIGHTS.contains(&key.trim_start_matches("Opp").trim_start_matches("Global"))
}
