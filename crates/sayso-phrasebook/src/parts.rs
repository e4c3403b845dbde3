//! Requests that ask for several things.

use std::path::Path;
use std::rc::Rc;

use crate::matcher::{Match, OUTPUT};
use crate::selection;
use crate::sentence::Sentence;
use crate::tokens::Token;
use crate::values::Nature;

/// Stands in for a file that is yet to be made.
const ANY_FILE: &str = "/dev/null";

/// Each way to read the request as "X and then Y", where Y starts with a verb of its own.
pub fn splits<'s, 'a>(sentence: &'s Sentence<'a>) -> impl Iterator<Item = (Sentence<'a>, Sentence<'a>)> + 's {
    let part =
        |tokens: &[Token]| Sentence::new(sentence.book, sentence.place, sentence.ground.clone(), tokens.to_vec());
    // "Afterwards" at the very end says no more than "and" did.
    let length = (1..sentence.tokens.len())
        .find(|&at| sentence.end(at, "'afterwards|=after-that|=when-don") == Some(sentence.tokens.len()));
    let tokens = &sentence.tokens[..length.unwrap_or(sentence.tokens.len())];
    (1..tokens.len()).filter_map(move |at| {
        let end = sentence
            .end(at, "_then|and")
            .or(tokens[at - 1].ends_clause.then_some(at))
            .filter(|&end| end < tokens.len())?;
        let verb = sentence.skip(end, "_polite");
        if let Some(shared) = shared_verb(sentence, at, end) {
            return Some((part(&tokens[..at]), part(&[&tokens[shared..=shared], &tokens[end..]].concat())));
        }
        let starts_task = sentence.is(verb, "_verb|_deed|_looking|_question") && !sentence.tokens[verb].is_inflected();
        // After a bare comma, "which" and "where" go on with the same task.
        (starts_task && (end > at || !sentence.is(verb, "_question")) && !sentence.is(end, "_aside"))
            .then(|| (part(&tokens[..at]), part(&tokens[end..])))
    })
}

/// The verb of "move a to x and b to y", which the second part does not repeat.
fn shared_verb(sentence: &Sentence, first_end: usize, second_start: usize) -> Option<usize> {
    let verb = sentence.skip(0, "_polite");
    let has_target = |start: usize, end: usize| (start + 1..end - 1).any(|at| sentence.is(at, "'to|'into"));
    (sentence.is(verb, "'move|'copy|'rename|'put|'mv|'cp")
        && !sentence.is(sentence.skip(second_start, "_polite"), "_verb|_deed|_looking|_question|_then")
        && has_target(verb, first_end)
        && has_target(second_start, sentence.tokens.len()))
    .then_some(verb)
}

/// In "move the pdfs in inbox to docs and delete the zips", the zips are in `inbox` too.
fn same_folder<'a>(first: &Sentence<'a>, found: &Match, rest: Sentence<'a>) -> Sentence<'a> {
    let root = found.conditions.iter().find(|it| it.group == "root" && first.is(it.start, "_glue|_under|=out-of"));
    let is_placed = selection::conditions(&rest).iter().any(|it| {
        it.group == "root" && !rest.follows(it.start, "to") && rest.is(it.start, "_glue|_under|_here|recursiv")
    });
    let kinds = [rest.values("kinds"), rest.values("namesakes")];
    let noun = kinds.iter().flat_map(|spans| spans.iter()).min_by_key(|it| (it.start, usize::MAX - it.end));
    let (Some(root), Some(noun), false) = (root, noun, is_placed || rest.says("recursiv")) else { return rest };
    let end = noun.end + usize::from(rest.is(noun.end, "fil"));
    let tokens = [&rest.tokens[..end], &first.tokens[root.start..root.end], &rest.tokens[end..]].concat();
    Sentence::new(rest.book, rest.place, rest.ground.clone(), tokens)
}

/// The rest of a request as it reads once its first part has run. `None` when it leans on that part in an unknown way.
pub fn after<'a>(first: &Sentence<'a>, found: &Match, rest: Sentence<'a>) -> Option<Sentence<'a>> {
    if let Some(tokens) = same_subject(first, found, &rest) {
        return Some(Sentence::new(rest.book, rest.place, rest.ground, tokens));
    }
    let rest = same_folder(first, found, rest);
    let Some(Outcome { path, source, like, is_spent }) = outcome(found) else {
        return (!leans(first, &rest)).then_some(rest);
    };
    let is_new = !first.ground.exists(&path);
    let ground = if is_new { Rc::new(first.ground.promising(&path, &like)) } else { first.ground.clone() };
    // Only the next part is about this one. A later "it" is that part's to explain.
    let next_end = splits(&rest).next().map_or(rest.tokens.len(), |(next, _)| next.tokens.len());
    let mut tokens = rest.tokens.clone();
    let means = |at: usize, end: usize| match tokens[end - 1].text.as_str() {
        "zip" | "archive" | "tarball" => {
            [".zip", ".tar", "gz"].iter().any(|it| path.ends_with(it)) && !ground.exists(&tokens[end - 1].text)
        }
        "folder" if rest.is(at, "_original") => {
            like == ANY_FILE && source.as_ref().is_some_and(|it| ground.locate(it).is_dir())
        }
        "folder" => ground.locate(&path).is_dir(),
        "file" => !ground.locate(&path).is_dir(),
        "copy" => source.as_ref() == Some(&like),
        _ => true,
    };
    // A message's words are its own, and in "the folder docs" the name follows.
    let mut places = (1..next_end).take_while(|&at| !rest.is(at, "=messag|'saying"));
    let is_named = |at: usize, end: usize| end > at + 1 && rest.values("path").iter().any(|it| it.start == end);
    let referring = places.find_map(|at| {
        Some((at, rest.end(at, "_outcome|_original").filter(|&end| means(at, end) && !is_named(at, end))?))
    });
    // Staging the new name alone would leave the old one's removal behind.
    if source.is_none() && like != ANY_FILE && like != "." && rest.says("'commit|'stage|'git") {
        return None;
    }
    if let Some((start, end)) = referring {
        let deletes = rest.is(rest.skip(0, "_polite"), "delet");
        if is_spent && !deletes && end == start + 1 {
            return None;
        }
        // Nobody makes a copy or an archive in order to delete it.
        let deletes_it = is_new && deletes && end == start + 1;
        let text = if rest.is(start, "_original") || deletes_it { source? } else { path };
        let ends_clause = tokens[end - 1].ends_clause;
        tokens.splice(
            start..end,
            [Token { typed: text.clone(), text, key: String::new(), is_quoted: false, ends_clause }],
        );
    }
    let rest = Sentence::new(rest.book, rest.place, ground, tokens);
    (referring.is_some() || !leans(first, &rest)).then_some(rest)
}

/// After a look, "it" or "them" may be what was looked at: "how many pdfs are there and how big are they".
fn same_subject(first: &Sentence, found: &Match, rest: &Sentence) -> Option<Vec<Token>> {
    let [at] = Vec::from_iter((1..rest.tokens.len()).filter(|&at| rest.is(at, "'it|'its|'them|'they|'their")))[..]
    else {
        return None;
    };
    let selects = found.entry.lines("command").any(|line| line == ("it", "files"));
    let subject = match &found.slots[..] {
        [] if selects && rest.is(at, "'them|'they|'their") => {
            let words = found.conditions.iter().flat_map(|it| &first.tokens[it.start..it.end]);
            words.map(|token| Token { ends_clause: false, ..token.clone() }).collect()
        }
        // After an order, "it" may be what the look printed.
        [(_, value)]
            if found.entry.looks && rest.is_question() && rest.is(at, "'it|'its") && found.conditions.is_empty() =>
        {
            let [path] = &value.items[..] else { return None };
            let token = Token {
                typed: path.clone(),
                text: path.clone(),
                key: String::new(),
                is_quoted: false,
                ends_clause: false,
            };
            (value.nature == Nature::Path).then(|| vec![token])?
        }
        _ => return None,
    };
    Some([&rest.tokens[..at], &subject, &rest.tokens[at + 1..]].concat())
}

/// What "it" means after a task.
struct Outcome {
    path: String,
    /// What it was made from, where that is still there.
    source: Option<String>,
    /// A path that exists now and is the same kind of thing.
    like: String,
    /// After unpacking, "it" is surely the archive only when it is to be deleted.
    is_spent: bool,
}

/// From an entry's `$it` lines, the first that has its values.
fn outcome(found: &Match) -> Option<Outcome> {
    let value = |slot: &str| match &found.slots.iter().find(|(name, _)| *name == slot)?.1.items[..] {
        [only] => Some(only.trim_end_matches('/').to_owned()),
        _ => None,
    };
    let is_unplaced = found.slots.iter().any(|(_, value)| value.forms.iter().any(|(form, _)| *form == "unplaced"));
    let read = |line: &str| {
        let mut words = line.split(' ');
        let (slot, relation, origin) = (words.next()?, words.next(), words.next().and_then(value));
        let path = match slot.split_once('/') {
            Some((folder, slot)) => format!("{}/{}", value(folder)?, Path::new(&value(slot)?).file_name()?.to_str()?),
            None if slot.starts_with('.') => format!("{}{slot}", Path::new(origin.as_ref()?).file_name()?.to_str()?),
            None if (relation == Some("renamed") || (relation == Some("copy") && is_unplaced))
                && !value(slot)?.contains('/') =>
            {
                Path::new(origin.as_ref()?).with_file_name(value(slot)?).to_str()?.to_owned()
            }
            None => value(slot)?,
        };
        let like = match relation {
            Some("copy" | "moved" | "renamed") => origin.clone()?,
            Some("folder") => ".".into(),
            _ => ANY_FILE.into(),
        };
        let source = origin.filter(|_| matches!(relation, Some("copy" | "from")));
        Some(Outcome { path, source, like, is_spent: relation == Some("spent") })
    };
    let mut lines = found.entry.lines("command").filter(|(tag, _)| *tag == "it").map(|(_, line)| line);
    read(OUTPUT).or_else(|| lines.find_map(read))
}

/// "Find the logs and count the lines" counts the lines of those logs, and "list a and delete the files" is as unclear.
fn leans(first: &Sentence, second: &Sentence) -> bool {
    let next = splits(second).next().map(|(next, _)| next);
    let second = next.as_ref().unwrap_or(second);
    let is_git = second.says("'commit|'push|'tag|'branch|'stash|'pull");
    second.says("_pronoun")
        || (second.values("path").is_empty()
            && (second.says("fil|folder|lin") || !(is_git || first.values("path").is_empty())))
}
