//! Requests that are answered once they are said more plainly, and those that must not be.

mod common;

use common::Folder;

const FILES: &str = r#"
mkdir src; printf 'pear\nfig\npear\nkiwi\n' > fruit.txt; echo '{"a":1}' > conf.json; echo TODO | tee src/b.js src/a.js > src/c.py
echo 'see bo@b.org, al@a.org and bo@b.org' > notes.md
"#;

fn reads_as(pairs: &[(&str, &str)]) {
    let folder = Folder::new(FILES);
    for (said, plain) in pairs {
        assert_eq!(folder.command(said), Some(folder.command(plain).expect(plain)), "{said}");
    }
}

#[test]
fn remarks_are_left_out() {
    reads_as(&[
        ("something broke overnight - count the lines in fruit.txt", "count the lines in fruit.txt"),
        ("I'm cleaning up. which files are older than a year?", "which files are older than a year"),
        ("zip src so that my editor can read it", "zip src"),
        ("delete fruit.txt, I'm starting over", "delete fruit.txt"),
        ("list the python files (I need them for a talk)", "list the python files"),
        ("I have a file called fruit.txt. How many lines does it have?", "how many lines does fruit.txt have"),
        ("fruit.txt has duplicates, remove them", "remove duplicates in fruit.txt"),
        ("how many lines are there? it's in fruit.txt", "how many lines are there in fruit.txt"),
    ]);
}

#[test]
fn a_preamble_is_left_out() {
    reads_as(&[
        ("would it be possible to count the lines in fruit.txt", "count the lines in fruit.txt"),
        ("write a command that counts the lines in fruit.txt", "count the lines in fruit.txt"),
        ("next, show me how to rename fruit.txt to food.txt", "rename fruit.txt to food.txt"),
        ("run a diff on fruit.txt and notes.md", "diff fruit.txt and notes.md"),
    ]);
    Folder::new(FILES).refuses(&[
        "run a copy of fruit.txt",
        "I was going to delete fruit.txt",
        "first deleted fruit.txt",
    ]);
}

#[test]
fn a_remark_that_may_matter_gets_no_answer() {
    Folder::new(FILES).refuses(&[
        "delete the js files in src, I still need one",
        "delete the js files in src, they're from the old version",
        "auth is important, delete the js files in src",
        "delete fruit.txt, this is a dry run",
        "fruit.txt has a typo, delete it",
        "I made a backup of fruit.txt, delete it",
        "sort fruit.txt, I like it backwards",
        "if fruit.txt is empty, delete it",
        "list the files in src, my boss wants the drafts",
        "the server is slow, restart it",
        "I need to install docker, list the files in src",
    ]);
}

#[test]
fn slips_are_mended_but_texts_and_real_words_are_not() {
    reads_as(&[
        ("cuont teh lines in fruit.txt", "count the lines in fruit.txt"),
        ("renmae fruit.txt to food.txt", "rename fruit.txt to food.txt"),
        ("serach for recieve in fruit.txt", "search for recieve in fruit.txt"),
        ("show friut.txt", "show fruit.txt"),
    ]);
    Folder::new(FILES).refuses(&["delete friut.txt", "crate fruit.txt", "list the flies in src", "remote fruit.txt"]);
}

#[test]
fn operators_are_words() {
    reads_as(&[
        ("set a=2 in conf.json", "set a to 2 in conf.json"),
        ("set a = 2 in conf.json", "set a to 2 in conf.json"),
    ]);
    let folder = Folder::new("printf 'name,age\nJo,40\nAl,20\nSu,50\n' > staff.csv");
    assert_eq!(folder.run("names in staff.csv where age>=30 and name!='Su'"), "Jo");
}

#[test]
fn a_named_program_must_be_used() {
    reads_as(&[("use sed to replace fig with date2 in fruit.txt", "replace fig with date2 in fruit.txt")]);
    Folder::new(FILES).refuses(&["count the lines in fruit.txt using perl"]);
}

#[test]
fn forms_follow_any_listing() {
    let folder = Folder::new(FILES);
    assert_eq!(folder.run("find the js files, in reverse alphabetical order"), "./src/b.js ./src/a.js");
    assert_eq!(folder.run("find the js files and sort them, first 1 only"), "./src/a.js");
    assert_eq!(folder.run("emails in notes.md, with counts, top 1"), "2 bo@b.org");
    folder.refuses(&["top 2 js files", "last 2 js files", "unique js files"]);
}

#[test]
fn only_a_new_version_of_a_file_is_written_over_it() {
    let folder = Folder::new(FILES);
    folder.run("uppercase fruit.txt and overwrite it");
    folder.run("extract the emails in notes.md into people.txt");
    assert_eq!(folder.shell("cat fruit.txt people.txt"), "PEAR FIG PEAR KIWI bo@b.org al@a.org bo@b.org");
    folder.refuses(&["count the lines in fruit.txt in place", "uppercase fruit.txt into fruit.pdf"]);
}
