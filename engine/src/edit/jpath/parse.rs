//! Query text to [`Path`].

use super::error::{Checked, QueryError};
use super::limits::{MAX_LENGTH, MAX_NESTING, MAX_STEPS};
use super::syntax::{Literal, Operand, Operator, Path, Selector, Slice, Term, Test};

/// Each comes before those that it starts with.
const OPERATORS: [(&str, Operator); 10] = [
    ("===", Operator::Equal),
    ("==", Operator::Equal),
    ("=~", Operator::Matches),
    ("!==", Operator::StrictlyNotEqual),
    ("!=", Operator::NotEqual),
    ("<>", Operator::NotEqual),
    ("<=", Operator::LessOrEqual),
    ("<", Operator::Less),
    (">=", Operator::GreaterOrEqual),
    (">", Operator::Greater),
];

const HELP_KEY: &str = "write a key as `.name`, or as `['name']` if it holds spaces, dots or brackets";
const HELP_BRACKETS: &str = "brackets hold a key `['name']`, indices `[0,2]`, a slice `[1:3]`, `*` or a test `[?(…)]`";
const HELP_TEST: &str = "write a test like `[?(@.code == 'flint' && @.tier > 1)]`; it has no `!` and no parentheses";
const HELP_SIZE: &str = "split it into several simpler queries";

pub(super) fn query(text: &str) -> Checked<Path> {
    if text.len() > MAX_LENGTH {
        return Err(QueryError::new(format!("the query is longer than {MAX_LENGTH} bytes"), HELP_SIZE, None));
    }
    let mut parser = Parser { text, at: 0, nesting: 0, steps: 0 };
    if !text.starts_with('$') {
        return Err(parser.expected("`$`", "start the query with `$`, as in `$.drops[*].code`"));
    }
    // Before anything else, the `$` is the start of a key.
    parser.at = usize::from(matches!(text.as_bytes(), [_] | [_, b'.' | b'[', ..]));
    let path = parser.path()?;
    parser.skip_spaces();
    if parser.rest().is_empty() { Ok(path) } else { Err(parser.expected("the end of the query", HELP_KEY)) }
}

struct Parser<'q> {
    text: &'q str,
    at: usize,
    /// The tests that are open.
    nesting: usize,
    /// The steps so far in all the paths that are open.
    steps: usize,
}

impl<'q> Parser<'q> {
    fn path(&mut self) -> Checked<Path> {
        let mut path = Path::default();
        loop {
            let dots = self.take_while(|character| character == '.').len();
            let start = self.at;
            let scan = dots > 1;
            let selector = if self.rest().starts_with(['[', '(']) {
                self.bracketed(scan)?
            } else if let Some(name) = self.name() {
                if dots == 0 && !path.selectors.is_empty() {
                    return Err(self.fault(start, "a dot is missing before this key", HELP_KEY));
                }
                match (name, scan) {
                    ("*", false) => Selector::Values,
                    ("*", true) => Selector::ScanValues,
                    _ => keys(vec![name.to_owned()], scan),
                }
            } else if dots > 0 && (self.nesting > 0 || self.rest().is_empty()) {
                return Err(self.expected("a key after the dot", HELP_KEY));
            } else {
                self.steps -= path.selectors.len();
                return Ok(path);
            };
            if matches!(selector, Selector::Slice(Slice { step: 0, .. })) {
                path.zero_step = Some(start..self.at);
            }
            path.selectors.push(selector);
            self.steps += 1;
            if self.steps > MAX_STEPS {
                return Err(self.fault(start, format!("the path has more than {MAX_STEPS} steps"), HELP_SIZE));
            }
        }
    }

    fn name(&mut self) -> Option<&'q str> {
        let ends = if self.nesting > 0 { ".[]() =!<>&|" } else { ".[]() " };
        let name = Some(self.take_while(|character| !ends.contains(character))).filter(|name| !name.is_empty())?;
        Some(if self.rest().starts_with(['.', '[', '(']) { name } else { name.trim_end() })
    }

    fn bracketed(&mut self, scan: bool) -> Checked<Selector> {
        let closer = if self.rest().starts_with('[') { "]" } else { ")" };
        self.at += 1;
        self.skip_spaces();
        let selector = if self.rest().starts_with('\'') {
            keys(self.list(Self::quoted)?, scan)
        } else if self.eat("?") {
            let test = self.test()?;
            if scan { Selector::ScanFilter(test) } else { Selector::Filter(test) }
        } else if self.eat("*") {
            Selector::Slice(Slice::ALL)
        } else {
            self.indices_or_slice()?
        };
        self.skip_spaces();
        if self.eat(closer) { Ok(selector) } else { Err(self.expected(&format!("`{closer}`"), HELP_BRACKETS)) }
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = Vec::new();
        loop {
            self.skip_spaces();
            items.push(item(self)?);
            self.skip_spaces();
            if !self.eat(",") {
                return Ok(items);
            }
        }
    }

    fn indices_or_slice(&mut self) -> Checked<Selector> {
        let first = self.at;
        let start = self.index()?;
        if self.eat(":") {
            let end = self.index()?;
            let step = if self.eat(":") { self.index()? } else { None };
            return Ok(Selector::Slice(Slice { start, end, step: step.unwrap_or(1) }));
        }
        self.at = first;
        let indices = self.list(|parser| parser.index()?.ok_or_else(|| parser.expected("an index", HELP_BRACKETS)))?;
        Ok(Selector::Indices(indices, first..self.at))
    }

    /// An index if there is one, and the spaces around it.
    fn index(&mut self) -> Checked<Option<i32>> {
        self.skip_spaces();
        let start = self.at;
        let digits = self.take_while(|character| character == '-' || character.is_ascii_digit());
        let index = (!digits.is_empty()).then(|| digits.parse()).transpose();
        let index = index.map_err(|_| self.fault(start, "this is not an index", "use a whole number below 2^31"))?;
        self.skip_spaces();
        Ok(index)
    }

    fn quoted(&mut self) -> Checked<String> {
        let start = self.at;
        if !self.eat("'") {
            return Err(self.expected("a key in single quotes", HELP_BRACKETS));
        }
        let mut content = String::new();
        loop {
            content += self.take_while(|character| !matches!(character, '\'' | '\\'));
            let escape = self.at;
            match self.next() {
                Some('\'') => return Ok(content),
                Some(_) => content.push(self.next().and_then(unescape).ok_or_else(|| {
                    self.fault(escape, "this is not a known escape", r"use `\\`, `\'`, `\n`, or the character itself")
                })?),
                None => return Err(self.fault(start, "this text has no closing quote", "end it with `'`")),
            }
        }
    }

    /// Reads `(terms)`.
    fn test(&mut self) -> Checked<Test> {
        if !self.eat("(") {
            return Err(self.expected("`(` right after `?`", HELP_TEST));
        }
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(self.fault(self.at - 2, format!("tests are nested more than {MAX_NESTING} deep"), HELP_SIZE));
        }
        let mut terms = Vec::new();
        loop {
            let term = self.term()?;
            if self.eat(")") {
                self.nesting -= 1;
                terms.push(term);
                return Ok(terms);
            } else if self.eat("&&") {
                terms.push(Term { settles_on: false, ..term });
            } else if self.eat("||") {
                terms.push(term);
            } else if term.comparison.is_none() || self.rest().is_empty() {
                return Err(self.expected("an operator such as `==`, or `&&`, `||` or `)`", HELP_TEST));
            }
            // As in Newtonsoft.Json, a comparison that another term follows with no connective is dropped.
        }
    }

    fn term(&mut self) -> Checked<Term> {
        self.skip_spaces();
        let start = self.at;
        let left = self.operand()?;
        let operator = OPERATORS.iter().find(|(spelling, _)| self.eat(spelling));
        let comparison = operator.map(|&(_, operator)| self.operand().map(|right| (operator, right))).transpose()?;
        let end = self.text[..self.at].trim_end_matches(' ').len();
        Ok(Term { left, comparison, settles_on: true, span: start..end })
    }

    /// An operand, and the spaces around it.
    fn operand(&mut self) -> Checked<Operand> {
        self.skip_spaces();
        let operand = if self.eat("@") {
            Operand::Current(self.path()?)
        } else if self.eat("$") {
            Operand::Root(self.path()?)
        } else {
            Operand::Literal(self.literal()?)
        };
        self.skip_spaces();
        Ok(operand)
    }

    fn literal(&mut self) -> Checked<Literal> {
        match self.rest().chars().next() {
            Some('\'') => Ok(Literal::Text(self.quoted()?, Box::default())),
            Some('/') => Ok(Literal::Text(self.regex()?.to_owned(), Box::default())),
            Some('-' | '0'..='9') => self.number(),
            _ if self.eat("true") => Ok(Literal::Bool(true)),
            _ if self.eat("false") => Ok(Literal::Bool(false)),
            _ if self.eat("null") => Ok(Literal::Null),
            _ => Err(self.expected("a path from `@` or `$`, a 'text', a number, true, false or null", HELP_TEST)),
        }
    }

    fn number(&mut self) -> Checked<Literal> {
        let start = self.at;
        let run = self.take_while(|character| !matches!(character, ' ' | ')'));
        let number = if run.contains(['.', 'e', 'E']) {
            run.parse().ok().map(Literal::Float)
        } else {
            run.parse().ok().map(|integer: i64| Literal::Integer(integer.to_string()))
        };
        let help = "follow a number with a space or `)`; a whole number must fit 64 bits";
        number.ok_or_else(|| self.fault(start, "this is not a number", help))
    }

    /// Reads `/pattern/flags`, and gives all of it.
    fn regex(&mut self) -> Checked<&'q str> {
        let start = self.at;
        self.at += 1;
        while let Some(character) = self.next() {
            if character == '\\' {
                self.next();
            } else if character == '/' {
                self.take_while(char::is_alphabetic);
                return Ok(&self.text[start..self.at]);
            }
        }
        Err(self.fault(start, "this regular expression is never closed", "end it with `/`"))
    }

    fn rest(&self) -> &'q str {
        &self.text[self.at..]
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|character| self.at += character.len_utf8())
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'q str {
        let start = self.at;
        self.at = self.text.len() - self.rest().trim_start_matches(belongs).len();
        &self.text[start..self.at]
    }

    fn skip_spaces(&mut self) {
        self.take_while(|character| character == ' ');
    }

    /// Blames what was read since `start`.
    fn fault(&self, start: usize, message: impl Into<String>, help: &'static str) -> Box<QueryError> {
        QueryError::new(message, help, Some(start..self.at))
    }

    /// Blames the next character.
    fn expected(&self, wanted: &str, help: &'static str) -> Box<QueryError> {
        let span = self.at..self.text.ceil_char_boundary(self.at + 1);
        let (message, help) = match &self.text[span.clone()] {
            "" => (format!("expected {wanted}, but the query ends here"), help),
            "\"" => (format!("expected {wanted}, found `\"`"), "JPath takes single quotes only: 'like this'"),
            found => (format!("expected {wanted}, found `{found}`"), help),
        };
        QueryError::new(message, help, Some(span))
    }
}

fn keys(keys: Vec<String>, scan: bool) -> Selector {
    if scan { Selector::ScanKeys(keys) } else { Selector::Keys(keys) }
}

fn unescape(character: char) -> Option<char> {
    match character {
        'b' => Some('\u{8}'),
        'f' => Some('\u{C}'),
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        '\\' | '\'' | '"' | '/' => Some(character),
        _ => None,
    }
}
