//! What the user sees and answers. Data goes to stdout, messages to stderr, and questions to the terminal itself.

mod attention;
pub mod card;
pub mod changes;
pub mod choices;
pub mod clipboard;
mod escape;
pub mod explanation;
pub mod history;
pub mod json;
pub mod live;
mod look;
mod markdown;
pub mod outlook;
mod output;
mod pager;
pub mod panel;
pub mod prompt;
mod review;
pub mod snapshot;
mod status_line;
mod table;
mod terminal;
pub mod undo;
mod waiting;

pub use attention::Attention;
pub use escape::{escape, escape_line};
pub use look::{Look, Tone};
pub use markdown::Markdown;
pub use output::Output;
pub use review::{Choice, Extras, review};
pub use status_line::StatusLine;
pub use table::table;
pub use terminal::Terminal;
pub use waiting::{Waited, Waiting};
