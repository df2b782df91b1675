//! The options that say what a pack is, laid over its manifest.

use std::path::{Path, PathBuf};

use packmill::Code;
use packmill::pack::{Loader, Manifest, Pack, Setting, Side, find_game};

use crate::console::{Console, Failure, printable};

#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Pack")]
pub struct PackFlags {
    /// The game's folder, which holds `assets` [default: VINTAGE_STORY, or the usual place]
    #[arg(long, value_name = "DIR")]
    game: Option<PathBuf>,
    /// One mod, or a folder of mods; may be repeated
    #[arg(long, value_name = "PATH")]
    mods: Vec<PathBuf>,
    /// A plain tree of default files
    #[arg(long, value_name = "DIR")]
    default: Option<PathBuf>,
    /// A plain tree that replaces other files, with the pack's own patches and master config
    #[arg(long, value_name = "DIR")]
    custom: Option<PathBuf>,
    /// Whose patching to reproduce [default: auto]
    #[arg(long)]
    loader: Option<LoaderFlag>,
    /// The side to build [default: server]
    #[arg(long)]
    side: Option<SideFlag>,
    /// The game's version [default: from assets/version-*.txt]
    #[arg(long, value_name = "VERSION")]
    game_version: Option<String>,
    /// A world setting, as KEY=TEXT or KEY:=JSON; may be repeated
    #[arg(long, value_name = "KEY=TEXT", value_parser = setting)]
    world_config: Vec<(String, Setting)>,
    /// Routing rules for every source's files
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// A variable for routing rules; may be repeated
    #[arg(short = 'D', long = "define", value_name = "KEY=VALUE", allow_hyphen_values = true)]
    defines: Vec<String>,
    /// Override the master config's difficulty
    #[arg(long, value_name = "NAME")]
    difficulty: Option<String>,
    /// Override the master config's tempo
    #[arg(long, value_name = "NAME")]
    tempo: Option<String>,
    /// A list of modifier entries, which needs no master config; may be repeated
    #[arg(long, value_name = "FILE")]
    modifiers: Vec<PathBuf>,
}

#[derive(clap::Args, Clone, Default)]
pub struct PackArgs {
    /// The pack's manifest, or its folder [default: packmill.ini, if it is here]
    pub manifest: Option<PathBuf>,
    #[command(flatten)]
    pub flags: PackFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum LoaderFlag {
    /// Patch Wars if the pack holds it or uses its features
    Auto,
    /// The game's own
    Game,
    /// Patch Wars, with phases and JPath
    Patchwars,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum SideFlag {
    Server,
    Client,
}

fn setting(text: &str) -> Result<(String, Setting), &'static str> {
    Setting::parse_assignment(text).ok_or("write KEY=TEXT, or KEY:=JSON for a number or a boolean")
}

impl PackArgs {
    /// Reads the manifest and lays the flags over it.
    pub fn manifest(&self) -> Result<Manifest, Failure> {
        let path =
            self.manifest.as_deref().or_else(|| Some(Path::new(Manifest::FILE_NAME)).filter(|path| path.is_file()));
        let mut manifest = path.map(Manifest::load).transpose()?.unwrap_or_default();
        self.flags.clone().lay_over(&mut manifest.pack);
        Ok(manifest)
    }

    /// As [`PackArgs::manifest`], and also finds the game if the pack needs one, and starts the threads.
    pub fn open(&self, console: &mut Console, threads: Option<u16>) -> Result<Manifest, Failure> {
        let mut manifest = self.manifest()?;
        let pack = &mut manifest.pack;
        let is_only_trees = pack.mods.is_empty() && (pack.default.is_some() || pack.custom.is_some());
        if pack.game.is_none() && !is_only_trees {
            let help =
                "name its folder with --game or in VINTAGE_STORY; `packmill init` writes a manifest to keep it in";
            let game = find_game().ok_or_else(|| Failure::new(Code::NoGame, "cannot find Vintage Story", help))?;
            console.status(&format!("Using the game at {}", printable(&game.to_string_lossy())));
            pack.game = Some(game);
        }
        crate::start_threads(threads.or(manifest.threads))?;
        Ok(manifest)
    }
}

impl PackFlags {
    fn lay_over(self, pack: &mut Pack) {
        for (flag, setting) in [
            (self.game, &mut pack.game),
            (self.default, &mut pack.default),
            (self.custom, &mut pack.custom),
            (self.rules, &mut pack.rules),
        ] {
            *setting = flag.or(setting.take());
        }
        for (flag, setting) in [
            (self.game_version, &mut pack.game_version),
            (self.difficulty, &mut pack.difficulty),
            (self.tempo, &mut pack.tempo),
        ] {
            *setting = flag.or(setting.take());
        }
        for (flag, setting) in [(self.mods, &mut pack.mods), (self.modifiers, &mut pack.modifiers)] {
            if !flag.is_empty() {
                *setting = flag;
            }
        }
        pack.loader = match self.loader {
            None => pack.loader,
            Some(LoaderFlag::Auto) => None,
            Some(LoaderFlag::Game) => Some(Loader::Game),
            Some(LoaderFlag::Patchwars) => Some(Loader::PatchWars),
        };
        pack.side = match self.side {
            None => pack.side,
            Some(SideFlag::Server) => Side::Server,
            Some(SideFlag::Client) => Side::Client,
        };
        pack.world_config.extend(self.world_config);
        pack.defines.extend(self.defines);
    }
}
