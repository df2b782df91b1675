//! A mod that packmill writes, while it is still in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ahash::AHashSet;
use serde::Serialize;

use crate::diagnostic::{Code, Diagnostic, Result, display_path};
use crate::pack::catalog::File;
use crate::pack::category::asset_path;
use crate::pack::install::{DataFolder, data_around};
use crate::pack::mods::{self, Mod, PATCH_WARS, WrittenKind};
use crate::pack::output::{self, OutputZip};
use crate::pack::plan::Plan;
use crate::pack::source::{MemoryMod, SourceKind, digest};
use crate::pack::workspace::Workspace;
use crate::pack::written::{Basis, Record};
use crate::pack::{Pack, Phase, Report};

pub const MODINFO: &str = "modinfo.json";

#[derive(Clone)]
pub struct Draft {
    kind: WrittenKind,
    /// It decides the mod's place among those of its wave.
    file_name: String,
    /// By path in the zip.
    pub files: BTreeMap<String, Vec<u8>>,
    /// It changes something that a client loads.
    pub is_for_clients: bool,
    /// Name in it what the mod rests on; [`Draft::finish`] adds the digests.
    pub record: Record,
    dependencies: BTreeSet<String>,
    dependable: AHashSet<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ModInfo<'a> {
    r#type: &'a str,
    name: &'a str,
    modid: &'a str,
    version: String,
    description: &'a str,
    side: &'a str,
    required_on_client: bool,
    dependencies: BTreeMap<&'a str, &'a str>,
}

impl Draft {
    /// An empty mod for the zip `out`, which loads after every mod that it may depend on. `sides` lack such a mod.
    pub fn new(kind: WrittenKind, out: &Path, sides: [&Workspace; 2]) -> Self {
        let dependable = dependable(sides);
        // One mod of the last wave is enough, and the fewer it needs, the fewer can take it with them when they go.
        let last = dependable.iter().rfind(|found| !found.has_source_code);
        Self {
            kind,
            file_name: out.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            files: BTreeMap::new(),
            is_for_clients: false,
            record: Record::new(kind, sides[0].pack.loader),
            dependencies: last.into_iter().map(|found| found.id.clone()).collect(),
            dependable: dependable.iter().map(|found| found.id.clone()).collect(),
        }
    }

    /// Keeps the draft after this mod whatever is updated, if it may depend on it.
    pub fn load_after(&mut self, id: &str) {
        self.dependencies.extend(self.dependable.get(id).cloned());
    }

    /// `pack` with the draft in place of any mod of its kind.
    pub fn laid_over(&self, pack: &Pack) -> Pack {
        let mut pack = pack.clone();
        pack.overlay.left_out.push(self.kind.mod_id().to_owned());
        pack.overlay.added.push(MemoryMod::new(&self.file_name, self.all_files()));
        pack
    }

    /// Whether a file of the draft would replace `file`. `plan` is of a pack with the draft laid over it.
    pub fn replaces(&self, plan: &Plan, file: &File) -> bool {
        let sources = &plan.workspace.catalog.sources;
        Some(file.supply.source) <= sources.iter().position(|source| source.owner == self.kind.mod_id())
    }

    /// Where a patch file called `name` runs after every other edit of `targets`. `plan` is as for `replaces`.
    pub fn last_patch_file(&self, plan: &Plan, targets: &[&File], name: &str) -> String {
        let scripts = || targets.iter().flat_map(|file| plan.edits_on(file)).map(|&id| plan.script(id));
        let phase = scripts().map(|script| script.phase).fold(Phase::Normal, Phase::max);
        let is_overtaken = scripts().filter(|script| script.phase == phase).any(|script| {
            plan.assets.placed_at(script.asset.path).is_some() || !self.replaces(plan, script.asset.file)
        });
        // The compatibility step puts its files at the end of the table, those for the last mod last of all.
        let last = plan.workspace.mods.iter().map(|found| &found.id).rfind(|id| is_overtaken && mods::is_valid_id(id));
        let parent = last.map(|id| format!("compatibility/{id}/")).unwrap_or_default();
        asset_path(self.kind.mod_id(), &format!("{parent}{}/{name}.json", phase.folder()))
    }

    /// Completes the record.
    pub fn finish(&mut self, pack: &Pack) -> Result<()> {
        Basis::fill(&mut self.record, self.kind, pack)
    }

    /// Every file of the zip, by its path.
    pub fn all_files(&self) -> BTreeMap<String, Vec<u8>> {
        let (name, description) = match self.kind {
            WrittenKind::Bake => {
                ("Baked pack", "This pack's own changes, made by packmill. Bake again when a mod changes.")
            }
            WrittenKind::Fix => {
                ("Pack fixes", "Repairs for other mods, made by packmill. Run `packmill fix` again when a mod changes.")
            }
        };
        let modinfo = ModInfo {
            r#type: "content",
            name,
            modid: self.kind.mod_id(),
            version: self.version(),
            description,
            side: if self.is_for_clients { "universal" } else { "server" },
            required_on_client: self.is_for_clients,
            dependencies: self.dependencies.iter().map(|id| (&**id, "")).collect(),
        };
        let mut files = self.files.clone();
        files.extend([(MODINFO.to_owned(), pretty(&modinfo)), (self.kind.record_file(), pretty(&self.record))]);
        files
    }

    /// It follows the content, so that a client with an earlier zip does not pass for one that has this.
    fn version(&self) -> String {
        let parts = self.files.iter().flat_map(|(path, bytes)| [digest(path.as_bytes()), digest(bytes)]);
        let digest = digest(parts.map(u128::to_le_bytes).collect::<Vec<_>>().as_flattened());
        format!("1.{}.{}", digest as u16, (digest >> 16) as u16)
    }

    /// Adds the counts of files, and any warnings, to `report`.
    pub fn write(&self, zip: OutputZip, report: &mut Report) -> Result<()> {
        let files = self.all_files();
        let names: Vec<_> = files.keys().map(String::as_str).collect();
        names.iter().try_for_each(|name| output::check_name(name))?;
        zip.archive().fill(&files)?;
        zip.commit(&names, report)
    }
}

/// Depending on a mod is what makes the draft load after it. But a mod that one side may lack would take the draft with
/// it, and a mod in a cycle would pull it into the cycle.
fn dependable([server, client]: [&Workspace; 2]) -> Vec<&Mod> {
    let cycles = server.problems.iter().filter(|problem| problem.code == Code::DependencyCycle);
    let mut unfit: AHashSet<&str> = cycles.filter_map(|problem| problem.mod_id.as_deref()).collect();
    if server.loader != server.real_loader() {
        unfit.insert(PATCH_WARS);
    }
    // The game leaves out whatever needs an absent Patch Wars, directly or not.
    while let Some(found) = server.mods.iter().find(|found| {
        !unfit.contains(&*found.id) && found.dependencies.iter().any(|wanted| unfit.contains(&*wanted.id))
    }) {
        unfit.insert(&found.id);
    }
    let is_fit = |found: &&Mod| found.is_on_both_sides() && client.has_mod(&found.id) && !unfit.contains(&*found.id);
    server.mods.iter().filter(is_fit).filter(|found| mods::is_valid_id(&found.id)).collect()
}

/// Refuses a name that the game would not load as a mod.
pub fn refuse_no_zip(kind: WrittenKind, out: &Path) -> Result<()> {
    if output::is_zip(out) {
        return Ok(());
    }
    let message = format!("a {} is a zip, and the game loads it only by that ending", kind.noun());
    Err(Diagnostic::error(Code::NotAZip, message).with_help("give --out a name that ends in .zip").into())
}

/// Makes ready to write `out`, which may lie in a folder of mods but in no source. `workspace` lacks the old zip.
pub fn open_zip(workspace: &Workspace, out: &Path, force: bool) -> Result<OutputZip> {
    let roots = workspace.catalog.sources.iter().map(|source| match source.kind {
        SourceKind::Game(_) => source.store.root.join("assets"),
        _ => source.store.root.clone(),
    });
    output::refuse_overlap_with(roots.collect::<Vec<_>>().iter(), out)?;
    refuse_disabled_mods(workspace, out)?;
    OutputZip::open(out, force)
}

/// A zip that is made with a disabled mod would run that mod's patches, or need it and so be left out.
fn refuse_disabled_mods(workspace: &Workspace, out: &Path) -> Result<()> {
    let out = std::path::absolute(out).unwrap_or_default();
    let Some(root) = out.parent().and_then(data_around).filter(|_| workspace.pack.data.is_none()) else {
        return Ok(());
    };
    let disabled = DataFolder::read(root, None, &workspace.disk)?.disabled;
    let mut mods =
        workspace.mods.iter().filter(|found| !workspace.written.iter().any(|own| own.kind.mod_id() == found.id));
    let Some(found) = mods.find(|found| disabled.iter().any(|entry| found.is_named_by(entry))) else { return Ok(()) };
    let message = format!("the game's settings beside these mods disable `{}`, so the zip would not fit", found.id);
    Err(Diagnostic::error(Code::DisabledMod, message)
        .with_help(format!("add --data \"{}\"", display_path(root)))
        .into())
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Refuses to go on if `found` shows an input that could not be read: a mod made without it would be wrong.
pub fn refuse_unread<'d>(plan: &Plan, found: impl Iterator<Item = &'d Diagnostic>, out: &Path) -> Result<()> {
    let is_output = |found: &Diagnostic| found.location.as_ref().is_some_and(|at| is_same_file(at.file.as_ref(), out));
    let reported = found.filter(|found| matches!(found.code, Code::Io | Code::BadZip) && !is_output(found));
    let mut arena = bumpalo::Bump::new();
    let targets = plan.chains.iter().filter_map(|chain| {
        arena.reset();
        plan.workspace.catalog.read(chain.file, &arena).err().map(|problem| *problem)
    });
    crate::Error::check(reported.cloned().chain(targets).collect()).map(drop)
}

fn pretty(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(value).expect("every key is a text");
    bytes.push(b'\n');
    bytes
}
