//! A plan as a `jq` program.

use sayso_core::Shell;

use super::plan::{Figure, Key, Measure, Plan};
use super::tables::Source;
use super::test::Language;
use crate::ground::records::Column;
use crate::quote;

pub fn write(source: &Source, records: &str, plan: &Plan, shell: Shell) -> Option<Vec<String>> {
    let columns = &source.table.columns;
    let condition = plan.conditions(source).join(" and ");
    let each = if records == "." { "inputs".into() } else { format!("inputs | {records}") };
    let is_whole = condition.is_empty() || plan.measure == Some(Measure::Share);
    let mut stages = vec![if is_whole { format!("[{each}]") } else { format!("[{each} | select({condition})]") }];
    let limit = plan.limit.map(|n| if plan.is_from_end { format!(".[-{n}:]") } else { format!(".[:{n}]") });
    let reverse = plan.order.filter(|(_, is_down)| *is_down).map(|_| "reverse".to_owned());
    let rounding = plan.decimals.map_or(String::new(), |places| format!(" | . * 1e{places} | round / 1e{places}"));
    let is_array = plan.saves(".json");
    match (plan.measure, plan.group) {
        (Some(Measure::Share), _) => stages.push(format!("100 * (map(select({condition})) | length) / length")),
        (Some(measure), None) => stages.push(figure(columns, measure) + &rounding),
        (Some(measure), Some(_)) => {
            let key = Vec::from_iter(plan.groups().map(|it| columns[it].reference.as_str())).join(", ");
            stages.push(format!("group_by({key}) | map([(.[0] | {key}), ({}{rounding})])", figure(columns, measure)));
            let measured = Column { name: String::new(), reference: ".[-1]".into(), cells: Vec::new() };
            stages.extend(
                plan.bound.as_ref().map(|test| format!("map(select({}))", test.write(Language::Jq, &measured))),
            );
            stages.extend(plan.order.filter(|(key, _)| *key == Key::Measure).map(|_| "sort_by(.[-1])".into()));
            stages.extend(reverse.into_iter().chain(limit));
            stages.push(if plan.is_bare { ".[][0]" } else { ".[] | @tsv" }.into());
        }
        (None, _) => {
            let fields = Vec::from_iter(plan.shown.iter().map(|&it| columns[it].reference.as_str())).join(", ");
            stages.extend(plan.is_unique.then(|| format!("unique_by({fields})")));
            if let Some((Key::Column(column), _)) = plan.order {
                let Column { reference, .. } = &columns[column];
                stages.push(format!(
                    "sort_by({reference}{})",
                    if columns[column].is_numeric() { " | tonumber?" } else { "" }
                ));
            }
            stages.extend(reverse.into_iter().chain(limit));
            stages.extend(match plan.shown.len() {
                0 if is_array => None,
                0 => Some(".[]".into()),
                1 => Some(format!(".[] | {fields}")),
                _ => Some(format!(".[] | [{fields}] | @tsv")),
            });
        }
    }
    let is_records = plan.measure.is_none() && plan.shown.is_empty();
    if plan.saves(".csv") || ((is_array || plan.saves(".jsonl")) && !is_records) {
        return None;
    }
    let flags = if is_array {
        "-n"
    } else if is_records {
        "-nc"
    } else {
        "-nr"
    };
    let mut command =
        format!("jq {flags} {} {}", quote::single(&stages.join(" | "), shell), quote::path(&source.path, shell));
    command.extend(plan.output.as_ref().map(|path| format!(" > {}", quote::path(path, shell))));
    Some(vec![command])
}

fn figure(columns: &[Column], measure: Measure) -> String {
    let Measure::Of(figure, column) = measure else { return "length".into() };
    let field = &columns[column].reference;
    let rest = match figure {
        Figure::Kinds => return format!("map({field}) | unique | length"),
        Figure::Sum => "add // 0",
        Figure::Average => "add / length",
        Figure::Median => "sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2",
        Figure::Highest => "max",
        Figure::Lowest => "min",
    };
    format!("map({field} | tonumber?) | {rest}")
}
