//! Commands in Markdown: fenced blocks, and a reply that is one piece of inline code.

use super::passages::Passage;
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

pub fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```") || line.starts_with("~~~")
}

struct Block<'a> {
    lead_in: String,
    label: &'a str,
    body: String,
}

/// The blocks that hold commands. Absent when nothing is fenced, or only the text of a here-document.
pub fn passages(text: &str) -> Option<Vec<Passage>> {
    let blocks = blocks(text);
    let first = blocks.first().filter(|first| !first.lead_in.contains("<<"))?;
    let is_alone = blocks.len() == 1 && first.lead_in.trim().is_empty();
    // Beside a block that is labelled as shell, one with no label shows data or output.
    let any_labelled = blocks.iter().any(|block| !block.label.is_empty() && WORDS.shell_fences.has(block.label));
    let holds_commands = |block: &Block<'_>| match block.label {
        "" => !any_labelled,
        "text" | "plaintext" => is_alone,
        label => WORDS.shell_fences.has(label),
    };
    let passage = |block: Block<'_>| {
        let lead_in = block.lead_in.trim().lines().last().unwrap_or_default().to_owned();
        Passage { is_listed: lead_in.is_empty(), lead_in, script: block.body }
    };
    Some(blocks.into_iter().filter(holds_commands).map(passage).collect())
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
