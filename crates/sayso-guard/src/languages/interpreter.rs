//! Signs of harm in a one-liner for Python, Node, Perl, Ruby, PHP or MongoDB. Finding none proves nothing, so it is
//! never `read`.

use sayso_core::Level;

use super::{Effect, split_closed};
use crate::rules::Role;
use crate::targets::listed;

const DELETES: &str =
    "rmtree rmSync rmdirSync unlink* remove_tree removedirs rm_rf rm_r remove_dir rimraf remove_entry*";
/// Ways to name the home folder.
const HOMES: &str = "home homedir HOME";
const WIPES: &str = "rmtree rmSync remove_tree rm_rf rm_r";
const DROPS: &str = "dropDatabase dropUser dropAllUsers dropIndex* dropCollection drop_all drop_database deleteMany deleteOne \
    delete_many findOneAndDelete shutdownServer destroy_all delete_all flushall flushdb";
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
    if has(DROPS) || [".drop()", "{drop:", "{ drop:", ".all().delete()"].iter().any(|call| code.contains(call)) {
        effects.push(Effect::Reason(Level::Danger, "deletes data from a database"));
    }
    let strings = strings(code);
    // Lists have a `remove` too.
    let removes = has("remove") && has("os db fs fse FileUtils");
    if has(DELETES) || removes || ["File.delete", ".rm(", "FileUtils.rm"].iter().any(|call| code.contains(call)) {
        effects.push(Effect::Reason(Level::Danger, "deletes files from code"));
        let paths = strings.iter().filter(|text| text.starts_with('/'));
        effects.extend(paths.map(|&path| Effect::Changes(Role::Wipes, path.into())));
        // With no other path in the code, the home folder itself is what goes.
        let mut paths = strings.iter().filter(|text| !listed("fs os node:* HOME ~ ~/", text));
        if has(WIPES) && (has(HOMES) || code.contains('~')) && paths.next().is_none() {
            effects.push(Effect::Reason(Level::Blocked, "deletes a home folder"));
        }
    }
    if has("write* syswrite file_put_contents truncate") || strings.iter().any(|text| listed("w wb w+ r+b >", text)) {
        let paths = strings.iter().map(|text| text.trim_start_matches('>')).filter(|text| text.starts_with("/dev/"));
        effects.extend(paths.map(|path| Effect::Changes(Role::Writes, path.into())));
    }
    if has("fork") && has("while loop") && !has("wait* exit _exit") {
        effects.push(Effect::Reason(Level::Danger, "may start copies of itself without end"));
    }
    let backticked = code.split('`').skip(1).step_by(2).filter(|text| !text.contains("${"));
    effects.extend(backticked.filter(|text| text.contains(" -")).map(|text| Effect::Runs(text.into())));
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
