//! Formulas: arithmetic on 32-bit floats, compiled to steps for a stack.

use std::f32::consts;

use strum::{EnumString, VariantNames};

use crate::diagnostic::nearest;

/// The most brackets and signs inside one another.
const MAX_NESTING: usize = 64;

#[derive(Clone, Debug)]
pub struct Formula(Vec<Instruction>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FormulaError {
    /// The libraries find this when they read the formula.
    Syntax(String),
    /// They find these only when they work it out.
    UnknownName(String),
    TooFewArguments {
        name: String,
        wanted: usize,
    },
    ClampOutOfOrder,
}

#[derive(Clone, Copy, Debug)]
enum Instruction {
    Number(f32),
    Value,
    Negate,
    /// One of `+ - * /`.
    Operator(char),
    /// It takes this many arguments from the stack.
    Call(Function, usize),
    /// A name that is no function ignores its arguments.
    Discard(usize),
}

#[derive(Clone, Copy, Debug, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
enum Function {
    Sin,
    Cos,
    Abs,
    Sqrt,
    Ceiling,
    Floor,
    Exp,
    Log,
    Round,
    Sign,
    Not,
    Min,
    Max,
    And,
    Or,
    Clamp,
    If,
    Greater,
    Lesser,
    Equal,
}

impl Function {
    fn arity(self) -> usize {
        match self {
            Self::Min | Self::Max | Self::And | Self::Or => 2,
            Self::Clamp | Self::If => 3,
            Self::Greater | Self::Lesser | Self::Equal => 4,
            _ => 1,
        }
    }

    fn call(self, arguments: &[f32], smallest_truth: f32) -> Result<f32, FormulaError> {
        let [a, b, c, d] = std::array::from_fn(|at| arguments.get(at).copied().unwrap_or_default());
        let is_true = |number: f32| number.abs() > smallest_truth;
        let choose = |holds, yes, no| if holds { yes } else { no };
        Ok(match self {
            Self::Sin => a.sin(),
            Self::Cos => a.cos(),
            Self::Abs => a.abs(),
            Self::Sqrt => a.sqrt(),
            Self::Ceiling => a.ceil(),
            Self::Floor => a.floor(),
            Self::Exp => a.exp(),
            Self::Log => a.ln(),
            Self::Round => a.round_ties_even(),
            Self::Sign => choose(a == 0.0, 0.0, a.signum()),
            Self::Not => f32::from(!is_true(a)),
            Self::Min | Self::Max if a.is_nan() || b.is_nan() => f32::NAN,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::And => f32::from(is_true(a) && is_true(b)),
            Self::Or => f32::from(is_true(a) || is_true(b)),
            Self::Clamp if b > c => return Err(FormulaError::ClampOutOfOrder),
            Self::Clamp => choose(a < b, b, choose(a > c, c, a)),
            Self::If => choose(is_true(a), b, c),
            Self::Greater => choose(a > b, c, d),
            Self::Lesser => choose(a < b, c, d),
            Self::Equal => choose((a - b).abs() < 1e-15 * a.min(b).max(1.0), c, d),
        })
    }
}

impl Formula {
    /// `setting` gives the number of a name that is not built in. A syntax error comes before any other.
    pub fn compile(text: &str, mut setting: impl FnMut(&str) -> Option<f32>) -> Result<Self, FormulaError> {
        let mut parser = Parser { rest: text, setting: &mut setting, program: Vec::new(), depth: 0, fault: None };
        parser.sum()?;
        if parser.peek().is_some() {
            return Err(parser.unexpected("an operator"));
        }
        parser.fault.map_or(Ok(Self(parser.program)), Err)
    }

    pub fn uses_value(&self) -> bool {
        self.0.iter().any(|instruction| matches!(instruction, Instruction::Value))
    }

    /// A number is true if its magnitude is above `smallest_truth`.
    pub fn evaluate(&self, value: f32, smallest_truth: f32) -> Result<f32, FormulaError> {
        let mut stack: Vec<f32> = Vec::new();
        for &instruction in &self.0 {
            let (taken, result) = match (instruction, &stack[..]) {
                (Instruction::Number(number), _) => (0, Some(number)),
                (Instruction::Value, _) => (0, Some(value)),
                (Instruction::Negate, [.., a]) => (1, Some(-a)),
                (Instruction::Operator('+'), [.., a, b]) => (2, Some(a + b)),
                (Instruction::Operator('-'), [.., a, b]) => (2, Some(a - b)),
                (Instruction::Operator('*'), [.., a, b]) => (2, Some(a * b)),
                (Instruction::Operator(_), [.., a, b]) => (2, Some(a / b)),
                (Instruction::Call(function, count), _) => {
                    (count, Some(function.call(&stack[stack.len() - count..], smallest_truth)?))
                }
                (Instruction::Discard(count), _) => (count, None),
                _ => unreachable!("the parser puts an operator's operands before it"),
            };
            stack.truncate(stack.len() - taken);
            stack.extend(result);
        }
        Ok(stack[0])
    }
}

impl FormulaError {
    pub fn message(&self) -> String {
        match self {
            Self::Syntax(problem) => format!("the formula cannot be read: {problem}"),
            Self::UnknownName(name) => format!("the formula uses the unknown name `{name}`"),
            Self::TooFewArguments { name, wanted } => format!("in the formula, `{name}` needs {wanted} arguments"),
            Self::ClampOutOfOrder => "in the formula, the lower bound of `clamp` is above its upper bound".to_owned(),
        }
    }

    /// `settings` are the names that the formula could have used.
    pub fn help<'s>(&self, settings: impl IntoIterator<Item = &'s str>) -> String {
        match self {
            Self::Syntax(_) => {
                "formulas have + - * / and brackets; to compare, write greater(a, b, yes, no)".to_owned()
            }
            Self::UnknownName(name) => {
                let known = settings.into_iter().chain(Function::VARIANTS.iter().copied()).chain(["value"]);
                match nearest(name, known).filter(|meant| meant != name) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => "a formula sees `value`, and under ConfigLib its own mod's boolean, integer and float \
                             settings; the condition of a choice cannot use `value`"
                        .to_owned(),
                }
            }
            Self::TooFewArguments { .. } => "give them in brackets, with commas between".to_owned(),
            Self::ClampOutOfOrder => "write clamp(x, lowest, highest)".to_owned(),
        }
    }
}

struct Parser<'p> {
    rest: &'p str,
    setting: &'p mut dyn FnMut(&str) -> Option<f32>,
    program: Vec<Instruction>,
    depth: usize,
    /// The first error that is no syntax error.
    fault: Option<FormulaError>,
}

type Parsed = Result<(), FormulaError>;

impl<'p> Parser<'p> {
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    /// Passes one of these ASCII characters.
    fn eat(&mut self, choices: &str) -> Option<char> {
        let found = self.peek().filter(|&next| choices.contains(next))?;
        self.rest = &self.rest[1..];
        Some(found)
    }

    fn take(&mut self, mut belongs: impl FnMut(char) -> bool) -> &'p str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|next| !belongs(next)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn unexpected(&mut self, wanted: &str) -> FormulaError {
        let found = self.peek().map_or_else(|| "its end".to_owned(), |next| format!("`{next}`"));
        FormulaError::Syntax(format!("expected {wanted}, found {found}"))
    }

    fn chain(&mut self, operators: &str, operand: fn(&mut Self) -> Parsed) -> Parsed {
        operand(self)?;
        while let Some(operator) = self.eat(operators) {
            operand(self)?;
            self.program.push(Instruction::Operator(operator));
        }
        Ok(())
    }

    fn sum(&mut self) -> Parsed {
        self.chain("+-", |parser| parser.chain("*/", Self::operand))
    }

    fn close(&mut self) -> Parsed {
        self.eat(")").map(drop).ok_or_else(|| self.unexpected("`)`"))
    }

    fn operand(&mut self) -> Parsed {
        if self.depth > MAX_NESTING {
            return Err(FormulaError::Syntax(format!("it is nested more than {MAX_NESTING} levels deep")));
        }
        self.depth += 1;
        if let Some(sign) = self.eat("+-") {
            self.operand()?;
            self.program.extend((sign == '-').then_some(Instruction::Negate));
        } else if self.eat("(").is_some() {
            self.sum()?;
            self.close()?;
        } else {
            match self.peek() {
                Some('0'..='9' | '.') => self.number()?,
                Some(first) if first.is_alphabetic() || first == '_' => self.name()?,
                _ => return Err(self.unexpected("a number or a name")),
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn number(&mut self) -> Parsed {
        let mut previous = ' ';
        let text = self.take(|next| {
            let follows_exponent = std::mem::replace(&mut previous, next) == 'E';
            matches!(next, '0'..='9' | '.' | 'E') || (follows_exponent && matches!(next, '+' | '-'))
        });
        let number = text.parse().map_err(|_| FormulaError::Syntax(format!("`{text}` is no number")))?;
        self.program.push(Instruction::Number(number));
        Ok(())
    }

    fn name(&mut self) -> Parsed {
        let name = self.take(|next| next.is_alphanumeric() || next == '_');
        let mut count = 0;
        if self.eat("(").is_some() {
            while count == 0 || self.eat(",").is_some() {
                self.sum()?;
                count += 1;
            }
            self.close()?;
        }
        if let Ok(function) = name.parse::<Function>() {
            if count < function.arity() {
                self.fault.get_or_insert(FormulaError::TooFewArguments { name: name.into(), wanted: function.arity() });
            }
            self.program.push(Instruction::Call(function, count));
            return Ok(());
        }
        let instruction = match name {
            "value" => Some(Instruction::Value),
            "pi" => Some(Instruction::Number(consts::PI)),
            "e" => Some(Instruction::Number(consts::E)),
            "true" | "false" => Some(Instruction::Number(f32::from(name == "true"))),
            _ => (self.setting)(name).map(Instruction::Number),
        };
        if instruction.is_none() {
            self.fault.get_or_insert(FormulaError::UnknownName(name.into()));
        }
        self.program.extend((count > 0).then_some(Instruction::Discard(count)).into_iter().chain(instruction));
        Ok(())
    }
}
