//! The model's one sentence on what came of a run.

use sayso_core::Level;
use sayso_exec::Report;
use sayso_guard::Judged;
use sayso_ui::{StatusLine, Tone};

use super::Driver;
use crate::models;

const OUTPUT_TOKENS: usize = 300;

impl Driver<'_> {
    /// Asking for it is the user's yes to a hosted model's seeing the output, but not output that may hold secrets.
    pub fn may_sum_up(&self, judged: &Judged) -> bool {
        let may_print_secrets = judged
            .verdicts()
            .iter()
            .flat_map(|verdict| &verdict.reasons)
            .any(|reason| reason.level == Level::Sensitive);
        self.occasion.sums_up && self.has_model() && !(may_print_secrets && models::responder(self.app).is_hosted)
    }

    /// `errors` stood earlier in the output.
    pub fn sum_up(&mut self, judged: &Judged, report: &Report, errors: &[String]) {
        let (output, command) = (self.app.output, judged.plan().commands());
        let earlier = errors.iter().filter(|line| !report.output.contains(line.as_str()));
        let text: String = earlier.map(|line| format!("{line}\n")).chain([report.output.clone()]).collect();
        let question =
            format!("`{command}` printed this, and ended with status {}. What is the result?", report.status);
        let mut status = StatusLine::new(output);
        status.show("summing up…");
        let said = models::remark(self.app, &question, Some((&text, OUTPUT_TOKENS)));
        status.clear();
        match said {
            Ok(sentence) => {
                output.labelled("model", Tone::Dim, &sentence);
                self.result["summary"] = sentence.into();
            }
            Err(error) if self.app.cancel.check().is_ok() => output.warning(&error),
            Err(_) => {}
        }
    }
}
