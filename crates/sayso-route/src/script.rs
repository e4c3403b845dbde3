//! What can be told about text from its writing system, where the word lists do not reach.

/// Letters, with the combining marks that Indic scripts, Thai and decomposed accents put inside a word.
pub fn is_letter(c: char) -> bool {
    c.is_alphabetic() || matches!(c, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{eff}' | '\u{200c}')
}

/// How many characters are of scripts in which a whole sentence can be one token.
pub fn unspaced_length(text: &str) -> usize {
    let unspaced = |c: &char| {
        matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
            || matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
    };
    text.chars().filter(unspaced).count()
}

/// Whether a token in such a script has a particle or a verb that a file's name would not.
pub fn has_sentence_marker(text: &str) -> bool {
    let markers = include_str!("../data/markers.txt").lines().filter(|line| !line.starts_with('#'));
    unspaced_length(text) > 0 && markers.flat_map(str::split_whitespace).any(|marker| text.contains(marker))
}
