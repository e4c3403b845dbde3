//! The settings file. Edits splice its text, so that comments, order and line ends stay as the user left them.

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml_edit::Document;

use super::{Definition, Settings, plain_text};
use crate::{Error, Result, lock_folder, read_user_file, replace_file};

pub struct SettingsFile {
    path: PathBuf,
    text: String,
}

struct Entry {
    key: String,
    /// Absent for a table, an array or the like.
    value: Option<String>,
    key_start: usize,
    value_span: Range<usize>,
}

impl SettingsFile {
    /// A missing file reads as an empty one.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), text: read_user_file(path)? })
    }

    /// Reads, changes and replaces the file while other sayso processes wait. A result that does not load is not saved.
    pub fn update(path: &Path, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let _lock = lock_folder(path.parent().unwrap_or(Path::new(".")))?;
        let mut file = Self::read(path)?;
        change(&mut file)?;
        file.settings()?;
        replace_file(path, file.text.as_bytes())
    }

    pub fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        for entry in self.entries()? {
            let applied = match &entry.value {
                Some(text) => settings.set(&entry.key, text),
                None => Definition::find(&entry.key)
                    .and_then(|_| Err(Error::usage(format!("`{}` must be a single value", entry.key)))),
            };
            applied.map_err(|error| self.damaged(entry.key_start, &error.message))?;
        }
        Ok(settings)
    }

    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        let definition = Definition::find(key)?;
        let mut parsed = Settings::default();
        parsed.set(key, text)?;
        let value = (definition.get)(&parsed).to_string();
        if let Some(entry) = self.find(key)? {
            self.text.replace_range(entry.value_span, &value);
            return Ok(());
        }
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push_str(line_end);
        }
        self.text.push_str(&format!("{} = {value}{line_end}", definition.key));
        Ok(())
    }

    /// Also removes a key that is no setting, since that is how a misspelt one is mended.
    pub fn unset(&mut self, key: &str) -> Result<()> {
        let Some(entry) = self.find(key)? else {
            return Definition::find(key).map(drop);
        };
        let rest = &self.text[entry.value_span.end..];
        let comment_or_next_line =
            rest.find(['#', '\n']).map_or(rest.len(), |at| at + usize::from(rest[at..].starts_with('\n')));
        self.text.replace_range(entry.key_start..entry.value_span.end + comment_or_next_line, "");
        Ok(())
    }

    fn find(&self, key: &str) -> Result<Option<Entry>> {
        let same = |other: &str| other.replace('-', "_").eq_ignore_ascii_case(&key.replace('-', "_"));
        Ok(self.entries()?.into_iter().rfind(|entry| same(&entry.key)))
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        let document = Document::parse(self.text.as_str())
            .map_err(|error| self.damaged(error.span().map_or(0, |span| span.start), error.message()))?;
        let entry = |(key, item): (&str, &toml_edit::Item)| Entry {
            key: key.to_owned(),
            value: item.as_value().and_then(plain_text),
            key_start: document.key(key).and_then(|key| key.span()).map_or(0, |span| span.start),
            value_span: item.span().unwrap_or_default(),
        };
        Ok(document.iter().map(entry).collect())
    }

    fn damaged(&self, offset: usize, problem: &str) -> Error {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Error::failed(format!("cannot use `{}`: line {line}: {problem}", self.path.display()))
            .hint("mend that line with `sayso config edit`")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Mode;

    fn file(text: &str) -> SettingsFile {
        SettingsFile { path: "config.toml".into(), text: text.into() }
    }

    #[test]
    fn a_file_saved_on_windows_reads_like_a_clean_one_and_stays_as_saved() {
        let mut saved = file("\u{feff}Mode = \"ASK\" # careful\r\n\r\n# mine\r\nidle-seconds = 5\r\n");
        let expected = Settings { mode: Mode::Ask, idle_seconds: 5, ..Settings::default() };
        assert_eq!(saved.settings().unwrap(), expected);
        saved.set("mode", "plan").unwrap();
        saved.unset("idle_seconds").unwrap();
        saved.set("plain", "yes").unwrap();
        assert_eq!(saved.text, "\u{feff}Mode = \"plan\" # careful\r\n\r\n# mine\r\nplain = true\r\n");
        saved.unset("mode").unwrap();
        assert_eq!(saved.text, "\u{feff}# careful\r\n\r\n# mine\r\nplain = true\r\n");
    }

    #[test]
    fn each_kind_of_damage_names_its_line() {
        for damage in ["mode = ask", "mdoe = 'ask'", "mode = 'sometimes'", "threads = [1]", "[local]", "plain = true"] {
            let error = file(&format!("# mine\nplain = true\n{damage}\n")).settings().unwrap_err();
            assert!(error.message.contains("line 3:"), "{damage}: {error}");
        }
    }

    #[test]
    fn any_text_survives_as_a_value() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet: Vec<char> = "a\"'\\#=[]\n\r\t\u{1b}é中".chars().collect();
        let mut saved = file("model = 'x' # mine\nplain = true");
        for _ in 0..500 {
            let middle: String = (0..random.usize(0..8)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            let value = format!("<{middle}>");
            saved.set("model", &value).unwrap();
            assert_eq!(saved.settings().unwrap(), Settings { model: Some(value), plain: true, ..Settings::default() });
        }
    }
}
