//! Questions whose pieces fit together, but which could mean something else.

use super::said::Said;
use crate::query::columns;
use crate::query::lines::Kind;
use crate::query::pieces::{Piece, Question};
use crate::query::plan::{Measure, Plan};
use crate::query::tables::Format;
use crate::query::test::Test;

/// A plan of the conditions alone, where it is clear how they join.
pub fn conditions(question: &Question, pieces: &[Piece]) -> Option<Plan> {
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
                || [&one.test, &other.test].contains(&&Test::Empty)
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
pub fn is_about_table(question: &Question, pieces: &[Piece], plan: &Plan) -> bool {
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
        // "The bookmarks in bookmarks.json" need not be its `folders`.
        None if grounded == 0 && count(&|it| *it == Piece::File) > 1 => {
            !matches!(question.source.format, Format::Json(_))
        }
        // Among a database's tables, the request must say which.
        None if is_named => grounded > 0 || !matches!(question.source.format, Format::Database),
        None => {
            grounded > 1 && (question.source.is_named || has_own_noun || count(&|it| matches!(it, Piece::Field(_))) > 0)
        }
    }
}

/// "Sold in March", "did Ben place" and "quantity sold", but not "how many were sold".
pub fn are_verbs_linked(question: &Question, pieces: &[Piece]) -> bool {
    let pieces = Vec::from_iter(pieces.iter().filter(|it| !matches!(it, Piece::Spare | Piece::File)));
    let is_linked = |at: usize| match (at.checked_sub(1).map(|at| pieces[at]), pieces.get(at + 1)) {
        (Some(_), _) if pieces[..at].iter().any(|it| matches!(it, Piece::Field(field) if field.is_additive)) => true,
        (Some(Piece::Filter(_) | Piece::Field(_)), _) if question.sentence.says("'did|'does|'has") => true,
        (_, next) => !matches!(next, None | Some(Piece::Output(_) | Piece::Each | Piece::Sort | Piece::SortBy)),
    };
    (0..pieces.len()).filter(|&at| *pieces[at] == Piece::Leading).all(is_linked)
}

/// Among amounts of both signs, what was spent is clear only for records that the request picks by a cell.
pub fn is_sign_clear(question: &Question, said: &Said, plan: &Plan) -> bool {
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
