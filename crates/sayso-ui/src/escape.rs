//! Makes text from models, files and commands safe to draw: nothing in it can move the cursor, hide, or reorder.

use std::borrow::Cow;

/// Keeps line breaks and tabs.
pub fn escape(text: &str) -> Cow<'_, str> {
    escape_all_but(text, &['\n', '\t'])
}

pub fn escape_line(text: &str) -> Cow<'_, str> {
    escape_all_but(text, &[])
}

fn escape_all_but<'a>(text: &'a str, kept: &[char]) -> Cow<'a, str> {
    let is_unsafe = |character: char| (character.is_control() || is_invisible(character)) && !kept.contains(&character);
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let visible =
        |character: char| if is_unsafe(character) { character.escape_default().to_string() } else { character.into() };
    text.chars().map(visible).collect::<String>().into()
}

/// Direction marks, zero-width spaces, line separators and tag characters. Joiners stay, as some scripts need them.
fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}'
            | '\u{feff}' | '\u{e0000}'..='\u{e007f}'
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_visible_and_letters_stay() {
        assert_eq!(escape("a\x1b[2K\r\u{9b}\u{202e}报告\n\tb"), "a\\u{1b}[2K\\r\\u{9b}\\u{202e}报告\n\tb");
        assert_eq!(escape_line("a\nb"), "a\\nb");
    }
}
