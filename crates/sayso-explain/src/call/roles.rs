//! Gives each operand its role, from the built-in description or else from the page's synopsis.

use sayso_manual::{Argument, Meaning};

use super::{Call, synopsis};
use crate::table::is_among;

pub enum Role {
    /// A key of `data/roles.txt`.
    Described(&'static str),
    /// A placeholder of the synopsis.
    Named(String),
    Unknown,
}

#[derive(Default)]
pub struct Roles {
    /// A name that ends in `...` takes every operand that the others leave.
    names: Vec<String>,
    described: Option<&'static str>,
    operands: usize,
    taken: usize,
}

impl Roles {
    pub fn peek(&self) -> Role {
        let repeated = self.names.iter().position(|name| name.ends_with("..."));
        let position = match repeated {
            Some(repeated) if self.taken > repeated => {
                self.names.len().saturating_sub(self.operands.saturating_sub(self.taken).max(1)).max(repeated)
            }
            _ => self.taken,
        };
        let role = match self.described {
            Some(roles) => roles.split(' ').nth(position).map(|name| Role::Described(name.trim_end_matches("..."))),
            None => self.names.get(position).map(|name| Role::Named(name.trim_end_matches("...").into())),
        };
        role.unwrap_or(Role::Unknown)
    }

    pub fn advance(&mut self) {
        self.taken += 1;
    }
}

impl Call<'_, '_> {
    /// `rest` starts at the first operand.
    pub(super) fn roles(&self, arguments: &[Argument], rest: &[Argument]) -> Roles {
        let flags: Vec<_> = arguments
            .iter()
            .filter_map(|argument| match &argument.meaning {
                Meaning::Flag { name, .. } => Some(name.as_str()),
                _ => None,
            })
            .collect();
        // After a script's name, flags are the script's: `python run.py -c x`.
        let leading = flags.len() - rest.iter().filter(|next| matches!(next.meaning, Meaning::Flag { .. })).count();
        let flags = if self.runs_operands() { &flags[..leading] } else { &flags[..] };
        let described = self.description().and_then(|description| description.roles(flags));
        let names = match (described, self.page.as_ref().filter(|_| self.is_own_page)) {
            (Some(roles), _) => roles.split(' ').map(String::from).collect(),
            (None, Some(page)) => synopsis::operands(&page.synopsis, &self.name),
            (None, None) => Vec::new(),
        };
        let operands = rest.iter().filter(|next| matches!(next.meaning, Meaning::Operand | Meaning::Unsure)).count();
        Roles { names, described, operands, taken: 0 }
    }

    pub(super) fn has_role(&self, role: &str) -> bool {
        self.description().and_then(|description| description.roles(&[])).is_some_and(|roles| is_among(roles, role))
    }

    pub(super) fn runs_operands(&self) -> bool {
        ["command", "line", "script"].iter().any(|role| self.has_role(role))
    }
}
