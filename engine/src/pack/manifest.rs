//! `packmill.ini`: a pack's options in a file.

use std::path::{Path, PathBuf};

use bumpalo::Bump;
use ini::{Ini, ParseOption};

use super::source::Disk;
use super::{Acceptance, Loader, Pack, Setting, Side};
use crate::diagnostic::{Code, Diagnostic, Error, Result, SourceText, display_path, nearest};

const VERSION: u32 = 1;
const SECTIONS: [&str; 4] = ["pack", "world-config", "define", "accept"];
const KEYS: [&str; 16] = [
    "manifest-version",
    "game",
    "game-version",
    "mods",
    "default",
    "custom",
    "loader",
    "side",
    "rules",
    "difficulty",
    "tempo",
    "modifiers",
    "out",
    "all",
    "pretty",
    "threads",
];

/// A pack and its build options, read from a file. Its paths are resolved against that file's folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manifest {
    /// The pack.
    pub pack: Pack,
    /// Where it is built.
    pub out: Option<PathBuf>,
    /// See [`BuildOptions::all`](super::BuildOptions::all).
    pub all: bool,
    /// See [`BuildOptions::pretty`](super::BuildOptions::pretty).
    pub pretty: bool,
    /// The number of threads to use.
    pub threads: Option<u16>,
    /// See [`CheckOptions::accepted`](super::CheckOptions::accepted).
    pub accepted: Vec<Acceptance>,
}

/// What is wrong with a line, and the next step.
type Problem = (String, String);

impl Manifest {
    /// The name under which commands look for a manifest.
    pub const FILE_NAME: &str = "packmill.ini";
    /// A manifest that explains every key in comments.
    pub const TEMPLATE: &str = include_str!("manifest.ini");

    /// Reads a manifest, or the `packmill.ini` in a folder. Every bad line is reported.
    pub fn load(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join(Self::FILE_NAME) } else { path.to_owned() };
        let arena = Bump::new();
        let content =
            Disk::forgetful().read(&arena, path.clone()).map_err(|error| Diagnostic::io("read", &path, &error))?;
        let source = SourceText::new(content.text(&arena));
        let mut reader =
            Reader { manifest: Self::default(), folder: path.parent().unwrap_or(Path::new("")), section: Some("pack") };
        let lines = source.text().split(['\n', '\r']).map(without_comment);
        let problems = lines.filter(|line| !line.is_empty()).filter_map(|line| {
            let (message, help) = reader.line(line).err()?;
            Some(
                Diagnostic::error(Code::BadManifest, message)
                    .with_help(help)
                    .at(source.locate(display_path(&path), source.span_of(line)?)),
            )
        });
        Error::check(problems.collect()).map(|_| reader.manifest)
    }
}

/// A `;` after a blank or a `#` between blanks starts a comment too, unless it is between quotes. A path may hold `#2`.
fn without_comment(line: &str) -> &str {
    let (line, mut is_quoted, mut follows_blank) = (line.trim(), false, true);
    if line.starts_with('#') || line.starts_with("//") {
        return "";
    }
    let comment = line.char_indices().find(|&(at, letter)| {
        is_quoted ^= letter == '"';
        let is_mark = letter == ';' || (letter == '#' && line[at + 1..].starts_with(char::is_whitespace));
        std::mem::replace(&mut follows_blank, letter.is_whitespace()) && is_mark && !is_quoted
    });
    line[..comment.map_or(line.len(), |(at, _)| at)].trim_end()
}

struct Reader<'r> {
    manifest: Manifest,
    folder: &'r Path,
    /// `None` in an unknown section.
    section: Option<&'static str>,
}

impl Reader<'_> {
    /// rust-ini is given one line at a time, because it keeps no line numbers and joins a stray line to the next.
    fn line(&mut self, line: &str) -> Result<(), Problem> {
        let options = ParseOption { enabled_quote: false, enabled_escape: false, ..ParseOption::default() };
        // It would take a folder's final backslash for a continued line.
        let parsed = Ini::load_from_str_opt(&format!("{line} "), options).ok();
        if let Some(title) = parsed.as_ref().and_then(|ini| ini.sections().flatten().next()) {
            self.section = None;
            self.section = Some(one_of("section", title, &SECTIONS)?);
            return Ok(());
        }
        let entry = parsed.as_ref().and_then(|ini| ini.general_section().iter().next());
        let (key, value) = entry.ok_or_else(|| {
            ("this line is no setting".to_owned(), "write key = value, or start a comment with ;".to_owned())
        })?;
        // It also ends a key at a colon, so `key := 1` arrives with the value `= 1`.
        let typed = value.strip_prefix('=').filter(|_| line[key.len()..].trim_start().starts_with(':'));
        let text = value.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(value);
        let pack = &mut self.manifest.pack;
        match self.section {
            Some("pack") => return self.option(one_of("key", key, &KEYS)?, text),
            Some("world-config") => {
                let setting =
                    typed.map_or_else(|| Setting::Text(text.to_owned()), |json| Setting::Json(json.trim().to_owned()));
                pack.world_config.insert(key.to_owned(), setting);
            }
            Some("accept") => self.manifest.accepted.push(Acceptance::parse(key, value).ok_or_else(|| {
                ("this line names no mod".to_owned(), "copy the line that `packmill check` gives".to_owned())
            })?),
            Some(_) => pack.defines.push(format!("{key}={text}")),
            None => {}
        }
        Ok(())
    }

    fn option(&mut self, key: &str, value: &str) -> Result<(), Problem> {
        if value.is_empty() {
            return Ok(());
        }
        let (path, text) = (self.folder.join(expand(value)), Some(value.to_owned()));
        let flag = || {
            one_of("value", value, &["false", "no", "0", "true", "yes", "1"])
                .map(|word| matches!(word, "true" | "yes" | "1"))
        };
        let Manifest { pack, out, all, pretty, threads, .. } = &mut self.manifest;
        match key {
            "game" => pack.game = Some(path),
            "mods" => pack.mods.push(path),
            "default" => pack.default = Some(path),
            "custom" => pack.custom = Some(path),
            "rules" => pack.rules = Some(path),
            "modifiers" => pack.modifiers.push(path),
            "out" if is_for_elsewhere(&expand(value)) => {
                return Err((
                    format!("`{value}` is no path on this computer"),
                    "give a path relative to this file".to_owned(),
                ));
            }
            "out" => *out = Some(path),
            "game-version" => pack.game_version = text,
            "difficulty" => pack.difficulty = text,
            "tempo" => pack.tempo = text,
            "all" => *all = flag()?,
            "pretty" => *pretty = flag()?,
            "side" => {
                pack.side =
                    if one_of("side", value, &["server", "client"])? == "server" { Side::Server } else { Side::Client }
            }
            "loader" => {
                pack.loader = match one_of("loader", value, &["auto", "game", "patchwars"])? {
                    "game" => Some(Loader::Game),
                    "patchwars" => Some(Loader::PatchWars),
                    _ => None,
                };
            }
            "threads" => {
                let count = value.parse().ok().filter(|count| (1..=1024).contains(count));
                *threads = Some(count.ok_or_else(|| {
                    (format!("`{value}` is no number of threads"), "give a number from 1 to 1024".to_owned())
                })?);
            }
            _ if value.parse() == Ok(VERSION) => {}
            _ => {
                let is_newer = value.parse().is_ok_and(|version: u32| version > VERSION);
                let help = if is_newer { "update packmill".to_owned() } else { format!("write {key} = {VERSION}") };
                return Err((format!("this packmill reads manifests of version {VERSION}, not {value}"), help));
            }
        }
        Ok(())
    }
}

/// Ignores case, and takes `_` for `-`.
fn one_of(what: &str, written: &str, known: &[&'static str]) -> Result<&'static str, Problem> {
    let name = written.trim().to_lowercase().replace('_', "-");
    known.iter().copied().find(|known| *known == name).ok_or_else(|| {
        let help = nearest(&name, known.iter().copied())
            .map_or_else(|| format!("use one of {}", known.join(", ")), |meant| format!("did you mean `{meant}`?"));
        (format!("there is no {what} `{written}`"), help)
    })
}

/// Whether a path starts with a variable that is not set, or with a drive on a system that has none.
fn is_for_elsewhere(path: &Path) -> bool {
    let first = path.components().next().map(|first| first.as_os_str().to_string_lossy()).unwrap_or_default();
    first.starts_with(['%', '$']) || (path.is_relative() && first.ends_with(':'))
}

/// A path as people write it: with either slash, and perhaps starting at `~` or a variable such as `%APPDATA%`.
fn expand(written: &str) -> PathBuf {
    let path = written.replace('\\', "/");
    let (first, rest) = path.split_once('/').unwrap_or((&path, ""));
    let start = match first.strip_prefix('%').and_then(|name| name.strip_suffix('%')) {
        Some(name) => std::env::var_os(name).map(PathBuf::from),
        None => std::env::home_dir().filter(|_| first == "~"),
    };
    start.map_or_else(|| PathBuf::from(&path), |start| start.join(rest))
}
