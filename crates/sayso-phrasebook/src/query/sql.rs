//! A plan as SQL, for a SQLite database or for a CSV file that SQLite imports into memory.

use sayso_core::Shell;

use super::plan::{Figure, Key, Measure, Plan};
use super::tables::{Format, Source};
use super::test::Language;
use crate::ground::records::Column;
use crate::quote;

pub fn write(source: &Source, plan: &Plan, shell: Shell) -> Option<Vec<String>> {
    let statement = quote::within_double(&select(source, plan)?, shell);
    let path = quote::path(&source.path, shell);
    let is_table = plan.saves(".csv");
    if plan.saves(".json") || plan.saves(".tsv") {
        return None;
    }
    let header = if is_table { " -header" } else { "" };
    let mut command = match source.format {
        Format::Quoted(separator) => {
            let word = quote::word(&separator.to_string(), shell);
            let separator = if separator == ',' { String::new() } else { format!(" -separator {word}") };
            // Only whole records keep their quotes.
            let plain =
                if is_table || (plan.shown.is_empty() && plan.measure.is_none()) { "" } else { " '.mode list'" };
            format!("sqlite3 -csv{separator}{header} :memory: '.import /dev/stdin t'{plain} \"{statement}\" < {path}")
        }
        _ => format!("sqlite3 -readonly{header}{} {path} \"{statement}\"", if is_table { " -csv" } else { "" }),
    };
    command.extend(plan.output.as_ref().map(|path| format!(" > {}", quote::path(path, shell))));
    Some(vec![command])
}

fn select(source: &Source, plan: &Plan) -> Option<String> {
    let field = |column: usize| source.table.columns[column].reference.clone();
    let mut condition = plan.conditions(source).join(" AND ");
    let measure = match plan.measure {
        None => None,
        Some(Measure::Rows) => Some("count(*)".to_owned()),
        Some(Measure::Share) => Some(format!("round(100.0 * total({}) / count(*), 1)", std::mem::take(&mut condition))),
        Some(Measure::Of(figure, column)) => Some(match figure {
            Figure::Sum => format!("sum({})", field(column)),
            Figure::Average => format!("avg({})", field(column)),
            Figure::Highest => format!("max({})", field(column)),
            Figure::Lowest => format!("min({})", field(column)),
            Figure::Kinds => format!("count(DISTINCT {})", field(column)),
            Figure::Median => return None,
        }),
    };
    let measure = measure.map(|it| plan.decimals.map_or(it.clone(), |places| format!("round({it}, {places})")));
    let shown = plan.shown.iter().copied().chain(plan.groups()).map(|it| {
        let Column { name, reference, .. } = &source.table.columns[it];
        // A saved table's header should not show how a number was read.
        if plan.output.is_some() && !reference.starts_with('[') {
            format!("{reference} AS [{name}]")
        } else {
            field(it)
        }
    });
    let shown = Vec::from_iter(shown.chain(measure.clone().filter(|_| !plan.is_bare))).join(", ");
    let table = if matches!(source.format, Format::Database) { format!("[{}]", source.table.name) } else { "t".into() };
    let distinct = if plan.is_unique { "DISTINCT " } else { "" };
    let mut text = format!("SELECT {distinct}{} FROM {table}", if shown.is_empty() { "*" } else { &shown });
    text.extend((!condition.is_empty()).then(|| format!(" WHERE {condition}")));
    text.extend(plan.group.map(|_| if plan.subgroup.is_some() { " GROUP BY 1, 2" } else { " GROUP BY 1" }));
    if let Some(test) = &plan.bound {
        let measured = Column { name: String::new(), reference: measure.clone()?, cells: Vec::new() };
        text += &format!(" HAVING {}", test.write(Language::Sql, &measured));
    }
    if let Some((key, is_down)) = plan.order {
        let key = if let Key::Column(column) = key { field(column) } else { measure? };
        text += &format!(" ORDER BY {key}{}", if is_down { " DESC" } else { "" });
    }
    text.extend(plan.is_from_end.then_some(" ORDER BY rowid DESC"));
    text.extend(plan.limit.map(|limit| format!(" LIMIT {limit}")));
    Some(text)
}
