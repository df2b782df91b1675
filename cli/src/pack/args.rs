//! The options that say what a pack is, laid over its manifest.

use std::io::Write;
use std::path::PathBuf;

use packmill::pack::{Installation, Loader, Manifest, Pack, Setting, Side};

use crate::console::{Console, Failure, printable};

#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Pack")]
pub struct PackFlags {
    /// The game's folder, which holds `assets` [default: VINTAGE_STORY, or the usual place]
    #[arg(long, value_name = "DIR")]
    game: Option<PathBuf>,
    /// The game's data folder, with `Mods` and `Saves` [default: the usual place, if no source is named]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The save whose settings count, by name or path [default: the server's, or the newest]
    #[arg(long, value_name = "SAVE")]
    world: Option<PathBuf>,
    /// One mod, or a folder of mods; may be repeated
    #[arg(long, value_name = "PATH")]
    mods: Vec<PathBuf>,
    /// Leave out a mod, as if it were disabled; may be repeated
    #[arg(long, value_name = "ID")]
    disable: Vec<String>,
    /// A folder of default files
    #[arg(long, value_name = "DIR")]
    default: Option<PathBuf>,
    /// A folder whose files replace all others, with the pack's own patches and master config
    #[arg(long, value_name = "DIR")]
    custom: Option<PathBuf>,
    /// Whose patching to reproduce [default: auto]
    #[arg(long)]
    loader: Option<LoaderFlag>,
    /// The side of the game [default: server; `check` covers both]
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
    /// A manifest, a data folder, a folder of mods or one mod [default: packmill.ini here, else the installed game]
    #[arg(value_name = "PATH")]
    pub manifest: Option<PathBuf>,
    #[command(flatten)]
    pub flags: PackFlags,
    /// The game's folder, as a person has typed it when asked. Unlike `--game`, it leaves the mods to be found.
    #[arg(skip)]
    pub typed_game: Option<PathBuf>,
    /// Read the data folder around a folder of mods, for a person who could not add `--data`.
    #[arg(skip)]
    pub takes_data_around: bool,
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
    let parts = text.split_once('=').filter(|(key, _)| !matches!(*key, "" | ":"));
    let (key, value) = parts.ok_or("write KEY=TEXT, or KEY:=JSON for a number or a boolean")?;
    Ok(match key.strip_suffix(':') {
        Some(key) => (key.to_owned(), Setting::Json(value.to_owned())),
        None => (key.to_owned(), Setting::Text(value.to_owned())),
    })
}

impl PackArgs {
    /// The manifest that is read, or that would be if it existed.
    pub fn manifest_file(&self) -> PathBuf {
        self.manifest.as_deref().and_then(Manifest::file_at).unwrap_or_else(|| Manifest::FILE_NAME.into())
    }

    /// The mods that `--disable` names.
    pub fn disabled(&self) -> &[String] {
        &self.flags.disable
    }

    /// Reads the manifest and lays the flags over it.
    fn manifest(&self) -> Result<Manifest, Failure> {
        let file = self.manifest_file();
        let mut manifest = match &self.manifest {
            Some(path) => Manifest::load(path)?,
            None if file.is_file() => Manifest::load(&file)?,
            None => Manifest::default(),
        };
        // A mod or a data folder has no manifest, so its accepted findings are kept in the current folder.
        if self.manifest.as_deref().is_some_and(|path| Manifest::file_at(path).is_none()) && file.is_file() {
            manifest.accepted = Manifest::load(&file)?.accepted;
        }
        self.flags.clone().lay_over(&mut manifest.pack);
        manifest.has_side |= self.flags.side.is_some();
        Ok(manifest)
    }

    /// Reads the manifest and the flags, finds what they leave out, and starts the threads. Says whether it found any.
    fn complete(&self, threads: Option<u16>) -> Result<(Manifest, bool), Failure> {
        let mut manifest = self.manifest()?;
        let given = manifest.pack.clone();
        if self.typed_game.is_some() {
            // That the game is missing is known, and missing mods are reported later.
            let _ = manifest.pack.find_installation();
            manifest.pack.game.clone_from(&self.typed_game);
        }
        manifest.pack.find_installation()?;
        crate::threads::start(threads.or(manifest.threads))?;
        let has_found = manifest.pack != given || given.data.is_some() || given.world.is_some();
        Ok((manifest, has_found))
    }

    /// The pack of a command. Says what is read, unless the user named all of it.
    pub fn open(&self, console: &mut Console, threads: Option<u16>) -> Result<Manifest, Failure> {
        let (manifest, has_found) = self.complete(threads)?;
        if has_found && !console.quiet {
            console.status(&printable(&manifest.pack.installation()?.to_string()));
        } else if manifest.pack.mods.is_empty() && manifest.pack.game.is_some() && !console.quiet {
            hint_at_data(console, &manifest.pack.installation()?);
        }
        Ok(manifest)
    }

    /// The pack and what it reads. One without mods is refused.
    pub fn open_with_mods(&self, threads: Option<u16>) -> Result<(Manifest, Installation), Failure> {
        let (mut manifest, _) = self.complete(threads)?;
        let mut installation = manifest.pack.installation()?;
        if let Some(data) = installation.unread_data.as_ref().filter(|_| self.takes_data_around) {
            manifest.pack.data = Some(data.into());
            installation = manifest.pack.installation()?;
        }
        // With --game, the game's own files may be what is meant.
        let is_near_data = manifest.pack.data.is_some() || installation.unread_data.is_some();
        if self.flags.game.is_none() || self.manifest.is_some() || is_near_data {
            installation.require_mods()?;
        }
        Ok((manifest, installation))
    }

    /// As [`PackArgs::open_with_mods`], and what is read is the first result.
    pub fn open_for_check(&self, console: &mut Console, threads: Option<u16>) -> Result<Manifest, Failure> {
        let (manifest, installation) = self.open_with_mods(threads)?;
        if !console.reports_as_json() {
            console.result(&printable(&installation.to_string()))?;
        } else if manifest.pack.data.is_some() || manifest.pack.world.is_some() {
            console.json_line(&installation)?;
        }
        console.out.flush()?;
        hint_at_data(console, &installation);
        Ok(manifest)
    }
}

fn hint_at_data(console: &mut Console, installation: &Installation) {
    let unread = if installation.mod_folders.is_empty() { "your mods" } else { "disabled mods" };
    if let Some(data) = &installation.unread_data {
        console.status(&printable(&format!("To mind {unread} and the world's settings too, add --data \"{data}\"")));
    }
}

impl PackFlags {
    fn lay_over(self, pack: &mut Pack) {
        for (flag, setting) in [
            (self.game, &mut pack.game),
            (self.data, &mut pack.data),
            (self.world, &mut pack.world),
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
        pack.disabled.extend(self.disable);
        pack.defines.extend(self.defines);
    }
}
