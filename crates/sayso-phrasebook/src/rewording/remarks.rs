//! Clauses around the request that only tell a story, give a reason or say which file is meant.
//!
//! A remark must read as a statement, and hold nothing that could narrow the task: no path, number, name or condition.

use std::ops::Range;

use crate::sentence::Sentence;
use crate::tokens::{self, Token};
use crate::values::Span;

type Clause = Range<usize>;

pub struct Plain<'a> {
    pub sentence: Sentence<'a>,
    /// False when what was left out is harmless only to a look.
    pub may_change: bool,
}

pub fn without<'a>(sentence: &Sentence<'a>) -> Option<Plain<'a>> {
    let clauses = clauses(sentence);
    let mut kept = &clauses[..];
    let (mut topic, mut may_change) = (None, true);
    while let [rest @ .., last] = kept
        && !rest.is_empty()
    {
        if let Some(path) = pointed(sentence, last).filter(|_| topic.is_none()) {
            topic = Some((path, None));
        } else if is_remark(sentence, last, true) {
            may_change &= allows_change(sentence, last, true);
        } else {
            break;
        }
        kept = rest;
    }
    while let [first, rest @ ..] = kept
        && !rest.is_empty()
    {
        if let Some(path) = subject(sentence, first).filter(|_| topic.is_none()) {
            topic = Some((path, Some(first.clone())));
        } else if is_remark(sentence, first, false) {
            may_change &= allows_change(sentence, first, false);
        } else {
            break;
        }
        kept = rest;
    }
    let request = sentence.skip(kept.first()?.start, "'but|'anyway").min(kept.last()?.end)..kept.last()?.end;
    if kept.len() == clauses.len() {
        return None;
    }
    let tokens = match topic {
        Some((path, story)) => about(sentence, request, &path, story)?,
        None => is_whole(sentence, &request).then(|| sentence.tokens[request].to_vec())?,
    };
    Some(Plain { sentence: super::reworded(sentence, tokens), may_change })
}

fn clauses(sentence: &Sentence) -> Vec<Clause> {
    let length = sentence.tokens.len();
    let starts = |at: &usize| {
        let (before, token) = (&sentence.tokens[at - 1], &sentence.tokens[*at]);
        let is_marked = before.ends_clause || (before.typed.ends_with([':', '!', ')']) && before.typed != before.text);
        let is_purpose = sentence.is(*at, "=so") && (at + 2..at + 5).any(|at| sentence.is(at, "rewording:_able"));
        let is_result =
            sentence.is(*at, "=so") && sentence.is(sentence.skip(*at, "_polite"), "_verb|_looking|_question");
        let is_reason =
            is_purpose || is_result || (sentence.is(*at, "rewording:_since") && !sentence.is(*at, "'before"));
        // A message's words are its own.
        is_marked
            || token.typed.starts_with('(')
            || (is_reason && !(0..*at).any(|at| sentence.is(at, "=messag|'saying|'append|'echo|'write|'add")))
    };
    let bounds = Vec::from_iter([0].into_iter().chain((1..length).filter(starts)).chain([length]));
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn named(sentence: &Sentence, clause: &Clause, slot_type: &str) -> Vec<Span> {
    let is_inside = |it: &&Span| clause.start <= it.start && it.end <= clause.end && it.text() != ".";
    sentence.values(slot_type).iter().filter(is_inside).cloned().collect()
}

fn is_remark(sentence: &Sentence, clause: &Clause, is_after: bool) -> bool {
    if sentence.skip(clause.start, "rewording:_chatter|_filler|_aside") >= clause.end {
        return !clause.clone().any(|at| sentence.is(at, "'all|'every|'only|'again|'too|'also"));
    }
    let start = sentence.skip(clause.start, "rewording:_chatter|'ok|'okay|'hey|'hi|'um|'and");
    let is_statement = sentence.is(start, "rewording:_speaker|rewording:_since")
        || (is_after
            && sentence.is(start, "=so|'since|'as")
            && (sentence.is(start + 1, "rewording:_speaker")
                || clause.clone().any(|at| sentence.is(at, "rewording:_able"))))
        || (!sentence.is(start, "_verb|_deed|_looking|_question|show|_link|not|_polite|_glue")
            && (start + 1..clause.end.min(start + 4)).any(|at| sentence.is(at, "rewording:_finite")));
    // "I need to install docker" is a task of its own.
    let is_task = !sentence.is(start, "rewording:_since")
        && sentence
            .ends(start, "_polite")
            .any(|end| sentence.is(end, "_verb|_deed|_looking") && !sentence.is(end, "'clean|'clear|'check"));
    let is_idle = |at: usize| {
        let token = &sentence.tokens[at];
        let is_first =
            at == clause.start || token.text == "I" || token.text.starts_with("I'") || token.text.starts_with("I’");
        if at > 0 && sentence.end(at - 1, "rewording:_wondering") == Some(at + 1) {
            return true;
        }
        let is_weighty = sentence.end(at, "_weighty").is_some_and(|end| end <= clause.end)
            && !sentence.is(at, "rewording:_harmless");
        let is_person = sentence.follows(at, "'to|'for|'with") && token.text.chars().skip(1).all(char::is_lowercase);
        let is_name = token.is_distinctive(at) && !is_first && !is_person;
        // "They're from the wedding" says which ones.
        let says_which = is_after && sentence.is(at, "'from|'about") && sentence.is(start, "=they|=theyr|=its|=it");
        !(is_name || is_weighty || says_which || token.key.is_empty() || narrows(sentence, at, clause))
    };
    let names = |slot_type| named(sentence, clause, slot_type).iter().any(|it| !it.is_guess || is_after);
    is_statement && !is_task && clause.clone().all(is_idle) && !["path", "kinds", "n"].into_iter().any(names)
}

/// "Auth is important", "this is a dry run" and "I don't want to overwrite it" may all hold a change back.
fn allows_change(sentence: &Sentence, clause: &Clause, is_after: bool) -> bool {
    let start = sentence.skip(clause.start, "rewording:_chatter|'ok|'okay|'hey|'hi|'thanks|'please");
    let is_own = start >= clause.end
        || sentence.is(start, "rewording:_speaker|rewording:_since|rewording:_machine|_filler|_aside|'since");
    let doubts = |at: usize| {
        sentence.is(at, "rewording:_doubting|rewording:_wondering")
            || (is_after && sentence.is(at, "'overwrite|'lose|'undo|'touch|'change|'from|'about"))
    };
    let is_named = named(sentence, clause, "path").iter().any(|it| !sentence.is_common(it.start));
    is_own && !is_named && !clause.clone().any(doubts)
}

/// "Only", "if", and "I want the merges" where "I want it" would not.
fn narrows(sentence: &Sentence, at: usize, clause: &Clause) -> bool {
    let has_object = |end: usize| {
        end < clause.end && !sentence.is(end, "'it|'them|'this|'that|'to|'me|'anymore|'space|'room|'more|'help|'crazy")
    };
    let is_wish =
        !sentence.follows(at, "'looks|'seems|'feels") && sentence.end(at, "rewording:_wanting").is_some_and(has_object);
    (sentence.is(at, "rewording:_limiting") && !sentence.is(at, "'keeps|'keep-getting|'call")) || is_wish
}

/// The one path of a clause, by its longest run of words.
fn sole_path(sentence: &Sentence, clause: &Clause) -> Option<Span> {
    let mut paths = named(sentence, clause, "path");
    paths.retain(|it| !it.is_guess);
    let longest = paths.iter().max_by_key(|it| it.end - it.start)?;
    paths.iter().all(|it| longest.start <= it.start && it.end <= longest.end).then(|| longest.clone())
}

/// "It's in grades.csv".
fn pointed(sentence: &Sentence, clause: &Clause) -> Option<Span> {
    let start = sentence.skip(sentence.end(clause.start, "rewording:_pointing")?, "_article");
    sole_path(sentence, clause).filter(|path| path.start == start && path.end == clause.end)
}

/// "Notes.txt is a mess" and "I have a file called notes.txt".
fn subject(sentence: &Sentence, clause: &Clause) -> Option<Span> {
    let path = sole_path(sentence, clause)?;
    let start = sentence.skip(clause.start, "rewording:_chatter|'ok|=so|'hey|i-think");
    let had = sentence
        .end(start, "rewording:_having")
        .filter(|_| sentence.skip(path.end, "_here|'anymore|'now") == clause.end);
    let is_told = sentence.is(path.end, "rewording:_finite") || path.end == clause.end;
    let is_idle = |at: usize| {
        !sentence.tokens[at].is_quoted
            && !sentence.tokens[at].is_path_like()
            && (!narrows(sentence, at, clause) || sentence.is(at, "'some|'uses|'windows"))
    };
    (sentence.skip(had.unwrap_or(start), "_article|'this") == path.start
        && is_told
        && (path.end..clause.end).all(is_idle))
    .then_some(path)
}

/// What is left must not lean on the remark, as "restart it" and "what's the status" would.
fn is_whole(sentence: &Sentence, request: &Clause) -> bool {
    let has_object = ["path", "kinds"]
        .iter()
        .any(|it| named(sentence, request, it).iter().any(|it| !it.is_guess && !sentence.is(it.start, "'log")));
    let leans = request.clone().any(|at| sentence.is(at, "'it|'them|'those|'these|'ones|'its|'their|'one"));
    let says_much = |at: &usize| !sentence.is(*at, "_glue|_article|_filler|_link|show|_asking|'you|'everything|'this");
    let words = Vec::from_iter(request.clone().filter(says_much));
    let is_clear = |at: &usize| {
        !sentence.is(*at, "rewording:_generic|_verb|_deed") && sentence.is(request.start, "_question|_looking")
    };
    has_object || (!leans && (words.len() > 1 || words.iter().any(is_clear)))
}

/// The request with the path in place of "it", or after its last word.
fn about(sentence: &Sentence, request: Clause, path: &Span, story: Option<Clause>) -> Option<Vec<Token>> {
    let text = path.text().to_owned();
    let name = Token { typed: text.clone(), text, key: String::new(), is_quoted: false, ends_clause: false };
    let placed = [tokens::split("in"), vec![name.clone()]].concat();
    let (mut tokens, told) = (sentence.tokens[request.clone()].to_vec(), path.end..story.map_or(0, |it| it.end));
    let own = named(sentence, &request, "path");
    if own.iter().any(|it| it.text() == path.text()) {
        return Some(tokens);
    }
    let Some(at) = request.clone().find(|&at| sentence.is(at, "'it|'them|'those|'its")) else {
        // "Notes.txt is old, delete the backup" is about another file.
        return own.iter().all(|it| it.is_guess).then(|| [tokens, placed].concat());
    };
    let thing = match () {
        () if sentence.is(at, "'its") => {
            tokens.remove(at - request.start);
            return Some([tokens, placed].concat());
        }
        // "Notes.txt has blank lines, remove them".
        () if !sentence.is(at, "'it") => {
            let start = sentence.skip(sentence.end(told.start, "rewording:_holding|'uses")?, "rewording:_several");
            [sentence.tokens.get(start..told.end).filter(|it| !it.is_empty())?.to_vec(), placed].concat()
        }
        // In "notes.txt has a typo, delete it", the file is not what goes.
        () if told.clone().any(|at| sentence.is(at, "_article|rewording:_holding|'with"))
            && request.clone().any(|at| sentence.is(at, "delet|mov|renam|'empty|'clear|'truncate|'strip")) =>
        {
            return None;
        }
        () => vec![name],
    };
    let at = at - request.start;
    tokens.splice(at..=at, thing.into_iter().map(|token| Token { ends_clause: false, ..token }));
    Some(tokens)
}
