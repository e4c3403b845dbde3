//! Copying text with the desktop's own program, or else through the terminal, which also works over SSH.

use std::io::Write;
use std::process::{Command, Stdio};

use base64::Engine;
use sayso_engine::find_program;

use crate::Terminal;

/// The variable that shows the desktop to be there, the program, and its arguments.
const PROGRAMS: [(&str, &str, &[&str]); 5] = [
    ("WAYLAND_DISPLAY", "wl-copy", &[]),
    ("DISPLAY", "xclip", &["-selection", "clipboard"]),
    ("DISPLAY", "xsel", &["--clipboard", "--input"]),
    ("WSL_DISTRO_NAME", "clip.exe", &[]),
    ("HOME", "pbcopy", &[]),
];

/// Returns what to tell the user, since only some of the ways can be known to have worked.
pub fn copy(text: &str, terminal: Option<&Terminal>) -> &'static str {
    let mut available = PROGRAMS.into_iter().filter(|(variable, ..)| std::env::var_os(variable).is_some());
    if available.any(|(_, program, arguments)| pipe_into(program, arguments, text).is_some()) {
        return "copied";
    }
    match terminal.filter(|terminal| !terminal.look.plain) {
        Some(terminal) => {
            terminal.write(&format!("\x1b]52;c;{}\x07", base64::engine::general_purpose::STANDARD.encode(text)));
            "copied, if this terminal lets programs copy"
        }
        None => "not copied: there is no clipboard here",
    }
}

fn pipe_into(program: &str, arguments: &[&str], text: &str) -> Option<()> {
    // These programs stay behind to own the selection, and must not hold sayso's output open.
    let mut command = Command::new(find_program(program)?);
    let mut child =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    let written = child.stdin.take()?.write_all(text.as_bytes());
    (child.wait().ok()?.success() && written.is_ok()).then_some(())
}
