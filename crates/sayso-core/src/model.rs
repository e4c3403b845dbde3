//! The one interface to every language model.

use serde::{Deserialize, Serialize};

use crate::{Cancel, Result};

pub trait Model {
    /// `provider/model`.
    fn name(&self) -> String;

    /// Whether prompts stay inside sayso. Any other model gets redacted text, and output only after a yes.
    fn is_on_device(&self) -> bool;

    fn generate(&self, prompt: &Prompt, cancel: &Cancel, progress: &mut dyn FnMut(Progress<'_>)) -> Result<Reply>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress<'a> {
    /// The weights are being read, which makes this request slower than the next.
    Loading,
    /// The next piece of the reply.
    Text(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    pub content: String,
}

impl Message {
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        Self { role, content: content.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prompt {
    pub messages: Vec<Message>,
    /// How many of the first messages are the same for every request and hold nothing of the user's.
    pub fixed_messages: usize,
    /// A reply that is longer has lost its way. Models whose reasoning would count against this ignore it.
    pub reply_tokens: usize,
    pub opening: Opening,
    /// The reply may be guessed ahead from the messages, which changes only its speed.
    pub drafts: bool,
}

/// How a reply must start, for a model whose decoding sayso controls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Opening {
    Free,
    With(String),
    /// Its first token neither starts with one of these, nor is the start of one.
    Without(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Finish {
    Complete,
    /// A limit, a filter or a broken stream ended the reply.
    CutOff,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    pub finish: Finish,
    pub usage: Usage,
}

/// What a call cost, as far as the model tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// Cached tokens included.
    pub prompt_tokens: u64,
    pub cached_tokens: u64,
    pub reply_tokens: u64,
    pub prompt_seconds: Option<f64>,
    pub reply_seconds: Option<f64>,
}
