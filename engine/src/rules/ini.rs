//! Reads the INI dialect. General INI readers misread its prefixes, comments and backslashes.

use std::borrow::Cow;
use std::sync::Arc;

use super::context::Context;
use super::limits::{FILE_SIZE, MIB};
use super::origin::{Origin, quoted};
use crate::diagnostic::Code;
use crate::{Diagnostic, Error, Location, Result};

const BLANKS: [char; 2] = [' ', '\t'];

/// One run of entries under one title. A title may appear many times.
#[derive(Clone, Debug)]
pub struct Section {
    pub title: Arc<str>,
    pub origin: Origin,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub action: Action,
    pub key: String,
    pub value: String,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Set,
    Append,
    Remove,
    Unset,
}

/// Cuts at `separator`, trims each piece and drops the empty ones.
pub fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    text.split(separator).map(str::trim).filter(|piece| !piece.is_empty())
}

pub fn too_large(file: &str) -> Error {
    Diagnostic::error(Code::Limit, format!("this file is larger than {} MiB", FILE_SIZE / MIB))
        .at(Location::file(file))
        .with_help("check that it is the right file")
        .into()
}

pub fn parse(file: &str, text: &str, context: &mut Context) -> Result<Vec<Section>> {
    if text.len() > FILE_SIZE {
        return Err(too_large(file));
    }
    let file = Arc::from(file);
    let mut sections: Vec<Section> = Vec::new();
    let (mut has_title, mut is_open) = (false, false);
    let mut lines = lines(text).zip(1..);
    while let Some((first, number)) = lines.next() {
        let whole = glue(first, &mut lines.by_ref().map(|(line, _)| line));
        let title = sections.last().map_or_else(Arc::default, |section| Arc::clone(&section.title));
        let origin = || Origin::line(&file, number, &title, first);
        if whole.len() > first.len() {
            context.warn(Code::ContinuedLine, &origin(), "", || {
                let message = "this line ends in `\\`, so the next one is joined to it and the `\\` stays";
                (message.into(), "remove the `\\`; to continue a list, start the next line with `+Key=`".into())
            });
        }
        let line = whole.trim_matches(BLANKS);
        if line.is_empty() || is_comment(line) {
            continue;
        }
        let origin = origin();
        context.spend(line.len(), &origin)?;
        if let Some(rest) = line.strip_prefix('[') {
            (has_title, is_open) = (true, rest.ends_with(']'));
            match rest.strip_suffix(']') {
                Some(title) => sections.push(Section { title: title.into(), origin, entries: Vec::new() }),
                None => context.warn(Code::BadTitle, &origin, "", || {
                    let message = "this title does not end in `]`, so the entries below it are dropped";
                    (message.into(), "end the line with `]`; a comment needs a line of its own".into())
                }),
            }
        } else if let Some(section) = sections.last_mut().filter(|_| is_open) {
            section.entries.extend(entry(line, origin, context)?);
        } else if !has_title && line.contains('=') && !line.starts_with('#') {
            context.warn(Code::IgnoredLine, &origin, "", || {
                (
                    "this entry is in no section, so it is ignored".into(),
                    "put a title such as `[Global]` above it".into(),
                )
            });
        }
    }
    Ok(sections)
}

/// Reads variables that are given as text: a `-D` argument, or a dependency's overrides.
pub fn parse_variables(text: &str, origin: &Origin, context: &mut Context) -> Result<Section> {
    let mut entries = Vec::new();
    for piece in split(&text.replace('"', ""), ',') {
        context.spend(piece.len(), origin)?;
        entries.extend(entry(piece, origin.clone(), context)?);
    }
    Ok(Section { title: "Variables".into(), origin: origin.clone(), entries })
}

/// Lines end in LF, CRLF or CR.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split_terminator('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

/// Joins lines to `first` for as long as the last character that is not blank is a backslash.
fn glue<'t>(first: &'t str, rest: &mut impl Iterator<Item = &'t str>) -> Cow<'t, str> {
    let last_mark = |line: &str| line.trim_end_matches(BLANKS).chars().next_back();
    let mut whole = Cow::Borrowed(first);
    let mut mark = last_mark(first);
    while mark == Some('\\')
        && let Some(line) = rest.next()
    {
        whole.to_mut().push_str(line);
        mark = last_mark(line).or(mark);
    }
    whole
}

fn entry(line: &str, origin: Origin, context: &mut Context) -> Result<Option<Entry>> {
    let (action, rest) = match line.split_at_checked(1) {
        Some(("!", "")) => return Err(origin.error(Code::BadEntry, "`!` names no key", "write `!Key` to unset a key")),
        Some(("!", rest)) => (Action::Unset, rest),
        Some(("+", rest)) => (Action::Append, rest),
        Some(("-", rest)) => (Action::Remove, rest),
        _ => (Action::Set, line),
    };
    let (key, value) = rest.split_once('=').unwrap_or((if action == Action::Unset { rest } else { "" }, ""));
    let (key, value) = (key.trim_matches(BLANKS), value.trim_matches(BLANKS));
    if key.is_empty() {
        if !line.starts_with('#') {
            context.warn(Code::IgnoredLine, &origin, line, || {
                (format!("{} is not an entry, so it is ignored", quoted(line)), "write it as `Key=Value`".into())
            });
        }
        return Ok(None);
    }
    let unquoted = value.strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
    if unquoted.is_none() {
        warn_of_comment(value, &origin, context);
    }
    Ok(Some(Entry { action, key: key.to_owned(), value: unquoted.unwrap_or(value).to_owned(), origin }))
}

/// `ON=1 ; why` is false, since the comment is part of the value, and nothing else would show that.
fn warn_of_comment(value: &str, origin: &Origin, context: &mut Context) {
    let mut tails = value.match_indices(BLANKS).map(|(at, _)| &value[at + 1..]);
    if let Some(comment) = tails.find(|tail| is_comment(tail) || tail.starts_with("# ")) {
        context.warn(Code::InlineComment, origin, comment, || {
            let help = "move a comment to a line of its own, or put the value in quotes if this is meant";
            (format!("{} is part of the value, not a comment", quoted(comment)), help.into())
        });
    }
}

fn is_comment(text: &str) -> bool {
    text.starts_with(';') || text.starts_with("//")
}
