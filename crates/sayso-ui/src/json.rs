//! The objects that `--json` and `sayso batch` print.

use sayso_core::{Run, Verdict};
use sayso_guard::Judged;
use serde_json::{Value, json};

pub fn plan(judged: &Judged) -> Value {
    let steps = judged.plan().steps.iter().zip(judged.verdicts()).map(|(step, step_verdict)| {
        let mut object = verdict(&step.command, step_verdict);
        object["command"] = step.command.as_str().into();
        object["reason"] = step.reason.as_deref().into();
        object
    });
    let site = judged.site();
    json!({
        "command": sayso_engine::as_one_command(judged.plan(), site.shell),
        "level": judged.level(),
        "steps": steps.collect::<Vec<_>>(),
        "shell": site.shell,
        "folder": site.folder.to_string_lossy(),

        "changes": null,
        "undo": "none",
    })
}

pub fn verdict(command: &str, verdict: &Verdict) -> Value {
    let reason = |reason: &sayso_core::Reason| {
        let (start, end) = (reason.span.start, reason.span.end);
        json!({ "level": reason.level, "text": reason.text, "part": command.get(start..end), "start": start, "end": end })
    };
    json!({ "level": verdict.level, "reasons": verdict.reasons.iter().map(reason).collect::<Vec<_>>() })
}

pub fn run(run: &Run) -> Value {
    let mut object = json!(run);
    object["started"] = jiff::Timestamp::from_second(run.started).ok().map(|time| time.to_string()).into();
    object
}
