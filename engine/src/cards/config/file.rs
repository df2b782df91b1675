//! Reads one file of a profile, and reports everything that is wrong with it.

use std::ops::Range;

use bumpalo::Bump;

use super::hook::Hook;
use super::spanned::{Member, Shape, Spanned, StringOffsets};
use super::weight::per_weight;
use super::written::{ConfigFile, FileKind, Subject, Written, WrittenList, WrittenRule};
use crate::cards::language::{self, Expression, Tree};
use crate::diagnostic::{Code, Diagnostic, SourceText, nearest};
use crate::json::{self, Value};

const ID_KEY: &str = "GameCardId";
const NOTE_KEYS: [&str; 2] = ["ConfigComment", "comment"];
/// The bot blends two turns with these, which is the search's job.
const SEARCH_WEIGHTS: [&str; 2] = ["FirstTurnValueWeight", "SecondTurnValueWeight"];
const MULLIGAN_VALUES: [&str; 2] = ["hold", "discard"];
const HOOK_HELP: &str = r#"write {"values": [{"condition": "*", "value": "10"}]}"#;

/// Fills in `file`, which so far has only its name.
pub fn read(file: &mut ConfigFile, content: &[u8]) {
    file.text = json::decode(content).into_owned();
    let mut reader = FileReader {
        path: &file.path,
        id: &file.id,
        kind: file.kind,
        source: SourceText::new(&file.text),
        problems: &mut file.problems,
        id_span: &mut file.id_span,
    };
    file.lists = reader.lists();
    file.problems.sort_by_key(|problem| problem.location.as_ref().map(|at| (at.line, at.column)));
}

struct FileReader<'a> {
    path: &'a str,
    id: &'a str,
    kind: FileKind,
    source: SourceText<'a>,
    problems: &'a mut Vec<Diagnostic>,
    id_span: &'a mut Option<Range<usize>>,
}

impl FileReader<'_> {
    fn lists(&mut self) -> Vec<WrittenList> {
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
        let weight_keys;
        let keys: Vec<&str> = match self.kind {
            FileKind::Card => Hook::ALL.iter().map(|hook| hook.name()).collect(),
            FileKind::GlobalValues => {
                weight_keys = per_weight(|side, weight| weight.key(side));
                weight_keys.iter().flatten().map(String::as_str).collect()
            }
            _ => Vec::new(),
        };
        let kind = self.kind;
        let is_list = |member: &&Member| match kind.is_scored() {
            true => keys.contains(&member.key),
            false => matches!(member.value.shape, Shape::Object(_)) && !NOTE_KEYS.contains(&member.key),
        };
        let is_ignored = |key: &str| key == ID_KEY || (kind == FileKind::GlobalValues && is_search_weight(key));
        self.warn_of_unknown(members.iter().filter(|member| !is_list(member) && !is_ignored(member.key)), &keys);
        members.iter().filter(is_list).filter_map(|member| self.list(member)).collect()
    }

    fn report(&mut self, diagnostic: Diagnostic, span: Range<usize>) {
        self.problems.push(diagnostic.at(self.source.locate(self.path, span)));
    }

    fn malformed(&mut self, message: String, help: &str, at: &Spanned) {
        self.report(Diagnostic::error(Code::BadConfig, message).with_help(help), at.span.clone());
    }

    fn check_id(&mut self, value: Option<&Spanned>, root: &Spanned) {
        let id = self.id;
        let (message, help) = match value.and_then(string) {
            Some((text, span)) if text.eq_ignore_ascii_case(id) => return *self.id_span = Some(span.clone()),
            Some((text, _)) => (
                format!("{ID_KEY} is `{text}`, but the file is named for `{id}`"),
                format!("rename the file to {text}.json, or change the id to `{id}`"),
            ),
            None => (format!("{ID_KEY} must name the card"), format!(r#"write "{ID_KEY}": "{id}""#)),
        };
        self.report(Diagnostic::error(Code::CardId, message).with_help(help), value.unwrap_or(root).span.clone());
    }

    fn warn_of_unknown<'m>(&mut self, members: impl IntoIterator<Item = &'m Member<'m>>, known: &[&str]) {
        for Member { key, key_span, .. } in members {
            if !known.contains(key) && !NOTE_KEYS.contains(key) {
                let help = match nearest(key, known.iter().copied().chain(NOTE_KEYS).chain([ID_KEY])) {
                    Some(meant) if meant != *key => format!("did you mean `{meant}`?"),
                    _ if !self.kind.is_scored() => continue,
                    _ => "remove it, or rename it to `comment` if it is a note".to_owned(),
                };
                let message = format!("`{key}` means nothing here, so it is ignored with all that it holds");
                self.report(Diagnostic::warning(Code::UnknownField, message).with_help(help), key_span.clone());
            }
        }
    }

    fn list(&mut self, Member { key, key_span, value: hook }: &Member) -> Option<WrittenList> {
        let members = if let Shape::Object(members) = &hook.shape { members.as_slice() } else { &[] };
        self.warn_of_unknown(members, &["values"]);
        let values = find(members, "values");
        let Some(Shape::Array(elements)) = values.map(|values| &values.shape) else {
            self.malformed(format!("{key} needs `values`, a list of rules"), HOOK_HELP, values.unwrap_or(hook));
            return None;
        };
        let rules: Vec<_> =
            elements.iter().enumerate().map(|(index, rule)| self.rule(&format!("{key}, rule {index}"), rule)).collect();
        if self.kind.subject_key().is_none() {
            self.warn_of_unreachable(key, &rules);
        }
        Some(WrittenList { key: (*key).to_owned(), key_span: key_span.clone(), rules })
    }

    fn warn_of_unreachable(&mut self, key: &str, rules: &[WrittenRule]) {
        let mut conditions =
            rules.iter().enumerate().filter_map(|(index, rule)| Some((index, rule.condition.as_ref()?)));
        let always_holds = |written: &Written| written.expression.tree.constant().is_some_and(|value| value != 0.0);
        let Some((index, condition)) = conditions.find(|(_, condition)| always_holds(condition)) else { return };
        let lost = match rules.len() - index - 1 {
            0 => return,
            1 => "the rule below it is".to_owned(),
            count => format!("the {count} rules below it are"),
        };
        let message = format!("{key}, rule {index}: this always holds, so {lost} never tried");
        let warning = Diagnostic::warning(Code::UnreachableRule, message);
        self.report(warning.with_help("the first match wins: move this rule last"), condition.span.clone());
    }

    fn rule(&mut self, label: &str, rule: &Spanned) -> WrittenRule {
        let members = if let Shape::Object(members) = &rule.shape { members.as_slice() } else { &[] };
        let subject_key = self.kind.subject_key();
        self.warn_of_unknown(members, &Vec::from_iter(["condition", "value"].into_iter().chain(subject_key)));
        let subject = subject_key.and_then(|key| find(members, key)).and_then(string).map(|(text, span)| Subject {
            text: text.to_owned(),
            offsets: StringOffsets::new(self.source.text(), span, text),
        });
        let condition = self.expression(label, "condition", find(members, "condition"), rule);
        WrittenRule { condition, value: self.value(label, find(members, "value"), rule), subject }
    }

    fn value(&mut self, label: &str, written: Option<&Spanned>, rule: &Spanned) -> Option<Written> {
        match self.kind {
            // A combo has a number for each of its cards, as in `25 >> 0`.
            FileKind::Combo => return None,
            FileKind::Mulligan => {
                self.check_mulligan_value(label, written);
                return None;
            }
            _ => {}
        }
        if let Some((number, span)) = written.and_then(|written| Some((number(written)?, &written.span))) {
            let expression = Expression { text: number.to_string(), tree: Tree::number(number) };
            let offsets = StringOffsets::new(self.source.text(), span, "");
            return Some(Written { expression, span: span.clone(), offsets, warned: Vec::new() });
        }
        let mut value = self.expression(label, "value", written, rule);
        if value.take_if(|value| value.expression.text.trim() == "*").is_some() {
            let message = format!("{label}: `*` is a condition, not a value");
            self.malformed(message, "write a number", written.unwrap_or(rule));
        }
        value
    }

    fn check_mulligan_value(&mut self, label: &str, written: Option<&Spanned>) {
        if let Some((text, span)) = written.and_then(string)
            && let Some(meant) = nearest(text.trim(), MULLIGAN_VALUES)
            && !meant.eq_ignore_ascii_case(text.trim())
        {
            let warning =
                Diagnostic::warning(Code::UnknownName, format!("{label}: `{text}` is not a mulligan's value"));
            self.report(warning.with_help(format!("did you mean `{meant}`?")), span.clone());
        }
    }

    fn expression(&mut self, label: &str, key: &str, written: Option<&Spanned>, rule: &Spanned) -> Option<Written> {
        let Some((text, span)) = written.and_then(string) else {
            let help = r#"a rule looks like {"condition": "my_hand(count()) > 4", "value": "10"}"#;
            self.malformed(format!("{label} needs a `{key}`, in quotes"), help, written.unwrap_or(rule));
            return None;
        };
        let (expression, mut problems) = language::parse(text);
        let offsets = StringOffsets::new(self.source.text(), span, text);
        let warned = problems.iter().map(|problem| problem.span.clone()).collect();
        language::merge_counted_numbers(&mut problems);
        for mut problem in problems {
            problem.diagnostic.message.insert_str(0, &format!("{label}: "));
            self.report(*problem.diagnostic, offsets.in_source(problem.span));
        }
        Some(Written { expression: expression?, span: span.clone(), offsets, warned })
    }
}

fn find<'m, 'a>(members: &'m [Member<'a>], key: &str) -> Option<&'m Spanned<'a>> {
    members.iter().find(|member| member.key == key).map(|member| &member.value)
}

fn string<'m>(written: &'m Spanned) -> Option<(&'m str, &'m Range<usize>)> {
    let Shape::Other(Value::String(text)) = &written.shape else { return None };
    Some((text, &written.span))
}

fn number(written: &Spanned) -> Option<f64> {
    let Shape::Other(value) = &written.shape else { return None };
    Some(value.as_number()?.to_f64() + 0.0).filter(|number| number.is_finite())
}

fn is_search_weight(key: &str) -> bool {
    SEARCH_WEIGHTS.contains(&key.trim_start_matches("Opp").trim_start_matches("Global"))
}
