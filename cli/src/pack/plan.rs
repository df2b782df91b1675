//! `packmill plan`

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::Style;
use packmill::pack::{Loader, Outline, OutlineChain, OutlineScript, Side};
use serde::Serialize;

use super::args::PackArgs;
use crate::console::{Answer, Console, Format, Outcome, count, printable};

/// Without `--verbose`, only the longest chains are listed.
const CHAINS_SHOWN: usize = 10;

#[derive(clap::Args)]
#[command(after_long_help = "Example:\n  packmill plan --format dot | dot -Tsvg -o plan.svg")]
pub struct Args {
    /// How to print the plan
    #[arg(long, default_value = "text")]
    format: PlanFormat,
    #[command(flatten)]
    pack: PackArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum PlanFormat {
    /// For people; -v lists every patch file and edit
    Text,
    /// One JSON object a line
    Json,
    /// A Graphviz graph
    Dot,
}

pub fn run(args: Args, console: &mut Console, threads: Option<u16>) -> Outcome {
    console.report_as(if args.format == PlanFormat::Json { Format::Json } else { Format::Text });
    let outline = args.pack.open(console, threads)?.pack.plan()?;
    console.digest(&outline.diagnostics)?;
    match args.format {
        PlanFormat::Text => text(console, &outline),
        PlanFormat::Json => json(console, &outline),
        PlanFormat::Dot => dot(&mut console.out, &outline),
    }?;
    Ok(Answer::Yes)
}

fn library(script: &OutlineScript) -> Option<&str> {
    Some(script.dialect).filter(|name| matches!(*name, "configlib" | "jsonpatcheslib"))
}

fn text(console: &mut Console, outline: &Outline) -> io::Result<()> {
    let bold = console.style(Style::new().bold());
    let verbose = console.verbose;
    let out = &mut console.out;
    writeln!(out, "{bold}Load order{bold:#} ({} loader, {} side)", outline.loader, outline.side)?;
    for (number, (id, version)) in (1..).zip(&outline.mods) {
        writeln!(out, "{number:>6}  {}", printable(format!("{id} {version}").trim_end()))?;
    }
    writeln!(out, "\n{bold}Phases{bold:#}")?;
    for scripts in outline.scripts.chunk_by(|a, b| (a.phase, library(a)) == (b.phase, library(b))) {
        let (entries, skipped) =
            scripts.iter().fold((0, 0), |sums, script| (sums.0 + script.entries, sums.1 + script.skipped));
        writeln!(
            out,
            "{:>6}  {} in {}{}, {skipped} skipped",
            scripts[0].phase,
            count(entries, "edit"),
            count(scripts.len(), "file"),
            library(&scripts[0]).map_or_else(String::new, |name| format!(" of {name}"))
        )?;
        for script in scripts.iter().filter(|_| verbose) {
            writeln!(out, "{:>12}  {} ({})", script.entries, printable(&script.path), printable(&script.mod_id))?;
        }
    }
    let edges = outline
        .scripts
        .iter()
        .flat_map(|script| script.edited_by.iter().map(move |&from| (&outline.scripts[from], script)));
    for (number, (from, to)) in edges.enumerate() {
        if number == 0 {
            writeln!(out, "\n{bold}Edits to files that are read as edits{bold:#}")?;
        }
        writeln!(out, "  {} -> {}", printable(&from.path), printable(&to.path))?;
    }
    writeln!(out, "\n{bold}Chains{bold:#} ({}, longest first)", count(outline.chains.len(), "file"))?;
    let mut chains: Vec<_> = outline.chains.iter().collect();
    chains.sort_by_key(|chain| std::cmp::Reverse(chain.edits.len()));
    let shown = if verbose { chains.len() } else { CHAINS_SHOWN.min(chains.len()) };
    for chain in &chains[..shown] {
        writeln!(out, "{:>6}  {}", chain.edits.len(), printable(&chain.path))?;
        for edit in chain.edits.iter().filter(|_| verbose) {
            let script = &outline.scripts[edit.script];
            let line = format!(
                "{:<6} {} {}  ({}, {}:{})",
                script.phase, edit.op, edit.path, script.mod_id, script.path, edit.line
            );
            writeln!(out, "          {}", printable(&line))?;
        }
    }
    if shown < chains.len() {
        writeln!(out, "        and {} more; add -v to list every file and edit", chains.len() - shown)?;
    }
    Ok(())
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Line<'o> {
    Mod { id: &'o str, version: &'o str },
    Script(&'o OutlineScript),
    Chain(&'o OutlineChain),
    Summary { loader: Loader, side: Side, mods: Vec<&'o str>, scripts: usize, chains: usize },
}

fn json(console: &mut Console, outline: &Outline) -> io::Result<()> {
    let Outline { loader, side, mods, scripts, chains, .. } = outline;
    let ids = mods.iter().map(|(id, _)| id.as_str()).collect();
    let summary =
        Line::Summary { loader: *loader, side: *side, mods: ids, scripts: scripts.len(), chains: chains.len() };
    let lines = mods.iter().map(|(id, version)| Line::Mod { id, version }).chain(scripts.iter().map(Line::Script));
    lines.chain(chains.iter().map(Line::Chain)).chain([summary]).try_for_each(|line| console.json_line(&line))
}

/// Scripts are grouped by phase, and point at the files that they edit. A bold edge reaches a file before it is read.
fn dot(out: &mut impl Write, outline: &Outline) -> io::Result<()> {
    let label = |text: &str| printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    writeln!(out, "digraph plan {{\n  rankdir=LR;\n  node [shape=box, fontname=\"sans-serif\"];")?;
    let numbered: Vec<_> = outline.scripts.iter().enumerate().collect();
    for scripts in numbered.chunk_by(|(_, a), (_, b)| a.phase == b.phase) {
        writeln!(out, "  subgraph cluster_{0} {{\n    label=\"{0}\";", scripts[0].1.phase)?;
        for (number, script) in scripts {
            writeln!(
                out,
                "    s{number} [shape=note, label=\"{}\\n{}\"];",
                label(&script.mod_id),
                label(&script.path)
            )?;
        }
        writeln!(out, "  }}")?;
    }
    let script_at: BTreeMap<_, _> = numbered.iter().map(|(number, script)| (&script.path, *number)).collect();
    for (number, chain) in outline.chains.iter().enumerate() {
        let script = script_at.get(&chain.path);
        let node = script.map_or_else(|| format!("f{number}"), |script| format!("s{script}"));
        if script.is_none() {
            writeln!(out, "  {node} [label=\"{}\"];", label(&chain.path))?;
        }
        for edits in chain.edits.chunk_by(|a, b| a.script == b.script) {
            let is_read_later =
                script.is_some_and(|&script| outline.scripts[script].edited_by.contains(&edits[0].script));
            let style = if is_read_later { ", style=bold" } else { "" };
            writeln!(out, "  s{} -> {node} [label=\"{}\"{style}];", edits[0].script, edits.len())?;
        }
    }
    writeln!(out, "}}")
}
