//! File modes, octal and symbolic.

use crate::brief::list;

const CLASSES: [(char, &str); 4] = [('u', "the owner"), ('g', "the group"), ('o', "others"), ('a', "everyone")];
const RIGHTS: [(char, &str); 9] = [
    ('r', "read"),
    ('w', "write"),
    ('x', "execute"),
    ('X', "execute (only on folders and what is executable already)"),
    ('s', "set-ID"),
    ('t', "sticky"),
    ('u', "the owner's"),
    ('g', "the group's"),
    ('o', "others'"),
];

pub fn mode(text: &str) -> Option<String> {
    let mut sentence = octal(text).or_else(|| symbolic(text))?;
    sentence.get_mut(..1)?.make_ascii_uppercase();
    Some(sentence + ".")
}

pub fn bits(text: &str) -> Option<u32> {
    u32::from_str_radix(text, 8).ok().filter(|&bits| bits <= 0o7777 && !text.starts_with('+'))
}

fn named(bits: u32, names: [&'static str; 3]) -> Vec<&'static str> {
    names.into_iter().zip([4, 2, 1]).filter(|(_, bit)| bits & bit != 0).map(|(name, _)| name).collect()
}

fn rights(bits: u32) -> Vec<&'static str> {
    named(bits, ["read", "write", "execute"])
}

fn special(bits: u32) -> Vec<&'static str> {
    named(bits >> 9, ["set-user-ID", "set-group-ID", "sticky"])
}

pub fn octal(text: &str) -> Option<String> {
    let bits = bits(text)?;
    let classes = [(bits >> 6 & 7, "the owner"), (bits >> 3 & 7, "the group"), (bits & 7, "others")];
    let clause = |alike: &[(u32, &str)]| {
        let names: Vec<_> = alike.iter().map(|(_, name)| *name).collect();
        let who = if alike.len() == 3 { "everyone".into() } else { list(&names, "and") };
        let what = if alike[0].0 == 0 { "do nothing".into() } else { list(&rights(alike[0].0), "and") };
        format!("{who} may {what}")
    };
    let mut clauses: Vec<_> = classes.chunk_by(|left, right| left.0 == right.0).map(clause).collect();
    clauses.extend(special(bits).iter().map(|name| format!("the {name} bit is set")));
    Some(clauses.join("; "))
}

/// Only the bits that are set, as `find -perm` tests them.
pub fn set_bits(text: &str, joint: &str) -> Option<String> {
    let mut found = Vec::new();
    if let Some(bits) = bits(text) {
        found.extend(special(bits).iter().map(|name| format!("the {name} bit")));
        for (shift, (_, who)) in [6, 3, 0].into_iter().zip(CLASSES).filter(|(shift, _)| bits >> shift & 7 != 0) {
            found.push(format!("{} permission for {who}", list(&rights(bits >> shift), joint)));
        }
    } else {
        for clause in text.split(',') {
            let (who, what) = clause.split_once(['=', '+'])?;
            found.push(format!("{} permission for {}", letters(what, &RIGHTS, joint)?, classes(who, joint)?));
        }
    }
    (!found.is_empty()).then(|| list(&found, joint))
}

fn letters(text: &str, names: &[(char, &'static str)], joint: &str) -> Option<String> {
    let name = |letter| names.iter().find(|(listed, _)| *listed == letter).map(|(_, name)| *name);
    Some(list(&text.chars().map(name).collect::<Option<Vec<_>>>()?, joint))
}

fn classes(text: &str, joint: &str) -> Option<String> {
    letters(if text.is_empty() { "a" } else { text }, &CLASSES, joint)
}

fn symbolic(text: &str) -> Option<String> {
    const SIGNS: [char; 3] = ['+', '-', '='];
    let mut steps = Vec::new();
    for clause in text.split(',') {
        let (who, actions) = clause.split_at(clause.find(SIGNS)?);
        let limit = if who.is_empty() { ", as far as the umask allows" } else { "" };
        let who = classes(who, "and")?;
        for (sign, what) in actions.matches(SIGNS).zip(actions.split(SIGNS).skip(1)) {
            steps.push(match (sign, letters(what, &RIGHTS, "and")?.as_str()) {
                ("=", "") => format!("takes every permission from {who}"),
                (_, "") => return None,
                (_, "sticky") => format!("{} the sticky bit", if sign == "-" { "clears" } else { "sets" }),
                ("+", what) => format!("gives {who} {what} permission{limit}"),
                ("-", what) => format!("takes {what} permission from {who}{limit}"),
                (_, what) => format!("leaves {who} with exactly {what} permission{limit}"),
            });
        }
    }
    Some(steps.join("; "))
}
