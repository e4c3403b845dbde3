//! Telling a subcommand from a request, and a request's words from sayso's own options.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches};
use sayso_core::{Error, Result};

use super::{Cli, Command, Common, Options};

/// Forgetting where these belong must never cause a real run.
const COUNT_ANYWHERE: [&str; 2] = ["--dry-run", "--print"];
const AFTER_A_QUESTION: [&str; 9] =
    ["--json", "--plain", "--continue", "--summary", "--timing", "--shell", "--provider", "--model", "--base-url"];

#[derive(Debug)]
pub enum Invocation {
    /// The help or the version.
    Text(String),
    /// The words may be empty, when they are to come from a pipe or `--exec` needs none.
    Request(Options, String),
    /// With the words that follow it.
    Verb(Verb, Options, Vec<String>),
    Subcommand(Common, Command),
}

/// A request of a special kind, which takes a request's options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Fix,
    Explain,
    Ask,
    Narrate,
}

const VERBS: [(&str, Verb); 4] =
    [("fix", Verb::Fix), ("explain", Verb::Explain), ("ask", Verb::Ask), ("narrate", Verb::Narrate)];

pub fn parse(arguments: Vec<OsString>) -> Result<Invocation> {
    let arguments: Result<Vec<String>, _> = arguments.into_iter().map(OsString::into_string).collect();
    let arguments = arguments.map_err(|argument| {
        Error::usage(format!("the argument `{}` is not UTF-8", argument.display()))
            .hint("describe the name, or use a wildcard")
    })?;
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let grammar = Cli::command();
    let (leading, mut rest) = arguments.split_at(leading_options(&grammar, &arguments));
    let mut options = leading.to_vec();

    let verb = VERBS.into_iter().find(|(name, _)| rest.first() == Some(name)).map(|(_, verb)| verb);
    match rest {
        ["help"] => return read(grammar, &["--help"], "").map_err(usage),
        [first, more @ ..] if verb.is_some() || *first == "plan" && !more.is_empty() => {
            options.extend(verb.is_none().then_some("--print"));
            let (more, words) = rest[1..].split_at(leading_options(&grammar, &rest[1..]));
            options.extend(more);
            rest = words;
        }
        [name, ..] if grammar.find_subcommand(name).is_some() => {
            match read(grammar.clone(), &[rest, leading].concat(), "") {
                // All that was given fits, so the rest was forgotten. Anything else is a request that starts with this word.
                Err(error)
                    if matches!(error.kind(), ErrorKind::MissingRequiredArgument | ErrorKind::ArgumentConflict)
                        || *name == "undo" && rest[1..].iter().all(|word| word.starts_with(is_not_letter)) =>
                {
                    return Err(usage(error));
                }
                Err(_) => {}
                Ok(invocation) => return Ok(invocation),
            }
        }
        _ => {}
    }

    let (open, forced) = rest.split_at(rest.iter().position(|&word| word == "--").unwrap_or(rest.len()));
    let mut trailing_start = if forced.is_empty() { trailing_options(&grammar, open) } else { open.len() };
    // Without quotes, options at the end are more likely those of the command that is run or asked about.
    let is_quoted = trailing_start == 1 && open[0].contains(' ');
    match verb.filter(|_| !is_quoted) {
        Some(Verb::Narrate) => trailing_start = open.len(),
        Some(Verb::Explain | Verb::Ask) => {
            let is_option = |word: &str| AFTER_A_QUESTION.contains(&word.split('=').next().unwrap_or_default());
            trailing_start = (trailing_start..open.len()).find(|&index| is_option(open[index])).unwrap_or(open.len());
        }
        _ => {}
    }
    let may_run = !matches!(verb, Some(Verb::Explain | Verb::Ask));
    let (misplaced, mut words): (Vec<&str>, Vec<&str>) =
        open[..trailing_start].iter().partition(|word| may_run && COUNT_ANYWHERE.contains(word));
    if let Some(near_miss) = words.iter().find(|word| may_run && is_misspelt_dry_run(word)) {
        return Err(Error::usage(format!("unexpected argument `{near_miss}`")).hint("did you mean `--dry-run`?"));
    }
    options.extend(misplaced.iter().chain(&open[trailing_start..]));
    // Between words, `--` is one of them, as in `git checkout -- file`.
    words.extend(forced.iter().skip(usize::from(words.is_empty())));
    Ok(match (read(grammar, &options, words.join(" ").trim()).map_err(usage)?, verb) {
        (Invocation::Request(options, _), Some(verb)) => {
            Invocation::Verb(verb, options, words.into_iter().map(String::from).collect())
        }
        (invocation, _) => invocation,
    })
}

/// Options and numbers alone make no request, and a mistake among them must not be put to a model.
fn is_not_letter(first: char) -> bool {
    first == '-' || first.is_ascii_digit()
}

fn is_misspelt_dry_run(word: &str) -> bool {
    let letters: String = word.chars().filter(char::is_ascii_alphabetic).collect();
    word.starts_with(['-', '–', '—']) && ["dry", "dryrun"].contains(&&*letters.to_ascii_lowercase())
}

fn read(grammar: clap::Command, arguments: &[&str], intent: &str) -> Result<Invocation, clap::Error> {
    let matches = match grammar.try_get_matches_from(["sayso"].iter().chain(arguments)) {
        Err(shown) if !shown.use_stderr() => return Ok(Invocation::Text(shown.to_string())),
        matches => matches?,
    };
    let Cli { options, command } = Cli::from_arg_matches(&matches)?;
    Ok(match command {
        Some(command) => Invocation::Subcommand(options.common, command),
        None => Invocation::Request(options, intent.to_owned()),
    })
}

fn usage(error: clap::Error) -> Error {
    let text = error.to_string();
    let message = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    let hint = match (error.get(clap::error::ContextKind::SuggestedArg), error.kind()) {
        (Some(similar), _) => format!("did you mean `{similar}`?"),
        (None, ErrorKind::UnknownArgument) => {
            "see `sayso --help`, or put `--` before a request that starts with a dash".into()
        }
        (None, _) => "add `--help` to see the arguments".into(),
    };
    Error::usage(message.split_whitespace().collect::<Vec<_>>().join(" ")).hint(hint)
}

/// How many arguments the option at the start of `arguments` takes up, if it is one of sayso's.
fn option_length(grammar: &clap::Command, arguments: &[&str]) -> Option<usize> {
    let first = *arguments.first()?;
    let (name, attached) = first.split_once('=').map_or((first, false), |(name, _)| (name, true));
    let option = grammar.get_arguments().find(|option| {
        let is_long = |long| name.strip_prefix("--") == Some(long);
        option.get_long_and_visible_aliases().into_iter().flatten().any(is_long)
            || option.get_short().is_some_and(|short| first == format!("-{short}"))
    })?;
    Some(if option.get_action().takes_values() && !attached { 2 } else { 1 })
}

/// Before the request, an unknown long option is a mistake for the parser to report, and short ones may be bundled.
fn leading_options(grammar: &clap::Command, arguments: &[&str]) -> usize {
    let is_short =
        |letter| "hV".contains(letter) || grammar.get_arguments().any(|option| option.get_short() == Some(letter));
    let mut taken = 0;
    while let Some(word) = arguments.get(taken) {
        let looks_like_option = match word.strip_prefix('-') {
            None | Some("" | "-") => false,
            Some(rest) => rest.starts_with('-') && !rest.contains(' ') || rest.chars().all(is_short),
        };
        match option_length(grammar, &arguments[taken..]).or(looks_like_option.then_some(1)) {
            Some(length) => taken += length,
            None => break,
        }
    }
    taken.min(arguments.len())
}

/// Where the longest run of whole options at the end of `words` starts.
fn trailing_options(grammar: &clap::Command, words: &[&str]) -> usize {
    let mut starts_run = vec![false; words.len() + 2];
    starts_run[words.len()] = true;
    for start in (0..words.len()).rev().filter(|&start| words[start].starts_with('-')) {
        // Elsewhere a bundle such as `-sy` is more likely a command's own, but one that says to run nothing counts.
        let is_safe_bundle =
            words[start].contains(['p', 'c']) && words[start][1..].chars().all(|letter| "pcsy".contains(letter));
        starts_run[start] = option_length(grammar, &words[start..])
            .or(is_safe_bundle.then_some(1))
            .is_some_and(|length| starts_run[start + length]);
    }
    starts_run.iter().position(|&starts| starts).unwrap_or(words.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(line: &str) -> String {
        match parse(line.split(' ').map(OsString::from).collect()) {
            Ok(Invocation::Text(_)) => "text".into(),
            Ok(Invocation::Subcommand(common, _)) => format!("subcommand{}", if common.json { " json" } else { "" }),
            Ok(Invocation::Request(options, intent)) => {
                let flags = [("print ", options.print), ("dry ", options.dry_run), ("yes ", options.common.yes)];
                let flags: String = flags.into_iter().filter(|(_, set)| *set).map(|(name, _)| name).collect();
                format!("{flags}{}<{intent}>", options.model.map(|model| format!("{model} ")).unwrap_or_default())
            }
            Ok(Invocation::Verb(verb, options, words)) => {
                let flags = [("print ", options.print), ("json ", options.common.json), ("yes ", options.common.yes)];
                let flags: String = flags.into_iter().filter(|(_, set)| *set).map(|(name, _)| name).collect();
                format!("{verb:?} {flags}<{}>", words.join(" "))
            }
            Err(error) => format!("{:?}", error.kind),
        }
    }

    #[test]
    fn arguments_are_sorted_into_subcommands_options_and_words() {
        for (line, expected) in [
            ("list files", "<list files>"),
            ("what does ls -la do", "<what does ls -la do>"),
            ("run ls -la", "<run ls -la>"),
            ("-la means what", "<-la means what>"),
            ("explain git --help", "Explain <git --help>"),
            ("explain tail -n 5 -c 3 --json", "Explain json <tail -n 5 -c 3>"),
            ("explain find --print", "Explain <find --print>"),
            ("narrate -y apt install x --yes -p", "Narrate yes <apt install x --yes -p>"),
            ("narrate apt install x --yes", "Narrate <apt install x --yes>"),
            ("narrate rm x --print", "Narrate print <rm x>"),
            ("ask what does rsync --dry-run do --json", "Ask json <what does rsync --dry-run do>"),
            ("ask what does install --mode do", "Ask <what does install --mode do>"),
            ("fix -p", "Fix print <>"),
            ("-- fix it", "<fix it>"),
            ("run apt -y upgrade", "<run apt -y upgrade>"),
            ("-py --model m list", "print yes m <list>"),
            ("list -y --model=m", "yes m <list>"),
            ("list --model m -y", "yes m <list>"),
            ("what is --model", "<what is --model>"),
            ("delete --dry-run the logs", "dry <delete the logs>"),
            ("delete x --print -la", "print <delete x -la>"),
            ("-- history", "<history>"),
            ("-p -- delete x --dry-run -y", "print <delete x --dry-run -y>"),
            ("do --print checkout -y -- file", "print <do checkout -y -- file>"),
            ("plan --model m list files", "print m <list files>"),
            ("history", "subcommand"),
            ("--json history 5", "subcommand json"),
            ("model list --json", "subcommand json"),
            ("history of this file", "<history of this file>"),
            ("undo", "subcommand"),
            ("--dry-run undo 12 --json", "subcommand json"),
            ("undo my last commit", "<undo my last commit>"),
            ("undo 2 commits", "<undo 2 commits>"),
            ("undo --steps 0", "Usage"),
            ("undo --froce", "Usage"),
            ("snapshot the database", "<snapshot the database>"),
            ("last ten lines", "<last ten lines>"),
            ("model the data", "<model the data>"),
            ("--dry-run history --clear", "dry <history --clear>"),
            ("help me tidy up", "<help me tidy up>"),
            ("help", "text"),
            ("model use --help", "text"),
            ("-V", "text"),
            ("config set mode", "Usage"),
            ("history --clear --errors", "Usage"),
            ("--dryrun delete x", "Usage"),
            ("--model", "Usage"),
            ("-y delete x --dryrun", "Usage"),
            ("-y delete x —dry-run", "Usage"),
            ("delete x -yp", "print yes <delete x>"),
        ] {
            assert_eq!(describe(line), expected, "{line}");
        }
    }
}
