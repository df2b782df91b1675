//! Bakes a pack's result into one ordinary mod.
//!
//! The mod hides every patch file behind an empty one, and ships each changed asset whole. Where a whole file would be
//! wrong or would lose (the sides differ, or another file comes later), it adds plain patches for one side. Rather
//! than predict those cases, baking loads the mod as the game would, and corrects the differences that it sees.

mod correction;
mod draft;
mod findings;
mod goal;
mod oven;
mod record;
mod staleness;
mod trial;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use draft::{Draft, MOD_ID};
use goal::Goal;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::pack::output::{self, Effort, OutputZip};
use crate::pack::planner::{PlanOptions, Planned};
use crate::pack::source::Disk;
use crate::pack::{Pack, Progress, Report, Side, mods};

/// How a pack is baked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BakeOptions {
    /// Move a file that packmill did not write aside when it stands where the zip belongs, rather than fail.
    pub force: bool,
    /// Keep a clone to watch the job from another thread.
    pub progress: Progress,
}

impl Pack {
    /// Writes one mod, the zip `out`, with which an unchanged game gets this pack's result on both sides.
    ///
    /// `out` may lie in a folder of mods: baked mods are left out of the pack. The report has the problems of both
    /// sides and whatever a mod cannot express; its counts of edits are those of [`Pack::side`].
    pub fn bake(&self, out: &Path, options: &BakeOptions) -> Result<Report> {
        let Unbaked { pack, problems } = self.unbaked(out)?;
        // The game has a folder of mods too, so only its assets are out of bounds.
        output::refuse_overlap(
            &Pack { game: pack.game.as_ref().map(|game| game.join("assets")), ..pack.clone() },
            out,
        )?;
        let zip = OutputZip::open(out, options.force)?;
        let (draft, mut report) = pack.draft(out, &options.progress)?;
        report.diagnostics = findings::distinct(problems.into_iter().chain(report.diagnostics));
        draft.with_files(|files| {
            zip.archive().fill(files, Effort::Deflate)?;
            zip.commit(&files.iter().map(|&(name, _)| name).collect::<Vec<_>>(), &mut report)
        })?;
        Ok(report)
    }

    /// Tells whether the zip `out` holds what [`Pack::bake`] would write now, and writes nothing there.
    ///
    /// The report has one `stale` error for each thing that changed, and no other diagnostics.
    pub fn check_bake(&self, out: &Path, options: &BakeOptions) -> Result<Report> {
        let (draft, mut report) = self.unbaked(out)?.pack.draft(out, &options.progress)?;
        report.diagnostics = staleness::changes(out, &draft)?;
        Ok(report)
    }

    /// Lists the mods one by one, without the baked ones.
    fn unbaked(&self, out: &Path) -> Result<Unbaked> {
        if !output::is_zip(out) {
            let problem =
                Diagnostic::error(Code::NotAZip, "a baked mod is a zip, and the game loads it only by that ending");
            return Err(problem.with_help("give --out a name that ends in .zip").into());
        }
        let mods::Found { mods: found, mut problems, .. } =
            mods::discover(&Arc::new(Disk::forgetful()), &self.mod_folders())?;
        let (mut paths, real_out) = (Vec::<PathBuf>::new(), out.canonicalize().ok());
        for (id, store) in found.into_iter().filter_map(|found| Some((found.id, found.store?))) {
            if id != MOD_ID {
                paths.push(store.root);
            } else if store.root.canonicalize().ok() != real_out {
                problems.push(findings::other_baked_mod(&store.root));
            }
        }
        Ok(Unbaked { pack: Pack { mods: paths, ..self.clone() }, problems })
    }

    fn draft(&self, out: &Path, progress: &Progress) -> Result<(Draft, Report)> {
        let disk = Arc::new(Disk::forgetful());
        let [server, client] = [Side::Server, Side::Client].map(|side| Pack { side, ..self.clone() });
        let server = Planned::open(&server, &disk, PlanOptions::default())?;
        let client = Planned::open(&client, &disk, PlanOptions::default())?;
        let (server, server_report) = Goal::build(server.plan(), progress)?;
        let (client, client_report) = Goal::build(client.plan(), progress)?;
        let mut report = match self.side {
            Side::Server => findings::of_both_sides(server_report, client_report),
            Side::Client => findings::of_both_sides(client_report, server_report),
        };
        let draft = oven::bake(self, &[server, client], out, &mut report.diagnostics)?;
        Ok((draft, report))
    }
}

struct Unbaked {
    pack: Pack,
    /// Those of the mods that are no longer listed.
    problems: Vec<Diagnostic>,
}
