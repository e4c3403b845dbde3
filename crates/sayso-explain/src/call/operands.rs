//! Explains an operand by its role, and opens the ones that are commands or code.

use std::ops::ControlFlow::{self, Break, Continue};

use sayso_core::Shell;
use sayso_guard::outline::Term;

use super::Call;
use super::roles::{Role, Roles};
use crate::brief::{self, quoted};
use crate::part::{Gloss, Kind};
use crate::spell;
use crate::table::{PLACES, ROLES, is_among};

/// In these roles, `.` and `-` are only text.
const NOT_PATHS: &str = "text pattern format characters replacement value argument name revision branch user";

pub fn is_code(role: &str) -> bool {
    is_among("awk sed jq code sql shell", role)
}

impl Call<'_, '_> {
    /// Breaks when the operand began a command that took the rest of the call.
    pub(super) fn operand(&mut self, word: usize, roles: &mut Roles, may_be_value: bool) -> ControlFlow<()> {
        let term = &self.terms[word];
        let role = match roles.peek() {
            Role::Described("revpath") if self.flags_ended => Role::Described("path"),
            role => role,
        };
        let key = if let Role::Described(key) = role { key } else { "" };
        if let Some(gloss) = self.fixed_word(term, key) {
            self.add(word, gloss);
            return Continue(());
        }
        if let Some(name) = assigned_name(&term.word.known).filter(|_| is_among("command variable goal", key)) {
            self.line.assignment(name, term, key != "variable", self.depth);
            return Continue(());
        }
        roles.advance();
        match key {
            "line" if word + 1 == self.terms.len() && self.line.text(&term.word.span).contains(' ') => {
                self.code(term, "shell", self.depth)
            }
            "command" | "line" => {
                self.inner_command(&self.terms[word..], self.depth);
                return Break(());
            }
            _ if is_code(key) => self.code(term, key, self.depth),
            _ if may_be_value => {
                self.add(word, Gloss::built_in(Kind::Operand, "An operand, or the value of the flag before it."))
            }
            _ => self.add(word, self.plain_operand(term, &role)),
        }
        if key == "script" || (key == "shell" && self.has_role("script")) {
            self.passed_on(word + 1);
            return Break(());
        }
        Continue(())
    }

    /// The words from `first` on go to a script, so the program's own page says nothing about them.
    pub(super) fn passed_on(&mut self, first: usize) {
        for word in first..self.terms.len() {
            self.add(word, Gloss::built_in(Kind::Operand, "An argument for the code that is run."));
        }
    }

    pub(super) fn code(&mut self, term: &Term, role: &str, depth: usize) {
        let spelled = term.word.literal().and_then(|text| spell::value(role, text));
        let meaning = spelled.unwrap_or_else(|| ROLES.get(role).unwrap_or_default().into());
        self.line.add_term(term, depth, Gloss::built_in(Kind::Code, meaning));
        if role == "shell" {
            let named =
                Shell::from_program(&self.name).filter(|shell| !matches!(shell, Shell::PowerShell | Shell::Cmd));
            let is_same_shell = self.name == "eval" || self.name == "trap";
            self.line.quoted_script(
                term,
                named.unwrap_or(if is_same_shell { self.line.shell } else { Shell::Bash }),
                depth + 1,
            );
        }
    }

    /// A word that starts with a dash and yet is no flag of the page: `kill -9`, `chmod -x`, `seq -5 5`, `echo ---`.
    pub(super) fn is_dashed_operand(&self, text: &str) -> bool {
        let Some(rest) = text.strip_prefix('-').filter(|rest| !rest.is_empty()) else { return false };
        let is_number = rest.chars().all(|c| c.is_ascii_digit());
        match self.program() {
            "kill" | "pkill" | "killall" => {
                is_number || (rest.starts_with(char::is_uppercase) && spell::signal(rest).is_some())
            }
            "chmod" => spell::mode(text).is_some(),
            "seq" | "expr" | "test" | "return" => is_number,
            "echo" => !rest.chars().all(|c| "neE".contains(c)),
            _ => false,
        }
    }

    /// A word with a meaning of its own, which takes no role from the operands after it.
    fn fixed_word(&self, term: &Term, key: &str) -> Option<Gloss> {
        let text = term.word.known.as_str();
        if let Some(signal) = text.strip_prefix('-').filter(|_| is_among("kill pkill killall", self.program())) {
            let is_first = self.terms.get(1).is_some_and(|first| first.word.span == term.word.span);
            return match spell::signal(signal) {
                Some(meaning) if is_first || self.program() != "kill" => Some(Gloss::built_in(Kind::Flag, meaning)),
                _ if signal == "1" => Some(Gloss::built_in(Kind::Operand, "Every process that you may signal.")),
                _ if is_first => Some(Gloss::built_in(Kind::Flag, "The number of the signal to send.")),
                _ => Some(Gloss::built_in(Kind::Operand, "The ID of a process group.")),
            };
        }
        if key == "sed" && term.word.literal() == Some("") {
            return Some(Gloss::built_in(
                Kind::Operand,
                "An empty backup suffix, as BSD sed needs after `-i`. GNU sed takes it for the script.",
            ));
        }
        let setting = text.find('=').filter(|&at| at > 0 && key == "setting").map(|at| &text[..=at]);
        if let Some(passage) = setting.zip(self.page.as_ref()).and_then(|(name, page)| page.setting(name)) {
            return Some(Gloss::manual(Kind::Operand, passage));
        }
        let name = setting
            .or(term.word.literal())
            .filter(|name| (*name == "-" || !name.starts_with('-')) && self.program() != "ps")?;
        let item = self.descriptions.iter().rev().flatten().find_map(|description| description.item(name))?;
        Some(Gloss::built_in(
            if name.starts_with(char::is_alphabetic) || name == "-" { Kind::Operand } else { Kind::Operator },
            item.meaning,
        ))
    }

    fn plain_operand(&self, term: &Term, role: &Role) -> Gloss {
        let written = self.line.text(&term.word.span);
        let (key, mut gloss) = match role {
            Role::Described(key) => (*key, Gloss::built_in(Kind::Operand, ROLES.get(key).unwrap_or_default())),
            Role::Named(name) => {
                ("", Gloss::manual(Kind::Operand, &format!("What the manual calls {}.", quoted(name))))
            }
            Role::Unknown if self.name.is_empty() => {
                ("", Gloss::built_in(Kind::Operand, "An argument for the program."))
            }
            Role::Unknown => ("", Gloss::built_in(Kind::Operand, format!("An argument for {}.", quoted(&self.name)))),
        };
        if let Some(spelled) = term.word.literal().and_then(|text| spell::value(key, text)) {
            gloss.meaning = spelled;
        } else if term.word.known == "{}" && self.depth > 1 {
            gloss.meaning = brief::followed_by(gloss.meaning, "`{}` stands for each name that is found or read.");
        } else if let Some(place) = PLACES.get(written).filter(|_| !is_among(NOT_PATHS, key)) {
            gloss.meaning = brief::followed_by(gloss.meaning, place);
        }
        gloss
    }
}

fn assigned_name(text: &str) -> Option<&str> {
    let (name, _) = text.split_once('=')?;
    (!name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')).then_some(name)
}
