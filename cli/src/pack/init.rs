//! `packmill init`

use std::fs;
use std::path::{Path, PathBuf};

use packmill::AtomicFile;
use packmill::Code;
use packmill::pack::Manifest;

use crate::console::{Answer, Console, Failure, Outcome, printable};

const MODS_LINE: &str = "\nmods = mods\n";

#[derive(clap::Args)]
pub struct Args {
    /// The pack's folder [default: this one]
    folder: Option<PathBuf>,
}

pub fn run(args: &Args, console: &mut Console) -> Outcome {
    let folder = args.folder.clone().unwrap_or_default();
    let path = folder.join(Manifest::FILE_NAME);
    let name = printable(&path.to_string_lossy()).into_owned();
    if path.exists() {
        return Err(Failure::new(Code::Io, format!("{name} is there already"), "edit it, or delete it first"));
    }
    let (line, next) = match source_line(&Path::new(".").join(&folder)) {
        Some(line) => (line, "Run `packmill check` there"),
        None => {
            fs::create_dir_all(folder.join("mods")).map_err(|error| {
                Failure::new(Code::Io, format!("cannot write {name}: {error}"), "check the folder's permissions")
            })?;
            (MODS_LINE, "Put your mods into `mods` beside it, then run `packmill build` there")
        }
    };
    AtomicFile::write_new(&path, Manifest::TEMPLATE.replace(MODS_LINE, line).as_bytes())?;
    console.result(&format!("Wrote {name}. {next}."))?;
    Ok(Answer::Yes)
}

/// What takes the place of [`MODS_LINE`] in a folder that has its mods already: a data folder, or a mod.
fn source_line(folder: &Path) -> Option<&'static str> {
    if Manifest::load(folder).is_ok_and(|found| found.pack.data.as_deref() == Some(folder)) {
        Some("\n;mods = mods\n\n; This folder is the data folder.\ndata = .\n")
    } else {
        folder.join("modinfo.json").is_file().then_some("\n;mods = mods\n")
    }
}
