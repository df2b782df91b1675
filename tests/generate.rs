//! Shell completions and the manual.

use crate::support::Sandbox;

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "elvish", "fish", "PowerShell", "zsh"] {
        Sandbox::new().run(&["completions", shell]).exits(0).prints("retag").prints("world-config");
    }
    Sandbox::new().run(&["completions", "cmd"]).exits(2).reports("powershell");
}

#[test]
fn the_manual_has_a_page_for_each_command() {
    let sandbox = Sandbox::new();
    let index = sandbox.run(&["manual"]).exits(0).prints(".TH packmill 1").prints(r"packmill\-build(1)");
    sandbox.run(&["manual", "--out", "man/man1"]).exits(0);
    assert_eq!(sandbox.read("man/man1/packmill.1"), index.stdout);
    assert!(sandbox.read("man/man1/packmill-build.1").contains(r"\-\-strict"));
    sandbox.run(&["manual", "--out", "man/man1/packmill.1"]).exits(2).reports("cannot write to");
}
