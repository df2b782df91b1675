//! Respells a .NET regular expression for `fancy-regex`, wherever the same text would mean something else there.

use std::fmt::Write;
use std::str::Chars;

/// The reason why a pattern is refused.
type Translated<T> = Result<T, &'static str>;

/// The most character classes subtracted from one another.
const MAX_SUBTRACTIONS: usize = 8;

/// With `explicit_capture`, only named groups capture.
pub(crate) fn translate(pattern: &str, explicit_capture: bool) -> Translated<String> {
    let mut translator = Translator { rest: pattern.chars(), out: String::new() };
    let mut can_repeat = false;
    while let Some(character) = translator.rest.next() {
        if character == '(' && translator.eat("?#") {
            translator.rest.find(|&character| character == ')').ok_or("a comment is never closed")?;
            continue;
        }
        let is_quantifier = matches!(character, '*' | '+' | '?') || (character == '{' && translator.at_repetition());
        if is_quantifier && !can_repeat {
            return Err("a repetition has nothing to repeat");
        }
        can_repeat = !is_quantifier && !matches!(character, '(' | '|');
        match character {
            _ if is_quantifier => translator.quantifier(character),
            '\\' => translator.escape()?,
            '[' => translator.class(0)?,
            '(' => translator.group(explicit_capture)?,
            // `$` also matches before a final line feed. Last in the pattern it may as well consume that, which spares
            // the backtracking matcher.
            '$' if translator.rest.as_str().is_empty() => translator.out += r"(?:$|\n\z)",
            '$' => translator.out += r"(?:$|(?=\n\z))",
            '{' | '}' | ']' => translator.literal(character),
            _ => translator.out.push(character),
        }
    }
    Ok(translator.out)
}

struct Translator<'p> {
    rest: Chars<'p>,
    out: String,
}

/// What an escape or a character in a class stands for.
enum Item {
    Character(char),
    /// `\d`, `\p{L}` and their like, already written.
    Set,
}

impl Translator<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.as_str().strip_prefix(token).map(|rest| self.rest = rest.chars()).is_some()
    }

    fn literal(&mut self, character: char) {
        // Writing to a `String` cannot fail.
        let _ = write!(self.out, r"\x{{{:X}}}", u32::from(character));
    }

    fn copy_through(&mut self, last: char) {
        for character in self.rest.by_ref() {
            self.out.push(character);
            if character == last {
                break;
            }
        }
    }

    /// Whether `n}`, `n,}` or `n,m}` follows.
    fn at_repetition(&self) -> bool {
        let is_digit = |character: char| character.is_ascii_digit();
        let after_least = self.rest.as_str().trim_start_matches(is_digit);
        let after_most = after_least.strip_prefix(',').map_or(after_least, |most| most.trim_start_matches(is_digit));
        self.rest.as_str().starts_with(is_digit) && after_most.starts_with('}')
    }

    fn quantifier(&mut self, first: char) {
        self.out.push(first);
        if first == '{' {
            self.copy_through('}');
        }
        if self.eat("?") {
            self.out.push('?');
        }
    }

    fn group(&mut self, explicit_capture: bool) -> Translated<()> {
        if self.eat("?'") {
            self.group_name("'")?;
        } else if !matches!(self.rest.as_str().as_bytes(), [_, _, b'=' | b'!', ..]) && self.eat("?<") {
            self.group_name(">")?;
        } else if self.eat("?") {
            if !self.rest.as_str().starts_with(|next| ":=!<>(-imsx".contains(next)) {
                return Err("this kind of group is not supported");
            }
            self.out += "(?";
        } else {
            self.out += if explicit_capture { "(?:" } else { "(" };
        }
        Ok(())
    }

    fn group_name(&mut self, closer: &str) -> Translated<()> {
        let rest = self.rest.as_str();
        let after = rest.trim_start_matches(|character: char| character.is_alphanumeric() || character == '_');
        self.out.extend(["(?<", &rest[..rest.len() - after.len()], ">"]);
        self.rest = after.chars();
        if self.eat(closer) { Ok(()) } else { Err("a group's name may hold only letters, digits and `_`") }
    }

    /// An escape outside a class.
    fn escape(&mut self) -> Translated<()> {
        match self.rest.next().ok_or("it ends in a backslash")? {
            'Z' => self.out += r"(?=\n?\z)",
            kept @ ('A' | 'z' | 'G' | 'b' | 'B' | 'k' | '1'..='9') => self.out.extend(['\\', kept]),
            other => {
                if let Item::Character(character) = self.item(other)? {
                    self.literal(character);
                }
            }
        }
        Ok(())
    }

    /// An escape that means the same inside and outside a class.
    fn item(&mut self, escaped: char) -> Translated<Item> {
        Ok(Item::Character(match escaped {
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => {
                self.out.extend(['\\', escaped]);
                return Ok(Item::Set);
            }
            'p' | 'P' if self.rest.as_str().starts_with("{Is") => return Err("Unicode blocks are not supported"),
            'p' | 'P' if self.rest.as_str().starts_with('{') => {
                self.out.extend(['\\', escaped]);
                self.copy_through('}');
                return Ok(Item::Set);
            }
            'a' => '\u{7}',
            'b' => '\u{8}',
            'e' => '\u{1B}',
            'f' => '\u{C}',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\u{B}',
            'x' => self.code(16, 2, 2)?,
            'u' => self.code(16, 4, 4)?,
            '0' => self.code(8, 0, 2)?,
            'c' => {
                let letter = self.rest.next().filter(char::is_ascii_alphabetic).ok_or("`\\c` needs a letter")?;
                char::from(letter as u8 % 32)
            }
            _ if escaped.is_alphanumeric() || escaped == '_' => return Err("it holds an unknown escape"),
            _ => escaped,
        }))
    }

    /// A character given by its code.
    fn code(&mut self, radix: u32, least: usize, most: usize) -> Translated<char> {
        let digits = self.rest.clone().take(most).map_while(|digit| digit.to_digit(radix));
        let (count, code) = digits.fold((0, 0), |(count, code), digit| (count + 1, code * radix + digit));
        self.rest = self.rest.as_str()[count..].chars();
        char::from_u32(code).filter(|_| count >= least).ok_or("an escape does not give a whole character")
    }

    /// A class, after its `[`. Every character is written by its code, since `[`, `&&`, `--` and `~~` are special.
    fn class(&mut self, subtractions: usize) -> Translated<()> {
        let is_negated = self.eat("^");
        self.out += if is_negated { "[[^" } else { "[[" };
        loop {
            if let Item::Character(first) = self.class_item()? {
                self.literal(first);
                let is_range = !matches!(self.rest.as_str().as_bytes(), [b'-', b']' | b'[', ..]) && self.eat("-");
                if is_range {
                    let Item::Character(last) = self.class_item()? else { return Err("a range ends in a class") };
                    self.out.push('-');
                    self.literal(last);
                }
            }
            if self.eat("]") {
                self.out += "]]";
                return Ok(());
            } else if self.eat("-[") {
                return self.subtraction(subtractions + 1);
            }
        }
    }

    fn class_item(&mut self) -> Translated<Item> {
        let mut next = || self.rest.next().ok_or("a `[` is never closed");
        match next()? {
            '\\' => next().and_then(|escaped| self.item(escaped)),
            character => Ok(Item::Character(character)),
        }
    }

    fn subtraction(&mut self, subtractions: usize) -> Translated<()> {
        if subtractions > MAX_SUBTRACTIONS {
            return Err("its classes are nested too deeply");
        }
        self.out += "]--";
        self.class(subtractions)?;
        self.out.push(']');
        if self.eat("]") { Ok(()) } else { Err("a subtraction must come last in its class") }
    }
}
