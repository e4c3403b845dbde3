//! The entries of a Kubernetes secret in YAML, which are secret whatever their names.

use crate::judge;
use crate::spans::Span;
use crate::text::span_of;

pub fn find(text: &str, found: &mut Vec<Span>) {
    if !text.contains("kind: Secret") {
        return;
    }
    for document in text.split("\n---").filter(|document| document.lines().any(|line| line.trim() == "kind: Secret")) {
        let mut data_depth = None;
        for line in document.lines() {
            let depth = line.len() - line.trim_start().len();
            data_depth = data_depth.filter(|&data_depth| depth > data_depth);
            if matches!(line.trim(), "data:" | "stringData:") {
                data_depth = Some(depth);
            } else if data_depth.is_some() && !line.trim_start().starts_with(['#', '-']) && !line.ends_with(':') {
                // A line without a name belongs to a block.
                let value = line.split_once(": ").map_or(line, |(_, value)| value);
                let value = value.trim().trim_matches(['"', '\'']);
                found.extend((!judge::is_stand_in(value)).then(|| span_of(text, value)));
            }
        }
    }
}
