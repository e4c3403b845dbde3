//! A reply as passages of commands with the prose before each, and which of them make up the plan.

use super::Reader;
use crate::words::WORDS;

#[derive(Debug, Default)]
pub struct Passage {
    /// The last line of prose before it.
    pub lead_in: String,
    pub script: String,
    /// It is one of several that merely follow each other, as steps do and as choices do.
    pub is_listed: bool,
}

/// The scripts to run, and whether the reply may have meant others.
pub fn choose(passages: Vec<Passage>) -> (Vec<String>, bool) {
    let mut passages = passages.into_iter().filter(|passage| !WORDS.warnings.occurs_in(&passage.lead_in));
    let mut scripts: Vec<String> = passages.next().map(|first| first.script).into_iter().collect();
    let mut unsure = false;
    for passage in passages {
        let lead_in = passage.lead_in.trim_start_matches(['#', '*', ' ']);
        if WORDS.choice_words.has_word_of(lead_in) || WORDS.aside_starts.starts(lead_in) {
            break;
        }
        let in_sequence =
            lead_in.starts_with(|first: char| first.is_ascii_digit()) || WORDS.sequence_starts.starts(lead_in);
        unsure |= !in_sequence && (!lead_in.is_empty() || passage.is_listed);
        scripts.push(passage.script);
    }
    (scripts, unsure)
}

impl Reader {
    /// The passages of a reply that has no fences.
    pub(super) fn bare_passages(&self, text: &str) -> Vec<Passage> {
        let mut passages: Vec<Passage> = Vec::new();
        let mut lead_in: Option<&str> = None;
        // Comments wait here for the command that they explain, and a command for the lines that complete it.
        let (mut comments, mut open) = (String::new(), String::new());
        for line in text.lines() {
            if !open.is_empty() {
                open.extend([line, "\n"]);
            } else if super::is_comment(line) {
                comments.extend([line, "\n"]);
                continue;
            } else if let Some((command, is_listed)) = self.command_on(line, lead_in, passages.is_empty()) {
                if passages.is_empty() || lead_in.is_some() || is_listed {
                    passages.push(Passage {
                        lead_in: lead_in.take().unwrap_or_default().into(),
                        script: String::new(),
                        is_listed,
                    });
                }
                open.extend([command, "\n"]);
            } else {
                lead_in = Some(line.trim());
                comments.clear();
                continue;
            }
            let is_whole =
                sayso_guard::is_complete(open.trim_start().trim_start_matches("$ ").trim_end_matches('\n'), self.shell);
            if let (Some(passage), true) = (passages.last_mut(), is_whole) {
                passage.script.extend([std::mem::take(&mut comments), std::mem::take(&mut open)]);
            }
        }
        passages.last_mut().into_iter().for_each(|passage| passage.script.push_str(&open));
        passages
    }

    /// The command on this line, and whether it is a list's item. After prose, a line must leave less doubt.
    fn command_on<'a>(&self, line: &'a str, lead_in: Option<&str>, is_first: bool) -> Option<(&'a str, bool)> {
        // After a question, a line under a heading is more likely quoted from the attached text.
        let may_follow = lead_in.is_none_or(|prose| !is_first || self.may_recommend(prose));
        let unlisted = without_bullet(line.trim());
        let bare = super::fences::unwrap_inline(unlisted);
        let (label, labelled) = line.split_once(": ").unwrap_or_default();
        let is_labelled = WORDS.command_labels.has(label.rsplit(' ').next().unwrap_or_default().trim_matches('*'));
        if unlisted != line.trim() {
            (may_follow && self.starts_surely(bare)).then_some((bare, true))
        } else if lead_in.is_none() && self.is_command(bare) && (is_first || !bare.starts_with('>')) {
            Some((if bare == unlisted { line } else { bare }, false))
        } else if may_follow && self.starts_surely(bare) {
            Some((bare, false))
        } else {
            let labelled = super::fences::unwrap_inline(labelled.trim());
            (is_first && is_labelled && !WORDS.negations.has_word_of(label) && self.starts_surely(labelled))
                .then_some((labelled, false))
        }
    }
}

fn without_bullet(line: &str) -> &str {
    let after_number = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let marks: &[&str] = if after_number.len() < line.len() { &[". ", ") "] } else { &["- ", "* ", "• "] };
    marks.iter().find_map(|mark| after_number.strip_prefix(mark)).unwrap_or(line)
}
