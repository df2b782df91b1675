//! `packmill.ini`: a pack's options in a file.

mod acceptance;
mod contents;
mod read;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use ahash::AHashSet;
use bumpalo::Bump;

pub use self::acceptance::Acceptance;
pub use self::contents::Manifest;
use self::contents::VERSION;
use super::source::Disk;
use super::{Pack, install};
use crate::diagnostic::{Diagnostic, Result, display_path};
use crate::{AtomicFile, json};

impl Manifest {
    /// The name under which commands look for a manifest.
    pub const FILE_NAME: &str = "packmill.ini";
    /// A manifest that explains every key in comments.
    pub const TEMPLATE: &str = include_str!("template.ini");

    /// Reads a manifest, or the `packmill.ini` in a folder. Every bad line is reported.
    ///
    /// In place of either may stand a data folder, the game's folder, a save, a folder of mods or one mod.
    pub fn load(path: &Path) -> Result<Self> {
        let Some(file) = Self::file_at(path) else {
            path.metadata().map_err(|error| Diagnostic::io("read", path, &error))?;
            return Ok(Self { pack: Pack::at(path).unwrap_or_default(), ..Self::default() });
        };
        let mut manifest = read::parse(&read_text(&file)?, &file)?.manifest;
        // One that holds only settings is about the folder that it lies in.
        if !manifest.pack.has_sources() && path.is_dir() {
            if install::is_data(path) {
                manifest.pack.data = Some(path.to_owned());
            } else if install::is_mod(path) {
                manifest.pack.mods.push(path.to_owned());
            }
        }
        Ok(manifest)
    }

    /// The file that [`load`](Self::load) reads as a manifest, if it reads one.
    pub fn file_at(path: &Path) -> Option<PathBuf> {
        if path.is_dir() {
            return Some(path.join(Self::FILE_NAME)).filter(|file| file.exists());
        }
        Pack::at(path).is_none().then(|| path.to_owned())
    }

    /// Adds lines to the `[accept]` section of `file`, which is made if need be. Each comes with a comment.
    /// Returns the number of lines that were new.
    pub fn accept<'l>(file: &Path, lines: impl IntoIterator<Item = (&'l Acceptance, String)>) -> Result<usize> {
        let mut text = if file.exists() { read_text(file)? } else { format!("[pack]\nmanifest-version = {VERSION}\n") };
        let parsed = read::parse(&text, file)?;
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        if !text.is_empty() && !text.ends_with(['\n', '\r']) {
            text.push_str(newline);
        }
        if !parsed.ends_in_accept {
            let _ = write!(text, "{newline}[accept]{newline}");
        }
        let mut known: AHashSet<_> = parsed.manifest.accepted.into_iter().collect();
        let mut added = 0;
        for (line, comment) in lines.into_iter().filter(|&(line, _)| known.insert(line.clone())) {
            text.push_str(&format!("{line} ; {comment}").replace(char::is_control, " "));
            text.push_str(newline);
            added += 1;
        }
        if added > 0 {
            AtomicFile::write(file, text.as_bytes())?;
        }
        Ok(added)
    }
}

fn read_text(file: &Path) -> Result<String> {
    let arena = Bump::new();
    let content =
        Disk::default().read(&arena, file.to_owned()).map_err(|error| Diagnostic::io("read", file, &error))?;
    Ok(json::decode_strict(content.bytes, &display_path(file))?.into_owned())
}
