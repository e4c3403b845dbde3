//! The header of a GGUF file, version 3: named values, then the name, shape, type and place of each tensor.

/// Tensor data starts at multiples of this.
pub const ALIGNMENT: usize = 32;

pub enum Value<'a> {
    U32(u32),
    F32(f32),
    Bool(bool),
    Text(&'a str),
    Texts(&'a [String]),
    I32s(&'a [i32]),
}

pub struct TensorInfo<'a> {
    pub name: &'a str,
    /// Outermost dimension first, as safetensors has it. GGUF stores the reverse.
    pub shape: &'a [usize],
    pub ggml_type: u32,
    pub bytes: usize,
}

const U32: u32 = 4;
const I32: u32 = 5;
const F32: u32 = 6;
const BOOL: u32 = 7;
const TEXT: u32 = 8;
const ARRAY: u32 = 9;

/// The header, padded to where the first tensor's data starts.
pub fn header(values: &[(&str, Value<'_>)], tensors: &[TensorInfo<'_>]) -> Vec<u8> {
    let mut out = Writer(b"GGUF".to_vec());
    out.u32(3).size(tensors.len()).size(values.len());
    for (key, value) in values {
        out.text(key).value(value);
    }
    let mut offset = 0;
    for tensor in tensors {
        out.text(tensor.name).u32(tensor.shape.len() as u32);
        tensor.shape.iter().rev().fold(&mut out, |out, &dimension| out.size(dimension));
        out.u32(tensor.ggml_type).size(offset);
        offset += tensor.bytes.next_multiple_of(ALIGNMENT);
    }
    out.0.resize(out.0.len().next_multiple_of(ALIGNMENT), 0);
    out.0
}

struct Writer(Vec<u8>);

impl Writer {
    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    fn u32(&mut self, number: u32) -> &mut Self {
        self.bytes(&number.to_le_bytes())
    }

    fn size(&mut self, size: usize) -> &mut Self {
        self.bytes(&(size as u64).to_le_bytes())
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.size(text.len()).bytes(text.as_bytes())
    }

    fn value(&mut self, value: &Value<'_>) -> &mut Self {
        match *value {
            Value::U32(number) => self.u32(U32).u32(number),
            Value::F32(number) => self.u32(F32).u32(number.to_bits()),
            Value::Bool(switch) => self.u32(BOOL).bytes(&[switch.into()]),
            Value::Text(text) => self.u32(TEXT).text(text),
            Value::Texts(texts) => {
                texts.iter().fold(self.u32(ARRAY).u32(TEXT).size(texts.len()), |out, text| out.text(text))
            }
            Value::I32s(numbers) => numbers
                .iter()
                .fold(self.u32(ARRAY).u32(I32).size(numbers.len()), |out, number| out.bytes(&number.to_le_bytes())),
        }
    }
}
