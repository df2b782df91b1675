//! `packmill lint`.

use serde_json::json;

use super::example;
use crate::support::Sandbox;

fn with_conditions(conditions: &[&str]) -> Sandbox {
    let rules = Vec::from_iter(conditions.iter().map(|condition| json!({"condition": condition, "value": "1"})));
    let sandbox = Sandbox::new();
    sandbox.write("cards/A.json", format!("{:#}", json!({"GameCardId": "A", "InHandBonus": {"values": rules}})));
    sandbox
}

#[test]
fn the_examples_are_clean() {
    Sandbox::new()
        .run(&["lint", "--strict", &example("defaults"), &example("pirates")])
        .exits(0)
        .says("0 errors, 0 warnings");
}

#[test]
fn every_error_is_found_in_one_run() {
    let sandbox =
        with_conditions(&["opp_minion(count(), stealth, undamaged = true) = 1", "my_hand(count(), minionscard"]);
    sandbox.write(
        "cards/B.json",
        r#"{"GameCardId": "C", "InHandBonus": {"values": [{"condition": "*", "value": "*"}, 3]}}"#,
    );
    let rows = sandbox.run(&["lint", "cards", "--format", "json"]).exits(1).rows();
    let helps = Vec::from_iter(rows.iter().filter_map(|row| row["help"].as_str()));
    let meant = ["opp_minions", "stealthed", "damaged=false"].map(|name| format!("did you mean `{name}`?"));
    assert_eq!(helps[..3], meant);
    assert_eq!(helps[3..6], ["write `==`", "add the missing `)`", "did you mean `minioncard`?"]);
    assert_eq!(rows.last().unwrap(), &json!({"type": "summary", "errors": 10, "warnings": 1}));
}

#[test]
fn an_error_is_underlined_inside_the_string_past_its_escapes() {
    let sandbox = Sandbox::new();
    let line =
        r#"{"GameCardId":"A","InHandBonus":{"values":[{"value":1,"condition":"\t\u00a0my_hand(count(), tuant)"}]}}"#;
    sandbox.write("cards/A.json", line);
    let place = format!("cards/A.json:1:{}", line.find("tuant").unwrap() + 1);
    sandbox.run(&["lint", "cards"]).exits(1).says(&place).says("InHandBonus, rule 0: `tuant`").says(" ^^^^^\n");
}

#[test]
fn likely_mistakes_are_warnings() {
    let mistakes =
        ["my_hero(count(), health) < 13", "my_hero(count(), weapon) > 0", "my_hand(count(), mana > 3)", "*", "coin"];
    let sandbox = with_conditions(&mistakes);
    let run = sandbox.run(&["lint", "cards"]).exits(0).says("0 errors, 4 warnings in 1 file with 5 rules");
    run.says("`my_hero(max(health))`")
        .says("`my_heroweapon(count()) > 0`")
        .says("`cost > 3`")
        .says("move this rule last");
    sandbox.run(&["lint", "cards", "--strict"]).exits(1);
    let scored = sandbox.run_with_input(&["score", "--cards", "cards", "--format", "json"], b"{}");
    assert_eq!(scored.exits(0).says("1 more warning not shown").rows().len(), 1);
}

#[test]
fn a_missing_folder_is_not_a_finding() {
    Sandbox::new().run(&["lint", "nowhere"]).exits(2).says("cannot list the folder nowhere");
}

#[test]
fn one_error_hides_no_other_finding() {
    let sandbox = with_conditions(&["my_hand(cuont(), stealth) > 1 AND opp_minion(count())"]);
    let rules = json!([{"condition": "*", "value": "1 +"}, {"condition": "coin", "value": 1}]);
    sandbox.write("cards/B.json", json!({"GameCardId": "B", "InHandBonus": {"values": rules}}).to_string());
    let run = sandbox.run(&["lint", "cards"]).exits(1).says("4 errors, 1 warning");
    run.says("`count`?").says("`stealthed`?").says("`opp_minions`?").says("unreachable-rule");
}

#[test]
fn the_next_step_fits_the_mistake() {
    for (condition, help) in [
        ("my_hero(count(), min_mana>2)", "did you mean `max_mana`?"),
        ("my_minions(count(), attack) > 10", "`my_minions(sum(attack))`"),
        ("my_minions(count(), attack, taunt) > 10", "`my_minions(sum(attack), …)` with the other filters"),
        ("my_hand(count(), max_mana) > 3", "`my_player(max(max_mana))`"),
        ("my_hand(count(), taunt=ture)", "did you mean `true`?"),
        ("my_hand(count(), played_turn=ture)", "did you mean `turn`?"),
    ] {
        with_conditions(&[condition]).run(&["lint", "cards", "--strict"]).exits(1).says(help);
    }
    Sandbox::new().write("cards/A.json", "\n").run(&["lint", "cards"]).exits(1).says(r#"{"GameCardId": "A"}"#);
}

#[test]
fn a_folder_without_configs_is_noted() {
    Sandbox::new().write("cards/zoo/A.json", "{}").run(&["lint", "cards"]).exits(0).says("files directly in");
}
