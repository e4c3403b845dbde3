//! What a question's pieces ask for, taken together.

use super::columns;
use super::conditions::Filter;
use super::deletion;
use super::lines::{self, Kind};
use super::pieces::{Field, Piece, Question};
use super::said::Said;
use super::tables::{Format, Source};
use super::test::Test;
use crate::ground::records::Table;

/// How many "the biggest orders" are.
const SEVERAL: u64 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Figure {
    Sum,
    Average,
    Median,
    Highest,
    Lowest,
    /// The number of different values.
    Kinds,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Rows,
    /// The percentage of all rows that meet the conditions.
    Share,
    Of(Figure, usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Column(usize),
    Measure,
}

#[derive(Default)]
pub struct Plan {
    /// Each with its column. All must hold, or with `is_either` any.
    pub tests: Vec<(usize, Test)>,
    pub is_either: bool,
    pub deletes: bool,
    /// None for whole records.
    pub shown: Vec<usize>,
    pub is_unique: bool,
    pub measure: Option<Measure>,
    pub group: Option<usize>,
    /// "Per site and species".
    pub subgroup: Option<usize>,
    pub decimals: Option<usize>,
    /// What a group's measure must meet.
    pub bound: Option<Test>,
    /// Leaves out a group's measure.
    pub is_bare: bool,
    /// With whether it goes from the highest down.
    pub order: Option<(Key, bool)>,
    pub limit: Option<u64>,
    pub is_from_end: bool,
    pub output: Option<String>,
}

pub fn make(question: &Question, pieces: &[Piece]) -> Option<Plan> {
    let mut plan = conditions(question, pieces)?;
    if pieces.contains(&Piece::Delete) {
        return deletion::is_clear(question, pieces).then_some(Plan { deletes: true, ..plan });
    }
    let mut said = Said::gather(question, pieces)?;
    is_about_table(question, pieces, &plan).then_some(())?;
    are_verbs_linked(question, pieces).then_some(())?;
    settle_spending(question, &mut said, &mut plan)?;
    settle_group(question, &mut said, &plan)?;
    // "The last order" is the latest, wherever it stands.
    if let Some(column) = columns::of_group(question.sentence, &question.source.table, "when")
        && question.source.text().is_none()
        && !question.sentence.says("queries:_row")
        && !said.is_ordered()
        && let Some(is_last) = said.from_end.take_if(|is_last| *is_last || said.number.is_none())
    {
        (said.rank, said.key) = (Some(is_last), Some(Field { column, is_plural: false, is_additive: false }));
    }
    (plan.subgroup, plan.decimals) = (said.subgroup, said.decimals);
    if let Some(omitted) = said.omitted {
        let is_table = matches!(question.source.format, Format::Separated(_) | Format::Quoted(_) | Format::Database);
        (is_table && said.fields.is_empty() && said.measure.is_none()).then_some(())?;
        plan.shown = (0..question.source.own_columns).filter(|it| *it != omitted).collect();
    }
    (plan.decimals.is_none() || matches!(said.measure, Some(Measure::Of(Figure::Sum | Figure::Average, _))))
        .then_some(())?;
    (plan.output, plan.limit, plan.is_from_end) = (said.output.take(), said.number, said.from_end == Some(true));
    (said.rank.is_none() || said.from_end.is_none()).then_some(())?;
    is_sign_clear(question, &said, &plan).then_some(())?;
    // "The first names" are not the first of the names.
    if said.from_end.is_some() && said.number.is_none() && said.is_several {
        return None;
    }
    if said.rank.is_some() || said.from_end.is_some() {
        plan.limit = plan.limit.or(Some(if said.is_several { SEVERAL } else { 1 }));
    } else if plan.limit.is_some() {
        return None;
    }
    match (said.group, said.measure) {
        (Some(group), Some(measure)) => grouped(question, &said, group, measure, plan),
        (None, Some(measure)) => {
            let is_alone = said.fields.is_empty() && said.bound.is_none() && !said.is_unique && !said.is_tally;
            let is_unordered = !said.is_ordered() && plan.limit.is_none();
            // "How many chairs were sold" may ask for orders or for chairs.
            let has_quantity = || columns::of_group(question.sentence, &question.source.table, "quantity").is_some();
            let is_clear = measure != Measure::Rows || said.has_noun || !has_quantity();
            let is_share_clear = measure != Measure::Share || plan.tests.len() == 1;
            (is_alone && is_unordered && is_clear && is_share_clear).then_some(Plan { measure: Some(measure), ..plan })
        }
        (None, None) => listed(question, &said, plan),
        (Some(_), None) => None,
    }
}

fn conditions(question: &Question, pieces: &[Piece]) -> Option<Plan> {
    let number = |piece: &Piece| if let Piece::Filter(index) = piece { Some(*index) } else { None };
    let filters = Vec::from_iter(pieces.iter().filter_map(number).map(|index| &question.filters[index]));
    let is_either = pieces.contains(&Piece::Or);
    if is_either {
        // With a third condition, it is not clear how far "or" reaches. Nor is it after "not".
        let [one, other] = filters[..] else { return None };
        let is_between = question.sentence.is(one.end, "=or") && other.start <= one.end + 3;
        (is_between && !matches!(one.test, Test::Not(_)) && one.column != other.column).then_some(())?;
    }
    for (index, one) in filters.iter().enumerate() {
        for other in filters[index + 1..].iter().filter(|other| other.column == one.column) {
            // "Spain and China" may mean either, or each in turn.
            let is_listed = question.sentence.skip(one.end, "=and|_article") == other.start
                && (one.end < other.start || question.sentence.tokens[one.end - 1].ends_clause);
            let is_single = |test: &Test| {
                matches!(test, Test::Is(_) | Test::Either(..) | Test::Number("==", _) | Test::Part(_, "==", _))
            };
            let is_range =
                matches!(other.test, Test::Number(..) | Test::Part(..) | Test::Not(_)) && !is_single(&other.test);
            if (is_listed && !is_range)
                || (is_single(&one.test) && is_single(&other.test))
                || (one.is_level && other.is_level && !is_range)
            {
                return None;
            }
        }
    }
    Some(Plan { tests: filters.iter().map(|it| (it.column, it.test.clone())).collect(), is_either, ..Plan::default() })
}

/// A file that the request does not name must be plain from what it says.
fn is_about_table(question: &Question, pieces: &[Piece], plan: &Plan) -> bool {
    let count = |test: &dyn Fn(&Piece) -> bool| pieces.iter().filter(|piece| test(piece)).count();
    let has_own_noun = count(&|it| matches!(it, Piece::Noun { is_own: true, .. })) > 0;
    let grounded =
        count(&|it| matches!(it, Piece::Field(_) | Piece::Filter(_) | Piece::Ranked(..))) + usize::from(has_own_noun);
    let is_named = pieces.contains(&Piece::File);
    match question.source.text().map(|text| text.kind) {
        Some(Kind::Prose | Kind::List) => {
            is_named && !plan.tests.is_empty() && count(&|it| matches!(it, Piece::Noun { .. })) > 0
        }
        Some(_) => is_named && grounded > 0,
        // Among a database's tables, the request must say which.
        None if is_named => grounded > 0 || !matches!(question.source.format, Format::Database),
        None => {
            grounded > 1 && (question.source.is_named || has_own_noun || count(&|it| matches!(it, Piece::Field(_))) > 0)
        }
    }
}

/// "Sold in March", "did Ben place" and "quantity sold", but not "how many were sold".
fn are_verbs_linked(question: &Question, pieces: &[Piece]) -> bool {
    let pieces = Vec::from_iter(pieces.iter().filter(|it| !matches!(it, Piece::Spare | Piece::File)));
    let is_linked = |at: usize| match (at.checked_sub(1).map(|at| pieces[at]), pieces.get(at + 1)) {
        (Some(_), _) if pieces[..at].iter().any(|it| matches!(it, Piece::Field(field) if field.is_additive)) => true,
        (Some(Piece::Filter(_) | Piece::Field(_)), _) if question.sentence.says("'did|'does|'has") => true,
        (_, next) => !matches!(next, None | Some(Piece::Output(_) | Piece::Each | Piece::Sort | Piece::SortBy)),
    };
    (0..pieces.len()).filter(|&at| *pieces[at] == Piece::Leading).all(is_linked)
}

/// Among amounts of both signs, what was spent is clear only for records that the request picks by a cell.
fn is_sign_clear(question: &Question, said: &Said, plan: &Plan) -> bool {
    let Question { sentence, source, .. } = question;
    let Some(money) = columns::of_group(sentence, &source.table, "money") else { return true };
    let column = &source.table.columns[money];
    let is_ranked =
        said.key.is_some_and(|key| key.column == money) || (said.rank.is_some() && said.measure != Some(Measure::Rows));
    let is_picked = plan.tests.iter().any(|(at, test)| *at != money && matches!(test, Test::Is(_) | Test::Text { .. }));
    let is_compared = plan.tests.iter().any(|(at, _)| *at == money);
    let is_sided =
        sentence.says("queries:_money-earned|queries:_money-spent|queries:_money-made|'purchase|'purchases|'payments");
    column.all_are(|cell| !cell.starts_with('-'))
        || !((is_ranked && (is_sided || !said.is_key_said)) || (is_sided && (is_compared || !is_picked)))
}

/// "Customers who spent over 500" compares what each spent in all.
fn settle_spending(question: &Question, said: &mut Said, plan: &mut Plan) -> Option<()> {
    let table = &question.source.table;
    let is_sum = |(column, test): &(usize, Test)| {
        matches!(test, Test::Number(..) | Test::Both(..))
            && columns::is_of(question.sentence, &table.columns[*column], "queries:_additive")
    };
    let counted = if let Some(Measure::Of(Figure::Kinds, column)) = said.measure { Some(column) } else { None };
    let subject = said.fields.first().map(|it| it.column).or(counted).filter(|&it| !table.columns[it].is_distinct());
    if let Some(at) = plan.tests.iter().position(is_sum)
        && subject.is_some()
        && question.sentence.says("'spent|'spend|'earned|'sold|'bought|'scored|in-total|'altogether|'overall")
    {
        (said.measure.is_none() && !plan.is_either).then_some(())?;
        let (column, test) = plan.tests.remove(at);
        (said.measure, said.bound) = (Some(Measure::Of(Figure::Sum, column)), Some(test));
    }
    Some(())
}

/// Finds the group and the measure where they are only implied, as in "which region sold the most".
fn settle_group(question: &Question, said: &mut Said, plan: &Plan) -> Option<()> {
    let table = &question.source.table;
    let is_amount =
        |field: &Field| table.columns[field.column].is_numeric() && !columns::is_id(&table.columns[field.column]);
    // "Who spent the most": the amount came before.
    if said.rank.is_some() && said.key.is_none() && said.measure.is_none() {
        let amounts = Vec::from_iter((0..said.fields.len()).filter(|&at| is_amount(&said.fields[at])));
        match (&amounts[..], said.is_top) {
            (&[at], _) => said.key = Some(said.fields.remove(at)),
            // "Top pages" of a log are the commonest.
            ([], true) if question.source.text().is_some() => said.measure = Some(Measure::Rows),
            _ => return None,
        }
    }
    if said.group.is_none() && (said.measure.is_some() || said.key.is_some()) && said.fields.is_empty() && said.asks_who
    {
        let is_person = |it: &usize| {
            columns::is_of(question.sentence, &table.columns[*it], "queries:_person")
                && !table.columns[*it].is_distinct()
        };
        let persons = Vec::from_iter((0..table.columns.len()).filter(is_person));
        let who = ["ip", "customer"].iter().find_map(|group| columns::of_group(question.sentence, table, group));
        let who = who.or(persons.first().copied().filter(|_| persons.len() == 1));
        let is_summed = said.measure.is_some() || said.key.is_some_and(|key| key.is_additive && said.is_most);
        match who.filter(|_| is_summed) {
            Some(column) => said.fields.push(Field { column, is_plural: false, is_additive: false }),
            None if is_summed
                && !table
                    .columns
                    .iter()
                    .any(|it| it.is_distinct() && columns::is_of(question.sentence, it, "queries:_like-label")) =>
            {
                return None;
            }
            None => {}
        }
    }
    // "The name of the customer" and "customer name" are one column.
    said.fields.dedup_by_key(|field| field.column);
    match (said.group, said.measure, &said.fields[..], said.key) {
        (None, Some(_), &[subject], None)
            if said.is_subject_first || said.rank.is_some() || said.is_tally || said.bound.is_some() =>
        {
            (said.group, said.is_several) = (Some(subject.column), subject.is_plural);
            said.fields.clear();
        }
        (None, None, &[subject], Some(key))
            if said.rank.is_some() && !table.columns[subject.column].is_distinct() && !is_amount(&subject) =>
        {
            if key.is_additive {
                (said.group, said.measure) = (Some(subject.column), Some(Measure::Of(Figure::Sum, key.column)));
                (said.key, said.is_several) = (None, subject.is_plural);
                said.fields.clear();
            } else if said.is_top
                || said.is_most
                || !(said.is_key_said || said.has_noun || table.columns[subject.column].is_dated())
            {
                // The best students by grade may be those with the best average.
                return None;
            }
        }
        (Some(_), None, [], Some(key))
            if said.rank.is_some() && said.number.is_none() && !said.has_noun && is_amount(&key) =>
        {
            let figure = if said.rank.take()? { Figure::Highest } else { Figure::Lowest };
            (said.measure, said.key) = (Some(Measure::Of(figure, key.column)), None);
        }
        (Some(_), None, [], Some(key)) if key.is_additive && said.is_top && !said.has_noun => {
            (said.measure, said.key) = (Some(Measure::Of(Figure::Sum, key.column)), None);
        }
        (Some(_), None, &[amount], _) if amount.is_additive => {
            said.measure = Some(Measure::Of(Figure::Sum, amount.column));
            said.fields.clear();
        }
        (Some(_), None, [], None)
            if said.is_each && question.sentence.says("'per") && (said.has_noun || !plan.tests.is_empty()) =>
        {
            said.measure = Some(Measure::Rows)
        }
        _ => {}
    }
    Some(())
}

fn grouped(question: &Question, said: &Said, group: usize, measure: Measure, plan: Plan) -> Option<Plan> {
    let column = &question.source.table.columns[group];
    let is_time = column.is_dated() || ["year", "month", "day", "hour"].contains(&column.name.as_str());
    let key = said.key.or(said.sort_key).map(|it| it.column);
    let by_measure = key.is_none() || matches!(measure, Measure::Of(_, column) if Some(column) == key);
    let is_directed = said.rank.or(said.direction);
    let order = match () {
        () if said.is_alphabetical || key == Some(group) => (Key::Column(group), said.direction == Some(true)),
        () if !by_measure => return None,
        () if is_time && is_directed.is_none() && key.is_none() => (Key::Column(group), false),
        () => (Key::Measure, is_directed.unwrap_or(true)),
    };
    let is_rest_shown = said.fields.iter().all(|it| it.column == group);
    let is_known = !matches!(measure, Measure::Share | Measure::Of(Figure::Median, _));
    // "The highest total per rep" is one for each rep.
    let is_for_each = said.is_each || question.sentence.says("'max|'maximum|'min|'minimum");
    (!(said.rank.is_some() && is_for_each && said.number.is_none())).then_some(())?;
    let is_bare = said.is_only && !said.fields.is_empty() && plan.subgroup.is_none();
    (is_rest_shown && is_known && !said.is_unique && said.from_end.is_none()).then(|| Plan {
        measure: Some(measure),
        group: Some(group),
        bound: said.bound.clone(),
        order: Some(order),
        is_bare,
        ..plan
    })
}

fn listed(question: &Question, said: &Said, mut plan: Plan) -> Option<Plan> {
    let table = &question.source.table;
    (said.bound.is_none() && !said.is_tally && !(said.key.is_some() && said.sort_key.is_some())).then_some(())?;
    // "Users without open tickets" are not the users of other tickets.
    let is_absence = |it: &Filter| {
        matches!(it.test, Test::Not(_))
            && question.sentence.is(it.start, "'without|'no|'never")
            && plan.tests.contains(&(it.column, it.test.clone()))
    };
    let has_owner = said.fields.iter().any(|it| !table.columns[it.column].is_distinct());
    (!(has_owner && question.filters.iter().any(is_absence))).then_some(())?;
    let fields = if said.only.is_empty() { &said.fields } else { &said.only };
    for field in fields {
        plan.shown.extend((!plan.shown.contains(&field.column)).then_some(field.column));
    }
    // "What did I spend on food" asks for the sum.
    if let [field] = fields[..]
        && question.sentence.says("'spend|'spent|'spending|'revenue|'earned|'payroll")
        && field.is_additive
        && !said.is_ordered()
    {
        return Some(Plan { measure: Some(Measure::Of(Figure::Sum, field.column)), shown: Vec::new(), ..plan });
    }
    // Printing only what a condition has fixed would say nothing.
    if said.only.is_empty()
        && !said.is_unique
        && plan
            .shown
            .iter()
            .all(|it| plan.tests.iter().any(|(column, test)| column == it && !matches!(test, Test::Not(_))))
    {
        plan.shown.clear();
    }
    if said.key.is_some_and(|key| plan.shown == [key.column]) && said.only.is_empty() {
        plan.shown.clear();
    }
    // An expense is a whole record, though the word also names the amount.
    let is_deal = question.sentence.says("queries:_deal")
        && said.only.is_empty()
        && !question.sentence.says("=amount|=price|=total|=cost");
    if is_deal && plan.shown == Vec::from_iter(columns::of_group(question.sentence, table, "money")) {
        plan.shown.clear();
    }
    // "The earliest collected_on date" names one column twice.
    if said.key.is_some_and(|key| {
        table.columns[key.column].is_dated() && (said.is_key_said || plan.shown.contains(&key.column))
    }) {
        plan.shown.retain(|&it| {
            it < question.source.own_columns || table.columns[it].name != "day" || question.source.text().is_some()
        });
    }
    if let Some(key) = said.key {
        let is_value = !is_deal
            && fields.is_empty()
            && !said.has_noun
            && !said.asks_who
            && plan.limit == Some(1)
            && said.is_key_said;
        if is_value && table.columns[key.column].is_numeric() && !question.sentence.says("'which|'when|'where") {
            let figure = if said.rank? { Figure::Highest } else { Figure::Lowest };
            return Some(Plan { measure: Some(Measure::Of(figure, key.column)), limit: None, ..plan });
        }
        plan.order = Some((Key::Column(key.column), said.rank?));
        let wants_key = !plan.shown.is_empty() && said.only.is_empty() && !plan.shown.contains(&key.column);
        plan.shown.extend(wants_key.then_some(key.column));
        (!said.is_sorted && !said.is_alphabetical && said.direction.is_none_or(|it| Some(it) == said.rank))
            .then_some(())?;
    } else if said.is_ordered() {
        let label = || columns::of_group(question.sentence, table, "label").filter(|_| said.is_alphabetical);
        let line = question.source.text().map(|_| 0);
        let column = said.sort_key.map(|it| it.column).or(plan
            .shown
            .first()
            .copied()
            .filter(|_| plan.shown.len() == 1 || said.direction.is_none()));
        // "Rated 8 or more, best first".
        let compared = matches!(plan.tests[..], [(_, Test::Number(..))])
            .then(|| plan.tests[0].0)
            .filter(|_| said.direction.is_some());
        let column = column.or(compared);
        plan.order = Some((Key::Column(column.or_else(label).or(line)?), said.direction == Some(true)));
    }
    // "Which cities" asks for each once.
    let repeats = matches!(fields[..], [it] if it.is_plural && !table.columns[it.column].is_numeric());
    plan.is_unique = said.is_unique
        || (repeats
            && plan.limit.is_none()
            && question.sentence.says("'which|'what|'occur|'appear")
            && !said.is_ordered());
    if said.asks_who
        && plan.shown.is_empty()
        && plan.limit.is_none()
        && question.source.text().is_some_and(|it| it.kind == Kind::Access)
    {
        (plan.shown, plan.is_unique) = (vec![columns::of_group(question.sentence, table, "ip")?], true);
    }
    let is_own_order =
        plan.order.is_none_or(|(key, _)| plan.shown.first().map_or(Key::Column(0), |it| Key::Column(*it)) == key);
    let may_be_unique = is_own_order && (!plan.shown.is_empty() || question.source.text().is_some());
    let does_something =
        !plan.tests.is_empty() || !plan.shown.is_empty() || plan.order.is_some() || plan.limit.is_some();
    (does_something && (!plan.is_unique || may_be_unique) && !(plan.is_from_end && plan.order.is_some()))
        .then_some(plan)
}

impl Plan {
    pub fn columns(&self) -> Vec<usize> {
        let measured = if let Some(Measure::Of(_, column)) = self.measure { Some(column) } else { None };
        let ordered = if let Some((Key::Column(column), _)) = self.order { Some(column) } else { None };
        let tested = self.tests.iter().map(|(column, _)| *column);
        tested.chain(self.shown.iter().copied()).chain(self.groups()).chain(measured).chain(ordered).collect()
    }

    pub fn groups(&self) -> impl Iterator<Item = usize> {
        self.group.into_iter().chain(self.subgroup)
    }

    pub fn joins(&self, source: &Source) -> usize {
        self.columns().into_iter().filter(|&column| source.is_joined(column)).count()
    }

    /// The conditions, and that what is ranked or measured is not blank.
    pub fn conditions(&self, source: &Source) -> Vec<String> {
        let (language, columns) = (source.language(), &source.table.columns);
        let mut written =
            Vec::from_iter(self.tests.iter().map(|(column, test)| test.write(language, &columns[*column])));
        if self.is_either {
            written = vec![format!("({})", written.join(language.or()))];
        }
        let needed = match (self.measure, self.order) {
            (Some(Measure::Of(figure, column)), _) if figure != Figure::Sum => Some(column),
            (None, Some((Key::Column(column), _))) if self.limit.is_some() => Some(column),
            _ => None,
        };
        // Not every line of a log has an address.
        let needed = needed.or(self.columns().into_iter().find(|&column| {
            columns[column].reference == lines::ADDRESS
                || (columns[column].reference.starts_with(lines::PAIR) && self.tests.iter().all(|it| it.0 != column))
        }));
        written.extend(needed.map(|column| Test::Not(Test::Empty.into()).write(language, &columns[column])));
        written
    }

    pub fn explanation(&self, table: &Table) -> String {
        let name = |column: usize| table.columns[column].name.replace(char::is_control, " ");
        let mut text = match self.measure {
            Some(Measure::Rows) => "counts the records".into(),
            Some(Measure::Share) => "gives the percentage of the records".into(),
            Some(Measure::Of(figure, column)) => {
                let verbs = [
                    "adds up",
                    "averages",
                    "gives the median",
                    "gives the highest",
                    "gives the lowest",
                    "counts the different values of",
                ];
                format!("{} {} in the records", verbs[figure as usize], name(column))
            }
            None if self.deletes => "deletes the records".into(),
            None if self.shown.is_empty() => "prints the records".to_owned(),
            None => {
                format!("prints {} of the records", Vec::from_iter(self.shown.iter().map(|it| name(*it))).join(" and "))
            }
        };
        text += if self.tests.is_empty() { "" } else { " that meet some conditions" };
        text.extend(self.groups().map(|column| format!(", for each {}", name(column))));
        let end = match self.order {
            Some((_, is_down)) => ["lowest", "highest"][usize::from(is_down)],
            None => ["first", "last"][usize::from(self.is_from_end)],
        };
        text.extend(self.limit.map(|limit| format!(", and keeps the {end} {limit}")));
        text
    }

    /// The pipe that keeps only the first or the last lines.
    pub fn cut(&self) -> String {
        let program = if self.is_from_end { "tail" } else { "head" };
        self.limit.map_or(String::new(), |limit| format!(" | {program} -n {limit}"))
    }

    pub fn saves(&self, ending: &str) -> bool {
        self.output.as_ref().is_some_and(|path| path.to_lowercase().ends_with(ending))
    }
}
