//! Text, names, patterns and kinds of file.

use super::{Nature, Span};
use crate::compile::phrasing;
use crate::ground::{names, shape};
use crate::sentence::Sentence;

const SMALL_WORDS: &str = "_glue|_filler|_marker|_article|_pronoun|not|or";
const ADJECTIVE_ENDINGS: [&str; 13] =
    ["y", "ous", "ive", "ing", "ed", "al", "ful", "less", "ble", "ic", "nt", "est", "er"];
const MAX_WORDS: usize = 12;

/// One token. A `term` is never plain English.
pub fn text(sentence: &Sentence, at: usize, is_term: bool) -> Option<Span> {
    let token = &sentence.tokens[at];
    let span = Span::new(at, at + 1, &token.text, Nature::Text);
    let is_last = at + 1 == sentence.tokens.len();
    if token.is_quoted {
        return (!token.text.is_empty()).then_some(span);
    }
    if token.text == "I" && !sentence.follows(at, "_textnoun") {
        return None;
    }
    // In "a line saying hi", the text starts after that word.
    if sentence.is(at, "'saying|'says") && !is_last && !sentence.follows(at, "_textnoun") {
        return None;
    }
    let is_arrow = |at: usize| sentence.is(at, "'->|'=>");
    if is_arrow(at) || is_arrow(at + 1) || (at > 0 && is_arrow(at - 1)) {
        return (!is_arrow(at)).then_some(Span { cost: 2, ..span });
    }
    // Between `grep for` and `in`, even a common word can only be the text.
    let is_framed = !is_term && at > 0 && sentence.is(at + 1, "=in") && !sentence.is(at - 1, "_article");
    let is_sought =
        is_framed && sentence.follows(at, "=grep|=grep-for|=search-for") && !sentence.is(at, "_weighty|_every");
    let is_introduced = (is_sought || sentence.follows(at, "_textnoun|_named")) && !sentence.is(at, SMALL_WORDS);
    // In "find corrupt files", the word describes the files and is not a text to look for.
    let describes = sentence.is(at + 1, "fil|folder|symlink") || (!is_last && kind(sentence, at + 1).is_some());
    if describes && !is_term && !is_introduced && !sentence.follows(at, "contain|with|prefix") {
        return None;
    }
    // `age>30` compares a column.
    if let Some((name, _)) = token.text.split_once(['>', '<', '!', '='])
        && super::records::source(sentence)
            .is_some_and(|it| it.table.columns.iter().any(|it| it.name.eq_ignore_ascii_case(name)))
    {
        return None;
    }
    let is_switch =
        sentence.is(at, "'yes|'no|'on|'off") && sentence.follows(at, "'to") && sentence.says("'set|'change");
    if is_switch && !is_term && (is_last || sentence.is(at + 1, "'in")) {
        return Some(Span { cost: 4, needs_lead: true, ..span });
    }
    // "The TODOs" are the lines that say `TODO`.
    let tag = token.text.strip_suffix('s').filter(|it| it.len() > 2 && it.chars().all(|c| c.is_ascii_uppercase()));
    if let Some(tag) = tag.filter(|_| !is_introduced && !sentence.says("replac|renam|add")) {
        return Some(Span { cost: 2, is_guess: true, ..Span::new(at, at + 1, tag, Nature::Text) });
    }
    if (is_term || sentence.follows(at, "'lines|'line"))
        && !token.is_path_like()
        && sentence.values("range").iter().any(|range| range.start == at)
    {
        return None;
    }
    if token.is_distinctive(at) {
        let is_other_value = token.is_pattern() || token.text.parse::<f64>().is_ok() || token.is_path_like();
        return Some(Span {
            cost: 2
                + i32::from(is_other_value)
                + i32::from(token.is_path_like() && (!is_term || sentence.ground.exists(&token.text))),
            needs_lead: is_other_value && !(is_term && token.is_path_like()),
            ..span
        });
    }
    // "The header" and "find typos" say what a text is like, not what it is.
    let is_plural = token.text.ends_with('s') && !token.text.ends_with("ss") && !token.text.ends_with("us");
    let is_description = (at > 0 && sentence.is(at - 1, "_article") && !sentence.follows(at, "=mention"))
        || (is_plural && sentence.follows(at, "=find|show"));
    // "Find notes in docs" may mean a file.
    let may_be_path = || sentence.follows(at, "=find|=locat") && sentence.ground.resolve(&token.text).is_some();
    (is_introduced || !(is_term || sentence.is_common(at) || may_be_path() || is_description)).then_some(Span {
        cost: 4,
        needs_lead: true,
        ..span
    })
}

/// For an example: the likely texts, and at a cost any other word that is not a small one.
pub fn any_text(sentence: &Sentence) -> Vec<Span> {
    let others = (0..sentence.tokens.len())
        .filter(|&at| !sentence.is(at, SMALL_WORDS) && !sentence.is(at, "_link|_weighty|show"));
    let others = others.filter(|&at| !sentence.orders(at) && !sentence.ground.exists(&sentence.tokens[at].text));
    let span = |at: usize| Span { cost: 6, ..Span::new(at, at + 1, &sentence.tokens[at].text, Nature::Text) };
    sentence.values("text").iter().cloned().chain(others.map(span)).collect()
}

/// Quoted text, or a run of bare words that holds no condition and no second task.
pub fn words(sentence: &Sentence) -> Vec<Span> {
    let mut spans = sentence.values("text").to_vec();
    let is_plain = |at: &usize| !sentence.tokens[*at].is_quoted && !sentence.is(*at, "_clause");
    for start in (0..sentence.tokens.len())
        .filter(|&start| !sentence.is(start, "_glue|_article|_marker|_textnoun|_pronoun|'saying|'says"))
    {
        for last in (start..sentence.tokens.len()).take(MAX_WORDS).take_while(is_plain).skip(1) {
            let span = Span::new(start, last + 1, sentence.text(start, last + 1), Nature::Text);
            let span = Span {
                cost: 4 + (last - start) as i32 + i32::from(last == start + 2 && sentence.is(start + 1, "'and")),
                needs_lead: true,
                ..span
            };
            spans.extend(
                super::with_nouns(sentence, vec![span.clone()], "_textnoun")
                    .into_iter()
                    .map(|with| Span { cost: span.cost, ..with }),
            );
        }
    }
    spans.retain(|span| {
        let is_bare = span.needs_lead && !sentence.follows(span.start, "=lin|messag|contain");
        let is_description =
            span.start > 0 && sentence.is(span.start - 1, "_article") || sentence.is_common(span.start);
        !sentence.is(span.end - 1, "_glue|_article|_marker")
            && !(is_bare && (is_description || sentence.ground.exists(span.text())))
    });
    spans
}

pub fn name(sentence: &Sentence, slot_type: &str, at: usize) -> Option<Span> {
    let token = &sentence.tokens[at];
    let text = token.text.as_str();
    let is_made_of = |marks: &str| {
        text.starts_with(char::is_alphanumeric) && text.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
    };
    let is_number = text.parse::<f64>().is_ok();
    let is_domain = is_made_of(".-") && text.contains('.') && !is_number && !sentence.ground.exists(text);
    let span = Span::new(at, at + 1, text, Nature::Text);
    let is_real = match slot_type {
        "url" => return (text.contains("://") && !text.starts_with('-') || text.starts_with("www.")).then_some(span),
        "host" => {
            return (is_domain || text == "localhost" || (is_made_of(".-@_") && text.contains('@'))).then_some(span);
        }
        "branch" => return (is_made_of("._-/") && names::is_branch(sentence.place.folder, text)).then_some(span),
        // System accounts have names such as `list` and `backup`, so they count only where a user is expected.
        "user" => {
            let is_expected = sentence.follows(at, "=user|=account|owner");
            is_made_of("._-") && names::user_id(text).is_some_and(|id| is_expected || id == 0 || id >= 1000)
        }
        _ => false,
    };
    // "Install the dependencies" names no package, and a file is no user.
    let is_plural = text.ends_with('s') && at > 0 && sentence.is(at - 1, "_article") && at + 1 == sentence.tokens.len();
    let is_file = token.is_path_like() && sentence.ground.resolve(text).is_some();
    if ["user", "package"].contains(&slot_type) && !is_real && (is_plural || is_file) {
        return None;
    }
    let has_ending = |kind| super::paths::has_ending(sentence, &span, kind);
    if slot_type == "process" && is_file && (has_ending("called-config") || text.ends_with(".pid")) {
        return None;
    }
    // A script's process has the name of its interpreter.
    let span = if slot_type == "process" && has_ending("called-script") { span.with("script", "") } else { span };
    // In "greedy processes", the word describes them.
    let is_adjective = ADJECTIVE_ENDINGS.iter().any(|ending| token.key.len() > 3 && text.ends_with(ending));
    if slot_type == "process"
        && is_adjective
        && sentence.is(at + 1, "'processes")
        && !(sentence.place.is_installed)(text)
    {
        return None;
    }
    // Programs and packages share their names with kinds of file, such as `python`.
    let is_labelled = slot_type == "name"
        && sentence.is(at + 1, "'table|'section|'setting")
        && !sentence.is(at, "_weighty|show|_link");
    let is_introduced =
        token.is_quoted || ((is_labelled || sentence.follows(at, "_named")) && !sentence.is(at, SMALL_WORDS));
    let is_free = is_real || is_introduced || !sentence.is_common(at) || sentence.is(at, "_program");
    let needs_lead = !is_real && !is_labelled && !token.is_distinctive(at) && !sentence.is(at, "_program");
    (is_made_of("._-/@:+=") && !is_number && is_free).then_some(Span {
        cost: if is_real { 1 } else { 3 + 3 * i32::from(is_file) },
        needs_lead,
        ..span
    })
}

/// Two or more packages, with or without commas.
pub fn packages(sentence: &Sentence) -> Vec<Span> {
    let singles = sentence.values("package");
    let from = |first: &Span| {
        let (mut list, mut is_linked) = (first.clone(), false);
        while let Some(next) = singles.iter().find(|it| it.start == sentence.skip(list.end, "=and")) {
            let is_parted = next.start > list.end || sentence.tokens[list.end - 1].ends_clause;
            if !is_parted && !sentence.is(list.end - 1, "_program") {
                return None;
            }
            is_linked |= is_parted;
            list.end = next.end;
            list.value.items.push(next.text().to_owned());
        }
        // With no comma or `and`, the words may be one name, as in "google chrome".
        let has_verb = (list.start..list.end).any(|at| sentence.is(at, "_verb") && !sentence.is(at, "_program"));
        (is_linked && !has_verb).then_some(list)
    };
    singles.iter().filter_map(from).collect()
}

/// Words that are a whole line of a list that the request names, but for its bullet. The value is that line.
pub fn items(sentence: &Sentence) -> Vec<Span> {
    let files = sentence.values("called-note");
    let file = files.iter().min_by_key(|file| file.cost).map(|file| sentence.ground.locate(file.text()));
    let text = file.and_then(|file| shape::read_start(&shape::unless_secret(&file)?)).unwrap_or_default();
    let bare = |line: &str| line.trim_start_matches(['-', '*', ' ']).trim_start_matches("[ ] ").to_lowercase();
    let lines: Vec<_> = text.split('\n').map(|line| (bare(line), line)).collect();
    let length = sentence.tokens.len();
    let runs = (0..length).flat_map(|start| (start + 1..=length.min(start + 5)).map(move |end| (start, end)));
    let read = |(start, end)| {
        let words = sentence.text(start, end).to_lowercase();
        // The same line twice is one item.
        let mut found = Vec::from_iter(lines.iter().filter(|(bare, _)| *bare == words).map(|(_, line)| line));
        found.dedup();
        let [line] = found[..] else { return None };
        (!words.is_empty() && !sentence.is(start, "_weighty|_every")).then(|| Span::new(start, end, line, Nature::Text))
    };
    runs.filter_map(read).collect()
}

pub fn glob(sentence: &Sentence, at: usize) -> Option<Span> {
    let token = &sentence.tokens[at];
    (token.is_pattern() && !token.text.contains('/') && !sentence.ground.exists(&token.text))
        .then(|| Span::new(at, at + 1, &token.text, Nature::Text))
}

pub fn is_known_extension(sentence: &Sentence, word: &str) -> bool {
    sentence.book.record("k other").split_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

/// `.txt`, `*.txt`, or a bare `txt` that is known or seen in the folder. The value has no dot.
pub fn extension(sentence: &Sentence, at: usize) -> Option<Span> {
    let token = &sentence.tokens[at];
    let dotted = token.text.trim_start_matches('*').strip_prefix('.');
    let is_known = |word: &str| is_known_extension(sentence, word);
    let lowered = token.text.to_lowercase();
    let bare = [Some(lowered.as_str()), lowered.strip_suffix('s')].into_iter().flatten().find(|word| {
        let is_before_noun = || sentence.is(at + 1, "fil|extension") && !sentence.is_common(at);
        // "Docs" are seldom Word files.
        (is_known(word)
            && (*word != "so" || sentence.is(at + 1, "fil"))
            && (*word != "doc" || sentence.ground.has_extension(word)))
            || (!word.is_empty() && is_before_noun() && sentence.ground.has_extension(word))
    });
    let packed = Some(lowered.as_str()).filter(|it| it.strip_prefix("tar.").is_some_and(is_known));
    let extension = dotted.or(bare).or(packed)?;
    let is_plain =
        extension.starts_with(char::is_alphanumeric) && extension.chars().all(|c| c.is_alphanumeric() || c == '.');
    // `.env` or `.DS_Store` is more likely a whole name.
    let is_name = token.text.starts_with('.') && !is_known(extension) && sentence.ground.resolve(&token.text).is_some();
    (is_plain && !is_name).then(|| Span::new(at, at + 1, extension, Nature::Inert))
}

/// Whether the word, such as `logs` or `photos`, could also mean files of a kind.
pub fn is_kind_word(sentence: &Sentence, at: usize) -> bool {
    let is_named =
        sentence.concepts[at].iter().any(|(concept, _)| concept.starts_with('_') && concept.ends_with("-kind"));
    sentence.tokens[at].text.ends_with('s') && (is_named || extension(sentence, at).is_some())
}

/// An extension or a kind such as `images`, as patterns for names.
pub fn kind(sentence: &Sentence, at: usize) -> Option<Span> {
    let token = &sentence.tokens[at];
    // Where there is a folder called `logs`, that word alone means the folder.
    let is_folder = || sentence.ground.locate(&token.text).is_dir() && !sentence.is(at + 1, "fil|_within|and|or");
    // "Zip this folder" is an order.
    if sentence.orders(at) && sentence.is(at + 1, "_article|'this|_pronoun") {
        return None;
    }
    let named = sentence.concepts[at].iter().rev().find_map(|(concept, end)| {
        let endings = sentence
            .book
            .record(&format!("k {}", phrasing::concept(concept.strip_prefix('_')?.strip_suffix("-kind")?)));
        Some((endings.to_owned(), *end))
    });
    let (endings, end) = named.or_else(|| extension(sentence, at).map(|span| (span.text().to_owned(), span.end)))?;
    let mut span = Span { start: at, end, ..Span::default() };
    span.value.items = endings.split_whitespace().map(|ending| format!("*.{ending}")).collect();
    (!span.value.items.is_empty() && !token.is_pattern() && !is_folder()).then_some(span)
}
