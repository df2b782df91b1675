//! The floor of a build: the same folder listings, reads and writes, with no work between them.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Parser;
use packmill::internals::pack::inputs_of_last_build;
use packmill::pack::{BuildOptions, Manifest};
use rayon::prelude::*;

type Fallible<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;
/// Folders to list, files to read, and files to write with their sizes.
type Trace = (Vec<PathBuf>, Vec<PathBuf>, Vec<(PathBuf, usize)>);

#[derive(Parser)]
enum Command {
    /// Builds the pack of a manifest into a new folder, and notes its I/O in a trace file
    Record { manifest: PathBuf, out: PathBuf, trace: PathBuf },
    /// Does the I/O of a trace, writing into a new folder
    Replay { trace: PathBuf, out: PathBuf },
}

fn main() -> Fallible {
    match Command::parse() {
        Command::Record { manifest, out, trace } => {
            Ok(fs::write(trace, serde_json::to_vec(&record(&manifest, &out)?)?)?)
        }
        Command::Replay { trace, out } => Ok(replay(&serde_json::from_slice(&fs::read(trace)?)?, &out)?),
    }
}

fn record(manifest: &Path, out: &Path) -> Fallible<Trace> {
    Manifest::load(manifest)?.pack.build(out, &BuildOptions::default())?;
    let mut inputs = inputs_of_last_build(out)?;
    inputs.sort();
    inputs.dedup();
    let (folders, files) = inputs.into_iter().filter(|path| path.exists()).partition(|path| path.is_dir());
    let (mut outputs, mut pending) = (Vec::new(), vec![PathBuf::from("assets")]);
    while let Some(path) = pending.pop() {
        match fs::read_dir(out.join(&path)) {
            Ok(entries) => pending.extend(entries.flatten().map(|entry| path.join(entry.file_name()))),
            Err(_) => outputs.push((path.clone(), fs::metadata(out.join(path))?.len().try_into()?)),
        }
    }
    Ok((folders, files, outputs))
}

fn replay((folders, files, outputs): &Trace, out: &Path) -> io::Result<()> {
    folders.par_iter().try_for_each(|folder| fs::read_dir(folder)?.try_for_each(|entry| entry.map(drop)))?;
    files.par_iter().try_for_each_init(Vec::new, |buffer, path| {
        let mut file = File::open(path)?;
        let size = file.metadata()?.len() as usize;
        buffer.resize(size.max(buffer.len()), 0);
        file.read_exact(&mut buffer[..size])
    })?;
    let content = vec![b' '; outputs.iter().map(|&(_, size)| size).max().unwrap_or(0)];
    outputs.par_iter().try_for_each(|(path, size)| {
        let path = out.join(path);
        let write = || fs::write(&path, &content[..*size]);
        write().or_else(|_| fs::create_dir_all(path.parent().unwrap_or(out)).and_then(|()| write()))
    })
}
