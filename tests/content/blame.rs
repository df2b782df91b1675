//! Who wrote a reference, who took its code away, and what an update changes.

use super::{add_mod, assert_finds, assert_says, grid, in_game, in_mod, patch, small_pack};
use crate::support::Sandbox;

/// `a` has a recipe that needs `game:peg-blue` and makes `game:rock-slate`.
fn pack_with_recipe() -> Sandbox {
    let sandbox = small_pack();
    in_mod(
        &sandbox,
        "a",
        "recipes/grid/r.json",
        &grid("type: 'item', code: 'game:peg-blue'", "code: 'game:rock-slate'"),
    );
    assert_finds(&sandbox, &[]);
    sandbox
}

#[test]
fn names_the_patch_that_took_a_code_away() {
    for edit in [
        "op: 'remove', path: '/variantgroups/0/states/1'",
        "op: 'add', path: '/skipVariants', value: ['*-blue']",
        "op: 'add', path: '/allowedVariants', value: ['*-red']",
        "op: 'add', path: '/enabled', value: false",
        "op: 'replace', path: '/code', value: 'dowel'",
        "op: 'add', path: '/variantgroups/-', value: { code: 'size', states: ['long'] }",
    ] {
        let sandbox = pack_with_recipe();
        patch(&sandbox, "b", "itemtypes/peg.json", "op: 'add', path: '/durability', value: 1");
        patch(&sandbox, "c", "itemtypes/peg.json", edit);
        patch(&sandbox, "d", "itemtypes/peg.json", "op: 'add', path: '/variantgroups/0/states/-', value: 'tan'");
        assert_finds(&sandbox, &["error unknown-code a r.json:2 | `c` took it away | c/patches/p.json"]);
    }
}

#[test]
fn names_the_mod_that_replaced_the_file_or_changed_a_property() {
    let sandbox = pack_with_recipe();
    add_mod(&sandbox, "b");
    sandbox.write("mods/b/assets/game/itemtypes/peg.json", "{ code: 'dowel' }");
    patch(&sandbox, "c", "worldproperties/rock.json", "op: 'remove', path: '/variants/1'");
    assert_finds(
        &sandbox,
        &["error unknown-code a r.json:2 | `b` took it away", "error unknown-code a r.json:3 | `c` took it away"],
    );
}

#[test]
fn points_at_the_patch_that_wrote_the_reference() {
    let sandbox = small_pack();
    in_game(&sandbox, "entities/yak.json", "{ code: 'yak', drops: [{ code: 'rock-chalk' }] }");
    patch(
        &sandbox,
        "a",
        "entities/yak.json",
        "op: 'addmerge', path: '/drops', value: [{ code: 'rock-slate' },\n{ code: 'horn' }]",
    );
    patch(&sandbox, "b", "entities/yak.json", "op: 'remove', path: '/drops/0'");
    assert_finds(&sandbox, &[r#"error unknown-code a p.json:3 | "target":"game:entities/yak.json""#]);
}

#[test]
fn names_the_mod_that_added_the_variant_which_fails() {
    let sandbox = small_pack();
    in_game(
        &sandbox,
        "blocktypes/sand.json",
        "{ code: 'sand', variantgroups: [{ code: 'rock', states: ['chalk', 'slate'] }] }",
    );
    in_game(&sandbox, "recipes/grid/r.json", &grid("code: 'rock-*', name: 'rock'", "code: 'sand-{rock}'"));
    patch(&sandbox, "b", "worldproperties/rock.json", "op: 'add', path: '/variants/-', value: { code: 'tuff' }");
    assert_finds(&sandbox, &["warning unknown-code game r.json:3 | adds the variant `tuff` | b/patches/p.json"]);
}

#[test]
fn diff_gives_the_removed_codes_and_only_the_new_breaks() {
    let sandbox = pack_with_recipe();
    in_mod(&sandbox, "a", "recipes/grid/s.json", &grid("code: 'long-broken'", "code: 'game:rock-chalk'"));
    for name in ["blocktypes/rock.json", "worldproperties/rock.json"] {
        sandbox.write(&format!("new/assets/survival/{name}"), sandbox.read(&format!("game/assets/survival/{name}")));
    }
    sandbox.write("new/assets/survival/itemtypes/peg.json", "{ code: 'peg-red' }");
    sandbox.write("new/assets/survival/itemtypes/gear.json", "{ code: 'gear' }");
    sandbox.write("new/assets/game/config/remaps.json", "{ 'game:v2': ['/iir remapq gear cog-red force'] }");
    assert_says(
        &sandbox,
        &["diff", "--to-game", "new"],
        &[
            "error unknown-code a r.json:2 | new with the update",
            r#"warning removed-code game peg.json:1 | "codes":["game:peg-blue"] | unknown items"#,
            "note removed-code game cog.json:1 | `game:gear`",
        ],
    );
}
