//! Names for paths that do not exist yet.

use super::paths::{inside_folders, with_nouns};
use super::{Nature, Span, texts};
use crate::ground::Fit;
use crate::sentence::Sentence;

pub fn find(sentence: &Sentence) -> Vec<Span> {
    let read = |at: usize| {
        let token = &sentence.tokens[at];
        let path = sentence.ground.expand(&token.text);
        let is_word = !token.is_quoted && !token.is_path_like() && !token.key.is_empty();
        let is_introduced =
            is_called(sentence, at) || sentence.is(at + 1, "_foldernoun") || sentence.follows(at, "_foldernoun");
        // "A logs folder" and "a folder called archive" say that the word is a name.
        let is_named = is_announced(sentence, at, at + 1)
            && (is_called(sentence, at)
                || token.text.ends_with('s')
                || token.is_distinctive(at)
                || sentence.is(at, "_usualname"));
        let is_unfit = sentence.is(at, "_glue|_filler|_marker|_article|_pronoun|_named|_foldernoun|=new")
            || (sentence.is(at, "_filenoun") && !is_named)
            || (is_word && !is_named && sentence.is_common(at) && !sentence.is(at, "_usualname") && !is_called(sentence, at))
            || (is_word && !is_introduced && sentence.ground.resolve(&path).is_some_and(|(_, fit)| fit < Fit::Loose))
            || (!token.is_quoted && (token.is_pattern() || token.text.contains(['$', '{', '|', '>', '<', '='])))
            || (sentence.is(at, "'empty") && !is_called(sentence, at) && sentence.is(at + 1, "fil|folder"))
            || token.text.strip_prefix("tar.").is_some_and(|it| texts::is_known_extension(sentence, it))
            // A place on another machine, or an ending such as `.PDF`.
            || token.text.split('/').next().is_some_and(|start| start.contains(':'))
            || token.text.strip_prefix('.').is_some_and(|rest| rest.split('.').all(|it| texts::is_known_extension(sentence, it)));
        let span = Span {
            cost: if is_word { 3 } else { 1 },
            needs_lead: is_word,
            ..Span::new(at, at + 1, &path, Nature::Path)
        };
        (!is_unfit && !path.is_empty() && !sentence.ground.exists(&path)).then_some(span)
    };
    let names = (0..sentence.tokens.len()).flat_map(|at| read(at).into_iter().chain(spaced(sentence, at)));
    let mut spans = with_nouns(sentence, names.collect(), false);
    spans.extend(inside_folders(sentence, &sentence.values("path"), false));
    for name in (0..sentence.tokens.len()).filter_map(|at| spaced(sentence, at)) {
        let place = sentence.end(name.end, "_within|=on").map(|at| sentence.skip(at, "_article"));
        for folder in sentence.values("folder").iter().filter(|it| Some(it.start) == place && !it.is_guess) {
            let span = Span::new(name.start, folder.end, format!("{}/{}", folder.text(), name.text()), Nature::Path);
            let is_free = !sentence.ground.exists(span.text());
            spans.extend(with_nouns(sentence, Vec::from_iter(is_free.then_some(Span { cost: 2, ..span })), false));
        }
    }
    let is_orphan = |span: &Span| sentence.ground.locate(span.text()).parent().is_some_and(|parent| !parent.exists());
    spans.into_iter().map(|span| if is_orphan(&span) { span.with("no-parent", "") } else { span }).collect()
}

/// Whether the word follows "called", alone or in a list.
pub fn is_called(sentence: &Sentence, at: usize) -> bool {
    let is_listed =
        |last: usize| at > last && sentence.tokens[at - last].key != "and" && is_called(sentence, at - last);
    sentence.follows(at, "_named")
        || (at > 0
            && sentence.says("'folders|'directories|'subfolders|'dirs")
            && !sentence.is(at, "_verb|_deed|_looking|_then")
            && ((sentence.tokens[at - 1].ends_clause && is_listed(1)) || (sentence.is(at - 1, "=and") && is_listed(2))))
}

/// A new name of several words, as in "a folder called Tax Returns" or "rename it to price list 2027.xlsx".
fn spaced(sentence: &Sentence, start: usize) -> Option<Span> {
    let is_called =
        start > 1 && sentence.is(start - 1, "'called|'named") && !sentence.tokens[start - 2].text.ends_with('s');
    if start == 0 || !(is_called || sentence.is(start - 1, "'to|'as|'into|'it")) {
        return None;
    }
    let is_word = |at: &usize| {
        let token = &sentence.tokens[*at];
        !token.is_quoted
            && token.text.starts_with(char::is_alphanumeric)
            && token.text.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
            && !(sentence.is(*at, "_article") && token.text != "My")
            && !sentence.is(*at, "_glue|_marker|_filler|_link|_pronoun|_clause|_named|_here|fil|folder|not|or|except")
            && (*at == start || !(sentence.tokens[at - 1].ends_clause || sentence.tokens[at - 1].is_path_like()))
    };
    let end = (start..sentence.tokens.len()).take_while(is_word).last()? + 1;
    let words = sentence.tokens.get(start..end).filter(|words| (2..=4).contains(&words.len()))?;
    let is_title = words.iter().all(|it| it.text.starts_with(|c: char| c.is_uppercase() || c.is_numeric()));
    let is_file =
        words[words.len() - 1].text.rsplit_once('.').is_some_and(|(_, it)| texts::is_known_extension(sentence, it));
    // In "to file out.txt" and "called notes containing a.txt", the other words are no part of the name.
    let is_plain = |at: usize| !sentence.is_common(at) && !sentence.tokens[at].is_inflected();
    let is_bare = (start..end).all(is_plain) && !words.iter().any(|it| it.text.ends_with("ly"));
    let is_renamed =
        is_file && (is_called || sentence.says("renam")) && !sentence.is(start, "_filenoun|'new|'be|contain");
    let is_name =
        is_title || (is_called && is_bare && !is_file) || (is_renamed && !words.iter().any(|it| it.is_inflected()));
    let name = sentence.text(start, end);
    let is_taken = sentence.ground.resolve(&name).is_some() || sentence.ground.exists(&words[words.len() - 1].text);
    (is_name && !is_taken).then(|| Span { cost: 1, needs_lead: true, ..Span::new(start, end, name, Nature::Path) })
}

/// Whether the words are the name in "a new folder called x" or "a new x folder".
pub fn is_announced(sentence: &Sentence, start: usize, end: usize) -> bool {
    let is_led = |noun: usize| noun > 0 && sentence.is(noun - 1, "'a|'new");
    let is_called = start > 1 && sentence.is(start - 1, "'called|'named") && sentence.is(start - 2, "folder");
    ((is_called && is_led(start - 2)) || (is_led(start) && sentence.is(end, "'folder|'directory|'subfolder|'dir")))
        && !sentence.is_question()
}
