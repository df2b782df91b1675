//! Reads a manifest's lines.

use std::path::{Path, PathBuf};

use ini::{Ini, ParseOption};

use super::acceptance::Acceptance;
use super::contents::{Manifest, VERSION};
use crate::diagnostic::{Code, Diagnostic, Error, Location, Result, SourceText, display_path, nearest};
use crate::pack::Setting;

const SECTIONS: [&str; 4] = ["pack", "world-config", "define", "accept"];
const KEYS: [&str; 19] = [
    "manifest-version",
    "game",
    "game-version",
    "data",
    "world",
    "mods",
    "disable",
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

/// What is wrong with a line, and the next step.
type Problem = (String, String);

pub(super) struct Parsed {
    pub manifest: Manifest,
    /// Its last section is `[accept]`.
    pub ends_in_accept: bool,
}

pub(super) fn parse(text: &str, file: &Path) -> Result<Parsed> {
    let name = display_path(file);
    if text.trim_start().starts_with('{') {
        // Nothing is quoted, because it may be a copy of the game's settings.
        let problem =
            Diagnostic::error(Code::BadManifest, "this is a JSON file, not a manifest").at(Location::file(name));
        return Err(problem.with_help("give a packmill.ini, a data folder, a folder of mods or one mod").into());
    }
    let source = SourceText::new(text);
    let folder = file.parent().unwrap_or(Path::new(""));
    let mut reader = Reader { manifest: Manifest::default(), folder, section: Some("pack") };
    let lines = text.split(['\n', '\r']).map(without_comment).filter(|line| !line.is_empty());
    let problems = lines.filter_map(|line| {
        let (message, help) = reader.line(line).err()?;
        let place = source.locate(&name, source.span_of(line)?);
        Some(Diagnostic::error(Code::BadManifest, message).with_help(help).at(place))
    });
    Error::check(problems.collect())?;
    Ok(Parsed { ends_in_accept: reader.section == Some("accept"), manifest: reader.manifest })
}

/// A `;` after a blank or a `#` between blanks starts a comment too, unless it is between quotes. A path may hold `#2`.
fn without_comment(line: &str) -> &str {
    let line = line.trim();
    let mut is_quoted = false;
    let mut follows_blank = true;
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
        let path = self.folder.join(expand(value));
        let text = Some(value.to_owned());
        let flag = || {
            one_of("value", value, &["false", "no", "0", "true", "yes", "1"])
                .map(|word| matches!(word, "true" | "yes" | "1"))
        };
        let Manifest { pack, has_side, out, all, pretty, threads, .. } = &mut self.manifest;
        match key {
            "game" => pack.game = Some(path),
            "data" => pack.data = Some(path),
            "world" if path.is_file() || value.contains(['/', '\\']) => pack.world = Some(path),
            "world" => pack.world = Some(value.into()),
            "mods" => pack.mods.push(path),
            "disable" => pack.disabled.extend(text),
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
                pack.side = one_of("side", value, &["server", "client"])?.parse().unwrap_or_default();
                *has_side = true;
            }
            "loader" => pack.loader = one_of("loader", value, &["auto", "game", "patchwars"])?.parse().ok(),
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
