//! `route --apply`.

use super::{FILES, plugin, route};

#[test]
fn copies_bytes_and_leaves_equal_files_alone() {
    let sandbox = plugin("[a]\nRemapIf=Always\nRemapTarget=b\n[skipped]\nSkipIf=Always\n", &["a/x.h", "skipped/y.h"]);
    sandbox.write(&format!("{FILES}/z.bin"), b"\xff\r\n\0");
    route(&sandbox, &[]).exits(0);
    assert!(!sandbox.path("root/Engine/Source").exists());
    route(&sandbox, &["--apply"]).exits(0).says("2 copied, 0 already");
    assert_eq!(std::fs::read(sandbox.path("root/Engine/Source/z.bin")).unwrap(), b"\xff\r\n\0");
    assert!(!sandbox.path("root/Engine/Source/skipped").exists());
    sandbox.write("root/Engine/Source/b/x.h", "a/x.c");
    route(&sandbox, &["--apply"]).exits(0).says("1 copied, 1 already");
    assert_eq!(sandbox.read("root/Engine/Source/b/x.h"), "a/x.h");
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
        route(&sandbox, &["--apply"]).exits(2).says(reason).says("Crysknife.ini:2");
        assert!(!sandbox.path("root/Engine/Source").exists());
    }
}

#[test]
fn a_target_outside_the_root_writes_nothing() {
    let sandbox = plugin("[b]\nRemapIf=Always\nRemapTarget=../../../outside\n", &["a.h", "b/x.h"]);
    route(&sandbox, &["--apply"]).exits(2).says("target-outside-root").says("Crysknife.ini:3");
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
        route(&sandbox, &["--apply"]).exits(2).says("nothing was written");
        assert_eq!(sandbox.read("outside/x.h"), "mine");
        assert!(!sandbox.path("outside/missing").exists() && !sandbox.path("root/Engine/Source/a.h").exists());
    }
}

#[test]
fn a_hard_link_is_replaced_not_written_through() {
    let sandbox = plugin("", &["x.h"]);
    sandbox.write("outside", "mine").write("root/Engine/Source/other.h", "");
    std::fs::hard_link(sandbox.path("outside"), sandbox.path("root/Engine/Source/x.h")).unwrap();
    route(&sandbox, &["--apply"]).exits(0);
    assert_eq!([sandbox.read("outside"), sandbox.read("root/Engine/Source/x.h")], ["mine", "x.h"]);
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_among_the_sources_is_refused() {
    let sandbox = plugin("", &["a/x.h"]);
    std::os::unix::fs::symlink("..", sandbox.path(&format!("{FILES}/a/up"))).unwrap();
    route(&sandbox, &[]).exits(2).says("more than once");
}
