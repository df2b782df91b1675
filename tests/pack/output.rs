//! The output folder: what a second build does, and what no build may harm.

use std::fs::{self, File};
use std::time::Duration;

use super::{STICK, build, set_size, stick_pack};
use crate::support::Sandbox;

#[test]
fn a_second_build_touches_only_what_changed_and_repeats_its_diagnostics() {
    let sandbox = stick_pack(&set_size(2));
    sandbox.write("mods/a/assets/a/patches/q.json", "[{ file: 'game:itemtypes/stone', path: '/a', value: 1 }]");
    let first = build(&sandbox, &[]).exits(0).prints("1 file written");
    let written = fs::metadata(sandbox.path(STICK)).unwrap().modified().unwrap();
    for _ in 0..3 {
        assert_eq!(build(&sandbox, &[]).prints("0 files written, 1 unchanged").stderr, first.stderr);
        std::thread::sleep(Duration::from_millis(60));
    }
    assert_eq!(fs::metadata(sandbox.path(STICK)).unwrap().modified().unwrap(), written);
    sandbox.write("mods/a/assets/a/patches/p.json", set_size(3));
    build(&sandbox, &["-v"]).reports("Redid assets/game/itemtypes/stick.json, because its edits changed");
    sandbox.write("game/assets/survival/itemtypes/stick.json", "{ size: 0 }");
    build(&sandbox, &["-v"]).reports("because its source changed");
    sandbox.write("out/notes.txt", "mine").write("mods/a/assets/a/patches/p.json", "[]");
    build(&sandbox, &[]).prints("0 files written, 1 removed");
    assert!(!sandbox.path("out/assets").exists());
    assert_eq!(sandbox.read("out/notes.txt"), "mine");
}

#[test]
fn an_edit_that_keeps_size_and_time_is_noticed() {
    let sandbox = stick_pack(&set_size(2));
    let patch = sandbox.path("mods/a/assets/a/patches/p.json");
    let time = fs::metadata(&patch).unwrap().modified().unwrap();
    for size in 3..6 {
        build(&sandbox, &[]).exits(0);
        fs::write(&patch, set_size(size)).unwrap();
        File::options().write(true).open(&patch).unwrap().set_modified(time).unwrap();
        build(&sandbox, &[]).exits(0);
        assert_eq!(sandbox.json(STICK)["size"], size);
    }
}

#[test]
fn an_output_that_someone_changed_is_rebuilt_and_their_version_kept() {
    let sandbox = stick_pack(&set_size(2));
    build(&sandbox, &[]).exits(0);
    let theirs = sandbox.read(STICK).replace('2', "9");
    sandbox.write(STICK, &theirs);
    build(&sandbox, &[]).exits(0).reports("was not as packmill wrote it");
    assert_eq!(sandbox.json(STICK)["size"], 2);
    assert_eq!(sandbox.read("out/.packmill/kept/1/assets/game/itemtypes/stick.json"), theirs);
    sandbox.write(STICK, &theirs).write("mods/a/assets/a/patches/p.json", "[]");
    build(&sandbox, &[]).exits(0).reports("no longer due, but someone changed it");
    assert_eq!(sandbox.read(STICK), theirs);
}

#[test]
fn a_file_that_packmill_never_wrote_stops_the_build() {
    let sandbox = stick_pack(&set_size(2));
    sandbox.write(STICK, "mine");
    for _ in 0..2 {
        build(&sandbox, &[]).exits(2).reports("was not written by packmill");
    }
    assert_eq!(sandbox.read(STICK), "mine");
    build(&sandbox, &["--force"]).exits(0);
    assert_eq!(sandbox.read("out/.packmill/kept/1/assets/game/itemtypes/stick.json"), "mine");
}

#[test]
fn damaged_state_means_a_full_build() {
    for (damaged, text) in [("cache", "nonsense"), ("cache", ""), ("outputs", "nonsense"), ("outputs", "")] {
        let sandbox = stick_pack(&set_size(2));
        sandbox.write("mods/a/assets/a/compatibility/game/config/stale.json", "{}");
        build(&sandbox, &[]).exits(0).prints("2 files written");
        fs::remove_dir_all(sandbox.path("mods/a/assets/a/compatibility")).unwrap();
        sandbox.write(&format!("out/.packmill/{damaged}"), text).write("mods/a/assets/a/patches/p.json", set_size(3));
        sandbox.write("out/notes.txt", "mine");
        build(&sandbox, &[]).exits(0);
        assert_eq!(sandbox.json(STICK)["size"], 3);
        assert!(!sandbox.path("out/assets/game/config/stale.json").exists() && sandbox.path("out/notes.txt").exists());
    }
}

#[test]
fn reads_version_1_of_the_list_of_outputs_and_refuses_a_later_one() {
    let sandbox = stick_pack("[]");
    sandbox.write("out/old.json", "").write("precious.json", "");
    let empty = "99aa06d3014798d86001c324468d497f";
    sandbox.write(
        "out/.packmill/outputs",
        format!("packmill-outputs 1\n{empty} \"old.json\"\n{empty} \"../precious.json\"\n"),
    );
    build(&sandbox, &[]).exits(0).prints("1 removed");
    assert!(sandbox.path("precious.json").exists());
    sandbox.write("out/.packmill/outputs", "packmill-outputs 2\n").write("mods/a/assets/a/patches/p.json", set_size(2));
    build(&sandbox, &[]).exits(2).reports("a newer packmill");
}

#[test]
fn an_output_is_locked_against_a_second_build() {
    let sandbox = stick_pack(&set_size(2));
    build(&sandbox, &[]).exits(0);
    let lock = File::open(sandbox.path("out/.packmill/lock")).unwrap();
    lock.lock().unwrap();
    build(&sandbox, &[]).exits(2).reports("another build is writing");
}

#[test]
fn an_output_may_not_overlap_a_source() {
    let sandbox = stick_pack(&set_size(2));
    for out in ["mods/a/out", "game", "new/../game/assets/x", "."] {
        sandbox.run(&["build", "--game", "game", "--mods", "mods", "--out", out]).exits(2).reports("the source");
    }
    assert!(!sandbox.path(".packmill").exists() && !sandbox.path("new").exists());
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let sandbox = stick_pack(&set_size(2));
    sandbox.write("elsewhere/keep", "").write("out/keep", "");
    std::os::unix::fs::symlink(sandbox.path("elsewhere"), sandbox.path("out/assets")).unwrap();
    build(&sandbox, &["--force"]).exits(2).reports("is a link");
    assert_eq!(fs::read_dir(sandbox.path("elsewhere")).unwrap().count(), 1);
}

#[test]
fn a_killed_build_never_shows_half_a_file_and_the_next_completes_it() {
    let sandbox = stick_pack("[]");
    let name = |number: u32| format!("assets/game/itemtypes/{}/{number}.json", number % 7);
    (0..150).for_each(|number| {
        _ = sandbox.write(&format!("game/{}", name(number)), format!("{{ text: '{}' }}", "x".repeat(9000)))
    });
    let command = ["build", "--game", "game", "--mods", "mods", "--out", "out"];
    for round in 0..16 {
        sandbox.write(
            "mods/a/assets/a/patches/p.json",
            format!("[{{ file: 'game:itemtypes/*', path: '/round', value: {round} }}]"),
        );
        let mut child = sandbox.command(&command).stdout(std::process::Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(round * round));
        child.kill().and_then(|()| child.wait()).unwrap();
        let rounds = || {
            (0..150)
                .map(|number| format!("out/{}", name(number)))
                .filter(|file| sandbox.path(file).exists())
                .map(|file| sandbox.json(&file)["round"].as_u64().unwrap())
        };
        assert!(rounds().all(|found| found + 1 >= round));
        assert_eq!(sandbox.run(&command).exits(0).stderr, "");
        assert_eq!(rounds().filter(|&found| found == round).count(), 150);
    }
}

#[test]
fn a_first_build_that_was_killed_early_gives_no_claim_on_other_files() {
    let sandbox = stick_pack(&set_size(2));
    sandbox.write("out/.packmill/lock", "").write("out/assets/art.png", "mine");
    assert_eq!(build(&sandbox, &[]).exits(0).stderr, "");
    assert_eq!(sandbox.read("out/assets/art.png"), "mine");
}

#[test]
fn a_file_and_a_folder_can_swap_places() {
    let sandbox = Sandbox::new();
    let build = |more: &[&str]| sandbox.run(&[&["build", "--custom", "tree", "--out", "out"], more].concat());
    sandbox.write("tree/a/b.txt", "inner");
    build(&[]).exits(0);
    fs::remove_dir_all(sandbox.path("tree/a")).unwrap();
    sandbox.write("tree/a", "outer").write("out/a/mine.txt", "mine");
    build(&[]).exits(2).reports("was not written by packmill");
    assert_eq!(sandbox.read("out/a/b.txt"), "inner");
    build(&["--force"]).exits(0);
    assert_eq!([sandbox.read("out/a"), sandbox.read("out/.packmill/kept/1/a/mine.txt")], ["outer", "mine"]);
    sandbox.write("other/a/b.txt", "inner");
    build(&["--default", "other"]).exits(2).reports("other files need a folder of that name");
    fs::remove_file(sandbox.path("tree/a")).unwrap();
    build(&["--default", "other"]).exits(0);
    assert_eq!(sandbox.read("out/a/b.txt"), "inner");
}

#[cfg(unix)]
#[test]
fn an_output_may_not_be_reached_through_a_link_in_a_source() {
    let sandbox = stick_pack(&set_size(2));
    build(&sandbox, &[]).exits(0);
    std::os::unix::fs::symlink(sandbox.path("out"), sandbox.path("mods/a/assets/a/config")).unwrap();
    build(&sandbox, &[]).exits(2).reports("the source mods/a/assets/a/config");
}

#[test]
fn a_users_identical_file_is_never_deleted_or_overwritten() {
    let sandbox = Sandbox::new();
    let build = || sandbox.run(&["build", "--custom", "tree", "--out", "live"]).exits(0);
    for name in ["tree/a.txt", "tree/b.txt", "live/a.txt", "live/b.txt"] {
        sandbox.write(name, "mine");
    }
    build().prints("2 unchanged");
    build();
    fs::remove_file(sandbox.path("tree/a.txt")).unwrap();
    sandbox.write("tree/b.txt", "new");
    build().reports("packmill did not write it");
    let files = ["live/a.txt", "live/b.txt", "live/.packmill/kept/1/b.txt"];
    assert_eq!(files.map(|name| sandbox.read(name)), ["mine", "new", "mine"]);
}

#[test]
fn a_mistyped_tree_does_not_empty_an_output() {
    let sandbox = Sandbox::new();
    sandbox.write("tree/a.txt", "text");
    for (out, file) in [("out", "out/a.txt"), ("out.zip", "out.zip")] {
        sandbox.run(&["build", "--custom", "tree", "--out", out]).exits(0);
        let before = fs::read(sandbox.path(file)).unwrap();
        for option in ["--custom", "--default"] {
            sandbox.run(&["build", option, "tere", "--out", out]).exits(2).reports("tere does not exist");
        }
        assert_eq!(fs::read(sandbox.path(file)).unwrap(), before);
    }
}

#[test]
fn a_rename_that_changes_only_case_keeps_the_output() {
    let sandbox = Sandbox::new();
    let only_name = |folder: &str| {
        let names = fs::read_dir(sandbox.path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        names.map(|name| name.into_string().unwrap()).filter(|name| name != ".packmill").collect::<String>()
    };
    // Wine 8 reports success for such a rename, and keeps the old spelling.
    fs::rename(sandbox.write("probe/A", "").path("probe/A"), sandbox.path("probe/a")).unwrap();
    let can_respell = only_name("probe") == "a";
    let steps =
        [("Wild", "Wolf.txt", "1"), ("Wild", "wolf.txt", "1"), ("wild", "wolf.txt", "1"), ("WILD", "WOLF.txt", "2")];
    for (folder, file, text) in steps {
        sandbox.write(&format!("tree/{folder}/{file}"), text);
        assert_eq!(sandbox.run(&["build", "--custom", "tree", "--out", "out"]).exits(0).stderr, "");
        if can_respell {
            assert_eq!([only_name("out"), only_name(&format!("out/{folder}"))], [folder, file]);
        }
        assert_eq!(sandbox.read(&format!("out/{folder}/{file}")), text);
        fs::remove_dir_all(sandbox.path("tree")).unwrap();
    }
}

#[test]
fn outputs_that_differ_only_in_case_are_refused_where_they_would_be_one_file() {
    let sandbox = Sandbox::new();
    let build = || sandbox.run(&["build", "--default", "one", "--custom", "two", "--out", "out"]);
    sandbox.write("one/Wild/Wolf.txt", "1").write("two/wild/fox.txt", "2");
    build().exits(0).prints("2 files written");
    sandbox.write("two/wild/wolf.txt", "2");
    build().exits(if sandbox.path("ONE").exists() { 2 } else { 0 }).reports("case-collision");
    assert_eq!(sandbox.read("out/Wild/Wolf.txt"), "1");
}

#[test]
fn an_output_may_not_lie_among_the_mods_of_a_data_folder() {
    let sandbox = stick_pack("[]");
    sandbox.write("data/Mods/b/modinfo.json", super::modinfo("b"));
    sandbox
        .run(&["build", "--game", "game", "--data", "data", "--out", "data/Mods/b"])
        .exits(2)
        .reports("output-overlap");
}
