//! Prints the time of a process's first verdict, and of a verdict over the corpus. Build it with `--release`.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use sayso_core::{Shell, Site};
use sayso_guard::Guard;

fn time(command: &str, shell: Shell) -> Duration {
    let site = Site { shell, folder: "/home/user/app".into(), home: "/home/user".into() };
    let start = Instant::now();
    black_box(Guard::default().verdicts(&[command], &site));
    start.elapsed()
}

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "first verdict: {:?}",
        time("git log --oneline | grep fix | awk '{print $1}' | xargs docker logs", Shell::Bash)
    );
    let mut times = Vec::new();
    for line in include_str!("../tests/guard/verdicts.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line)?;
        let (command, shell) = (case["cmd"].as_str().unwrap_or(""), case["shell"].as_str().unwrap_or("").parse()?);
        times.extend((0..20).map(|_| time(command, shell)));
    }
    times.sort();
    println!("median: {:?}, 99th percentile: {:?}", times[times.len() / 2], times[times.len() * 99 / 100]);
    Ok(())
}
