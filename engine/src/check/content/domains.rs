//! Who stands behind a domain, which decides how sure a missing code is.

use ahash::{AHashMap, AHashSet};

use crate::check::known_mods::is_base;
use crate::diagnostic::Cause;
use crate::pack::documents::Documents;
use crate::pack::mods::ModKind;
use crate::pack::workspace::Workspace;
use crate::registry::{Class, Registry};

pub struct Domains<'a> {
    workspace: &'a Workspace,
    /// Those that have a type or a mod of their name.
    present: AHashSet<&'a str>,
    /// The mod whose code may register more in each.
    code_mods: AHashMap<&'a str, &'a str>,
    /// Without the game's own blocks and items, nothing can be said about `game:` codes.
    pub has_game: bool,
}

impl<'a> Domains<'a> {
    pub fn new(documents: Documents<'a>, registry: &Registry<'a>) -> Self {
        let workspace = documents.plan.workspace;
        let with_code = workspace.mods.iter().filter(|one| one.kind == ModKind::Code && !one.is_built_in());
        let code_mod_ids: AHashSet<_> = with_code.map(|one| &*one.id).collect();
        let mut domains = Self {
            workspace,
            present: workspace.mods.iter().map(|one| &*one.id).collect(),
            code_mods: code_mod_ids.iter().map(|&id| (id, id)).collect(),
            has_game: false,
        };
        for of in &registry.types {
            let domain = of.domain();
            domains.present.insert(domain);
            if domain == "game" && (domains.has_game || of.class == Class::Entity) {
                continue;
            }
            let Some(asset) = documents.find(of.asset) else { continue };
            let first_supply = asset.file.replaced.first().unwrap_or(&asset.file.supply);
            let owner = &*workspace.catalog.sources[first_supply.source].owner;
            if domain == "game" {
                domains.has_game = is_base(owner);
            } else if code_mod_ids.contains(owner) && !workspace.has_mod(domain) {
                domains.code_mods.entry(domain).or_insert(owner);
            }
        }
        domains
    }

    pub fn code_mod(&self, domain: &str) -> Option<&'a str> {
        self.code_mods.get(domain).copied()
    }

    /// Why the pack has nothing in a domain, if it has nothing.
    pub fn absence(&self, domain: &str) -> Option<Cause> {
        if domain == "*" || self.present.contains(domain) {
            return None;
        }
        let is_left_out = self.workspace.left_out.iter().any(|one| one.id == domain);
        Some(if is_left_out { Cause::LeftOutMod(domain.to_owned()) } else { Cause::AbsentMod(domain.to_owned()) })
    }
}
