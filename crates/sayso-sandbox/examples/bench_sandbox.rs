//! Measures what confinement adds to starting a program, from making the sandbox to removing it.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use sayso_core::Grant;
use sayso_sandbox::Sandbox;

const ROUNDS: usize = 1000;

fn main() -> Result<(), Box<dyn Error>> {
    let program = Path::new("/usr/bin/true");
    let mut times: [Vec<Duration>; 4] = Default::default();
    // Interleaved, so that a busy moment affects all alike.
    for _ in 0..ROUNDS {
        let start = Instant::now();
        Command::new(program).status()?;
        times[0].push(start.elapsed());
        for (grants, times) in [&[][..], &[Grant::Containers, Grant::Network]].into_iter().zip(&mut times[1..]) {
            let start = Instant::now();
            assert!(Sandbox::new(grants, None)?.command(program).status()?.success());
            times.push(start.elapsed());
        }
        let start = Instant::now();
        assert!(sayso_sandbox::is_available());
        times[3].push(start.elapsed());
    }
    let [plain, confined, granted, probe] = times.map(|mut times| {
        times.sort_unstable();
        times[ROUNDS / 2]
    });
    println!("median of {ROUNDS} runs of {}", program.display());
    println!("unconfined      {plain:.2?}");
    println!("confined        {confined:.2?} (adds {:.2?})", confined.saturating_sub(plain));
    println!("with two grants {granted:.2?} (adds {:.2?})", granted.saturating_sub(plain));
    println!("is_available    {probe:.2?}");
    Ok(())
}
