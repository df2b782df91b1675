//! `packmill init`

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use packmill::Code;
use packmill::pack::Manifest;

use crate::Outcome;
use crate::console::{Answer, Console, Failure, printable};

#[derive(clap::Args)]
pub struct Args {
    /// The pack's folder [default: this one]
    folder: Option<PathBuf>,
}

pub fn run(args: &Args, console: &mut Console) -> Outcome {
    let folder = args.folder.clone().unwrap_or_default();
    let path = folder.join(Manifest::FILE_NAME);
    let name = printable(&path.to_string_lossy()).into_owned();
    let created = fs::create_dir_all(&folder).and_then(|()| File::create_new(&path));
    let written = created.and_then(|mut file| file.write_all(Manifest::TEMPLATE.as_bytes()));
    written.and_then(|()| fs::create_dir_all(folder.join("mods"))).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            Failure::new(Code::Io, format!("{name} is there already"), "edit it, or delete it first")
        }
        _ => Failure::new(Code::Io, format!("cannot write {name}: {error}"), "check the folder's permissions"),
    })?;
    console.result(&format!("Wrote {name}. Put your mods into `mods` beside it, then run `packmill build` there."))?;
    Ok(Answer::Yes)
}
