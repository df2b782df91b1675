//! Verdicts, and the text that people read.

use super::{YAK, add_mod, assert_finds, patch_file, rows_of_type, run, yak_pack};
use crate::support::{Run, Sandbox};

/// A mod of each kind.
fn mixed_pack() -> Sandbox {
    let sandbox =
        yak_pack(&[&["remove /sounds"], &["replace /sounds/hurt 'eek'"], &["replace /size '2'"], &[], &[], &[]]);
    sandbox.write("game/assets/version-1.19.8.txt", "");
    let info = |id: &str, dependencies: &str| {
        let text = format!("{{ type: 'content', name: '{id}', version: '1.0.0', dependencies: {{ {dependencies} }} }}");
        sandbox.write(&format!("mods/{id}/modinfo.json"), text);
    };
    sandbox.write("mods/d/assets/d/patches/p.json", patch_file(&["add /x 1", "add /y 1"]).replace("game:", "goats:"));
    sandbox.write("mods/e/assets/e/patches/p.json", patch_file(&["remove /wings", "remove /fins"]));
    info("e", "game: '1.17.0'");
    info("future", "game: '1.21.0'");
    info("needy", "f: '1.4.0'");
    sandbox
}

/// Standard output, without the time that the run took or the folder that it ran in.
fn text(sandbox: &Sandbox, run: Run) -> String {
    let (text, _) = run.stdout.trim_end().rsplit_once(" in ").unwrap();
    text.replace(sandbox.path("").to_str().unwrap(), "")
}

#[test]
fn gives_each_mod_a_verdict_the_worst_first() {
    let line = |row: &serde_json::Value| ["verdict", "mod", "advice"].map(|key| row[key].as_str().unwrap()).join(" | ");
    let verdicts: Vec<_> = rows_of_type(&mixed_pack(), &["check"], "verdict").iter().map(line).collect();
    let wanted = [
        "left-out | future | does not load: made for game 1.21, and this is 1.19: update the game or use an older release",
        "left-out | needy | does not load: update f to 1.4.0",
        "broken | a | breaks b, in 1 place: keep one of them, or tell their authors",
        "broken | b | clashes with a: keep one of them, or tell their authors",
        "broken | e | made for game 1.17, and this is 1.19: look for a newer release",
        "minor | c | works, with 1 warning for its author",
        "minor | d | harmless: `packmill fix` will quiet it",
        "ok | f | nothing to do",
    ];
    assert_eq!(verdicts, wanted);
}

#[test]
fn findings_with_one_cause_count_once() {
    let verdicts = rows_of_type(&mixed_pack(), &["check", "--mod", "e"], "verdict");
    assert!(verdicts.len() == 1 && verdicts[0]["problems"] == 1, "{verdicts:#?}");
}

#[test]
fn the_text_of_check() {
    let sandbox = mixed_pack();
    insta::assert_snapshot!("check", text(&sandbox, run(&sandbox, &["check"]).exits(1)));
    insta::assert_snapshot!("check-one-mod", text(&sandbox, run(&sandbox, &["check", "--mod", "e"]).exits(1)));
    insta::assert_snapshot!("check-verbose", text(&sandbox, run(&sandbox, &["check", "-v"]).exits(1)));
}

#[test]
fn the_text_of_diff_and_explain() {
    let sandbox = yak_pack(&[&["replace /tasks/1/rate 9", "add /tags/- 'shy'"], &["replace /size 2"]]);
    let grown = YAK.replace("tasks: [", "tasks: [{ code: 'shed', rate: 4 }, ").replace("size", "bulk");
    sandbox.write("new/assets/survival/entities/yak.json", grown);
    insta::assert_snapshot!("diff", text(&sandbox, run(&sandbox, &["diff", "--to-game", "new"]).exits(1)));
    insta::assert_snapshot!("explain", run(&sandbox, &["explain", "entities/yak"]).exits(0).stdout);
}

#[test]
fn a_large_pack_fits_in_120_lines() {
    let sandbox = yak_pack(&[]);
    for number in 0..90 {
        let id = format!("m{number}");
        add_mod(&sandbox, &id, &[]);
        sandbox.write(&format!("mods/{id}/assets/{id}/patches/p.json"), patch_file(&["remove /wings", "remove /fins"]));
    }
    let brief = run(&sandbox, &["check"]).exits(1).prints("30 more mods").prints("more findings");
    assert!(brief.stdout.lines().count() + brief.stderr.lines().count() <= 120, "{}", brief.stdout);
    assert_eq!(run(&sandbox, &["check", "-v"]).stdout.matches("error[path-not-found]").count(), 180);
}

#[test]
fn a_wildcard_that_fails_on_many_files_is_one_finding() {
    let sandbox = yak_pack(&[&[]]);
    for number in 0..300 {
        sandbox.write(&format!("game/assets/survival/entities/e{number}.json"), format!("{{ code: 'e{number}' }}"));
    }
    sandbox.write("mods/a/assets/a/patches/p.json", "[{ file: 'game:entities/*', op: 'remove', path: '/wings' }]");
    assert_finds(&sandbox, &["check"], &["error path-not-found a | and 297 other files"]);
    run(&sandbox, &["check", "--report", "page.html"]).exits(1).prints("301 failed");
    assert!(sandbox.read("page.html").len() < 100_000);
    run(&sandbox, &["check", "--baseline", "--write"]).exits(0).prints("Added 1 line");
    sandbox.write("game/assets/survival/entities/a.json", "{ code: 'a' }");
    assert_finds(&sandbox, &["check"], &[]);
}

#[test]
fn each_of_many_missing_targets_gets_its_own_hint() {
    let sandbox = yak_pack(&[&[]]);
    let patch = |number| {
        sandbox.write(&format!("game/assets/game/config/new/{number}.json"), "{}");
        format!("{{ file: 'game:config/old/{number}', path: '/a', value: 1 }}")
    };
    sandbox.write("mods/a/assets/a/patches/p.json", format!("[{}]", (0..400).map(patch).collect::<Vec<_>>().join(",")));
    let rows = rows_of_type(&sandbox, &["check"], "diagnostic");
    assert_eq!(rows.len(), 400);
    for row in rows {
        assert_eq!(row["correction"], row["target"].as_str().unwrap().replace("old", "new"));
    }
}

#[test]
fn the_report_names_none_of_the_users_folders() {
    let sandbox = Sandbox::new();
    let write = |name: &str, text: &str| _ = sandbox.write(&format!("someone.private/{name}"), text);
    write("game/assets/survival/entities/yak.json", YAK);
    write("rules.ini", "[assets/game/entities]\nSkipIf=Always");
    write("Mods/cut.zip", "x");
    for folder in ["a", "a-copy"] {
        write(&format!("Mods/{folder}/modinfo.json"), "{ type: 'content', name: 'a', version: '1.0.0' }");
        write(&format!("Mods/{folder}/assets/a/patches/p.json"), &patch_file(&["replace /size 2"]));
    }
    for home in [sandbox.path("someone.private"), "someone.private".into()] {
        let [game, mods, rules, custom] =
            ["game", "Mods", "rules.ini", "absent"].map(|name| home.join(name).to_str().unwrap().to_owned());
        let args =
            ["check", "--game", &game, "--mods", &mods, "--rules", &rules, "--custom", &custom, "--report", "r.html"];
        sandbox.run(&args).exits(1).prints("someone.private");
        let page = sandbox.read("r.html");
        assert!(page.contains("cut.zip") && page.contains("rules.ini") && !page.contains("someone.private"));
    }
}

/// `stored/accept-1.ini` is what the first release's `check --baseline` printed for this pack.
#[test]
fn the_accept_lines_of_the_first_release_still_match() {
    let sandbox = yak_pack(&[
        &["remove /sounds", "add /tasks/0 { code: 'shed' }", "replace /size 2", "remove /tags", "remove /tags/0"],
        &["replace /sounds/hurt 'eek'", "replace /tasks/1/rate 9", "replace /size 3", "add /horns/- 1, colour: 1"],
        &["add /horns []"],
    ]);
    add_mod(&sandbox, "needy", &["hay"]);
    sandbox.write("game/assets/survival/entities/ox.json", "{ code: 'ox' }");
    let files = ["goats:entities/goat", "game:entities/land/yak", "game:entities/*"];
    let patches = files.map(|file| format!("{{ file: '{file}', op: 'remove', path: '/wings' }}"));
    sandbox.write("mods/c/assets/c/patches/q.json", format!("[{}]", patches.join(",")));
    run(&sandbox, &["check"]).exits(1);
    sandbox.write("packmill.ini", include_str!("stored/accept-1.ini"));
    assert_finds(&sandbox, &["check"], &[]);
}

#[test]
fn writes_a_baseline_into_the_manifest_once() {
    let sandbox = mixed_pack();
    sandbox.write("packmill.ini", "; mine\r\n[pack]\r\nthreads = 1");
    run(&sandbox, &["check", "--baseline", "--write"]).exits(0).prints("under [accept] in packmill.ini");
    let written = sandbox.read("packmill.ini");
    assert!(written.starts_with("; mine\r\n[pack]\r\nthreads = 1\r\n"));
    run(&sandbox, &["check"]).exits(0).prints("0 errors, 0 warnings");
    run(&sandbox, &["check", "--baseline", "--write"]).exits(0).prints("Added 0 lines");
    assert_eq!(sandbox.read("packmill.ini"), written);
}

#[test]
fn never_asks_to_choose_between_a_mod_and_the_game() {
    let sandbox = yak_pack(&[&[]]);
    let recipe = "{ ingredientPattern: 'A', width: 1, height: 1, ingredients: { A: PEG }, output: PEG }";
    sandbox.write("game/assets/survival/itemtypes/peg.json", "{ code: 'peg' }");
    sandbox.write("game/assets/survival/recipes/grid/peg.json", recipe.replace("PEG", "{ type: 'item', code: 'peg' }"));
    let patch = "[{ file: 'game:itemtypes/peg', op: 'add', path: '/enabled', value: false }]";
    sandbox.write("mods/a/assets/a/patches/p.json", patch);
    let verdicts = rows_of_type(&sandbox, &["check"], "verdict");
    assert_eq!(verdicts[0]["advice"], "breaks the base game, in 2 places: remove this mod, or tell its author");
}
