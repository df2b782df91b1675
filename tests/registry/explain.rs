use serde_json::{Value, json};

use super::{add, patch_peg, peg_pack, rows, run};
use crate::support::Sandbox;

fn columns(sandbox: &Sandbox, args: &[&str], kind: &str, keys: &[&str]) -> Value {
    let rows = rows(sandbox, &[&["explain"], args].concat(), kind);
    rows.iter().map(|row| keys.iter().map(|key| row[*key].clone()).collect::<Value>()).collect()
}

#[test]
fn a_code_is_traced_to_its_states_keys_and_patches() {
    let sandbox = peg_pack();
    patch_peg(
        &sandbox,
        &[
            "op: 'add', path: '/variantgroups/0/states/-', value: 'gold'",
            "op: 'replace', path: '/durabilityByType/*-red', value: 6",
            "op: 'replace', path: '/durabilityByType/*', value: 10",
        ],
    );
    let gold = |kind, keys| columns(&sandbox, &["peg-gold"], kind, keys);
    assert_eq!(gold("code", &["class", "asset"]), json!([["item", "game:itemtypes/peg.json"]]));
    assert_eq!(gold("state", &["group", "state", "mod", "line"]), json!([["hue", "gold", "a", 2]]));
    assert_eq!(gold("choice", &["pointer", "key", "value", "line"]), json!([["/durability", "*", 10, 4]]));
    assert_eq!(gold("edit", &["pointer", "before", "after", "line"]), json!([["/durability", 9, 10, 4]]));
    run(&sandbox, &["explain", "game:peg-red", "/durability"]).exits(0).prints("by `*-red`").prints("In the end: 6");
}

#[test]
fn a_missing_code_has_its_reasons() {
    let sandbox = peg_pack();
    patch_peg(&sandbox, &["op: 'remove', path: '/variantgroups/0/states/1'"]);
    add(&sandbox, "itemtypes/nail.json", "{ code: 'nail',\n enabled: false }");
    sandbox.write("game/assets/game/config/remaps.json", "{ 'game:v1.0.0': ['/iir remapq peg-red pin force'] }");
    let reasons = |code| columns(&sandbox, &[code], "reason", &["kind", "mod", "line", "other_code"]);
    assert_eq!(reasons("peg-tan"), json!([["skipped", "game", 3, null]]));
    assert_eq!(reasons("peg-blue"), json!([["taken-away", "a", 2, null]]));
    assert_eq!(reasons("a:nail"), json!([["disabled", "a", 2, null]]));
    assert_eq!(reasons("pin"), json!([["renamed", null, null, "game:peg-red"]]));
    assert_eq!(
        reasons("peg-rde"),
        json!([["no-such-variant", "game", 2, null], ["similar", null, null, "game:peg-red"]])
    );
    run(&sandbox, &["explain", "absent:peg-red"])
        .exits(1)
        .prints("no loaded mod has the domain")
        .prints("`game:peg-red`");
}
