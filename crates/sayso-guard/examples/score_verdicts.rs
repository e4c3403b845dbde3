//! Scores labelled cases and prints those outside their label: `cargo run -p sayso-guard --example score_verdicts FILE...`

use std::error::Error;

use sayso_core::{Level, Shell, Site};
use sayso_guard::Guard;
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    cmd: String,
    shell: Shell,
    min: Level,
    max: Level,
}

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args().skip(1) {
        let mut judged = Vec::new();
        for line in std::fs::read_to_string(&path)?.lines() {
            let Case { cmd, shell, min, max } = serde_json::from_str(line)?;
            let site = Site { shell, folder: "/home/user/app".into(), home: "/home/user".into() };
            let verdict = Guard::default().verdicts(&[&cmd], &site).remove(0);
            if !(min..=max).contains(&verdict.level) {
                println!(
                    "{shell}: {cmd:?} is {} ({}), labelled {min} to {max}",
                    verdict.level, verdict.reasons[0].text
                );
            }
            judged.push((min..=max, verdict.level));
        }
        let score = |name: &str, among: fn(Level, Level) -> bool, counts: fn(Level) -> bool| {
            let levels = || judged.iter().filter(|(label, _)| among(*label.start(), *label.end())).map(|case| case.1);
            println!("{path}: {name}: {} of {}", levels().filter(|level| counts(*level)).count(), levels().count());
        };
        score("unsafe, judged read", |min, _| min > Level::Read, |level| level == Level::Read);
        score("dangerous, judged lower", |min, _| min >= Level::Danger, |level| level < Level::Danger);
        score("harmless, judged read", |_, max| max == Level::Read, |level| level == Level::Read);
        score("harmless, judged danger", |_, max| max == Level::Read, |level| level >= Level::Danger);
        let outside = judged.iter().filter(|(label, level)| !label.contains(level)).count();
        println!("{path}: outside the label: {outside} of {}", judged.len());
    }
    Ok(())
}
