//! Broken mods and files are reported, and the rest of the pack still builds.

use super::{STICK, build, modinfo, set_size, stick_pack, zip};

#[test]
fn broken_mods_are_left_out_with_a_reason() {
    let sandbox = stick_pack(&set_size(2));
    let whole = zip(&[("modinfo.json", &modinfo("cut"))]);
    sandbox.write("mods/cut.zip", &whole[..whole.len() / 2]).write("mods/empty.zip", "");
    sandbox.write("mods/wrapped.zip", zip(&[("wrapped/modinfo.json", &modinfo("wrapped"))]));
    sandbox.write("mods/bare/assets/bare/patches/p.json", set_size(3));
    sandbox.write("mods/typo/modinfo.json", "{ type: 'content',\n name: 'typo', authors: 'me' }");
    sandbox.write("mods/old/modinfo.json", "{ type: 1, name: 'old', dependencies: { a: '1.0.1' } }");
    sandbox.write("mods/a2/modinfo.json", modinfo("a"));
    sandbox.write("mods/loop/modinfo.json", "{ type: 1, name: 'loop', dependencies: { loop: '*' } }");
    let rows = build(&sandbox, &["--format", "json"]).exits(0).rows();
    let said: Vec<_> =
        rows.iter().filter_map(|row| Some(format!("{} {}", row["mod"].as_str()?, row["code"].as_str()?))).collect();
    let wanted = [
        "bare no-modinfo",
        "cut.zip bad-zip",
        "empty.zip bad-zip",
        "typo bad-modinfo",
        "wrapped.zip wrapping-folder",
        "a duplicate-mod",
        "old old-dependency",
        "loop dependency-cycle",
    ];
    assert_eq!(said, wanted);
    assert_eq!((&rows[3]["line"], &sandbox.json(STICK)["size"]), (&2.into(), &2.into()));
    build(&sandbox, &["--strict"]).exits(1);
}

#[test]
fn a_broken_patch_file_is_underlined() {
    let sandbox = stick_pack(&set_size(2));
    sandbox.write("mods/a/assets/a/patches/q.json", "[\r\n\t{ op: 'addmrege' }\r\n]");
    build(&sandbox, &[])
        .exits(0)
        .reports("a/patches/q.json:2:8")
        .reports("^^^^^^^^^^")
        .reports("did you mean \"addmerge\"?")
        .prints("1 edit applied, 1 failed");
}

#[test]
fn a_failure_in_an_edited_patch_file_points_at_the_saved_line() {
    let sandbox =
        stick_pack("[\n{ enabled: false },\n\n{ file: 'game:itemtypes/stick', op: 'remove', path: '/size' }]");
    sandbox.write(
        "mods/a/assets/a/prepatches/p.json",
        "[{ file: 'patches/p', op: 'remove', path: '/0' }, { file: 'patches/p', path: '/0/path', value: '/no' }]",
    );
    build(&sandbox, &[]).exits(0).reports("a/patches/p.json:4:").reports("as other patches left it");
}

#[test]
fn a_damaged_zip_member_fails_only_its_own_patches() {
    let sandbox = stick_pack(&set_size(2));
    let mut bytes = zip(&[("ModInfo.JSON", &modinfo("b")), ("assets\\b\\patches\\p.json", &set_size(3))]);
    sandbox.write("mods/b.zip", &bytes);
    build(&sandbox, &[]).exits(0).prints("2 edits applied");
    let at = bytes.windows(8).position(|window| window == b"value: 3").unwrap();
    bytes[at + 7] = b'4';
    sandbox.write("mods/b.zip", &bytes);
    build(&sandbox, &[]).exits(0).reports("wrong checksum").prints("1 edit applied, 1 failed");
}

#[test]
fn names_in_a_zip_and_mod_ids_cannot_leave_the_output() {
    let sandbox = stick_pack("[]");
    let names = [
        "assets/b/config/../../../../x.json",
        "/assets/b/config/x.json",
        "assets/b/config/C:/x.json",
        "assets/b/compatibility/../config/x.json",
    ];
    let mut files: Vec<_> = names.iter().map(|name| (*name, "{}")).collect();
    files.push(("modinfo.json", "{ type: 1, name: 'b', modid: '..' }"));
    sandbox.write("mods/b.zip", zip(&files));
    build(&sandbox, &["--all"])
        .exits(0)
        .reports("4 of the zip's names would lead outside it")
        .prints("2 files written");
}

#[test]
fn missing_folders_stop_the_job() {
    let sandbox = stick_pack("[]");
    build(&sandbox, &["--mods", "nowhere"]).exits(2).reports("nowhere");
    sandbox.run(&["build", "--game", "mods", "--out", "deep/out"]).exits(2).reports("has no `assets` folder");
    build(&sandbox, &["--world-config", "a:=nonsense"]).exits(2).reports("is not JSON");
    assert!(!sandbox.path("out").exists() && !sandbox.path("deep").exists());
}

#[cfg(unix)]
#[test]
fn linked_folders_are_followed_but_never_in_circles() {
    use std::os::unix::fs::symlink;
    let sandbox = stick_pack("[]");
    sandbox.write("work/p.json", set_size(2));
    let patches = sandbox.path("mods/a/assets/a/patches");
    symlink(sandbox.path("work"), patches.join("linked")).unwrap();
    symlink(&patches, patches.join("up")).unwrap();
    symlink(&patches, sandbox.path("work/back")).unwrap();
    symlink("nowhere", patches.join("dangling.json")).unwrap();
    build(&sandbox, &[]).exits(0).prints("1 edit applied, 0 failed").reports("leads nowhere").reports("leads back up");
}
