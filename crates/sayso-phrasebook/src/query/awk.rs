//! A plan as `awk` and a pipe, for a plain table or for lines.

use sayso_core::Shell;

use super::lines::{ADDRESS, PAIR};
use super::plan::{Figure, Key, Measure, Plan};
use super::tables::{Format, Source};
use super::test::Language;
use crate::ground::records::Column;
use crate::quote;

/// What a program needs before it, by a part of the column that it uses.
const PRELUDES: [(&str, &str); 3] = [
    (
        PAIR,
        r#"function value(key) { return match($0, " " key "=[^ ]*") ? substr($0, RSTART + length(key) + 2, RLENGTH - length(key) - 2) : "" } "#,
    ),
    (ADDRESS, r#"{ address = match($0, /[0-9]+\.[0-9]+\.[0-9]+\.[0-9]+/) ? substr($0, RSTART, RLENGTH) : "" } "#),
    ("quoted[", r#"{ split($0, quoted, "\"") } "#),
];

pub fn write(source: &Source, plan: &Plan, shell: Shell) -> Option<Vec<String>> {
    let path = quote::path(&source.path, shell);
    let (separator, before, operand) = match source.format {
        Format::Separated(separator) => (Some(separator), String::new(), format!(" {path}")),
        // Outside quotes, the separator becomes a tab.
        Format::Quoted(separator) => {
            let tabs = format!(
                r#"{{ sub(/\r$/, ""); for (i = 1; i <= NF; i += 2) gsub(/[{separator}]/, "\t", $i); $1 = $1 }} 1"#
            );
            (Some('\t'), format!(r#"awk -F '"' -v OFS= {} {path} | "#, quote::single(&tabs, shell)), String::new())
        }
        _ => (None, String::new(), format!(" {path}")),
    };
    let mut conditions = plan.conditions(source);
    let header = separator.map(|_| "NR > 1".to_owned());
    let awk = |program: &str| {
        let word = |separator: char| quote::word(&separator.to_string().replace('\t', r"\t"), shell);
        let joins = plan.shown.len() > 1;
        let options = separator.map(|it| {
            format!(" -F {}{}", word(it), if joins { format!(" -v OFS={}", word(it)) } else { String::new() })
        });
        let uses = |part: &str| {
            plan.columns()
                .into_iter()
                .any(|it| source.table.columns[it].reference.trim_start_matches('(').starts_with(part))
        };
        let prelude: String = PRELUDES.iter().filter(|(part, _)| uses(part)).map(|(_, prelude)| *prelude).collect();
        let program = quote::single(&format!("{prelude}{}", program.trim()), shell);
        format!("{before}awk{} {program}{operand}", options.unwrap_or_default())
    };
    let action = match plan.measure {
        Some(Measure::Share) => {
            let test = std::mem::take(&mut conditions).join(" && ");
            (
                format!(r#"{{ all++; if ({test}) n++ }} END {{ if (all) printf "%.1f%%\n", 100 * n / all }}"#),
                String::new(),
            )
        }
        Some(measure) if plan.group.is_some() => grouped(source, plan, measure)?,
        Some(measure) => single(source, measure, &number(plan)),
        None => rows(source, plan),
    };
    let pattern = Vec::from_iter(header.into_iter().chain(conditions)).join(" && ");
    let command = awk(&format!("{pattern} {}", action.0)) + &action.1 + &plan.cut();
    let Some(output) = plan.output.as_ref().map(|path| quote::path(path, shell)) else { return Some(vec![command]) };
    let is_table = plan.saves(".csv") || plan.saves(".tsv");
    if !is_table {
        return (!plan.saves(".json")).then(|| vec![format!("{command} > {output}")]);
    }
    // A table keeps its header and its separator.
    (plan.measure.is_none() && (separator? == '\t') == plan.saves(".tsv")).then_some(())?;
    let header = awk(&format!("{{ print {}; exit }}", shown(source, plan)));
    Some(vec![format!("{header} > {output}"), format!("{command} >> {output}")])
}

fn shown(source: &Source, plan: &Plan) -> String {
    let fields = Vec::from_iter(plan.shown.iter().map(|&it| source.table.columns[it].reference.as_str()));
    if fields.is_empty() { "$0".into() } else { fields.join(", ") }
}

fn sort(is_numeric: bool, is_down: bool, is_unique: bool) -> String {
    let flags = [(is_down, 'r'), (is_numeric, 'n'), (is_unique, 'u')];
    let flags: String = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect();
    if flags.is_empty() { " | sort".into() } else { format!(" | sort -{flags}") }
}

/// Here and below, the action and the pipe after it.
fn rows(source: &Source, plan: &Plan) -> (String, String) {
    let fields = shown(source, plan);
    let print = if plan.shown.is_empty() { String::new() } else { format!("{{ print {fields} }}") };
    let Some((Key::Column(column), is_down)) = plan.order else {
        return (print, if plan.is_unique { " | awk '!seen[$0]++'".into() } else { String::new() });
    };
    let key = &source.table.columns[column];
    if key.reference == fields || (plan.is_unique && !key.is_numeric()) {
        return (print, sort(key.is_numeric(), is_down, plan.is_unique));
    }
    let unique = if plan.is_unique { " | uniq" } else { "" };
    (
        format!(r#"{{ print {} "\t" {fields} }}"#, key.reference),
        sort(key.is_numeric(), is_down, false) + " | cut -f 2-" + unique,
    )
}

fn number(plan: &Plan) -> String {
    plan.decimals.map_or("%.12g".into(), |places| format!("%.{places}f"))
}

fn single(source: &Source, measure: Measure, number: &str) -> (String, String) {
    let Measure::Of(figure, column) = measure else { return ("{ n++ } END { print n + 0 }".into(), String::new()) };
    let field = &source.table.columns[column].reference;
    let print = format!("{{ print {field} }}");
    match figure {
        Figure::Sum => (format!(r#"{{ sum += {field} }} END {{ printf "{number}\n", sum }}"#), String::new()),
        Figure::Average => {
            (format!(r#"{{ sum += {field}; n++ }} END {{ if (n) printf "{number}\n", sum / n }}"#), String::new())
        }
        Figure::Median => {
            let middle = "{ v[NR] = $1 } END { if (NR) print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }";
            (print, format!(" | sort -n | awk '{middle}'"))
        }
        Figure::Highest | Figure::Lowest => (print, sort(true, figure == Figure::Highest, false) + " | head -n 1"),
        Figure::Kinds => (print, " | sort -u | wc -l".into()),
    }
}

fn grouped(source: &Source, plan: &Plan, measure: Measure) -> Option<(String, String)> {
    let group = &source.table.columns[plan.group?];
    let key = Vec::from_iter(plan.groups().map(|it| source.table.columns[it].reference.as_str())).join(r#" "\t" "#);
    let (mut value, number) = ("v[k]", number(plan));
    let step = match measure {
        Measure::Of(figure, column) => {
            let field = &source.table.columns[column].reference;
            match figure {
                Figure::Sum => format!("v[{key}] += {field}"),
                Figure::Average => {
                    value = "v[k] / n[k]";
                    format!("v[{key}] += {field}; n[{key}]++")
                }
                Figure::Highest | Figure::Lowest => {
                    let sign = if figure == Figure::Highest { '>' } else { '<' };
                    format!("if (!({key} in v) || {field} + 0 {sign} v[{key}]) v[{key}] = {field} + 0")
                }
                Figure::Kinds => format!("if (!seen[{key}, {field}]++) v[{key}]++"),
                Figure::Median => return None,
            }
        }
        _ => format!("v[{key}]++"),
    };
    let measured = Column { name: String::new(), reference: value.into(), cells: Vec::new() };
    let bound = plan.bound.as_ref().map(|test| format!("if ({}) ", test.write(Language::Awk, &measured)));
    let (order, is_down) = plan.order?;
    let (line, pipe) = match order {
        Key::Measure => (format!(r#""{number}\t%s\n", {value}, k"#), sort(true, is_down, false)),
        Key::Column(_) => (format!(r#""%s\t{number}\n", k, {value}"#), sort(group.is_numeric(), is_down, false)),
    };
    let cut = [" | cut -f 1", " | cut -f 2"][usize::from(order == Key::Measure)];
    let action = format!("{{ {step} }} END {{ for (k in v) {}printf {line} }}", bound.unwrap_or_default());
    Some((action, pipe + if plan.is_bare { cut } else { "" }))
}
