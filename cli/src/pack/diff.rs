//! `packmill diff`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anstyle::Style;
use packmill::Code;
use packmill::pack::{DiffOptions, Difference, Summary, ValueChange};
use serde::Serialize;

use super::args::PackArgs;
use super::events::shown;
use super::findings::{self, Entry, some_of};
use super::page::PageArgs;
use crate::console::{Answer, Console, Format, Outcome, count, elapsed, printable, with_progress};

/// Without `--verbose`: the files that are listed, and the changes in each.
const FILES_SHOWN: usize = 10;
const CHANGES_SHOWN: usize = 4;
const MODS_SHOWN: usize = 20;

const EXAMPLES: &str = "\
Examples:
  packmill diff --to-game Vintagestory-new   before you update the game
  packmill diff --update Downloads/updates   before you update some mods: a folder of zips, or one zip
  packmill diff --disable wildcraft          before you remove a mod
  packmill diff --modifiers food.json        before you rebalance: each value before and after";

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    /// The game's folder after the update
    #[arg(long, value_name = "DIR", required_unless_present_any = ["to_mods", "update", "disable", "modifiers"])]
    to_game: Option<PathBuf>,
    /// New mods or new releases, to try on top of the pack's mods; may be repeated
    #[arg(long, value_name = "PATH")]
    update: Vec<PathBuf>,
    /// All the mods after the update, in place of the pack's; may be repeated
    #[arg(long, value_name = "PATH")]
    to_mods: Vec<PathBuf>,
    /// Compare the game's files that no patch touches even if something else differs
    #[arg(long)]
    all_assets: bool,
    #[command(flatten)]
    page: PageArgs,
    /// How to report
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pack: PackArgs,
}

/// The counts of the updated pack, and of what differs.
#[derive(Serialize)]
struct SummaryLine<'s> {
    #[serde(flatten)]
    summary: &'s Summary,
    newly_failing: usize,
    retargeted: usize,
    newly_working: usize,
    changes: usize,
    removed_mods: &'s [&'s str],
}

pub fn run(args: Args, console: &mut Console, threads: Option<u16>) -> Outcome {
    let start = Instant::now();
    console.report_as(args.format);
    console.diagnostics_are_results();
    let mut pack = args.pack.open(console, threads)?.pack;
    let mut updated = pack.clone();
    // Alone, --disable or --modifiers is the change itself. Beside another change, it holds before and after.
    let is_alone = args.to_game.is_none() && args.to_mods.is_empty() && args.update.is_empty();
    let is_preview = is_alone && args.pack.disabled().is_empty();
    if is_preview {
        pack.modifiers.clear();
    } else if is_alone {
        pack.disabled.truncate(pack.disabled.len() - args.pack.disabled().len());
    }
    if args.to_game.is_some() {
        (updated.game, updated.game_version) = (args.to_game, None);
    }
    let is_whole_list = !args.to_mods.is_empty();
    if is_whole_list {
        updated.mods = args.to_mods;
    }
    if !args.update.is_empty() {
        updated.mods = [updated.mod_folders(), args.update].concat();
    }
    let mut options = DiffOptions::default();
    options.all_assets = args.all_assets;
    let difference = with_progress(console, &options.progress, || pack.diff(&updated, &options))?;
    args.page.write(|| difference.to_html())?;
    if is_preview && args.format == Format::Text {
        super::preview::print(console, &difference)?;
    } else {
        print(console, &difference, args.format, start)?;
    }
    if is_whole_list && args.format == Format::Text && difference.removed_mods().next().is_some() {
        console.status("--to-mods takes the place of all your mods. To try new releases on top of them, use --update.");
    }
    Ok(if difference.is_empty() { Answer::Yes } else { Answer::No })
}

fn print(console: &mut Console, difference: &Difference, format: Format, start: Instant) -> io::Result<()> {
    let [newly_failing, retargeted, newly_working] =
        [Code::NewlyFailing, Code::Retargeted, Code::NewlyWorking].map(|code| difference.count(code));
    let changes = difference.changes.len();
    let removed: Vec<_> = difference.removed_mods().collect();
    if format == Format::Json {
        console.diagnostics(&difference.diagnostics)?;
        difference.changes.iter().try_for_each(|change| console.json_line(change))?;
        return console.json_line(&SummaryLine {
            summary: &difference.after,
            newly_failing,
            retargeted,
            newly_working,
            changes,
            removed_mods: &removed,
        });
    }
    let (mods, others): (Vec<_>, Vec<_>) =
        difference.diagnostics.iter().partition(|found| found.code == Code::ModChanged);
    findings::print(console, others.into_iter().map(Entry::from).collect(), &[], None)?;
    for found in mods.iter().take(if console.verbose { usize::MAX } else { MODS_SHOWN }) {
        console.result(&printable(&format!("{} {}", found.mod_id.as_deref().unwrap_or_default(), found.message)))?;
    }
    if mods.len() > MODS_SHOWN && !console.verbose {
        console.result(&format!("… and {}", count(mods.len() - MODS_SHOWN, "more mod")))?;
    }
    print_changes(console, &difference.changes)?;
    let loss = match removed.len() {
        0 => String::new(),
        number => format!("{} removed ({}); ", count(number, "mod"), printable(&some_of(removed.iter().copied()))),
    };
    console.result(&format!(
        "{loss}{} newly failing, {retargeted} retargeted, {newly_working} newly working; {} in {}",
        count(newly_failing, "patch"),
        count(changes, "changed value"),
        elapsed(start)
    ))
}

fn print_changes(console: &mut Console, changes: &[ValueChange]) -> io::Result<()> {
    let bold = console.style(Style::new().bold());
    let verbose = console.verbose;
    let limit = |usual| if verbose { usize::MAX } else { usual };
    let mut files = changes.chunk_by(|a, b| a.target == b.target);
    for changes in files.by_ref().take(limit(FILES_SHOWN)) {
        writeln!(console.out, "{bold}{}{bold:#}", printable(&changes[0].target))?;
        for ValueChange { pointer, change, before, after, .. } in changes.iter().take(limit(CHANGES_SHOWN)) {
            let story = match (before, after) {
                (Some(old), _) if *change == "renamed" => {
                    format!("the file is renamed from {}", printable(old.as_str()))
                }
                (None, None) => format!("the file is {change}"),
                _ => format!("{}  {} -> {}", printable(pointer), shown(console, before), shown(console, after)),
            };
            writeln!(console.out, "    {story}")?;
        }
        if changes.len() > limit(CHANGES_SHOWN) {
            writeln!(console.out, "    … and {} more", changes.len() - CHANGES_SHOWN)?;
        }
    }
    match files.count() {
        0 => Ok(()),
        left => writeln!(console.out, "… and {}; -v or --report FILE.html shows all\n", count(left, "more file")),
    }
}
