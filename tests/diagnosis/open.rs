//! `check --open`, with a script in place of the browser.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{PACK, yak_pack};
use crate::support::{Run, Sandbox};

/// A script that copies the page that it is given to `shown.html`.
fn browser(sandbox: &Sandbox) -> PathBuf {
    let (name, script) = if cfg!(windows) {
        ("browser.bat", "@copy %1 part\r\n@ren part shown.html\r\n")
    } else {
        ("browser", "#!/bin/sh\ncp \"$1\" part && mv part shown.html\n")
    };
    let path = sandbox.write(name, script).path(name);
    #[cfg(unix)]
    std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    path
}

fn open(sandbox: &Sandbox, browser: PathBuf, args: &[&str]) -> Run {
    // A yes waits in the pipe, for a question that must not come.
    let yes = std::fs::File::open(sandbox.write("yes", "y\n").path("yes")).unwrap();
    let mut command = sandbox.command(&[&["check", "--open"], args].concat());
    command.env("TMPDIR", sandbox.path("")).env("TMP", sandbox.path(""));
    Run::of(command.env("BROWSER", browser).env_remove("CI").stdin(yes))
}

#[test]
fn the_browser_gets_the_report_and_a_pipe_is_not_offered_fixes() {
    let sandbox = yak_pack(&[&["replace /Size 2"]]);
    let run = open(&sandbox, browser(&sandbox), &PACK).exits(1).prints("1 error").prints("opening in your browser");
    assert!(!run.stdout.contains("[y/N]") && !sandbox.path("mods/packmill-fixes.zip").exists());
    let start = Instant::now();
    while !sandbox.path("shown.html").exists() && start.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(sandbox.read("shown.html").contains("path-not-found"));
    sandbox.run(&[&["fix"], &PACK[..]].concat()).exits(0).prints("packmill-fixes.zip");
}

#[test]
fn without_a_browser_it_says_where_the_report_is() {
    let sandbox = yak_pack(&[&["replace /size 2"]]);
    let args = [&PACK[..], &["--report", "kept.html"]].concat();
    open(&sandbox, sandbox.path("no-browser"), &args)
        .exits(0)
        .prints("No browser could be started")
        .prints("kept.html");
    assert!(sandbox.read("kept.html").contains("<html"));
}

#[test]
fn a_pipe_is_not_asked_for_the_game() {
    let sandbox = yak_pack(&[&[]]);
    let run = open(&sandbox, sandbox.path("no-browser"), &["mods"]).exits(2).reports("no-game");
    assert!(!run.stdout.contains("press Enter"));
}
