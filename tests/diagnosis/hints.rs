//! What `check` says of a patch that fails, or that applies and misses its aim.

use serde_json::Value;

use super::{add_mod, assert_finds, patch_file, rows_of_type, yak_pack};
use crate::support::Sandbox;

fn only_finding(sandbox: &Sandbox) -> Value {
    let mut rows = rows_of_type(sandbox, &["check"], "diagnostic");
    rows.retain(|row| row["severity"] != "note");
    assert_eq!(rows.len(), 1, "{rows:#?}");
    rows.remove(0)
}

/// Mod `a` patches the file `target`, which need not exist.
fn aimed_at(target: &str, patches: &[&str]) -> Sandbox {
    let sandbox = yak_pack(&[&[]]);
    sandbox.write("mods/a/assets/a/patches/p.json", patch_file(patches).replace("game:entities/yak.json", target));
    sandbox
}

#[test]
fn corrects_a_path_that_has_one_clear_candidate() {
    let corrected = |patch| only_finding(&yak_pack(&[&[patch]]))["correction"].clone();
    assert_eq!(corrected("replace /Sounds/hurt 'x'"), "/sounds/hurt");
    assert_eq!(corrected("replace /soundz/hurt 'x'"), "/sounds/hurt");
    assert_eq!(corrected("add /0/enabled false"), "/enabled");
    assert_eq!(corrected("add /tasks/foods/- 'fern'"), "/tasks/2/foods/-");
    assert_eq!(corrected("replace /hurt 'x'"), "/sounds/hurt");
    assert_eq!(corrected("replace /tasks/rate 5"), Value::Null);
    assert_eq!(corrected("replace /soundz/wings 'x'"), Value::Null);
}

#[test]
fn never_advises_to_create_a_key_that_replace_misses() {
    let help = |patch| only_finding(&yak_pack(&[&[patch]]))["help"].as_str().unwrap().to_owned();
    assert!(help("replace /tasks/1/foods []").contains("/tasks/1 is `sleep`"));
    for patch in ["replace /tasks/1/foods []", "replace /wings 2", "replace /wings/span 2"] {
        assert!(!help(patch).contains("`add"), "{}", help(patch));
    }
}

#[test]
fn says_when_the_mods_own_patch_took_the_path() {
    let finds = |patches, wanted| assert_finds(&yak_pack(&[patches]), &["check"], &[wanted]);
    finds(
        &["move /noises 0, fromPath: '/sounds'", "replace /sounds/hurt 'x'"],
        "error path-not-found a | own earlier patch | p.json:2 | moved /sounds to /noises | `/noises/hurt`",
    );
    finds(
        &["remove /sounds", "replace /sounds/hurt 'x'"],
        "error path-not-found a | own earlier patch | removed /sounds",
    );
    finds(&["remove /tasks/1", "remove /tasks/2"], "error path-not-found a | highest index first");
    finds(&["replace /sounds {}", "replace /sounds/hurt 'x'"], "error path-not-found a | replaced /sounds");
    finds(&["remove /size", "remove /size"], r#"error path-not-found a | "harmless":true"#);
}

#[test]
fn follows_a_missing_target_only_to_a_file_that_fits() {
    let moved = |patches: &[&str]| only_finding(&aimed_at("game:entities/land/yak.json", patches));
    assert_eq!(moved(&["replace /size 2"])["correction"], "game:entities/yak.json");
    let stranger = moved(&["replace /wings 2"]);
    assert!(stranger["correction"].is_null() && stranger["help"].as_str().unwrap().contains("does not fit"));

    let twins = aimed_at("game:entities/land/yak.json", &["replace /size 2"]);
    twins.write("game/assets/survival/entities/toys/yak.json", "{ code: 'toy', size: 1 }");
    assert!(only_finding(&twins)["correction"].is_null());

    let other_kind = aimed_at("game:recipes/grid/rope.json", &["add /enabled false"]);
    other_kind.write("game/assets/survival/recipes/knapping/rope.json", "{ enabled: false }");
    assert!(only_finding(&other_kind)["correction"].is_null());
}

#[test]
fn a_patch_for_another_version_is_harmless_beside_its_twin() {
    let sandbox = aimed_at("game:entities/land/yak.json", &["add /tags/- 'shy'"]);
    sandbox.write("mods/a/assets/a/patches/q.json", patch_file(&["add /tags/- 'shy'"]));
    let found = only_finding(&sandbox);
    assert!(found["harmless"] == true && found["correction"].is_null(), "{found:#}");
}

#[test]
fn names_the_file_that_defines_the_code_or_has_the_path_in_a_dependency() {
    let renamed = aimed_at("game:entities/ox.json", &["replace /size 2"]);
    renamed.write("game/assets/survival/entities/land/cattle.json", "{ size: 1, code: 'ox' }");
    assert_finds(&renamed, &["check"], &["error missing-target a | game:entities/land/cattle.json | defines the code"]);

    let elsewhere = aimed_at("entities/goat.json", &["replace /size 2"]);
    add_mod(&elsewhere, "a", &["herds"]);
    add_mod(&elsewhere, "herds", &[]);
    elsewhere.write("mods/herds/assets/herds/entities/goat.json", "{ code: 'goat', size: 1 }");
    assert_eq!(only_finding(&elsewhere)["correction"], "herds:entities/goat.json");
}

fn on_goat(goat: &str, patches: &[&str]) -> Sandbox {
    let sandbox = aimed_at("herds:entities/goat.json", patches);
    add_mod(&sandbox, "herds", &[]);
    let variants = "variantgroups: [{ code: 'age', states: ['kid', 'adult'] }]";
    sandbox.write("mods/herds/assets/herds/entities/goat.json", format!("{{ code: 'goat', {variants}, {goat} }}"));
    sandbox
}

#[test]
fn finds_an_add_that_wipes_another_mods_keys() {
    let finds =
        |patch, wanted| assert_finds(&on_goat("attributes: { horns: 2, beard: true }", &[patch]), &["check"], wanted);
    finds(
        "add /attributes { milk: 1 }",
        &[r#"warning overwritten a | `horns` and `beard` of `herds` | "correction":"addmerge""#],
    );
    finds("add /attributes { horns: 4, beard: false }", &[]);
    finds("addmerge /attributes { milk: 1 }", &[]);
    finds("replace /attributes { milk: 1 }", &[]);
}

#[test]
fn finds_an_addmerge_that_doubles_an_entry() {
    let finds = |patch, wanted| {
        assert_finds(&on_goat("server: { behaviors: [{ code: 'health', max: 5 }] }", &[patch]), &["check"], wanted)
    };
    finds(
        "addmerge /server { behaviors: [{ code: 'health', max: 9 }] }",
        &["warning duplicate-entry a | `health` twice"],
    );
    finds("addmerge /server/behaviors [{ code: 'breathe' }]", &[]);
    finds("addmerge /server/behaviors/- { code: 'health', max: 9 }", &[]);
}

#[test]
fn finds_a_value_that_a_table_overrides_for_every_variant() {
    let finds = |goat, patch, wanted| assert_finds(&on_goat(goat, &[patch]), &["check"], wanted);
    let whole = "weightByType: { '*-kid': 10, '*-adult': 50 }";
    finds(whole, "add /weight 70", &["warning overridden a | /weight has no effect | /weightByType"]);
    finds(whole, "replace /weightByType/*-adult 70", &[]);
    finds("weightByType: { '*-kid': 10 }", "add /weight 70", &[]);
    let merged = "attributes: {}, attributesByType: { '*': { horns: 2 } }";
    finds(merged, "add /attributes/horns 4", &["warning overridden a | /attributes/horns"]);
    finds(merged, "add /attributes/beard true", &[]);
    finds("weightByType: { '*': 10 }", "add /weightByType/*-adult 70", &["warning overridden a | `*` comes before it"]);
    finds("weightByType: { '*': 10 }", "add /weightByType/*-elder 70", &[]);
}

/// The finding's place shows which text wrote the key: the file, a patch's value, or what a patch copied.
#[test]
fn blames_a_misplaced_key_on_the_text_that_wrote_it() {
    let place = |cup: &str, patches: &[&str]| {
        let sandbox = aimed_at("herds:itemtypes/cup.json", patches);
        add_mod(&sandbox, "herds", &[]);
        sandbox.write("mods/herds/assets/herds/itemtypes/cup.json", format!("{{ code: 'cup',\n{cup} }}"));
        let found = only_finding(&sandbox);
        assert_eq!(found["code"], "misplaced-key");
        format!("{}:{}:{}", found["mod"].as_str().unwrap(), found["line"], found["column"])
    };
    assert_eq!(place("shelvable: true", &[]), "herds:2:1");
    assert_eq!(place("attributes: {}", &["add /x 1", "addmerge /attributes { a: 1,\nitemsPerLitre: 2 }"]), "a:4:1");
    let spare = "spare: [{},\n{ itemsPerLitre: 2 }]";
    assert_eq!(place(spare, &["remove /spare/0", "move /attributes 0, fromPath: '/spare/0'"]), "herds:3:3");
    let inserted = ["addeach /spare/0 [1, {\nitemsPerLitre: 2 }]", "copy /attributes 0, fromPath: '/spare/1'"];
    assert_eq!(place("spare: []", &inserted), "a:3:1");
}

#[test]
fn finds_a_misspelt_name_anywhere_in_a_large_folder() {
    let sandbox = aimed_at("game:config/baest-250.json", &["add /size 2"]);
    for number in 0..300 {
        sandbox.write(&format!("game/assets/game/config/beast-{number:03}.json"), "{}");
    }
    assert_eq!(only_finding(&sandbox)["correction"], "game:config/beast-250.json");
}
