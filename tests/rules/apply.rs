//! `route --apply`.

use super::{FILES, plugin, route};

#[test]
fn copies_bytes_and_leaves_equal_files_alone() {
    let sandbox = plugin("[a]\nRemapIf=Always\nRemapTarget=b\n[skipped]\nSkipIf=Always\n", &["a/x.h", "skipped/y.h"]);
    sandbox.write(&format!("{FILES}/z.bin"), b"\xff\r\n\0");
    route(&sandbox, &[]).exits(0);
    assert!(!sandbox.path("root/Engine/Source").exists());
    route(&sandbox, &["--apply"]).exits(0).reports("2 copied, 0 already");
    assert_eq!(std::fs::read(sandbox.path("root/Engine/Source/z.bin")).unwrap(), b"\xff\r\n\0");
    assert!(!sandbox.path("root/Engine/Source/skipped").exists());
    sandbox.write(&format!("{FILES}/a/x.h"), "newer");
    route(&sandbox, &["--apply"]).exits(0).reports("1 copied, 1 already");
    assert_eq!(sandbox.read("root/Engine/Source/b/x.h"), "newer");
}

#[test]
fn a_users_file_is_replaced_only_by_force() {
    let sandbox = plugin("", &["a.h", "x.h"]);
    // First a file that packmill never wrote, then one of its own that was edited.
    for _ in 0..2 {
        sandbox.write("root/Engine/Source/x.h", "mine").write(&format!("{FILES}/a.h"), "newer");
        route(&sandbox, &["--apply"]).exits(2).reports("target-differs").reports("nothing was written");
        assert_eq!(sandbox.read("root/Engine/Source/x.h"), "mine");
        assert!(!sandbox.path("root/Engine/Source/a.h").exists());
        route(&sandbox, &["--apply", "--force"]).exits(0).reports("2 copied");
        assert_eq!(sandbox.read("root/Engine/Source/x.h"), "x.h");
        std::fs::remove_file(sandbox.path("root/Engine/Source/a.h")).unwrap();
    }
}

#[test]
fn version_1_of_the_record_is_read_and_a_later_one_refused() {
    let sandbox = plugin("", &["x.h"]);
    let record = r#"{"version": 1, "files": {"Engine/Source/x.h": "99aa06d3014798d86001c324468d497f"}}"#;
    sandbox
        .write("root/Engine/Source/x.h", "")
        .write("root/Engine/.packmill/routed.json", record.replace(": 1", ": 2"));
    route(&sandbox, &["--apply"]).exits(2).reports("newer packmill");
    sandbox.write("root/Engine/.packmill/routed.json", record);
    route(&sandbox, &["--apply"]).exits(0).reports("1 copied");
}

#[test]
fn rules_that_are_not_utf_8_are_refused() {
    let sandbox = plugin("", &["a/x.h"]);
    sandbox.write(&format!("{FILES}/Crysknife.ini"), b"[a]\nRemapIf=Always\nRemapTarget=f\xfcr\n");
    route(&sandbox, &["--apply"]).exits(2).reports("not UTF-8").reports("Crysknife.ini:3");
    assert!(!sandbox.path("root/Engine/Source").exists());
}

#[test]
fn a_plugin_overwrites_its_dependency() {
    let sandbox = plugin("[Dependencies]\nQ=\n", &["x.h"]);
    sandbox.write("root/Engine/Plugins/Q/SourcePatch/x.h", "from Q");
    route(&sandbox, &["--apply"]).exits(0);
    assert_eq!(sandbox.read("root/Engine/Source/x.h"), "x.h");
}

#[test]
fn a_collision_writes_nothing() {
    let rename = |target| format!("[b/1/x.h]\nRemapIf=Always\nRemapTarget={target}\n");
    for (ini, reason) in [
        ("[b]\nFlattenIf=Always\n".to_owned(), "goes there too"),
        (rename("b/2"), "needs a folder"),
        (rename("../Plugins/P/SourcePatch/a.h"), "would be overwritten"),
        (rename("../Plugins"), "is not a file"),
        (rename("../Plugins/P/SourcePatch/a.h/x.h"), "is not a folder"),
    ] {
        let sandbox = plugin(&ini, &["a.h", "b/1/x.h", "b/2/x.h"]);
        route(&sandbox, &[]).exits(0);
        route(&sandbox, &["--apply"]).exits(2).reports(reason).reports("Crysknife.ini:2");
        assert!(!sandbox.path("root/Engine/Source").exists());
    }
}

#[test]
fn a_target_outside_the_root_writes_nothing() {
    let sandbox = plugin("[b]\nRemapIf=Always\nRemapTarget=../../../outside\n", &["a.h", "b/x.h"]);
    route(&sandbox, &["--apply"]).exits(2).reports("target-outside-root").reports("Crysknife.ini:3");
    assert!(!sandbox.path("outside").exists() && !sandbox.path("root/Engine/Source").exists());
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_write_out_of_the_root() {
    for (link, to) in [("b", "outside"), ("b/x.h", "outside/x.h"), ("b/x.h", "outside/missing")] {
        let sandbox = plugin("", &["a.h", "b/x.h"]);
        sandbox.write("outside/x.h", "mine");
        let link = sandbox.path(&format!("root/Engine/Source/{link}"));
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(sandbox.path(to), link).unwrap();
        route(&sandbox, &["--apply"]).exits(2).reports("nothing was written");
        assert_eq!(sandbox.read("outside/x.h"), "mine");
        assert!(!sandbox.path("outside/missing").exists() && !sandbox.path("root/Engine/Source/a.h").exists());
    }
}

#[test]
fn a_hard_link_is_replaced_not_written_through() {
    let sandbox = plugin("", &["x.h"]);
    sandbox.write("outside", "mine").write("root/Engine/Source/other.h", "");
    std::fs::hard_link(sandbox.path("outside"), sandbox.path("root/Engine/Source/x.h")).unwrap();
    route(&sandbox, &["--apply", "--force"]).exits(0);
    assert_eq!([sandbox.read("outside"), sandbox.read("root/Engine/Source/x.h")], ["mine", "x.h"]);
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_among_the_sources_is_refused() {
    let sandbox = plugin("", &["a/x.h"]);
    std::os::unix::fs::symlink("..", sandbox.path(&format!("{FILES}/a/up"))).unwrap();
    route(&sandbox, &[]).exits(2).reports("leads back up");
}
