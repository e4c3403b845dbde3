//! The columns and keys of the data files that a request names.

use super::{Nature, Span, amounts, records};
use crate::compile::stem;
use crate::ground::shape::{self, Shape};
use crate::query::columns;
use crate::sentence::Sentence;

/// By header, as `column 3`, or as `third column`. The value is its number.
pub fn columns(sentence: &Sentence) -> Vec<Span> {
    let header = shapes(sentence).into_iter().find_map(|shape| match shape {
        Shape::Table { header, .. } => Some(header),
        Shape::Json { .. } => None,
    });
    let header = header.unwrap_or_default();
    let column = |start, end, number: usize| {
        let span = Span::new(start, end, number, Nature::Inert).with("index", number.saturating_sub(1));
        match header.get(number.wrapping_sub(1)) {
            Some(name) => span.with("name", name),
            None => span,
        }
    };
    let mut spans = Vec::new();
    for (name, number) in header.iter().zip(1..) {
        spans.extend(mentions(sentence, name).into_iter().map(|(start, end)| column(start, end, number)));
    }
    for (at, token) in sentence.tokens.iter().enumerate() {
        let word = token.text.to_lowercase();
        let last = (word == "last" && !header.is_empty()).then_some(header.len() as u64);
        if let (Some(number), Some(end)) = (amounts::ordinal(&word).or(last), sentence.end(at + 1, "_fieldnoun")) {
            spans.push(column(at, end, number as usize));
        }
        if let Some(number) = amounts::whole(&word).filter(|&number| number > 0 && at > 0) {
            if sentence.is(at - 1, "_fieldnoun") {
                spans.push(column(at - 1, at + 1, number as usize));
            } else if at > 2 && sentence.is(at - 1, "and") && sentence.is(at - 3, "_fieldnoun") {
                spans.push(column(at, at + 1, number as usize));
            }
        }
    }
    if let Some(source) = records::source(sentence) {
        let is_numeric =
            |span: &Span| source.table.columns.iter().any(|it| it.reference[1..] == *span.text() && it.is_numeric());
        spans = spans.into_iter().map(|span| if is_numeric(&span) { span.with("numeric", "") } else { span }).collect();
    }
    spans.extend(with_places(sentence, &spans));
    // `awk` and `cut` would take the carriage return for part of the last field.
    if spans.iter().any(|span| span.text() == header.len().to_string()) && has_crlf(sentence) {
        spans.retain(|span| span.text() != header.len().to_string());
    }
    spans
}

/// "Price (column 3)" and "the price column (3rd)" name one column twice.
fn with_places(sentence: &Sentence, columns: &[Span]) -> Vec<Span> {
    let with_place = |named: &Span| {
        let next = sentence.tokens.get(named.end).filter(|next| next.typed.starts_with('('))?;
        let is_ordinal = amounts::ordinal(&next.text).is_some_and(|number| number.to_string() == named.text());
        let again = columns.iter().find(|other| other.start == named.end && other.text() == named.text());
        Some(Span { end: again.map(|other| other.end).or(is_ordinal.then_some(named.end + 1))?, ..named.clone() })
    };
    columns.iter().filter_map(with_place).collect()
}

fn has_crlf(sentence: &Sentence) -> bool {
    let is_crlf = |span: &Span| {
        let path = sentence.ground.locate(span.text());
        shape::learn(&path).and_then(|_| shape::read_start(&path)).is_some_and(|text| text.contains("\r\n"))
    };
    sentence.values("file").iter().any(is_crlf)
}

/// By name, by parent and name, or with dots. The value is its whole `jq` path, and `field` is its path in a record.
pub fn keys(sentence: &Sentence) -> Vec<Span> {
    let mut spans = Vec::new();
    for shape in shapes(sentence) {
        let Shape::Json { keys } = shape else { continue };
        for steps in &keys {
            let names: Vec<&str> = steps.iter().map(String::as_str).filter(|step| *step != "[]").collect();
            let in_record = steps.iter().position(|step| step == "[]").map_or(0, |array| array + 1);
            for from in 0..names.len() {
                let mut runs = mentions(sentence, &names[from..].join(" "));
                // "The test script" and "host under database" name the inner key first.
                if let [outer, inner] = names[from..] {
                    runs.extend(
                        ["", " of", " in", " under", " from", " in the", " from the"]
                            .iter()
                            .flat_map(|it| mentions(sentence, &format!("{inner}{it} {outer}")))
                            .filter(|_| in_record == 0),
                    );
                }
                for (start, end) in runs {
                    let span =
                        Span { cost: from as i32, ..Span::new(start, end, shape::jq_path(steps), Nature::Inert) };
                    let span =
                        span.with("field", shape::jq_path(&steps[in_record..])).with("name", names[names.len() - 1]);
                    spans.push(if in_record == 0 { span.with("single", shape::jq_path(steps)) } else { span });
                }
            }
        }
    }
    spans
}

fn shapes(sentence: &Sentence) -> Vec<Shape> {
    let mut paths: Vec<String> = sentence.values("file").iter().map(|span| span.text().to_owned()).collect();
    paths.dedup();
    paths.iter().filter_map(|path| shape::learn(&sentence.ground.locate(path))).collect()
}

/// The runs of tokens that say `name`, with and without a noun such as `column` beside them.
pub fn mentions(sentence: &Sentence, name: &str) -> Vec<(usize, usize)> {
    let fold = |text: &str| stem::key(&text.replace(['_', '.'], " "));
    // `devDependencies` may be said as two words, and `id` is too short for its plural to be folded.
    let (wanted, spaced, mut runs) = (fold(name), columns::words(name).join(" "), Vec::new());
    let is_wanted = |said: String| {
        said == wanted || said == spaced || (wanted.ends_with("id") && said.strip_suffix('s') == Some(&wanted))
    };
    let initial = wanted.chars().next();
    for (start, token) in sentence.tokens.iter().enumerate() {
        if initial.is_none()
            || token.text.chars().find(|c| !"._-".contains(*c)).and_then(|c| c.to_lowercase().next()) != initial
        {
            continue;
        }
        for end in (start + 1..=sentence.tokens.len().min(start + 4))
            .filter(|&end| is_wanted(fold(&sentence.text(start, end))))
        {
            runs.push((start, end));
            runs.extend(sentence.ends(end, "_fieldnoun").map(|end| (start, end)));
            let introduces = |noun: &usize| {
                sentence
                    .end(*noun, "_fieldnoun")
                    .is_some_and(|after| after == start || sentence.skip(after, "_named") == start)
            };
            runs.extend((0..start).filter(introduces).map(|noun| (noun, end)));
        }
    }
    runs
}
