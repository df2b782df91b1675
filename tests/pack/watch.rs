//! `--watch`

use std::fs::{self, File};
use std::process::Child;
use std::time::{Duration, Instant};

use super::{STICK, set_size, stick_pack};
use crate::support::Sandbox;

const PATCH: &str = "mods/a/assets/a/patches/p.json";
/// Only a watch that is stuck takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watch<'s> {
    sandbox: &'s Sandbox,
    child: Child,
    read: usize,
}

impl<'s> Watch<'s> {
    fn start(sandbox: &'s Sandbox, command: &[&str]) -> Self {
        sandbox.write("packmill.ini", "game = game\nmods = mods\nout = out");
        let log = File::create(sandbox.path("log")).unwrap();
        let child = sandbox
            .command(&[command, &["--watch"]].concat())
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        Self { sandbox, child, read: 0 }
    }

    /// Waits for the end of a run that says `text`.
    fn says(&mut self, text: &str) {
        let start = Instant::now();
        loop {
            let log = self.sandbox.read("log");
            let said = log[self.read..].find(text).map(|at| self.read + at);
            if let Some(end) = said.and_then(|at| Some(at + log[at..].find("Watching")?)) {
                return self.read = end;
            }
            assert!(start.elapsed() < PATIENCE, "no {text:?} in {}", &log[self.read..]);
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_build_survives_half_saved_files_and_says_what_is_new_or_mended() {
    let sandbox = stick_pack(&set_size(2));
    let mut watch = Watch::start(&sandbox, &["build"]);
    watch.says("1 file written");
    sandbox.write(PATCH, &set_size(3)[..30]);
    watch.says("1 new problem since the last run, 0 mended");
    sandbox.write(PATCH, set_size(3));
    watch.says("mended[syntax]: a: ");
    assert_eq!(sandbox.json(STICK)["size"], 3);

    sandbox.write("packmill.ini", "game = game\nmo");
    watch.says("bad-manifest");
    sandbox.write("new/a/modinfo.json", super::modinfo("a")).write("new/a/assets/a/patches/p.json", set_size(4));
    fs::rename(sandbox.path("mods"), sandbox.path("old")).unwrap();
    fs::rename(sandbox.path("new"), sandbox.path("mods")).unwrap();
    sandbox.write("packmill.ini", "game = game\nmods = mods\nout = out");
    watch.says("1 file written");
    sandbox.write(PATCH, set_size(5));
    watch.says("1 file written");
    assert_eq!(sandbox.json(STICK)["size"], 5);
}

#[test]
fn a_check_shows_only_what_is_new() {
    let sandbox = stick_pack(&set_size(2));
    let mut watch = Watch::start(&sandbox, &["check"]);
    watch.says("0 errors");
    sandbox.write("mods/b/modinfo.json", super::modinfo("b")).write("mods/b/assets/b/patches/p.json", set_size(3));
    watch.says("warning[overwritten]");
    sandbox.write(PATCH, set_size(3));
    watch.says("0 new problems since the last run, 1 mended");
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_followed_even_if_the_link_is_new() {
    let sandbox = stick_pack(&set_size(2));
    let mut watch = Watch::start(&sandbox, &["build"]);
    watch.says("1 file written");
    sandbox.write("elsewhere/q.json", set_size(3));
    std::os::unix::fs::symlink(sandbox.path("elsewhere/q.json"), sandbox.path(&PATCH.replace("p.json", "q.json")))
        .unwrap();
    watch.says("1 file written");
    sandbox.write("elsewhere/q.json", set_size(4));
    watch.says("1 file written");
    assert_eq!(sandbox.json(STICK)["size"], 4);
}

#[test]
fn its_own_report_does_not_start_it_again() {
    let sandbox = stick_pack(&set_size(2));
    let mut watch = Watch::start(&sandbox, &["check", "--report", "mods/report.html"]);
    watch.says("0 errors");
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(sandbox.read("log").matches("Watching").count(), 1);
    sandbox.write(PATCH, set_size(3));
    watch.says("0 new problems");
}

#[test]
fn a_librarys_saved_settings_are_followed() {
    let sandbox = stick_pack("[]");
    let definition = r#"{"version": 1, "settings": {"integer": {"SIZE": {"default": 2}}},
        "patches": {"integer": {"game:itemtypes/stick.json": {"size": "SIZE"}}}}"#;
    sandbox.write("mods/a/assets/a/config/configlib-patches.json", definition);
    sandbox.write("mods/configlib/modinfo.json", super::modinfo("configlib")).write("data/Mods/.keep", "");
    let mut watch = Watch::start(&sandbox, &["build", "--data", "data"]);
    watch.says("1 file written");
    for size in [7, 8] {
        sandbox.write("data/ModConfig/a.yaml", format!("version: 1\nSIZE: {size}\n"));
        watch.says("1 file written");
        assert_eq!(sandbox.json(STICK)["size"], size);
    }
}
