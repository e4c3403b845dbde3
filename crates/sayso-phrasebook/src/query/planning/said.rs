//! Joins neighbouring pieces, such as "average" and a field, and refuses what is said twice.

use crate::query::columns;
use crate::query::pieces::{Field, Piece, Question};
use crate::query::plan::{Figure, Measure};
use crate::query::test::Test;

#[derive(Default)]
pub struct Said {
    /// The fields that nothing else has taken.
    pub fields: Vec<Field>,
    /// Those after "only".
    pub only: Vec<Field>,
    pub measure: Option<Measure>,
    pub group: Option<usize>,
    pub subgroup: Option<usize>,
    pub decimals: Option<usize>,
    pub omitted: Option<usize>,
    pub bound: Option<Test>,
    /// Whether the highest or the lowest are picked, and by what.
    pub rank: Option<bool>,
    pub key: Option<Field>,
    pub sort_key: Option<Field>,
    pub direction: Option<bool>,
    pub from_end: Option<bool>,
    pub number: Option<u64>,
    pub output: Option<String>,
    pub has_noun: bool,
    pub asks_who: bool,
    pub is_alphabetical: bool,
    /// The key is a word of its own, and not implied as by "cheapest".
    pub is_key_said: bool,
    pub is_most: bool,
    pub is_only: bool,
    /// The group follows "each" or "per", and not "by".
    pub is_each: bool,
    pub is_several: bool,
    pub is_sorted: bool,
    /// A field stands before the measure, as in "customers and their total".
    pub is_subject_first: bool,
    pub is_tally: bool,
    pub is_top: bool,
    pub is_unique: bool,
}

fn once<T: PartialEq>(slot: &mut Option<T>, value: T) -> Option<()> {
    slot.as_ref().is_none_or(|old| *old == value).then(|| *slot = Some(value))
}

fn set(flag: &mut bool) -> Option<()> {
    *flag = true;
    Some(())
}

impl Said {
    pub fn gather(question: &Question, pieces: &[Piece]) -> Option<Self> {
        let (mut said, mut rest) = (Self::default(), Vec::new());
        for piece in pieces {
            match piece {
                Piece::Spare | Piece::Leading | Piece::File | Piece::Filter(_) | Piece::Or => {}
                Piece::Output(path) => once(&mut said.output, path.clone())?,
                Piece::Number(number) => once(&mut said.number, *number)?,
                Piece::Decimals(places) => once(&mut said.decimals, *places)?,
                Piece::Omitted(column) => once(&mut said.omitted, *column)?,
                Piece::Who => said.asks_who = true,
                _ => rest.push(piece.clone()),
            }
        }
        let ranks = |it: &Piece| matches!(it, Piece::Top(_) | Piece::Extreme(_) | Piece::Most(_) | Piece::Commonest(_));
        let (is_ranked, mut at) = (rest.iter().any(ranks), 0);
        while at < rest.len() {
            at += said.take(question, &rest[at..], is_ranked)?;
        }
        Some(said)
    }

    pub fn is_ordered(&self) -> bool {
        self.is_sorted
            || self.is_alphabetical
            || self.direction.is_some()
            || self.sort_key.is_some()
            || self.rank.is_some()
    }

    fn measure(&mut self, measure: Measure) -> Option<()> {
        self.is_subject_first |= self.measure.is_none() && !self.fields.is_empty();
        once(&mut self.measure, measure)
    }

    /// How many pieces were taken.
    fn take(&mut self, question: &Question, pieces: &[Piece], is_ranked: bool) -> Option<usize> {
        use Piece as P;
        let table = &question.source.table;
        let column = |field: &Field| &table.columns[field.column];
        let is_amount = |field: &Field| column(field).is_numeric() && !columns::is_id(column(field));
        let is_period =
            |field: &Field| field.column >= question.source.own_columns && !question.source.is_joined(field.column);
        let is_ordered = |field: &Field| is_amount(field) || column(field).is_dated();
        let money = || columns::of_group(question.sentence, table, "money");
        let figure = |piece: &P| if let P::Figure(figure) = piece { *figure } else { Figure::Sum };
        let implied = |column| Field { column, is_plural: false, is_additive: false };
        let (taken, done) = match pieces {
            [P::Count, P::Unique, P::Field(field), ..] => (3, self.measure(Measure::Of(Figure::Kinds, field.column))),
            // "How many times did I pay" counts, whatever the verb names.
            [P::Count, P::Field(field), ..] if field.is_additive && question.sentence.says("'times|'often") => {
                (2, self.measure(Measure::Rows))
            }
            [P::Count, P::Field(field), ..] if field.is_additive => {
                (2, self.measure(Measure::Of(Figure::Sum, field.column)))
            }
            [P::Count, P::Field(field), ..] if is_amount(field) && !is_period(field) || !field.is_plural => {
                return None;
            }
            // "How many days" counts days, but "how many messages" lines.
            [P::Count, P::Field(field), ..] if column(field).name == "message" => return None,
            [P::Count, P::Field(field), ..] => (2, self.measure(Measure::Of(Figure::Kinds, field.column))),
            [P::Total, P::Count, ..] | [P::Figure(Figure::Sum), P::Total, P::Field(_), ..] => (1, Some(())),
            [P::Count, ..] => (1, self.measure(Measure::Rows)),
            [P::Tally, ..] => {
                self.is_tally = true;
                (
                    1,
                    if self.measure.is_none()
                        && !self.fields.iter().any(|it| it.is_additive)
                        && !pieces.iter().any(|it| matches!(it, P::Field(it) if it.is_additive))
                    {
                        self.measure(Measure::Rows)
                    } else {
                        Some(())
                    },
                )
            }
            [P::Share, ..] => (1, self.measure(Measure::Share)),
            [first @ (P::Figure(_) | P::Total), P::Field(field), ..] if is_amount(field) => {
                (2, self.measure(Measure::Of(figure(first), field.column)))
            }
            [first @ (P::Figure(_) | P::Total), P::Noun { .. }, P::Field(field), ..] if is_amount(field) => {
                (3, self.measure(Measure::Of(figure(first), field.column)))
            }
            [P::Field(field), next @ (P::Figure(_) | P::Total), rest @ ..]
                if is_amount(field) && !matches!(rest, [P::Field(_), ..]) =>
            {
                (2, self.measure(Measure::Of(figure(next), field.column)))
            }
            // "Total orders" counts them or adds them up, and "average orders per day" is neither.
            [P::Total, P::Noun { .. }, ..] | [P::Figure(_), P::Noun { is_plural: true, .. }, P::Each, ..] => {
                return None;
            }
            [P::Figure(Figure::Average | Figure::Median), P::Count | P::Total | P::Field(_), ..] => return None,
            [first @ (P::Figure(_) | P::Total), ..] => {
                // The sum of prices is not what was sold.
                let is_price = |it: &usize| columns::words(&table.columns[*it].name).contains(&"pric".into());
                let has_quantity =
                    ["quantity", "stock"].iter().any(|it| columns::of_group(question.sentence, table, it).is_some());
                (1, self.measure(Measure::Of(figure(first), money().filter(|it| !(is_price(it) && has_quantity))?)))
            }
            [P::SortBy | P::By, P::Count | P::Tally | P::Figure(_) | P::Total, ..]
                if is_ranked || self.is_sorted || pieces[0] == P::SortBy =>
            {
                self.is_sorted |= pieces[0] == P::SortBy;
                (1, Some(()))
            }
            [P::By, P::Tally, ..] => (1, Some(())),
            [P::By, P::Noun { is_plural: true, .. }, ..] if is_ranked => (2, self.measure(Measure::Rows)),
            [P::SortBy, P::Field(field), ..] => (2, once(&mut self.sort_key, *field)),
            [P::By, P::Field(field), ..] if self.is_sorted => (2, once(&mut self.sort_key, *field)),
            [P::By, P::Field(field), ..]
                if is_ranked && is_ordered(field) && !is_period(field) && self.key.is_none() =>
            {
                self.is_key_said = true;
                (2, once(&mut self.key, *field))
            }
            [P::By, P::Field(field), P::Direction(_), ..]
                if self.measure.is_none() && is_ordered(field) && !self.fields.iter().any(is_amount) =>
            {
                (2, once(&mut self.sort_key, *field))
            }
            [P::By | P::Each, P::Field(one), P::Field(other)]
                if self.measure.is_some() && !is_amount(other) && !is_ranked && question.sentence.says("=and") =>
            {
                (3, once(&mut self.group, one.column).and(once(&mut self.subgroup, other.column)))
            }
            [first @ (P::By | P::Each), P::Field(field), ..] => {
                self.is_each = *first == P::Each;
                (2, once(&mut self.group, field.column))
            }
            [P::Period(column), ..] => (1, once(&mut self.group, *column)),
            [P::Each, P::Noun { .. }, ..]
                if self.measure.is_none()
                    && !is_ranked
                    && !pieces.iter().any(|it| matches!(it, P::Count | P::Figure(_) | P::Total)) =>
            {
                (1, Some(()))
            }
            [P::Sort, ..] => (1, set(&mut self.is_sorted)),
            [P::Alphabetical, ..] => (1, set(&mut self.is_alphabetical)),
            [P::Direction(is_down), ..] => (1, once(&mut self.direction, *is_down)),
            [P::Order(column, is_down), ..] => {
                (1, once(&mut self.sort_key, implied(*column)).and(once(&mut self.direction, *is_down)))
            }
            [P::Commonest(is_down), ..] => (1, once(&mut self.rank, *is_down).and(self.measure(Measure::Rows))),
            // "The longest title" is not that of the longest book.
            [P::Ranked(..), P::Field(field), ..]
                if columns::is_of(
                    question.sentence,
                    column(field),
                    "queries:_like-label|queries:_like-description",
                ) && question.sentence.says("'longest|'shortest") =>
            {
                return None;
            }
            [P::Ranked(column, is_down), ..] => {
                (1, once(&mut self.rank, *is_down).and(once(&mut self.key, implied(*column))))
            }
            [P::Top(_), P::Extreme(_) | P::Most(_) | P::Commonest(_) | P::Ranked(..), ..] => (1, Some(())),
            [P::Top(is_down), ..] => {
                self.is_top = true;
                (1, once(&mut self.rank, *is_down))
            }
            [first @ (P::Extreme(is_down) | P::Most(is_down)), rest @ ..] => {
                once(&mut self.rank, *is_down)?;
                self.is_most = matches!(first, P::Most(_));
                match rest {
                    [P::Field(field), ..] if is_ordered(field) && !(self.is_most && column(field).is_dated()) => {
                        (self.is_key_said, self.is_several) = (
                            true,
                            self.is_several
                                || (field.is_plural && !self.is_most && self.fields.is_empty() && !self.has_noun),
                        );
                        (2, once(&mut self.key, *field))
                    }
                    [P::Field(field), ..] if self.is_most => {
                        (2, self.measure(Measure::Of(Figure::Kinds, field.column)))
                    }
                    [P::Noun { .. }, ..] if self.is_most => (2, self.measure(Measure::Rows)),
                    // "The most errors", where the condition has been taken out.
                    [] if self.is_most
                        && (question.source.text().is_some()
                            || question.sentence.says("shows-up|'appears|'occurs|comes-up")) =>
                    {
                        (1, self.measure(Measure::Rows))
                    }
                    _ => (1, Some(())),
                }
            }
            [P::Bound(test), P::Noun { .. }, ..] => {
                (2, once(&mut self.bound, test.clone()).and(self.measure(Measure::Rows)))
            }
            // "Last month" and "the last 7 days" are no records.
            [P::First | P::Last, P::Field(_), ..] => return None,
            [P::First, ..] => (1, once(&mut self.from_end, false)),
            [P::Last, ..] => (1, once(&mut self.from_end, true)),
            [P::Unique, ..] => (1, set(&mut self.is_unique)),
            [P::Only, ..] => (1, set(&mut self.is_only)),
            [P::Noun { is_plural, .. }, ..] => {
                self.is_several |= *is_plural && self.fields.is_empty() && (!self.is_key_said || self.is_top);
                (1, set(&mut self.has_noun))
            }
            [P::Field(field), ..] => {
                self.is_several |= field.is_plural && self.fields.is_empty() && !is_amount(field);
                self.only.extend(self.is_only.then_some(*field));
                self.fields.push(*field);
                (1, Some(()))
            }
            _ => return None,
        };
        done.map(|()| taken)
    }
}
