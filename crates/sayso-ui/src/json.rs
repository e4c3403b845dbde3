//! The objects that `--json` and `sayso batch` print.

use sayso_core::{Change, ChangeSet, Fate, Run, Verdict};
use sayso_engine::{Failure, Forecast, Review, Source};
use serde_json::{Value, json};

pub fn plan(review: &Review) -> Value {
    let Review { judged, forecast, promise, source, .. } = review;
    let steps = judged.plan().steps.iter().zip(judged.verdicts()).map(|(step, step_verdict)| {
        let mut object = verdict(&step.command, step_verdict);
        object["command"] = step.command.as_str().into();
        object["reason"] = step.reason.as_deref().into();
        object
    });
    let site = judged.site();
    let mut object = json!({
        "command": sayso_engine::as_one_command(judged.plan(), site.shell),
        "level": judged.level(),
        "steps": steps.collect::<Vec<_>>(),
        "shell": site.shell,
        "folder": site.folder.to_string_lossy(),
        "source": source.name(),
        "confidence": (*source != Source::User).then(|| review.confidence()),
        "changes": null,
        "undo": promise.undo,
        "undo_caveat": promise.caveat,
    });
    match forecast {
        Some(Forecast::Previewed { changes: found, failure, .. }) => {
            let fails =
                |Failure { step, status, cause }: &Failure| json!({ "step": step, "status": status, "cause": cause });
            (object["changes"], object["fails"]) = (changes(found), failure.as_ref().map(fails).into());
        }
        Some(Forecast::Estimated { why, estimate, .. }) => {
            (object["not_previewed"], object["estimate"]) = (why.as_str().into(), changes(&estimate.changes));
        }
        None => {}
    }
    object
}

pub fn changes(changes: &ChangeSet) -> Value {
    let describe = |change: &Change| {
        let bytes = if change.fate == Fate::Deleted { change.bytes_before } else { change.bytes_after };
        let mut object = json!({ "path": change.path.to_string_lossy(), "change": change.fate, "kind": change.kind, "bytes": bytes });
        if let Some(source) = &change.source {
            object["from"] = source.to_string_lossy().into();
        }
        object
    };
    changes.iter().map(describe).collect()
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
