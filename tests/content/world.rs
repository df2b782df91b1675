//! World generation and schematics.

use super::{assert_finds, in_game, in_mod, patch, small_pack};

#[test]
fn resolves_patches_deposits_trees_and_strata() {
    let sandbox = small_pack();
    in_game(
        &sandbox,
        "worldgen/rockstrata.json",
        "{ variants: [{ blockcode: 'rock-chalk' }, { blockcode: 'rock-slate' }] }",
    );
    patch(
        &sandbox,
        "a",
        "worldgen/rockstrata.json",
        "op: 'add', path: '/variants/-', value: { blockcode: 'rock-tuff' }",
    );
    in_mod(&sandbox, "a", "blocktypes/ore.json", "{ code: 'ore-poor-chalk' }");
    let patches = "[{ blockCodes: ['game:rock-*', 'ore-poor-chalk',\n'fern',\n'ore-poor-{rocktype}'] }]";
    in_mod(&sandbox, "a", "worldgen/blockpatches/b.json", patches);
    let deposits = "[{ attributes: { inblock: { code: 'rock-*', name: 'rock' },
        placeblock: { code: 'ore-*-{rock}', allowedVariants: ['poor'] } } },
        { attributes: { inblock: { code: 'game:clay-*' }, placeblock: { code: 'unread' } } }]";
    in_mod(&sandbox, "a", "worldgen/deposits/d.json", deposits);
    in_mod(&sandbox, "a", "worldgen/treegen/t.json", "{ treeBlocks: { logBlockCode: 'rock-chalk' } }");
    assert_finds(
        &sandbox,
        &[
            "error unknown-code a p.json:2 | game:rock-tuff | generated as air",
            "error unknown-code a b.json:2 | a:fern",
            r#"warning unknown-code a b.json:3 | "codes":["a:ore-poor-slate","a:ore-poor-tuff"]"#,
            r#"warning unknown-code a d.json:2 | "codes":["a:ore-*-slate"]"#,
            "error unknown-code a d.json:3 | game:clay-*",
            "error unknown-code a t.json:1 | write `game:rock-chalk`",
        ],
    );
}

#[test]
fn resolves_structures_and_their_schematics_after_remaps() {
    let sandbox = small_pack();
    in_game(&sandbox, "config/remaps.json", "{ 'game:v1.19.0rocks': ['/bir remapq rock-chalk chalk force'] }");
    let schematic = |version: &str| {
        format!(
            r#"{{"GameVersion":"{version}","BlockCodes":{{"1":"game:chalk","2":"game:unused","3":"game:moss"}},
            "ItemCodes":{{"9":"game:nail"}},"BlockIds":[1,1],"DecorIds":[16777219]}}"#
        )
    };
    in_mod(&sandbox, "a", "worldgen/schematics/huts/old.json", &schematic("1.18.3"));
    in_mod(&sandbox, "a", "worldgen/schematics/huts/new.json", &schematic("1.19.0"));
    in_mod(&sandbox, "a", "worldgen/schematics/loose.json", r#"{"ItemCodes":{"9":"game:nail"}}"#);
    let structures = "{ structures: [{ schematics: ['huts/*',\n'barn'],\ninsideblockcodes: ['game:straw'] }] }";
    in_mod(&sandbox, "a", "worldgen/structures.json", structures);
    in_mod(&sandbox, "a", "worldgen/villages.json", "{ villageTypes: [{ schematics: [{ path: 'mills/*' }] }] }");
    assert_finds(
        &sandbox,
        &[
            r#"warning unknown-code a old.json:1 | "codes":["game:moss"]"#,
            r#"warning unknown-code a new.json:1 | "codes":["game:chalk","game:moss"] | is now `game:rock-chalk`"#,
            "warning unknown-code a old.json:2 | game:nail",
            "warning unknown-code a new.json:2 | game:nail",
            "note unknown-code a loose.json:1",
            "error missing-asset a structures.json:2 | a:worldgen/schematics/barn.json",
            "error unknown-code a structures.json:3 | throws",
            "error missing-asset a villages.json:1",
        ],
    );
}
