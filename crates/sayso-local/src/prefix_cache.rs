//! The model's state after the fixed start of the prompt, kept on disk so that a cold start need not compute it again.

use std::fs;
use std::path::{Path, PathBuf};

use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::token::LlamaToken;

pub(crate) fn path(cache_folder: &Path) -> PathBuf {
    cache_folder.join("prefix.state")
}

/// One file for the model used last. It is only a cache, so any failure just means computing the prefix.
pub(crate) struct PrefixCache {
    path: PathBuf,
    /// Saved before the tokens, because llama.cpp would accept the state of any model of the same shape.
    stamp: [LlamaToken; 2],
    saved: Vec<LlamaToken>,
}

impl PrefixCache {
    /// `identity` differs between model files and between builds of sayso.
    pub fn new(cache_folder: &Path, identity: u64) -> Self {
        let stamp = [identity as i32, (identity >> 32) as i32].map(LlamaToken);
        Self { path: path(cache_folder), stamp, saved: Vec::new() }
    }

    /// Returns the tokens whose state the context now holds.
    pub fn load(&mut self, context: &mut LlamaContext<'_>) -> Vec<LlamaToken> {
        let loaded = self.path.is_file().then(|| context.state_seq_load_file(&self.path, 0, context.n_ctx() as usize));
        match loaded.and_then(Result::ok).as_ref().and_then(|(tokens, _)| tokens.strip_prefix(&self.stamp)) {
            Some(tokens) => self.saved = tokens.to_vec(),
            None => context.clear_kv_cache(),
        }
        self.saved.clone()
    }

    pub fn holds(&self, tokens: &[LlamaToken]) -> bool {
        self.saved == tokens
    }

    /// The context must hold the state of exactly `tokens`.
    pub fn save(&mut self, context: &LlamaContext<'_>, tokens: &[LlamaToken]) {
        self.saved = tokens.to_vec();
        let draft = self.path.with_extension(format!("{}.partial", std::process::id()));
        let saved = self.path.parent().is_some_and(|folder| sayso_core::create_private_folder(folder).is_ok())
            && context.state_seq_save_file(&draft, 0, &[&self.stamp, tokens].concat()).is_ok()
            && fs::File::open(&draft)
                .and_then(|file| file.sync_all())
                .and_then(|()| fs::rename(&draft, &self.path))
                .is_ok();
        if !saved {
            let _ = fs::remove_file(draft);
        }
    }
}
