//! What a request leaves out, as in "without node_modules, .git and the logs".

use crate::quote;
use crate::sentence::Sentence;
use crate::values::{Nature, Span, lists};

/// `skipped` gives patterns for names. `excludes` writes them for `tar`, `du` and `rsync`, `unzipped` for `zip -x`
/// and `pruned` for `tree -I`.
pub fn find(sentence: &Sentence, slot_type: &str) -> Vec<Span> {
    let mut singles = [sentence.values("kinds").to_vec(), sentence.values("glob").to_vec()].concat();
    for span in singles.clone().into_iter().filter(|span| sentence.is(span.end, "'files")) {
        singles.push(Span { end: span.end + 1, ..span });
    }
    singles.extend(sentence.values("path").iter().filter_map(|span| path(sentence, span)));
    singles.extend((0..sentence.tokens.len()).filter_map(|at| repeated(sentence, at)));
    singles.iter_mut().for_each(|span| span.value.forms.clear());
    let write = |mut span: Span| {
        let patterns = std::mem::take(&mut span.value.items);
        span.value.items = match slot_type {
            "excludes" => patterns.iter().map(|it| format!("--exclude={it}")).collect(),
            "unzipped" => patterns.iter().flat_map(|it| for_zip(sentence, it)).collect(),
            "pruned" => vec![patterns.join("|")],
            _ => patterns,
        };
        span.value.nature = if slot_type == "excludes" { Nature::Inert } else { Nature::Text };
        // Conditions of their own already take a single path or kind.
        let cost = span.cost + 2;
        Span { cost, ..span }
    };
    lists(sentence, singles, "and|or|'nor").into_iter().map(write).collect()
}

/// A name leaves out all that have it, so it must not stand for one path among several.
fn path(sentence: &Sentence, span: &Span) -> Option<Span> {
    let name = span.text().rsplit('/').next().filter(|name| !["", ".", ".."].contains(name))?;
    let (lowered, is_spelled) =
        (name.to_lowercase(), sentence.text(span.start, span.end).trim_end_matches('/').contains('/'));
    let is_shared = sentence.ground.seen().filter(|it| it.name() == lowered).count() > 1;
    let is_named = sentence.text(span.start, span.end).to_lowercase().contains(&lowered);
    let pattern = quote::within("glob", name).filter(|_| !is_shared || (is_named && !is_spelled))?;
    Some(Span { cost: span.cost.min(2), is_guess: !is_named, ..Span::new(span.start, span.end, pattern, Nature::Text) })
}

/// A name that several folders have, such as `node_modules`, is no path.
fn repeated(sentence: &Sentence, at: usize) -> Option<Span> {
    let name = sentence.tokens[at].text.trim_end_matches('/');
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c)) && !sentence.is_common(at);
    let lowered = name.to_lowercase();
    let is_repeated =
        is_plain && sentence.ground.seen().filter(|it| it.name() == lowered && it.path.ends_with(name)).count() > 1;
    let end = at + 1 + usize::from(sentence.is(at + 1, "folder"));
    is_repeated.then(|| Span { cost: 2, ..Span::new(at, end, name, Nature::Text) })
}

/// `zip` matches whole paths.
fn for_zip(sentence: &Sentence, pattern: &str) -> Vec<String> {
    let is_folder = sentence.ground.seen().any(|it| it.is_folder && it.name() == pattern.to_lowercase());
    let below = if is_folder { "/*" } else { "" };
    if pattern.starts_with('*') {
        vec![pattern.to_owned()]
    } else {
        vec![format!("{pattern}{below}"), format!("*/{pattern}{below}")]
    }
}
