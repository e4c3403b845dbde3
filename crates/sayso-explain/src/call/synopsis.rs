//! The names of a program's operands, where its synopsis leaves no doubt about them.

const MAX_SYNOPSIS_BYTES: usize = 2000;

/// Empty when the synopsis has several forms that differ, or alternatives.
pub fn operands(synopsis: &str, name: &str) -> Vec<String> {
    if synopsis.len() > MAX_SYNOPSIS_BYTES || name.is_empty() {
        return Vec::new();
    }
    let text = format!(" {} ", synopsis.replace('\n', " "));
    let start = format!(" {name} ");
    let mut forms: Vec<_> = text.split(&start).skip(1).map(placeholders).collect();
    // A form without operands, such as the one for `--help`, competes with none.
    forms.retain(|form| form.as_ref().is_none_or(|names| !names.is_empty()));
    forms.dedup();
    if forms.len() == 1 { forms.pop().flatten().unwrap_or_default() } else { Vec::new() }
}

fn placeholders(form: &str) -> Option<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    let mut last_was_kept = false;
    for group in groups(form) {
        let inside = group.trim_start_matches(['[', '<', '{', '(', ' ']);
        let is_flags =
            inside.starts_with('-') || ["option", "flags"].iter().any(|word| inside.to_lowercase().contains(word));
        if group.starts_with('-') && !group.starts_with("--") || !is_flags && group.contains('|') {
            return None;
        }
        let words = inside.split(['[', ']', '<', '>', '{', '}', '(', ')', ' ', '.']).filter(|word| !word.is_empty());
        let before = names.len();
        names.extend(words.filter(|_| !is_flags).map(String::from));
        last_was_kept = names.len() > before || (last_was_kept && !is_flags);
        if let Some(last) =
            names.last_mut().filter(|last| last_was_kept && group.contains("...") && !last.ends_with('.'))
        {
            last.push_str("...");
        }
    }
    let is_name = |name: &String| name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    names.iter().all(is_name).then_some(names)
}

/// Splits at the blanks outside brackets.
fn groups(form: &str) -> impl Iterator<Item = &str> {
    let mut open = 0_usize;
    let is_gap = move |c: char| {
        open = (open + usize::from("[<{(".contains(c))).saturating_sub(usize::from("]>})".contains(c)));
        c == ' ' && open == 0
    };
    form.split(is_gap).filter(|group| !group.is_empty())
}
