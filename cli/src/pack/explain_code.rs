//! `packmill explain`, given the code of a block, an item or an entity.

use std::io::{self, Write};

use anstyle::Style;
use packmill::pack::{CodeHistory, Pack};
use packmill::{Code, Location};

use super::events::{edits, shown};
use crate::console::{Answer, Console, Outcome, count, printable};

/// Whether a name that is no file of the pack may be a code.
pub fn may_be_code(name: &str, pack: &Pack, error: &packmill::Error) -> bool {
    let is_unknown = error.diagnostics().iter().all(|problem| problem.code == Code::UnknownAsset);
    is_unknown && pack.game.is_some() && !name.contains(['/', '\\']) && !name.ends_with(".json")
}

/// With a `pointer`, only what concerns that value of the finished document is told.
pub fn run(pack: &Pack, code: &str, pointer: Option<&str>, console: &mut Console) -> Outcome {
    let histories = pack.registry()?.explain(code, pointer);
    for (at, history) in histories.iter().enumerate() {
        if console.reports_as_json() {
            json(console, history)?;
        } else {
            console.out.write_all(if at > 0 { b"\n" } else { b"" })?;
            text(console, history)?;
        }
    }
    Ok(if histories.iter().any(|history| history.class.is_some()) { Answer::Yes } else { Answer::No })
}

fn json(console: &mut Console, history: &CodeHistory) -> io::Result<()> {
    console.json_line(history)?;
    history.states.iter().try_for_each(|state| console.json_line(state))?;
    history.choices.iter().try_for_each(|choice| console.json_line(choice))?;
    history.events.iter().try_for_each(|event| console.json_line(event))?;
    history.reasons.iter().try_for_each(|reason| console.json_line(reason))
}

fn text(console: &mut Console, history: &CodeHistory) -> io::Result<()> {
    let bold = console.style(Style::new().bold());
    let dim = console.style(Style::new().dimmed());
    let written_by = |mod_id: &str, location: &Location| {
        let place = format!("{mod_id}: {}:{}", location.file, location.line.unwrap_or(1));
        format!("{dim}{}{dim:#}", printable(&place))
    };
    let code = printable(&history.code);
    let Some(class) = history.class else {
        writeln!(console.out, "{bold}{code}{bold:#} is no block, item or entity")?;
        for reason in &history.reasons {
            writeln!(console.out, "  {}", printable(&reason.message))?;
            if let (Some(mod_id), Some(location)) = (&reason.mod_id, &reason.location) {
                writeln!(console.out, "    {}", written_by(mod_id, location))?;
            }
        }
        return Ok(());
    };
    writeln!(console.out, "{bold}{class} {code}{bold:#}")?;
    let (Some(asset), Some(mod_id)) = (&history.asset, &history.mod_id) else {
        return writeln!(console.out, "  is built into the game");
    };
    writeln!(console.out, "  comes from {}", printable(&format!("{mod_id}: {asset}")))?;
    for parent in &history.parents {
        writeln!(console.out, "  which inherits from {}", printable(parent))?;
    }
    if !history.states.is_empty() {
        writeln!(console.out, "\n{bold}Variant groups{bold:#}")?;
    }
    for state in &history.states {
        let part = format!("{} = {}", state.group, state.state);
        writeln!(console.out, "  {}  {}", printable(&part), written_by(&state.mod_id, &state.location))?;
    }
    if !history.choices.is_empty() {
        writeln!(console.out, "\n{bold}ByType{bold:#}")?;
    }
    let (listed, hidden): (Vec<_>, Vec<_>) =
        history.choices.iter().partition(|one| one.key.is_some() || console.verbose);
    for choice in listed {
        let why = choice.key.as_ref().map_or("no key matches".to_owned(), |key| format!("by `{key}`"));
        writeln!(console.out, "  {} = {}", printable(&choice.pointer), shown(console, &choice.value))?;
        writeln!(console.out, "    {}  {}", printable(&why), written_by(&choice.mod_id, &choice.location))?;
    }
    if !hidden.is_empty() {
        writeln!(console.out, "  In {}, no key matches; -v shows where.", count(hidden.len(), "other table"))?;
    }
    writeln!(console.out, "\n{bold}Patches{bold:#}")?;
    edits(console, &history.events)?;
    if history.value.is_some() {
        writeln!(console.out, "\n{bold}In the end:{bold:#} {}", shown(console, &history.value))?;
    }
    Ok(())
}
