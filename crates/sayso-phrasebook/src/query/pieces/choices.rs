//! The pieces that may start at a word.

use super::{Field, Piece, Question};
use crate::query::columns;
use crate::query::conditions::ranges;
use crate::query::plan::Figure;
use crate::values::{Span, paths};

const KEYWORDS: [(&str, Piece); 28] = [
    ("queries:_count", Piece::Count),
    ("queries:_tally", Piece::Tally),
    ("queries:_sum", Piece::Figure(Figure::Sum)),
    ("queries:_average", Piece::Figure(Figure::Average)),
    ("queries:_median", Piece::Figure(Figure::Median)),
    ("queries:_total", Piece::Total),
    ("queries:_share", Piece::Share),
    ("queries:_unique", Piece::Unique),
    ("queries:_each", Piece::Each),
    ("queries:_by", Piece::By),
    ("queries:_sortby", Piece::SortBy),
    ("queries:_sort|'ordered", Piece::Sort),
    ("queries:_alphabetical", Piece::Alphabetical),
    ("queries:_down", Piece::Direction(true)),
    ("queries:_up", Piece::Direction(false)),
    ("queries:_commonest", Piece::Commonest(true)),
    ("queries:_rarest", Piece::Commonest(false)),
    ("queries:_highest", Piece::Extreme(true)),
    ("queries:_lowest", Piece::Extreme(false)),
    ("queries:_most", Piece::Most(true)),
    ("queries:_fewest", Piece::Most(false)),
    ("queries:_top", Piece::Top(true)),
    ("queries:_bottom", Piece::Top(false)),
    ("queries:_first", Piece::First),
    ("queries:_last", Piece::Last),
    ("queries:_only", Piece::Only),
    ("queries:_who", Piece::Who),
    ("=or", Piece::Or),
];

impl Question<'_, '_> {
    pub(super) fn choices_at(
        &self,
        at: usize,
        names: &[columns::Runs],
        nouns: &[(usize, usize, bool)],
    ) -> Vec<(usize, Piece)> {
        let (sentence, source) = (self.sentence, self.source);
        // Falling back on a shorter condition would read the rest of it as something else.
        let filters = self
            .filters
            .iter()
            .enumerate()
            .filter(|(_, it)| it.start == at && !matches!(self.details(at, names), Some((_, Piece::Omitted(_)))));
        let mut choices = Vec::from_iter(
            filters.min_by_key(|(_, it)| usize::MAX - it.end).map(|(index, it)| (it.end, Piece::Filter(index))),
        );
        let is_condition = !choices.is_empty();
        choices.extend(self.output(at));
        choices.extend(KEYWORDS.iter().filter_map(|(class, piece)| Some((sentence.end(at, class)?, piece.clone()))));
        // "Orders by region" has the same stems.
        choices.extend(
            (sentence.is(at, "'order|'ordered")
                && sentence.is(at + 1, "'by")
                && !sentence.follows(at, "highest|lowest|newest|oldest"))
            .then_some((at + 2, Piece::SortBy)),
        );
        choices.extend(self.adjectives(at));
        // "Best first" is not "best" and "first".
        let longest = choices.iter().map(|it| it.0).max().unwrap_or(0);
        choices.retain(|it| it.0 == longest || matches!(it.1, Piece::Filter(_) | Piece::Total));
        choices.extend(self.details(at, names));
        let orders = at == sentence.skip(0, "_polite") && !sentence.tokens[at].is_inflected();
        choices.extend(sentence.end(at, "queries:_deleting").filter(|_| orders).map(|end| (end, Piece::Delete)));
        let noun = |is_own: bool| {
            let found = nouns.iter().filter(move |it| it.0 == at && it.2 == is_own);
            found
                .map(move |&(_, end, _)| (end, Piece::Noun { is_own, is_plural: sentence.tokens[end - 1].is_plural() }))
        };
        // "Those that have one" is a condition.
        if sentence.is(at, "'one") && sentence.follows(at, "'have|'has|'with|'without") && !is_condition {
            return choices.into_iter().filter(|(end, _)| *end > at + 1).collect();
        }
        let mut fields = self.fields(at, names);
        // Two columns of one name, such as `home.city` and `work.city`.
        if fields.iter().any(|one| fields.iter().any(|other| one.0 == other.0 && one.1 != other.1)) {
            return Vec::new();
        }
        let is_grounded = is_condition || !fields.is_empty();
        // With no column of names, "just the names" are those of what the records are.
        let has_label =
            || source.table.columns.first().is_some_and(|it| it.is_distinct() && !it.is_numeric() && !it.is_dated());
        if fields.is_empty() && sentence.is(at, "'names") && sentence.follows(at, "queries:_only") && has_label() {
            fields.push((at + 1, Piece::Field(Field { column: 0, is_plural: true, is_additive: false })));
        }
        choices.extend(noun(true));
        choices.extend(fields);
        choices.extend(noun(false).filter(|_| !is_grounded || sentence.is(at, "queries:_row|queries:_logged")));
        let files = sentence.values("file");
        let files = files.iter().filter(|it| it.start == at && it.text() == source.path);
        choices.extend(files.map(|it| (it.end, Piece::File)));
        choices.extend(self.amounts(at, nouns));
        choices.extend(self.spare(at, &choices, is_grounded));
        choices.extend(self.leads_to_filter(at).then_some((at + 1, Piece::Spare)));
        if self.names_owner(at, names) {
            return vec![(at + 2, Piece::Spare)];
        }
        // "When did she log in" is not about the log.
        if sentence.is(at, "=log") && sentence.is(at + 1, "'in|'on|'out") && !is_condition {
            choices.retain(|(end, piece)| {
                *piece == Piece::File || (*end == at + 1 && sentence.values("file").iter().any(|it| it.start == at + 2))
            });
        }
        // "In total" says no more after "how many" or "how much".
        if sentence.says("queries:_count|queries:_sum") {
            choices.extend(
                sentence.end(at, "queries:_altogether").filter(|_| !is_grounded).map(|end| (end, Piece::Spare)),
            );
        }
        choices.sort_by_key(|(end, _)| usize::MAX - end);
        if is_condition {
            let end = choices[0].0;
            choices.retain(|(other, piece)| *other == end && !matches!(piece, Piece::Noun { is_own: false, .. }));
            choices.truncate(1);
        }
        choices
    }

    fn fields(&self, at: usize, names: &[columns::Runs]) -> Vec<(usize, Piece)> {
        let (sentence, source) = (self.sentence, self.source);
        let mut fields = Vec::new();
        for (column, runs) in names.iter().enumerate().filter(|(column, _)| source.is_printable(*column)) {
            let own = &source.table.columns[column];
            let is_additive =
                || sentence.is(at, "queries:_additive") || columns::is_of(sentence, own, "queries:_additive");
            let field = |end: usize| Field {
                column,
                is_plural: sentence.tokens[end - 1].is_plural(),
                is_additive: is_additive() && own.is_numeric(),
            };
            fields.extend(runs.iter().filter(|run| run.0 == at).map(|&(_, end)| (end, Piece::Field(field(end)))));
        }
        // "Days that had rain" and "orders with a discount" are conditions.
        let is_had = at > 0 && sentence.is(at - 1, "'have|'has|'had") && !sentence.says("queries:_count|queries:_sum");
        if is_had || (at > 1 && sentence.is(at - 1, "'a|'an|'any") && sentence.is(at - 2, "'with|'have|'has|'had")) {
            fields.clear();
        }
        fields
    }

    /// "Cheapest", "newest first" and "monthly" say which column they are about.
    fn adjectives(&self, at: usize) -> Vec<(usize, Piece)> {
        let (sentence, table) = (self.sentence, &self.source.table);
        let column = |group: &str| {
            let found = columns::of_group(sentence, table, group);
            let found =
                if group == "size" { found.or_else(|| columns::of_group(sentence, table, "money")) } else { found };
            found.filter(|&it| table.columns[it].is_numeric() || table.columns[it].is_dated())
        };
        let piece = |(concept, end): &(String, usize)| {
            let (kind, group) = concept
                .strip_prefix("queries:_")?
                .split_once('-')
                .unwrap_or((concept.trim_start_matches("queries:_"), ""));
            let piece = match kind {
                "high" | "low" => Piece::Ranked(column(group)?, kind == "high"),
                "later" | "earlier" => match column("age").filter(|_| sentence.is(at, "'oldest")) {
                    Some(age) => Piece::Order(age, true),
                    None => Piece::Order(column("when")?, kind == "later"),
                },
                "period" => Piece::Period(table.columns.iter().position(|it| it.name.eq_ignore_ascii_case(group))?),
                _ => return None,
            };
            Some((*end, piece))
        };
        sentence.concepts[at].iter().filter_map(piece).collect()
    }

    /// "Rounded to 2 decimals" and "without the salary column".
    fn details(&self, at: usize, names: &[columns::Runs]) -> Option<(usize, Piece)> {
        let sentence = self.sentence;
        let rounded = || {
            let (end, places) = ranges::number(sentence, sentence.skip(at, "queries:_rounded|'to|'with"))?;
            Some((sentence.end(end, "queries:_decimals")?, Piece::Decimals(places.parse().ok().filter(|it| *it < 10)?)))
        };
        let omitted = || {
            let start = sentence.skip(sentence.end(at, "'without|'except|'minus|'excluding")?, "_article");
            let is_said = |run: &&(usize, usize)| run.0 == start && sentence.is(run.1 - 1, "_fieldnoun");
            names
                .iter()
                .enumerate()
                .find_map(|(column, runs)| Some((runs.iter().find(is_said)?.1, Piece::Omitted(column))))
        };
        rounded().or_else(omitted)
    }

    fn amounts(&self, at: usize, nouns: &[(usize, usize, bool)]) -> Option<(usize, Piece)> {
        const MAX_LIMIT: u64 = 100;
        let sentence = self.sentence;
        let is_rank = |piece: &Piece| {
            matches!(
                piece,
                Piece::Top(_) | Piece::First | Piece::Last | Piece::Extreme(_) | Piece::Most(_) | Piece::Commonest(_)
            )
        };
        let bound = ranges::bound(sentence, at).filter(|(end, _)| nouns.iter().any(|noun| noun.0 == *end));
        let limit = || {
            let number = sentence.values("n").iter().find(|it| it.start == at)?.text().parse().ok()?;
            let ranks = |at: usize| {
                KEYWORDS.iter().any(|(class, piece)| is_rank(piece) && sentence.is(at, class))
                    || !self.adjectives(at).is_empty()
            };
            let is_limit = (at > 0 && ranks(at - 1))
                || (at + 1 < sentence.tokens.len() && ranks(at + 1))
                || sentence.follows(at, "'the|'which");
            ((1..=MAX_LIMIT).contains(&number) && is_limit && !sentence.is(at, "'one"))
                .then_some((at + 1, Piece::Number(number)))
        };
        bound.map(|(end, test)| (end, Piece::Bound(test))).or_else(limit)
    }

    /// "Save" is spare where "to south.csv" follows somewhere.
    fn output(&self, at: usize) -> Option<(usize, Piece)> {
        let sentence = self.sentence;
        let files = sentence.values("new");
        let is_file = |it: &&Span| sentence.tokens[it.end - 1].is_path_like() && paths::is_output(sentence, it);
        let target = |at: usize| {
            let start = sentence.skip(sentence.end(at, "to|_within|as|'called|'named|call-it|name-it")?, "_article");
            files.iter().filter(is_file).find(|it| it.start == start)
        };
        if !sentence.says("_save|queries:_export") {
            return None;
        }
        let verb = sentence
            .end(at, "_save|queries:_export")
            .filter(|_| (at..sentence.tokens.len()).any(|at| target(at).is_some()));
        target(at).map(|it| (it.end, Piece::Output(it.text().into()))).or(verb.map(|end| (end, Piece::Spare)))
    }
}
