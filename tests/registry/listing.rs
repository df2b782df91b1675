use serde_json::{Value, json};

use super::{PEG_FILE, add, peg_pack, rows, run};
use crate::support::each_case;

#[test]
fn the_recorded_cases_give_the_games_codes_and_documents() {
    each_case("registry", |case, sandbox| {
        sandbox.write("game/assets/.keep", "").write("mods/.keep", "");
        let problems = case["problems"].as_array().unwrap();
        if !problems.is_empty() {
            assert!(rows(sandbox, &["check"], "diagnostic").iter().any(|row| row["severity"] != "note"));
        }
        if problems.contains(&json!("abort")) {
            run(sandbox, &["registry"]).reports("loader-aborts");
            return;
        }
        let mut listed = rows(sandbox, &["registry", "--resolved"], "code");
        listed.retain(|row| row.get("asset").is_some());
        for (class, codes) in case["codes"].as_object().unwrap() {
            let of_class = listed.iter().filter(|row| row["class"] == *class);
            assert_eq!(of_class.map(|row| row["code"].clone()).collect::<Value>(), *codes);
        }
        for (name, document) in case["resolved"].as_object().into_iter().flatten() {
            let (class, code) = name.split_once(' ').unwrap();
            let row = listed.iter().find(|row| row["class"] == class && row["code"] == code).unwrap();
            assert_eq!(row["value"].to_string(), document.to_string());
        }
    });
}

#[test]
fn a_pattern_without_a_domain_matches_in_every_one() {
    let sandbox = peg_pack();
    add(&sandbox, "blocktypes/peg.json", "{ code: 'peg-red' }");
    let codes = |args: &[&str]| -> Value {
        rows(&sandbox, &[&["registry"], args].concat(), "code").iter().map(|row| row["code"].clone()).collect()
    };
    assert_eq!(codes(&["*-RED"]), json!(["a:peg-red", "game:peg-red"]));
    assert_eq!(codes(&["game:peg*"]), json!(["game:peg-red", "game:peg-blue"]));
    assert_eq!(codes(&["@peg-(?:red|tan)", "--class", "item"]), json!(["game:peg-red"]));
    run(&sandbox, &["registry", "air"]).exits(0).prints("built in");
    run(&sandbox, &["registry", "peg-blue", "--resolved"]).exits(0).prints("\n  \"durability\": 9");
    run(&sandbox, &["registry", "nail"]).exits(1).reports("No code matches");
    add(&sandbox, "itemtypes/nail.json", "{ code: 'nail' oops }");
    add(&sandbox, "itemtypes/tack.json", "{}");
    run(&sandbox, &["registry", "nail"]).exits(1).reports("nail.json").reports("there is no `code`");
    run(&sandbox, &["registry", "@("]).exits(2).reports("cannot be run");
}

#[test]
fn the_first_argument_may_be_the_manifest() {
    let sandbox = peg_pack();
    sandbox.write("my.ini", "[pack]\ngame = game\nmods = mods\n");
    sandbox.run(&["registry", "my.ini"]).exits(0).prints("game:peg-blue");
    sandbox.run(&["registry", "peg-red", "my.ini"]).exits(0).prints("game:itemtypes/peg.json");
}

#[test]
fn a_file_that_a_patch_rewrote_keeps_a_repeated_key_in_its_first_place() {
    let sandbox = peg_pack();
    sandbox.write(PEG_FILE, "{ code: 'peg', nByType: { 'p*': 1, '*': 2, 'p*': 3 } }");
    let chosen = || rows(&sandbox, &["registry", "peg", "--resolved"], "code")[0]["value"]["n"].clone();
    assert_eq!(chosen(), 2);
    super::patch_peg(&sandbox, &["op: 'add', path: '/durability', value: 1"]);
    assert_eq!(chosen(), 3);
}

#[test]
fn a_compatibility_file_keeps_the_domain_of_the_mod_that_ships_it() {
    let sandbox = peg_pack();
    sandbox.write("mods/b/modinfo.json", "{ type: 'content', name: 'b', version: '1.0.0' }");
    add(&sandbox, "compatibility/b/itemtypes/nail.json", "{ code: 'nail' }");
    let stack = "{ type: 'item', code: 'nail' }";
    let recipe =
        format!("{{ ingredientPattern: 'N', width: 1, height: 1, ingredients: {{ N: {stack} }}, output: {stack} }}");
    add(&sandbox, "compatibility/b/recipes/grid/nail.json", &recipe);
    run(&sandbox, &["registry", "nail"]).prints("a:nail").prints("b:itemtypes/nail.json");
    super::assert_finds(&sandbox, &[]);
}
