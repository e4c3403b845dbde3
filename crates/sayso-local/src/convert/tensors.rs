//! The weights of a Llama-shaped model: their GGUF names, the order of their rows, and their quantization.

use llama_cpp_sys_2 as sys;
use safetensors::{Dtype, SafeTensors};
use sayso_core::{Context, Error, Result};

use super::Config;
use super::gguf::TensorInfo;
use crate::catalogue::Quantization;

const LAYER_PARTS: [(&str, &str); 9] = [
    ("input_layernorm", "attn_norm"),
    ("self_attn.q_proj", "attn_q"),
    ("self_attn.k_proj", "attn_k"),
    ("self_attn.v_proj", "attn_v"),
    ("self_attn.o_proj", "attn_output"),
    ("post_attention_layernorm", "ffn_norm"),
    ("mlp.gate_proj", "ffn_gate"),
    ("mlp.up_proj", "ffn_up"),
    ("mlp.down_proj", "ffn_down"),
];

pub struct Tensor<'a> {
    name: String,
    shape: Vec<usize>,
    /// BF16 numbers.
    source: &'a [u8],
    ggml_type: sys::ggml_type,
    /// Set for the query and key weights, whose rows are reordered within each head.
    heads: Option<usize>,
}

/// There is no output tensor: llama.cpp then uses the embeddings, to which this model's output is tied.
pub fn list<'a>(file: &SafeTensors<'a>, config: &Config, quantization: Quantization) -> Result<Vec<Tensor<'a>>> {
    let find = |from: &str, to: &str, needs_more_bits: bool, heads| {
        let view = file.tensor(&format!("model.{from}.weight")).cannot("read the weights")?;
        if view.dtype() != Dtype::BF16 {
            return Err(Error::failed(format!("cannot convert `{from}`: its numbers are not BF16")));
        }
        let ggml_type = match quantization {
            _ if view.shape().len() == 1 => sys::GGML_TYPE_F32,
            Quantization::Q8 => sys::GGML_TYPE_Q8_0,
            Quantization::Q4KMedium if needs_more_bits => sys::GGML_TYPE_Q6_K,
            Quantization::Q4KMedium => sys::GGML_TYPE_Q4_K,
        };
        Ok(Tensor { name: format!("{to}.weight"), shape: view.shape().to_vec(), source: view.data(), ggml_type, heads })
    };
    let mut tensors = vec![find("embed_tokens", "token_embd", true, None)?, find("norm", "output_norm", false, None)?];
    let layers = config.num_hidden_layers;
    for layer in 0..layers {
        // llama.cpp's Q4_K_M favours the first and last eighth of the layers, and every third one between.
        let favoured = layer < layers / 8 || layer >= 7 * layers / 8 || (layer - layers / 8) % 3 == 2;
        for (from, to) in LAYER_PARTS {
            let heads = match to {
                "attn_q" => Some(config.num_attention_heads as usize),
                "attn_k" => Some(config.num_key_value_heads as usize),
                _ => None,
            };
            let needs_more_bits = favoured && matches!(to, "attn_v" | "ffn_down");
            tensors.push(find(
                &format!("layers.{layer}.{from}"),
                &format!("blk.{layer}.{to}"),
                needs_more_bits,
                heads,
            )?);
        }
    }
    Ok(tensors)
}

impl Tensor<'_> {
    pub fn info(&self) -> TensorInfo<'_> {
        TensorInfo {
            name: &self.name,
            shape: &self.shape,
            ggml_type: self.ggml_type,
            bytes: self.rows() * self.row_bytes(),
        }
    }

    pub fn quantize(&self) -> Vec<u8> {
        let mut data = vec![0; self.rows() * self.row_bytes()];
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let share = self.rows().div_ceil(threads);
        std::thread::scope(|scope| {
            for (part, rows) in data.chunks_mut(share * self.row_bytes()).enumerate() {
                scope.spawn(move || {
                    for (row, out) in (part * share..).zip(rows.chunks_mut(self.row_bytes())) {
                        self.quantize_row(row, out);
                    }
                });
            }
        });
        data
    }

    fn quantize_row(&self, row: usize, out: &mut [u8]) {
        let width = self.width();
        let (halves, _) = self.source[self.source_row(row) * width * 2..][..width * 2].as_chunks::<2>();
        let numbers: Vec<f32> =
            halves.iter().map(|&half| f32::from_bits(u32::from(u16::from_le_bytes(half)) << 16)).collect();
        // SAFETY: `numbers` holds one row, and `out` has the size that ggml gives for one row of this type.
        unsafe {
            sys::ggml_quantize_chunk(
                self.ggml_type,
                numbers.as_ptr(),
                out.as_mut_ptr().cast(),
                0,
                1,
                width as i64,
                std::ptr::null(),
            );
        }
    }

    /// Rotary positions pair row `i` of a head with row `i + half` in the source, and with its neighbour in GGUF.
    fn source_row(&self, row: usize) -> usize {
        let Some(heads) = self.heads else { return row };
        let head_rows = self.rows() / heads;
        let within = row % head_rows;
        row - within + within / 2 + (within % 2) * (head_rows / 2)
    }

    fn width(&self) -> usize {
        self.shape.last().copied().unwrap_or(1)
    }

    fn rows(&self) -> usize {
        self.shape.iter().product::<usize>() / self.width()
    }

    fn row_bytes(&self) -> usize {
        // SAFETY: a calculation on a valid type, with no pointers.
        unsafe { sys::ggml_row_size(self.ggml_type, self.width() as i64) }
    }
}
