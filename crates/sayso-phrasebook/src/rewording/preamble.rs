//! What comes before the task and only asks for it: "would it be possible to", "write a command that", "next,".

use crate::sentence::Sentence;

const WORDS: &str = "rewording:_preamble|rewording:_chatter|_polite";
const TASK: &str = "_verb|_deed|_looking|_question|'sort|'sorts|'grep|'diff";

pub fn without<'a>(sentence: &Sentence<'a>) -> Option<Sentence<'a>> {
    let (mut at, mut start) = (0, None);
    while let Some(end) = sentence.end(at, WORDS) {
        // "Run a diff" and "take a peek" name the task with a noun.
        let is_light = sentence.is(at, "rewording:_light") && sentence.is(end, "rewording:_action");
        let is_order = sentence.is(end, TASK)
            && !sentence.is(end, "'is|'was|'are|'does|'did")
            && !sentence.tokens[end].text.ends_with("ed");
        start = if is_light || (is_order && !sentence.is(at, "rewording:_light")) { Some(end) } else { start };
        at = end;
    }
    let start = start.filter(|&start| start > sentence.skip(0, "_polite"))?;
    Some(super::omitting(sentence, &[(0, start)]))
}
