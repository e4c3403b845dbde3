//! Files that a request names by a word, a rank or a year mean only what the folder bears out.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use sayso_core::Shell;
use sayso_phrasebook::{Phrasebook, Place, Tools};
use tempfile::TempDir;

static BOOK: Phrasebook = Phrasebook::built_in();

/// Each file is a day newer than the one before it.
fn folder(names: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, day) in names.iter().zip(18_000..) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        File::create(path).unwrap().set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(day * 86_400)).unwrap();
    }
    folder
}

fn command(request: &str, folder: &TempDir) -> Option<String> {
    let (folder, shell, tools) = (folder.path(), Shell::Bash, Tools::Gnu);
    let place =
        Place { folder, home: folder, shell, tools, package_manager: None, is_root: false, is_installed: &|_| true };
    BOOK.read(request, &place).answers().first().map(|answer| answer.steps.join("\n"))
}

#[test]
fn a_word_takes_no_name_that_merely_contains_it() {
    let folder = folder(&["desk/bill-1.pdf", "desk/gas bill.pdf", "desk/handbill.pdf"]);
    let expected = r"find desk -type f \( -iname 'bill*' -o -iname '*[-_. ]bill*' \) -delete";
    assert_eq!(command("delete the bills in desk", &folder).unwrap(), expected);
}

#[test]
fn code_and_logs_are_not_what_they_are_named_after() {
    let folder = folder(&["desk/customer.py", "desk/customer_test.py", "var/alert.log", "var/alert.log.1"]);
    assert_eq!(command("how many customers are in desk", &folder), None);
    assert_eq!(command("delete the alerts in var", &folder), None);
}

#[test]
fn a_family_with_doubtful_members_is_not_changed() {
    assert!(command("delete the spreadsheets in desk", &folder(&["desk/x.xlsx", "desk/y.txt"])).is_some());
    assert_eq!(command("delete the spreadsheets in desk", &folder(&["desk/x.xlsx", "desk/y.csv"])), None);
}

#[test]
fn the_newest_file_must_also_have_the_latest_date_in_its_name() {
    let request = "delete the newest dump";
    assert_eq!(command(request, &folder(&["dumps/2024-01.sql", "dumps/2024-02.sql"])).unwrap(), "rm dumps/2024-02.sql");
    assert_eq!(command(request, &folder(&["dumps/2024-02.sql", "dumps/2024-01.sql"])), None);
}

#[test]
fn a_year_is_in_the_names_or_in_the_times_but_not_in_some_of_each() {
    let request = "delete the pdfs from 2024";
    assert!(command(request, &folder(&["x-2023.pdf", "x-2024.pdf"])).unwrap().contains("-path '*2024*'"));
    assert!(command(request, &folder(&["x.pdf", "y.pdf"])).unwrap().contains("-newermt '2023-12-31 23:59:59'"));
    assert_eq!(command(request, &folder(&["x-2024.pdf", "y.pdf"])), None);
}

#[test]
fn a_second_part_keeps_the_verb_and_the_folder_of_the_first() {
    let folder = folder(&["inbox/x.pdf", "inbox/y.jpg", "z.jpg", "papers/p", "snaps/s"]);
    let steps = command("move the pdfs in inbox to papers and the jpgs to snaps", &folder).unwrap();
    assert!(steps.lines().count() == 2 && steps.lines().all(|step| step.starts_with("find inbox ")), "{steps}");
}

#[test]
fn a_named_folder_is_known_inside_one_that_is_too_large() {
    let folder = folder(&["inbox/old.pdf", "inbox/later.pdf", "many/0"]);
    (1..3100).for_each(|name| fs::write(folder.path().join(format!("many/{name}")), "").unwrap());
    assert_eq!(command("delete the oldest pdf in inbox", &folder).unwrap(), "rm inbox/old.pdf");
}

#[test]
fn a_folder_that_is_named_like_a_verb_is_not_dropped() {
    let folder = folder(&["Scans/x.pdf", "y.pdf"]);
    assert!(command("list the pdfs in Scans", &folder).unwrap().starts_with("find Scans "));
}
