//! Commands in Markdown: fenced blocks, and a reply that is one piece of inline code.

use crate::words::WORDS;

/// `text` without the backticks around it, when it is nothing but inline code.
pub fn unwrap_inline(text: &str) -> &str {
    let inner = text.trim_matches('`');
    let is_wrapped = text.starts_with('`') && text.ends_with('`') && !inner.contains(['`', '\n']);
    match inner.split_once(' ') {
        _ if !is_wrapped => text,
        // As in "```bash ls```". In "`bash script.sh`" the word is a program.
        Some((label, command))
            if text.starts_with("```") && !command.starts_with('-') && WORDS.shell_fences.has(label) =>
        {
            command
        }
        _ => inner.trim(),
    }
}

struct Block<'a> {
    lead_in: String,
    label: &'a str,
    body: String,
}

/// The first block of commands, and those that the prose names as further steps. Absent when nothing is fenced.
pub fn commands(text: &str) -> Option<Vec<String>> {
    let blocks = blocks(text);
    let only_block = blocks.len() == 1 && blocks[0].lead_in.trim().is_empty();
    let holds_commands = |block: &Block<'_>| WORDS.shell_fences.has(block.label) || only_block && block.label == "text";
    (!blocks.is_empty()).then(|| {
        let mut blocks = blocks.into_iter().filter(holds_commands);
        let first = blocks.next();
        first.into_iter().chain(blocks.take_while(|block| continues(&block.lead_in))).map(|block| block.body).collect()
    })
}

fn continues(lead_in: &str) -> bool {
    let last_line = lead_in.trim().lines().last().unwrap_or_default().trim_start_matches(['#', '*', ' ']);
    let in_sequence =
        last_line.starts_with(|first: char| first.is_ascii_digit()) || WORDS.sequence_starts.starts(last_line);
    in_sequence && !WORDS.choice_words.has_word_of(last_line)
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut lead_in = String::new();
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let Some((before, fence, label)) = opening(line) else {
            lead_in.extend([line, "\n"]);
            continue;
        };
        lead_in.push_str(before);
        // A block inside a list is indented, and a here-document's end must not be.
        let indent = if before.trim().is_empty() { before } else { "" };
        let mut body = String::new();
        for line in lines.by_ref() {
            let line = line.strip_prefix(indent).unwrap_or(line);
            if line.trim() == fence {
                break;
            }
            // Small models close the fence on the command's own line.
            let last = line.trim_end().strip_suffix(fence).filter(|command| !command.ends_with('`'));
            body.extend([last.unwrap_or(line), "\n"]);
            if last.is_some() {
                break;
            }
        }
        blocks.push(Block { lead_in: std::mem::take(&mut lead_in), label, body });
    }
    blocks
}

/// The text before the fence, the fence, and its label.
fn opening(line: &str) -> Option<(&str, &str, &str)> {
    let start = line.find("```").or_else(|| line.starts_with("~~~").then_some(0))?;
    let (before, rest) = line.split_at(start);
    let info = rest.trim_start_matches(['`', '~']);
    (!info.contains('`'))
        .then(|| (before, &rest[..rest.len() - info.len()], info.split_whitespace().next().unwrap_or("")))
}
