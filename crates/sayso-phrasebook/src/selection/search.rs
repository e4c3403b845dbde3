//! Writes a selection as `find`, or as `Get-ChildItem`.

use sayso_core::Shell;

use super::preview::Preview;
use super::{COLLECTION, Condition, FRAME, MEMBERS, ROOTS, WHATEVER};
use crate::book::slot_type;
use crate::fill::Filler;
use crate::quote;

const ANY_LOG: &str = r"\( -iname '*.log' -o -iname '*.log.*' \)";
const YEAR_IN_PATH: (&str, &str) = ("-path '*{period.year}*'", "$_.FullName -like '*{period.year}*'");

/// The search as a command. The form `near` stays out of subfolders unless they were asked for.
pub fn write(filler: &Filler, form: &str, after: &str) -> Option<String> {
    let (chosen, shell, ground) = (filler.conditions, filler.shell, &filler.sentence.ground);
    let group = |name: &'static str| chosen.iter().filter(move |it| it.group == name);
    let has = |name| group(name).next().is_some();
    // What was downloaded is in the folder for that, where there is one.
    let is_download = filler.sentence.says("'downloaded|=i-download") && ground.exists("Downloads");
    let named = group("root").next().and_then(|root| root.slots.first()).map(|(_, value)| value.items[0].as_str());
    let root = named.unwrap_or(if is_download { "Downloads" } else { "." });

    let is_deep = has("deep") || has("skip-folder") || group("root").any(|root| root.find == "deep");
    let kinds = group("kind").filter(|it| !it.is_negated).flat_map(|it| &it.slots).flat_map(|(_, kinds)| &kinds.items);
    let endings: Vec<&str> = kinds.map(|pattern| pattern.trim_start_matches('*')).collect();
    let is_code = |ending: &&str| {
        filler.sentence.book.record("k program").split(' ').any(|it| ending.strip_prefix('.') == Some(it))
    };
    if form == "code" && (endings.is_empty() || !endings.iter().all(is_code)) {
        return None;
    }
    let reads_text = ["grep", "cat ", "head", "tail", "wc -l", "wc -w", "awk", "sed"];
    let is_read = has("content") || reads_text.iter().any(|it| after.starts_with(&format!(" -exec {it}")));
    // "The longest video" has no lines.
    let is_opaque = |ending: &str| filler.sentence.book.record("k opaqu").split(' ').any(|it| it == ending);
    let holds_no_text =
        || ground.under(root).is_some_and(|all| !all.is_empty() && all.iter().all(|it| is_opaque(it.ending())));
    let is_binary = group("packed").any(|it| !it.is_negated)
        || endings.iter().any(|it| is_opaque(it.trim_start_matches('.')))
        || (is_read && holds_no_text());
    if drops_folder(filler) || (is_read && is_binary && !after.contains(" -c ")) {
        return None;
    }
    // Where there is no symbolic link, "the links in my notes" are addresses.
    let says_links = group("type").any(|it| it.find == "-type l" && filler.sentence.is(it.start, "'links"));
    if says_links && named.is_some_and(|root| root != ".") && !has("broken") && lacks_links(filler, root) {
        return None;
    }
    let preview = Preview::new(filler.sentence, root, chosen);
    if group("called").any(|it| !it.is_negated) && !preview.bears_out(filler.looks) {
        return None;
    }
    // "The invoices from before 2025" go by the years in their names, which no time on disk need agree with.
    let is_bounded = chosen
        .iter()
        .any(|it| it.group != "dated" && it.has_slot("period") && !it.says(filler.sentence, "modify|_arrived"));
    if is_bounded && preview.is_dated_by_name(None, true).is_none() {
        return None;
    }
    // The preview knows only the first of several folders.
    if has("dated") && group("root").any(|it| it.find == ROOTS) {
        return None;
    }
    let is_narrowed =
        chosen.iter().any(|it| !it.is_negated && !FRAME.contains(&it.group) && !it.group.starts_with("skip"));
    let is_dated_by_name = match group("dated").next().and_then(|it| it.slots.first()) {
        Some((_, period)) => {
            let year = period.forms.iter().find(|(form, _)| *form == "year").map(|(_, year)| year.as_str());
            preview.is_dated_by_name(year, filler.looks)?
        }
        None => false,
    };
    // A change stays out of subfolders when it says "here", or says nothing but what to spare.
    let is_near = (form == "near" && !(is_narrowed && preview.is_only_below(root)))
        || (!filler.looks && root == "." && (has("root") || !is_narrowed));
    let is_project = root == "." && is_narrowed && filler.sentence.says("_project");
    let is_shallow = !is_deep && !is_project && !has("depth") && is_near;
    let is_folders = group("type").any(|it| it.find == "-type d");
    let wants_files = !has("type")
        && (has("kind")
            || has("called")
            || has("dated")
            || has("glob")
            || has("size")
            || has("content")
            || has("hint")
            || chosen
                .iter()
                .any(|it| [MEMBERS, COLLECTION].contains(&it.find) || (it.find == WHATEVER && !has("empty")))
            || has("size-below")
            || !filler.looks
            || form == "plain");
    if (form == "plain" && has("type") && !group("type").any(|it| it.find == "-type f"))
        || (form == "leaves" && is_folders && !group("empty").any(|it| !it.is_negated))
        || (form == "near" && is_folders)
        // "Folders with no pdfs" are not those whose own names end otherwise.
        || (is_folders && (has("size") || has("kind")))
    {
        return None;
    }
    // Reading a file costs most, so it is tested last.
    let mut ordered: Vec<_> = chosen.iter().filter(|it| !["root", "deep", "noun", "all"].contains(&it.group)).collect();
    ordered.sort_by_key(|it| (it.group != "depth", it.group != "type", ["content", "hint"].contains(&it.group)));
    let mut tests = Vec::new();
    for condition in ordered {
        let by_name = Condition { find: YEAR_IN_PATH.0, powershell: YEAR_IN_PATH.1, ..condition.clone() };
        let test = test(filler, if condition.group == "dated" && is_dated_by_name { &by_name } else { condition })?;
        // Rotated logs are logs too, though they cannot be read as text.
        let is_log = test == "-iname '*.log'" && filler.looks && !is_read && condition.says(filler.sentence, "=log");
        let has_rotated = || ground.under(root).is_some_and(|all| all.iter().any(|it| it.name().contains(".log.")));
        let test = if is_log && has_rotated() { ANY_LOG.into() } else { test };
        if !tests.contains(&test) {
            tests.push(test);
        }
    }
    if group("root").any(|it| it.find == COLLECTION)
        && preview.has_hidden()
        && !has("hidden")
        && !group("all").any(|it| it.find == "all")
    {
        tests.push(if shell == Shell::PowerShell { "$_.Name -notlike '.*'" } else { "! -name '.*'" }.into());
    }
    // A change must not reach into the repository, nor into the folder that it fills.
    let target = filler
        .slots
        .iter()
        .find(|(slot, _)| ["target", "folder"].contains(&slot_type(slot)))
        .map(|(_, value)| value.items[0].as_str());
    let repository = Some(".git").filter(|_| ground.locate(root).join(".git").exists());
    // Nor are git's own files among "the files", unless the request may mean them.
    let is_named = ["kind", "called", "glob", "name", "start", "end", "hidden"].into_iter().any(has)
        || group("all").any(|it| it.find == "all");
    let shuns_git = !is_named && !is_folders && !tests.iter().any(|test| test.contains(".git"));
    let spared = [repository.filter(|_| !filler.looks || shuns_git), target.filter(|_| !filler.looks)];
    let spared = spared.into_iter().flatten().filter(|_| !(is_shallow || (filler.looks && has("depth"))));
    let spared = spared.filter(|folder| {
        *folder == ".git" || (root == "." && !folder.starts_with(['/', '.'])) || folder.starts_with(&format!("{root}/"))
    });
    let roots = group("root").filter(|it| it.find == ROOTS).flat_map(|it| &it.slots).skip(1);
    let roots = [root].into_iter().chain(roots.map(|(_, value)| value.items[0].as_str()));
    let root_word = Vec::from_iter(roots.map(|root| quote::path(root, shell))).join(if shell == Shell::PowerShell {
        ", "
    } else {
        " "
    });
    if shell == Shell::PowerShell {
        tests.extend(spared.filter_map(|folder| {
            Some(format!(
                "$_.FullName.Replace('\\', '/') -notlike {}",
                quote::single(&format!("*/{}/*", quote::within("like", folder)?), shell)
            ))
        }));
        let depth = if has("depth") {
            tests.remove(0)
        } else if is_shallow {
            String::new()
        } else {
            "-Recurse".into()
        };
        let files = if wants_files { " -File" } else { "" };
        let filter =
            if tests.is_empty() { String::new() } else { format!(" | Where-Object {{ {} }}", tests.join(" -and ")) };
        return Some(format!(
            "{}{files}{filter}",
            format!("Get-ChildItem -LiteralPath {root_word} -Force {depth}").trim_end()
        ));
    }
    if wants_files {
        tests.insert(usize::from(has("depth")), "-type f".into());
    }
    for folder in spared {
        let pattern = format!(
            "*/{}/*",
            quote::within("glob", folder.trim_start_matches(&format!("{root}/")).trim_end_matches('/'))?
        );
        let before_reading = tests.iter().position(|test| test.contains("-exec ")).unwrap_or(tests.len());
        tests.insert(before_reading, format!("! -path {}", quote::single(&pattern, shell)));
    }
    // `find` prints by itself only while it has no action, and `-exec` is one.
    if tests.iter().any(|test| test.contains("-exec ")) && !after.starts_with(" -") {
        tests.push("-print".into());
    }
    let depth = if is_shallow { " -maxdepth 1" } else { "" };
    let below = if is_folders || !(has("type") || wants_files) { " -mindepth 1" } else { "" };
    // Without the slash, `find` would stop at a root that is a link.
    let slash = if ground.locate(root).is_symlink() { "/" } else { "" };
    Some(format!("find {root_word}{slash}{below}{depth} {}", tests.join(" ")).trim_end().to_owned())
}

fn lacks_links(filler: &Filler, root: &str) -> bool {
    const MAX_LOOKS: usize = 300;
    let ground = &filler.sentence.ground;
    ground
        .under(root)
        .is_some_and(|all| all.len() <= MAX_LOOKS && !all.iter().any(|it| ground.locate(&it.path).is_symlink()))
}

/// In "pdfs in Scans" or "in results", the last word is a folder, however well it reads as one of the entry's own.
fn drops_folder(filler: &Filler) -> bool {
    let (sentence, folders) = (filler.sentence, filler.sentence.values("folder"));
    let mut places = folders
        .iter()
        .filter(|it| it.text() != "." && !it.is_guess && sentence.follows(it.start, "'in|'inside|'under|'from"));
    places.any(|place| {
        let word = sentence.tokens[place.start].text.trim_end_matches('/').to_lowercase();
        let mut values = filler.slots.iter().flat_map(|(_, value)| &value.items);
        place.end == place.start + 1
            && place.text().to_lowercase().ends_with(&word)
            && !filler.conditions.iter().any(|it| (it.start..it.end).contains(&place.start))
            && !values.any(|item| item.to_lowercase().contains(&word))
    })
}

/// A test is written once for each item of a list, and any of them may hold.
fn test<'a>(filler: &Filler<'_, 'a>, condition: &Condition<'a>) -> Option<String> {
    let is_powershell = filler.shell == Shell::PowerShell;
    let (gnu, bsd) = condition.find.split_once(" ;; ").unwrap_or((condition.find, condition.find));
    let template = if is_powershell {
        condition.powershell
    } else if filler.sentence.place.takes("bsd") {
        bsd
    } else {
        gnu
    };
    let count = condition.slots.first().map_or(1, |(_, value)| value.items.len());
    let write = |item: usize| {
        let mut slots = condition.slots.clone();
        if let Some((_, value)) = slots.first_mut() {
            value.items = vec![value.items[item].clone()];
        }
        Filler { slots: &slots, ..*filler }.fill(template).filter(|test| !test.is_empty())
    };
    let tests = (0..count).map(write).collect::<Option<Vec<_>>>()?;
    let is_compound = count > 1 || (condition.is_negated && tests[0].contains(" -") && !tests[0].starts_with("-exec"));
    Some(match (is_powershell, condition.is_negated) {
        _ if condition.group.starts_with("skip") => tests.join(if is_powershell { " -and " } else { " " }),
        (true, true) => format!("-not ({})", tests.join(" -or ")),
        (true, false) if count > 1 => format!("({})", tests.join(" -or ")),
        (false, is_negated) if is_compound => {
            format!(r"{}\( {} \)", if is_negated { "! " } else { "" }, tests.join(" -o "))
        }
        (false, true) => format!("! {}", tests[0]),
        _ => tests.concat(),
    })
}
