//! The parts of the manual that bear on a question, to give to a model with it.

use std::sync::Arc;

use sayso_core::Shell;
use sayso_core::text::clip;
use sayso_manual::{Manual, Page};

use crate::descriptions;
use crate::fitting::fitting_flags;
use crate::prose::is_flag;
use crate::table::WORDS;

const MAX_WORDS: usize = 300;
const MAX_PAGES: usize = 3;
pub const MAX_PASSAGE_CHARACTERS: usize = 400;

/// The name and the text of each page, with at most `max_bytes` of text in all. Where a program has no page, its
/// built-in description stands in.
pub fn passages(
    question: &str,
    manual: &Manual,
    is_installed: &dyn Fn(&str) -> bool,
    max_bytes: usize,
) -> Vec<(String, String)> {
    let written: Vec<_> = question.split_whitespace().take(MAX_WORDS).collect();
    let words: Vec<_> = written.iter().map(|word| bare(word)).collect();
    let (mut pages, mut at): (Vec<(String, Arc<Page>)>, _) = (Vec::new(), 0);
    while at < words.len() && pages.len() < MAX_PAGES {
        let found = is_named(&written, at, is_installed).then(|| page_at(&words[at..], manual)).flatten();
        at += found.as_ref().map_or(1, |(name, _)| name.split(' ').count());
        pages.extend(found.filter(|(name, _)| pages.iter().all(|(seen, _)| seen != name)));
    }
    let share = max_bytes / pages.len().max(1);
    let texts = pages.iter().map(|(name, page)| (name.replace(' ', "-"), text(name, page, &words, share)));
    texts.filter(|(_, text)| !text.is_empty()).collect()
}

fn bare(word: &str) -> &str {
    let word = word.trim_matches(|c: char| "`\"'()?,.:;!".contains(c));
    word.strip_suffix("'s").unwrap_or(word)
}

/// A name that is also an English word needs a sign that the program is meant.
fn is_named(written: &[&str], at: usize, is_installed: &dyn Fn(&str) -> bool) -> bool {
    let name = bare(written[at]);
    let is_name = name.starts_with(char::is_alphanumeric) && !name.contains('/');
    if !is_name || !(descriptions::find(name, Shell::Bash).is_some() || is_installed(name)) {
        return false;
    }
    let after = written.get(at + 1).map_or("", |word| bare(word));
    let before = |distance| at.checked_sub(distance).map_or("", |earlier: usize| bare(written[earlier]));
    let is_marked = written[at].starts_with('`') || is_flag(after) || WORDS.lists("after-program", after);
    let is_grammar = WORDS.lists("grammar", name) || name.len() == 1;
    if is_grammar || !WORDS.lists("everyday", name) {
        return !is_grammar
            || written[at].starts_with('`')
            || is_flag(after)
            || (after == "command" && before(1) == "the");
    }
    let is_program = |word: &str| !WORDS.lists("grammar", word) && descriptions::find(word, Shell::Bash).is_some();
    let is_joint = |word| matches!(word, "and" | "or") || WORDS.lists("comparing", word);
    let beyond = written.get(at + 2).map_or("", |word| bare(word));
    let is_sure = |other| is_program(other) && (!WORDS.lists("everyday", other) || written.contains(&"between"));
    let is_paired = |joint, other| is_joint(joint) && (is_sure(other) || WORDS.lists("comparing", joint));
    is_marked
        || WORDS.lists("before-program", &before(1).to_lowercase())
        || written[at].ends_with("'s")
        || is_paired(after, beyond)
        || is_paired(before(1), before(2))
}

/// The page of the program that `words` start with, or that of its subcommand.
fn page_at(words: &[&str], manual: &Manual) -> Option<(String, Arc<Page>)> {
    let built_in = |path: &str| descriptions::find(path, Shell::Bash).map(descriptions::Description::page);
    let program = *words.first()?;
    let of_subcommand = words.get(1).filter(|word| !WORDS.lists("grammar", word)).and_then(|word| {
        let own =
            manual.page(&format!("{program}-{word}")).filter(|page| page.synopsis.starts_with(&format!("{program} ")));
        let stand_in = || {
            built_in(&format!("{program}/{word}"))
                .filter(|page| !page.flags.is_empty() && manual.page(program).is_none())
        };
        Some((format!("{program} {word}"), own.or_else(stand_in)?))
    });
    of_subcommand.or_else(|| Some((program.into(), manual.page(program).or_else(|| built_in(program))?)))
}

fn text(name: &str, page: &Page, words: &[&str], max_bytes: usize) -> String {
    let line = |heading: &str, passage: &str| {
        format!("{heading}: {}\n", clip(&passage.replace('\n', " "), MAX_PASSAGE_CHARACTERS))
    };
    let subcommands = page.subcommands.iter().filter(|listed| words.contains(&listed.name.as_str())).take(2);
    let lines = subcommands.map(|listed| line(&listed.name, &listed.passage));
    let mut text = line(name, &page.summary);
    if text.len() > max_bytes {
        return String::new();
    }
    for line in lines.chain(fitting_flags(name, page, words).into_iter().map(|flag| line(&flag.heading, &flag.passage)))
    {
        if text.len() + line.len() <= max_bytes {
            text.push_str(&line);
        }
    }
    text.trim_end().into()
}
