use crate::support::repository;

use super::{add, assert_finds, patch_peg, peg_pack, run};

#[test]
fn a_fault_is_charged_to_the_patch_that_made_it() {
    for (patch, finding) in [
        (
            "op: 'add', path: '/skipVariants/-', value: '@('",
            "error bad-type a p.json:2 | leaves out the item `game:peg`",
        ),
        ("op: 'add', path: '/toolByType', value: 'Axe'", "error bad-by-type a p.json:2 | toolByType"),
        (
            "op: 'add', path: '/maxStackSizeByType', value: { '*-blue': 'many' }",
            "error bad-field a p.json:2 | game:peg-blue",
        ),
        ("op: 'add', path: '/inheritFrom', value: 'nail'", "error bad-parent a p.json:2 | game:nail.json"),
        (
            "op: 'add', path: '/variantgroups/0/states/0', value: 'blue'",
            "warning duplicate-code a p.json:2 | game:peg-blue",
        ),
    ] {
        let sandbox = peg_pack();
        patch_peg(&sandbox, &[patch]);
        assert_finds(&sandbox, &[finding]);
    }
}

#[test]
fn a_second_definition_is_one_finding_for_all_its_variants() {
    let sandbox = peg_pack();
    add(
        &sandbox,
        "itemtypes/mine.json",
        "{\ncode: 'game:peg', variantgroups: [{ code: 'n', states: ['red', 'blue', 'new'] }] }",
    );
    assert_finds(&sandbox, &["error duplicate-code a mine.json:2 | game:peg-red | game:peg-blue | itemtypes/peg.json"]);
}

#[test]
fn a_property_of_the_mods_own_domain_is_suggested() {
    let sandbox = peg_pack();
    add(&sandbox, "worldproperties/gem.json", "{ code: 'gem', variants: [{ code: 'opal' }] }");
    add(&sandbox, "itemtypes/ring.json", "{ code: 'ring', variantgroups: [{ loadFromProperties: 'gem' }] }");
    assert_finds(&sandbox, &["error missing-property a ring.json:1 | write `a:gem`"]);
}

#[test]
fn liquid_is_a_material_only_before_1_22() {
    let sandbox = peg_pack();
    add(&sandbox, "blocktypes/tar.json", "{ code: 'tar', blockmaterial: 'Liquid' }");
    run(&sandbox, &["check", "--game-version", "1.21.5"]).exits(0);
    run(&sandbox, &["check", "--game-version", "1.22.0"]).exits(1).prints("Water");
}

#[test]
fn billions_of_variants_are_refused_and_the_rest_is_checked() {
    let sandbox = peg_pack();
    let groups: Vec<_> =
        (0..12).map(|group| format!("{{ code: 'g{group}', states: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] }}")).collect();
    add(&sandbox, "itemtypes/huge.json", &format!("{{ code: 'huge', variantgroups: [{}] }}", groups.join(", ")));
    add(&sandbox, "itemtypes/loop.json", "{ code: 'loop', inheritFrom: 'itemtypes/loop' }");
    add(&sandbox, "itemtypes/nameless.json", "{}");
    let wanted = ["error limit a huge.json:1", "error loader-aborts a loop.json:1", "error bad-type a nameless.json:1"];
    assert_finds(&sandbox, &wanted);
    run(&sandbox, &["registry"]).prints("game:peg-red").reports("is the limit");
}

#[test]
fn the_examples_broken_mod_repeats_a_code_and_lacks_a_shape() {
    let example = repository().join("corpora/example");
    let [pack, mods, broken] = ["", "mods", "broken-content"].map(|name| example.join(name).display().to_string());
    let args = ["check", &pack, "--mods", &mods, "--mods", &broken, "--format", "json"];
    peg_pack().run(&args).exits(1).prints("duplicate-code").prints("did you mean `tannery:item/satchel`?");
}
