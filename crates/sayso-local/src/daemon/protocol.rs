//! What a terminal and the background process say to each other: one JSON value a line, one question a connection.
//!
//! Both ends are the same build, except that `Status` and `Stop` also go to the process of an older one.

use std::io::{self, Write};
use std::path::PathBuf;

use sayso_core::{Error, Prompt, Reply};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Question {
    Generate(Job),
    Status,
    Stop,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub setup: Setup,
    pub idle_seconds: u32,
    pub prompt: Prompt,
}

/// A job with another setup makes the process load the model anew.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub model: PathBuf,
    /// Changes with the model's file and with sayso's build.
    pub identity: u64,
    pub window_tokens: u32,
    pub threads: u32,
    pub cache_folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Loading,
    Text(String),
    Done(Result<Reply, Error>),
    Status(Status),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Status {
    pub pid: u32,
    pub model: Option<PathBuf>,
}

pub fn send(mut stream: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    stream.write_all(&line)
}
