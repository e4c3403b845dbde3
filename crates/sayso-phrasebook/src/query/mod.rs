//! Questions about records that no entry has a phrasing for, put together from their pieces.
//!
//! ```text
//! tables that may be meant -> pieces that cover every word -> a plan -> awk, jq or SQL
//! ```
//!
//! The words are in `data/queries.txt`.

mod awk;
pub mod columns;
pub mod conditions;
mod deletion;
mod grep;
mod jq;
mod lines;
mod pieces;
mod plan;
mod planning;
mod sql;
mod tables;
pub mod test;

use sayso_core::Shell;

use crate::answer::Answer;
use crate::sentence::Sentence;
use plan::{Figure, Measure, Plan};
use tables::{Format, Source};

const ENTRY: &str = "records.query";

pub struct Query {
    pub answer: Answer,
    /// It picks some records of a table by their cells, or counts the cells that differ, which it knows better than a phrasing does.
    pub is_selective: bool,
}

/// There is none when two tables could give one.
pub fn read(sentence: &Sentence) -> Option<Query> {
    if matches!(sentence.place.shell, Shell::PowerShell | Shell::Cmd) {
        return None;
    }
    let sources = tables::candidates(sentence);
    let mut plans: Vec<_> = sources.iter().filter_map(|it| Some((it, pieces::read(sentence, it)?))).collect();
    let fewest = plans.iter().map(|(source, plan)| plan.joins(source)).min()?;
    plans.retain(|(source, plan)| plan.joins(source) == fewest);
    let [(source, plan)] = &plans[..] else { return None };
    let mut ways = write(source, plan, sentence.place.shell).into_iter().flatten();
    let answer = Answer {
        steps: ways.find(|steps| steps.iter().all(|step| sentence.place.has_programs(step)))?,
        explanation: plan.explanation(&source.table),
        entry: ENTRY.into(),
        only_looks: plan.output.is_none() && !plan.deletes,
    };
    let is_table = source.text().is_none_or(|text| text.kind == lines::Kind::Access);
    let is_ranked = plan.order.is_some() && plan.limit.is_some();
    let counts_kinds = matches!(plan.measure, Some(Measure::Of(Figure::Kinds, _)));
    let is_selective = is_table && (!plan.tests.is_empty() || plan.bound.is_some() || is_ranked || counts_kinds);
    Some(Query { answer, is_selective })
}

/// The ways to do it, best first.
fn write(source: &Source, plan: &Plan, shell: Shell) -> Vec<Option<Vec<String>>> {
    match &source.format {
        _ if plan.deletes => vec![deletion::write(source, plan, shell)],
        Format::Separated(_) => vec![awk::write(source, plan, shell)],
        Format::Lines(_) => vec![grep::write(source, plan, shell), awk::write(source, plan, shell)],
        Format::Json(records) => vec![jq::write(source, records, plan, shell)],
        Format::Database => vec![sql::write(source, plan, shell)],
        Format::Quoted(_) => {
            let unquoted = source.unquoted().filter(|_| plan.output.is_none());
            // The guard takes an import for a change, so SQLite is for what `awk` cannot do.
            vec![unquoted.and_then(|it| awk::write(&it, plan, shell)), sql::write(source, plan, shell)]
        }
    }
}
