//! Finds what matters in output of any size, in bounded memory.

mod digest;
mod marks;
mod plain;
mod scanner;
mod search;

pub use digest::Digest;
pub use marks::Severity;
pub(crate) use plain::text as plain_text;
pub use scanner::Scanner;
