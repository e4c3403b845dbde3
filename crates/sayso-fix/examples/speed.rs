//! Times `Scanner` and `Digest` on a log, or one diagnosis in a fresh process.
//!
//! `speed log FILE`, or `speed fix COMMAND STATUS [OUTPUT]`.

use std::time::Instant;
use std::{env, fs};

use sayso_core::{Shell, Site};
use sayso_fix::{Digest, Failed, Scanner};
use sayso_manual::Manual;

const STREAM_BYTES: usize = 1 << 30;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["log", file] => {
            let log = fs::read(file)?;
            let (mut scanner, mut digest, mut lines) = (Scanner::default(), Digest::default(), 0);
            time("scanner", &log, |piece| scanner.push(piece, &mut |_, _| lines += 1));
            time("digest", &log, |piece| digest.push(piece));
            println!("{lines} lines flagged, {} bytes kept", digest.finish().len());
        }
        ["fix", command, status, output @ ..] => {
            let home = env::home_dir().unwrap_or_default();
            let site = Site { shell: Shell::Bash, folder: env::current_dir()?, home };
            let manual = Manual::from_environment(&env::temp_dir().join("sayso-fix-speed"));
            let (status, output) = (Some(status.parse()?), output.first().copied());
            let started = Instant::now();
            let found =
                sayso_fix::diagnose(&Failed { command, status, output, site: &site, names: &[], manual: &manual });
            println!("{:.1?} {found:?}", started.elapsed());
        }
        _ => return Err("expected `log FILE` or `fix COMMAND STATUS [OUTPUT]`".into()),
    }
    Ok(())
}

fn time(name: &str, log: &[u8], mut push: impl FnMut(&[u8])) {
    let (rounds, started) = (STREAM_BYTES / log.len().max(1) + 1, Instant::now());
    (0..rounds).flat_map(|_| log.chunks(64 << 10)).for_each(&mut push);
    println!("{name}: {:.2} GB/s", (rounds * log.len()) as f64 / 1e9 / started.elapsed().as_secs_f64());
}
