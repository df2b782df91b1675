use super::{add, assert_finds, patch_peg, peg_pack, run};
use crate::support::Sandbox;

const ROD: &str = "{ textures: { wood: 'wood',
    unused: 'gone' }, elements: [{ faces: { up: { texture: '#wood' } }, children: [
    { faces: { up: { texture: '#tip' }, down: { texture: '#hidden', enabled: false } } }] }] }";

/// The game has a shape and textures, and so has the mod.
fn drawn_pack() -> Sandbox {
    let sandbox = peg_pack();
    sandbox.write("game/assets/survival/shapes/item/rod.json", ROD);
    for name in ["wood", "peg/red", "peg/blue1"] {
        sandbox.write(&format!("game/assets/survival/textures/{name}.png"), "");
    }
    add(&sandbox, "shapes/own.json", "{}");
    add(&sandbox, "textures/own.png", "");
    sandbox
}

#[test]
fn one_finding_covers_the_variants_that_lack_a_texture() {
    let sandbox = drawn_pack();
    patch_peg(&sandbox, &["op: 'add', path: '/texture', value: { base: 'peg/{hue}*' }"]);
    assert_finds(&sandbox, &[]);
    patch_peg(
        &sandbox,
        &["op: 'add', path: '/texture', value: { base: 'wood', alternates: [{ overlays: ['peg/{hue}'] }] }"],
    );
    assert_finds(&sandbox, &["warning missing-texture a p.json:2 | game:peg-blue | did you mean `game:peg/blue1`"]);
    run(&sandbox, &["check", "--side", "client"]).exits(0).prints("missing-texture");
    run(&sandbox, &["check", "--side", "server"]).exits(0).prints("0 warnings");
}

#[test]
fn a_shape_is_looked_for_in_the_domain_of_the_code() {
    let sandbox = drawn_pack();
    add(&sandbox, "blocktypes/post.json", "{ code: 'post', shape: { base: 'item/rod' } }");
    add(&sandbox, "entities/moth.json", "{ code: 'moth', client: { shape: { base: 'owm' } } }");
    add(&sandbox, "itemtypes/wand.json", "{ code: 'wand', class: 'ItemWand', shape: { base: 'wand' } }");
    add(&sandbox, "itemtypes/flat.json", "{ code: 'flat', shape: { base: 'none', voxelizeTexture: true } }");
    let wanted = [
        "warning missing-shape a post.json:1 | write `game:item/rod`",
        "error missing-shape a moth.json:1 | invisible | `a:own`",
        "note missing-shape a wand.json:1",
    ];
    assert_finds(&sandbox, &wanted);
}

#[test]
fn each_key_of_an_enabled_face_needs_a_texture() {
    let sandbox = drawn_pack();
    let post = |textures| format!("{{ code: 'post', shape: {{ base: 'game:item/rod' }}, textures: {{ {textures} }} }}");
    add(&sandbox, "blocktypes/post.json", &post(""));
    assert_finds(&sandbox, &["warning missing-texture a post.json:1 | for `#tip` in `game:item/rod`"]);
    for sound in ["tip: { base: 'own' }", "all: { base: 'own' }"] {
        add(&sandbox, "blocktypes/post.json", &post(sound));
        assert_finds(&sandbox, &[]);
    }
}

#[test]
fn a_shapes_own_texture_counts_where_the_type_gives_none() {
    let sandbox = drawn_pack();
    add(&sandbox, "shapes/rod.json", ROD);
    let wand = |textures| {
        format!("{{ code: 'wand', shape: {{ base: 'rod' }}, textures: {{ tip: {{ base: 'own' }}, {textures} }} }}")
    };
    add(&sandbox, "itemtypes/wand.json", &wand(""));
    assert_finds(&sandbox, &["warning missing-texture a rod.json:1 | `a:wood` | a:wand"]);
    add(&sandbox, "itemtypes/wand.json", &wand("wood: { base: 'own' }"));
    assert_finds(&sandbox, &[]);
}

#[test]
fn names_come_from_every_mods_language_file() {
    let sandbox = peg_pack();
    sandbox.write("game/assets/game/lang/en.json", "{ 'item-peg-red': 'Peg', 'item-*-blue': 'Blue peg' }");
    patch_peg(&sandbox, &["op: 'addeach', path: '/variantgroups/0/states/-', value: ['gold', 'green']"]);
    sandbox.write("mods/a/assets/game/lang/en.json", "{ 'item-peg-go*': 'Gold peg' }");
    assert_finds(&sandbox, &["warning missing-name game peg.json:1 | game:item-peg-green | adds the variant `green`"]);
}

#[test]
fn a_domain_without_textures_is_skipped_and_said_to_be() {
    let sandbox = peg_pack();
    add(&sandbox, "itemtypes/nail.json", "{ code: 'nail', texture: { base: 'nail' } }");
    assert_finds(&sandbox, &[]);
    run(&sandbox, &["check", "--format", "json"]).exits(0).prints("textures are not checked in the domain `a`");
}
