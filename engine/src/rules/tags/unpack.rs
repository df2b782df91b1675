//! From markers to tag comments.

use ahash::AHashMap;
use regex::Regex;

use super::style::{INPUT, Style, check_size};
use crate::diagnostic::{Code, SourceText};
use crate::rules::context::{Context, suggest};
use crate::rules::origin::{Origin, quoted};
use crate::rules::references::{Reference, references, substitute};
use crate::rules::variables::Variable;
use crate::{Diagnostic, Result};

pub fn unpack(style: &Style, code: &str, context: &mut Context) -> Result<String> {
    let line = format!(r"(?i:@{}Tag)(\w*)\((.*)\)\r?\n", regex::escape(style.plugin));
    let line = Regex::new(&line).map_err(|error| {
        Diagnostic::error(Code::Limit, format!("cannot search for markers: {error}"))
            .with_help("shorten the plugin's name")
    })?;
    let mut lines = line.captures_iter(code).map(|hit| (hit.get_match().range(), hit.extract().1)).peekable();
    let mut unpacked = String::with_capacity(code.len());
    let mut copied = 0;
    while let Some((span, [kind, note])) = lines.next() {
        let kind = match kind {
            "" => None,
            "Begin" => style.constructors.begin,
            "End" => style.constructors.end,
            _ => {
                let help = suggest(kind, ["Begin", "End"], "a marker's kind is `Begin`, `End` or nothing");
                let problem = Diagnostic::error(Code::BadMarker, format!("{} is no kind of marker", quoted(kind)));
                return Err(problem.with_help(help).at(SourceText::new(code).locate(INPUT, span)).into());
            }
        };
        unpacked.push_str(&code[copied..span.start]);
        copied = span.end;
        let mut captures = AHashMap::new();
        while let Some((span, [name, text])) =
            lines.next_if(|(span, [name, _])| span.start == copied && is_capture(name))
        {
            captures.insert(name, text);
            copied = span.end;
        }
        let mut write = |piece| construct(style, piece, &captures, context);
        let body = [style.tag, note, &write(style.constructors.suffix)?].concat();
        unpacked.push_str(&style.arrange(&write(style.constructors.prefix)?, &body, &write(kind)?));
        check_size(unpacked.len())?;
    }
    Ok(unpacked + &code[copied..])
}

fn is_capture(name: &str) -> bool {
    name.strip_prefix("Capture").is_some_and(|number| number.parse::<u8>().is_ok())
}

/// Resolves a piece afresh, because this marker's captures go before the variables.
fn construct(
    style: &Style,
    piece: Option<&Variable>,
    captures: &AHashMap<&str, &str>,
    context: &mut Context,
) -> Result<String> {
    let Some(Variable { written, .. }) = piece else { return Ok(String::new()) };
    substitute(written.text(), written.origin(), |reference| {
        let origin = written.origin_at(reference.span.start);
        for name in reference.names() {
            if let Some(&text) = captures.get(name) {
                return Ok(Some(text));
            }
            if let Some(Variable { value, .. }) = style.variables.get(name) {
                let help = "a capture cannot pass through another variable: name it in the `_CTOR` itself";
                references(value).for_each(|inner| warn_of_capture(&inner, origin, help, context));
                return Ok(Some(&**value));
            }
        }
        let help = "a marker lacks this capture: name a variable to fall back on, as in `${Capture0|OWNER}`";
        warn_of_capture(reference, origin, help, context);
        Ok(None)
    })
}

/// Any other reference that stays was warned of when the variables were resolved.
fn warn_of_capture(reference: &Reference, origin: &Origin, help: &str, context: &mut Context) {
    if reference.names_a_capture() {
        context.warn(Code::UndefinedVariable, origin, reference.text, || {
            (format!("{} has no value, so it is written into the code as it is", quoted(reference.text)), help.into())
        });
    }
}
