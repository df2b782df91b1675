//! The rest of `check`: files, fields, settings, accepting and printing.

use super::{YAK_FILE, add_mod, assert_finds, patch_file, rows_of_type, run, yak_pack};
use crate::support::{Sandbox, each_case};

#[test]
fn finds_what_the_field_reports_describe() {
    each_case("field-reports", |case, sandbox| {
        let (found, wanted) = (rows_of_type(sandbox, &["check"], "diagnostic"), case["finds"].as_array().unwrap());
        assert_eq!(found.len(), wanted.len(), "{found:#?}");
        for (found, wanted) in found.iter().zip(wanted) {
            assert_eq!(found["code"], wanted["code"]);
            assert!(wanted["mod"].is_null() || found["mod"] == wanted["mod"]);
            assert!(found["line"].as_u64().unwrap() > 0);
            let mentions = wanted["mentions"].as_array().unwrap();
            assert!(mentions.iter().all(|text| found.to_string().contains(text.as_str().unwrap())), "{found:#}");
        }
    });
}

#[test]
fn a_patch_file_hides_another_of_its_name() {
    let sandbox = yak_pack(&[&[], &[], &[]]);
    let write = |id: &str, size: u32| {
        let patches = patch_file(&[&format!("replace /size {size}")]);
        sandbox.write(&format!("mods/{id}/assets/{id}/compatibility/c/patches/yak.json"), patches)
    };
    write("a", 2);
    assert_finds(write("b", 2), &["check"], &[]);
    assert_finds(write("b", 3), &["check"], &["warning shadowed-patch-file a | `b` | c:patches/yak.json"]);
}

#[test]
fn capitals_matter_where_a_file_is_meant_to_replace_another() {
    let sandbox = yak_pack(&[&[]]);
    for name in ["game/entities/Yak.json", "a/entities/Ox.json", "a/entities/Elk.json", "a/lang/pt-BR.json"] {
        sandbox.write(&format!("mods/a/assets/{name}"), "{ code: 'ox', enabled: false }");
    }
    assert_finds(
        &sandbox,
        &["check"],
        &["warning capitals-in-path a | does not replace", "note capitals-in-path a | one of 2"],
    );
}

#[test]
fn an_edit_reaches_a_patch_file_too_late() {
    let sandbox = yak_pack(&[&[], &["replace /size 2"]]);
    sandbox.write(
        "mods/a/assets/a/patches/p.json",
        "[{ file: 'b:patches/p.json', op: 'replace', path: '/0/value', value: 3 }]",
    );
    assert_finds(&sandbox, &["check", "--loader", "game"], &["warning late-edit a"]);
    assert_finds(&sandbox, &["check", "--loader", "patchwars"], &[]);
}

#[test]
fn reports_stray_fields_and_repeated_keys_but_not_comments() {
    let finds = |patch, wanted| assert_finds(&yak_pack(&[&[patch]]), &["check"], wanted);
    finds("replace /size 2, comment: 'a', comment: 'b', _why: 1, '//': 2, Description: ''", &[]);
    finds("replace /size 2, sied: 'client'", &["warning unknown-field a | `side`"]);
    finds("replace /size 2, Value: 3", &["warning duplicate-key a | `Value`"]);
    finds(
        "add /horns { n: 1, m: 2, n: 3, m: 2 }",
        &["warning duplicate-key a | `n`", "note duplicate-key a | same value"],
    );
}

#[test]
fn reports_a_change_of_type() {
    let finds = |patch, wanted| assert_finds(&yak_pack(&[&[patch]]), &["check"], wanted);
    finds("replace /size '2'", &["warning type-change a | without quotes"]);
    finds("add /tags 'shy'", &["warning type-change a | an array | a text"]);
    finds("addmerge /sounds { hurt: ['ow'] }", &["warning type-change a | /sounds/hurt"]);
    finds("replace /size 2.5", &[]);
    finds("replace /size null", &[]);
}

#[test]
fn shows_unset_world_settings() {
    let sandbox = yak_pack(&[&["replace /size 2, condition: { when: 'bigYaks', isValue: 'true' }"]]);
    assert_finds(&sandbox, &["check"], &["note unset-setting a | bigYaks"]);
    run(&sandbox, &["check"]).exits(0).prints("1 world setting not set").prints("for a: bigYaks");
    assert_finds(&sandbox, &["check", "--world-config", "bigyaks=true"], &["warning unset-setting a | capitals"]);
    assert_finds(&sandbox, &["check", "--world-config", "bigYaks=false"], &[]);
}

#[test]
fn looks_for_repeated_keys_in_untouched_files_only_when_asked() {
    let sandbox = yak_pack(&[&[]]);
    sandbox.write("mods/a/assets/a/config/ox.json", "{ size: 1, size: 2 }");
    assert_finds(&sandbox, &["check"], &[]);
    assert_finds(&sandbox, &["check", "--all-assets"], &["warning duplicate-key a | ox.json"]);
}

#[test]
fn collapses_an_absent_mod_to_a_line_but_not_one_that_is_left_out() {
    let sandbox = yak_pack(&[&[]]);
    sandbox.write("mods/a/assets/a/patches/p.json", patch_file(&["add /x 1", "add /y 1"]).replace("game:", "goats:"));
    assert!(!run(&sandbox, &["check"]).exits(1).prints("2 for `goats`, from a").stderr.contains("-->"));
    add_mod(&sandbox, "goats", &["hay"]);
    run(&sandbox, &["check"]).exits(1).prints("mend the error in `goats` first");
}

fn broken_pack() -> Sandbox {
    yak_pack(&[&["replace /size 2", "remove /wings"], &["replace /size 3"]])
}

#[test]
fn narrows_to_one_mod() {
    let sandbox = broken_pack();
    assert_finds(&sandbox, &["check", "--mod", "b"], &["warning overwritten b"]);
    run(&sandbox, &["check", "--mod", "b"]).exits(0);
    run(&sandbox, &["check", "--mod", "survivl"]).exits(2).reports("did you mean `survival`?");
}

#[test]
fn an_accepted_finding_stays_accepted_when_lines_and_folders_move() {
    let sandbox = broken_pack();
    let baseline = run(&sandbox, &["check", "--baseline"]).exits(0).stdout;
    let line = baseline.lines().nth(2).unwrap().split(" ;").next().unwrap();
    run(&sandbox, &["check"]).exits(1).prints(&format!("accept: {line}\n"));
    sandbox.write("packmill.ini", baseline);
    sandbox.write("mods/a/assets/a/patches/p.json", patch_file(&["add /x 1", "remove /wings", "replace /size 2"]));
    sandbox.write(YAK_FILE, "{ code: 'yak', size: 1 }");
    std::fs::rename(sandbox.path("mods/a"), sandbox.path("mods/a-2.0")).unwrap();
    run(&sandbox, &["check"]).exits(0).prints("0 errors, 0 warnings, 0 notes, 2 accepted");

    sandbox.write("mods/a-2.0/assets/a/patches/p.json", patch_file(&["replace /size 2", "remove /fins"]));
    assert_finds(&sandbox, &["check"], &["error path-not-found a | fins", "note unused-accept -"]);
    sandbox.write("packmill.ini", "[accept]\npath-not-found = a ; all of them\noverwritten = \"b\"");
    assert_finds(&sandbox, &["check"], &[]);
    sandbox.write("packmill.ini", "[accept]\noverwritten =");
    run(&sandbox, &["check"]).exits(2).reports("packmill.ini:2");
}

#[test]
fn finds_the_same_on_any_number_of_threads_and_writes_nothing() {
    let sandbox = broken_pack();
    let [one, four] =
        ["1", "4"].map(|threads| run(&sandbox, &["check", "--format", "json", "--threads", threads]).stdout);
    assert_eq!(one, four);
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 2);
}

#[test]
fn the_report_keeps_a_mods_text_out_of_its_markup() {
    let sandbox = yak_pack(&[&["remove /<script><b>"]]);
    run(&sandbox, &["check", "--report", "page.html"]).exits(1);
    let page = sandbox.read("page.html");
    assert!(page.contains("\\u003cscript>\\u003cb>") && !page.contains("<script><b>") && !page.contains("mods/a"));
    run(&sandbox, &["check", "--report", "packmill.ini"]).exits(2).reports("ends in .html");
    run(&sandbox, &["check", "--report", "no/such/page.html"]).exits(2).reports("cannot write");
}
