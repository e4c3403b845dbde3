//! What an answer may draw on: the files of this folder that a question names, and the manuals of the programs.

use std::io::Read;
use std::path::Path;

use sayso_core::{Attachment, Site};
use sayso_guard::is_secret_path;
use sayso_manual::Manual;

use crate::find_program;

const MAX_FILES: usize = 4;
/// Of a file's start.
const MAX_FILE_BYTES: u64 = 256 << 10;
const MANUAL_BYTES: usize = 900;
/// A name may hold spaces.
const MAX_NAME_WORDS: usize = 4;
const MAX_QUESTION_WORDS: usize = 200;

/// Each with its name, as the user is told it.
pub fn sources_for(question: &str, site: &Site, manual: &Manual) -> Vec<(String, Attachment)> {
    let words: Vec<&str> = question.split_whitespace().take(MAX_QUESTION_WORDS).collect();
    let mut sources: Vec<(String, Attachment)> = Vec::new();
    for name in (1..=MAX_NAME_WORDS).flat_map(|length| words.windows(length)).map(|words| words.join(" ")) {
        let name = name.trim_matches(|character: char| "'\"`?!,;:()".contains(character)).trim_end_matches('.');
        let name = name.strip_suffix("'s").unwrap_or(name);
        if sources.len() < MAX_FILES && sources.iter().all(|(known, _)| known != name) {
            sources.extend(read(&site.folder, name).map(|text| (name.to_owned(), text)));
        }
    }
    let passages = sayso_explain::passages(question, manual, &|name| find_program(name).is_some(), MANUAL_BYTES);
    sources.extend(
        passages.into_iter().map(|(page, text)| (format!("the manual of {page}"), Attachment::from_text(&text))),
    );
    sources
}

/// Nothing for what lies outside the folder, holds secrets, or is no text.
fn read(folder: &Path, name: &str) -> Option<Attachment> {
    let (path, folder) = (folder.join(name), folder.canonicalize().ok()?);
    let real = path.canonicalize().ok().filter(|real| real.starts_with(&folder) && real.is_file())?;
    let mut file = (!is_secret_path(&path) && !is_secret_path(&real)).then(|| std::fs::File::open(real).ok())??;
    let mut bytes = Vec::new();
    file.by_ref().take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok().filter(|_| !bytes.contains(&0))?;
    let mut text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n");
    if bytes.len() as u64 == MAX_FILE_BYTES {
        text.truncate(text.rfind('\n').unwrap_or(text.len()));
        text += "\n[... the file goes on ...]";
    }
    Some(Attachment::from_text(&text))
}
