//! A scratch folder to run packmill in, and the recorded cases.

use std::fs;
use std::io::{Seek, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;
use serde_json::Value;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}

/// Runs `check` on each case of `corpora/cases/<suite>.jsonl`, in a folder that holds the case's `files`.
///
/// The cases run in parallel, and every one that fails is named.
pub fn each_case(suite: &str, check: impl Fn(&Value, &Sandbox) + Sync) {
    let text = fs::read_to_string(repository().join(format!("corpora/cases/{suite}.jsonl"))).unwrap();
    assert!(!text.is_empty());
    let failure = |line: &str| {
        let case: Value = serde_json::from_str(line).unwrap();
        let run = || {
            let sandbox = Sandbox::new();
            for (name, text) in case["files"].as_object().into_iter().flatten() {
                sandbox.write(name, text.as_str().unwrap());
            }
            check(&case, &sandbox);
        };
        let panic = catch_unwind(AssertUnwindSafe(run)).err()?;
        let reason = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        Some(format!("case {}: {}", case["name"], reason.unwrap_or_default()))
    };
    let failures: Vec<_> = text.par_lines().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} of the {suite} cases failed:\n{}", failures.len(), failures.join("\n"));
}

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The binary, set to run in this folder and to find no installed game.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_packmill"));
        command.args(args).current_dir(self.0.path()).env_remove("XDG_CONFIG_HOME").env_remove("CLICOLOR_FORCE");
        command.env("VINTAGE_STORY", self.path("no-game")).env("VINTAGE_STORY_DATA", self.path("no-data"));
        command.env("HOME", self.0.path()).env("APPDATA", self.0.path());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.run_with_input(args, b"")
    }

    pub fn run_with_input(&self, args: &[&str], input: &[u8]) -> Run {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
        Run::of(self.command(args).stdin(stdin))
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} on stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn reports(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} on stderr:\n{}\nstdout:\n{}", self.stderr, self.stdout);
        self
    }

    /// Stdout as JSON lines.
    pub fn rows(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
