//! A plan as `grep`, where it only looks for one text in lines.

use sayso_core::Shell;

use super::plan::{Measure, Plan};
use super::tables::Source;
use super::test::{Position, Test};
use crate::quote;

pub fn write(source: &Source, plan: &Plan, shell: Shell) -> Option<Vec<String>> {
    let [(0, test)] = &plan.tests[..] else { return None };
    let (test, is_negated) = if let Test::Not(inner) = test { (&**inner, true) } else { (test, false) };
    let Test::Text { position: Position::Within, text, any_case } = test else { return None };
    let is_counted = plan.measure == Some(Measure::Rows);
    let is_plain = plan.shown.is_empty() && plan.order.is_none() && !plan.is_unique && plan.output.is_none();
    let flags = [(*any_case, "i"), (is_negated, "v")].map(|(is_set, flag)| if is_set { flag } else { "" }).concat();
    let pipe = if is_counted { " | wc -l".into() } else { plan.cut() };
    let command = format!("grep -F{flags} -e {} {}{pipe}", quote::word(text, shell), quote::path(&source.path, shell));
    (is_plain && (is_counted || plan.measure.is_none())).then(|| vec![command])
}
