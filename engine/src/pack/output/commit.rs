//! Moves staged files into an output folder and removes those that are no longer due.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use ahash::AHashSet;

use super::claims::{Claims, FOUND};
use super::folder::{Delivery, OutputFolder, Present, in_the_way};
use super::refusals::refuse_missing_tree;
use super::{case, writes};
use crate::diagnostic::{Code, Diagnostic, Error, Result, display_path};
use crate::pack::Report;
use crate::pack::catalog::split_name;
use crate::pack::source::{Digest, Disk, Stamp, Store};

/// Old claims on files that are still due do no harm, so the list is rewritten only when it has this many.
const SPARE_CLAIMS: usize = 1000;

fn folders_of(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

fn claim<'p>(delivery: &Delivery<'p>, claims: &Claims) -> (&'p str, Digest) {
    let is_ours = delivery.replaces.is_some() || claims.covers(delivery.path, delivery.file.digest);
    (delivery.path, if is_ours { delivery.file.digest } else { FOUND })
}

impl OutputFolder {
    pub fn claims(&self) -> Result<Claims> {
        Claims::load(&self.state, &self.cache_file())
    }

    /// Every conflict is found before anything changes. Adds the counts and its warnings to `report`.
    pub fn commit(&self, mut claims: Claims, deliveries: &mut [Delivery], report: &mut Report) -> Result<()> {
        let due: AHashSet<&str> = deliveries.iter().map(|delivery| delivery.path).collect();
        let unwanted: Vec<String> =
            claims.digests.keys().filter(|path| !due.contains(path.as_str())).cloned().collect();
        let mut stale: Vec<&str> = unwanted.iter().map(String::as_str).collect();
        let mut respelled = Vec::new();
        if self.ignores_case {
            respelled = case::take_respelled(&mut stale, due.iter().copied());
        }
        if let Some(path) = stale.first() {
            refuse_missing_tree(report, &format!("remove {path} from {}", display_path(&self.root)))?;
        }
        respelled.iter().try_for_each(|(old, new)| claims.share(old, new))?;
        let claims = &claims;
        let obstacles = self.obstacles(deliveries, claims, &stale)?;

        writes::remove_file(&self.cache_file())?;
        for (old, new) in respelled.into_iter().filter(|(old, _)| !self.is_behind_link(old)) {
            case::respell(&self.root, old, new)?;
        }
        let current: Vec<_> = deliveries.iter().map(|delivery| claim(delivery, claims)).collect();
        if claims.is_damaged && !self.was_empty {
            self.set_aside_unclaimed(|path| due.contains(path) || claims.digests.contains_key(path), report)?;
        }
        claims.extend(current.iter().copied())?;
        for path in &stale {
            self.retire(path, claims, report)?;
        }
        for path in obstacles.into_iter().filter(|path| fs::symlink_metadata(self.root.join(path)).is_ok()) {
            report.diagnostics.push(self.set_aside(path)?);
        }
        self.move_into_place(deliveries)?;
        if !unwanted.is_empty()
            || claims.digests.values().map(|digests| digests.len() - 1).sum::<usize>() > SPARE_CLAIMS
        {
            claims.replace(current.into_iter())?;
        }
        report.summary.written = deliveries.iter().filter(|delivery| delivery.replaces.is_some()).count();
        report.summary.unchanged = deliveries.len() - report.summary.written;
        Ok(())
    }

    /// What stands where an output or its folder belongs, and will be set aside unless it is retired first.
    fn obstacles<'p>(&self, deliveries: &[Delivery<'p>], claims: &Claims, stale: &[&str]) -> Result<Vec<&'p str>> {
        let staged = deliveries.iter().filter(|delivery| delivery.replaces.is_some() && !self.was_empty);
        let mut obstacles = Vec::new();
        for folder in staged.clone().flat_map(|delivery| folders_of(delivery.path)).collect::<BTreeSet<_>>() {
            let path = self.root.join(folder);
            match fs::symlink_metadata(&path) {
                Ok(found) if found.is_symlink() => {
                    return Err(in_the_way(&path, "is a link, which packmill does not write through").into());
                }
                Ok(found) if !found.is_dir() => obstacles.push(folder),
                _ => {}
            }
        }
        let is_clear = |delivery: &&Delivery| match delivery.replaces {
            Some(Present::File(file)) => claims.covers(delivery.path, file.digest),
            present => !matches!(present, Some(Present::Other)),
        };
        obstacles.extend(staged.filter(|delivery| !is_clear(delivery)).map(|delivery| delivery.path));
        let holds_only_stale = |path: &str| {
            let inside = self.files_below(path);
            !inside.is_empty() && inside.iter().all(|file| stale.binary_search(&&**file).is_ok())
        };
        let may_move =
            |path: &str| self.force || claims.is_damaged || claims.digests.contains_key(path) || holds_only_stale(path);
        let conflicts: Vec<_> = obstacles.iter().filter(|path| !may_move(path)).collect();
        let conflict = conflicts.first().map(|first| {
            let others = if conflicts.len() > 1 {
                format!(", as are {} more files", conflicts.len() - 1)
            } else {
                String::new()
            };
            in_the_way(&self.root.join(first), &format!("is in the way and was not written by packmill{others}"))
                .with_help("build into another folder, or add --force to move such files into .packmill/kept")
        });
        Error::check(conflict.into_iter().collect()).map(|_| obstacles)
    }

    fn set_aside(&self, path: &str) -> Result<Diagnostic> {
        let place = |number: u32| self.state.join("kept").join(number.to_string()).join(path);
        let is_free = |kept: &Path| {
            fs::symlink_metadata(kept).is_err_and(|error| error.kind() != std::io::ErrorKind::NotADirectory)
        };
        let kept = (1..u32::MAX).map(place).find(|kept| is_free(kept)).unwrap_or_else(|| place(0));
        writes::rename(&self.root.join(path), &kept)?;
        let message =
            format!("{path} in the output was not as packmill wrote it; that version is now {}", display_path(&kept));
        Ok(Diagnostic::warning(Code::OutputChanged, message)
            .with_target(path)
            .with_help("to make a change last, make it in the custom tree"))
    }

    /// Without a sound list, a stale asset cannot be told from someone's own: so it goes, but is not deleted.
    fn set_aside_unclaimed(&self, is_known: impl Fn(&str) -> bool, report: &mut Report) -> Result<()> {
        let message =
            "the list of earlier outputs is damaged; outside `assets`, files that are no longer due may remain";
        report.diagnostics.push(
            Diagnostic::warning(Code::DamagedState, message).with_help("if in doubt, build into an empty folder"),
        );
        for path in &self.files_below("assets") {
            if !is_known(path) && !self.is_behind_link(path) {
                report.diagnostics.push(self.set_aside(path)?);
                writes::prune(&self.root.join(split_name(path).0), &self.root);
            }
        }
        Ok(())
    }

    fn files_below(&self, folder: &str) -> Vec<String> {
        Store::folder(&Arc::new(Disk::default()), &self.root).walk(folder).into_iter().flatten().collect()
    }

    fn is_behind_link(&self, path: &str) -> bool {
        folders_of(path)
            .any(|folder| fs::symlink_metadata(self.root.join(folder)).is_ok_and(|found| found.is_symlink()))
    }

    /// Removes an output that is no longer due, if it is still as it was written.
    fn retire(&self, path: &str, claims: &Claims, report: &mut Report) -> Result<()> {
        if self.is_behind_link(path) {
            return Ok(());
        }
        let file = self.root.join(path);
        match self.inspect(path, None)? {
            Present::File(found) if claims.covers(path, found.digest) => {
                writes::remove_file(&file)?;
                report.summary.removed += 1;
            }
            Present::File(_) => {
                let reason =
                    if claims.covers(path, FOUND) { "packmill did not write it" } else { "someone changed it" };
                let warning = Diagnostic::warning(
                    Code::OutputChanged,
                    format!("{path} is no longer due, but {reason}, so it is not deleted"),
                );
                report.diagnostics.push(warning.with_target(path).with_help("delete it if you do not need it"));
            }
            Present::Nothing | Present::Other => {}
        }
        writes::prune(file.parent().unwrap_or(&self.root), &self.root);
        Ok(())
    }

    /// A folder that the output lacks is moved whole, so a first build takes one rename.
    fn move_into_place<'p>(&self, deliveries: &mut [Delivery<'p>]) -> Result<()> {
        let mut existing = AHashSet::new();
        let mut moved = AHashSet::new();
        let identity =
            |folder: &'p str| if self.ignores_case { folder.to_lowercase().into() } else { Cow::from(folder) };
        for Delivery { path, file, .. } in deliveries.iter_mut().filter(|delivery| delivery.replaces.is_some()) {
            let mut exists =
                |folder| existing.contains(folder) || (self.root.join(folder).exists() && existing.insert(folder));
            match folders_of(path).find(|&folder| moved.contains(&identity(folder)) || !exists(folder)) {
                Some(folder) if moved.insert(identity(folder)) => {
                    writes::rename(&self.stage.join(folder), &self.root.join(folder))?
                }
                Some(_) => {}
                None => {
                    let place = self.root.join(*path);
                    writes::rename(&self.stage.join(*path), &place)?;
                    // Renaming changes a file's stamp.
                    file.stamp = fs::symlink_metadata(&place).map_or(file.stamp, |metadata| Stamp::of(&metadata));
                }
            }
        }
        Ok(())
    }
}
