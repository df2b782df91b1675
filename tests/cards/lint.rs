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
        .prints("0 errors, 0 warnings");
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
    sandbox.run(&["lint", "cards"]).exits(1).prints(&place).prints("InHandBonus, rule 0: `tuant`").prints(" ^^^^^\n");
}

#[test]
fn likely_mistakes_are_warnings() {
    let mistakes =
        ["my_hero(count(), health) < 13", "my_hero(count(), weapon) > 0", "my_hand(count(), mana > 3)", "*", "coin"];
    let sandbox = with_conditions(&mistakes);
    let run = sandbox.run(&["lint", "cards"]).exits(0).prints("0 errors, 4 warnings in 1 file with 5 rules");
    run.prints("`my_hero(max(health))`")
        .prints("`my_heroweapon(count()) > 0`")
        .prints("`cost > 3`")
        .prints("move this rule last");
    sandbox.run(&["lint", "cards", "--strict"]).exits(1);
    let scored = sandbox.run_with_input(&["score", "--cards", "cards", "--format", "json"], b"{}");
    assert_eq!(scored.exits(0).reports("1 more warning not shown").rows().len(), 1);
}

#[test]
fn a_missing_folder_is_not_a_finding() {
    Sandbox::new().run(&["lint", "nowhere"]).exits(2).reports("cannot list the folder nowhere");
}

#[test]
fn one_error_hides_no_other_finding() {
    let sandbox = with_conditions(&["my_hand(cuont(), stealth) > 1 AND opp_minion(count())"]);
    let rules = json!([{"condition": "*", "value": "1 +"}, {"condition": "coin", "value": 1}]);
    sandbox.write("cards/B.json", json!({"GameCardId": "B", "InHandBonus": {"values": rules}}).to_string());
    let run = sandbox.run(&["lint", "cards"]).exits(1).prints("4 errors, 1 warning");
    run.prints("`count`?").prints("`stealthed`?").prints("`opp_minions`?").prints("unreachable-rule");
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
        with_conditions(&[condition]).run(&["lint", "cards", "--strict"]).exits(1).prints(help);
    }
    Sandbox::new().write("cards/A.json", "\n").run(&["lint", "cards"]).exits(1).prints(r#"{"GameCardId": "A"}"#);
}

#[test]
fn having_read_no_file_is_no_pass() {
    Sandbox::new().write("cards/zoo/A.json", "{}").run(&["lint", "cards"]).exits(2).reports("files directly in");
}

#[test]
fn findings_go_to_standard_output() {
    let run =
        with_conditions(&["my_minions(count()) <= 1", "my_minions(count()) == 0"]).run(&["lint", "cards"]).exits(0);
    assert!(run.stdout.contains("warning[hidden-rule]") && run.stdout.contains("move it above rule 0"), "{run:?}");
    assert!(run.stdout.ends_with("0 errors, 1 warning in 1 file with 2 rules\n"), "{run:?}");
    assert!(run.stderr.is_empty() && !run.stdout.contains('\u{1b}'), "{run:?}");
}

/// The code and file of each finding.
fn found(sandbox: &Sandbox, options: &[&str]) -> Vec<String> {
    let rows = sandbox.run(&[&["lint", "cards", "--format", "json"], options].concat()).rows();
    rows.iter().filter_map(|row| Some(format!("{} {}", row["code"].as_str()?, row["file"].as_str()?))).collect()
}

fn write_file(sandbox: &Sandbox, id: &str, key: &str, rules: serde_json::Value) {
    sandbox.write(&format!("cards/{id}.json"), format!("{:#}", json!({"GameCardId": id, key: {"values": rules}})));
}

#[test]
fn the_special_files_are_checked_but_not_scored() {
    let sandbox = Sandbox::new();
    let hold = |cards, condition| json!({"mulligan": cards, "condition": condition, "value": "hold"});
    let rules = json!([hold("A, B", "*"), hold("C", "*"), hold("D", "coin coin"), hold("C", "coin")]);
    write_file(&sandbox, "Mulligan", "Mulligan", rules);
    write_file(
        &sandbox,
        "Concede",
        "ExtraConcdeSettings",
        json!([{"condition": "my_hero(count(), health) < 9", "value": "1"}]),
    );
    write_file(&sandbox, "Combo", "ComboList", json!([{"condition": "*", "combo": "A >> B", "value": "9 >> 0"}]));
    write_file(
        &sandbox,
        "Presume",
        "PresumeOppInHandCard",
        json!([{"condition": "my_target(count())", "inhand": "A", "value": 1}]),
    );
    write_file(&sandbox, "Tactic", "AttackOppHeroBonus", json!([{"condition": "*", "value": "1 +"}]));
    let expected = [
        "counted-number cards/Concede.json",
        "bad-expression cards/Mulligan.json",
        "hidden-rule cards/Mulligan.json",
        "empty-collection cards/Presume.json",
        "bad-expression cards/Tactic.json",
    ];
    assert_eq!(found(&sandbox, &[]), expected);
    sandbox.run_with_input(&["score", "--cards", "cards"], b"{}").exits(0);
}

#[test]
fn card_defs_show_unknown_ids_idle_hooks_and_missed_reprints() {
    let cards = [
        ("MIN_1", 4, "Yak"),
        ("CORE_MIN_1", 4, "Yak"),
        ("SPELL_2", 5, "Gust"),
        ("CORE_SPELL_2", 5, "Another &amp; newer card"),
        ("POWER_3", 10, "Nudge"),
    ];
    let entities = cards.map(|(id, kind, name)| {
        let name = format!(r#"<Tag enumID="185"><deDE>{id}</deDE><enUS>{name}</enUS></Tag>"#);
        format!(r#"<Entity CardID="{id}">{name}<Tag enumID="202" value="{kind}"/></Entity>"#)
    });
    let xml = format!("<?xml version=\"1.0\"?>\n<CardDefs>{}</CardDefs>", entities.concat());
    let sandbox = Sandbox::new();
    sandbox.write("CardDefs.xml", &xml).write("short.xml", &xml[..xml.len() - "</CardDefs>".len()]);
    let rules = |condition| json!([{"condition": condition, "value": 1}]);
    write_file(&sandbox, "GHOST_9", "InHandBonus", rules("*"));
    write_file(&sandbox, "MIN_1", "OnBoardBonus", rules("my_hand(count(), cardid = SPEL_2)"));
    write_file(&sandbox, "POWER_3", "BeforeUseHeroPowerBonus", rules("my_minions(count(), cardid = spell_2)"));
    write_file(&sandbox, "SPELL_2", "OnBoardBonus", rules("my_minions(count(), cardid = MIN_1)"));
    assert_eq!(found(&sandbox, &[]), [""; 0]);
    let mut expected = vec![
        "unknown-card cards/GHOST_9.json",
        "missed-reprint cards/MIN_1.json",
        "unknown-card cards/MIN_1.json",
        "never-holds cards/POWER_3.json",
        "hook-never-runs cards/SPELL_2.json",
        "missed-reprint cards/SPELL_2.json",
    ];
    let defs = ["--card-defs", "CardDefs.xml"];
    assert_eq!(found(&sandbox, &defs), expected);
    sandbox
        .run(&["lint", "cards", defs[0], defs[1]])
        .exits(0)
        .prints("did you mean `SPELL_2`?")
        .prints("CORE_MIN_1.json");
    write_file(&sandbox, "core_min_1", "OnBoardBonus", rules("*"));
    expected.remove(1);
    assert_eq!(found(&sandbox, &defs), expected);
    for (file, reason) in [("short.xml", "cut short"), ("cards/MIN_1.json", "no `Entity`")] {
        sandbox.run(&["lint", "cards", "--card-defs", file]).exits(2).reports(reason);
    }
}

#[test]
fn the_text_of_lint() {
    let conditions = ["my_hand(count()) <= 1", "my_hand(count()) == 0", "my_hand(cuont()) > 1", "target(attack()) > 1"];
    let run = with_conditions(&conditions).run(&["lint", "cards"]).exits(1);
    insta::assert_snapshot!("lint", run.stdout.trim_end().rsplit_once('\n').unwrap().0);
}
