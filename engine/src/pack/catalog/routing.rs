//! Routing rules in a build: `--rules` for every source, and a plain tree's own `Crysknife.ini` before that.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ahash::{AHashMap, AHashSet};
use bumpalo::Bump;

use super::{Supply, split_name};
use crate::diagnostic::{Code, Diagnostic, Location, Result, display_path};
use crate::json;
use crate::pack::Pack;
use crate::pack::mods::Version;
use crate::pack::source::{Disk, Source, SourceKind, join};
use crate::rules::{PackFacts, Router};

const TREE_LAYERS: [&str; 2] = ["Crysknife.ini", "CrysknifeLocal.ini"];

/// A file that a rule skipped or moved.
pub struct Rerouted {
    pub supply: Supply,
    /// The output path that it would have had.
    pub from: String,
    pub to: Option<String>,
    /// The rule's key and its section, such as "SkipIf in \[assets/game\]".
    pub rule: String,
    pub location: Location,
}

pub(super) struct Routing {
    /// By source.
    trees: Vec<Option<Router>>,
    whole_pack: Option<Router>,
}

impl Routing {
    pub fn load(
        pack: &Pack,
        game_version: &str,
        sources: &[Source],
        disk: &Disk,
        problems: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let pack_facts = PackFacts {
            version: (!game_version.is_empty()).then(|| Version::parse(game_version).major_minor_patch()),
            target_exists: &|path| sources.iter().any(|source| supplies(source, path)),
            defines: &pack.defines,
        };
        let mut load = |files: Vec<PathBuf>| -> Result<Option<Router>> {
            let arena = Bump::new();
            let names: Vec<_> = files.iter().map(|file| display_path(file)).collect();
            let mut layers = Vec::new();
            for (file, name) in files.iter().zip(&names) {
                let content = disk.read(&arena, file.clone()).map_err(|error| Diagnostic::io("read", file, &error))?;
                layers.push((name.as_str(), &*arena.alloc_str(&json::decode_strict(content.bytes, name)?)));
            }
            (!layers.is_empty()).then(|| Router::for_pack(&layers, &pack_facts, problems)).transpose()
        };
        let tree_layers = |source: &Source| {
            let layers = TREE_LAYERS
                .iter()
                .filter(|_| source.kind.is_plain_tree() && source.store.is_folder())
                .map(|name| source.store.root.join(name));
            layers.filter(|file| disk.probe(file).is_ok()).collect()
        };
        let trees = sources.iter().map(|source| load(tree_layers(source))).collect::<Result<_>>()?;
        Ok(Self { trees, whole_pack: load(pack.rules.iter().cloned().collect())? })
    }

    pub fn leaves_alone(&self, folder: &str) -> bool {
        self.whole_pack.as_ref().is_none_or(|router| router.leaves_alone(folder))
    }

    /// A file's output path, or `None` if a rule skips it.
    pub fn route(&self, supply: &Supply, mut path: String, log: &mut Vec<Rerouted>) -> Result<Option<String>> {
        for router in self.trees[supply.source].iter().chain(&self.whole_pack) {
            let routed = router.route(&path)?;
            let Some(decision) = routed.decided_by else { continue };
            let to = routed.target.map(std::borrow::Cow::into_owned);
            let rule = format!("{} in [{}]", decision.rule, decision.section);
            let location = decision.location.clone();
            log.push(Rerouted { supply: supply.clone(), from: path, to: to.clone(), rule, location });
            let Some(to) = to else { return Ok(None) };
            path = to;
        }
        Ok(Some(path))
    }

    /// A warning for each section that names a path which no source has.
    pub fn idle_scopes(&self, sources: &[Source]) -> Vec<Diagnostic> {
        let routers = self.trees.iter().flatten().chain(&self.whole_pack);
        let idle =
            routers.flat_map(Router::scopes).filter(|(scope, _)| !sources.iter().any(|source| supplies(source, scope)));
        idle.map(|(scope, location)| {
            Diagnostic::warning(Code::IdleScope, format!("no source has `{scope}`, so these rules do nothing"))
                .at(location.clone())
                .with_help(
                    "name an output path, such as assets/game/textures; the game's own files are all under assets/game",
                )
        })
        .collect()
    }
}

/// Refuses rules that give two files of one source the same output path, since one of them would be lost.
pub(super) fn refuse_collisions(source: &Source, log: &[Rerouted]) -> Result<()> {
    let moved: BTreeMap<&str, &Rerouted> = log.iter().map(|last| (&*last.supply.path, last)).collect();
    let (mut holders, mut listed) = (AHashMap::new(), AHashSet::new());
    for (path, rerouted) in &moved {
        let Some(to) = &rerouted.to else { continue };
        let folder = split_name(to).0;
        if let Some(real) = listed.insert(folder).then(|| find(source, folder)).flatten() {
            for entry in source.store.list(&real).unwrap_or_default().into_iter().filter(|entry| !entry.is_folder) {
                let path = join(&real, &entry.name);
                if !moved.contains_key(&*path) {
                    holders.insert(join(folder, &source.output_name(entry.name)), path);
                }
            }
        }
        if let Some(other) = holders.insert(to.clone(), (*path).to_owned()) {
            let [first, second] = [&*other, path].map(|path| source.store.display(path));
            let problem =
                Diagnostic::error(Code::RouteCollision, format!("{first} and {second} would both become {to}"));
            return Err(problem
                .at(rerouted.location.clone())
                .with_help("skip one of them, or send it elsewhere")
                .into());
        }
    }
    Ok(())
}

fn supplies(source: &Source, output: &str) -> bool {
    find(source, output).is_some()
}

/// The file or folder of a source that has this output path before any routing, on either side.
fn find(source: &Source, output: &str) -> Option<String> {
    let mut names: Vec<_> = output.split('/').filter(|name| !name.is_empty()).collect();
    match (source.kind, names.as_mut_slice()) {
        (SourceKind::Game(folder), ["assets", domain @ "game", ..]) => *domain = folder,
        (SourceKind::Game(_), [] | ["assets"]) | (SourceKind::Mod { .. }, [] | ["assets", ..]) => {}
        (SourceKind::Game(_) | SourceKind::Mod { .. }, _) => return None,
        _ => {}
    }
    names.iter().enumerate().try_fold(String::new(), |folder, (depth, &name)| {
        let is_lowered = source.is_lower_cased || matches!((source.kind, depth), (SourceKind::Mod { .. }, 1));
        let entries = source.store.list(&folder).ok()?;
        let entry = entries
            .iter()
            .find(|entry| if is_lowered { entry.name.to_lowercase() == name } else { entry.name == name })?;
        Some(join(&folder, &entry.name))
    })
}
