//! Single promises, which a rate over many lines would not hold.

use sayso_route::{Route, route};

use crate::machine::Machine;

fn assert_all(expected: Route, lines: &[&str]) {
    for machine in [Machine::bare(), Machine::full()] {
        for line in lines {
            assert_eq!(route(line, &machine), expected, "{line:?}");
        }
    }
}

#[test]
fn sentences_go_to_sayso_even_if_they_would_run_or_not_parse() {
    assert_all(Route::Request, &["what's on port 3000", "hi?", "find all the big files"]);
    assert_all(Route::Request, &["kill whatever is on port 3000", "rm all the old logs", "touch every file in here"]);
    assert_all(Route::Request, &["sudo rm all the old logs", "touch all files", "RM ALL THE OLD LOGS"]);
}

#[test]
fn a_flag_does_not_hide_a_sentence_that_would_delete_what_it_spares() {
    assert_all(Route::Request, &["rm -rf everything except src", "rm -r * but not src", "kill -9 the node process"]);
    assert_all(Route::Shell, &["rm -f in out", "rm -r old files", "cp -r all backup", "git commit -m fix the bug"]);
}

#[test]
fn commands_stay_whether_or_not_they_exist() {
    assert_all(Route::Shell, &["", "exit", "yes", "X=1", "gti status", "gh --version", "docker compose up"]);
    assert_all(Route::Shell, &["ls My Documents", "python ask.py what is the time", "mytool foo bar baz"]);
}

#[test]
fn pasted_or_indented_text_stays() {
    let longest = format!("show me the {}", "x".repeat(4084));
    assert_all(Route::Request, &[&longest]);
    assert_all(Route::Shell, &[&format!("{longest}x"), " show me the files", "show me\nthe files"]);
}

#[test]
fn a_word_that_names_a_file_is_an_operand() {
    let machine = Machine { paths: vec!["this", "that"], ..Machine::bare() };
    assert_eq!(route("rm this that other", &Machine::bare()), Route::Request);
    assert_eq!(route("rm this that other", &machine), Route::Shell);
}

#[test]
fn a_sentence_is_not_undone_by_the_files_it_mentions() {
    let machine = Machine { paths: vec!["old", "logs"], ..Machine::bare() };
    assert_eq!(route("rm all the old logs", &machine), Route::Request);
}

#[test]
fn an_alias_keeps_its_free_text() {
    let machine = Machine { commands: vec!["gcm"], ..Machine::bare() };
    assert_eq!(route("gcm fix the bug in the parser", &machine), Route::Shell);
}

#[test]
fn one_word_does_not_decide_a_well_formed_command() {
    assert_all(Route::Shell, &["ls copy of data", "git merge my feature branch", "npm install is odd"]);
    assert_all(Route::Request, &["ls the data", "git merge this into main", "find my keys"]);
}

#[test]
fn one_word_is_enough_where_the_command_would_do_harm() {
    assert_all(Route::Request, &["rm logs from monday", "chmod 600 * in keys", "git checkout . except src"]);
}

#[test]
fn a_missing_name_with_no_function_word_needs_more() {
    assert_all(
        Route::Shell,
        &["fetch origin", "unzip pictures", "mytool convert files", "mytool alpha beta gamma delta"],
    );
    assert_all(Route::Request, &["fetch my mail", "restart nginx", "unzip these archives", "shwo hidden files"]);
}
