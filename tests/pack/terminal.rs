//! Manners towards terminals and pipes.

use std::process::Stdio;

use super::{PACK, build, stick_pack};
use crate::support::{Run, Sandbox};

const FAILING: &str = "{ file: 'game:itemtypes/stick', op: 'remove', path: '/\\u001b[2J' },";

#[test]
fn a_long_list_takes_about_a_screen() {
    let absent = "{ file: 'gone:itemtypes/x', path: '/a', value: 1 },";
    let run = build(&stick_pack(&format!("[\n{}]", format!("{FAILING}\n{absent}\n").repeat(300))), &[]).exits(0);
    assert!(run.stderr.lines().count() < 30, "{}", run.stderr);
    run.reports("300 in a: 300 path-not-found")
        .reports("300 because the mod `gone` is not in the pack")
        .prints("600 failed");
}

#[test]
fn colour_is_optional_and_never_comes_from_a_mod() {
    let sandbox = stick_pack(&format!("[{FAILING}]"));
    let arguments = [&["build", "--out", "out"], &PACK[..]].concat();
    let coloured = Run::of(sandbox.command(&arguments).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"));
    assert!(coloured.stderr.contains('\x1b') && !coloured.stderr.contains("\x1b[2J"));
    let plain = Run::of(sandbox.command(&arguments).env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1"));
    assert!(!plain.stderr.contains('\x1b'));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = stick_pack("[]");
    sandbox.write("big.json", format!("[{}]", "1,".repeat(20_000)));
    let mut child =
        sandbox.command(&["query", "$[*]", "big.json"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_mods_text_stays_text_in_dot() {
    let sandbox = stick_pack("[]");
    sandbox.write("mods/a/modinfo.json", r#"{ type: 1, name: 'a', modid: 'a"]; evil [\\' }"#);
    sandbox.run(&[&["plan", "--format", "dot"], &PACK[..]].concat()).exits(0).prints(r#"label="a\"]; evil [\\\n"#);
}

#[test]
fn a_closed_pipe_does_not_hide_a_failure() {
    let sandbox = stick_pack(&format!("[{}]", FAILING.repeat(500)));
    for command in [&["check"][..], &["check", "--format", "json"], &["build", "--strict", "--out", "out"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Run::of(sandbox.command(&[command, &PACK[..]].concat()).stdout(writer)).exits(1);
    }
}

#[test]
#[cfg(feature = "arrow")]
fn the_text_of_help() {
    let help = Run::of(Sandbox::new().command(&["--help"]).env_remove("COLUMNS")).exits(0);
    insta::assert_snapshot!("help", help.stdout);
}
