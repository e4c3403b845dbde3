//! What the views that redraw themselves are made of: keys, a line editor, styled rows, and a place on the screen.

mod editor;
mod input;
mod row;
mod screen;

pub use editor::Editor;
pub use input::Input;
pub use row::{Row, pack, wrap};
pub use screen::{Frame, Screen};
