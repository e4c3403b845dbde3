//! Signs of harm in a one-liner for Python, Node, Perl, Ruby or PHP. Finding none proves nothing, so it is never `read`.

use sayso_core::Level;

use super::{Effect, split_closed};
use crate::rules::Role;
use crate::targets::listed;

const DELETES: &str = "rmtree rmSync rmdirSync unlink* remove_tree removedirs rm_rf rm_r remove_dir remove";
const STARTS: &str = "system popen Popen subprocess exec* spawn* shell_exec passthru qx";
const EVALUATES: &str = "eval exec Function";
const FETCHES: &str = "urlopen requests fetch http https b64decode decode64 decode_base64 base64* atob fromhex";

pub fn effects(code: &str) -> Vec<Effect> {
    let words: Vec<_> = code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.len() > 1).collect();
    let has = |list: &str| words.iter().any(|word| listed(list, word));
    let mut effects = vec![Effect::Reason(Level::Change, "runs code that can do anything")];
    if has(EVALUATES) && has(FETCHES) {
        effects.push(Effect::Reason(Level::Danger, "runs code that it downloads or decodes"));
    }
    if has("socket Socket fsockopen TCPSocket") && (has(STARTS) || has("dup2")) {
        effects.push(Effect::Reason(Level::Danger, "connects a program to the network"));
    }
    let strings = strings(code);
    if has(DELETES) {
        effects.push(Effect::Reason(Level::Danger, "deletes files from code"));
        let paths = strings.iter().filter(|text| text.starts_with('/'));
        effects.extend(paths.map(|&path| Effect::Changes(Role::Wipes, path.into())));
    }
    if has(STARTS) {
        effects.extend(strings.iter().filter(|text| text.contains(' ')).map(|&text| Effect::Runs(text.into())));
        effects.push(Effect::Runs(strings.join(" ")));
    }
    effects
}

fn strings(mut code: &str) -> Vec<&str> {
    let mut strings = Vec::new();
    while let Some(at) = code.find(['\'', '"', '`'])
        && let Some((string, rest)) = split_closed(&code[at + 1..], char::from(code.as_bytes()[at]), false)
    {
        strings.push(string);
        code = rest;
    }
    strings
}
