//! Sorting SQL statements and client commands into reads, changes and losses.

use sayso_core::Level;

use super::Effect;
use crate::targets::listed;

const QUERIES: &str =
    "select show describe desc explain with values table \\d* \\l \\l+ \\x \\conninfo .tables .schema .indexes";
const WRITING: &str = "into insert update delete merge create alter grant set copy call exec execute refresh";
/// Any other function may have effects, as `pg_terminate_backend` does.
const CALLABLE: &str = "count sum avg min max round abs length lower upper trim coalesce nullif cast concat substr* now date* \
    extract to_char strftime version current_* pg_size_pretty pg_*_size *_agg group_concat row_number rank over in exists \
    as from join on where and or not select values using by any all filter \
    left right replace position instr split_part concat_ws format ceil* floor greatest least ifnull if iif year month day age \
    time timestamp* to_date to_timestamp from_unixtime unix_timestamp curdate database user char_length dense_rank lag lead \
    stddev* percentile_* json_extract typeof random rand generate_series varchar numeric decimal group having when then else \
    between like union distinct explain pg_is_in_recovery pg_postmaster_start_time pragma_table_info";
/// SQLite's pragmas that only report, whatever their argument.
const REPORTS: &str = "table_info table_xinfo table_list index_list index_info foreign_key_list database_list \
    integrity_check quick_check foreign_key_check";
/// What follows one of these goes to a shell.
const SHELL_ESCAPES: [&str; 4] = ["\\!", ".shell ", ".system ", "system "];

pub fn effects(text: &str) -> Vec<Effect> {
    let escaped = |part: &str| {
        let command = SHELL_ESCAPES.iter().find_map(|escape| part.trim_start().strip_prefix(escape));
        command.or(part.split_once(SHELL_ESCAPES[0]).map(|(_, command)| command)).map(|text| Effect::Runs(text.into()))
    };
    let mut effects: Vec<_> = text.lines().filter_map(escaped).collect();
    let text = text.to_lowercase();
    // Dialects disagree on escapes and comments, so with any of those even quoted text counts as statements.
    let is_plain = !text.contains(['\\', '$', '#', '`', '['])
        && !text.contains("--")
        && !text.contains("/*")
        && !text.contains('"');
    let code = if is_plain { text.split('\'').step_by(2).collect::<Vec<_>>().join(" ") } else { text };
    // A comment can hide a statement's first word, or part a function from its arguments.
    if ["--", "/*"].iter().any(|mark| code.contains(mark)) || code.replace("#>", "").contains('#') {
        effects.push(Effect::Reason(Level::Change, "has SQL comments, which can hide what it does"));
    }
    effects.extend(code.split(';').filter_map(statement));
    effects
}

fn statement(code: &str) -> Option<Effect> {
    let is_word = |c: char| c.is_alphanumeric() || "_\\.+".contains(c);
    let words: Vec<_> = code.split(|c| !is_word(c)).filter(|word| !word.is_empty()).collect();
    let has = |list: &str| words.iter().any(|word| listed(list, word));
    let called = code.split('(').rev().skip(1).filter_map(|before| before.trim_end().rsplit(|c| !is_word(c)).next());
    let has_quoted_call = code.split('(').rev().skip(1).any(|before| before.trim_end().ends_with(['"', '`', ']']));
    let is_pure = called.filter(|name| !name.is_empty()).all(|name| listed(CALLABLE, name)) && !has_quoted_call;
    let first = *words.first()?;
    // `\g` takes a file or a pipe, backticks run a shell, and mysql's `\d` sets what ends a statement.
    let unended = code.trim_end().trim_end_matches("\\g").trim_start();
    let has_client_command = code.contains("\n.")
        || unended.get(1..).is_some_and(|rest| rest.contains('\\'))
        || (first.starts_with('\\') && (code.contains('`') || words.len() > 2));
    if first == "pragma" && words.len() <= 3 && words.get(1).is_some_and(|name| listed(REPORTS, name)) {
        return None;
    }
    let (level, text) = if has("drop truncate") {
        (Level::Danger, "drops or empties part of a database")
    } else if has("delete") && !matches!(first, "create" | "alter" | "grant") {
        (Level::Danger, "deletes rows from a database")
    } else if first == "update" && (!has("where") || selects_every_row(code)) {
        (Level::Danger, "overwrites every row of a table")
    } else if !listed(QUERIES, first) || (first != "show" && has(WRITING)) || !is_pure || has_client_command {
        (Level::Change, "may change a database")
    } else if has(
        "*passw* *secret* *token* pg_shadow pg_authid pg_user_mapping* mysql.user mysql.global_priv authentication_string *api_key* *private_key*",
    ) {
        (Level::Sensitive, "may show secrets from a database")
    } else {
        return None;
    };
    Some(Effect::Reason(level, text))
}

fn selects_every_row(code: &str) -> bool {
    let condition = code.rsplit("where").next().unwrap_or_default().replace(char::is_whitespace, "");
    listed("1 true 1=1", &condition)
}
