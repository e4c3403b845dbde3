//! The words that name a column or the records themselves, short of the exact name.

use std::collections::BTreeSet;

use crate::compile::stem;
use crate::ground::records::{Column, Table};
use crate::rewording::spelling;
use crate::sentence::Sentence;
use crate::values::fields::mentions;
use crate::values::records::money;

pub type Runs = Vec<(usize, usize)>;

const GROUP: &str = "queries:_like-";

/// `unit_price`, `Unit Price` and `unitPrice` have the same words.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, character) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && character.is_uppercase()).then_some(' '));
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
    }
    spaced.split_whitespace().map(stem::key).collect()
}

fn classes<'a>(sentence: &Sentence<'a>, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    sentence.book.record(&format!("w {key}")).split_whitespace()
}

/// Whether some word of the column's name is of this class.
pub fn is_of(sentence: &Sentence, column: &Column, class: &str) -> bool {
    words(&column.name).iter().any(|word| classes(sentence, word).any(|it| class.split('|').any(|class| it == class)))
}

pub fn is_id(column: &Column) -> bool {
    words(&column.name).last().is_some_and(|word| ["id", "no", "number", "num"].contains(&word.as_str()))
        || is_serial(column)
}

/// 1, 2, 3 and so on, whatever its name.
fn is_serial(column: &Column) -> bool {
    let numbers = column.cells.iter().map(|cell| cell.parse::<usize>().ok());
    column.cells.len() > 9
        && [0, 1].into_iter().any(|first| numbers.clone().zip(first..).all(|(it, due)| it == Some(due)))
}

pub fn may_be_said(sentence: &Sentence, name: &str) -> bool {
    let is_said = |word: &String| {
        sentence.tokens.iter().any(|token| token.key == *word || words(&token.text).contains(word))
            || classes(sentence, word).any(|class| class.starts_with(GROUP) && sentence.says(class))
    };
    words(name).iter().any(is_said)
}

/// The only column of a group such as `money`, `age` or `when`.
pub fn of_group(sentence: &Sentence, table: &Table, group: &str) -> Option<usize> {
    let only = |test: &dyn Fn(&Column) -> bool| {
        // What another table or a date lends counts only when the records have nothing of their own.
        [false, true].into_iter().find_map(|may_be_lent| {
            let is_lent = |it: &Column| it.reference.contains("(SELECT ");
            let fitting = table.columns.iter().enumerate().filter(|(_, it)| (may_be_lent || !is_lent(it)) && test(it));
            if let [(index, _)] = Vec::from_iter(fitting)[..] { Some(index) } else { None }
        })
    };
    let class = format!("{GROUP}{group}");
    let is_whole = |it: &Column| classes(sentence, &words(&it.name).join(" ")).any(|it| it == class);
    let has_word = |it: &Column| is_of(sentence, it, &class) && !is_id(it);
    match group {
        "when" => only(&|it| it.is_dated() && it.name != "day" && it.name != "hour")
            .or_else(|| only(&|it| it.is_dated() && it.name == "day"))
            .or_else(|| only(&|it| words(&it.name).contains(&"year".into()) && it.is_numeric())),
        "money" => {
            // Beside a price for one, the total is what was paid.
            let total = only(&|it| it.is_numeric() && it.name.eq_ignore_ascii_case("total"));
            let sole = || money(table).and_then(|found| only(&|it| it.name == found.name));
            total.or_else(sole).or_else(|| only(&|it| it.is_numeric() && has_word(it)))
        }
        _ => only(&is_whole).or_else(|| only(&has_word)),
    }
}

/// A slip for the name, or the word that it shortens, as `dest` does.
fn is_near(word: &str, name: &str) -> bool {
    spelling::is_slip(word, name)
        || (name.len() > 3 && word.len() > name.len() + 4 && word.starts_with(&name.to_lowercase()))
}

/// "Who drives it" asks for the `driver`.
fn is_doer(verb: &str, name: &str) -> bool {
    verb.len() > 2 && name.to_lowercase().strip_prefix(verb).is_some_and(|rest| ["er", "or"].contains(&rest))
}

/// For each column, the runs of words that name it. Exact names come first, and no other column takes their words.
pub fn named(sentence: &Sentence, table: &Table) -> Vec<Runs> {
    let own: Vec<_> = table.columns.iter().map(|column| words(&column.name)).collect();
    let exact = |column: &Column| {
        let path = column.reference.strip_prefix('.').filter(|path| path.contains('.'));
        let is_hidden = column.name.starts_with('_') && ["_line", super::lines::CLOCK].contains(&column.name.as_str());
        // `customer.name` is the customer.
        let owner = path.and_then(|path| path.strip_suffix(".name"));
        let names = [column.name.as_str()].into_iter().chain(path).chain(owner).filter(|_| !is_hidden);
        Vec::from_iter(names.flat_map(|name| mentions(sentence, name)))
    };
    let mut runs: Vec<Runs> = table.columns.iter().map(exact).collect();
    // A lent column called `customer` holds that customer's name.
    for (runs, column) in runs
        .iter_mut()
        .zip(&table.columns)
        .filter(|(_, it)| it.reference.starts_with("(SELECT") && !it.name.contains(' '))
    {
        let forms = ["name", "title"].map(|noun| {
            [
                format!("{} {noun}", column.name),
                format!("{noun} of the {}", column.name),
                format!("{noun} of {}", column.name),
            ]
        });
        runs.extend(forms.iter().flatten().flat_map(|form| mentions(sentence, form)));
    }
    let taken: Runs = runs.concat();
    for (at, token) in sentence.tokens.iter().enumerate() {
        let is_free = |end: usize| !taken.iter().any(|&(from, to)| from <= at && end <= to);
        let spelled = (0..own.len()).find_map(|index| {
            let keys = sentence.tokens.get(at..at + own[index].len())?.iter().map(|it| &it.key);
            (own[index].len() > 1 && keys.eq(&own[index])).then_some((index, at + own[index].len()))
        });
        // "First and last name".
        let shares = |index: &usize| {
            sentence.is(at + 1, "=and")
                && sentence.tokens.get(at + 3).is_some_and(|noun| own[*index] == [token.key.as_str(), &noun.key])
        };
        let spelled = spelled.or_else(|| Some(((0..own.len()).find(shares)?, at + 1)));
        let by_word = || {
            let has = |index: &usize| {
                own[*index].contains(&token.key) && !table.columns[*index].name.starts_with('_')
                    || (sentence.follows(at, "'who") && is_doer(&token.key, &table.columns[*index].name))
                    || (!sentence.is_known(at) && is_near(&token.text, &table.columns[*index].name))
            };
            let mut fitting = Vec::from_iter((0..own.len()).filter(has));
            // `customer` is rather `customer_name` than `customer_id`.
            if fitting.len() > 1 {
                fitting.retain(|&index| own[index] == [token.key.as_str(), "nam"]);
            }
            let [index] = fitting[..] else { return None };
            (token.key.len() > 1 && !sentence.is(at, "queries:_vague|_glue|_article|_link|'second"))
                .then_some((index, at + 1))
        };
        // "Ids", where there is one such column.
        let by_word = || {
            let [index] = Vec::from_iter((0..own.len()).filter(|&it| is_id(&table.columns[it])))[..] else {
                return by_word();
            };
            if sentence.is(at, "'id|'ids") { Some((index, at + 1)) } else { by_word() }
        };
        let by_group = sentence.concepts[at].iter().filter_map(|(concept, end)| {
            let index = of_group(sentence, table, concept.strip_prefix(GROUP)?)?;
            let kinds = ["queries:_money-earned", "queries:_money-spent", "queries:_money-made"];
            let own_kinds = Vec::from_iter(kinds.iter().filter(|it| is_of(sentence, &table.columns[index], it)));
            let is_other_money = !own_kinds.is_empty()
                && kinds.iter().any(|it| sentence.is(at, it))
                && !own_kinds.iter().any(|it| sentence.is(at, it));
            let is_other = is_other_money || sentence.ends(at, "queries:_unit").any(|it| it == *end);
            // "The cost column" is a header, and not what one means.
            (!is_other && !sentence.is(*end, "'column")).then_some((index, *end))
        });
        let found = spelled.or_else(|| by_group.clone().filter(|it| it.1 > at + 1).max_by_key(|it| it.1));
        if let Some((index, end)) =
            found.or_else(by_word).or_else(|| by_group.clone().next()).filter(|it| is_free(it.1))
        {
            runs[index].push((at, end));
            runs[index].extend(sentence.ends(end, "_fieldnoun").map(|end| (at, end)));
        }
    }
    // "Tracking number", where the column is `tracking`.
    let named: Runs = runs.concat();
    for (runs, _) in runs.iter_mut().zip(&table.columns).filter(|(_, column)| column.is_distinct()) {
        let has_noun = |run: &&(usize, usize)| {
            sentence.is(run.1, "'number|'numbers|'code|'codes") && named.iter().all(|other| other.0 != run.1)
        };
        runs.extend(Vec::from_iter(runs.iter().filter(has_noun).map(|&(start, end)| (start, end + 1))));
    }
    // "Student names", where no column is called that.
    let named: Runs = runs.concat();
    for (runs, _) in runs.iter_mut().zip(&table.columns).filter(|(_, column)| !column.is_numeric()) {
        let has_noun =
            |run: &&(usize, usize)| sentence.is(run.1, "'name|'names") && named.iter().all(|other| other.0 != run.1);
        runs.extend(Vec::from_iter(runs.iter().filter(has_noun).map(|&(start, end)| (start, end + 1))));
    }
    runs
}

/// Where the request calls the records something, and whether that is their own name.
pub fn nouns(sentence: &Sentence, table: &Table, is_log: bool) -> Vec<(usize, usize, bool)> {
    let mut own = words(&table.name);
    own.retain(|word| word.len() > 2 && !word.contains(char::is_numeric));
    // With `order_id` first, the records are orders.
    let key = table.columns.first().filter(|it| is_id(it) && it.is_distinct());
    own.extend(key.and_then(|it| words(&it.name).into_iter().next()).filter(|word| word.len() > 2));
    // Where every plate is like `VAN-7`, they are vans.
    let first = table.columns.first().filter(|it| it.cells.len() > 2 && it.is_distinct());
    let prefix = |cell: &str| cell.split_once(['-', '_', ' ']).map(|(word, _)| stem::key(word));
    own.extend(first.and_then(|it| {
        prefix(&it.cells[0]).filter(|word| word.len() > 2 && it.all_are(|cell| prefix(cell).as_ref() == Some(word)))
    }));
    let is_name = |it: &Column| is_of(sentence, it, "queries:_like-label") || it.name.eq_ignore_ascii_case("item");
    // Where the same few names recur, the records are those people's orders or visits.
    let is_personal = |it: &Column| BTreeSet::from_iter(it.filled()).len() * 3 > it.cells.len() * 2;
    let has_names = table.columns.iter().any(|it| is_name(it) && !it.reference.contains("(SELECT ") && is_personal(it));
    let has_money = table.columns.iter().any(|it| it.is_numeric() && is_of(sentence, it, "queries:_like-money"));
    // In a database, such a word is more likely another table.
    let is_alone = !table.columns.iter().any(|it| it.reference.starts_with('['));
    let is_alone = is_alone || table.columns.iter().any(|it| it.reference.starts_with("CAST"));
    let is_play = own.iter().any(|word| classes(sentence, word).any(|it| it == "queries:_play"));
    let kinds = [
        ("queries:_row", true),
        ("queries:_person|queries:_work", has_names && is_alone),
        ("'people|'persons|'respondents|'participants", of_group(sentence, table, "age").is_some() && key.is_some()),
        ("queries:_deal", has_money && is_alone),
        ("queries:_logged", is_log),
        ("queries:_play", is_play),
        ("'addresses|'emails|'statements", table.name.is_empty() && !is_log),
    ];
    let mut found = Vec::from_iter(mentions(sentence, &table.name).into_iter().map(|(start, end)| (start, end, true)));
    for (at, token) in sentence.tokens.iter().enumerate() {
        found.extend((own.contains(&token.key) && !sentence.is(at, "_weighty")).then_some((at, at + 1, true)));
        let ends = kinds.iter().filter(|(_, fits)| *fits).filter_map(|(classes, _)| sentence.end(at, classes));
        found.extend(ends.max().map(|end| (at, end, false)));
    }
    found
}
