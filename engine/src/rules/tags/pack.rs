//! From tag comments to markers.

use std::collections::BTreeMap;

use ahash::AHashSet;
use fancy_regex::{Captures, Regex};

use super::style::{INPUT, Style, check_size};
use crate::diagnostic::Code;
use crate::rules::limits::{REGEX_STEPS, REGEX_STEPS_PER_BYTE};
use crate::rules::pattern::{self, too_many_steps};
use crate::rules::variables::Variable;
use crate::{Diagnostic, Error, Location, Result};

/// Any run of white space within a line. Folding the case of so large a class would cost most of a short run.
const GAP: &str = r"(?-i:[^\S\n]*)";
/// The group names of a label that stands alone or opens a block end in this; those of a closing label in [`CLOSING`].
const OPENING: &str = "_0";
const CLOSING: &str = "_1";
/// Each matcher's groups get its own ending too, since two matchers may use one name.
const MATCHERS: [&str; 4] = ["_prefix", "_suffix", "_begin", "_end"];

pub fn pack(style: &Style, code: &str) -> Result<String> {
    style.matchers.defined().try_for_each(refuse_numbered_reference)?;
    let anchors = anchors(style, code)?;
    let [.., begin, end] = matchers(style, OPENING);
    let label = label(style, OPENING, &format!("(?<begin>{begin})?(?<end>{end})?"));
    let comment = compile(style, &format!("//{GAP}{label}{GAP}\n"), code)?;
    let captures = capture_groups(&comment);
    let mut packed = String::with_capacity(code.len());
    let mut copied = 0;
    for hit in comment.captures_iter(code) {
        let hit = hit.map_err(|_| stalled(style, code))?;
        let Some(whole) = hit.get(0).filter(|_| tag_start(&hit, OPENING).is_some_and(|at| anchors.contains(&at)))
        else {
            continue;
        };
        packed.push_str(&code[copied..whole.start()]);
        packed.push_str(&marker(style.plugin, &hit, &captures));
        copied = whole.end() - "\n".len();
        check_size(packed.len())?;
    }
    Ok(packed + &code[copied..])
}

/// Where the tag stands in each comment that really is one: around a block, after code, or above a line.
fn anchors(style: &Style, code: &str) -> Result<AHashSet<usize>> {
    let ([.., begin, _], [.., end]) = (matchers(style, OPENING), matchers(style, CLOSING));
    let opening = label(style, OPENING, &begin);
    let closing = label(style, CLOSING, &end);
    let plain = label(style, OPENING, "");
    let line_end = if style.inverted { "\n" } else { "" };
    let forms = [
        format!("{GAP}//{GAP}{opening}{line_end}(?s:.*?)// {closing}{GAP}\n"),
        format!("(?m:^){GAP}(?-i:\\S).*?//{GAP}{plain}{GAP}\n"),
        format!("(?m:^){GAP}//{GAP}{plain}{GAP}\n.*\n"),
    ];
    let mut anchors = AHashSet::new();
    let mut ends_by_start = BTreeMap::new();
    for form in forms {
        for hit in compile(style, &form, code)?.captures_iter(code) {
            let hit = hit.map_err(|_| stalled(style, code))?;
            let Some(whole) = hit.get(0) else { continue };
            if ends_by_start.range(..whole.end()).next_back().is_none_or(|(_, &end)| end <= whole.start()) {
                ends_by_start.insert(whole.start(), whole.end());
                anchors.extend([OPENING, CLOSING].into_iter().filter_map(|side| tag_start(&hit, side)));
            }
        }
    }
    Ok(anchors)
}

fn label(style: &Style, side: &str, kind: &str) -> String {
    let [prefix, suffix, ..] = matchers(style, side);
    let body = format!("(?<tag{side}>{})(?<note{side}>.*?){suffix}", fancy_regex::escape(style.tag));
    style.arrange(&prefix, &body, kind)
}

fn tag_start(hit: &Captures<str>, side: &str) -> Option<usize> {
    hit.name(&format!("tag{side}")).map(|tag| tag.start())
}

/// The four matchers as groups, ready to be joined.
fn matchers(style: &Style, side: &str) -> [String; 4] {
    let pieces = &style.matchers;
    let pieces = [pieces.prefix, pieces.suffix, pieces.begin, pieces.end];
    std::array::from_fn(|at| {
        let text = pieces[at].map_or("", |piece| &piece.value);
        format!("(?:{})", rename_groups(text, &format!("{}{side}", MATCHERS[at])))
    })
}

/// Joining the matchers shifts the numbers of their groups.
fn refuse_numbered_reference(Variable { value, written }: &Variable) -> Result<()> {
    let mut chars = value.char_indices();
    while let Some((at, c)) = chars.next() {
        if c == '\\' && matches!(chars.next(), Some((_, '1'..='9'))) {
            let message = "a matcher cannot refer to a group by number";
            let help = r"name it: `(?<dash>-)\k<dash>`";
            return Err(written.origin().error_at(&value[at..at + 2], Code::BadRegex, message, help));
        }
    }
    Ok(())
}

/// Adds `ending` to the name of each group and of each back-reference to one.
fn rename_groups(mut rest: &str, ending: &str) -> String {
    let mut renamed = String::new();
    while !rest.is_empty() {
        let named = ["(?<", "(?P<", "(?'", "\\k<"].iter().find_map(|opener| {
            let length = rest.strip_prefix(opener)?.find(|c: char| !(c.is_alphanumeric() || c == '_'))?;
            (length > 0).then_some(opener.len() + length)
        });
        let one_token = rest.chars().take(if rest.starts_with('\\') { 2 } else { 1 }).map(char::len_utf8).sum();
        let (token, after) = rest.split_at(named.unwrap_or(one_token));
        renamed.extend([token, named.map_or("", |_| ending)]);
        rest = after;
    }
    renamed
}

/// For `Capture0`, `Capture1` and so on up to the first that no matcher names, the groups of that name.
fn capture_groups(comment: &Regex) -> Vec<Vec<usize>> {
    let groups = |number| {
        let names = MATCHERS.map(|matcher| format!("Capture{number}{matcher}{OPENING}"));
        let is_wanted = |name: Option<&str>| names.iter().any(|wanted| name == Some(wanted));
        comment.capture_names().enumerate().filter(|&(_, name)| is_wanted(name)).map(|(group, _)| group).collect()
    };
    (0..10).map(groups).take_while(|groups: &Vec<_>| !groups.is_empty()).collect()
}

fn marker(plugin: &str, hit: &Captures<str>, captures: &[Vec<usize>]) -> String {
    let kind = match (hit.name("begin"), hit.name("end")) {
        (Some(_), _) => "Begin",
        (None, Some(_)) => "End",
        (None, None) => "",
    };
    let note = hit.name(&format!("note{OPENING}")).map_or("", |note| note.as_str());
    let mut marker = format!("// @{plugin}Tag{kind}({note})\n");
    for (number, groups) in captures.iter().enumerate() {
        let text = groups.iter().rev().find_map(|&group| hit.get(group)).map_or("", |found| found.as_str());
        marker += &format!("@{plugin}TagCapture{number}({text})\n");
    }
    marker
}

fn compile(style: &Style, form: &str, code: &str) -> Result<Regex> {
    pattern::build(&format!("(?i){form}"), steps(code)).map_err(|error| {
        let problem = Diagnostic::error(Code::BadRegex, format!("the tag and its matchers cannot be joined: {error}"));
        problem.with_help("shorten them, and refer to groups by name, not by number").at(blame(style)).into()
    })
}

fn steps(code: &str) -> usize {
    REGEX_STEPS + REGEX_STEPS_PER_BYTE * code.len()
}

fn stalled(style: &Style, code: &str) -> Error {
    too_many_steps(steps(code)).at(blame(style)).into()
}

/// The first matcher that the user wrote.
fn blame(style: &Style) -> Location {
    let mut origins = style.matchers.defined().map(|Variable { written, .. }| written.origin());
    origins.find(|origin| !origin.is_built_in()).map_or_else(|| Location::file(INPUT), |origin| origin.locate(""))
}
