use serde_json::json;

use super::{assert_finds, lamp_pack, rows, run};
use crate::support::Sandbox;

const DOUBLE: &str = "{ operation: '*', value: 2 }";
const BUILD: [&str; 5] = ["build", "--out", "out", "--modifiers", "food.json"];
const PIE: &str = "{ food: { satiety: 10 }, foodByType: { '*-big': { satiety: 20 }, '*': { Satiety: 30 } },
    meal: { satietyByType: { '*': 40 } }, jam: { satiety: 'lots' } }";

/// Each entry lacks its domain and its pattern.
fn pie_pack(entries: &[&str]) -> Sandbox {
    let sandbox = lamp_pack(&[]);
    let entries = entries.iter().map(|entry| format!("{{ domain: 'all', pattern: 'assets/*', {entry} }},\n"));
    let list = format!("[{}]", entries.collect::<String>().replace("DOUBLE", DOUBLE));
    sandbox.write("game/assets/survival/config/pie.json", PIE).write("food.json", list);
    sandbox
}

#[test]
fn select_reaches_each_match_once_and_leaves_what_is_no_number() {
    let sandbox =
        pie_pack(&["select: ['$..satiety', '$..Satiety', '$.food.satiety', '$..satietyByType.*'], modifier: DOUBLE"]);
    let wanted =
        ["note values-changed | 4 values in 1 file", "warning unfit-match | /jam/satiety in game:config/pie.json"];
    assert_finds(&sandbox, &BUILD, &wanted);
    let pie = json!({ "food": { "satiety": 20 }, "foodByType": { "*-big": { "satiety": 40 }, "*": { "Satiety": 60 } },
        "meal": { "satietyByType": { "*": 80 } }, "jam": { "satiety": "lots" } });
    assert_eq!(sandbox.json("out/assets/game/config/pie.json"), pie);
    // A rebuild that reuses the file says the same.
    assert_finds(sandbox.write("game/assets/survival/config/lamp.json", "{}"), &BUILD, &wanted);
}

#[test]
fn warns_of_the_same_key_where_no_entry_reaches_it() {
    let plain = "modifier: { food: { satiety: DOUBLE } }";
    let wanted =
        ["note values-changed | 1 value in", "warning unreached-key | 3 other values of `satiety` | $..satiety"];
    assert_finds(&pie_pack(&[plain]), &BUILD, &wanted);
    let tables = "select: '$.foodByType.*', modifier: { satiety: DOUBLE, Satiety: DOUBLE }";
    let sandbox = pie_pack(&[plain, tables, "select: '$..satietyByType.*', modifier: DOUBLE"]);
    assert_finds(&sandbox, &BUILD, &["note values-changed"; 3]);
}

#[test]
fn a_bad_select_or_operator_stops_the_build() {
    for entry in ["select: '$.[', modifier: DOUBLE", "select: 3, modifier: DOUBLE", "select: '$..satiety', modifier: 2"]
    {
        run(&pie_pack(&[entry]), &BUILD).exits(2).reports("bad-modifier");
    }
}

#[test]
fn diff_previews_a_modifier() {
    let (sandbox, diff) =
        (pie_pack(&["select: '$.foodByType..satiety', modifier: DOUBLE"]), ["diff", "--modifiers", "food.json"]);
    run(&sandbox, &diff).exits(1).prints("game:config/pie.json  /foodByType/*-big/satiety      20     40");
    let changes = rows(&sandbox, &diff, "change");
    assert_eq!(
        changes.iter().map(|row| (&row["before"], &row["after"])).collect::<Vec<_>>(),
        [(&json!(20), &json!(40))]
    );
}
