use super::{LAMP, add_mod, assert_finds, built_lamp, lamp_pack, run};
use crate::support::Sandbox;

const FILE: &str = "mods/a/assets/a/jsonpatches/j.json";
const ABORT: &str = "error library-abort | lose every edit of every mod";

/// A sound entry, and then `entry`, in which `LAMP` stands for that file.
fn pack_with(entry: &str) -> Sandbox {
    let sandbox = lamp_pack(&["jsonpatcheslib"]);
    let text = format!("[{{ file: LAMP, op: 'replace', path: 'burn', value: 1 }},\n{entry}]");
    sandbox.write(FILE, text.replace("LAMP", &format!("'{LAMP}'")));
    sandbox
}

#[test]
fn tells_of_each_entry_that_is_lost_and_builds_the_rest() {
    for (entry, finding) in [
        ("null", ABORT),
        ("{ file: LAMP, path: 'x', value: 1, dependsOn: [{}] }", ABORT),
        ("{ file: '@@(', path: 'x', value: 1 }", ABORT),
        ("{ file: '@game:textures/*', path: 'x', value: 1 }", ABORT),
        ("{ file: LAMP, path: 'parts/9', value: 1 }", ABORT),
        ("{ file: 'config/lamp.json', path: 'x', value: 1 }", "error lost-edit | game:config/lamp.json"),
        ("{ file: 'game:config/lmap', path: 'x', value: 1 }", "error missing-target"),
        ("{ file: LAMP, path: 'x' }", "error missing-field"),
        ("{ file: LAMP, op: 'expression', path: 'glow', value: '1 +' }", "error bad-formula | \"line\":2"),
        ("{ file: LAMP, op: 'addeach', path: 'parts/-', value: 1 }", "error wrong-kind"),
        ("{ file: LAMP, path: 'parts/id=oil/x', value: 1 }", "warning path-not-found | `id=oil` selects nothing"),
        ("{ file: LAMP, path: 'x', value: 1, condition: {} }", "warning unknown-field"),
    ] {
        let sandbox = pack_with(entry);
        sandbox.write("game/assets/survival/textures/lamp.png", "");
        assert_eq!(built_lamp(&sandbox)["burn"], 1, "{entry}");
        let wanted = [finding, "warning no-match"];
        assert_finds(&sandbox, &["check"], &wanted[..1 + usize::from(entry.contains("textures"))]);
    }
}

#[test]
fn an_empty_file_and_an_unreadable_target_lose_everything() {
    let sandbox = pack_with("");
    sandbox.write("mods/a/assets/a/jsonpatches/k.json", "// nothing yet");
    assert_finds(&sandbox, &["check"], &[ABORT]);
    let sandbox = pack_with("");
    run(sandbox.write("game/assets/survival/config/lamp.json", "{ burn"), &["check"]).exits(1).prints("library-abort");
}

#[test]
fn its_edits_drift_and_are_overwritten_like_any_other() {
    let sandbox = pack_with("{ file: LAMP, path: 'parts/0', value: { id: 'oil' } }");
    add_mod(&sandbox, "b");
    let entries = format!(
        "[{{ file: '{LAMP}', path: 'parts/1/tint', value: 1 }}, {{ file: '{LAMP}', op: 'replace', path: 'burn', value: 2 }}]"
    );
    sandbox.write("mods/b/assets/b/jsonpatches/j.json", entries);
    assert_finds(&sandbox, &["check"], &["warning index-drift | /parts/2/tint", "warning overwritten"]);
    run(&sandbox, &["plan"]).exits(0).prints("4 edits in 2 files of jsonpatcheslib");
}

#[test]
fn explain_shows_an_entry_that_is_skipped() {
    let sandbox = pack_with("{ file: '@game:*/lamp', path: 'glow', op: 'remove', dependsOn: [{ modid: 'ghost' }] }");
    run(&sandbox, &["explain", LAMP, "/glow"]).prints("depends on `ghost`");
}
