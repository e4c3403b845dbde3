//! Generating a reply with llama.cpp, reusing as much of the last prompt's state as still matches.

use std::num::NonZeroU32;
use std::path::Path;
use std::time::Instant;

use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::params::LlamaModelParams;
use llama_cpp_2::model::{LlamaChatMessage, LlamaChatTemplate, LlamaModel};
use llama_cpp_2::token::LlamaToken;
use sayso_core::{Context, Error, ErrorKind, Finish, Message, Opening, Prompt, Reply, Result, Role, Usage};

use crate::draft;
use crate::llama::{abortable_parameters, backend, failure, is_aborted};
use crate::prefix_cache::PrefixCache;

const BATCH_TOKENS: usize = 512;
/// A prompt that leaves less room than this is too long.
const MIN_REPLY_TOKENS: usize = 256;
const MAX_AUTOMATIC_THREADS: usize = 8;

pub(crate) fn load(path: &Path) -> Result<LlamaModel> {
    let hint = "download it again after `sayso model remove NAME`, or choose another with `sayso model use NAME`";
    path.metadata().cannot(format_args!("read `{}`", path.display())).map_err(|error| error.hint(hint))?;
    LlamaModel::load_from_file(backend()?, path, &LlamaModelParams::default())
        .map_err(|error| failure(&format!("load `{}`", path.display()), error).hint(hint))
}

pub(crate) struct Session<'a> {
    model: &'a LlamaModel,
    context: LlamaContext<'a>,
    template: LlamaChatTemplate,
    /// The spellings of tokens such as the one that ends a turn.
    control_texts: Vec<String>,
    /// The tokens whose state the context holds.
    held: Vec<LlamaToken>,
    prefix_cache: PrefixCache,
}

impl<'a> Session<'a> {
    pub fn new(model: &'a LlamaModel, window_tokens: u32, threads: u32, mut prefix_cache: PrefixCache) -> Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_AUTOMATIC_THREADS);
        let threads = if threads == 0 { cores as i32 } else { threads as i32 };
        let parameters = abortable_parameters()
            .with_n_ctx(NonZeroU32::new(window_tokens.min(model.n_ctx_train())))
            .with_n_batch(BATCH_TOKENS as u32)
            .with_n_threads(threads)
            .with_n_threads_batch(threads);
        // On a CPU, flash attention makes generation slower.
        let parameters = match backend()?.supports_gpu_offload() {
            true => parameters,
            false => parameters.with_flash_attention_policy(llama_cpp_sys_2::LLAMA_FLASH_ATTN_TYPE_DISABLED),
        };
        let mut context = model.new_context(backend()?, parameters).map_err(|error| {
            failure("start the on-device model", error).hint("free some memory, or lower the setting `window_tokens`")
        })?;
        let template =
            model.chat_template(None).or_else(|_| LlamaChatTemplate::new("chatml")).cannot("read the chat template")?;
        let vocab = model.vocab();
        let control_texts = vocab
            .tokens()
            .filter(|&token| vocab.is_control(token))
            .filter_map(|token| Some(vocab.text(token)?.to_str().ok()?.to_owned()))
            .filter(|text| text.chars().count() > 1)
            .collect();
        let held = prefix_cache.load(&mut context);
        Ok(Self { model, context, template, control_texts, held, prefix_cache })
    }

    pub fn generate(&mut self, prompt: &Prompt, on_text: &mut dyn FnMut(&str)) -> Result<Reply> {
        let tokens = self.tokenize(&prompt.messages, Some(given_start(&prompt.opening)))?;
        let window = self.context.n_ctx() as usize;
        if tokens.len() + MIN_REPLY_TOKENS > window {
            let message = format!("the prompt has {} tokens, too many for a window of {window}", tokens.len());
            return Err(
                Error::new(ErrorKind::TooLong, message).hint("shorten it, or raise the setting `window_tokens`")
            );
        }
        let started = Instant::now();
        // The last token is always computed, since its output is where the reply starts.
        self.forget_after(shared_length(&self.held, &tokens[..tokens.len().saturating_sub(1)]));
        let cached_tokens = self.held.len();
        for batch in tokens[cached_tokens..].chunks(BATCH_TOKENS) {
            self.feed(batch, false)?;
        }
        let prompt_seconds = started.elapsed().as_secs_f64();

        let (text, finish) = self.write_reply(prompt, prompt.reply_tokens.min(window - tokens.len()), on_text)?;
        let usage = Usage {
            prompt_tokens: tokens.len() as u64,
            cached_tokens: cached_tokens as u64,
            reply_tokens: (self.held.len() - tokens.len()) as u64,
            prompt_seconds: Some(prompt_seconds),
            reply_seconds: Some(started.elapsed().as_secs_f64() - prompt_seconds),
        };
        Ok(Reply { text, finish, usage })
    }

    /// Saves the state of the prompt's fixed part if the disk lacks it. Called once the user has the reply.
    pub fn keep_prefix(&mut self, prompt: &Prompt) {
        let Some(fixed @ [_, ..]) = prompt.messages.get(..prompt.fixed_messages) else { return };
        let Ok(tokens) = self.tokenize(fixed, None) else { return };
        let length = shared_length(&self.held, &tokens);
        if !self.prefix_cache.holds(&tokens[..length]) {
            self.forget_after(length);
            self.prefix_cache.save(&self.context, &self.held);
        }
    }

    fn write_reply(
        &mut self,
        prompt: &Prompt,
        limit: usize,
        on_text: &mut dyn FnMut(&str),
    ) -> Result<(String, Finish)> {
        let vocab = self.model.vocab();
        // Their state cannot be wound back after a wrong guess.
        let may_draft = prompt.drafts && !self.model.is_recurrent() && !self.model.is_hybrid();
        let (start, mut sent) = (self.held.len(), 0);
        let mut bytes = given_start(&prompt.opening).as_bytes().to_vec();
        // The tokens up to `end` are certain, and those that are held beyond it are a guess. `row` is -1 for the last.
        let (mut end, mut row) = (start, -1);
        let finish = loop {
            let banned: &[String] = match &prompt.opening {
                Opening::Without(starts) if bytes.trim_ascii().is_empty() => starts,
                _ => &[],
            };
            let logits = if row < 0 { self.context.get_logits() } else { self.context.get_logits_ith(row) };
            let token = likeliest(logits, |token| {
                let piece = if banned.is_empty() { Vec::new() } else { vocab.token_to_piece(token, false, None) };
                let piece = piece.trim_ascii();
                // A model spells a banned word in smaller pieces, if it may.
                let leads_to = |start: &[u8]| piece.starts_with(start) || !piece.is_empty() && start.starts_with(piece);
                !banned.iter().any(|start| leads_to(start.as_bytes()))
            });
            if vocab.is_eog(token) {
                break Finish::Complete;
            }
            if end - start == limit || is_looping(&self.held[start..end]) {
                break Finish::CutOff;
            }
            bytes.extend(vocab.token_to_piece(token, false, None));
            // A token may end inside a character.
            if let Ok(piece) = str::from_utf8(&bytes[sent..]) {
                on_text(piece);
                sent = bytes.len();
            }
            if self.held.get(end) == Some(&token) {
                row += 1;
            } else {
                self.forget_after(end);
                let room = if may_draft { limit - (end - start) - 1 } else { 0 };
                let guess =
                    draft::continuation(&self.held, token).iter().take(room).take_while(|&&next| !vocab.is_eog(next));
                self.feed(&[token].into_iter().chain(guess.copied()).collect::<Vec<_>>(), true)?;
                row = 0;
            }
            end += 1;
        };
        self.forget_after(end);
        Ok((String::from_utf8_lossy(&bytes).into_owned(), finish))
    }

    /// With `predicts_each`, there is a row of logits for every token and not only for the last.
    fn feed(&mut self, tokens: &[LlamaToken], predicts_each: bool) -> Result<()> {
        let mut batch = LlamaBatch::new(tokens.len(), 1);
        for (index, &token) in tokens.iter().enumerate() {
            let (position, predicts) = ((self.held.len() + index) as i32, predicts_each || index + 1 == tokens.len());
            batch.add(token, position, &[0], predicts).cannot("run the on-device model")?;
        }
        if let Err(error) = self.context.decode(&mut batch) {
            self.forget_after(self.held.len());
            let failure = failure("run the on-device model", error);
            return Err(if is_aborted() { Error::interrupted() } else { failure });
        }
        self.held.extend(tokens);
        // A GPU back end does not ask during the batch.
        if is_aborted() { Err(Error::interrupted()) } else { Ok(()) }
    }

    fn forget_after(&mut self, length: usize) {
        // Recurrent models cannot drop only the end of their state.
        if self.context.kv_cache_seq_rm(0, Some(length as u32), None).is_ok() {
            self.held.truncate(length);
        } else {
            self.context.clear_kv_cache();
            self.held.clear();
        }
    }

    /// With `reply_start`, the model's own turn is opened and begins with that text.
    fn tokenize(&self, messages: &[Message], reply_start: Option<&str>) -> Result<Vec<LlamaToken>> {
        let chat: Result<Vec<_>> = messages.iter().map(|message| self.chat_message(message)).collect();
        let text = self.model.apply_chat_template(&self.template, &chat?, reply_start.is_some()).map_err(|_| {
            Error::failed("llama.cpp does not know this model's chat template")
                .hint("choose one from `sayso model list`")
        })?;
        Ok(self.model.vocab().tokenize((text + reply_start.unwrap_or_default()).as_bytes(), true, true))
    }

    /// Breaks the spelling of control tokens, so that piped text cannot end its turn and speak as the system.
    fn chat_message(&self, message: &Message) -> Result<LlamaChatMessage> {
        let mut content = message.content.replace('\0', " ");
        for control in &self.control_texts {
            if content.contains(control) {
                let (first, rest) = control.split_at(control.ceil_char_boundary(1));
                content = content.replace(control, &format!("{first} {rest}"));
            }
        }
        let role = match message.role {
            Role::System => "system",
            Role::User => "user",
            Role::Assistant => "assistant",
        };
        LlamaChatMessage::new(role.into(), content).cannot("build the prompt")
    }
}

fn shared_length(one: &[LlamaToken], other: &[LlamaToken]) -> usize {
    one.iter().zip(other).take_while(|(left, right)| left == right).count()
}

fn given_start(opening: &Opening) -> &str {
    if let Opening::With(start) = opening { start } else { "" }
}

/// `is_allowed` is asked only about tokens that beat all before them, which are few.
fn likeliest(logits: &[f32], is_allowed: impl Fn(LlamaToken) -> bool) -> LlamaToken {
    let mut best = (LlamaToken(0), f32::NEG_INFINITY);
    for (token, &logit) in (0..).map(LlamaToken).zip(logits) {
        if logit > best.1 && is_allowed(token) {
            best = (token, logit);
        }
    }
    best.0
}

/// Whether the reply ends in one stretch said at least four times, and for at least 48 tokens.
/// Greedy decoding never leaves such a loop.
fn is_looping(reply: &[LlamaToken]) -> bool {
    (1..=reply.len() / 4).any(|period| {
        let stretch = (4 * period).max(48);
        reply
            .len()
            .checked_sub(stretch)
            .is_some_and(|start| reply[start + period..] == reply[start..reply.len() - period])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_is_told_from_ordinary_repetition() {
        let looping = |period: i32, times: i32| {
            let reply: Vec<_> = (100..110).chain((0..period * times).map(|at| at % period)).map(LlamaToken).collect();
            is_looping(&reply)
        };
        assert!(looping(1, 48) && looping(7, 7) && looping(30, 4));
        assert!(!looping(1, 20) && !looping(7, 5) && !looping(30, 3) && !looping(500, 1));
    }
}
