//! The list of files that packmill has written into an output, which are the only ones it may replace or delete.
//!
//! A claim is a path with the digest of its content. New claims are appended before the files are put in place, so
//! the list covers the output wherever a build is killed. The format is a line `packmill-outputs 1`, then for each
//! claim a line of 32 hex digits, a space and the path as a JSON string.
//!
//! A file that was found already right may be someone else's. Its claim has the digest [`FOUND`], which no content has:
//! so it is set aside when it must change, and is never deleted.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::names::is_contained;
use super::writes;
use crate::diagnostic::{Code, Diagnostic, Location, Result, display_path};
use crate::pack::source::Digest;

const FORMAT: &str = "packmill-outputs";
const VERSION: u32 = 1;
pub const FOUND: Digest = 0;

pub struct Claims {
    file: PathBuf,
    pub digests: BTreeMap<String, Vec<Digest>>,
    /// The list is there and whole.
    is_sound: bool,
    /// A build has written here, but the list is broken or gone.
    pub is_damaged: bool,
}

impl Claims {
    pub fn load(state: &Path, cache: &Path) -> Result<Self> {
        let file = state.join("outputs");
        let bytes = std::fs::read(&file).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.lines();
        let version = lines.next().and_then(|line| line.strip_prefix(FORMAT)?.trim().parse::<u32>().ok());
        if version.is_some_and(|version| version > VERSION) {
            let problem = Diagnostic::error(Code::NewerState, "a newer packmill built this output")
                .at(Location::file(display_path(&file)));
            return Err(problem.with_help("update packmill, or build into another folder").into());
        }
        let mut claims = Self {
            file,
            digests: BTreeMap::new(),
            is_sound: version.is_some() && text.ends_with('\n'),
            is_damaged: false,
        };
        for line in lines {
            match parse_claim(line) {
                Some((digest, path)) => claims.digests.entry(path).or_default().push(digest),
                None => claims.is_sound = false,
            }
        }
        claims.is_damaged = !claims.is_sound && (claims.file.exists() || cache.exists());
        Ok(claims)
    }

    pub fn covers(&self, path: &str, digest: Digest) -> bool {
        self.digests.get(path).is_some_and(|digests| digests.contains(&digest))
    }

    /// Passes the claims on `old` to `new`, another spelling of the same file.
    pub fn share(&mut self, old: &str, new: &str) -> Result<()> {
        let digests = self.digests.get(old).cloned().unwrap_or_default();
        self.extend(digests.iter().map(|&digest| (new, digest)))?;
        self.digests.entry(new.to_owned()).or_default().extend(digests);
        Ok(())
    }

    /// Adds the claims that the list lacks.
    pub fn extend<'p>(&self, claims: impl Iterator<Item = (&'p str, Digest)> + Clone) -> Result<()> {
        let new = claims.filter(|&(path, digest)| !self.covers(path, digest));
        if !self.is_sound {
            let old =
                self.digests.iter().flat_map(|(path, digests)| digests.iter().map(move |&digest| (&**path, digest)));
            return self.replace(new.collect::<Vec<_>>().into_iter().chain(old));
        }
        let lines = lines(new, Vec::new());
        if lines.is_empty() { Ok(()) } else { writes::append(&self.file, &lines) }
    }

    pub fn replace<'p>(&self, claims: impl Iterator<Item = (&'p str, Digest)>) -> Result<()> {
        let next = self.file.with_extension("new");
        writes::remove_file(&next)?;
        writes::create(&next, &lines(claims, format!("{FORMAT} {VERSION}\n").into_bytes()))?;
        writes::rename(&next, &self.file)
    }
}

fn parse_claim(line: &str) -> Option<(Digest, String)> {
    let (digest, path) = line.split_once(' ')?;
    let path = serde_json::from_str::<String>(path).ok().filter(|path| is_contained(path))?;
    Some((Digest::from_str_radix(digest, 16).ok()?, path))
}

fn lines<'p>(claims: impl Iterator<Item = (&'p str, Digest)>, mut text: Vec<u8>) -> Vec<u8> {
    for (path, digest) in claims {
        // Writing to memory cannot fail.
        let _ = write!(text, "{digest:032x} ");
        let _ = serde_json::to_writer(&mut text, path);
        text.push(b'\n');
    }
    text
}
