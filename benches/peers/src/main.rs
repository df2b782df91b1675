//! Side-by-side measurements on one core. See `README.md` in this package.

mod corpus;
mod crosscheck;
mod jpath;
#[path = "../../../engine/src/edit/jpath/tests/generate.rs"]
mod jpath_generate;
#[path = "../../../engine/src/json/tests/generate.rs"]
mod json_generate;
mod newtonsoft;
mod parse;
mod parsers;

use anyhow::{Result, bail};

use crate::newtonsoft::Newtonsoft;

/// As in packmill's own binary. It helps the peers most, since they allocate more.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const USAGE: &str = "usage: peers parse FOLDER RUNS
       peers jpath FOLDER RUNS NEWTONSOFT_COMMAND...
       peers crosscheck COUNT NEWTONSOFT_COMMAND...";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["parse", folder, runs] => parse::measure(&corpus::load(folder)?, runs.parse()?),
        ["jpath", folder, runs, program, arguments @ ..] => {
            jpath::measure(&corpus::load(folder)?, runs.parse()?, Newtonsoft::start(program, arguments)?)
        }
        ["crosscheck", count, program, arguments @ ..] => {
            crosscheck::run(count.parse()?, Newtonsoft::start(program, arguments)?)
        }
        _ => bail!(USAGE),
    }
}

/// Prints one result line.
fn report(work: &str, engine: &str, seconds: &[f64], files: &[&corpus::File]) {
    let bytes: usize = files.iter().map(|file| file.bytes.len()).sum();
    println!("{}", serde_json::json!({ "work": work, "engine": engine, "seconds": seconds, "bytes": bytes }));
}
