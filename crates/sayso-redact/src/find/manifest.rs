//! The entries of a Kubernetes secret in YAML, which are secret whatever their names.

use crate::judge;
use crate::name::Sign;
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
            } else if let Some((_, value)) = line.split_once(": ").filter(|_| data_depth.is_some()) {
                let value = value.trim().trim_matches(['"', '\'']);
                found.extend(judge::is_secret(value, Sign::Token).then(|| span_of(text, value)));
            }
        }
    }
}
