//! A plan as the panel lists it.

use sayso_core::Level;
use sayso_engine::{Review, as_one_command};

use crate::card::{self, Row};
use crate::{Look, choices, escape, outlook};

#[derive(Clone, Debug)]
pub struct Choice {
    pub(super) command: String,
    pub(super) level: Level,
    pub(super) confidence: String,
    pub(super) impact: String,
    pub(super) explanation: String,
    pub(super) details: String,
    /// The user's edit is about to take its place.
    pub(super) is_being_judged: bool,
    expanded: Option<String>,
}

impl Choice {
    /// `expanded` is what the user's shell would replace in it.
    pub fn new(review: &Review, explanation: String, expanded: Option<&str>) -> Self {
        let judged = &review.judged;
        let problems = review.problems.iter().flatten().map(|problem| Row::new("problem", problem));
        let rows: Vec<Row> = problems.chain(outlook::rows(review)).collect();
        let details = card::full(judged, &rows, Look::default()) + &outlook::details(review, Look::default());
        Self {
            command: as_one_command(judged.plan(), judged.site().shell),
            level: judged.level(),
            confidence: choices::confidence(review),
            impact: choices::impact(review),
            explanation,
            is_being_judged: false,
            expanded: expanded.map(String::from),
            details: details
                .trim_matches('\n')
                .lines()
                .map(|line| line.strip_prefix("  ").unwrap_or(line))
                .collect::<Vec<_>>()
                .join("\n"),
        }
    }

    /// Why it may not be put at the prompt as it is.
    pub(super) fn hindrance(&self) -> Option<String> {
        match &self.expanded {
            _ if self.level == Level::Blocked => Some("this command is blocked".into()),
            Some(text) => Some(format!("your shell would replace its `{text}` with something that was not judged")),
            None => {
                (escape(&self.command) != self.command).then(|| "it holds characters that a prompt would hide".into())
            }
        }
    }
}
