//! Moves staged files into an output folder and removes those that are no longer due.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use ahash::AHashSet;

use super::claims::Claims;
use super::folder::{Delivery, OutputFolder, Present, in_the_way};
use super::writes;
use crate::diagnostic::{Diagnostic, Error, Result, display_path};
use crate::pack::Report;
use crate::pack::catalog::split_name;
use crate::pack::source::{Disk, Stamp, Store};

/// Old claims on files that are still due do no harm, so the list is rewritten only when it has this many.
const SPARE_CLAIMS: usize = 1000;

fn folders_of(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

impl OutputFolder {
    /// Every conflict is found before anything changes. Adds the counts and its warnings to `report`.
    pub fn commit(&self, deliveries: &mut [Delivery], report: &mut Report) -> Result<()> {
        let claims = Claims::load(&self.state)?;
        let due: AHashSet<&str> = deliveries.iter().map(|delivery| delivery.path).collect();
        let stale: Vec<&str> = claims.digests.keys().map(String::as_str).filter(|path| !due.contains(path)).collect();
        self.check_folders(deliveries, &stale)?;
        let foreign = self.foreign_files(deliveries, &claims, &stale)?;
        let lost_track = !claims.is_sound && self.made_below.is_none() && !self.was_empty;

        writes::remove_file(&self.cache_file())?;
        let current = deliveries.iter().map(|delivery| (delivery.path, delivery.file.digest)).collect::<Vec<_>>();
        if lost_track {
            self.set_aside_unclaimed(|path| due.contains(path) || claims.digests.contains_key(path), report)?;
        }
        claims.extend(current.iter().copied())?;
        for path in foreign {
            report.diagnostics.push(self.set_aside(path)?);
        }
        for path in &stale {
            self.retire(path, &claims, report)?;
        }
        self.move_into_place(deliveries)?;
        if !stale.is_empty() || claims.digests.values().map(|digests| digests.len() - 1).sum::<usize>() > SPARE_CLAIMS {
            claims.replace(current.into_iter())?;
        }
        report.summary.written = deliveries.iter().filter(|delivery| delivery.replaces.is_some()).count();
        report.summary.unchanged = deliveries.len() - report.summary.written;
        Ok(())
    }

    /// A link on the way to an output could lead anywhere, and a file there leaves no room for a folder.
    fn check_folders(&self, deliveries: &[Delivery], stale: &[&str]) -> Result<()> {
        let staged = deliveries.iter().filter(|delivery| delivery.replaces.is_some() && !self.was_empty);
        let folders: BTreeSet<&str> = staged.flat_map(|delivery| folders_of(delivery.path)).collect();
        for folder in folders {
            let path = self.root.join(folder);
            match fs::symlink_metadata(&path) {
                Ok(found) if found.is_symlink() => {
                    return Err(in_the_way(&path, "is a link, which packmill does not write through").into());
                }
                Ok(found) if !found.is_dir() && stale.binary_search(&folder).is_err() => {
                    return Err(in_the_way(&path, "is a file, where the build needs a folder").into());
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The files in an output's way that packmill did not write as they are now. They are kept, but moved.
    fn foreign_files<'p>(&self, deliveries: &[Delivery<'p>], claims: &Claims, stale: &[&str]) -> Result<Vec<&'p str>> {
        let (mut foreign, mut conflicts) = (Vec::new(), Vec::new());
        let was_ours =
            |path: &str| claims.digests.contains_key(path) || (!claims.is_sound && self.made_below.is_none());
        let holds_stale = |path: &str| stale.iter().any(|inner| folders_of(inner).any(|folder| folder == path));
        for &Delivery { path, replaces, .. } in deliveries {
            match replaces {
                None | Some(Present::Nothing) => {}
                Some(Present::File(file)) if claims.covers(path, file.digest) => {}
                Some(Present::Other) if holds_stale(path) => {}
                Some(_) if self.force || was_ours(path) => foreign.push(path),
                Some(_) => conflicts.push(path),
            }
        }
        let conflict = conflicts.first().map(|first| {
            let others = if conflicts.len() > 1 {
                format!(", as are {} more files", conflicts.len() - 1)
            } else {
                String::new()
            };
            in_the_way(&self.root.join(first), &format!("is in the way and was not written by packmill{others}"))
                .with_help("build into another folder, or add --force to move such files into .packmill/kept")
        });
        Error::check(conflict.into_iter().collect()).map(|_| foreign)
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
        Ok(Diagnostic::warning("output-changed", message)
            .with_target(path)
            .with_help("to make a change last, make it in the custom tree"))
    }

    /// Without a sound list, a stale asset cannot be told from someone's own: so it goes, but is not deleted.
    fn set_aside_unclaimed(&self, is_known: impl Fn(&str) -> bool, report: &mut Report) -> Result<()> {
        let message =
            "the list of earlier outputs is damaged; outside `assets`, files that are no longer due may remain";
        report
            .diagnostics
            .push(Diagnostic::warning("damaged-state", message).with_help("if in doubt, build into an empty folder"));
        for path in Store::folder(&Arc::new(Disk::forgetful()), &self.root).walk("assets").iter().flatten() {
            if !is_known(path) && !self.is_behind_link(path) {
                report.diagnostics.push(self.set_aside(path)?);
                writes::prune(&self.root.join(split_name(path).0), &self.root);
            }
        }
        Ok(())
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
                let warning = Diagnostic::warning(
                    "output-changed",
                    format!("{path} is no longer due, but someone changed it, so it stays"),
                );
                report.diagnostics.push(warning.with_target(path).with_help("delete it if you do not need it"));
            }
            Present::Nothing | Present::Other => {}
        }
        writes::prune(file.parent().unwrap_or(&self.root), &self.root);
        Ok(())
    }

    /// A folder that the output lacks is moved whole, so a first build takes one rename.
    fn move_into_place(&self, deliveries: &mut [Delivery]) -> Result<()> {
        let (mut existing, mut moved) = (AHashSet::new(), AHashSet::new());
        for Delivery { path, file, .. } in deliveries.iter_mut().filter(|delivery| delivery.replaces.is_some()) {
            let mut exists =
                |folder| existing.contains(folder) || (self.root.join(folder).exists() && existing.insert(folder));
            match folders_of(path).find(|&folder| moved.contains(folder) || !exists(folder)) {
                Some(folder) if moved.insert(folder) => {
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
