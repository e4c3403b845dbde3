//! The words that a question has to spare.

use super::{Piece, Question};
use crate::query::columns;
use crate::query::conditions::Filter;

const SPARE: &str = "_glue|_article|_filler|_link|_asking|_stated|_aside|show|ignorecas|queries:_idle|queries:_header";

impl Question<'_, '_> {
    /// A word that may mean something is spare only as part of a longer run, or when it is a small one.
    pub(super) fn spare(&self, at: usize, others: &[(usize, Piece)], is_grounded: bool) -> Vec<(usize, Piece)> {
        let sentence = self.sentence;
        let is_small = sentence.is(at, "_glue|_article|_link") && !sentence.tokens[at].is_distinctive(at);
        let is_weak = !is_grounded && others.iter().all(|it| matches!(it.1, Piece::By | Piece::Who));
        let longest = others.iter().map(|it| it.0).max().unwrap_or(0);
        // "As json" asks for a format, and "set the status" for a change.
        let is_format = at > 0 && sentence.is(at - 1, "'to|'as|'into|'in") || sentence.follows(at, "'as|'to|'into");
        let opens = sentence.skip(0, "_polite") == at || (at > 0 && sentence.tokens[at - 1].ends_clause);
        let is_bare_word = |end: &usize| {
            *end == at + 1
                && sentence.is(at, "queries:_state|queries:_leading|queries:_serving")
                && !sentence.is(at, "queries:_idle")
        };
        // "(books.author_id -> authors.id)" says what the names say.
        let is_key =
            |at: usize| sentence.tokens.get(at).is_some_and(|it| it.text.contains('.') && it.text.ends_with("id"));
        let is_joined = (0..self.source.table.columns.len()).any(|it| self.source.is_joined(it));
        if is_joined && is_key(at) && is_key(at + 2) && sentence.is(at + 1, "'->|'=|'references|'=>") {
            return vec![(at + 3, Piece::Spare)];
        }
        if sentence.is(at, "'per")
            && sentence.tokens.get(at + 1).is_some_and(|it| it.is_path_like() && self.source.path.ends_with(&it.text))
        {
            return vec![(at + 1, Piece::Spare)];
        }
        if sentence.is(at, "'give") && !sentence.is(at, "show") {
            return Vec::new();
        }
        let is_particle = sentence.is(at, "'up") && at > 0 && self.leads_to_filter(at - 1);
        let plain =
            sentence.ends(at, SPARE).filter(|end| !is_bare_word(end) || is_particle || sentence.is(at, "'currently"));
        let formats = sentence.ends(at, "queries:_format").filter(|_| !is_format);
        let logged = sentence.ends(at, "queries:_serving").filter(|_| self.source.text().is_some() && !opens);
        let leading = sentence.ends(at, "queries:_leading").filter(|_| !opens).map(|end| (end, Piece::Leading));
        let mut found =
            Vec::from_iter(plain.chain(formats).chain(logged).map(|end| (end, Piece::Spare)).chain(leading));
        found.retain(|(end, _)| is_weak || *end > longest || (is_small && *end == longest && *end == at + 1));
        found.sort_by_key(|(end, _)| *end);
        found.dedup();
        found
    }

    /// "By" before a value, and "collect" or "signed" beside a condition on `collector` or `signup_date`.
    pub(super) fn leads_to_filter(&self, at: usize) -> bool {
        let (sentence, key) = (self.sentence, &self.sentence.tokens[at].key);
        let echoes = |filter: &Filter| {
            let words = columns::words(&self.source.table.columns[filter.column].name);
            key.len() > 3 && words.iter().any(|word| word.starts_with(key) && word != key)
        };
        let is_led = |filter: &Filter| sentence.is(at, "'by") && sentence.skip(at + 1, "_article") == filter.start;
        self.filters.iter().any(|filter| is_led(filter) || (echoes(filter) && !sentence.is_common(at)))
    }

    /// "By authors from Japan" only says whose cell that is.
    pub(super) fn names_owner(&self, at: usize, names: &[columns::Runs]) -> bool {
        let (sentence, source) = (self.sentence, self.source);
        let is_owner = |it: &Filter| {
            source.is_joined(it.column)
                && sentence.is(at, "'by")
                && sentence.skip(at + 2, "_glue|_link|'who") == it.start
        };
        let is_lent =
            |(column, runs): (usize, &columns::Runs)| source.is_joined(column) && runs.contains(&(at + 1, at + 2));
        self.filters.iter().any(is_owner)
            && names.iter().enumerate().any(is_lent)
            && sentence.tokens[at + 1].is_plural()
    }
}
