//! Byte ranges of a text: merging them and replacing them.

use std::borrow::Cow;

use crate::REDACTED;

pub type Span = std::ops::Range<usize>;

/// Sorts the spans, and joins those that overlap or touch.
pub fn merge(spans: &mut Vec<Span>) {
    spans.retain(|span| !span.is_empty());
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
}

/// Replaces sorted, disjoint spans by what `write` appends for their text.
pub fn replace<'a>(text: &'a str, spans: &[Span], mut write: impl FnMut(&str, &mut String)) -> Cow<'a, str> {
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for span in spans {
        result.push_str(&text[copied..span.start]);
        write(&text[span.clone()], &mut result);
        copied = span.end;
    }
    result.push_str(&text[copied..]);
    Cow::Owned(result)
}

pub fn mask<'a>(text: &'a str, spans: &[Span]) -> Cow<'a, str> {
    replace(text, spans, |_, result| result.push_str(REDACTED))
}

/// Translates spans of a masked text to the original. One that cuts into a mask takes all that the mask covers.
pub fn unmask(masked: &[Span], spans: &[Span]) -> Vec<Span> {
    let mut mask_ends = Vec::with_capacity(masked.len());
    let (mut original_end, mut mask_end) = (0, 0);
    for span in masked {
        mask_end += span.start - original_end + REDACTED.len();
        original_end = span.end;
        mask_ends.push(mask_end);
    }
    let original = |at: usize| {
        let passed = mask_ends.partition_point(|&end| end <= at);
        let position = passed.checked_sub(1).map_or(at, |last| masked[last].end + at - mask_ends[last]);
        masked.get(passed).map_or(position, |next| position.min(next.end))
    };
    spans.iter().map(|span| original(span.start)..original(span.end)).collect()
}
