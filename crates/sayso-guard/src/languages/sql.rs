//! Sorting SQL statements and client commands into reads, changes and losses.

use sayso_core::Level;

use super::Effect;
use crate::targets::listed;

const QUERIES: &str =
    "select show describe desc explain with values table \\d* \\l \\l+ \\x \\conninfo .tables .schema .indexes";
const WRITING: &str = "into insert update delete merge create alter grant set copy call";
/// Any other function may have effects, as `pg_terminate_backend` does.
const CALLABLE: &str = "count sum avg min max round abs length lower upper trim coalesce nullif cast concat substr* now date* \
    extract to_char strftime version current_* pg_size_pretty pg_*_size *_agg group_concat row_number rank over in exists \
    as from join on where and or not select values using by any all filter";

pub fn effects(text: &str) -> Vec<Effect> {
    let text = text.to_lowercase();
    let mut effects: Vec<_> = text.split("\\!").skip(1).take(1).map(|command| Effect::Runs(command.into())).collect();
    // Dialects disagree on escapes and comments, so with any of those even quoted text counts as statements.
    let is_plain = !text.contains(['\\', '$', '#', '`', '['])
        && !text.contains("--")
        && !text.contains("/*")
        && !text.contains('"');
    let code = if is_plain { text.split('\'').step_by(2).collect::<Vec<_>>().join(" ") } else { text };
    effects.extend(code.split(';').filter_map(statement));
    effects
}

fn statement(code: &str) -> Option<Effect> {
    let is_word = |c: char| c.is_alphanumeric() || "_\\.+".contains(c);
    let words: Vec<_> = code.split(|c| !is_word(c)).filter(|word| !word.is_empty()).collect();
    let has = |list: &str| words.iter().any(|word| listed(list, word));
    let called = code.split('(').rev().skip(1).filter_map(|before| before.trim_end().rsplit(|c| !is_word(c)).next());
    let is_pure = called.filter(|name| !name.is_empty()).all(|name| listed(CALLABLE, name)) && !code.contains("\"(");
    let has_client_command =
        code.contains("\n.") || words.iter().skip(1).any(|word| word.contains('\\') && *word != "\\g");
    let first = *words.first()?;
    let (level, text) = if has("drop truncate") {
        (Level::Danger, "drops or empties part of a database")
    } else if has("delete") && !matches!(first, "create" | "alter" | "grant") {
        (Level::Danger, "deletes rows from a database")
    } else if first == "update" && !has("where") {
        (Level::Danger, "overwrites every row of a table")
    } else if !listed(QUERIES, first) || (first != "show" && has(WRITING)) || !is_pure || has_client_command {
        (Level::Change, "may change a database")
    } else if has("*passw* *secret* *token* pg_shadow pg_authid mysql.user") {
        (Level::Sensitive, "may show secrets from a database")
    } else {
        return None;
    };
    Some(Effect::Reason(level, text))
}
