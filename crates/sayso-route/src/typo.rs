//! Finds the well-known program that a mistyped first word was meant to be.

use crate::lexicon::Class;

/// The keys of the Russian layout, and what they type in the US one.
const CYRILLIC_KEYS: &str = "йцукенгшщзфывапролдячсмить";
const LATIN_KEYS: &str = "qwertyuiopasdfghjklzxcvbnm";

/// The classes of all the programs that are one slip away from `word`.
pub fn meant(word: &str) -> Class {
    Class::PROGRAM
        .words()
        .filter(|(name, _)| is_slip_for(word, name))
        .fold(Class::NONE, |all, (_, class)| Class::union(&[all, class]))
}

/// Whether `word` is a program's name typed with the keyboard left in the Russian layout.
pub fn is_in_wrong_layout(word: &str) -> bool {
    let latin = |c| CYRILLIC_KEYS.chars().zip(LATIN_KEYS.chars()).find(|keys| keys.0 == c).map(|keys| keys.1);
    let name: Option<String> = word.chars().map(latin).collect();
    name.is_some_and(|name| Class::of(&name).is(Class::PROGRAM))
}

/// Two letters swapped, or one changed, added or dropped. Nearly anything is one letter from a name of two, so for
/// those only a swap counts.
pub fn is_slip_for(typed: &str, name: &str) -> bool {
    let (typed, name) = (typed.as_bytes(), name.as_bytes());
    let same = typed.iter().zip(name).take_while(|(a, b)| a == b).count();
    match (&typed[same..], &name[same..]) {
        ([a, b, typed @ ..], [c, d, name @ ..]) if a == d && b == c && typed == name => true,
        _ if name.len() < 3 => false,
        (typed, name) => {
            typed.get(1..) == name.get(1..) || typed.get(1..) == Some(name) || name.get(1..) == Some(typed)
        }
    }
}
