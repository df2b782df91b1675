//! `packmill query`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use packmill::Severity;
use packmill::pack::{Found, Query};

use super::args::{PackArgs, PackFlags};
use crate::console::{Answer, Console, Format, Outcome, printable};

const EXAMPLES: &str = "\
Examples:
  packmill query '$..maxhealth' Mods/wolves.zip
  packmill query '$.drops[*].code' assets --include '*/blocktypes/*'
  packmill query '$.durability' --game Vintagestory --mods Mods     the pack as it would be built

Exits with 1 if nothing matches, and with 2 if a file could not be searched.";

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    /// The query, which starts with $
    jpath: String,
    /// Files, folders and zips, or a pack's manifest [default: the pack]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Search only files whose path matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave out files whose path matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// How to print the matches
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    flags: PackFlags,
}

pub fn run(args: Args, console: &mut Console, threads: Option<u16>) -> Outcome {
    let query = Query::new(&args.jpath)?.limited_to(&args.include, &args.exclude)?;
    let is_manifest = |path: &&PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ini"));
    let (manifests, paths): (Vec<_>, Vec<_>) = args.paths.iter().partition(is_manifest);
    let pack = PackArgs { manifest: manifests.last().copied().cloned(), flags: args.flags, ..PackArgs::default() };
    let has_pack = pack.manifest.is_some() || pack.flags != PackFlags::default();
    let manifest = (has_pack || paths.is_empty()).then(|| pack.open(console, threads)).transpose()?;
    let styles = [AnsiColor::Magenta, AnsiColor::Green].map(|colour| console.style(colour.on_default()));
    let mut printer = Printer { console, format: args.format, styles, matched: false, failed: false, state: Ok(()) };
    match manifest {
        Some(manifest) => query.search_pack(&manifest.pack, |found| printer.take(&found))?,
        None => crate::threads::start(threads)?,
    }
    query.search(&paths, |found| printer.take(&found));
    printer.state?;
    Ok(match (printer.failed, printer.matched) {
        (true, _) => Answer::Incomplete,
        (false, true) => Answer::Yes,
        (false, false) => Answer::No,
    })
}

struct Printer<'c> {
    console: &'c mut Console,
    format: Format,
    /// For the file and the pointer.
    styles: [Style; 2],
    matched: bool,
    failed: bool,
    state: io::Result<()>,
}

impl Printer<'_> {
    fn take(&mut self, found: &Found) -> ControlFlow<()> {
        self.matched |= !found.matches.is_empty();
        self.failed |= found.diagnostics.iter().any(|problem| problem.severity == Severity::Error);
        if self.state.is_ok() {
            self.state = self.print(found);
        }
        if self.state.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn print(&mut self, found: &Found) -> io::Result<()> {
        let (out, [file_style, pointer_style]) = (&mut self.console.out, self.styles);
        if self.format == Format::Json {
            let start = format!("{{\"file\":{},\"pointer\":", serde_json::to_string(&found.file)?);
            for one in &found.matches {
                out.write_all(start.as_bytes())?;
                serde_json::to_writer(&mut *out, &one.pointer)?;
                [",\"value\":", &one.value, "}\n"].iter().try_for_each(|part| out.write_all(part.as_bytes()))?;
            }
        } else {
            let file = printable(&found.file);
            for one in &found.matches {
                let (pointer, value) = (printable(&one.pointer), printable(&one.value));
                writeln!(out, "{file_style}{file}{file_style:#}:{pointer_style}{pointer}{pointer_style:#} = {value}")?;
            }
        }
        self.console.diagnostics(&found.diagnostics)
    }
}
