//! A start without a command: by a double click, or with a folder or a zip dropped on the program.

use std::ffi::OsString;
use std::path::Path;

use clap::Command;

use crate::pack::has_a_person;

/// The arguments that such a start stands for. Elsewhere than on Windows, no arguments mean a call for help.
pub fn arguments(given: &[OsString], commands: &Command) -> Option<Vec<OsString>> {
    let (program, dropped) = given.split_first()?;
    let is_dropped = |argument: &OsString| Path::new(argument).exists() && commands.find_subcommand(argument).is_none();
    if !has_a_person() || !dropped.iter().all(is_dropped) || (dropped.is_empty() && !cfg!(windows)) {
        return None;
    }
    let mut arguments = vec![program.clone(), "check".into(), "--open".into()];
    match dropped {
        [one] => arguments.push(one.clone()),
        several => arguments.extend(several.iter().flat_map(|path| ["--mods".into(), path.clone()])),
    }
    Some(arguments)
}

/// The window closes when the program ends.
pub fn wait_for_a_key() {
    let terminal = terminal::Term::stdout();
    // If the terminal has gone, there is nothing to wait for.
    let _ = terminal.write_line("\nPress any key to close. In a terminal, `packmill --help` lists all that it can do.");
    let _ = terminal.read_key();
}
