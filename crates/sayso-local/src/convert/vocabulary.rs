//! SmolLM2's tokenizer in GGUF's terms, and the check that llama.cpp then splits text as the reference does.

use std::collections::HashMap;
use std::path::Path;

use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use sayso_core::{Context, Error, Result};
use serde::Deserialize;

use crate::llama::{backend, failure};

const NORMAL: i32 = 1;
const CONTROL: i32 = 3;

pub struct Vocabulary {
    pub tokens: Vec<String>,
    pub types: Vec<i32>,
    pub merges: Vec<String>,
}

#[derive(Deserialize)]
pub struct TokenizerFile {
    added_tokens: Vec<AddedToken>,
    model: Bpe,
}

#[derive(Deserialize)]
struct AddedToken {
    id: usize,
    special: bool,
}

#[derive(Deserialize)]
struct Bpe {
    vocab: HashMap<String, usize>,
    merges: Vec<String>,
}

impl From<TokenizerFile> for Vocabulary {
    fn from(file: TokenizerFile) -> Self {
        let mut by_id: Vec<_> = file.model.vocab.into_iter().collect();
        by_id.sort_by_key(|&(_, id)| id);
        let is_control = |id| file.added_tokens.iter().any(|added| added.id == id && added.special);
        let types = by_id.iter().map(|&(_, id)| if is_control(id) { CONTROL } else { NORMAL }).collect();
        Self { tokens: by_id.into_iter().map(|(token, _)| token).collect(), types, merges: file.model.merges }
    }
}

/// Compares with the ids that the `tokenizers` library gives; see `scripts/tokenizer-cases.py`.
pub fn check_against_reference(gguf: &Path) -> Result<()> {
    #[derive(Deserialize)]
    struct Case {
        text: String,
        ids: Vec<i32>,
    }
    let model = LlamaModel::load_from_file(backend()?, gguf, &LlamaModelParams::default().with_vocab_only(true))
        .map_err(|error| failure("load the converted model", error))?;
    for line in include_str!("../../data/smollm2-tokens.jsonl").lines() {
        let case: Case = serde_json::from_str(line).cannot("read the tokenizer's reference cases")?;
        let ids: Vec<i32> =
            model.vocab().tokenize(case.text.as_bytes(), true, true).iter().map(|token| token.0).collect();
        if ids != case.ids {
            return Err(Error::failed(format!(
                "the converted model splits {:?} into {ids:?}, not {:?}",
                case.text, case.ids
            ))
            .hint("this is a fault in sayso; choose another model from `sayso model list`"));
        }
    }
    Ok(())
}
