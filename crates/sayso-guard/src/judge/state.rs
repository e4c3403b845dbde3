//! What the shell would remember between commands: variables, the folder, arguments and functions.

use std::collections::BTreeMap;
use std::rc::Rc;

use sayso_core::Level;

use super::Judge;
use crate::syntax::{Node, Span, is_name};
use crate::targets::variables;
use crate::value::{Taint, Value};

#[derive(Clone, Default)]
pub struct State {
    /// Every value that each variable may have.
    pub variables: BTreeMap<String, Vec<Value>>,
    /// `$0` and on, where they are known.
    pub arguments: Option<Rc<[Value]>>,
    /// The folders where the shell still is if a `cd` has just failed.
    pub unmoved: Vec<Value>,
    pub functions: Vec<(String, Rc<Node>)>,
}

impl State {
    pub fn set(&mut self, name: &str, values: Vec<Value>) {
        self.variables.insert(name.into(), values);
    }

    /// The cost of copying it.
    pub fn weight(&self) -> usize {
        (self.functions.len() + self.unmoved.len()) * 20
            + self.variables.values().flatten().map(|value| 20 + value.text.len()).sum::<usize>()
    }
}

impl Judge<'_> {
    /// The value of a variable that no command has set.
    pub(super) fn inherited(&self, name: &str) -> Value {
        match name {
            "HOME" => Value::new(&self.home),
            "USER" | "LOGNAME" => Value::new(Value::new(&self.home).file_name()),
            "IFS" => Value::new(" \t\n"),
            "_" | "REPLY" | "MAPFILE" | "BASH_REMATCH" => Value::unknown(Taint::ARBITRARY),
            _ if variables::is_secret(name) => Value::unknown(Taint::CREDENTIAL),
            _ => Value::unknown(Taint::default()),
        }
    }

    /// Keeps the values from `before` possible, after commands that may not have run.
    pub(super) fn merge(&mut self, mut before: State) {
        let mut variables = std::mem::take(&mut self.state.variables);
        for (name, values) in &mut variables {
            let earlier = before.variables.remove(name).unwrap_or_else(|| vec![self.inherited(name)]);
            if *values != earlier && self.spend(values.len() * earlier.len()) {
                let others: Vec<_> = earlier.into_iter().filter(|value| !values.contains(value)).collect();
                values.extend(others);
            }
        }
        self.state.variables = variables;
        before.unmoved.retain(|folder| !self.state.unmoved.contains(folder));
        self.state.unmoved.append(&mut before.unmoved);
    }

    /// `exported` means that programs receive it.
    pub(super) fn assign(&mut self, name: &str, mut values: Vec<Value>, exported: bool, span: &Span) {
        let is_harmless = variables::disables_pager(name, &Value::join(&values, " ").text);
        if !is_name(name) {
            self.hazard(Level::Change, "sets a variable whose name is worked out as it runs", span);
        } else if !is_harmless && (variables::steers_programs(name) || (exported && !variables::is_cosmetic(name))) {
            self.hazard(Level::Change, format!("sets `{name}`, which can change what programs do"), span);
        }
        for value in &mut values {
            self.compare(value);
            value.span = 0..0;
        }
        // Setting `PWD` does not move the shell.
        if name == "PWD" {
            values.extend(self.state.variables.remove(name).unwrap_or_default());
        }
        values.dedup();
        if values.is_empty() {
            values.push(Value::default());
        }
        self.state.set(name, values);
    }

    /// Wherever the shell expects a number or a variable's name, it runs substitutions in a subscript, even quoted.
    pub(super) fn compare(&mut self, value: &Value) {
        if !self.has_lists()
            && value
                .text
                .split_once('[')
                .is_some_and(|(_, subscript)| subscript.contains("$(") || subscript.contains('`'))
        {
            self.hazard(Level::Danger, "hides a command in an array subscript", &value.span);
        }
    }

    pub(super) fn calculate(&mut self, expression: &Value) {
        self.compare(expression);
        self.report.access.starts_others |= expression.taint.has(Taint::ARBITRARY);
        if ["=", "++", "--"].iter().any(|operator| expression.text.contains(operator)) {
            for name in expression.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|n| is_name(n)) {
                let mut values = self.state.variables.remove(name).unwrap_or_default();
                self.spend(values.len() * 20);
                values.push(Value::unknown(Taint::default()));
                self.assign(name, values, false, &expression.span);
            }
        }
    }
}
