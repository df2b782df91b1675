//! `route` and `retag`.

mod report;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use packmill::rules::{Direction, Plugin};

use crate::console::{Answer, Console, Format, Outcome, count};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show where a Crysknife plugin's files go in an engine, or copy them there
    #[command(after_long_help = "Examples:
  packmill route Engine/Plugins/Lantern --engine Engine --explain
  packmill route Engine/Plugins/Lantern --engine Engine -D LANTERN_EDITOR=0 --apply")]
    Route(RouteArgs),
    /// Convert a Crysknife plugin's comment tags, from standard input to standard output
    #[command(after_long_help = "Example:
  packmill retag Engine/Plugins/Lantern --engine Engine --direction pack < Light.cpp > Light.packed")]
    Retag(RetagArgs),
}

#[derive(clap::Args)]
struct PluginArgs {
    /// The plugin's folder, which holds SourcePatch
    #[arg(value_name = "PLUGIN_DIR")]
    plugin: PathBuf,
    /// The engine's folder, which holds Source and Plugins
    #[arg(long, value_name = "ENGINE_DIR")]
    engine: PathBuf,
    /// Set a variable; may be given many times
    #[arg(short = 'D', long = "define", value_name = "KEY=VALUE", allow_hyphen_values = true)]
    defines: Vec<String>,
}

#[derive(clap::Args)]
pub struct RouteArgs {
    #[command(flatten)]
    plugin: PluginArgs,
    /// Say which section and line decided where each file goes
    #[arg(long)]
    explain: bool,
    /// Copy the files; if any two collide, or one would replace a file of yours, nothing is written
    #[arg(long)]
    apply: bool,
    /// With --apply, also replace files that packmill did not write, or that you have edited
    #[arg(long, requires = "apply")]
    force: bool,
    /// How to print the routes
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Args)]
pub struct RetagArgs {
    #[command(flatten)]
    plugin: PluginArgs,
    /// Which way to convert
    #[arg(long, value_enum)]
    direction: DirectionArg,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DirectionArg {
    /// From comments in the configured style to neutral markers
    Pack,
    /// From markers to comments in the configured style
    Unpack,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        match self {
            Self::Route(args) => args.run(console),
            Self::Retag(args) => args.run(console),
        }
    }
}

impl PluginArgs {
    fn into_plugin(self) -> Plugin {
        self.defines.into_iter().fold(Plugin::new(self.plugin, self.engine), Plugin::define)
    }
}

impl RouteArgs {
    fn run(self, console: &mut Console) -> Outcome {
        let routing = self.plugin.into_plugin().route()?;
        console.diagnostics(routing.warnings())?;
        let applied =
            self.apply.then(|| if self.force { routing.force_apply() } else { routing.apply() }).transpose()?;
        let explain = self.explain || console.verbose;
        if self.format == Format::Json {
            report::json(console, &routing, explain)?;
            return Ok(Answer::Yes);
        }
        report::table(console, &routing, explain)?;
        let total = routing.files().count();
        let skipped = routing.files().filter(|file| file.target.is_none()).count();
        let rest = match applied {
            Some(applied) => format!("{} copied, {} already up to date", applied.copied, applied.unchanged),
            None => format!("{} to copy with --apply", total - skipped),
        };
        console.status(&format!("{}: {skipped} skipped, {rest}", count(total, "file")));
        Ok(Answer::Yes)
    }
}

impl RetagArgs {
    fn run(self, console: &mut Console) -> Outcome {
        let direction = match self.direction {
            DirectionArg::Pack => Direction::Pack,
            DirectionArg::Unpack => Direction::Unpack,
        };
        if io::stdin().is_terminal() {
            console.status("reading code from the keyboard; to convert a file, add `< FILE`");
        }
        let retagged = self.plugin.into_plugin().retag(direction, io::stdin().lock())?;
        console.diagnostics(&retagged.warnings)?;
        console.out.write_all(&retagged.code)?;
        Ok(Answer::Yes)
    }
}
