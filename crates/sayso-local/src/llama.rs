//! Starting llama.cpp: whether this CPU can run it, and what it says when it fails.

use std::ffi::{CStr, c_char, c_void};
use std::sync::{Mutex, OnceLock, PoisonError};

use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_sys_2 as sys;
use sayso_core::{Cancel, Error, Result};

/// The first error that llama.cpp logged since the last look. Later ones only say that it gave up.
static FIRST_ERROR: Mutex<Option<String>> = Mutex::new(None);

static ABORT_ON: Mutex<Vec<Cancel>> = Mutex::new(Vec::new());

// These return whether llama.cpp was compiled with an instruction set, and use none themselves.
#[cfg(target_arch = "x86_64")]
unsafe extern "C" {
    safe fn ggml_cpu_has_avx() -> i32;
    safe fn ggml_cpu_has_avx2() -> i32;
    safe fn ggml_cpu_has_avx_vnni() -> i32;
    safe fn ggml_cpu_has_avx512() -> i32;
    safe fn ggml_cpu_has_avx512_bf16() -> i32;
    safe fn ggml_cpu_has_avx512_vbmi() -> i32;
    safe fn ggml_cpu_has_avx512_vnni() -> i32;
    safe fn ggml_cpu_has_bmi2() -> i32;
    safe fn ggml_cpu_has_f16c() -> i32;
    safe fn ggml_cpu_has_fma() -> i32;
}

/// Each instruction set that llama.cpp was compiled with, and whether this CPU has it.
#[cfg(target_arch = "x86_64")]
fn instruction_sets() -> Vec<(&'static str, bool)> {
    use std::is_x86_feature_detected as has;
    let avx512 = has!("avx512f") && has!("avx512cd") && has!("avx512vl") && has!("avx512dq") && has!("avx512bw");
    let sets = [
        ("AVX", ggml_cpu_has_avx(), has!("avx")),
        ("AVX2", ggml_cpu_has_avx2(), has!("avx2")),
        ("BMI2", ggml_cpu_has_bmi2(), has!("bmi2")),
        ("F16C", ggml_cpu_has_f16c(), has!("f16c")),
        ("FMA", ggml_cpu_has_fma(), has!("fma")),
        ("AVX_VNNI", ggml_cpu_has_avx_vnni(), has!("avxvnni")),
        ("AVX512", ggml_cpu_has_avx512(), avx512),
        ("AVX512_BF16", ggml_cpu_has_avx512_bf16(), has!("avx512bf16")),
        ("AVX512_VBMI", ggml_cpu_has_avx512_vbmi(), has!("avx512vbmi")),
        ("AVX512_VNNI", ggml_cpu_has_avx512_vnni(), has!("avx512vnni")),
    ];
    sets.into_iter().filter(|&(_, compiled, _)| compiled != 0).map(|(name, _, present)| (name, present)).collect()
}

#[cfg(not(target_arch = "x86_64"))]
fn instruction_sets() -> Vec<(&'static str, bool)> {
    // Every 64-bit ARM CPU has NEON.
    cfg!(target_arch = "aarch64").then_some(("NEON", true)).into_iter().collect()
}

pub fn check_cpu() -> Result<()> {
    let missing: Vec<_> =
        instruction_sets().into_iter().filter(|(_, present)| !present).map(|(name, _)| name).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let switches: Vec<_> = missing.iter().map(|name| format!("GGML_{name}=OFF")).collect();
    Err(Error::failed(format!("this CPU lacks {}, which the on-device model was built to use", missing.join(", ")))
        .hint(format!("use a server with `--provider custom`, or build sayso afresh with `{}`", switches.join(" "))))
}

/// What inference runs on, such as `CPU (AVX AVX2 FMA)`.
pub fn backend_name() -> String {
    let metal = cfg!(any(feature = "metal", all(target_os = "macos", target_arch = "aarch64")));
    let gpus = [("CUDA, ", cfg!(feature = "cuda")), ("Vulkan, ", cfg!(feature = "vulkan")), ("Metal, ", metal)];
    let gpus: String = gpus.into_iter().filter(|(_, built)| *built).map(|(name, _)| name).collect();
    let sets: Vec<_> = instruction_sets().into_iter().map(|(name, _)| name).collect();
    format!("{gpus}CPU ({})", sets.join(" "))
}

pub(crate) fn backend() -> Result<&'static LlamaBackend> {
    static BACKEND: OnceLock<LlamaBackend> = OnceLock::new();
    check_cpu()?;
    Ok(BACKEND.get_or_init(|| {
        // SAFETY: the callback is a plain function and uses no user data.
        unsafe { sys::llama_log_set(Some(keep_first_error), std::ptr::null_mut()) };
        LlamaBackend::init().expect("only this function starts llama.cpp")
    }))
}

/// From now on a computation ends as soon as one of these is set, even in the middle of a batch.
pub(crate) fn abort_on(cancels: &[Cancel]) {
    *ABORT_ON.lock().unwrap_or_else(PoisonError::into_inner) = cancels.to_vec();
}

pub(crate) fn is_aborted() -> bool {
    ABORT_ON.lock().is_ok_and(|cancels| cancels.iter().any(|cancel| cancel.check().is_err()))
}

/// The default parameters, with the callback behind [`abort_on`], for which the wrapper has no setter.
pub(crate) fn abortable_parameters() -> LlamaContextParams {
    extern "C" fn callback(_: *mut c_void) -> bool {
        is_aborted()
    }
    // SAFETY: in the pinned version the wrapper's only field is the C struct, and the compiler checks their sizes.
    unsafe {
        let parameters =
            sys::llama_context_params { abort_callback: Some(callback), ..sys::llama_context_default_params() };
        std::mem::transmute::<sys::llama_context_params, LlamaContextParams>(parameters)
    }
}

/// An error for `work` with llama.cpp's own words, since its return values say only that something failed.
pub(crate) fn failure(work: &str, returned: impl std::fmt::Display) -> Error {
    let logged = FIRST_ERROR.lock().ok().and_then(|mut first| first.take());
    Error::failed(format!("cannot {work}: {}", logged.unwrap_or_else(|| returned.to_string())))
}

unsafe extern "C" fn keep_first_error(level: sys::ggml_log_level, text: *const c_char, _: *mut c_void) {
    if let (sys::GGML_LOG_LEVEL_ERROR, Ok(mut first)) = (level, FIRST_ERROR.lock()) {
        // SAFETY: llama.cpp passes a terminated string that lives until this call returns.
        let line = unsafe { CStr::from_ptr(text) }.to_string_lossy();
        let without_function_name = line.split_once(": ").map_or(&*line, |(_, rest)| rest);
        first.get_or_insert_with(|| without_function_name.trim().to_owned());
    }
}
