//! Turns SmolLM2's safetensors into a quantized GGUF file in one pass, with no full-size file between them.

mod gguf;
mod tensors;
mod vocabulary;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use gguf::Value;
use llama_cpp_sys_2 as sys;
use safetensors::SafeTensors;
use sayso_core::{Cancel, Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use vocabulary::{TokenizerFile, Vocabulary};

use crate::catalogue::Quantization;

const CHAT_TEMPLATE: &str = "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}\
    {% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";

#[derive(Deserialize)]
struct Config {
    bos_token_id: u32,
    eos_token_id: u32,
    hidden_size: u32,
    intermediate_size: u32,
    max_position_embeddings: u32,
    num_attention_heads: u32,
    num_hidden_layers: u32,
    num_key_value_heads: u32,
    rms_norm_eps: f32,
    rope_theta: f32,
}

/// Converts the checked files in `folder`, and returns the new file's path there.
pub(crate) fn smollm2(
    folder: &Path,
    name: &str,
    quantization: Quantization,
    cancel: &Cancel,
    progress: &mut dyn FnMut(u64, u64),
) -> Result<PathBuf> {
    let config: Config = read_json(&folder.join("config.json"))?;
    let vocabulary = read_json::<TokenizerFile>(&folder.join("tokenizer.json"))?.into();
    let source = File::open(folder.join("model.safetensors")).cannot("read the weights")?;
    // SAFETY: the folder is private and locked, so nothing changes the file while it is mapped.
    let source = unsafe { memmap2::Mmap::map(&source) }.cannot("read the weights")?;
    let tensors = tensors::list(&SafeTensors::deserialize(&source).cannot("read the weights")?, &config, quantization)?;
    let infos: Vec<_> = tensors.iter().map(tensors::Tensor::info).collect();

    let path = folder.join("converted");
    let work = format!("write `{}`", path.display());
    let mut file = File::create(&path).cannot(&work)?;
    file.write_all(&gguf::header(&metadata(name, &config, &vocabulary, quantization), &infos)).cannot(&work)?;
    let all = infos.iter().map(|info| info.bytes as u64).sum();
    let mut done = 0;
    for tensor in &tensors {
        cancel.check()?;
        progress(done, all);
        let mut data = tensor.quantize();
        done += data.len() as u64;
        data.resize(data.len().next_multiple_of(gguf::ALIGNMENT), 0);
        file.write_all(&data).cannot(&work)?;
    }
    file.sync_all().cannot(&work)?;
    vocabulary::check_against_reference(&path)?;
    Ok(path)
}

fn metadata<'a>(
    name: &'a str,
    config: &Config,
    vocabulary: &'a Vocabulary,
    quantization: Quantization,
) -> Vec<(&'static str, Value<'a>)> {
    let file_type = match quantization {
        Quantization::Q4KMedium => sys::LLAMA_FTYPE_MOSTLY_Q4_K_M,
        Quantization::Q8 => sys::LLAMA_FTYPE_MOSTLY_Q8_0,
    };
    vec![
        ("general.architecture", Value::Text("llama")),
        ("general.name", Value::Text(name)),
        ("general.file_type", Value::U32(file_type)),
        ("general.quantization_version", Value::U32(2)),
        ("llama.block_count", Value::U32(config.num_hidden_layers)),
        ("llama.context_length", Value::U32(config.max_position_embeddings)),
        ("llama.embedding_length", Value::U32(config.hidden_size)),
        ("llama.feed_forward_length", Value::U32(config.intermediate_size)),
        ("llama.attention.head_count", Value::U32(config.num_attention_heads)),
        ("llama.attention.head_count_kv", Value::U32(config.num_key_value_heads)),
        ("llama.attention.layer_norm_rms_epsilon", Value::F32(config.rms_norm_eps)),
        ("llama.rope.freq_base", Value::F32(config.rope_theta)),
        ("llama.rope.dimension_count", Value::U32(config.hidden_size / config.num_attention_heads)),
        ("tokenizer.ggml.model", Value::Text("gpt2")),
        ("tokenizer.ggml.pre", Value::Text("smollm")),
        ("tokenizer.ggml.tokens", Value::Texts(&vocabulary.tokens)),
        ("tokenizer.ggml.token_type", Value::I32s(&vocabulary.types)),
        ("tokenizer.ggml.merges", Value::Texts(&vocabulary.merges)),
        ("tokenizer.ggml.bos_token_id", Value::U32(config.bos_token_id)),
        ("tokenizer.ggml.eos_token_id", Value::U32(config.eos_token_id)),
        ("tokenizer.ggml.add_bos_token", Value::Bool(false)),
        ("tokenizer.chat_template", Value::Text(CHAT_TEMPLATE)),
    ]
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let work = format!("read `{}`", path.display());
    serde_json::from_slice(&std::fs::read(path).cannot(&work)?).cannot(&work)
}
