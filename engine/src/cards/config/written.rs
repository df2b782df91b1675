//! A file of a profile as far as it could be read, with the place of each part.

use std::ops::Range;
use std::sync::Arc;

use super::rule::{Rule, RuleList};
use super::spanned::StringOffsets;
use crate::cards::board::Word;
use crate::cards::language::Expression;
use crate::diagnostic::{Diagnostic, SourceText};

/// A file's name says what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub(crate) enum FileKind {
    #[strum(disabled)]
    Card,
    GlobalValues,
    Mulligan,
    Combo,
    Concede,
    Presume,
    Tactic,
}

impl FileKind {
    pub fn of(id: &str) -> Self {
        id.parse().unwrap_or(Self::Card)
    }

    /// Whether it has a part in scoring. The bot does not document the other files, so less is asked of them.
    pub fn is_scored(self) -> bool {
        matches!(self, Self::Card | Self::GlobalValues)
    }

    /// The key that names the cards which a rule is for.
    pub fn subject_key(self) -> Option<&'static str> {
        match self {
            Self::Mulligan => Some("mulligan"),
            Self::Combo => Some("combo"),
            Self::Presume => Some("inhand"),
            _ => None,
        }
    }
}

pub(crate) struct ConfigFile {
    pub path: String,
    /// The file's name without `.json`.
    pub id: String,
    pub kind: FileKind,
    pub text: String,
    /// Where `GameCardId` has its value, if that is right.
    pub id_span: Option<Range<usize>>,
    pub lists: Vec<WrittenList>,
    pub problems: Vec<Diagnostic>,
}

pub(crate) struct WrittenList {
    pub key: String,
    pub key_span: Range<usize>,
    pub rules: Vec<WrittenRule>,
}

pub(crate) struct WrittenRule {
    pub condition: Option<Written>,
    pub value: Option<Written>,
    pub subject: Option<Subject>,
}

pub(crate) struct Written {
    pub expression: Expression,
    /// Where it is in the file.
    pub span: Range<usize>,
    pub offsets: StringOffsets,
    /// The parts of the expression that drew a warning, in order.
    pub warned: Vec<Range<usize>>,
}

/// The cards that a rule of a special file is for, such as `CS2_065 + EX1_596`.
pub(crate) struct Subject {
    pub text: String,
    pub offsets: StringOffsets,
}

impl ConfigFile {
    /// A file of which nothing is known yet.
    pub fn named(path: &str, id: &str) -> Self {
        Self {
            path: path.to_owned(),
            id: id.to_owned(),
            kind: FileKind::of(id),
            text: String::new(),
            id_span: None,
            lists: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Its lists, without those that hold an error.
    pub fn into_rule_lists(self) -> Vec<Arc<RuleList>> {
        let source = SourceText::new(&self.text);
        let finish_rule = |rule: WrittenRule| {
            let Written { expression: condition, span, .. } = rule.condition?;
            Some(Rule { condition, value: rule.value?.expression, location: source.locate(&self.path, span) })
        };
        let finish_list = |list: WrittenList| {
            let rules = list.rules.into_iter().map(finish_rule).collect::<Option<_>>()?;
            Some(Arc::new(RuleList { card: Word::new(&self.id), key: list.key, rules }))
        };
        self.lists.into_iter().filter_map(finish_list).collect()
    }
}
