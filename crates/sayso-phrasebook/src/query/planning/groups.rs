//! Questions that have one result for each value of a column.

use super::said::Said;
use crate::query::columns;
use crate::query::pieces::{Field, Question};
use crate::query::plan::{Figure, Key, Measure, Plan};
use crate::query::test::Test;

/// "Customers who spent over 500" compares what each spent in all.
pub fn settle_spending(question: &Question, said: &mut Said, plan: &mut Plan) -> Option<()> {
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
pub fn settle_group(question: &Question, said: &mut Said, plan: &Plan) -> Option<()> {
    let table = &question.source.table;
    let is_amount =
        |field: &Field| table.columns[field.column].is_numeric() && !columns::is_id(&table.columns[field.column]);
    // "Who spent the most": the amount came before.
    if said.rank.is_some() && said.key.is_none() && said.measure.is_none() {
        let amounts = Vec::from_iter((0..said.fields.len()).filter(|&at| is_amount(&said.fields[at])));
        match (&amounts[..], said.is_top) {
            (&[at], _) => said.key = Some(said.fields.remove(at)),
            // "Who did the most deletes".
            ([], false)
                if said.is_most
                    && said.asks_who
                    && !plan.tests.is_empty()
                    && !said.has_noun
                    && columns::of_group(question.sentence, table, "money").is_none() =>
            {
                said.measure = Some(Measure::Rows)
            }
            // "Top pages" of a log are the commonest.
            ([], true) if question.source.text().is_some() => said.measure = Some(Measure::Rows),
            _ => return None,
        }
    }
    if said.group.is_none() && (said.measure.is_some() || said.key.is_some()) && said.fields.is_empty() && said.asks_who
    {
        let is_person = |it: &usize| {
            columns::is_of(question.sentence, &table.columns[*it], "queries:_person|queries:_doer")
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
    // "Opened each month" names the date that the months are of.
    if said.group.is_some_and(|group| group >= question.source.own_columns && !question.source.is_joined(group)) {
        said.fields.retain(|it| it.column >= question.source.own_columns || !table.columns[it.column].is_dated());
    }
    // The commonest warning is a message.
    if said.rank.is_some() && said.measure == Some(Measure::Rows) && said.group.is_none() && said.fields.is_empty() {
        let message =
            table.columns.iter().position(|it| it.name == "message").filter(|_| question.source.text().is_some());
        let is_plural =
            plan.tests.is_empty() || question.filters.iter().any(|it| question.sentence.tokens[it.end - 1].is_plural());
        let message = message.filter(|_| !said.is_most && !said.asks_who && !question.sentence.says("'when"));
        said.fields.extend(message.map(|column| Field { column, is_plural, is_additive: false }));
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

pub fn grouped(question: &Question, said: &Said, group: usize, measure: Measure, plan: Plan) -> Option<Plan> {
    let column = &question.source.table.columns[group];
    let is_time = column.is_dated() || ["year", "month", "day", "hour"].contains(&column.name.as_str());
    // "Cost per kg" divides.
    let is_unit =
        columns::is_of(question.sentence, column, "queries:_like-weight|queries:_like-distance|queries:_like-quantity");
    (!(is_unit && column.is_numeric() && measure != Measure::Rows)).then_some(())?;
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
    let is_bare = said.only.iter().any(|it| it.column == group) && plan.subgroup.is_none();
    (is_rest_shown && is_known && !said.is_unique && said.from_end.is_none()).then(|| Plan {
        measure: Some(measure),
        group: Some(group),
        bound: said.bound.clone(),
        order: Some(order),
        is_bare,
        ..plan
    })
}
