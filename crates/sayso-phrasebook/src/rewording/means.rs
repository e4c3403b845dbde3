//! "Using awk" and "use sed to": the answer is the one for the rest, if it runs that program.

use crate::answer::Answer;
use crate::place::unquoted;
use crate::sentence::Sentence;

pub fn answers(sentence: &Sentence, whole: fn(&Sentence) -> Option<Vec<Answer>>) -> Option<Vec<Answer>> {
    let (start, tool, end) = (0..sentence.tokens.len()).find_map(|start| {
        let tool = sentence.skip(sentence.end(start, "rewording:_means|'in")?, "'a|'an|'the|'just|'only|'plain");
        let end = sentence.skip(sentence.end(tool, "rewording:_tool|rewording:_anyway")?, "rewording:_toolnoun");
        let is_first = sentence.skip(0, "_polite") == start;
        // "Lines with grep in them" looks for that word.
        let is_apart = is_first || end == sentence.tokens.len() || sentence.tokens[end - 1].ends_clause;
        let is_text = sentence.is(start, "'with|'in") && sentence.follows(start, "lin|fil|=script|=command|=process");
        let is_place = sentence.is(start, "'in") && !sentence.is(tool, "'awk|'sed|'jq|'bash|'one");
        (is_apart && !is_text && !is_place)
            .then(|| (start, tool, if is_first { sentence.skip(end, "'to") } else { end }))
    })?;
    let mut answers = whole(&super::omitting(sentence, &[(start, end)]))?;
    let name = sentence.tokens[tool].text.to_lowercase();
    let runs_it = |answer: &Answer| answer.steps.iter().any(|step| unquoted(step).split(' ').any(|word| word == name));
    answers.retain(|answer| sentence.is(tool, "rewording:_anyway") || runs_it(answer));
    (!answers.is_empty()).then_some(answers)
}
