//! Loads rule files and judges their examples: `cargo run -p sayso-guard --example check_rules FILE...`

use std::process::ExitCode;

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in std::env::args().skip(1) {
        let text = std::fs::read_to_string(&path).map_err(|error| error.to_string());
        let problems = text.and_then(|text| sayso_guard::check_rules(&text).map_err(|error| error.message));
        for problem in problems.unwrap_or_else(|error| vec![error]) {
            println!("{path}: {problem}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
