//! Parses the filters of a call.

use std::ops::Range;

use super::parser::{Parsed, Parser};
use super::problem::Problem;
use super::syntax::{Filter, Quality};
use super::tree::{Op, Tree};
use super::vocabulary::{self, Subject};
use crate::cards::board::{Flags, Word};

const WORD_HELP: &str = "write `cardid = A | B` for any of them, or `cardid != A | B` for none";

/// What follows the name of a flag or number.
enum Demand {
    Truth(bool),
    Comparison(Op),
}

impl<'a> Parser<'a> {
    pub fn filter(&mut self) -> Parsed<Filter> {
        Ok(match self.subject()?.0 {
            Subject::Word(field) => {
                let (wanted, names) = self.words()?;
                Filter::AnyWord { field, words: names.into_iter().map(|(name, _)| Word::new(name)).collect(), wanted }
            }
            Subject::HeroClass => {
                let (wanted, names) = self.words()?;
                let mut classes = names.into_iter().map(|(name, span)| vocabulary::class(name, span));
                Filter::HeroClass {
                    classes: classes.try_fold(Flags::NONE, |all, one| one.map(|one| all | one))?,
                    wanted,
                }
            }
            Subject::Number(field) => match self.demand() {
                Demand::Truth(true) => Filter::Number(field, Op::Greater, Tree::number(0.0)),
                Demand::Truth(false) => Filter::Number(field, Op::AtMost, Tree::number(0.0)),
                Demand::Comparison(op) => Filter::Number(field, op, self.sum()?),
            },
            Subject::Flag(first) => self.flags(first)?,
        })
    }

    fn subject(&mut self) -> Parsed<(Subject, Range<usize>)> {
        let (name, span) = self.word("a filter", "filters are such as `taunt` and `health <= 2`")?;
        Ok((vocabulary::subject(name, span.clone())?, span))
    }

    fn flags(&mut self, first: Quality) -> Parsed<Filter> {
        let mut flags = vec![first];
        while self.cursor.eat("|") {
            match self.subject()? {
                (Subject::Flag(flag), _) => flags.push(flag),
                (_, span) => return Err(Problem::syntax("`|` joins only flags", "use two calls joined by OR", span)),
            }
        }
        let start = self.cursor.at;
        let demand = self.demand();
        if matches!(demand, Demand::Comparison(Op::Equal | Op::Unequal)) {
            let word = self.cursor.peek_word();
            let at = self.cursor.at;
            vocabulary::refuse_misspelt_truth(word, at..at + word.len())?;
        }
        match demand {
            Demand::Truth(wanted) => Ok(Filter::AnyFlag { flags, wanted }),
            Demand::Comparison(op) if flags.len() == 1 => Ok(Filter::FlagAsNumber(first, op, self.sum()?)),
            Demand::Comparison(_) => Err(Problem::syntax(
                "a list of flags cannot be compared with a number",
                "follow it with `=true` or `=false`",
                start..self.cursor.end,
            )),
        }
    }

    fn demand(&mut self) -> Demand {
        match self.cursor.comparison() {
            None => Demand::Truth(true),
            Some(op @ (Op::Equal | Op::Unequal)) if self.cursor.eat_keyword("true") => Demand::Truth(op == Op::Equal),
            Some(op @ (Op::Equal | Op::Unequal)) if self.cursor.eat_keyword("false") => Demand::Truth(op != Op::Equal),
            Some(op) => Demand::Comparison(op),
        }
    }

    /// `= A | B` or `!= A & B`: whether the words are wanted, and the words.
    fn words(&mut self) -> Parsed<(bool, Vec<Spelled<'a>>)> {
        let start = self.cursor.at;
        let wanted = match self.cursor.comparison() {
            Some(Op::Equal) => true,
            Some(Op::Unequal) => false,
            Some(_) => return Err(Problem::syntax("words have no order", WORD_HELP, start..self.cursor.end)),
            None => return Err(self.cursor.unexpected("`=` or `!=`", WORD_HELP)),
        };
        let mut names = vec![self.word("a word", WORD_HELP)?];
        while self.cursor.eat("|") || (!wanted && self.cursor.eat("&")) {
            names.push(self.word("a word", WORD_HELP)?);
        }
        Ok((wanted, names))
    }
}

type Spelled<'a> = (&'a str, Range<usize>);
