//! Looks a word up in the lists under `data`, which `build.rs` merges into one table.

/// The lists that a word is in. Each constant is the file of that name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Class(u32);

include!(concat!(env!("OUT_DIR"), "/lexicon.rs"));

impl Class {
    pub const NONE: Class = Class(0);
    /// The words that give a sentence its structure.
    pub const STRUCTURE: Class = Class::union(&[Class::GRAMMAR, Class::QUESTIONS, Class::LINKS, Class::PARTICLES]);
    /// The words that can follow an article.
    pub const NOUN_PHRASE: Class = Class::union(&[Class::QUALIFIERS, Class::NOUNS, Class::THINGS]);
    /// Any word of a human language.
    pub const LANGUAGE: Class =
        Class::union(&[Class::STRUCTURE, Class::NOUN_PHRASE, Class::VERBS, Class::ADVERBS, Class::GREETINGS]);
    /// The commands that may be followed by any text.
    pub const TAKES_TEXT: Class = Class::union(&[Class::FREE_TEXT, Class::QUIET]);
    /// Any program, builtin or keyword.
    pub const PROGRAM: Class = Class::union(&[
        Class::BUILTINS,
        Class::COMMON,
        Class::FREE_TEXT,
        Class::NAMES,
        Class::PAIRS,
        Class::PATTERNS,
        Class::QUIET,
        Class::RUNNERS,
        Class::TOOLS,
        Class::WORDY,
        Class::WRAPPERS,
    ]);

    /// The class of a lower-case word.
    pub fn of(word: &str) -> Class {
        ENTRIES.binary_search_by(|entry| text(entry).cmp(word)).map_or(Class::NONE, |at| Class(ENTRIES[at].2))
    }

    /// Whether the two have a list in common.
    pub fn is(self, other: Class) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn union(classes: &[Class]) -> Class {
        match classes {
            [] => Class::NONE,
            [first, rest @ ..] => Class(first.0 | Class::union(rest).0),
        }
    }

    /// Every word in one of these lists, with its whole class.
    pub fn words(self) -> impl Iterator<Item = (&'static str, Class)> {
        ENTRIES.iter().filter(move |entry| self.is(Class(entry.2))).map(|entry| (text(entry), Class(entry.2)))
    }
}

fn text(&(start, end, _): &(u16, u16, u32)) -> &'static str {
    &TEXT[usize::from(start)..usize::from(end)]
}
