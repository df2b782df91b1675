//! The stacks in types and trade lists.

use super::{assert_finds, in_mod, small_pack};

#[test]
fn resolves_the_known_fields_in_the_domain_of_the_code() {
    let sandbox = small_pack();
    let text = "{ code: 'ore', variantgroups: [{ code: 'hue', states: ['red', 'blue'] }],
        drops: [{ code: 'ore-{hue}' }, { type: 'item', code: 'game:cog-{hue}' }],
        combustibleProps: { smeltedStack: { code: 'slag' } },
        grindingPropsByType: { '*-red': { grindedStack: { code: 'dust' } }, '*-tan': { groundStack: { code: 'unused' } } },
        crushingProps: { crushedStack: { code: 'grit' } },
        nutritionProps: { eatenStack: { code: 'rind' } },
        transitionableProps: [{ type: 'None', transitionedStack: { code: 'unread' } }, { transitionedStack: { code: 'rot' } }],
        creativeinventoryStacks: [{ stacks: [{ code: 'sample' }] }] }";
    in_mod(&sandbox, "a", "blocktypes/t.json", text);
    assert_finds(
        &sandbox,
        &[
            r#"warning unknown-code a t.json:2 | "codes":["game:cog-blue"] | ByType"#,
            "error unknown-code a t.json:3 | a:slag",
            "error unknown-code a t.json:4 | a:dust",
            "error unknown-code a t.json:5 | a:grit",
            "warning unknown-code a t.json:6 | a:rind",
            "error unknown-code a t.json:7 | a:rot",
            "warning unknown-code a t.json:8 | a:sample",
        ],
    );
}

#[test]
fn resolves_attributes_and_behaviours_as_the_games_code_does() {
    let sandbox = small_pack();
    let text = "{ code: 'bush', behaviors: [{ name: 'Other', properties: { harvestedStack: { code: 'unread' } } },
        { name: 'Harvestable', properties: { harvestedStack: { code: 'bush' } } }],
        attributes: { ownTable: [{ code: 'unread' }], stacks: [{ code: 'unread' }],
            panningDrops: { sand: [{ code: 'rock-{rocktype}' }, { code: 'rock-chalk' }, { code: 'nugget' }] },
            juiceableProperties: { liquidStack: { type: 'item', code: 'peg-red' } },
            waterTightContainerProps: { whenSpilled: { action: 'DropContents', stack: { code: 'unread' } } } } }";
    in_mod(&sandbox, "a", "blocktypes/t.json", text);
    in_mod(
        &sandbox,
        "a",
        "itemtypes/u.json",
        "{ code: 'u', class: 'ItemStackRandomizer', attributes: { stacks: [{ code: 'no' }] } }",
    );
    assert_finds(
        &sandbox,
        &[
            "error unknown-code a t.json:2 | write `a:bush`",
            "warning unknown-code a t.json:4 | game:nugget",
            "error unknown-code a t.json:5 | write `game:peg-red`",
            "warning unknown-code a u.json:1 | game:no",
        ],
    );
}

#[test]
fn follows_a_trader_to_its_list() {
    let sandbox = small_pack();
    let text = "{ code: 'trader', variantgroups: [{ code: 'kind', states: ['file', 'lost', 'inline'] }],
        server: { behaviors: [{ code: 'harvestable', drops: [{ type: 'item', code: 'peg-red' }, { code: 'pelt' }] }] },
        attributes: { tradePropsFileByType: { '*-inline': null, '*': 'config/{kind}' },
            tradeProps: { buying: { list: [{ code: 'bead' }] } } } }";
    in_mod(&sandbox, "a", "entities/t.json", text);
    in_mod(&sandbox, "a", "config/file.json", "{ selling: { list: [{ code: 'rock-chalk' }] } }");
    assert_finds(
        &sandbox,
        &[
            "error unknown-code a t.json:2 | game:pelt",
            "error missing-asset a t.json:3 | a:config/lost.json",
            "warning unknown-code a t.json:4 | game:bead",
            "warning unknown-code a file.json:1 | write `game:rock-chalk`",
        ],
    );
}

#[test]
fn a_code_mod_may_register_what_is_missing_in_its_domain() {
    let sandbox = small_pack();
    sandbox.write("mods/a/modinfo.json", "{ type: 'code', name: 'a', version: '1.0.0' }").write("mods/a/a.dll", "");
    in_mod(&sandbox, "a", "blocktypes/t.json", "{ code: 't', drops: [{ code: 'late' },\n{ code: 'game:no' }] }");
    assert_finds(
        &sandbox,
        &["warning unknown-code a t.json:1 | unless the code of `a` adds it", "error unknown-code a t.json:2"],
    );
}

#[test]
fn types_that_inherit_a_place_share_its_finding() {
    let sandbox = small_pack();
    in_mod(&sandbox, "a", "config/base.json", "{\ndrops: [{ code: 'no' }] }");
    for name in ["t", "u"] {
        in_mod(
            &sandbox,
            "a",
            &format!("blocktypes/{name}.json"),
            &format!("{{ code: '{name}', inheritFrom: 'config/base' }}"),
        );
    }
    assert_finds(&sandbox, &["error unknown-code a base.json:2"]);
}
