//! Measures of text: sizes for people, and token counts for a model whose tokenizer is not at hand.

/// A number of bytes in decimal units, such as `1.1 GB`.
pub fn size(bytes: u64) -> String {
    let mut amount = bytes as f64;
    for unit in ["B", "kB", "MB", "GB"] {
        if amount < 999.5 {
            let decimals = usize::from(unit != "B" && amount < 9.95);
            return format!("{amount:.decimals$} {unit}");
        }
        amount /= 1000.0;
    }
    format!("{amount:.1} TB")
}

/// `1 file` or `2 files`.
pub fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

/// The first `characters` of `text`, with an ellipsis when there was more.
pub fn clip(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The longest start of `text` that likely fits in `tokens`.
pub fn prefix_within(text: &str, tokens: usize) -> &str {
    &text[..bytes_within(text.chars(), tokens)]
}

/// The longest end of `text` that likely fits in `tokens`.
pub fn suffix_within(text: &str, tokens: usize) -> &str {
    &text[text.len() - bytes_within(text.chars().rev(), tokens)..]
}

/// How many tokens `text` likely takes at most.
pub fn tokens(text: &str) -> usize {
    text.chars().map(thirds_of_a_token).sum::<usize>().div_ceil(3)
}

/// Errs towards too many tokens: small vocabularies spend one on each digit, mark and byte of a rare letter.
fn thirds_of_a_token(character: char) -> usize {
    if character.is_ascii_alphabetic() || character == ' ' { 1 } else { 3 * character.len_utf8() }
}

fn bytes_within(characters: impl Iterator<Item = char>, tokens: usize) -> usize {
    let mut thirds = 0;
    characters
        .take_while(|&character| {
            thirds += thirds_of_a_token(character);
            thirds <= tokens.saturating_mul(3)
        })
        .map(char::len_utf8)
        .sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn sizes_have_two_or_three_digits() {
        let sizes = [0, 999, 1000, 212_400_000, 999_600_000, 1_117_320_768].map(super::size);
        assert_eq!(sizes, ["0 B", "999 B", "1.0 kB", "212 MB", "1.0 GB", "1.1 GB"]);
    }
}
