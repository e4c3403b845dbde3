//! Words that count only where the files bear them out.

mod common;

use common::Folder;

const FILES: &str = r#"
mkdir -p soups inbox clips editor logs; echo 'leek and cream' > soups/green.txt; echo beans > soups/red.txt
touch inbox/a.zip inbox/b.zip inbox/job.lock inbox/void.txt; echo full > inbox/full.txt
echo a > clips/party.mkv; echo subtitles > clips/party.srt; echo '{"theme":"dark"}' > editor/settings.json
printf '[ ] book the dentist\n[ ] book a table\n[x] pay rent\n' > todo.txt
printf 'Board meeting\nDECIDED: hire\nlunch\n' > minutes.txt; echo 'ERROR a' | gzip > logs/web.log.gz
printf 'tag,seats,email\nBUS-1,40,a@x.org\nBUS-2,12,\nBUS-3,40,c@y.org\n' > fleet.csv
"#;

#[test]
fn a_word_that_describes_a_named_file_is_spare() {
    let folder = Folder::new(FILES);
    assert_eq!(folder.command("delete the stale job.lock").unwrap(), "rm inbox/job.lock");
    assert_eq!(folder.command("delete the empty void.txt").unwrap(), "rm inbox/void.txt");
    assert_eq!(folder.run("last line of the meeting minutes"), "lunch");
    assert_eq!(folder.run("what theme is the editor using in settings.json"), "dark");
    assert!(folder.command("how big is the party video").unwrap().ends_with("party.mkv"));
    folder.refuses(&["delete the empty full.txt", "delete the previous job.lock", "last line of the hiring minutes"]);
}

#[test]
fn a_count_of_files_must_be_true() {
    let folder = Folder::new(FILES);
    folder.refuses(&["move the three zips in inbox to clips"]);
    folder.run("move the two zips in inbox to clips");
    assert_eq!(folder.shell("ls clips/*.zip"), "clips/a.zip clips/b.zip");
}

#[test]
fn a_task_is_named_by_words_that_no_other_has() {
    let folder = Folder::new(FILES);
    folder.refuses(&["tick off book in todo.txt", "tick off the plumber in todo.txt"]);
    folder.run("tick off the dentist in todo.txt");
    assert_eq!(folder.shell("grep -c '^.x' todo.txt"), "2");
}

#[test]
fn a_plain_word_is_read_as_the_files_have_it() {
    let folder = Folder::new(FILES);
    assert_eq!(folder.run("search minutes.txt for decided"), "DECIDED: hire");
    assert_eq!(folder.run("which soups need cream"), "soups/green.txt");
    assert_eq!(folder.run("how many buses in fleet.csv have seats over 20"), "2");
    folder.refuses(&["which soups need salting", "rows of fleet.csv without an email at x.org"]);
}

#[test]
fn packed_files_are_not_read_as_text() {
    let folder = Folder::new(FILES);
    assert_eq!(folder.run("search the gzipped log for ERROR"), "ERROR a");
    folder.refuses(&["which video is the longest", "count the lines in all gzipped files"]);
}
