//! The text of XML elements with a telling name. Attributes are assignments.

use crate::spans::Span;
use crate::text::{byte, has_at, is_name, skip, span_of};
use crate::{judge, name, value};

pub fn find(text: &str, found: &mut Vec<Span>) {
    // The name from `<key>Password</key>`, for the element that follows it.
    let mut announced = None;
    for (open, _) in text.match_indices('<') {
        let name_end = skip(text, open + 1, |byte| is_name(byte) || byte == b':');
        let tag_end = skip(text, name_end, |byte| !matches!(byte, b'<' | b'>'));
        if name_end == open + 1 || byte(text, tag_end) != b'>' {
            continue;
        }
        let element = &text[open + 1..name_end];
        let end = skip(text, tag_end + 1, |byte| byte != b'<');
        let content = if has_at(text, end, "<![CDATA[") {
            value::read(&text[..skip(text, end + 1, |byte| byte != b'<')], end).text
        } else if has_at(text, end, "</") {
            text[tag_end + 1..end].trim()
        } else {
            continue;
        };
        let named_by_attribute = || text[name_end..tag_end].split('"').nth(1);
        let name = match element {
            "value" | "string" => announced.take().or_else(named_by_attribute),
            "entry" | "property" | "param" => named_by_attribute(),
            _ => Some(element),
        };
        announced = matches!(element, "key" | "name").then_some(content).filter(|name| name::sign(name).is_some());
        if name.is_some_and(|name| judge::is_secret_of(name, content)) {
            found.push(span_of(text, content));
        }
    }
}
