//! Makes a plan of a question's pieces. A piece that the plan would not use means no plan.

mod checks;
mod groups;
mod lists;
mod said;

use super::pieces::{Field, Piece, Question};
use super::plan::{Figure, Measure, Plan};
use super::tables::Format;
use super::{columns, deletion};
use checks::{are_verbs_linked, conditions, is_about_table, is_sign_clear};
use groups::{grouped, settle_group, settle_spending};
use lists::listed;
use said::Said;

/// How many "the biggest orders" are.
const SEVERAL: u64 = 10;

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
