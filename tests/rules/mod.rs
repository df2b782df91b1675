//! `route` and `retag`.

mod apply;
mod cases;
mod route;
mod tags;

use crate::support::{Run, Sandbox};

const FILES: &str = "root/Engine/Plugins/P/SourcePatch";

/// A plugin `P` with this config and these files, each of which holds its own name.
fn plugin(ini: &str, files: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{FILES}/Crysknife.ini"), ini);
    for file in files {
        sandbox.write(&format!("{FILES}/{file}"), file);
    }
    sandbox
}

fn route(sandbox: &Sandbox, options: &[&str]) -> Run {
    sandbox.run(&[&["route", "root/Engine/Plugins/P", "--engine", "root/Engine"], options].concat())
}
