//! What is said of a failure beside its fixes: its cause, and how to prevent it.

use sayso_engine::Action;
use sayso_ui::card::{self, Row};

use super::Driver;

impl Driver<'_> {
    /// Once, as soon as it is known. The model's is told only with a fix that has passed the checks.
    pub fn tell_diagnosis(&mut self, next: &Action) {
        let is_settled = self.model.is_none() || matches!(next, Action::Offer(_) | Action::Review(_));
        if let Some(diagnosis) =
            self.conversation.diagnosis().filter(|_| is_settled && !self.has_told_diagnosis && !self.app.json)
        {
            let prevention = diagnosis.prevention.as_ref().map(|text| Row::new("prevent", text));
            let rows: Vec<Row> = [Row::new("cause", &diagnosis.cause)].into_iter().chain(prevention).collect();
            self.app.output.message(&card::lines(&rows, self.app.output.message_look));
            self.has_told_diagnosis = true;
        }
    }

    pub fn add_diagnosis(&mut self) {
        if let Some(diagnosis) = self.conversation.diagnosis() {
            self.result["cause"] = diagnosis.cause.as_str().into();
            self.result["prevention"] = diagnosis.prevention.as_deref().into();
        }
    }
}
