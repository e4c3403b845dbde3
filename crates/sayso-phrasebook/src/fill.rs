//! Fills a command's slots, quoting each value for the place where it stands.

use std::path::Path;

use sayso_core::Shell;

use crate::selection::{self, Condition};
use crate::sentence::Sentence;
use crate::values::{Nature, Value};
use crate::{derived, quote};

pub type Slots<'a> = Vec<(&'a str, Value)>;

#[derive(Clone, Copy)]
pub struct Filler<'s, 'a> {
    pub sentence: &'s Sentence<'a>,
    pub shell: Shell,
    pub looks: bool,
    pub slots: &'s [(&'a str, Value)],
    pub options: &'s [&'a str],
    pub conditions: &'s [Condition<'a>],
    /// Which names in braces are slots. Other braces belong to `awk`, `jq` or `find`.
    pub is_slot: &'s dyn Fn(&str) -> bool,
}

impl Filler<'_, '_> {
    /// `None` when the template needs a value or a form that this request does not give.
    pub fn fill(&self, template: &str) -> Option<String> {
        let template = self.choose(template);
        if !self.looks && derived::is_taken(self, &template) {
            return None;
        }
        let escape = if self.shell == Shell::PowerShell { '`' } else { '\\' };
        // What stands in single quotes is gathered and quoted as a whole, since the shells differ on backslashes there.
        let (mut command, mut single, mut in_double) = (String::new(), None::<String>, false);
        let mut rest = template.as_str();
        while let Some(character) = rest.chars().next() {
            if let Some((slot, form, default, after)) = self.slot_at(rest) {
                let value = self.slots.iter().find(|(name, _)| *name == slot).map(|(_, value)| value);
                match (value, &mut single) {
                    (None, _) if slot == "sudo" => command += if self.sentence.place.is_root { "" } else { "sudo " },
                    (None, _) if slot == "files" && !self.conditions.is_empty() => {
                        command += &selection::write(self, form, after)?
                    }
                    (None, quoted) => *quoted.as_mut().unwrap_or(&mut command) += default?,
                    (Some(value), Some(quoted)) => *quoted += &self.inside_program(value, form)?,
                    (Some(value), None) if in_double => {
                        command += &quote::within_double(&self.formed(value, form)?.join(" "), self.shell)
                    }
                    (Some(value), None) => command += &self.words(value, form, &command)?,
                }
                rest = after;
                continue;
            }
            rest = &rest[character.len_utf8()..];
            match (character, &mut single) {
                ('\'', Some(quoted)) => command += &quote::single(&std::mem::take(quoted), self.shell),
                (_, Some(quoted)) => quoted.push(character),
                ('\'', None) if !in_double => {}
                (_, None) if character == escape => {
                    let escaped = rest.chars().next()?;
                    command.extend([character, escaped]);
                    rest = &rest[escaped.len_utf8()..];
                }
                (_, None) => {
                    in_double ^= character == '"';
                    command.push(character);
                }
            }
            if character == '\'' && !in_double {
                single = single.is_none().then(String::new);
            }
        }
        single.is_none().then(|| command.trim().to_owned())
    }

    /// Settles each `{name?then}` and `{name?then::else}`.
    fn choose(&self, template: &str) -> String {
        let (mut chosen, mut rest) = (String::new(), template);
        while let Some((before, inside)) = rest.split_once('{') {
            chosen += before;
            let (name, after) = split_name(inside);
            let (test, after) = after.strip_prefix('.').map_or(("", after), split_name);
            let Some((body, after)) = after.strip_prefix('?').filter(|_| !name.is_empty()).and_then(until_closed)
            else {
                chosen.push('{');
                rest = inside;
                continue;
            };
            // "Which of the files is the largest" asks for one.
            let is_plural = name == "plural"
                && self.conditions.iter().any(|it| {
                    it.is_plural(self.sentence)
                        && !(self.sentence.clause_start(it.start)..self.sentence.tokens.len())
                            .any(|at| self.sentence.is(at, "'is|'was|'one"))
                });
            let is_given = is_plural
                || (name == "files" && !self.conditions.is_empty())
                || self.options.contains(&name)
                || self.slots.iter().any(|(slot, value)| {
                    *slot == name
                        && (test.is_empty()
                            || value.items.iter().any(|item| {
                                self.passes(value, test, item) == Some(true)
                                    || value.forms.iter().any(|(form, _)| *form == test)
                            }))
                });
            let (then, otherwise) = branches(body);
            chosen += &self.choose(if is_given { then } else { otherwise });
            rest = after;
        }
        chosen + rest
    }

    /// The name, form and default of a `{name.form=default}` at the start of `text`, and what follows it.
    pub fn slot_at<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str, Option<&'t str>, &'t str)> {
        let (inside, after) = text.strip_prefix('{')?.split_once('}')?;
        let (path, default) = inside.split_once('=').map_or((inside, None), |(path, default)| (path, Some(default)));
        let (name, form) = path.split_once('.').unwrap_or((path, ""));
        (name == "sudo" || (self.is_slot)(name)).then_some((name, form, default, after))
    }

    fn words(&self, value: &Value, form: &str, before: &str) -> Option<String> {
        let is_guarded = !before.ends_with(' ')
            || before.split_whitespace().next_back().is_some_and(|word| ["-e", "--", "-m", r"'%s\n'"].contains(&word));
        let word = |text: &String| match value.nature {
            Nature::Path if before.ends_with(' ') && !["sep", "name"].contains(&form) => {
                Some(quote::path(text, self.shell))
            }
            // A program would take the user's text for an option.
            Nature::Text if text.starts_with('-') && !is_guarded && self.shell != Shell::PowerShell => None,
            // Beside an operator, PowerShell would take a bare word for a command.
            Nature::Text | Nature::Path if self.shell == Shell::PowerShell => Some(quote::single(text, self.shell)),
            _ => Some(quote::word(text, self.shell)),
        };
        let words = self.formed(value, form)?.iter().map(word).collect::<Option<Vec<_>>>()?;
        Some(words.join(if self.shell == Shell::PowerShell && before.ends_with("Path ") { ", " } else { " " }))
    }

    /// The user's text enters a program only in a form that says how to escape it.
    fn inside_program(&self, value: &Value, form: &str) -> Option<String> {
        let last = form.rsplit('.').next().unwrap_or_default();
        let is_escaped = quote::within(last, "").is_some();
        let is_made = last != "name" && value.forms.iter().any(|(name, _)| *name == last);
        let is_safe = is_escaped || is_made || (value.nature == Nature::Inert && form.is_empty());
        self.formed(value, form).filter(|_| is_safe).map(|items| items.join(" "))
    }

    /// Forms chain, as in `{path.name.glob}`.
    pub fn formed(&self, value: &Value, forms: &str) -> Option<Vec<String>> {
        let apply = |text: String, form: &str| {
            let path = Path::new(&text);
            let part = |part: Option<&std::ffi::OsStr>| Some(part?.to_string_lossy().into_owned());
            match (value.forms.iter().find(|(name, _)| *name == form), form, value.nature) {
                (Some((_, made)), ..) => Some(made.clone()),
                (_, "", _) => Some(text),
                (_, "name", Nature::Path) => part(path.file_name()),
                (_, "stem", Nature::Path) => {
                    Some(part(Some(path.with_extension("").as_os_str()))?.trim_end_matches(".tar").to_owned())
                }
                (_, "parent", Nature::Path) => part(path.parent().map(Path::as_os_str))
                    .map(|parent| if parent.is_empty() { ".".into() } else { parent }),
                _ => match self.passes(value, form, &text) {
                    Some(passes) => passes.then_some(text),
                    None => quote::within(form, &text),
                },
            }
        };
        value.items.iter().map(|item| forms.split('.').try_fold(item.clone(), apply)).collect()
    }

    /// Whether one item of a value meets a test. `None` when `test` names none.
    fn passes(&self, value: &Value, test: &str, text: &str) -> Option<bool> {
        let (path, located) = (Path::new(text), || self.sentence.ground.locate(text));
        let has_noun = |noun| value.forms.iter().any(|(form, _)| *form == noun);
        let is_said_folder = has_noun("folder-noun") || text.ends_with('/');
        Some(match test {
            // No command should remove or move `.`, `..`, `/` or the home folder.
            "below" => path.file_name().is_some() && path != self.sentence.place.home,
            // "Delete the logs" may mean the files and not the folder.
            "sure" => !has_noun("kind-word"),
            "input" => true,
            "symbol" => {
                text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
                    && text.chars().skip(1).any(|c| c == '_' || c.is_uppercase())
            }
            "row" => text.contains([',', ';', '\t']) && !text.contains('='),
            "one" => value.items.len() == 1,
            "plain" => !text.contains('/'),
            "nested" => text.contains('/'),
            "folder" => located().symlink_metadata().is_ok_and(|found| found.is_dir()),
            "file" => located().is_file(),
            "link" => located().is_symlink(),
            "missing" => !self.sentence.ground.exists(text),
            "asfolder" => is_said_folder,
            "asfile" => !is_said_folder && (has_noun("file-noun") || path.extension().is_some()),
            "spelled" => !is_said_folder && (has_noun("file-noun") || text.contains(['.', '/'])),
            _ => return None,
        })
    }
}

pub fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '-').unwrap_or(text.len()))
}

/// Splits at the first `::` that is in no inner braces.
fn branches(body: &str) -> (&str, &str) {
    let is_outer = |&(at, _): &(usize, &str)| body[..at].matches('{').count() == body[..at].matches('}').count();
    body.match_indices("::").find(is_outer).map_or((body, ""), |(at, _)| (&body[..at], &body[at + 2..]))
}

/// What lies before and after the brace that closes one already open.
fn until_closed(text: &str) -> Option<(&str, &str)> {
    let mut depth = 1;
    let end = text.find(|character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        depth == 0
    })?;
    Some((&text[..end], &text[end + 1..]))
}
