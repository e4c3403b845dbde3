//! Questions that print records, or some of their fields.

use super::said::Said;
use crate::query::columns;
use crate::query::conditions::Filter;
use crate::query::lines::Kind;
use crate::query::pieces::Question;
use crate::query::plan::{Figure, Key, Measure, Plan};
use crate::query::test::Test;

pub fn listed(question: &Question, said: &Said, mut plan: Plan) -> Option<Plan> {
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
        && (question.sentence.says("'spend|'spent|'spending|'revenue|'earned|'payroll")
            || (question.sentence.says("'worked|'logged|'billed") && !plan.tests.is_empty() && !said.has_noun))
        && field.is_additive
        && !said.is_ordered()
    {
        return Some(Plan { measure: Some(Measure::Of(Figure::Sum, field.column)), shown: Vec::new(), ..plan });
    }
    // "Contacts with their phones" asks whose each is.
    if said.has_noun
        && !plan.shown.is_empty()
        && said.only.is_empty()
        && question.sentence.says("=with-their|=and-their")
    {
        match columns::of_group(question.sentence, table, "label") {
            Some(label) if !plan.shown.contains(&label) => plan.shown.insert(0, label),
            _ => {}
        }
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
