//! What holds for any text.

use std::time::{Duration, Instant};

use sayso_core::Shell;
use sayso_explain::{explain, looks_like_command, passages};

use crate::Machine;

const SHELLS: [Shell; 6] = [Shell::Bash, Shell::Sh, Shell::Zsh, Shell::Fish, Shell::PowerShell, Shell::Cmd];
const SETS: [&str; 2] = [include_str!("../sets/tuning.txt"), include_str!("../sets/held-out.txt")];
const FRAGMENTS: &str = "pack depot open sudo find -exec sh -c sed chmod kill tar ps -qw -é --é= -- - é 日 s/é/ / u+ 7 -size -perm \
    $( ) ( ` \\` ' \" \\ ${a $a { } {} ; \\; | && & > 2>&1 << <( [[ ]] (( )) $(( for in do done end a=é \n \t \u{1b} \0 # $(ls) `ls`";

fn commands() -> impl Iterator<Item = &'static str> {
    SETS.iter().flat_map(|set| set.lines()).filter_map(|line| Some(line.split_once(" ## ")?.0))
}

#[test]
fn any_text_gives_short_meanings_and_no_panic() {
    let (machine, mut random) = (Machine::new(), fastrand::Rng::with_seed(7));
    let (fragments, commands): (Vec<_>, Vec<_>) = (FRAGMENTS.split(' ').collect(), commands().collect());
    let rounds = std::env::var("SAYSO_EXPLAIN_ROUNDS").map_or(4000, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let mut text = if random.bool() { commands[random.usize(..commands.len())].into() } else { String::new() };
        for _ in 0..random.usize(1..7) {
            let at = if random.bool() { text.len() } else { text.floor_char_boundary(random.usize(..=text.len())) };
            text.insert_str(
                at,
                &format!("{}{}", fragments[random.usize(..fragments.len())], if random.bool() { " " } else { "" }),
            );
        }
        for part in explain(&text, SHELLS[random.usize(..SHELLS.len())], &machine.manual).unwrap_or_default() {
            let is_short = (1..=200).contains(&part.meaning.chars().count());
            assert!(is_short && !part.meaning.contains(char::is_control), "{text:?}: {part:?}");
        }
        looks_like_command(&text, &|_| false);
        assert!(
            passages(&text, &machine.manual, &|_| true, 100).iter().map(|(_, text)| text.len()).sum::<usize>() <= 100
        );
    }
}

#[test]
fn no_word_of_a_command_is_left_out() {
    let machine = Machine::new();
    for command in commands() {
        let shown: String = machine.parts(command, Shell::Bash).into_iter().map(|part| part.text).collect();
        let mut shown = shown.chars();
        let mut written = command.chars().filter(|&c| c != ' ');
        assert!(written.all(|wanted| shown.any(|c| c == wanted)) || command.starts_with("tar "), "{command}");
    }
}

#[test]
fn the_longest_commands_take_no_quadratic_time() {
    let machine = Machine::new();
    let repeated = [
        ("", "sudo "),
        ("", "a=1 "),
        ("pack -", "q"),
        ("ls ", "-l "),
        ("echo ", "$(a)"),
        ("cp ", "a "),
        ("", "a|"),
        ("find ", r"-exec a \; "),
        ("", "eval "),
        ("echo ", "${a%b}"),
        ("chmod ", "u+x,"),
    ];
    for (start, unit) in repeated {
        let command = format!("{start}{}a", unit.repeat(60_000 / unit.len()));
        let began = Instant::now();
        machine.parts(&command, Shell::Bash);
        // Far above the time of a debug build on a busy machine, and far below 60,000 squared steps.
        assert!(began.elapsed() < Duration::from_secs(20), "{unit}");
        println!("{unit}: {:?}", began.elapsed());
    }
}
