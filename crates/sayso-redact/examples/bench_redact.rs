//! Prints the time of the first call in a process, and the throughput. Run it with `--release`.

use std::hint::black_box;
use std::time::Instant;

use sayso_redact::redact;

const CLEAN: &str = "\
$ git log -1 && curl -s https://example.com/v1/items?page=2 | head
commit 3f2a9c1d5e7b4a6f8c0d2e4f6a8b0c1d3e5f7a9b
Author: Ana <ana@example.com>
    Rotate the token cache hourly, and ask for the password only once
{\"id\": 17, \"name\": \"report\", \"max_tokens\": 512, \"path\": \"/srv/data/report.csv\"}
-rw-r--r-- 1 ana staff 20480 Mar  3 10:15 notes.txt
";

fn main() {
    let page = &CLEAN.repeat(4096 / CLEAN.len() + 1)[..4096];
    let start = Instant::now();
    let redacted = black_box(redact(black_box(page)));
    println!("first call, 4 KB without secrets: {} µs", start.elapsed().as_micros());
    assert_eq!(redacted, page);

    for (name, piece) in
        [("without secrets", CLEAN.to_owned()), ("with secrets", format!("{CLEAN}DB_PASSWORD=hunter2\n"))]
    {
        let text = piece.repeat(10_000);
        let start = Instant::now();
        black_box(redact(black_box(&text)));
        println!("{name}: {:.0} MB/s", text.len() as f64 / 1e6 / start.elapsed().as_secs_f64());
    }
}
