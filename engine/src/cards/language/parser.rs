//! Parses conditions and values by recursive descent.

use super::cursor::Cursor;
use super::lint::{excuse_zero_test, mistake};
use super::problem::Problem;
use super::syntax::{Aggregate, Call, Collection, Expression, Filter, Quality, Quantity};
use super::tree::{Op, Tree};
use super::vocabulary::{self, AGGREGATES};
use crate::cards::board::{Side, SideFlag, Stat, Zone};
use crate::diagnostic::{Code, Severity, nearest};

/// Nested brackets and signs, a call's own brackets aside.
const DEEPEST: usize = 64;
/// After this many errors, the rest of an expression is not worth reading.
const MOST_ERRORS: usize = 20;
const CALL_HELP: &str = "a call looks like `my_minions(count(), taunt)` or `opp_hero(max(health))`";

pub(super) type Parsed<T> = Result<T, Problem>;

/// Parses `text`, and lists its problems. There is an expression unless one of them is an error.
pub fn parse(text: &str) -> (Option<Expression>, Vec<Problem>) {
    let mut parser = Parser { cursor: Cursor::new(text), depth: 0, errors: 0, problems: Vec::new() };
    let tree = parser.whole().map_err(|problem| parser.problems.push(problem)).ok();
    let is_sound = parser.problems.iter().all(|problem| problem.diagnostic.severity != Severity::Error);
    (tree.filter(|_| is_sound).map(|tree| Expression { text: text.to_owned(), tree }), parser.problems)
}

pub(super) struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub problems: Vec<Problem>,
    depth: usize,
    errors: usize,
}

/// What differs between an expression and a filter's operand.
pub(super) trait Grammar: Sized {
    fn bracketed(parser: &mut Parser) -> Parsed<Tree<Self>>;
    fn named(parser: &mut Parser) -> Parsed<Tree<Self>>;
}

impl Grammar for Call {
    fn bracketed(parser: &mut Parser) -> Parsed<Tree<Self>> {
        parser.either()
    }

    fn named(parser: &mut Parser) -> Parsed<Tree<Self>> {
        let start = parser.cursor.at;
        for (keyword, wanted) in [("coin", true), ("nocoin", false)] {
            if parser.cursor.eat_keyword(keyword) {
                let collection = Collection { whose: Side::My, zone: Zone::Player };
                let filters = vec![Filter::AnyFlag { flags: vec![Quality::Side(SideFlag::Coin)], wanted }];
                let span = start..parser.cursor.end;
                let call =
                    Call { collection, aggregate: Aggregate::Count, filters, filter_spans: vec![span.clone()], span };
                return Ok(Tree::Leaf(call).binary(Op::Greater, Tree::number(0.0)));
            }
        }
        parser.call().map(Tree::Leaf)
    }
}

impl Grammar for Quantity {
    fn bracketed(parser: &mut Parser) -> Parsed<Tree<Self>> {
        parser.sum()
    }

    fn named(parser: &mut Parser) -> Parsed<Tree<Self>> {
        let (name, span) = parser.word("a number or a number field", "write a filter such as `cost <= mana + 1`")?;
        vocabulary::quantity(name, span).map(Tree::Leaf)
    }
}

impl<'a> Parser<'a> {
    fn whole(&mut self) -> Parsed<Tree<Call>> {
        if self.cursor.rest().is_empty() {
            return Err(Problem::syntax("the expression is empty", "a condition that always holds is `*`", 0..0));
        }
        let star = self.cursor.at..self.cursor.at + 1;
        if self.cursor.eat("*") {
            return match self.cursor.rest() {
                "" => Ok(Tree::number(0.0).binary(Op::Equal, Tree::number(0.0))),
                _ => Err(Problem::syntax("`*` must stand alone", "remove it, or everything else", star)),
            };
        }
        let tree = self.either()?;
        match self.cursor.rest().chars().next() {
            None => Ok(tree),
            Some(')') => Err(self.cursor.unexpected("an operator or the end", "remove this bracket: none is open")),
            Some(_) => Err(self.cursor.unexpected("an operator or the end", "join two conditions with AND or OR")),
        }
    }

    fn chain<L>(
        &mut self,
        operand: impl Fn(&mut Self) -> Parsed<Tree<L>>,
        operator: impl Fn(&mut Cursor) -> Option<Op>,
    ) -> Parsed<Tree<L>> {
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(op) = operator(&mut self.cursor) {
            rest.push((op, operand(self)?));
        }
        Ok(if rest.is_empty() { first } else { Tree::Chain(Box::new(first), rest) })
    }

    fn either(&mut self) -> Parsed<Tree<Call>> {
        self.chain(Self::both, |cursor| (cursor.eat("||") || cursor.eat_keyword("or")).then_some(Op::Or))
    }

    fn both(&mut self) -> Parsed<Tree<Call>> {
        self.chain(Self::comparison, |cursor| (cursor.eat("&&") || cursor.eat_keyword("and")).then_some(Op::And))
    }

    fn comparison(&mut self) -> Parsed<Tree<Call>> {
        let left = self.sum()?;
        let start = self.cursor.at;
        let Some(op) = self.cursor.comparison() else { return Ok(left) };
        if self.cursor.since(start) == "=" {
            self.recover(Problem::syntax("`=` compares only inside a filter", "write `==`", start..self.cursor.end))?;
        }
        let right = self.sum()?;
        let start = self.cursor.at;
        if self.cursor.comparison().is_some() {
            let help = "write `a < b AND b < c`";
            return Err(Problem::syntax("comparisons cannot be chained", help, start..self.cursor.end));
        }
        excuse_zero_test(&mut self.problems, &left, op, &right);
        Ok(left.binary(op, right))
    }

    pub fn sum<L: Grammar>(&mut self) -> Parsed<Tree<L>> {
        let product = |parser: &mut Self| {
            parser.chain(Self::atom, |cursor| one_of(cursor, [("*", Op::Multiply), ("/", Op::Divide)]))
        };
        self.chain(product, |cursor| one_of(cursor, [("+", Op::Add), ("-", Op::Subtract)]))
    }

    fn atom<L: Grammar>(&mut self) -> Parsed<Tree<L>> {
        let start = self.cursor.at;
        if let Some(sign) = one_of(&mut self.cursor, [("-", -1.0), ("+", 1.0)]) {
            return Ok(Tree::number(sign).binary(Op::Multiply, self.nested(Self::atom)?));
        }
        if self.cursor.eat("(") {
            let inner = self.nested(L::bracketed)?;
            return self.close(start).map(|()| inner);
        }
        self.cursor.number().map_or_else(|| L::named(self), |number| number.map(Tree::number))
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == DEEPEST {
            let message = format!("brackets and signs are nested more than {DEEPEST} deep");
            return Err(Problem::syntax(message, "remove some", self.cursor.end - 1..self.cursor.end));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Reads the `)` for the `(` at `opened`.
    fn close(&mut self, opened: usize) -> Parsed<()> {
        if self.cursor.rest().is_empty() {
            return Err(Problem::syntax("this bracket is never closed", "add the missing `)`", opened..opened + 1));
        }
        self.expect(")", "add the missing operator, comma or bracket")
    }

    fn expect(&mut self, symbol: &str, help: &str) -> Parsed<()> {
        if self.cursor.eat(symbol) { Ok(()) } else { Err(self.cursor.unexpected(&format!("`{symbol}`"), help)) }
    }

    pub fn word(&mut self, expected: &str, help: &str) -> Parsed<(&'a str, std::ops::Range<usize>)> {
        self.cursor.word().ok_or_else(|| self.cursor.unexpected(expected, help))
    }

    /// Notes an error that leaves the rest of the text readable.
    pub fn recover(&mut self, problem: Problem) -> Parsed<()> {
        self.errors += 1;
        if self.errors >= MOST_ERRORS {
            return Err(problem);
        }
        self.problems.push(problem);
        Ok(())
    }

    fn call(&mut self) -> Parsed<Call> {
        let (name, span) = self.word("a number, a call or `(`", CALL_HELP)?;
        let collection = match vocabulary::collection(name, span.clone()) {
            Ok(collection) => collection,
            Err(problem) if !self.cursor.rest().starts_with('(') => return Err(problem),
            Err(problem) => self.recover(problem).map(|()| Collection { whose: Side::My, zone: Zone::Played })?,
        };
        let opened = self.cursor.at;
        self.expect("(", CALL_HELP)?;
        let aggregate = self.aggregate()?;
        let mut filters = Vec::new();
        let mut filter_spans = Vec::new();
        while self.cursor.eat(",") && !self.cursor.rest().starts_with(')') {
            let start = self.cursor.at;
            match self.filter() {
                Ok(filter) => {
                    let is_alone = filters.is_empty() && !self.cursor.rest().starts_with(',');
                    let warning = mistake(collection, aggregate, &filter, self.cursor.since(start), is_alone);
                    self.problems.extend(warning.map(|warning| Problem::new(warning, start..self.cursor.end)));
                    filter_spans.push(start..self.cursor.end);
                    filters.push(filter);
                }
                Err(problem) if problem.diagnostic.code == Code::UnknownName => {
                    self.recover(problem)?;
                    self.cursor.skip_filter();
                }
                Err(problem) => return Err(problem),
            }
        }
        self.close(opened)?;
        Ok(Call { collection, aggregate, filters, filter_spans, span: span.start..self.cursor.end })
    }

    fn aggregate(&mut self) -> Parsed<Aggregate> {
        let help = "a call starts with count(), min(…), max(…), avg(…), sum(…) or turn(); its filters follow";
        let (name, span) = self.word("an aggregate", help)?;
        let make: fn(Quantity) -> Aggregate = match name.to_ascii_lowercase().as_str() {
            "count" => return self.no_field(Aggregate::Count),
            "turn" => return self.no_field(Aggregate::Max(Quantity::Turn)),
            "min" => Aggregate::Min,
            "max" => Aggregate::Max,
            "avg" => Aggregate::Average,
            "sum" => Aggregate::Sum,
            _ => {
                self.recover(vocabulary::unknown("known aggregate", name, nearest(name, AGGREGATES), help, span))?;
                self.cursor.skip_filter();
                return Ok(Aggregate::Max(Quantity::Turn));
            }
        };
        self.expect("(", CALL_HELP)?;
        let mut field = Quantity::Stat(Stat::Health);
        match self.cursor.word().map(|(name, span)| vocabulary::quantity(name, span)) {
            Some(Ok(named)) => field = named,
            Some(Err(problem)) => self.recover(problem)?,
            None => {}
        }
        self.expect(")", "name one number field, as in `max(attack)`").map(|()| make(field))
    }

    fn no_field(&mut self, aggregate: Aggregate) -> Parsed<Aggregate> {
        self.expect("(", CALL_HELP)?;
        self.expect(")", "count() and turn() take nothing: filters follow them, after a comma").map(|()| aggregate)
    }
}

fn one_of<T>(cursor: &mut Cursor, choices: [(&str, T); 2]) -> Option<T> {
    choices.into_iter().find(|(symbol, _)| cursor.eat(symbol)).map(|(_, meaning)| meaning)
}
