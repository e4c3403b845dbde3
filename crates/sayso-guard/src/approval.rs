//! From verdicts to the right to run: what a plan needs, and the only way to make an [`Approved`].

use sayso_core::{Access, Level, Mode, Plan, Reason, Site, Verdict};

use crate::Guard;

/// A plan with its verdicts. The fields are private, so that neither can change without the other.
#[derive(Clone, Debug)]
pub struct Judged {
    plan: Plan,
    site: Site,
    verdicts: Vec<Verdict>,
    /// It was taken for a `read` and tried to do more, which `--yes` was not given for.
    surprised: bool,
}

/// What is known about this request, beyond the plan, that decides whether to ask.
#[derive(Clone, Copy, Debug, Default)]
pub struct Policy {
    pub mode: Mode,
    /// The user passed `--yes`.
    pub yes: bool,
    /// The model saw text that the user did not write, such as a pipe's.
    pub untrusted_context: bool,
    /// The kernel can confine a `read`.
    pub can_confine: bool,
}

/// What stands between a plan and its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    Open,
    Key,
    /// The typed word `yes`.
    Word,
    Closed(Refusal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Blocked,
    PlanMode,
    /// `--yes` does not cover `danger`.
    TooGraveForYes,
    /// The user gave less than the gate asks for.
    NoConsent,
}

/// What the user did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    Unasked,
    Key,
    Word,
}

/// The right to run these exact bytes once, in this shell and folder.
#[derive(Debug)]
pub struct Approved {
    judged: Judged,
    confined: bool,
}

impl Guard {
    pub fn judge(&self, plan: Plan, site: Site) -> Judged {
        let commands: Vec<&str> = plan.steps.iter().map(|step| step.command.as_str()).collect();
        let mut verdicts = self.verdicts(&commands, &site);
        for (verdict, step) in verdicts.iter_mut().zip(&plan.steps) {
            if let Some(level) = step.risk_hint {
                verdict.raise(Reason {
                    level,
                    text: "the model marked it as risky".into(),
                    span: 0..step.command.len(),
                });
            }
        }
        Judged { plan, site, verdicts, surprised: false }
    }
}

impl Judged {
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn site(&self) -> &Site {
        &self.site
    }

    /// One for each step.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    pub fn level(&self) -> Level {
        self.verdicts.iter().map(|verdict| verdict.level).max().unwrap_or(Level::Read)
    }

    /// What the steps need together.
    pub fn access(&self) -> Access {
        let mut grants: Vec<_> = self.verdicts.iter().flat_map(|verdict| &verdict.access.grants).copied().collect();
        grants.sort();
        grants.dedup();
        Access { grants, starts_others: self.verdicts.iter().any(|verdict| verdict.access.starts_others) }
    }

    /// The same plan as a `change`, after the sandbox stopped it.
    #[must_use]
    pub fn stopped_by_sandbox(mut self) -> Self {
        for (verdict, step) in self.verdicts.iter_mut().zip(&self.plan.steps) {
            let text = "needs more than the read-only sandbox allows".into();
            verdict.raise(Reason { level: Level::Change, text, span: 0..step.command.len() });
        }
        self.surprised = true;
        self
    }

    pub fn gate(&self, policy: Policy) -> Gate {
        let level = self.level();
        let may_skip_asking = policy.mode == Mode::Auto && !policy.untrusted_context;
        let contained = policy.can_confine || !self.access().starts_others;
        let allowed = self.verdicts.iter().all(|verdict| verdict.allowed || verdict.level == Level::Read);
        match level {
            Level::Blocked => Gate::Closed(Refusal::Blocked),
            _ if policy.mode == Mode::Plan => Gate::Closed(Refusal::PlanMode),
            Level::Danger if policy.yes => Gate::Closed(Refusal::TooGraveForYes),
            Level::Danger => Gate::Word,
            _ if policy.yes && !self.surprised => Gate::Open,
            Level::Read if may_skip_asking && contained => Gate::Open,
            Level::Sensitive | Level::Change if may_skip_asking && allowed => Gate::Open,
            _ => Gate::Key,
        }
    }

    pub fn approve(&self, policy: Policy, consent: Consent) -> Result<Approved, Refusal> {
        match (self.gate(policy), consent) {
            (Gate::Closed(refusal), _) => Err(refusal),
            (Gate::Word, Consent::Unasked | Consent::Key) | (Gate::Key, Consent::Unasked) => Err(Refusal::NoConsent),
            _ => {
                // In `ask` mode, `--yes` is the answer to a question.
                let unasked = consent == Consent::Unasked && policy.mode == Mode::Auto;
                let confined = self.level() == Level::Read && unasked && policy.can_confine;
                Ok(Approved { judged: self.clone(), confined })
            }
        }
    }
}

impl Approved {
    pub fn judged(&self) -> &Judged {
        &self.judged
    }

    /// Nobody looked at this `read`, so it must run where it cannot write.
    pub fn must_be_confined(&self) -> bool {
        self.confined
    }
}
