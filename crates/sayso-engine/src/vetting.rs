//! Checking a plan against this machine without running it, and mending what has only one possible mend.

use sayso_core::{Level, Plan, Site};
use sayso_guard::Guard;
use sayso_guard::outline::outline;
use sayso_manual::{Checker, Manual, Problem, ProblemKind};
use sayso_phrasebook::quote;

use crate::find_program;
use crate::grounding::Grounding;

/// Each round makes one mend in a step, since that moves the rest of its text.
const MAX_MENDS: usize = 6;

pub struct Vetting<'a> {
    pub manual: &'a Manual,
    pub guard: &'a Guard,
    pub site: &'a Site,
    /// An earlier plan may have put more on the `PATH`.
    pub trusts_programs: bool,
}

impl Vetting<'_> {
    /// With the index of each one's step.
    pub fn problems(&self, plan: &Plan) -> Vec<(usize, Problem)> {
        let is_users = |name: &str| self.guard.user_names().any(|known| known == name);
        let is_installed = |name: &str| self.trusts_programs || find_program(name).is_some() || is_users(name);
        let mut checker = Checker::new(self.manual, self.site.shell, &self.site.folder, &is_installed);
        let steps = plan.steps.iter().enumerate();
        steps
            .flat_map(|(index, step)| checker.check(&step.command).into_iter().map(move |problem| (index, problem)))
            .collect()
    }

    pub fn mend(&self, mut plan: Plan, grounding: &Grounding) -> Plan {
        for step in &mut plan.steps {
            step.command = self.with_names_quoted(&step.command, grounding);
        }
        for _ in 0..MAX_MENDS {
            let mends = self.problems(&plan).into_iter();
            let mut mends = mends.filter_map(|(index, problem)| {
                Some((self.mend_for(&plan, index, &problem, grounding)?, index, problem.span))
            });
            let Some((text, index, span)) = mends.next() else { break };
            plan.steps[index].command.replace_range(span, &text);
        }
        plan
    }

    fn mend_for(&self, plan: &Plan, index: usize, problem: &Problem, grounding: &Grounding) -> Option<String> {
        let command = &plan.steps[index].command;
        match problem.kind {
            ProblemKind::NotInstalled => problem.replacement.clone(),
            ProblemKind::MissingInput => {
                let calls = outline(command, self.site.shell).ok()?.calls;
                let mut words = calls
                    .iter()
                    .flat_map(|call| call.words.iter().chain(call.redirections.iter().map(|to| &to.target)));
                let written = words.find(|word| word.span == problem.span)?.literal()?;
                let (named, text) = (&grounding.facts().paths, plan.commands());
                let is_read = self.guard.judge(plan.clone(), self.site.clone()).level() == Level::Read;
                // A change may be turned only on what the request names.
                let is_meant = |path: &String| is_read || named.iter().any(|named| named.path == *path);
                let mut unused = named.iter().filter(|named| !text.contains(&named.path));
                let only_unused =
                    unused.next().filter(|_| is_read && unused.next().is_none()).map(|named| named.path.clone());
                let path = grounding.real_path(written).filter(is_meant).or(only_unused)?;
                Some(quote::path(&path, self.site.shell))
            }
            ProblemKind::Syntax | ProblemKind::MissingFlag | ProblemKind::InputOverwritten => None,
        }
    }

    /// Joins the words that a name with spaces fell into.
    fn with_names_quoted(&self, command: &str, grounding: &Grounding) -> String {
        let mut command = command.to_owned();
        for named in grounding.facts().paths.iter().filter(|named| named.path.contains(' ')) {
            let file_name = named.path.rsplit('/').next().unwrap_or_default();
            for spelling in [named.path.as_str(), &named.words, file_name] {
                let Ok(outline) = outline(&command, self.site.shell) else { return command };
                let words: Vec<_> = outline.calls.iter().flat_map(|call| call.words.iter().skip(1)).collect();
                let is_split = |&(start, _): &(usize, &str)| {
                    let first = words.iter().find(|word| word.span.start == start);
                    let end = start + spelling.len();
                    first.is_some_and(|first| first.span.end < end) && words.iter().any(|word| word.span.end == end)
                };
                let starts: Vec<usize> =
                    command.match_indices(spelling).filter(is_split).map(|(start, _)| start).collect();
                for start in starts.into_iter().rev() {
                    command.replace_range(start..start + spelling.len(), &quote::path(&named.path, self.site.shell));
                }
            }
        }
        command
    }
}
