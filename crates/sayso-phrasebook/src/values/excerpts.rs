//! Texts of several words without quotes: a name in capitals, or words that the request's file has in that order.

use super::{Nature, Span};
use crate::ground::shape;
use crate::sentence::Sentence;

const LONGEST: usize = 5;

pub fn find(sentence: &Sentence) -> Vec<Span> {
    let is_word = |at: usize| {
        let token = &sentence.tokens[at];
        !token.is_quoted && !token.key.is_empty() && token.text.starts_with(char::is_alphanumeric)
    };
    let is_title = |at: usize| {
        let text = &sentence.tokens[at].text;
        at > 0 && text.len() > 1 && text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase)
    };
    let may_border = |at: usize| is_title(at) || !(sentence.is_common(at) || sentence.is(at, "_weighty|_verb"));
    let (mut spans, file) = (Vec::new(), std::cell::LazyCell::new(|| contents(sentence)));
    for start in (1..sentence.tokens.len()).filter(|&start| is_word(start) && may_border(start)) {
        let goes_on = |at: &usize| is_word(*at) && !sentence.tokens[at - 1].ends_clause;
        for last in
            (start + 1..sentence.tokens.len()).take(LONGEST - 1).take_while(goes_on).filter(|&it| may_border(it))
        {
            let words = sentence.text(start, last + 1);
            let is_name = (start..=last).all(is_title)
                && !is_title(start - 1)
                && (last + 1 == sentence.tokens.len() || !is_title(last + 1));
            if is_name || file.contains(&words) {
                let span = Span::new(start, last + 1, words, Nature::Text);
                spans.push(Span { cost: 2 + (last - start) as i32, needs_lead: !is_name, ..span });
            }
        }
    }
    spans
}

/// The start of the one text file that the request spells out.
pub fn contents(sentence: &Sentence) -> String {
    let files = sentence.values("textfile");
    let file = files.iter().filter(|it| !it.is_guess).min_by_key(|it| it.cost);
    let read = |file: &Span| shape::read_start(&shape::unless_secret(&sentence.ground.locate(file.text()))?);
    file.and_then(read).unwrap_or_default()
}
