//! From a request to a run. The engine decides what happens next; its caller owns the terminal, the model and the clock.

mod cause;
mod context;
mod conversation;
mod follow_up;
mod forecast;
mod grounding;
mod own_shell;
mod promise;
mod prompt;
mod reply;
mod script;
mod secrets;
mod sources;
mod technique;
mod vetting;
mod words;

pub use context::{Context, Machine, current_folder, find_program};
pub use conversation::{Action, Confidence, Conversation, Decision, Ending, Review, Setup, Sharing, Source};
pub use follow_up::{Thread, asks_to_fix, asks_to_undo, asks_why_it_failed, refers_back};
pub use forecast::{Failure, Forecast, Foresight};
pub use own_shell::{Caller, ends_in_shell_state};
pub use promise::Promise;
pub use prompt::{Style, reversal};
pub use reply::AnswerStream;
pub use script::as_one_command;
pub use sources::sources_for;
pub use technique::{Technique, Techniques};
