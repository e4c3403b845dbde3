//! Checks one topic: each example gets its own entry, the guard can read every command, and runnable ones work.

use std::io;

use sayso_core::{Level, Shell, Site};
use sayso_guard::Guard;
use sayso_phrasebook::source::{Entry, Topic};
use sayso_phrasebook::{Answer, Phrasebook, Place, Tools};

use super::fixture::{self, Fixture};

/// The entry of a composed query. It may come before the example's own, and must then meet the same expectations.
const QUERY: &str = "records.query";

pub fn problems(book: &Phrasebook, topics: &[Topic], topic: &Topic, shell: Shell) -> io::Result<Vec<String>> {
    let fixture = Fixture::new(topics, topic)?;
    let (folder, home) = (fixture.folder(), fixture.home());
    let place = Place { is_installed: &|_| true, ..fixture::place(&folder, &home, Shell::Bash) };
    let mut problems = Vec::new();
    for entry in &topic.entries {
        for (request, expectations) in &entry.examples {
            let problem = match judge(book, entry, request, place) {
                Ok(level) if entry.is_runnable && (level <= Level::Sensitive || !expectations.is_empty()) => {
                    run(book, request, expectations, &fixture, level, shell)?
                }
                Ok(_)
                    if entry.is_runnable
                        && entry.effect == "change"
                        && entry.examples.iter().all(|(_, expected)| expected.is_empty()) =>
                {
                    Some("expected `=> ...` after an example, or `norun` in the header".into())
                }
                Ok(_) => None,
                Err(problem) => Some(problem),
            };
            problems.extend(
                problem
                    .map(|problem| format!("{}.txt:{}: {}: `{request}`: {problem}", topic.name, entry.line, entry.id)),
            );
        }
    }
    for request in &topic.refusals {
        if let Some(answer) = book.read(request, &place).answers().first() {
            problems.push(format!(
                "{}.txt: `{request}` must get no answer, but got {}: {:?}",
                topic.name, answer.entry, answer.steps
            ));
        }
    }
    Ok(problems)
}

/// Judges the answers as text for every kind of place, and gives the level of the first.
fn judge(book: &Phrasebook, entry: &Entry, request: &str, here: Place) -> Result<Level, String> {
    let shells = [Shell::Zsh, Shell::Fish, Shell::PowerShell].map(|shell| Place { shell, ..here });
    let managers = entry
        .commands
        .iter()
        .flat_map(|(tags, _)| tags.split(','))
        .filter(|tag| !["", "any", "gnu", "bsd", "ps", "it", "back"].contains(tag));
    let managers = managers.map(|manager| Place { package_manager: Some(manager), ..here });
    let mut level = None;
    for place in [here, Place { tools: Tools::Bsd, ..here }].into_iter().chain(shells).chain(managers) {
        let reading = book.read(request, &place);
        if let Some(other) = reading
            .answers()
            .iter()
            .find(|answer| answer.entry != entry.id && answer.entry != QUERY)
            .filter(|_| level.is_none())
        {
            return Err(format!("matches {}: {:?}", other.entry, other.steps));
        }
        for answer in reading.answers().iter().filter(|answer| answer.entry == entry.id) {
            let site = Site { shell: place.shell, folder: place.folder.into(), home: place.home.into() };
            let steps: Vec<&str> = answer.steps.iter().map(String::as_str).collect();
            let verdicts = Guard::default().verdicts(&steps, &site);
            let worst = verdicts.iter().map(|verdict| verdict.level).max().unwrap_or(Level::Read);
            let is_unread = verdicts
                .iter()
                .flat_map(|verdict| &verdict.reasons)
                .any(|reason| reason.text.contains("does not parse"));
            if is_unread || worst == Level::Blocked || (answer.only_looks && worst == Level::Danger) {
                return Err(format!(
                    "in {}, {steps:?} {}",
                    place.shell,
                    if is_unread { "does not parse".into() } else { format!("is judged {worst}") }
                ));
            }
            level.get_or_insert(worst);
        }
    }
    level.ok_or_else(|| match book.read(request, &here).nearest(30).iter().find(|near| near.entry == entry.id) {
        Some(near) if near.unaccounted.is_empty() => {
            "no match: a tie between readings, or a missing word or value".into()
        }
        Some(near) => format!("no match: leaves {:?}", near.unaccounted),
        None => "no match: a word or value is missing, or no command uses exactly the slots given".into(),
    })
}

fn run(
    book: &Phrasebook,
    request: &str,
    expectations: &[String],
    original: &Fixture,
    level: Level,
    shell: Shell,
) -> io::Result<Option<String>> {
    let copy = (level > Level::Sensitive).then(|| original.copy()).transpose()?;
    let fixture = copy.as_ref().unwrap_or(original);
    let (folder, home) = (fixture.folder(), fixture.home());
    let place = Place { is_root: false, ..fixture::place(&folder, &home, shell) };
    let reading = book.read(request, &place);
    // There is no answer where a program is not installed.
    let (queries, own): (Vec<_>, Vec<_>) = reading.answers().iter().partition(|answer| answer.entry == QUERY);
    // A query may print the same values in another layout.
    let loose = expectations.iter().flat_map(|it| {
        if it.starts_with(['!', '$']) {
            vec![it.as_str()]
        } else {
            it.trim_start_matches("= ").split([' ', ',', '|']).collect()
        }
    });
    let loose = Vec::from_iter(loose.map(str::to_owned));
    for (answer, expectations) in queries
        .first()
        .filter(|it| it.only_looks)
        .map(|it| (it, &loose[..]))
        .into_iter()
        .chain(own.first().map(|it| (it, expectations)))
    {
        if let Some(problem) = meets(answer, expectations, fixture, shell)? {
            return Ok(Some(problem));
        }
    }
    Ok(None)
}

fn meets(answer: &Answer, expectations: &[String], fixture: &Fixture, shell: Shell) -> io::Result<Option<String>> {
    let home = fixture.home();
    let script = answer.steps.join("\n");
    let leaves_fixture = |word: &str| {
        word == "sudo"
            || word.starts_with("..")
            || (word.starts_with('/') && word != "/dev/null" && !word.starts_with(&*home.to_string_lossy()))
    };
    if !answer.only_looks && script.split_whitespace().any(leaves_fixture) {
        return Ok(Some(format!("`{script}` may reach outside the fixture, so the entry needs `norun`")));
    }
    let output =
        fixture.run(&if shell == Shell::Bash { format!("set -e\n{script}") } else { script.clone() }, shell)?;
    let (printed, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let shown: String = format!("{printed}{errors}").chars().take(200).collect();
    if !output.status.success() && !expectations.iter().any(|expected| expected == "fails") {
        return Ok(Some(format!("`{script}` failed: {shown:?}")));
    }
    for expected in expectations {
        let holds = match expected.split_once(' ') {
            Some(("$", test)) => fixture.run(test, Shell::Bash)?.status.success(),
            Some(("!", text)) => !printed.contains(text),
            Some(("=", text)) => printed.split_whitespace().eq(text.split_whitespace()),
            _ => expected == "fails" || printed.contains(expected),
        };
        if !holds {
            return Ok(Some(format!("`{script}` does not meet `{expected}`: {shown:?}")));
        }
    }
    Ok(None)
}
