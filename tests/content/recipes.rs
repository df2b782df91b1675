//! Recipes, and the cure for each kind of wrong code.

use super::{assert_finds, diagnostics, grid, in_game, in_mod, patch, small_pack};

const COG: &str = "type: 'item', code: 'game:cog-red'";

#[track_caller]
fn assert_ingredient(ingredient: &str, wanted: &str) {
    let sandbox = small_pack();
    in_game(&sandbox, "config/remaps.json", "{ 'game:v1.2': ['/iir remapq peg-red dowel force'] }");
    in_game(&sandbox, "itemtypes/off.json", "{ code: 'off', enabled: false }");
    in_mod(&sandbox, "a", "recipes/grid/r.json", &grid(ingredient, COG));
    assert_finds(&sandbox, &[wanted]);
}

#[test]
fn gives_the_likely_cure() {
    let error = "error unknown-code a r.json:2 | the game drops the recipe";
    for (ingredient, help) in [
        ("type: 'item', code: 'peg-red'", "write `game:peg-red`"),
        ("type: 'item', code: 'gaem:peg-red'", "did you mean `game:peg-red`?"),
        ("code: 'game:peg-red'", "add `type: \"item\"`"),
        ("type: 'item', code: 'game:rock-chalk'", "write `type: \"block\"`"),
        ("type: 'item', code: 'game:peg-bleu'", "did you mean `game:peg-blue`?"),
        ("type: 'item', code: 'game:peg'", "more parts"),
        ("type: 'item', code: 'game:dowel'", "is now `game:peg-red`"),
        ("type: 'item', code: 'game:off'", "game:itemtypes/off.json is disabled"),
    ] {
        assert_ingredient(ingredient, &format!("{error} | {help}"));
    }
}

#[test]
fn an_absent_mod_is_no_error() {
    assert_ingredient("code: 'goats:horn'", "warning unknown-code a r.json:2 | the mod `goats` is not in the pack");
}

#[test]
fn a_wildcard_that_matches_nothing_is_named() {
    let warning = "warning bad-recipe a r.json:2 | never be crafted";
    assert_ingredient("type: 'item', code: 'peg-*', name: 'n'", &format!("{warning} | `game:peg-*`"));
    assert_ingredient("code: 'game:peg-*', name: 'n'", &format!("{warning} | add `type: \"item\"`"));
    assert_ingredient(
        "type: 'item', code: 'game:peg-*', name: 'n', allowedVariants: ['tan']",
        &format!("{warning} | allows none"),
    );
    assert_ingredient("type: 'item', code: 'game:nail-*'", "note bad-recipe a r.json:2");
}

#[test]
fn one_finding_covers_all_variants_of_a_place() {
    let sandbox = small_pack();
    in_mod(
        &sandbox,
        "a",
        "recipes/grid/r.json",
        &grid("type: 'item', code: 'game:peg-*', name: 'n'", "code: 'game:no-{n}'"),
    );
    assert_finds(&sandbox, &[r#"error unknown-code a r.json:3 | "codes":["game:no-blue","game:no-red"]"#]);
}

#[test]
fn a_field_of_the_wrong_kind_stops_the_loader_even_in_a_disabled_recipe() {
    let sandbox = small_pack();
    in_mod(&sandbox, "a", "recipes/grid/r.json", "{ enabled: false,\nwidth: 'wide' }");
    in_mod(&sandbox, "a", "recipes/alloy/s.json", "[]");
    in_mod(
        &sandbox,
        "a",
        "recipes/knapping/t.json",
        &format!("{{ ingredient: {{ {COG} }}, output: {{ {COG} }},\npattern: [['#'], ['#']] }}"),
    );
    in_mod(&sandbox, "a", "recipes/barrel/u.json", "{ code: ");
    in_mod(&sandbox, "a", "recipes/kneading/v.json", "{ width: 'wide', output: { code: 'no' } }");
    assert_finds(
        &sandbox,
        &[
            "error bad-recipe a r.json:2 | `width` | loses all later ones | a whole number",
            "error bad-recipe a s.json:1 | a file of its own",
            "error bad-recipe a t.json:2 | too large",
            "error syntax a u.json:1",
        ],
    );
}

#[test]
fn a_patch_that_spoils_a_pattern_is_named() {
    let sandbox = small_pack();
    in_game(&sandbox, "recipes/grid/r.json", &grid(COG, COG));
    patch(&sandbox, "a", "recipes/grid/r.json", "op: 'replace', path: '/width', value: 2");
    assert_finds(&sandbox, &[r#"error bad-recipe game r.json:1 | is 2 wide | "mod":"a""#]);
}

#[test]
fn a_recipe_with_billions_of_copies_is_refused_and_the_rest_is_checked() {
    let sandbox = small_pack();
    let names = || (0..40).map(|number| format!("n{number}"));
    let ingredients: String =
        names().map(|name| format!("{{ type: 'item', code: 'game:peg-*', name: '{name}' }},")).collect();
    let recipe =
        |output: &str| format!("{{ code: 'r', ingredients: [{ingredients}],\noutput: {{ code: '{output}' }} }}");
    in_mod(
        &sandbox,
        "a",
        "recipes/barrel/r.json",
        &recipe(&names().map(|name| format!("{{{name}}}")).collect::<String>()),
    );
    in_mod(&sandbox, "a", "recipes/barrel/s.json", &recipe("{n7}"));
    assert_finds(&sandbox, &["warning limit a r.json:2", "error unknown-code a s.json:2 | 2 blocks"]);
}

#[test]
fn without_the_game_its_codes_are_not_checked() {
    let sandbox = small_pack();
    std::fs::remove_dir_all(sandbox.path("game/assets/survival")).unwrap();
    in_mod(&sandbox, "a", "recipes/grid/r.json", &grid(COG, "code: 'no'"));
    assert_finds(&sandbox, &["error unknown-code a r.json:3"]);
    let says_so = |row: &serde_json::Value| row["code"] == "not-checked" && row.to_string().contains("`game:` codes");
    assert!(diagnostics(&sandbox, &["check"]).iter().any(says_so));
}

#[test]
fn fix_mends_the_clear_slips_and_leaves_the_guesses() {
    let sandbox = small_pack();
    in_game(&sandbox, "recipes/grid/g.json", &grid(COG, COG));
    in_mod(&sandbox, "a", "recipes/grid/r.json", &grid("type: 'item', code: 'cog-*', name: 'n'", COG));
    in_mod(&sandbox, "a", "recipes/grid/s.json", &grid("code: 'game:peg-red'", "type: 'item', code: 'game:peg-bleu'"));
    patch(
        &sandbox,
        "b",
        "recipes/grid/g.json",
        "op: 'replace', path: '/output', value: { type: 'item', code: 'rock-chalk' }",
    );
    sandbox.run(&["fix", "--game", "game", "--mods", "mods", "--out", "mods/fixes.zip"]).exits(1);
    let left: Vec<_> = diagnostics(&sandbox, &["check"]).into_iter().filter(|row| row["severity"] != "note").collect();
    assert_eq!(left.iter().map(|row| &row["codes"][0]).collect::<Vec<_>>(), ["game:peg-bleu"], "{left:#?}");
}
