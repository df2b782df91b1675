//! `packmill init`

use std::fs;
use std::path::PathBuf;

use packmill::AtomicFile;
use packmill::Code;
use packmill::pack::Manifest;

use crate::console::{Answer, Console, Failure, Outcome, printable};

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
    fs::create_dir_all(folder.join("mods")).map_err(|error| {
        Failure::new(Code::Io, format!("cannot write {name}: {error}"), "check the folder's permissions")
    })?;
    AtomicFile::write_new(&path, Manifest::TEMPLATE.as_bytes())?;
    console.result(&format!("Wrote {name}. Put your mods into `mods` beside it, then run `packmill build` there."))?;
    Ok(Answer::Yes)
}
