//! Conditions that compare a number, a date or a time.

use super::{Filter, Subject};
use crate::ground::records::Column;
use crate::query::columns;
use crate::query::lines::CLOCK;
use crate::query::test::Test;
use crate::quote;
use crate::sentence::Sentence;

const MONTHS: &str = "january february march april may june july august september october november december";
const SIGNS: [(&str, &str); 4] = [("_above", ">"), ("_below", "<"), ("_atleast", ">="), ("_atmost", "<=")];

pub fn find(subject: &Subject) -> Vec<Filter> {
    let Subject { sentence, table, names, nouns } = *subject;
    let (length, mut found) = (sentence.tokens.len(), Vec::new());
    for (index, column) in table.columns.iter().enumerate() {
        for &(start, end) in &names[index] {
            let at = sentence.skip(end, "=is|=are|=of|'was|'were");
            let filter = |start, (end, test)| Filter::new(start, end, index, test);
            found.extend(period(sentence, column, at).map(|it| filter(start, it)));
            // "Respondents over 65" does not compare their numbers.
            if !column.is_numeric()
                || (columns::is_id(column) && !is_singular(sentence, start, end) && !sentence.is(end - 1, "'ids"))
            {
                continue;
            }
            let equal = || exactly(sentence, sentence.skip(at, "_equal"));
            // "60 minutes" for `delay_min`.
            let is_unit = |end: usize| {
                sentence.tokens.get(end).is_some_and(|it| {
                    columns::words(&column.name).iter().skip(1).any(|word| it.key.starts_with(word) && word.len() > 1)
                })
            };
            found.extend(
                bound(sentence, at)
                    .or_else(equal)
                    .map(|(end, test)| filter(start, (end + usize::from(is_unit(end)), test))),
            );
            // "More than 100 pages" and "5 stars", but not "top 5 prices".
            for before in start.saturating_sub(6)..start {
                let is_held = sentence.follows(before, "'with|'has|'have|'had|'got|'gave|'exactly");
                let amount = bound(sentence, before).or_else(|| exactly(sentence, before).filter(|_| is_held));
                let amount = amount.filter(|(after, _)| sentence.skip(*after, "'in") == start || *after == start);
                found.extend(amount.map(|(_, test)| filter(before, (end, test))));
            }
            if start > 0 && sentence.is(start - 1, "'negative|'positive|'zero") {
                let signs = [("'negative", "<"), ("'positive", ">"), ("'zero", "==")];
                let sign = signs.into_iter().find(|(word, _)| sentence.is(start - 1, word));
                found.extend(sign.map(|(_, sign)| filter(start - 1, (end, Test::Number(sign, "0".into())))));
            }
        }
    }
    let when = columns::of_group(sentence, table, "when");
    let clock = table.columns.iter().position(|column| column.name == CLOCK);
    for at in 0..length {
        let filter = |index: usize, (end, test)| Filter::new(at, end, index, test);
        found.extend(when.and_then(|index| Some(filter(index, period(sentence, &table.columns[index], at)?))));
        found.extend(clock.and_then(|index| Some(filter(index, hours(sentence, at)?))));
        found.extend(implied(subject, at));
        let stocked = sentence.end(at, "queries:_instock").filter(|_| !sentence.says("count")).map(|end| (end, ">"));
        if let Some((end, sign)) = sentence.end(at, "queries:_soldout").map(|end| (end, "==")).or(stocked) {
            let stock =
                columns::of_group(sentence, table, "stock").or_else(|| columns::of_group(sentence, table, "quantity"));
            let stock =
                stock.filter(|&it| table.columns[it].is_numeric() && super::flags(&table.columns[it]).is_none());
            found.extend(stock.map(|index| filter(index, (end, Test::Number(sign, "0".into())))));
        }
    }
    // "Ticket 7" is the one with that id.
    let key = table.columns.first().filter(|it| columns::is_id(it) && it.is_numeric());
    for &(start, end) in nouns.iter().filter(|(start, end)| key.is_some() && is_singular(sentence, *start, *end)) {
        let number = exactly(sentence, sentence.skip(end, "'number|'no"));
        found.extend(number.map(|(end, test)| Filter::new(start, end, 0, test)));
    }
    found
}

fn is_singular(sentence: &Sentence, start: usize, end: usize) -> bool {
    !sentence.tokens[end - 1].text.ends_with('s') && !sentence.is(start, "queries:_row")
}

/// "Older than 40" compares ages, and "invoices over 20" their amounts.
fn implied(subject: &Subject, at: usize) -> Option<Filter> {
    let Subject { sentence, table, .. } = *subject;
    let numeric = |group| columns::of_group(sentence, table, group).filter(|&it| table.columns[it].is_numeric());
    let by_adjective = sentence.concepts[at].iter().find_map(|(concept, end)| {
        let over = concept.strip_prefix("queries:_over-").map(|group| (group, ">"));
        let (group, sign) = over.or(concept.strip_prefix("queries:_under-").map(|group| (group, "<")))?;
        let (end, number) = number(sentence, *end)?;
        let end = if group == "age" { sentence.skip(end, "'years") } else { end };
        Some(Filter::new(at, end, numeric(group)?, Test::Number(sign, number)))
    });
    let bare = || {
        let (end, test) = bound(sentence, at).filter(|_| !sentence.is(at, "'older|'younger|'longer|'shorter"))?;
        let is_counted = subject.names.iter().flatten().chain(subject.nouns).any(|run| run.0 == end);
        let is_led = subject.names.iter().zip(&table.columns).any(|(runs, column)| {
            column.is_numeric()
                && !columns::is_id(column)
                && runs.iter().any(|run| sentence.skip(run.1, "_link|=of") == at)
        });
        let is_priced = (at..end)
            .any(|at| sentence.is(at, "queries:_currency") || sentence.tokens[at].text.starts_with(['$', '€', '£']));
        let is_after_noun = subject.nouns.iter().any(|run| sentence.skip(run.1, "_link") == at);
        let index = match (numeric("age"), numeric("money")) {
            (_, money) if is_priced => money,
            (Some(_), Some(_)) => None,
            (age, money) => age.or(money).filter(|_| {
                table.columns.iter().filter(|it| it.is_numeric() && !columns::is_id(it)).count() < 3 || is_after_noun
            }),
        };
        Some(Filter::new(at, end, index.filter(|_| !is_counted && !is_led)?, test))
    };
    by_adjective.or_else(bare)
}

/// `5`, `$1,200`, `50k` or `20 euros`.
pub fn number(sentence: &Sentence, at: usize) -> Option<(usize, String)> {
    let word = sentence.tokens.get(at)?.text.trim_matches(['$', '€', '£', '#']);
    let thousands = word.strip_suffix(['k', 'K']).and_then(|it| it.parse::<u32>().ok()).map(|it| format!("{it}000"));
    let spelled = || sentence.values("n").iter().find(|it| it.start == at).map(|it| it.text().to_owned());
    let plain = || Some(word.replace(',', "")).filter(|_| word.split(',').skip(1).all(|group| group.len() == 3));
    let number = thousands.or_else(spelled).or_else(plain).filter(|it| quote::is_number(it))?;
    Some((sentence.skip(at + 1, "queries:_currency"), number))
}

fn exactly(sentence: &Sentence, at: usize) -> Option<(usize, Test)> {
    number(sentence, at).map(|(end, number)| (end, Test::Number("==", number)))
}

/// `over 5`, `5 or more` and `between 5 and 9`.
pub fn bound(sentence: &Sentence, at: usize) -> Option<(usize, Test)> {
    if sentence.is(at, "'between") {
        let (end, low) = number(sentence, at + 1)?;
        let (end, high) = number(sentence, sentence.end(end, "=and")?)?;
        return Some((end, Test::Both(Test::Number(">=", low).into(), Test::Number("<=", high).into())));
    }
    if let Some((start, sign)) = SIGNS.iter().filter_map(|(class, sign)| Some((sentence.end(at, class)?, *sign))).max()
    {
        return number(sentence, start).map(|(end, number)| (end, Test::Number(sign, number)));
    }
    let (end, number) = number(sentence, at)?;
    let signs = [("queries:_ormore", ">="), ("queries:_orless", "<=")];
    signs.into_iter().find_map(|(class, sign)| Some((sentence.end(end, class)?, Test::Number(sign, number.clone()))))
}

/// `in 2024`, `before 2024-03-01`, `in March`, `since March 2024` or `between 2020 and 2022`.
fn period(sentence: &Sentence, column: &Column, at: usize) -> Option<(usize, Test)> {
    let is_year = column.is_numeric() && column.all_are(|cell| cell.len() == 4);
    let test = |at: usize, sign| {
        let (end, from, part) = moment(sentence, at)?;
        match () {
            () if is_year => (part.len() == 4).then_some((end, Test::Number(sign, part))),
            () => (column.is_dated() && (from == 0 || sign == "==")).then_some((end, Test::Part(from, sign, part))),
        }
    };
    let word = sentence.tokens.get(sentence.skip(at + 1, "'the")).map(|it| it.text.as_str());
    let decade = word.and_then(|it| it.strip_suffix("0s")).filter(|it| it.len() == 3 && it.parse::<u8>().is_ok());
    if let Some(decade) = decade.filter(|_| sentence.is(at, "'in|'from|'of|'during") && (is_year || column.is_dated()))
    {
        let years = Test::Both(
            Test::Number(">=", format!("{decade}0")).into(),
            Test::Number("<=", format!("{decade}9")).into(),
        );
        return Some((
            sentence.skip(at + 1, "'the") + 1,
            if is_year { years } else { Test::Part(0, "==", decade.into()) },
        ));
    }
    if sentence.is(at, "'between|'from")
        && let Some((end, low)) = test(at + 1, ">=")
        && let Some((end, high)) = sentence.end(end, "=and|=to|through").and_then(|at| test(at, "<="))
    {
        return Some((end, Test::Both(low.into(), high.into())));
    }
    let signs = [("'in|'on|'from|'for|'during|'of", "=="), ("'before", "<"), ("'after", ">"), ("'since", ">=")];
    match signs.into_iter().find(|(words, _)| sentence.is(at, words)) {
        Some((_, sign)) => test(at + 1, sign),
        // "The March orders". A bare number is too often something else.
        None => test(at, "==").filter(|_| sentence.tokens[at].text.parse::<u16>().is_err() && !sentence.is(at, "'may")),
    }
}

/// Where it ends, its offset in an ISO date, and its characters there.
fn moment(sentence: &Sentence, at: usize) -> Option<(usize, usize, String)> {
    let word = |at: usize| sentence.tokens.get(at).map(|token| token.text.to_lowercase());
    let year = |at: usize| word(at).filter(|it| it.parse().is_ok_and(|year: u16| (1000..2200).contains(&year)));
    let month = |at: usize| {
        let word = word(at)?;
        MONTHS.split(' ').position(|month| month == word || month[..3] == word).map(|index| index + 1)
    };
    let day = |at: usize| {
        word(at)?.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).parse::<u8>().ok().filter(|it| (1..32).contains(it))
    };
    let (end, part) = match (month(at), day(at + 1), day(at).zip(month(at + 1))) {
        (Some(month), Some(day), _) | (_, _, Some((day, month))) => (at + 2, format!("{month:02}-{day:02}")),
        (Some(month), ..) => (at + 1, format!("{month:02}")),
        _ => {
            let is_date = |it: &String| {
                (it.len() == 10 && Column::is_date(it)) || (it.len() == 7 && Column::is_date(&format!("{it}-01")))
            };
            let is_plain = |it: &String| it.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
            return Some((at + 1, 0, year(at).or(word(at).filter(is_date).filter(is_plain))?));
        }
    };
    Some(year(end).map_or((end, 5, part.clone()), |year| (end + 1, 0, format!("{year}-{part}"))))
}

/// `between 10:00 and 12:00`, `after 3pm`.
fn hours(sentence: &Sentence, at: usize) -> Option<(usize, Test)> {
    let test = |at: usize, sign| {
        let word = sentence.tokens.get(at)?.text.to_lowercase();
        let (digits, half) = word.split_at(word.find(['a', 'p']).unwrap_or(word.len()));
        let (hour, minute) = digits.split_once(':').or((!half.is_empty()).then_some((digits, "0")))?;
        let (hour, minute) = (hour.parse::<u8>().ok()?, minute.parse::<u8>().ok()?);
        let hour = [("", hour), ("am", hour % 12), ("pm", hour % 12 + 12)].into_iter().find(|it| it.0 == half)?.1;
        Some(Test::Part(0, sign, format!("{hour:02}:{minute:02}")))
    };
    if sentence.is(at, "'between|'from") && sentence.is(at + 2, "=and|=to|through") {
        return Some((at + 4, Test::Both(test(at + 1, ">=")?.into(), test(at + 3, "<")?.into())));
    }
    let signs = [("'before", "<"), ("'after|'since", ">=")];
    Some((at + 2, test(at + 1, signs.into_iter().find(|(words, _)| sentence.is(at, words))?.1)?))
}
