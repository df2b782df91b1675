//! The top of `--help`, with the commands grouped by who needs them.

use std::fmt::Write;

use clap::{Command, Subcommand};

use crate::{cards, generate, pack, rules};

const START: &str = "New here? Run `packmill check`, and then `packmill fix`. `packmill COMMAND --help` has examples.";

fn group<S: Subcommand>(title: &str, top: &Command, text: &mut String) {
    let heading = top.get_styles().get_header();
    let name = top.get_styles().get_literal();
    let _ = writeln!(text, "{heading}{title}:{heading:#}");
    for command in S::augment_subcommands(Command::new("")).get_subcommands() {
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        let _ = writeln!(text, "  {name}{:<12}{name:#} {about}", command.get_name());
    }
    text.push('\n');
}

pub fn grouped(top: Command) -> Command {
    let mut text = String::new();
    group::<pack::Command>("Modpacks and servers", &top, &mut text);
    group::<cards::Command>("Card bots and their configs", &top, &mut text);
    group::<rules::Command>("Routing rules", &top, &mut text);
    group::<generate::Command>("Setting up", &top, &mut text);
    let heading = top.get_styles().get_header();
    let options = format!("{heading}Options:{heading:#}\n{{options}}");
    top.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{text}{options}\n\n{START}\n"))
}
