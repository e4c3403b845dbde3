//! Folds the inflections of a word into one key. The key need not be a word.

/// Their stems would be other words, such as `not`.
const WHOLE: [&str; 15] = [
    "here", "none", "news", "this", "string", "thing", "sed", "alias", "unless", "used", "pipe", "times", "theme",
    "site", "hate",
];

/// Hyphens count as spaces, so `read-only` is `read only`.
pub fn key(text: &str) -> String {
    let lowered = text.to_lowercase().replace(['\'', '’'], "");
    lowered.split([' ', '-']).filter(|word| !word.is_empty()).map(stem).collect::<Vec<_>>().join(" ")
}

fn stem(word: &str) -> String {
    if !word.is_ascii() || word.len() <= 3 || WHOLE.contains(&word) {
        return word.to_owned();
    }
    if let Some(start) = word.strip_suffix("ies").or(word.strip_suffix("ied")).filter(|start| start.len() > 1) {
        return format!("{start}y");
    }
    let is_plural = word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us");
    let mut stem = if is_plural { &word[..word.len() - 1] } else { word };
    if stem == "note" || WHOLE.contains(&stem) {
        return stem.to_owned();
    }
    if let Some(start) = stem.strip_suffix("ing").or(stem.strip_suffix("ed")).filter(|start| start.len() > 2) {
        let is_doubled = matches!(start.as_bytes(), [_, _, .., a, b] if a == b && !b"lsfz".contains(a));
        stem = if is_doubled { &start[..start.len() - 1] } else { start };
    }
    stem.strip_suffix('e').filter(|start| start.len() > 2).unwrap_or(stem).to_owned()
}
