//! Talks to the C# program in `newtonsoft/`: one JSON line each way.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

pub struct Newtonsoft {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Newtonsoft {
    pub fn start(program: &str, arguments: &[&str]) -> Result<Self> {
        let process = Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = process.with_context(|| format!("cannot start {program}"))?;
        let replies = BufReader::new(process.stdout.take().context("no pipe from Newtonsoft")?);
        Ok(Self { process, replies })
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: serde_json::Value) -> Result<T> {
        let requests = self.process.stdin.as_mut().context("no pipe to Newtonsoft")?;
        requests.write_all(format!("{request}\n").as_bytes())?;
        let mut reply = String::new();
        self.replies.read_line(&mut reply)?;
        serde_json::from_str(&reply).context("the Newtonsoft program gave no usable reply")
    }
}

impl Drop for Newtonsoft {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}
