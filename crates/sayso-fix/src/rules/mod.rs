//! Failures that one message or one shape of call gives away, as the data files describe them.

mod edit;
mod pattern;

use crate::case::Case;
use crate::machine::{project, upwards};
use crate::part::Part;
use crate::{Diagnosis, data};
use edit::Scope;
pub use pattern::capture;

const RULES: &str = include_str!("../../data/rules.txt");
const CAUSES: &str = include_str!("../../data/causes.txt");

pub fn diagnose(case: &Case) -> Option<Diagnosis> {
    RULES.split("\n\n").find_map(|text| Rule(text).apply(case))
}

/// A cause for which no safe fix is known.
pub fn explain(case: &Case) -> Option<Diagnosis> {
    let status = case.failed.status.map(|status| format!("status {status}"));
    data::lines(CAUSES).filter_map(|line| line.split_once(" => ")).find_map(|(signs, cause)| {
        let is_shown = |sign| {
            status.as_deref() == Some(sign) || (!sign.starts_with("status ") && case.output.find(sign).is_some())
        };
        signs.split(" | ").any(is_shown).then(|| Diagnosis::new(cause))
    })
}

/// A paragraph of the rules file.
#[derive(Clone, Copy)]
struct Rule(&'static str);

impl Rule {
    fn values(self, key: &'static str) -> impl Iterator<Item = &'static str> {
        self.0.lines().filter_map(move |line| line.strip_prefix(key)?.strip_prefix(": "))
    }

    fn choices(self, key: &'static str) -> impl Iterator<Item = &'static str> {
        self.values(key).flat_map(|value| value.split(" | "))
    }

    fn apply(self, case: &Case) -> Option<Diagnosis> {
        let (part, matched) = self.subject(case)?;
        let found = self.choices("when").find_map(|pattern| pattern::find(&case.output, pattern));
        let needs_no_output =
            self.values("when").next().is_none() || (case.is_blind && self.values("blind").next().is_some());
        let blind = self.values("blind").filter(|_| case.is_blind);
        if !(found.is_some() || (needs_no_output && part.is_some()))
            || !self.values("if").chain(blind).all(|it| holds(it, case, part))
        {
            return None;
        }
        let scope = Scope { case, part, matched, captured: found.as_ref().map_or(&[], |found| &found.words) };
        let cause = scope.fill(self.values("cause").next()?, false);
        let mut diagnosis = Diagnosis::new(cause.or_else(|| Some(case.output.line_at(found.as_ref()?.at).into()))?);
        diagnosis.prevention = self.values("prevent").next().map(String::from);
        let sure = self.values("sure").map(|fix| (fix, !case.is_blind));
        for (fix, is_sure) in sure.chain(self.values("fix").map(|fix| (fix, false))) {
            let (edit, reason) = fix.rsplit_once(" # ")?;
            if let Some(command) = scope.apply(edit) {
                diagnosis = diagnosis.fix(command, reason, is_sure);
            }
        }
        // A rule whose fixes do not apply leaves the failure to the next.
        Some(diagnosis).filter(|it| !it.fixes.is_empty())
    }

    /// The call that the rule is about, and how many of its words say so.
    fn subject<'a>(self, case: &'a Case) -> Option<(Option<Part<'a>>, usize)> {
        if case.command.is_empty() {
            return self.values("piped").next().map(|_| (None, 1));
        }
        if self.values("for").next().is_none() {
            return Some((case.parts().next(), 1));
        }
        self.choices("for").find_map(|start| {
            Some((Some(case.parts().find(|part| part.starts_with(start))?), start.split(' ').count()))
        })
    }
}

fn holds(condition: &str, case: &Case, part: Option<Part>) -> bool {
    let (test, value) = condition.split_once(' ').unwrap_or((condition, ""));
    match test {
        "not" => !holds(value, case, part),
        "file" => case.exists(value),
        "above" => upwards(&case.failed.site.folder, value).is_some(),
        "says" => case.output.find(value).is_some(),
        "status" => case.failed.status.is_some_and(|status| status.to_string() == value),
        "word" => part.is_some_and(|part| part.has(value)),
        "words" => part.is_some_and(|part| part.len().to_string() == value),
        "ends" => part.is_some_and(|part| value.split(' ').any(|end| part.word(part.len() - 1).ends_with(end))),
        "script" => project::scripts(&case.failed.site.folder).iter().any(|script| script == value),
        "elevated" => part.is_some_and(Part::is_elevated),
        "destroys" => case.destroys(),
        "linux" => cfg!(target_os = "linux"),
        _ => unreachable!("the rules file has no condition `{test}`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::is_among;

    #[test]
    fn every_line_of_the_rules_is_understood() {
        for line in data::lines(RULES) {
            let (key, value) = line.split_once(": ").expect(line);
            let first = value.trim_start_matches("not ").split(' ').next().unwrap();
            let is_understood = match key {
                "when" => value == value.to_lowercase() && value.split(" | ").all(|it| !it.starts_with('{')),
                "fix" | "sure" => {
                    is_among("run first install instead prefix add append drop unwrap swap rewrite", first)
                        && value.contains(" # ")
                }
                "if" | "blind" => {
                    is_among("file above says status word words ends script elevated destroys linux", first)
                }
                _ => is_among("for cause prevent piped", key),
            };
            assert!(is_understood, "{line}");
        }
    }
}
