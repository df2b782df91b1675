//! `build --out FILE.zip`

use std::collections::BTreeMap;
use std::fs::{self, File};

use rawzip::ZipArchive;

use super::{Sandbox, example_pack, files};

const BUILD: [&str; 5] = ["build", "--custom", "tree", "--out", "to/out.zip"];

fn tree() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("tree/a.json", "[1]").write("tree/ü/empty.txt", "");
    sandbox
}

fn names(sandbox: &Sandbox) -> Vec<String> {
    files(&sandbox.path("to")).into_keys().collect()
}

fn unzip(bytes: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let archive = ZipArchive::from_slice(bytes).unwrap();
    let members = archive.entries().map(Result::unwrap).map(|member| {
        let packed = archive.get_entry(member.wayfinder()).unwrap().data();
        let mut content = vec![0; member.uncompressed_size_hint() as usize];
        libdeflater::Decompressor::new().deflate_decompress(packed, &mut content).unwrap();
        (String::from_utf8(member.file_path().as_ref().to_vec()).unwrap(), content)
    });
    members.collect()
}

#[test]
fn holds_what_a_folder_would_with_the_same_bytes_at_any_thread_count() {
    let sandbox = example_pack();
    for number in 0..200 {
        sandbox.write(&format!("custom/é/{number}.txt"), "text ".repeat(number * number % 3000));
    }
    for (out, threads) in [("out", "2"), ("one.zip", "1"), ("many.Zip", "7")] {
        sandbox.run(&["build", "pack.ini", "--all", "--out", out, "--threads", threads]).exits(0);
    }
    let (zip, mut folder) = (fs::read(sandbox.path("one.zip")).unwrap(), files(&sandbox.path("out")));
    folder.retain(|path, _| !path.starts_with('.'));
    assert_eq!(unzip(&zip), folder);
    assert_eq!(zip, fs::read(sandbox.path("many.Zip")).unwrap());
}

#[test]
fn leaves_an_identical_zip_untouched_and_replaces_its_own() {
    let sandbox = tree();
    sandbox.run(&BUILD).exits(0).prints("2 files written");
    let (out, long_ago) = (sandbox.path("to/out.zip"), std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30));
    File::options().write(true).open(&out).unwrap().set_modified(long_ago).unwrap();
    sandbox.run(&BUILD).exits(0).prints("0 files written, 2 unchanged");
    assert_eq!(fs::metadata(&out).unwrap().modified().unwrap(), long_ago);
    sandbox.write("tree/a.json", "[2]").run(&BUILD).exits(0);
    assert_eq!(unzip(&fs::read(out).unwrap())["a.json"], b"[2]\n");
    assert_eq!(names(&sandbox), ["out.zip"]);
}

#[test]
fn keeps_a_file_that_is_not_as_it_wrote_it() {
    let sandbox = tree();
    sandbox.run(&BUILD).exits(0);
    let mut renamed_member = fs::read(sandbox.path("to/out.zip")).unwrap();
    let name = renamed_member.windows(6).rposition(|bytes| bytes == b"a.json").unwrap();
    renamed_member[name] = b'b';
    for (foreign, kept) in [(&renamed_member[..], "to/out.zip.kept1"), (b"precious", "to/out.zip.kept2")] {
        sandbox.write("to/out.zip", foreign).run(&BUILD).exits(2).reports("--force");
        assert_eq!(fs::read(sandbox.path("to/out.zip")).unwrap(), foreign);
        sandbox.run(&[&BUILD[..], &["--force"]].concat()).exits(0).reports("output-changed");
        assert_eq!(fs::read(sandbox.path(kept)).unwrap(), foreign);
    }
}

#[test]
fn a_failed_build_leaves_nothing_behind() {
    let sandbox = tree();
    sandbox.write("tree/a.json", "[1").run(&BUILD).exits(2);
    assert!(!sandbox.path("to").exists());
    sandbox.write("tree/a.json", "[1]").run(&BUILD).exits(0);
    let before = files(&sandbox.path("to"));
    sandbox.write("tree/a.json", "[1").run(&BUILD).exits(2);
    assert_eq!(files(&sandbox.path("to")), before);
}

#[cfg(unix)]
#[test]
fn survives_a_failed_write_and_a_kill_in_the_middle_of_one() {
    let sandbox = tree();
    sandbox.run(&BUILD).exits(0);
    let before = files(&sandbox.path("to"));
    sandbox.write("tree/noise.bin", Vec::from_iter((0..50_000).map(|_| fastrand::u8(..))));
    // Going over the limit on a file's size kills the writer, or fails the write if that signal is ignored.
    let build_under_limit = |prelude: &str| {
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            &format!("{prelude} ulimit -c 0; ulimit -f 8; exec \"$0\" \"$@\""),
            env!("CARGO_BIN_EXE_packmill"),
        ]);
        crate::support::Run::of(shell.args(BUILD).current_dir(sandbox.path("")))
    };
    build_under_limit("trap '' XFSZ;").exits(2).reports("cannot write to/out.zip");
    assert_eq!(files(&sandbox.path("to")), before);
    assert_eq!(build_under_limit("").status, None);
    assert_eq!((names(&sandbox).len(), &files(&sandbox.path("to"))["out.zip"]), (2, &before["out.zip"]));
    sandbox.run(&BUILD).exits(0).prints("3 files written");
    assert_eq!(names(&sandbox), ["out.zip"]);
}

#[test]
fn spares_the_temporary_file_of_a_build_that_is_running() {
    let (sandbox, staged) = (tree(), "to/.out.zip.packmill-123456");
    let running = File::open(sandbox.write(staged, "").path(staged)).unwrap();
    running.lock().unwrap();
    sandbox.run(&BUILD).exits(0);
    assert!(sandbox.path(staged).exists());
}

#[cfg(target_os = "linux")]
#[test]
fn checks_names_as_windows_would_unpack_them() {
    let sandbox = tree();
    sandbox.write("tree/A.json", "1").write("tree/nul.txt", "");
    sandbox.run(&BUILD).exits(0).reports("case-collision").reports("reserved-name");
    sandbox.write("tree/..\\up.txt", "").run(&BUILD).exits(2).reports("unsafe-path");
}
