//! Conditions whose words mean something else in some settings.

use super::{Condition, MEMBERS, OWNER};
use crate::sentence::Sentence;

/// `nouns` has the start of each noun for files.
pub fn allows(sentence: &Sentence, it: &Condition, nouns: &[usize]) -> bool {
    match (it.find, it.group) {
        (MEMBERS, _) => is_plural_noun(sentence, it),
        (OWNER, _) => is_before_noun(sentence, it),
        // "A subfolder of docs" says where that lies, and not where the files are.
        (_, "root") => {
            !(sentence.is(it.start, "'of")
                && sentence.follows(it.start, "'subfolder|'subdirectory")
                && !sentence.says("'each|'every|'any"))
        }
        // "The docs folder" is that one, and not the folders in it.
        ("-type d", _) if sentence.is(it.start, "'folder|'directory|'dir") => !sentence
            .values("folder")
            .iter()
            .any(|name| name.end == it.start && sentence.follows(name.start, "'the|'my")),
        // A year with no word before it must stand before a noun, as in "the 2025 invoices".
        (_, "dated") => sentence.is(it.start, "_glue|'during|'dated|'taken") || nouns.contains(&it.end),
        // A part of a name is what "called" means only where nothing has that whole name.
        (_, "name-like") => {
            let mut parts = it.slots.iter().flat_map(|(_, value)| &value.items).map(|part| part.to_lowercase());
            !parts.any(|part| sentence.ground.seen().any(|seen| seen.name() == part))
        }
        (_, "content") => is_held(sentence, it),
        _ => true,
    }
}

fn is_plural_noun(sentence: &Sentence, it: &Condition) -> bool {
    let word = &sentence.tokens[it.start];
    let is_place =
        sentence.follows(it.start, "_glue|_marker|_under") && !sentence.follows(it.start, "=which-of|=many-of|=any-of");
    it.end == it.start + 1 && !word.key.is_empty() && word.text.ends_with('s') && !is_place
}

fn is_before_noun(sentence: &Sentence, it: &Condition) -> bool {
    let starts_kind = |at: usize| sentence.values("kinds").iter().any(|kind| kind.start == at);
    let is_name = it.end == it.start + 1 && !sentence.is_common(it.start) && sentence.follows(it.start, "'the|'my");
    is_name && (sentence.is(it.end, "'files") || starts_kind(it.end)) && !starts_kind(it.start)
}

/// Whether the last word is a text that the files hold.
fn is_held(sentence: &Sentence, it: &Condition) -> bool {
    let (word, is_short) = (&sentence.tokens[it.end - 1], it.end == it.start + 2);
    // "Copy them with rsync".
    let is_means = sentence.is(it.start, "'with")
        && is_short
        && !word.is_distinctive(it.end - 1)
        && !sentence.is(it.end, "=in|=inside");
    // "I have paid", "have been handed in" and "have a metrics.json".
    let is_other = sentence.is(it.start, "'have|'has|'had|'having")
        && (sentence.follows(it.start, "'i|'we") || (!is_short && sentence.is(it.end - 2, "_link|'a|'an")));
    // "With no matching jpg" speaks of another file.
    let is_partner =
        sentence.is(it.start, "'matching") && sentence.values("kinds").iter().any(|kind| kind.end == it.end);
    let is_tag =
        word.text.len() > 3 && word.text.chars().all(|c| c.is_ascii_uppercase()) && sentence.is(it.end - 1, "_tag");
    // "With 777" may be their permissions.
    let is_mode = sentence.is(it.start, "'with") && sentence.values("mode").iter().any(|mode| mode.end == it.end);
    word.is_quoted || is_tag || !(is_means || is_other || is_partner || is_mode)
}
