//! Judging one call: aliases and functions first, then the program by its rule.

use std::collections::HashMap;
use std::rc::Rc;

use sayso_core::{Level, Shell};

use super::Judge;
use super::walk::Input;
use crate::Shape;
use crate::rules::{self, Arguments, Builtin, Clause, Role, Rule, Style};
use crate::syntax::{self, Span};
use crate::targets::listed;
use crate::value::{FOUND, ITEM, Taint, UNKNOWN, Value};

/// Only an administrator can put a program in these.
const TRUSTED_FOLDERS: &str = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/sbin /opt/homebrew/bin";

/// A program's call, sorted by its rule.
pub struct Call<'c> {
    pub name: &'c str,
    pub words: &'c [Value],
    pub arguments: Arguments<'c>,
    pub input: Input<'c>,
    pub span: Span,
}

impl<'a> Judge<'a> {
    /// `words` is not empty.
    pub(super) fn call(&mut self, words: &[Value], may_be_alias: bool, input: Input) -> Value {
        let (name, span, guard) = (words[0].text.as_str(), span_of(words), self.guard);
        let is_expanding = self.calling.iter().any(|(other, _)| other == name);
        let folds_case = self.is_windows_like();
        let is_named = |other: &str| other == name || (folds_case && other.eq_ignore_ascii_case(name));
        let find = |bodies: &'a HashMap<String, String>| {
            bodies
                .get(name)
                .or_else(|| folds_case.then(|| bodies.iter().find(|(other, _)| is_named(other)))?.map(|found| found.1))
        };
        let alias = find(&guard.aliases).filter(|_| may_be_alias && !is_expanding);
        let function = find(&guard.functions).filter(|_| alias.is_none());
        alias.or(function).into_iter().for_each(|body| self.effects.expand(name, body, alias.is_some()));
        let body = alias
            .map(|body| format!("{} {}", body.trim_end(), syntax::all_arguments(self.shell)))
            .or_else(|| function.cloned());
        self.spend(self.state.functions.len());
        let defined: Vec<_> = self.state.functions.iter().filter(|f| is_named(&f.0)).map(|f| Rc::clone(&f.1)).collect();
        if body.is_none() && defined.is_empty() {
            return self.program(words, false, input);
        }
        // A definition may not be in force, so a known program of the same name counts too.
        if rules::built_in(&if folds_case { name.to_lowercase() } else { name.into() }, self.shell).is_some() {
            self.apart(|judge| judge.program(words, false, input));
        }
        self.expanding(name, Some(words), &span, |judge| {
            judge.anchored(&span, |judge| {
                let script = body.map(|body| judge.parse(&body)).unwrap_or_default();
                let mut output = judge.script(&script, input);
                defined.iter().for_each(|body| output.append(&judge.node(body, input)));
                output
            })
        })
    }

    pub(super) fn expanding(
        &mut self,
        name: &str,
        words: Option<&[Value]>,
        span: &Span,
        judge: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        if let Some(&(_, forks)) = self.calling.iter().find(|(other, _)| other == name) {
            if self.forks > forks {
                self.hazard(Level::Blocked, "starts copies of itself without end", span);
            } else {
                self.hazard(Level::Danger, "calls itself, so what it does cannot be followed", span);
            }
            return Value::default();
        }
        self.calling.push((name.into(), self.forks));
        let outer = std::mem::replace(&mut self.state.arguments, words.map(Rc::from));
        let output = judge(self);
        self.state.arguments = outer;
        self.calling.pop();
        output
    }

    /// Judges a command that another program starts.
    pub(super) fn wrapped(&mut self, words: &[Value], input: Input) -> Value {
        let is_setting = |word: &&Value| word.text.split_once('=').is_some_and(|(name, _)| !name.contains('/'));
        let (settings, words) = words.split_at(words.iter().take_while(is_setting).count());
        settings.iter().for_each(|setting| self.declare(setting, true));
        if !words.is_empty() {
            return self.deeper(4, |judge| judge.program(words, true, input));
        }
        self.note(Level::Sensitive, "shows the environment, which may hold secrets", &span_of(settings));
        Value::unknown(Taint::SECRET)
    }

    pub(super) fn program(&mut self, words: &[Value], is_wrapped: bool, input: Input) -> Value {
        let (raised, first) = (self.report.raised, &words[0]);
        let lowered = first.file_name().to_lowercase();
        let name = match self.shell {
            Shell::PowerShell | Shell::Cmd => lowered.trim_end_matches(".exe"),
            Shell::Zsh => first.file_name().trim_start_matches('='),
            _ => first.file_name(),
        };
        self.effects.start(first, name);
        let folder = first.text.rsplit_once(['/', '\\']).map(|(folder, _)| folder);
        if name.contains([UNKNOWN, FOUND]) || first.glob {
            let is_flag =
                |word: &Value| word.text.starts_with('-') || (self.shell == Shell::Cmd && word.text.starts_with('/'));
            let is_setting = first.taint == Taint::default() && !first.glob && !words.iter().any(is_flag);
            let level = if is_setting { Level::Change } else { Level::Danger };
            self.hazard(level, "runs a command whose name is worked out as it runs", &first.span);
        } else if folder.is_some_and(|folder| !listed(TRUSTED_FOLDERS, folder)) {
            self.hazard(Level::Change, "runs a program that sayso does not know", &first.span);
            self.script_file(first, None);
        } else if self.is_windows_like() && listed("*.exe *.bat *.cmd *.ps1", &lowered) {
            // Windows looks for a program in the current folder too.
            self.script_file(first, None);
        }

        let guard = self.guard;
        // These spellings name a file, so they pass over PowerShell's aliases.
        let scope = match self.shell {
            Shell::PowerShell if name.len() < lowered.len() => Shell::Cmd,
            Shell::PowerShell if is_wrapped || first.text.contains('/') => Shell::Sh,
            shell => shell,
        };
        let (own, built_in) = (guard.rules.find(name, scope), rules::built_in(name, scope));
        self.wrappers += 1;
        if let (Some(_), Some(rule), false) = (own, built_in, guard.replaces_built_in) {
            let report = std::mem::take(&mut self.report);
            self.apply(rule, name, words, input);
            let overruled = std::mem::replace(&mut self.report, report).reasons;
            for (level, text, span) in overruled.into_iter().filter(|reason| reason.0 == Level::Blocked) {
                self.hazard(level, text, &span);
            }
        }
        let rule = own.or(built_in);
        let mut output = match rule {
            Some(rule) if folder.is_some_and(|folder| !listed(TRUSTED_FOLDERS, folder) && !folder.ends_with("bin")) => {
                self.as_namesake(|judge| judge.apply(rule, name, words, input))
            }
            Some(rule) => self.apply(rule, name, words, input),
            None => {
                self.note(Level::Change, "runs a program that sayso does not know", &first.span);
                self.report.access.starts_others = true;
                self.effects.lose_track();
                self.guess(words);
                let taint = taint_of(words, input).and(Taint::ARBITRARY);
                Value::unknown(words[1..].iter().fold(taint, |taint, file| taint.and(self.read(file).taint)))
            }
        };
        if let Some(rule) = rule.filter(|rule| rule.own.shadows)
            && !Arguments::new(rule, &words[1..]).names_parameters()
            && let Some(native) = guard.rules.find(name, Shell::Sh).or_else(|| rules::built_in(name, Shell::Sh))
        {
            output.taint.add(self.apply(native, name, words, input).taint);
        }
        if self.shell == Shell::PowerShell && rule.is_some_and(|rule| rule.own.style != Style::PowerShell) {
            output.text = output.text.replace('\n', ITEM.encode_utf8(&mut [0; 4]));
        }
        self.wrappers -= 1;
        if self.wrappers == 0 && self.report.raised > raised {
            let shape = shape(rule, words);
            self.report.unshaped |= shape.is_none();
            self.report.shapes.extend(shape);
        }
        output
    }

    pub(super) fn apply(&mut self, rule: &'a Rule, name: &str, words: &[Value], input: Input) -> Value {
        let span = span_of(words);
        self.spend(words.len() * 40);
        self.report.access.starts_others |= !rule.own.alone;
        let asks_help = |flag: &str| match rule.own.style {
            Style::Windows => flag == "/?",
            Style::PowerShell => flag == "-?",
            _ => flag == "--help" || flag == "--version",
        };
        if matches!(words, [_, flag] if asks_help(&flag.text)) && !rule.own.no_help {
            self.note(Level::Read, "shows help or a version", &span);
            return Value::unknown(Taint::default());
        }
        let call = Call { name, words, arguments: Arguments::new(rule, &words[1..]), input, span };
        self.check_shares_of(rule, &call);
        if rule.own.what_if && call.arguments.is_rehearsal() {
            self.note(Level::Read, "only shows what it would do", &call.span);
            return Value::unknown(taint_of(words, input));
        }
        let mut output = Value::unknown(taint_of(words, input));
        let mut clauses = call.arguments.clauses();
        clauses.retain(|clause| clause.accepts(name, output.taint, input.is_some()));
        let (outer, given) = (self.effects.open_part(), output.taint);
        // These shells edit text with commands, so any command's output may be a flag.
        if self.has_lists() {
            output.taint.add(Taint::ARBITRARY);
        }
        if self.give_levels(rule, &clauses, &call) == Level::Sensitive {
            output.taint.add(Taint::SECRET);
        }
        let may_be_flag = |word: &&Value| {
            word.taint.has(Taint::ARBITRARY)
                && word.text.trim_start_matches('-').contains(UNKNOWN)
                && word.text.starts_with([UNKNOWN, '-'])
        };
        if let Some(word) = words[1..].iter().take_while(|word| word.text != "--").find(may_be_flag)
            && rule.own.style != Style::PowerShell
            && rule.own.builtin != Some(Builtin::Set)
            && (call.arguments.has_risky_flags() || rule.own.builtin == Some(Builtin::Find))
        {
            self.hazard(Level::Change, "takes arguments that cannot be known and could be flags", &word.span);
        }

        if !clauses.iter().flat_map(|clause| &clause.roles).any(|(role, _)| *role == Role::Reads) {
            let named = clauses.iter().map(|clause| clause.sub.len()).max().unwrap_or(0);
            let files = &call.arguments.operands[named..];
            files.iter().for_each(|file| output.taint.add(self.read(file).taint));
        }
        if clauses.iter().any(|clause| clause.tasks) && !(rule.has_subcommands && is_listed(&clauses)) {
            self.guess(words);
        }
        let network = clauses.iter().any(|clause| clause.network);
        if network && (output.taint.has(Taint::SECRET) || input.is_some_and(|input| input.taint.has(Taint::CREDENTIAL)))
        {
            self.hazard(Level::Danger, "sends secrets over the network", &call.span);
        }
        if network {
            output.taint.add(Taint::DOWNLOADED.and(Taint::ARBITRARY));
            let addresses = words.iter().filter(|word| word.text.contains("://"));
            addresses.for_each(|address| self.store(address, &Value::unknown(Taint::DOWNLOADED)));
        }
        if clauses.iter().any(|clause| clause.decodes) {
            output.taint.add(Taint::DECODED.and(Taint::ARBITRARY));
        }
        for clause in &clauses {
            self.report.access.grants.extend(&clause.grants);
            for (role, selectors) in &clause.roles {
                self.role(*role, call.arguments.select(clause, *role, selectors), clause, &call, &mut output);
            }
        }
        if let Some(builtin) = rule.own.builtin {
            output = self.builtin(builtin, &call, output);
        }
        clauses.iter().for_each(|clause| output.taint.add(clause.prints));
        self.close_call(outer, clauses, &call, given);
        output
    }

    /// Any argument may be a path, whatever its role, unless the command only passes text on.
    fn check_shares_of(&mut self, rule: &Rule, call: &Call) {
        use Builtin::{Echo, Emit, Filter, Foreach, Join};
        if !self.is_windows_like() || matches!(rule.own.builtin, Some(Echo | Emit | Filter | Foreach | Join)) {
            return;
        }
        self.check_shares(&call.words[1..]);
        call.arguments.flags.iter().for_each(|flag| self.check_shares(flag.value.as_slice()));
        for item in call.input.into_iter().flat_map(Value::items) {
            self.check_shares(&[Value { span: call.span.clone(), ..item }]);
        }
    }

    /// Gives the reason of each case that fits, and the rule's own when no case covers the call.
    fn give_levels(&mut self, rule: &'a Rule, clauses: &[&Clause], call: &Call) -> Level {
        let fitting = || rule.cases.iter().filter(|case| clauses.iter().any(|clause| std::ptr::eq(*clause, *case)));
        let covers = |case: &Clause| {
            case.verdict.is_some() && (!rule.has_subcommands || !case.sub.is_empty() || case.max == Some(0))
        };
        let mut gravest = Level::Read;
        for clause in fitting().chain((!fitting().any(covers)).then_some(&rule.own)) {
            if let Some((level, text)) = &clause.verdict {
                self.note(*level, text.as_str(), &call.span);
                gravest = gravest.max(*level);
            }
        }
        if gravest < Level::Change && clauses.iter().any(|clause| call.arguments.has_unclear_flag(clause)) {
            self.note(Level::Change, "has a flag that sayso does not know before the command", &call.span);
        }
        gravest
    }
}

/// Whether a case names the subcommand and gives its level.
fn is_listed(clauses: &[&Clause]) -> bool {
    clauses.iter().any(|clause| !clause.sub.is_empty() && clause.verdict.is_some())
}

pub fn span_of(words: &[Value]) -> Span {
    words.first().map_or(0, |word| word.span.start)..words.last().map_or(0, |word| word.span.end)
}

fn taint_of(words: &[Value], input: Input) -> Taint {
    words.iter().chain(input).fold(Taint::default(), |taint, value| taint.and(value.taint))
}

fn shape(rule: Option<&Rule>, words: &[Value]) -> Option<Shape> {
    if let Some(rule) = rule {
        let arguments = Arguments::new(rule, &words[1..]);
        if let Some(clause) = arguments.clauses().into_iter().find(|clause| clause.any_operands) {
            let mut flags: Vec<_> = arguments.flags.iter().map(|flag| flag.name.clone()).collect();
            flags.sort();
            flags.dedup();
            let named = std::iter::once(&words[0]).chain(arguments.operands[..clause.sub.len()].iter().copied());
            let words = named.map(|word| word.text.clone()).chain(flags).collect();
            return Some(Shape { words, any_operands: true });
        }
    }
    // A word with other characters could be code for a program that has no rule.
    let is_plain = |word: &Value| word.text.chars().all(|c| c.is_alphanumeric() || "-_./:=@,+".contains(c));
    let texts = || words.iter().map(|word| word.text.clone()).collect();
    words.iter().all(is_plain).then(|| Shape { words: texts(), any_operands: false })
}
