//! The pack's JSON assets as the game's loaders see them: after patching.

use bumpalo::Bump;

use super::catalog::File;
use super::category::{asset_name, asset_path, split_asset};
use super::plan::{Asset, Plan};
use super::replay::Replay;
use crate::diagnostic::{Diagnostic, SourceText};
use crate::json::Value;
use crate::registry::{freeze, parse_leniently, split_code};

#[derive(Clone, Copy)]
pub struct Documents<'a> {
    pub plan: &'a Plan<'a>,
}

/// Which of the game's readers takes a file that no patch rewrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Usual,
    /// That of type and recipe files.
    Lenient,
}

#[derive(Clone, Copy, Debug)]
pub struct Patched<'t> {
    /// Frozen: it has no edited containers.
    pub root: &'t Value<'t>,
    /// The file as it was saved.
    pub text: &'t str,
    pub is_rewritten: bool,
}

/// The domain of the names in a file that have none. A compatibility file keeps that of the mod that ships it.
pub fn home(file: &File) -> &str {
    split_asset(&file.path).map_or("game", |(domain, _)| domain)
}

impl<'a> Documents<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        Self { plan }
    }

    /// The `.json` assets of every domain whose path starts with a category and perhaps more, such as `recipes/grid`.
    /// They come in the order of the game's asset table.
    pub fn below(self, prefix: &str) -> Vec<Asset<'a>> {
        let category = prefix.split('/').next().unwrap_or(prefix);
        let mut assets = self.plan.assets.in_category(category);
        assets.retain(|asset| {
            asset.path.ends_with(".json") && split_asset(asset.path).is_some_and(|(_, path)| path.starts_with(prefix))
        });
        assets
    }

    /// The asset with a name such as `game:config/remaps.json`.
    pub fn find(self, name: &str) -> Option<Asset<'a>> {
        let (domain, path) = split_code(name);
        let path = asset_path(domain, path);
        let file = self.plan.assets.get(&path)?;
        let path = if file.path == path { &file.path } else { &*self.plan.workspace.arena().alloc_str(&path) };
        Some(Asset { path, file })
    }

    /// An asset's name, which lasts as long as the plan.
    pub fn name(self, asset: Asset) -> &'a str {
        self.plan.workspace.arena().alloc_str(&asset_name(asset.path))
    }

    /// Reads an asset and runs its edits. The error says why it cannot be read or parsed.
    pub fn read<'t>(self, asset: Asset, arena: &'t Bump, reading: Reading) -> Result<Patched<'t>, Box<Diagnostic>>
    where
        'a: 't,
    {
        let (plan, file) = (self.plan, asset.file);
        let catalog = &plan.workspace.catalog;
        let text = self.plan.workspace.read_text(file, arena)?;
        let edits = plan.edits_on(file);
        if reading == Reading::Usual || !edits.is_empty() {
            match Replay::parse(plan, file, text, arena, ()) {
                Ok(mut replay) => {
                    let applied: usize = edits.iter().map(|&id| replay.apply(id).applied).sum();
                    if applied > 0 || reading == Reading::Usual {
                        let root = arena.alloc(freeze(arena, &replay.editor.root));
                        return Ok(Patched { root, text, is_rewritten: applied > 0 });
                    }
                }
                Err(problem) if reading == Reading::Usual => return Err(problem),
                Err(_) => {}
            }
        }
        let root = parse_leniently(arena, text).map_err(|error| {
            error.to_diagnostic(&catalog.display(&file.supply), &SourceText::new(text)).in_mod(plan.owner(file))
        })?;
        Ok(Patched { root: arena.alloc(root), text, is_rewritten: false })
    }
}
