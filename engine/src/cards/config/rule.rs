//! Rules that are ready to run.

use crate::cards::board::Word;
use crate::cards::language::Expression;
use crate::diagnostic::Location;

#[derive(Debug)]
pub(crate) struct Rule {
    pub condition: Expression,
    pub value: Expression,
    /// Where the condition is.
    pub location: Location,
}

/// The rules of one hook of one card, or of one weight. The first match wins.
#[derive(Debug)]
pub(crate) struct RuleList {
    pub card: Word,
    pub key: String,
    pub rules: Vec<Rule>,
}
