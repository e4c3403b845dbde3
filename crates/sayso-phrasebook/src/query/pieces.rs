//! Cuts a question into pieces that cover every word.

use super::conditions::{self, Filter, Subject, ranges};
use super::plan::{self, Figure, Plan};
use super::tables::Source;
use super::test::Test;
use super::{columns, lines};
use crate::sentence::Sentence;
use crate::values::paths;

/// The cuttings that are tried, best first.
const MAX_TRIES: usize = 60;
const MAX_STEPS: usize = 2000;
const SPARE: &str = "_glue|_article|_filler|_link|_asking|_stated|_aside|show|ignorecas|queries:_idle|queries:_header";

#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub column: usize,
    pub is_plural: bool,
    /// It is said or named as something that adds up.
    pub is_additive: bool,
}

#[derive(Clone, PartialEq)]
pub enum Piece {
    Spare,
    /// A verb such as "sold", which is spare when it leads to something.
    Leading,
    File,
    Output(String),
    Noun {
        is_own: bool,
        is_plural: bool,
    },
    Field(Field),
    /// The number of a filter.
    Filter(usize),
    Or,
    Count,
    Tally,
    Figure(Figure),
    /// "Total", which counts before a noun and adds up before a field.
    Total,
    Share,
    Unique,
    Each,
    /// "Monthly".
    Period(usize),
    By,
    Sort,
    SortBy,
    Alphabetical,
    /// Here and below, `true` is from the highest down.
    Direction(bool),
    /// "Newest first": a column and a direction.
    Order(usize, bool),
    Extreme(bool),
    Most(bool),
    Commonest(bool),
    Top(bool),
    /// "Cheapest".
    Ranked(usize, bool),
    First,
    Last,
    Number(u64),
    /// "More than 3", before a noun.
    Bound(Test),
    Decimals(usize),
    Omitted(usize),
    Delete,
    Only,
    Who,
}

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

pub struct Question<'s, 'a> {
    pub sentence: &'s Sentence<'a>,
    pub source: &'s Source,
    pub filters: Vec<Filter>,
    /// For each token, the pieces that may start at it with their ends, likeliest first.
    choices: Vec<Vec<(usize, Piece)>>,
}

pub fn read(sentence: &Sentence, source: &Source) -> Option<Plan> {
    let (table, text) = (&source.table, source.text());
    let is_log = text.is_some_and(|it| [lines::Kind::Log, lines::Kind::Access].contains(&it.kind));
    let (names, nouns) = (columns::named(sentence, table), columns::nouns(sentence, table, is_log));
    let runs = Vec::from_iter(nouns.iter().map(|&(start, end, _)| (start, end)));
    let own = text.map_or(Vec::new(), |text| lines::filters(sentence, table, text));
    let filters = conditions::find(&Subject { sentence, table, names: &names, nouns: &runs }, own);
    let mut question = Question { sentence, source, filters, choices: Vec::new() };
    question.choices = (0..sentence.tokens.len()).map(|at| question.choices_at(at, &names, &nouns)).collect();
    question.cut(0, &mut Vec::new(), &mut (MAX_TRIES, MAX_STEPS))
}

impl Question<'_, '_> {
    fn cut(&self, at: usize, pieces: &mut Vec<Piece>, budget: &mut (usize, usize)) -> Option<Plan> {
        let Some(choices) = self.choices.get(at) else {
            budget.0 = budget.0.checked_sub(1)?;
            return plan::make(self, pieces);
        };
        choices.iter().find_map(|(end, piece)| {
            budget.1 = budget.1.checked_sub(1)?;
            pieces.push(piece.clone());
            let plan = self.cut(*end, pieces, budget);
            pieces.pop();
            plan
        })
    }

    fn choices_at(&self, at: usize, names: &[columns::Runs], nouns: &[(usize, usize, bool)]) -> Vec<(usize, Piece)> {
        let (sentence, source) = (self.sentence, self.source);
        let is_plural = |end: usize| {
            let word = &sentence.tokens[end - 1].text;
            (word.ends_with('s') && !["ss", "us", "'s"].iter().any(|it| word.ends_with(it))) || word == "people"
        };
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
            found.map(move |&(_, end, _)| (end, Piece::Noun { is_own, is_plural: is_plural(end) }))
        };
        let mut fields = Vec::new();
        for (column, runs) in names.iter().enumerate().filter(|(column, _)| source.is_printable(*column)) {
            let own = &source.table.columns[column];
            let is_additive =
                sentence.is(at, "queries:_additive") || columns::is_of(sentence, own, "queries:_additive");
            let field = |end| Field { column, is_plural: is_plural(end), is_additive: is_additive && own.is_numeric() };
            fields.extend(runs.iter().filter(|run| run.0 == at).map(|&(_, end)| (end, Piece::Field(field(end)))));
        }
        // "Days that had rain" and "orders with a discount" are conditions.
        let is_had = at > 0 && sentence.is(at - 1, "'have|'has|'had") && !sentence.says("queries:_count|queries:_sum");
        if is_had || (at > 1 && sentence.is(at - 1, "'a|'an|'any") && sentence.is(at - 2, "'with|'have|'has|'had")) {
            fields.clear();
        }
        // Two columns of one name, such as `home.city` and `work.city`.
        if fields.iter().any(|one| fields.iter().any(|other| one.0 == other.0 && one.1 != other.1)) {
            return Vec::new();
        }
        let is_grounded = is_condition || !fields.is_empty();
        // With no column of names, "just the names" are those of what the records are.
        let label = source.table.columns.first().filter(|it| it.is_distinct() && !it.is_numeric() && !it.is_dated());
        if label.is_some() && fields.is_empty() && sentence.is(at, "'names") && sentence.follows(at, "queries:_only") {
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
        // "By authors from Japan" says whose cell that is.
        let is_owner = |it: &Filter| {
            source.is_joined(it.column)
                && sentence.is(at, "'by")
                && sentence.skip(at + 2, "_glue|_link|'who") == it.start
        };
        let is_lent =
            |(column, runs): (usize, &columns::Runs)| source.is_joined(column) && runs.contains(&(at + 1, at + 2));
        if self.filters.iter().any(is_owner)
            && names.iter().enumerate().any(is_lent)
            && sentence.tokens[at + 1].text.ends_with('s')
        {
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

    /// A word that may mean something is spare only as part of a longer run, or when it is a small one.
    fn spare(&self, at: usize, others: &[(usize, Piece)], is_grounded: bool) -> Vec<(usize, Piece)> {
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
            let (kind, group) = concept.strip_prefix("queries:_")?.split_once('-').unwrap_or((&concept[9..], ""));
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

    /// "By" before a value, and "collect" or "signed" beside a condition on `collector` or `signup_date`.
    fn leads_to_filter(&self, at: usize) -> bool {
        let (sentence, key) = (self.sentence, &self.sentence.tokens[at].key);
        let echoes = |filter: &Filter| {
            let words = columns::words(&self.source.table.columns[filter.column].name);
            key.len() > 3 && words.iter().any(|word| word.starts_with(key) && word != key)
        };
        let is_led = |filter: &Filter| sentence.is(at, "'by") && sentence.skip(at + 1, "_article") == filter.start;
        self.filters.iter().any(|filter| is_led(filter) || (echoes(filter) && !sentence.is_common(at)))
    }

    fn amounts(&self, at: usize, nouns: &[(usize, usize, bool)]) -> Option<(usize, Piece)> {
        const MAX_LIMIT: u64 = 100;
        let sentence = self.sentence;
        let bound = ranges::bound(sentence, at).filter(|(end, _)| nouns.iter().any(|noun| noun.0 == *end));
        let limit = || {
            let number = sentence.values("n").iter().find(|it| it.start == at)?.text().parse().ok()?;
            const RANKS: &str = "queries:_top|queries:_bottom|queries:_first|queries:_last|highest|lowest|newest|oldest|queries:_most|queries:_fewest|queries:_highest|queries:_lowest|queries:_commonest|queries:_rarest";
            let ranks = |at: usize| sentence.is(at, RANKS) || !self.adjectives(at).is_empty();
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
        let is_file =
            |it: &&crate::values::Span| sentence.tokens[it.end - 1].is_path_like() && paths::is_output(sentence, it);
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
