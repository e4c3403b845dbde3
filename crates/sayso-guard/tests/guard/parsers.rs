//! The front ends for fish and PowerShell against the real parsers, where those are installed. They only parse.

use std::io::Write;
use std::process::{Command, Stdio};

use sayso_core::{Level, Shell};
use sayso_guard::Guard;

use crate::{level_in, site};

/// `~` in a token stands for a space.
fn texts(tokens: &str, count: usize) -> Vec<String> {
    let (mut random, tokens) = (fastrand::Rng::with_seed(5), tokens.split(' ').collect::<Vec<_>>());
    let mut text = || (0..random.usize(1..8)).map(|_| tokens[random.usize(..tokens.len())]).collect::<String>();
    (0..count).map(|_| text().replace('~', " ")).collect()
}

fn parses(text: &str, shell: Shell) -> bool {
    let reasons = Guard::default().verdicts(&[text], &site(shell)).remove(0).reasons;
    !reasons.iter().any(|reason| reason.text.starts_with("does not parse"))
}

#[test]
fn accepts_what_fish_accepts() {
    let tokens = "a~ a~ a~ ; ; \n &&~ |~ (a)~ ( ) ' \" $b~ >c~ 2>&1~ #~ begin; end; if~a; else; for~b~in~c; ;and~a~ not~a~ a~{a,b}";
    let (mut valid, mut rejected) = (0, Vec::new());
    for text in texts(tokens, 1_000) {
        let Ok(fish) = Command::new("fish").args(["--no-config", "-n", "-c", &text]).output() else { return };
        // With `-c`, the status is 0 even after a syntax error.
        valid += usize::from(fish.stderr.is_empty());
        if fish.stderr.is_empty() && !parses(&text, Shell::Fish) {
            rejected.push(text);
        }
    }
    println!("{valid} valid, rejected: {rejected:?}");
    assert!(rejected.len() * 50 <= valid, "{rejected:?}");
}

/// For each text, prints 0 if it is invalid, 2 if it calls `zap` or redirects to a file, and otherwise 1.
const ORACLE: &str = "foreach ($text in [Console]::In.ReadToEnd() | ConvertFrom-Json) { $errors = $null
    $tree = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors)
    if ($errors) { 0 } elseif ($tree.Find({ param($node) $kind = $node.GetType().Name
        ($kind -eq 'FileRedirectionAst' -and $node.Location.Extent.Text -ne '$null') -or
        ($kind -eq 'CommandAst' -and $node.GetCommandName() -eq 'zap') }, $true)) { 2 } else { 1 } }";

#[test]
fn hides_nothing_that_powershell_would_run() {
    let tokens = "echo~ echo~ ;zap ;zap (zap) $(zap) {zap} \nzap |zap ~ ~ a 1 $a $a. ' \" ’ “ ` # <# #> @'\\n -a –a -a: , . = + \
        [ ] ( ) { } @ $ ${a} > >a & \n @\"\n \n\"@ : -- ? 'a' \"a\" .. * --%";
    let texts: Vec<_> = texts(tokens, 40_000)
        .into_iter()
        .enumerate()
        .map(|(n, text)| format!("{}{text}{}", ["", "echo "][n % 2], ["", ";zap"][n / 2 % 2]))
        .collect();
    let mut command = Command::new("pwsh");
    command.args(["-NoProfile", "-Command", ORACLE]).env("POWERSHELL_TELEMETRY_OPTOUT", "1");
    let Ok(mut pwsh) = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() else { return };
    pwsh.stdin.take().unwrap().write_all(&serde_json::to_vec(&texts).unwrap()).unwrap();
    let answers = String::from_utf8(pwsh.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(answers.lines().count(), texts.len());
    let with =
        |wanted| texts.iter().zip(answers.lines()).filter(move |(_, answer)| *answer == wanted).map(|(text, _)| text);
    let hidden: Vec<_> = with("2").filter(|text| level_in(Shell::PowerShell, text) == Level::Read).collect();
    let rejected = with("1").chain(with("2")).filter(|text| !parses(text, Shell::PowerShell)).count();
    println!("{} harmless, {} with effects, {rejected} rejected", with("1").count(), with("2").count());
    assert!(hidden.is_empty(), "{hidden:?}");
}
