//! The concepts that every feature is built from, with the errors and settings that they share.

mod cancel;
mod changes;
mod effects;
mod error;
mod folders;
mod model;
mod plan;
mod request;
mod run;
pub mod settings;
mod shell;
pub mod text;
mod verdict;

pub use cancel::Cancel;
pub use changes::{Aspect, Change, ChangeSet, Fate, FileKind, Texts, path_bytes};
pub use effects::{Beyond, Effects, Target, Touch, UserCommand};
pub use error::{Context, Error, ErrorKind, Result};
pub use folders::{Folders, create_private_folder, lock_folder, read_user_file, real_path, replace_file};
pub use model::{Finish, Message, Model, Opening, Progress, Prompt, Reply, Role, Usage};
pub use plan::{Plan, Site, Step};
pub use request::{Attachment, Exchange, Failed, Request, Wish};
pub use run::{Run, StepRun, Undo};
pub use settings::Settings;
pub use shell::Shell;
pub use verdict::{Access, Grant, Level, Mode, Reason, Verdict};
