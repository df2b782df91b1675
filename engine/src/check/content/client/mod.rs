//! What a client cannot draw or name: the server's codes, looked up in the client's assets.

mod gaps;
mod inventory;
mod looks;
mod names;
mod shapes;
mod words;

use std::collections::BTreeSet;

use bumpalo::Bump;
use rayon::prelude::*;

use self::gaps::{Assets, Gaps};
use self::inventory::Inventory;
use self::names::Names;
use self::shapes::Shapes;
use self::words::Describer;
use super::domains::Domains;
use crate::check::searches::Searches;
use crate::check::unreadable;
use crate::diagnostic::Diagnostic;
use crate::pack::documents::Documents;
use crate::registry::{Registry, Type};

pub fn findings<'a>(
    server: Documents<'a>,
    client: Documents<'a>,
    registry: &Registry<'a>,
    searches: &Searches,
) -> Vec<Diagnostic> {
    let ((shapes, textures), names) = rayon::join(
        || (Shapes::new(client), Inventory::new(client.plan, "textures", "png")),
        || Names::of(client, registry, searches),
    );
    let assets = Assets { documents: client, domains: Domains::new(server, registry), shapes, textures, names };
    let loaded = registry.types.par_iter().enumerate().with_max_len(16).filter(|(_, of)| of.variant_count() > 0);
    let of_types: Vec<_> = loaded.map_init(Bump::new, |arena, (at, _)| assets.gaps(at, registry, arena)).collect();

    // A shape or a parent serves many types.
    let mut gaps = Gaps::new();
    for (key, gap) in of_types.into_iter().flatten() {
        gaps.entry(key).or_default().join(gap);
    }
    let described = Vec::from_iter(gaps).into_par_iter().with_min_len(64).map_init(
        || Describer::new(server, &assets),
        |describer, ((place, lack), gap)| describer.finding(&place, lack, gap),
    );
    let mut found: Vec<_> = described.collect();
    found.extend(unreadable::among(client.plan, assets.shapes.not_parsed()));

    // Without one language file, this is no pack that anybody plays.
    let has_names = !assets.names.domains.is_empty();
    let in_use = registry.types.iter().filter(|of| has_names && names::is_shown(of)).map(Type::domain);
    let unnamed: BTreeSet<_> =
        in_use.filter(|domain| !assets.names.domains.contains(*domain)).map(String::from).collect();
    let skipped =
        [("shapes", assets.shapes.inventory.skipped()), ("textures", assets.textures.skipped()), ("names", unnamed)];
    found.extend(skipped.iter().filter_map(|(what, domains)| words::skipped(what, domains)));
    found
}
