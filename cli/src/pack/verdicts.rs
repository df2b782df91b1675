//! The table of mods that `check` leads with.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use packmill::pack::{Rating, Verdict};

use crate::console::{count, printable};

/// The mods with problems that are listed, unless all are asked for.
const ROWS: usize = 60;
/// A longer id pushes its own advice to the right.
const ID_WIDTH: usize = 26;

/// Mods that are fine share a row, unless `is_whole`.
pub fn table(verdicts: &[Verdict], is_whole: bool) -> String {
    let (fine, others): (Vec<_>, Vec<_>) =
        verdicts.iter().partition(|verdict| verdict.rating == Rating::Ok && !is_whole);
    let (listed, rest) = others.split_at(if is_whole { others.len() } else { others.len().min(ROWS) });
    let width = listed.iter().map(|verdict| verdict.mod_id.chars().count()).max().unwrap_or(0).min(ID_WIDTH);
    let mut text = String::new();
    for Verdict { mod_id, rating, advice, .. } in listed {
        row(&mut text, *rating, &format!("{:width$}  {}", printable(mod_id), printable(advice)));
    }
    for alike in rest.chunk_by(|a, b| a.rating == b.rating) {
        row(&mut text, alike[0].rating, &count(alike.len(), "more mod"));
    }
    if !fine.is_empty() {
        row(&mut text, Rating::Ok, &count(fine.len(), if listed.is_empty() { "mod" } else { "other mod" }));
    }
    if text.is_empty() { text } else { text + "\n" }
}

fn row(text: &mut String, rating: Rating, words: &str) {
    let colour = match rating {
        Rating::Ok => AnsiColor::Green,
        Rating::Minor => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    let style = Style::new().bold().fg_color(Some(colour.into()));
    let _ = writeln!(text, "{style}{rating:8}{style:#}  {words}");
}
