//! What a page is about. It names versions and worlds, but none of the user's folders.

use std::collections::{BTreeMap, BTreeSet};

use crate::check::folders::Folders;
use crate::pack::WorldSource;
use crate::pack::category::asset_name;
use crate::pack::plan::Plan;
use crate::pack::workspace::Workspace;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subject {
    pub folders: Folders,
    /// Labelled facts, for the top of the page.
    pub about: Vec<(&'static str, String)>,
    /// The last line of a finding that is copied.
    pub signature: String,
    /// Each mod's id and version, in load order.
    pub versions: Vec<(String, String)>,
    /// For each edited asset of an update, the mods that supply or edit it.
    pub editors: Vec<(String, BTreeSet<String>)>,
    pub only_mod: Option<String>,
}

impl Subject {
    pub fn of_pack(workspace: &Workspace, only_mod: Option<String>) -> Self {
        Self { only_mod, ..Self::new(&[workspace]) }
    }

    pub fn of_update(before: &Plan, after: &Plan) -> Self {
        let mut editors = BTreeMap::<_, BTreeSet<_>>::new();
        for (plan, chain) in
            [before, after].into_iter().flat_map(|plan| plan.chains.iter().map(move |chain| (plan, chain)))
        {
            let files = chain.edits.iter().map(|&id| plan.script(id).asset.file).chain([chain.file]);
            let owners = editors.entry(asset_name(plan.assets.real_path(chain.file))).or_default();
            owners.extend(files.map(|file| plan.owner(file).to_owned()));
        }
        Self { editors: editors.into_iter().collect(), ..Self::new(&[before.workspace, after.workspace]) }
    }

    /// Of a pack, or of one before and after an update.
    fn new(workspaces: &[&Workspace]) -> Self {
        let fact = |describe: fn(&Workspace) -> String| {
            let mut values: Vec<_> = workspaces.iter().map(|workspace| describe(workspace)).collect();
            values.dedup();
            values.join(" → ")
        };
        let packmill = env!("CARGO_PKG_VERSION");
        let about = vec![
            ("Pack", fact(pack_size)),
            ("Game", fact(game)),
            ("World", fact(world)),
            ("Loader", fact(|workspace| workspace.loader.to_string())),
            ("packmill", packmill.to_owned()),
        ];
        let mods = workspaces.last().into_iter().flat_map(|workspace| &workspace.mods);
        Self {
            folders: Folders::of(workspaces),
            about,
            signature: format!("Found by packmill {packmill}, with {}.", fact(game)),
            versions: mods.map(|found| (found.id.clone(), found.version.clone())).collect(),
            ..Self::default()
        }
    }
}

fn pack_size(workspace: &Workspace) -> String {
    let loaded = workspace.mods.iter().filter(|found| !found.is_built_in()).count();
    let others = workspace.left_out.len();
    let rest = if others > 0 { format!(", {others} not loaded") } else { String::new() };
    format!("{loaded} mod{} loaded{rest}", if loaded == 1 { "" } else { "s" })
}

fn game(workspace: &Workspace) -> String {
    match &*workspace.game_version {
        "" => "Vintage Story, version unknown".to_owned(),
        version => format!("Vintage Story {version}"),
    }
}

fn world(workspace: &Workspace) -> String {
    match &workspace.world.source {
        WorldSource::Save { name, .. } => name.clone(),
        WorldSource::Defaults => "a new world's settings".to_owned(),
        WorldSource::DamagedSave { .. } => "an unreadable save".to_owned(),
        WorldSource::Options => "none".to_owned(),
    }
}
