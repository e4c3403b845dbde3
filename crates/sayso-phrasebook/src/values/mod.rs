//! The values that could fill each type of slot.

mod amounts;
mod checksums;
pub mod contents;
mod described;
pub mod excerpts;
pub mod fields;
mod filters;
mod naming;
mod new_names;
pub mod paths;
pub mod periods;
pub mod records;
mod repository;
mod settings;
mod symbols;
mod texts;

use crate::sentence::Sentence;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    /// Several for a list, such as `a.txt and b.txt`.
    pub items: Vec<String>,
    pub nature: Nature,
    /// Other ways to write it, such as a size's `bytes`. Code made these, so they are safe inside a program.
    pub forms: Vec<(&'static str, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Nature {
    /// The user's own text, which must be escaped wherever it goes.
    #[default]
    Text,
    Path,
    /// Made or checked by code, such as a number.
    Inert,
}

/// A run of tokens read as a value.
#[derive(Clone, Debug, Default)]
pub struct Span {
    pub start: usize,
    pub end: usize,
    pub value: Value,
    /// How unlikely this reading is.
    pub cost: i32,
    /// Plain English that is a value only directly after the word that the phrasing has before the slot.
    pub needs_lead: bool,
    /// Too unsure for a command that changes something.
    pub is_guess: bool,
}

impl Span {
    pub fn new(start: usize, end: usize, text: impl ToString, nature: Nature) -> Self {
        Self {
            start,
            end,
            value: Value { items: vec![text.to_string()], nature, forms: Vec::new() },
            ..Self::default()
        }
    }

    fn with(mut self, form: &'static str, text: impl ToString) -> Self {
        self.value.forms.push((form, text.to_string()));
        self
    }

    pub fn text(&self) -> &str {
        self.value.items.first().map_or("", String::as_str)
    }
}

pub fn find(sentence: &Sentence, slot_type: &str) -> Vec<Span> {
    let each = |read: &dyn Fn(usize) -> Option<Span>| (0..sentence.tokens.len()).filter_map(read).collect::<Vec<_>>();
    match slot_type {
        "n" | "nth" | "port" | "range" | "size" | "age" | "date" | "mode" => {
            each(&|at| amounts::read(sentence, slot_type, at))
        }
        "text" | "term" => {
            let singles = contents::respelled(sentence, each(&|at| texts::text(sentence, at, slot_type == "term")));
            let pointed = if slot_type == "text" { contents::pointed(sentence) } else { Vec::new() };
            with_nouns(sentence, [singles, pointed, excerpts::find(sentence)].concat(), "_textnoun")
        }
        "anytext" => texts::any_text(sentence),
        "words" => texts::words(sentence),
        "branch" => [each(&|at| texts::name(sentence, slot_type, at)), described::branches(sentence)].concat(),
        "listed" => texts::items(sentence),
        "checklist" => contents::checklists(sentence),
        "valuefile" => contents::one_value(sentence),
        "yamlblock" => contents::blocks(sentence),
        "pointed" => contents::pointed(sentence).into_iter().map(|it| Span { needs_lead: false, ..it }).collect(),
        "constant" => contents::constants(sentence),
        "label" => contents::labels(sentence),
        "task" => contents::tasks(sentence),
        "mentioned" => contents::mentioned(sentence),
        "source" => records::sources(sentence),
        "sqlitedb" => paths::find(sentence, slot_type).into_iter().chain(records::implied_database(sentence)).collect(),
        "dbtable" => records::tables(sentence),
        "field" => records::fields(sentence),
        "flag" => records::flags(sentence),
        "filter" => filters::find(sentence),
        "digest" => each(&|at| checksums::digest(sentence, at)),
        "sumlist" => checksums::lists(sentence),
        "settingsfile" | "hashed" => {
            [paths::find(sentence, slot_type), settings::bare_files(sentence, slot_type)].concat()
        }
        "assigned" => each(&|at| settings::assigned(sentence, at)),
        "setting" => settings::find(sentence),
        "name" | "user" | "process" | "package" | "host" | "url" => each(&|at| texts::name(sentence, slot_type, at)),
        "packages" => texts::packages(sentence),
        "arithmetic" => each(&|at| symbols::arithmetic(sentence, at)),
        "variable" => each(&|at| symbols::variable(sentence, at)),
        "destination" => each(&|at| symbols::destination(sentence, at)),
        "filename" => each(&|at| symbols::file_name(sentence, at)),
        "glob" => lists(sentence, each(&|at| texts::glob(sentence, at)), "and|or"),
        "ext" => each(&|at| texts::extension(sentence, at)),
        "kinds" => lists(sentence, each(&|at| naming::kind(sentence, at)), "and|or"),
        _ if naming::SLOT_TYPES.contains(&slot_type) => naming::find(sentence, slot_type),
        "versioned" | "author" | "revision" | "possessor" | "tag" | "lost" => repository::find(sentence, slot_type),
        "period" => each(&|at| periods::read(sentence, at)),
        "column" => fields::columns(sentence),
        "key" => fields::keys(sentence),
        "paths" => with_plurals(sentence, lists(sentence, sentence.values("path").to_vec(), "and")),
        "news" => lists(sentence, sentence.values("new").to_vec(), "and"),
        _ => paths::find(sentence, slot_type),
    }
}

/// Adds each span again with a noun that introduces it, as in `the word apple`.
fn with_nouns(sentence: &Sentence, mut spans: Vec<Span>, nouns: &str) -> Vec<Span> {
    for span in spans.clone() {
        let starts = (0..span.start).filter(|&start| sentence.ends(start, nouns).any(|end| end == span.start));
        spans.extend(starts.map(|start| Span { start, needs_lead: false, cost: 0, ..span.clone() }));
    }
    spans
}

/// Adds each list again with the noun after it, as in `the build and dist folders`.
fn with_plurals(sentence: &Sentence, mut spans: Vec<Span>) -> Vec<Span> {
    for mut span in spans.clone() {
        let are_folders = span.value.items.iter().all(|path| sentence.ground.locate(path).is_dir());
        if span.value.items.len() > 1 && are_folders && sentence.is(span.end, "'folders|'directories|'dirs") {
            span.value.forms.retain(|(form, _)| *form != "kind-word");
            spans.push(Span { end: span.end + 1, ..span });
        }
    }
    spans
}

/// In `a and b in docs`, the folder is that of both. False when an earlier item cannot be there.
fn share_folder(sentence: &Sentence, list: &mut Value, last: &Span) -> bool {
    let Some((_, folder)) = last.value.forms.iter().find(|(form, folder)| *form == "inside" && folder != ".") else {
        return true;
    };
    let prefix = format!("{folder}/");
    list.items.iter_mut().filter(|item| !item.starts_with(&prefix)).all(|item| {
        item.insert_str(0, &prefix);
        sentence.ground.exists(item) == sentence.ground.exists(last.text())
    })
}

/// Adds each run of spans that commas or `joiners` link.
fn lists(sentence: &Sentence, singles: Vec<Span>, joiners: &str) -> Vec<Span> {
    const MAX_LISTS: usize = 200;
    let (mut spans, mut next) = (singles.clone(), 0);
    while let Some(list) = spans.get(next).filter(|_| spans.len() < MAX_LISTS).cloned() {
        let after = sentence.end(list.end, joiners);
        let is_linked = after.is_some() || sentence.tokens[list.end - 1].ends_clause;
        let start = sentence.skip(after.unwrap_or(list.end), "_article");
        for item in singles.iter().filter(|item| item.start == start) {
            // Names with dots need no comma between them. A common word after `and` more likely starts a second task.
            let are_names = [list.end - 1, start].iter().all(|&at| sentence.tokens[at].is_path_like());
            let is_verb = item.end == start + 1 && sentence.is(start, "_verb");
            // "A folder a and a file b" are made by different commands.
            let is_other =
                |noun: &(&str, String)| noun.0.ends_with("-noun") && list.value.forms.iter().all(|it| it.0 != noun.0);
            let is_mixed = item.value.forms.iter().any(is_other) && !sentence.ground.exists(item.text());
            if (is_linked || are_names) && !is_verb && !is_mixed {
                let mut longer = Span { end: item.end, cost: list.cost + item.cost, ..list.clone() };
                longer.is_guess |= item.is_guess;
                if !share_folder(sentence, &mut longer.value, item) {
                    continue;
                }
                longer.value.items.extend(item.value.items.iter().cloned());
                longer.value.forms.retain(|(form, _)| form.contains('-'));
                spans.push(longer);
            }
        }
        next += 1;
    }
    spans
}
