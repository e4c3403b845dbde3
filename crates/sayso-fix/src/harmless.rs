//! Statuses that report no failure.

use crate::case::Case;
use crate::causes::has_pasted_marks;
use crate::{Failed, data};

/// 128 plus SIGINT, SIGPIPE, and SIGTSTP by its numbers on macOS and on Linux.
const INTERRUPTED: [i32; 4] = [130, 141, 146, 148];

/// True for success, Ctrl+C, Ctrl+Z, a closed pipe, a test that said no, and sayso's own invocation.
pub fn is_nothing_wrong(failed: &Failed) -> bool {
    is_harmless(&Case::new(failed))
}

pub fn is_harmless(case: &Case) -> bool {
    let status = case.failed.status;
    let first_word = case.command.split_whitespace().next().unwrap_or_default();
    status.is_some_and(|status| status == 0 || INTERRUPTED.contains(&status))
        || first_word.rsplit('/').next() == Some("sayso")
        || case.parts().next_back().is_some_and(|part| part.program() == "sayso")
        || (status == Some(1) && has_answered_no(case))
}

fn has_answered_no(case: &Case) -> bool {
    let Some(last) = case.calls.last() else { return false };
    // `[[ … ]]` has no words.
    let is_question = (last.words.is_empty() && last.is_tested)
        || case.parts().next_back().is_some_and(|part| {
            part.is_listed("questions") || (part.starts_with("git") && part.has("--quiet --exit-code --is-ancestor"))
        });
    // What a comparison prints is the files' own text, which may well speak of errors.
    let is_complaint = |line: &str| {
        let speaker = line.split_once(": ").map_or("", |(speaker, _)| speaker);
        let is_from_line = data::is_listed("shells", speaker) || case.parts().any(|part| part.program() == speaker);
        (is_from_line && !line.contains(": no ")) || line.starts_with("fatal: ")
    };
    // In `cd scr && grep x y`, the status may be that of `cd`.
    let may_be_skipped = last.is_conditional && case.is_blind;
    is_question && !may_be_skipped && !has_pasted_marks(case) && !case.output.text.lines().any(is_complaint)
}
