//! Grounding, its bounds, and what a reading offers when it has no answer.

use std::fs;
use std::path::Path;
use std::process::Command;

use sayso_core::Shell;
use sayso_phrasebook::{Phrasebook, Place, Shape, Tools, real_path};
use tempfile::TempDir;

static BOOK: Phrasebook = Phrasebook::built_in();

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

fn place(folder: &Path) -> Place<'_> {
    let (shell, tools) = (Shell::Bash, Tools::Gnu);
    Place {
        folder,
        home: folder,
        shell,
        tools,
        package_manager: None,
        is_root: false,
        is_installed: &|name| name != "jq",
    }
}

fn command(request: &str, folder: &TempDir) -> Option<String> {
    BOOK.read(request, &place(folder.path())).answers().first().map(|answer| answer.steps.join("\n"))
}

#[test]
fn a_name_that_two_files_have_gets_no_answer() {
    let folder = folder(&[("a/todo.txt", ""), ("b/todo.txt", ""), ("b/c/Only One.txt", "")]);
    assert_eq!(command("delete todo.txt", &folder), None);
    assert_eq!(command("delete todo.txt in b", &folder).unwrap(), "rm b/todo.txt");
    assert_eq!(command("delete only one.txt", &folder).unwrap(), "rm 'b/c/Only One.txt'");
    assert_eq!(real_path("c/only_one.txt", &place(folder.path())).unwrap(), "b/c/Only One.txt");
    assert_eq!(real_path("a/todo.txt", &place(folder.path())), None);
}

#[test]
fn a_look_that_was_cut_short_claims_no_name() {
    let folder = folder(&[("a/todo.txt", ""), ("b/c/first", "")]);
    (0..3100).for_each(|name| fs::write(folder.path().join(format!("b/c/{name}")), "").unwrap());
    assert_eq!(command("delete todo.txt", &folder), None);
    assert_eq!(command("delete a/todo.txt", &folder).unwrap(), "rm a/todo.txt");
}

#[test]
fn shapes_are_learned_but_not_from_secrets_or_pipes() {
    let folder = folder(&[("a.csv", "x;y\n1;2\n"), ("credentials.json", r#"{"k":1}"#)]);
    std::os::unix::fs::symlink("credentials.json", folder.path().join("link.json")).unwrap();
    assert!(Command::new("mkfifo").arg(folder.path().join("pipe.csv")).status().unwrap().success());
    let place = place(folder.path());
    let paths = BOOK.read("mix a.csv credentials.json link.json pipe.csv", &place).paths();
    let table = Shape::Table { separator: ';', header: vec!["x".into(), "y".into()], has_quotes: false };
    assert_eq!(paths.into_iter().map(|path| path.shape).collect::<Vec<_>>(), [Some(table), None, None, None]);
}

#[test]
fn a_missing_program_gives_way_to_another() {
    let folder = folder(&[("a.json", "{}")]);
    assert_eq!(command("pretty print a.json", &folder).unwrap(), "python3 -m json.tool a.json");
}

#[test]
fn the_nearest_example_holds_the_requests_own_values() {
    let folder = folder(&[("My Logs/a.log", "")]);
    let place = place(folder.path());
    let reading = BOOK.read("count the suspicious log files in my logs", &place);
    let nearest = reading.nearest(3).remove(0);
    assert!(reading.answers().is_empty() && reading.only_looks());
    assert_eq!(nearest.steps, ["find 'My Logs' -type f -iname '*.log' | wc -l"]);
    assert_eq!(nearest.unaccounted, ["suspicious"]);
    assert!(!BOOK.read("find the logs and shred them", &place).only_looks());
}

#[test]
fn no_request_panics() {
    let folder = folder(&[("docs/a.csv", "x,y\n1,2\n"), ("b.json", r#"[{"x":1}]"#)]);
    let words = "delete copy files in to and not docs a.csv b.json x column 3 0 99999999999999999999 1.5gb * / ~ .. ' \" '' é ( , \
        older than days all the named lines first 2-1 -x */* largest save then";
    let (words, mut random) = (Vec::from_iter(words.split(' ')), fastrand::Rng::with_seed(4));
    for _ in 0..400 {
        let request =
            (0..random.usize(0..12)).filter_map(|_| random.choice(&words).copied()).collect::<Vec<_>>().join(" ");
        let place = place(folder.path());
        let reading = BOOK.read(&request, &place);
        let _ = (reading.nearest(3), reading.paths(), reading.only_looks());
    }
}

#[test]
fn a_derived_name_that_is_taken_gets_no_answer() {
    assert_eq!(command("back up a.txt", &folder(&[("a.txt", "")])).unwrap(), "cp -Rp a.txt a.txt.bak");
    let taken = command("back up a.txt", &folder(&[("a.txt", ""), ("a.txt.bak", "")]));
    assert!(taken.is_none_or(|command| !command.ends_with("a.txt.bak")));
    assert_eq!(command("remove the x column from a.csv", &folder(&[("a.csv", "x,y\n1,2\n"), ("a.csv.tmp", "")])), None);
}

#[test]
fn the_last_column_of_a_crlf_table_is_not_compared_with_its_carriage_return() {
    let folder = folder(&[("a.csv", "id,city\r\n1,Oslo\r\n")]);
    assert!(command("rows of a.csv where city is Oslo", &folder).unwrap().contains(r#"sub(/\r$/, "")"#));
    assert!(command("sum the id column of a.csv", &folder).is_some());
}

#[test]
fn an_adjective_names_no_process() {
    let folder = folder(&[]);
    let place = Place { is_installed: &|name| ["pgrep", "caddy"].contains(&name), ..place(folder.path()) };
    assert!(BOOK.read("show greedy processes", &place).answers().is_empty());
    assert_eq!(BOOK.read("show caddy processes", &place).answers()[0].steps, ["pgrep -l caddy"]);
}

#[test]
fn a_change_is_an_example_only_for_its_own_verb() {
    let folder = folder(&[("src/a.py", "")]);
    let place = place(folder.path());
    let nearest = BOOK.read("copy the odd python files from src, no empty dirs", &place).nearest(10);
    assert!(!nearest.is_empty() && nearest.iter().all(|example| !example.steps.concat().contains("-delete")));
}

#[test]
fn a_phrasing_that_bars_its_own_word_does_not_compile() {
    let data =
        folder(&[("lexicon.txt", "@word delete = remove"), ("a.txt", "== a change: a\ndelete x !remove\n$ true\n? x")]);
    let topics = sayso_phrasebook::source::read_folder(data.path()).unwrap();
    assert!(Phrasebook::from_topics(&topics).is_err_and(|problem| problem.contains("bars a word")));
}

#[test]
fn a_description_must_fit_one_path() {
    let folder = folder(&[("work/budget plan.txt", ""), ("work/travel plan.txt", ""), ("logs/old.log", "")]);
    assert_eq!(command("delete my travel plan", &folder).unwrap(), "rm 'work/travel plan.txt'");
    assert_eq!(command("delete my plan", &folder), None);
    assert_eq!(command("delete the old logs", &folder), None);
}

#[test]
fn it_is_what_the_part_before_made() {
    let folder = folder(&[("a.txt", ""), ("docs/b.txt", "")]);
    assert_eq!(command("copy a.txt to c.txt and chmod it 600", &folder).unwrap(), "cp a.txt c.txt\nchmod 600 c.txt");
    assert_eq!(command("copy a.txt to docs and delete the original", &folder).unwrap(), "cp a.txt docs/\nrm a.txt");
    assert_eq!(command("copy a.txt to docs and delete the folder", &folder), None);
    assert_eq!(command("find the biggest file in docs and delete it", &folder), None);
}

#[test]
fn a_foreign_article_is_a_word_in_english() {
    let folder = folder(&[("locales/en.json", ""), ("locales/fr.json", "")]);
    assert!(command("delete the en json files in locales", &folder).is_none_or(|it| !it.contains("*.json")));
}

#[test]
fn a_damaged_database_is_read_without_harm() {
    let folder = folder(&[]);
    for filler in [0x00, 0x01, 0x05, 0x0d, 0x7f, 0x81, 0xff] {
        for kind in [5, 13] {
            let mut bytes = [b"SQLite format 3\0\x10\0".to_vec(), vec![filler; 8192]].concat();
            bytes[100] = kind;
            fs::write(folder.path().join("bad.db"), bytes).unwrap();
            assert_eq!(command("average price of books in bad.db", &folder), None);
        }
    }
}
