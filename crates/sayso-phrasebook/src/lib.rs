//! Answers common requests with no model, and finds the nearest examples for a model when it cannot.
//!
//! ```text
//! request -> tokens -> concepts and values (grounded in the folder) -> matches -> filled commands
//! ```

mod answer;
mod book;
mod compile;
mod context;
mod derived;
mod fill;
mod ground;
mod matcher;
mod nearest;
mod parts;
mod place;
mod query;
pub mod quote;
mod reading;
mod redundant;
mod rewording;
mod selection;
mod sentence;
mod tokens;
mod values;

pub use answer::Answer;
pub use book::Phrasebook;
pub use compile::source;
pub use ground::real_path;
pub use ground::shape::Shape;
pub use nearest::Example;
pub use place::{Place, Tools};
pub use reading::{NamedPath, Reading};
