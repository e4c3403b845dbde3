//! Forms of output that may follow any listing: "sorted", "no duplicates", "top 3", "just the names", "count them".

use sayso_core::Shell;

use crate::answer::Answer;
use crate::matcher::{COUNTED, OUTPUT};
use crate::reading;
use crate::sentence::Sentence;

/// In the order in which they apply.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Names,
    FileNames,
    Unique,
    Tallied,
    Ranked,
    Sorted,
    Alphabetical,
    Backwards,
    Top(u64),
    First(u64),
    Last(u64),
    Numbered,
    Counted,
}

const WORDS: [(&str, Form); 10] = [
    ("rewording:_tallied", Form::Tallied),
    ("rewording:_names", Form::Names),
    ("rewording:_filenames", Form::FileNames),
    ("rewording:_unique", Form::Unique),
    ("rewording:_ranked", Form::Ranked),
    ("rewording:_sorted", Form::Sorted),
    ("rewording:_alphabetical", Form::Alphabetical),
    ("rewording:_backwards", Form::Backwards),
    ("rewording:_paged", Form::Numbered),
    ("rewording:_counted", Form::Counted),
];

pub fn answer(sentence: &Sentence) -> Option<Answer> {
    let (mut runs, mut forms, mut at) = (Vec::new(), Vec::new(), 0);
    while at < sentence.tokens.len() {
        match form(sentence, at) {
            Some((end, form)) => {
                runs.push((at, end));
                forms.push(form);
                at = end;
            }
            None => at += 1,
        }
    }
    if forms.is_empty() || matches!(sentence.place.shell, Shell::PowerShell | Shell::Cmd) {
        return None;
    }
    let rest = super::omitting(sentence, &runs);
    let (answers, found) = reading::complete(&rest)?;
    let mut answer = answers.into_iter().next().filter(|_| found.entry.looks && !found.options.contains(&COUNTED))?;
    let [step] = &answer.steps[..] else { return None };
    let is_saved = found.slots.iter().any(|(slot, _)| *slot == OUTPUT);
    let (listing, output) = step.split_at(step.rfind(" > ").filter(|_| is_saved).unwrap_or(step.len()));
    forms.sort();
    let is_limited = found.slots.iter().any(|(slot, _)| *slot == "n");
    let apply = |command, form: &Form| apply(command, *form, found.entry.lists, is_limited);
    answer.steps = vec![forms.iter().try_fold(listing.to_owned(), apply)? + output];
    answer.explanation.extend(forms.iter().map(|form| form.explanation()));
    Some(answer)
}

/// The form whose words start at a token, with those that join it to the rest.
fn form(sentence: &Sentence, start: usize) -> Option<(usize, Form)> {
    let is_apart = start > 0
        && (sentence.tokens[start - 1].ends_clause
            || sentence.is(start, "=and|_then|'but|'with|'just|'only")
            || sentence.tokens[start].typed.starts_with('('));
    let last = if is_apart { sentence.skip(start, "rewording:_joining") } else { start };
    (start..=last).find_map(|at| {
        let said = WORDS.iter().filter_map(|(class, form)| Some((sentence.end(at, class)?, *form))).max();
        let (end, form) = said.or_else(|| limit(sentence, at, is_apart))?;
        let is_last = sentence.skip(end, "_filler") == sentence.tokens.len()
            || sentence.tokens[end - 1].ends_clause
            || sentence.is(end, "=and|_then");
        let fits = match form {
            Form::Counted => is_apart && is_last,
            // "A sorted list of", but not "sorted by size".
            Form::Sorted | Form::Alphabetical => is_last || sentence.is(end, "'list"),
            // "Unique errors per day" counts other things.
            Form::Unique => is_last || (end == at + 1 && !sentence.says("'per|'each|'by")),
            Form::Top(_) | Form::First(_) | Form::Last(_) => {
                is_last || !sentence.values("age").iter().any(|age| age.start == at + 1)
            }
            _ => is_last,
        };
        fits.then_some((end, form))
    })
}

fn limit(sentence: &Sentence, at: usize, is_apart: bool) -> Option<(usize, Form)> {
    let numbers = sentence.values("n");
    let number = |at: usize| numbers.iter().find(|it| it.start == at)?.text().parse::<u64>().ok().filter(|it| *it > 0);
    let (end, form) = match () {
        () if sentence.is(at, "'top") => (at + 2, Form::Top(number(at + 1)?)),
        () if sentence.is(at, "'first") => (at + 2, Form::First(number(at + 1)?)),
        () if sentence.is(at, "'last") => (at + 2, Form::Last(number(at + 1)?)),
        () if is_apart && sentence.end(at + 1, "_atmost|'max").is_some() => {
            (sentence.end(at + 1, "_atmost|'max")?, Form::First(number(at)?))
        }
        () if sentence.is(at, "_atmost") && sentence.follows(at, "'list|'show|'me") => {
            let at = sentence.end(at, "_atmost")?;
            (at + 1, Form::First(number(at)?))
        }
        () if is_apart && sentence.follows(at, "'just|'only|limit-to|limited-to") => (at + 1, Form::First(number(at)?)),
        () => return None,
    };
    let after = sentence.skip(end, "rewording:_results");
    // "The first 5 lines of the logs" are not the first 5 logs.
    match () {
        () if is_apart && (after == sentence.tokens.len() || sentence.tokens[after - 1].ends_clause) => {
            Some((after, form))
        }
        () => (!is_apart && after == end && !sentence.is(end, "_weighty") || sentence.is(end, "'files"))
            .then_some((end, form)),
    }
}

/// `None` where the form would not mean what it says for this command's output.
fn apply(command: String, form: Form, lists: bool, is_limited: bool) -> Option<String> {
    let (uncut, cut) = match command.rsplit_once(" | head -n ").filter(|(_, n)| n.parse::<u64>().is_ok()) {
        Some((uncut, _)) => (uncut, true),
        None => (command.as_str(), false),
    };
    let is_ranked = [" | sort -rn", " | sort -nr", " | sort -rh", " | sort -hr"].iter().any(|it| uncut.ends_with(it));
    let is_search = ["grep -H", "grep -r"].iter().any(|it| command.contains(it)) && !command.contains(" | ");
    let is_paths = lists
        && (command.contains("--name-only")
            || (["find ", "git ls-files", "ls "].iter().any(|it| command.starts_with(it))
                && !["-printf", "{} +", " | ", "ls -l"].iter().any(|it| command.contains(it))));
    let is_ordered = command.contains("sort -") && !command.ends_with("sort -u")
        || ["ls -", "--sort", "shortlog"].iter().any(|it| command.contains(it));
    let piped = |pipe: &str| Some(format!("{command} | {pipe}"));
    match form {
        Form::Names | Form::FileNames if is_paths => Some(command),
        Form::Names | Form::FileNames if lists && is_search => piped("cut -d : -f 1 | uniq"),
        Form::Names if command.starts_with("git branch") && !command.contains(" -v") => Some(command),
        Form::Tallied if command.contains("uniq -c") || command.contains("shortlog -s") => Some(command),
        Form::Tallied
            if lists
                && !is_paths
                && !is_search
                && !["sort", "seen[", "uniq", "DISTINCT"].iter().any(|it| command.contains(it)) =>
        {
            piped("sort | uniq -c | sort -rn")
        }
        Form::Ranked | Form::Sorted if is_ranked => Some(command),
        Form::Unique if command.contains("uniq -c") || command.contains("sort -u") || command.contains("shortlog") => {
            Some(command)
        }
        // "Unique files" are those whose contents differ.
        Form::Unique if lists && !is_paths && !is_search => piped("awk '!seen[$0]++'"),
        Form::Sorted | Form::Alphabetical if lists && (command.ends_with("| sort") || command.ends_with("sort -u")) => {
            Some(command)
        }
        Form::Sorted | Form::Alphabetical if lists && !is_ordered => piped("sort"),
        Form::Backwards if lists && !is_ordered => piped("sort -r"),
        Form::Top(n) | Form::First(n) if is_ranked && !(cut && is_limited) => Some(format!("{uncut} | head -n {n}")),
        Form::Top(n) if is_ordered && lists && !cut => piped(&format!("head -n {n}")),
        // The first commits are the oldest, and are printed last.
        Form::First(n) if lists && !cut && !command.starts_with("git log") => piped(&format!("head -n {n}")),
        Form::Last(n)
            if lists && !cut && (command.starts_with("grep ") || command.starts_with("awk ")) && !is_search =>
        {
            piped(&format!("tail -n {n}"))
        }
        Form::Numbered if lists && !command.starts_with("grep ") => piped("cat -n"),
        Form::Counted if lists => piped("wc -l"),
        _ => None,
    }
}

impl Form {
    fn explanation(self) -> String {
        match self {
            Self::Names | Self::FileNames | Self::Ranked => String::new(),
            Self::Tallied => ", with how often each occurs".into(),
            Self::Unique => ", each once".into(),
            Self::Sorted | Self::Alphabetical => ", sorted".into(),
            Self::Backwards => ", sorted in reverse".into(),
            Self::Top(n) | Self::First(n) => format!(", and keeps the first {n}"),
            Self::Last(n) => format!(", and keeps the last {n}"),
            Self::Numbered => ", numbered".into(),
            Self::Counted => ", and counts them".into(),
        }
    }
}
