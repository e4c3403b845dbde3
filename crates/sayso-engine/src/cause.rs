//! Why a command failed, in one line taken from its own output.

use sayso_core::text;

use crate::words::WORDS;

/// An error further up than this more likely belongs to work that went on afterwards.
const LINES_SEARCHED: usize = 40;

pub fn cause_of_failure(status: i32, output: &str) -> String {
    let mut lines: Vec<&str> =
        output.lines().rev().map(str::trim).filter(|line| !line.is_empty()).take(LINES_SEARCHED).collect();
    // Python prints its error last, after the code that led to it. Most tools print it first, then sum up.
    if !output.contains("Traceback (most recent call last)") {
        lines.reverse();
    }
    let last = output.lines().rev().map(str::trim).find(|line| !line.is_empty());
    let line = lines.into_iter().find(|line| WORDS.error_marks.occurs_in(line));
    match (line, status) {
        (Some(line), _) => line,
        (None, 137) => "it was killed, perhaps for lack of memory",
        (None, 139) => "it crashed with a segmentation fault",
        (None, _) => last.unwrap_or("it printed no error"),
    }
    .to_owned()
}

/// A cause is cut only for showing, after redaction has seen all of it.
pub fn shorten(cause: &str) -> String {
    text::clip(cause, 200)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_that_names_the_error_is_chosen() {
        for (status, output, cause) in [
            (
                2,
                "ls: unrecognized option '--x'\nTry 'ls --help' for more information.\n",
                "ls: unrecognized option '--x'",
            ),
            (2, "cc a.c\na.c:1: error: expected ';'\nmake: *** [a] Error 1\n", "a.c:1: error: expected ';'"),
            (1, "Traceback (most recent call last):\n  raise_error()\nKeyError: 'x'\n", "KeyError: 'x'"),
            (3, "working\nno luck\n\n", "no luck"),
            (137, "working\n", "it was killed, perhaps for lack of memory"),
            (1, "", "it printed no error"),
        ] {
            assert_eq!(cause_of_failure(status, output), cause);
        }
    }
}
