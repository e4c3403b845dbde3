//! Summing up what a plan touches, one part at a time. A part is a call or a redirection.

use std::collections::{BTreeSet, HashSet};

use sayso_core::{Beyond, Effects, Level, Target, Touch, UserCommand};

use super::Judge;
use super::call::Call;
use super::touches::Touched;
use crate::rules::{Clause, Footprint, Role};
use crate::value::{Taint, Value};

#[derive(Default)]
pub struct Gathered {
    targets: Vec<Target>,
    seen_targets: HashSet<(String, bool, u8)>,
    programs: Vec<String>,
    user_commands: Vec<UserCommand>,
    beyond: BTreeSet<Beyond>,
    shreds: bool,
    may_change_files: bool,
    pub is_incomplete: bool,
    /// A job was started, and nothing has waited since.
    pub has_job: bool,
    /// The innermost open part. Outside all parts, it stands for the shell's own syntax.
    part: Part,
}

#[derive(Default)]
pub struct Part {
    /// The gravest of its own reasons, without those of the commands that it runs.
    level: Option<Level>,
    touched: Vec<Touched>,
    runs_command: bool,
}

impl Gathered {
    pub fn raise(&mut self, level: Level) {
        self.part.level = self.part.level.max(Some(level));
    }

    /// Something happens that no rule describes.
    pub fn lose_track(&mut self) {
        self.is_incomplete = true;
        self.may_change_files = true;
    }

    /// `name` is the word as rules spell it.
    pub fn start(&mut self, word: &Value, name: &str) {
        self.part.runs_command = true;
        self.has_job &= !matches!(name, "wait" | "wait-job");
        // .NET types and methods are judged as calls, but are no programs.
        let is_member = name.ends_with("()") || (name.starts_with('[') && name.contains(']'));
        if word.is_known() && !word.glob && !is_member && !self.programs.contains(&word.text) {
            self.programs.push(word.text.clone());
        }
    }

    pub fn expand(&mut self, name: &str, body: &str, is_alias: bool) {
        if !self.user_commands.iter().any(|known| known.name == name && known.is_alias == is_alias) {
            self.user_commands.push(UserCommand { name: name.into(), body: body.into(), is_alias });
        }
    }

    pub fn change_files(&mut self) {
        self.may_change_files = true;
    }

    pub fn reach(&mut self, beyond: Beyond) {
        self.beyond.insert(beyond);
    }

    pub fn touch(&mut self, touched: Touched) {
        self.part.touched.push(touched);
    }

    pub fn add_target(&mut self, path: &str, is_pattern: bool, touch: Touch) {
        if self.seen_targets.insert((path.into(), is_pattern, touch as u8)) {
            self.targets.push(Target { path: path.into(), is_pattern, touch });
        }
    }

    /// Returns the enclosing part, which closing this one puts back.
    pub fn open_part(&mut self) -> Part {
        std::mem::take(&mut self.part)
    }
}

impl Judge<'_> {
    pub fn into_effects(self) -> Effects {
        let mut gathered = self.effects;
        if gathered.part.level > Some(Level::Read) {
            gathered.lose_track();
        }
        gathered.beyond.extend(gathered.has_job.then_some(Beyond::Background));
        Effects {
            targets: gathered.targets,
            targets_are_complete: !gathered.is_incomplete,
            may_change_files: gathered.may_change_files,
            beyond: gathered.beyond.into_iter().collect(),
            programs: gathered.programs,
            shreds: gathered.shreds,
            user_commands: gathered.user_commands,
        }
    }

    /// For a script that only shares its name with a rule's program. The rule may raise its level, but what it reaches
    /// and changes is for a preview to tell.
    pub(super) fn as_namesake<T>(&mut self, judge: impl FnOnce(&mut Self) -> T) -> T {
        let reached = self.effects.beyond.clone();
        let judged = judge(self);
        self.effects.beyond = reached;
        self.effects.lose_track();
        judged
    }

    /// Judges a change to a file that is a part by itself.
    pub(super) fn redirect(&mut self, role: Role, file: &Value) {
        let outer = self.effects.open_part();
        self.change(role, file);
        for touched in std::mem::replace(&mut self.effects.part, outer).touched {
            self.record(&touched, false);
        }
    }

    /// `clauses` starts with the rule's own. `given` is the taint of the call's words and input.
    pub(super) fn close_call<'c>(&mut self, outer: Part, mut clauses: Vec<&'c Clause>, call: &Call<'c>, given: Taint) {
        let part = std::mem::replace(&mut self.effects.part, outer);
        let switches_user =
            |clause: &&Clause| clause.footprint.beyond.iter().flatten().any(|b| *b == Beyond::Privileges);
        let switches_user = clauses.iter().any(switches_user);
        self.effects.beyond.extend(switches_user.then_some(Beyond::Privileges));
        if part.level <= Some(Level::Read) {
            return;
        } else if part.level == Some(Level::Sensitive) {
            return self.effects.lose_track();
        }

        clauses.extend(call.arguments.effects().filter(|case| case.accepts(call.name, given, call.input.is_some())));
        let beyond = beyond(&clauses);
        let mut touched = self.touched_by(call, &clauses, part.touched);
        if beyond.contains(&Beyond::Network) || beyond.contains(&Beyond::System) {
            touched.retain(|touched| !touched.is_remote());
        }
        let with_parents = clauses.iter().any(|clause| clause.footprint.parents);
        touched.iter().for_each(|touched| self.record(touched, with_parents));
        self.places.are_approximate |= clauses.iter().any(|clause| clause.footprint.links);

        let acts_elsewhere = beyond
            .iter()
            .any(|kind| matches!(kind, Beyond::Network | Beyond::Processes | Beyond::Session | Beyond::System));
        let spares_files = acts_elsewhere && holds(&clauses, |footprint| footprint.spares_files);
        // Under `sudo`, the command that it runs decides.
        let only_wraps = switches_user && part.runs_command;
        self.effects.may_change_files |= !spares_files && !only_wraps;
        self.effects.is_incomplete |= touched.is_empty() || !holds(&clauses, |footprint| footprint.complete);
        self.effects.shreds |= clauses.iter().any(|clause| clause.footprint.shreds);
        self.effects.beyond.extend(beyond);
    }
}

/// What the cases give together, or the rule's own when none gives any.
fn beyond(clauses: &[&Clause]) -> Vec<Beyond> {
    let has_case = clauses.iter().skip(1).any(|case| case.footprint.beyond.is_some());
    let given = clauses.iter().skip(usize::from(has_case)).filter_map(|clause| clause.footprint.beyond.as_ref());
    let network = clauses.iter().any(|clause| clause.network).then_some(Beyond::Network);
    given.flatten().copied().chain(network).collect()
}

/// Whether a promise is made. Cases come before the rule's own, and one that denies it outweighs the others.
fn holds(clauses: &[&Clause], promise: impl Fn(&Footprint) -> Option<bool>) -> bool {
    let by_cases = clauses.iter().skip(1).filter_map(|case| promise(&case.footprint)).min();
    by_cases.or_else(|| promise(&clauses.first()?.footprint)).unwrap_or(false)
}
