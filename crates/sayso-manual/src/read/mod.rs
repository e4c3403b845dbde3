//! Finds the summary, the flags and the subcommands among a page's blocks.

mod coverage;
mod heading;
pub mod usage;

use crate::page::{Flag, Page, Subcommand};
use crate::quirks::{self, Quirk};
use crate::roff::{self, Block, Kind, plain};
use heading::Habits;

/// Lists in these sections show flags in use, or define those of a shell's builtins.
const NOT_DEFINING: [&str; 9] = [
    "NAME",
    "SYNOPSIS",
    "EXAMPLE",
    "EXAMPLES",
    "SEE ALSO",
    "HISTORY",
    "EXIT STATUS",
    "CONDITIONAL EXPRESSIONS",
    "SHELL BUILTIN COMMANDS",
];
const MAX_ENTRIES: usize = 5000;
const MAX_SETTINGS: usize = 100;
const MAX_PASSAGE_BYTES: usize = 4000;
const MAX_PASSAGE_BLOCKS: usize = 200;
/// How many headings in a row may share one passage.
const MAX_SHARING: usize = 12;

struct Section<'a> {
    title: String,
    blocks: &'a [Block],
}

/// How sure it is that an entry defines its flag, surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Item,
    /// Inside another flag's passage.
    Nested,
    /// A paragraph that starts with a flag.
    Loose,
}

pub fn page(source: &str) -> Page {
    let blocks = roff::blocks(source);
    let parts = blocks.chunk_by(|_, next| next.kind != Kind::Section).filter_map(<[Block]>::split_first);
    let sections: Vec<_> =
        parts.map(|(title, blocks)| Section { title: plain(&title.text).to_uppercase(), blocks }).collect();
    let text_of = |title| sections.iter().find(|section| section.title == title).map(|section| passage(section.blocks));

    let name_line = text_of("NAME").unwrap_or_default().replace('\u{2014}', "-").replace('\n', " ");
    let (names, summary) =
        name_line.split_once(" - ").or_else(|| name_line.split_once(" -- ")).unwrap_or((&name_line, ""));
    let name = names.split([',', ' ']).next().unwrap_or_default();
    let mut page = Page { name: name.into(), summary: summary.into(), ..Page::default() };
    page.synopsis = text_of("SYNOPSIS").unwrap_or_default();

    let habits = Habits { capitals: prefers_capitals(&blocks), dashless: quirks::has(name, Quirk::DashlessLetters) };
    let mut ranked = Vec::new();
    for section in sections.iter().filter(|section| !NOT_DEFINING.contains(&section.title.as_str())) {
        add_flags(section.blocks, habits, &mut ranked);
        add_settings(section.blocks, &mut page.settings);
        if section.title.contains("COMMANDS")
            || quirks::has(name, Quirk::CommandsThroughout)
            || section.title == "DESCRIPTION" && coverage::names_command(&page.synopsis)
        {
            add_subcommands(section.blocks, name, &mut page.subcommands);
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let listed = ranked.partition_point(|(rank, _)| *rank < Rank::Loose);
    let mut loose = ranked.split_off(listed);
    page.flags = ranked.into_iter().map(|(_, flag)| flag).collect();
    loose.retain(|(_, flag)| page.flag(&flag.spellings[0].name).is_none());
    page.flags.extend(loose.into_iter().map(|(_, flag)| flag));
    coverage::assess(&mut page, &blocks, listed);
    page
}

fn prefers_capitals(blocks: &[Block]) -> bool {
    let headings = blocks.iter().filter(|block| block.kind == Kind::Tag && block.text.starts_with('-'));
    let initials = headings.filter_map(|block| block.text.split_once('=')?.1.chars().find(|c| c.is_alphabetic()));
    initials.map(|initial| if initial.is_uppercase() { 1 } else { -1 }).sum::<isize>() > 0
}

fn add_flags(blocks: &[Block], habits: Habits, found: &mut Vec<(Rank, Flag)>) {
    let spellings_of = |block: &Block| {
        let habits = Habits { dashless: habits.dashless && block.kind == Kind::Tag, ..habits };
        heading::spellings(&block.text, habits)
    };
    let (mut at, mut nested_until) = (0, 0);
    while at < blocks.len() && found.len() < MAX_ENTRIES {
        let first = &blocks[at];
        // A lone dash can be one of a flag's spellings.
        let is_dash = |block: &Block| block.text.trim() == "-";
        let shares = |block: &&Block| {
            (block.kind, block.depth) == (first.kind, first.depth)
                && (!spellings_of(block).is_empty() || (is_dash(block) && !is_dash(first)))
        };
        let headings: Vec<_> = blocks[at..].iter().take(MAX_SHARING).take_while(shares).collect();
        let Some(last) = headings.len().checked_sub(1).map(|last| at + last) else {
            found.extend(loose_flag(first, habits).map(|flag| (Rank::Loose, flag)));
            at += 1;
            continue;
        };
        let body = body_of(blocks, last);
        let is_prose = |block: &&Block| block.kind == Kind::Paragraph && is_sentence(&block.text);
        if headings.iter().any(is_prose) || (body.is_empty() && first.kind == Kind::Paragraph) {
            found.extend(loose_flag(first, habits).map(|flag| (Rank::Loose, flag)));
            at += 1;
            continue;
        }
        let mut spellings: Vec<_> = headings.iter().flat_map(|block| spellings_of(block)).collect();
        heading::share_value(&mut spellings);
        let heading = headings.iter().map(|block| plain(&block.text)).collect::<Vec<_>>().join(", ");
        let rank = if at < nested_until { Rank::Nested } else { Rank::Item };
        found.push((rank, Flag { heading, spellings, passage: passage(body) }));
        at = last + 1;
        nested_until = nested_until.max(at + body.len());
    }
}

fn is_sentence(text: &str) -> bool {
    text.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic)).count() > 3
}

/// A flag whose passage follows in the same paragraph, on the next line, in a second column or after a colon.
fn loose_flag(block: &Block, habits: Habits) -> Option<Flag> {
    let text = Some(block.text.trim_start()).filter(|text| text.starts_with('-'))?;
    let (heading, rest) = text.split_at(["\n", "\t", "  ", ": "].iter().filter_map(|gap| text.find(gap)).min()?);
    let mut spellings = heading::spellings(heading, habits);
    heading::share_value(&mut spellings);
    let passage = sayso_core::text::clip(&plain(rest.trim_start_matches(':')), MAX_PASSAGE_BYTES);
    (!spellings.is_empty() && !is_sentence(heading)).then(|| Flag { heading: plain(heading), spellings, passage })
}

fn add_subcommands(blocks: &[Block], program: &str, found: &mut Vec<Subcommand>) {
    let mut at = 0;
    while at < blocks.len() && found.len() < MAX_ENTRIES {
        let (block, body) = (&blocks[at], body_of(blocks, at));
        at += 1;
        if body.is_empty() || block.kind == Kind::Subsection || is_sentence(&block.text) {
            continue;
        }
        // A heading is `commit`, `git commit` or `git-commit(1)`.
        let heading = plain(&block.text);
        let bare = heading.strip_prefix(program).and_then(|rest| rest.strip_prefix(['-', ' '])).unwrap_or(&heading);
        let name = bare.split([' ', '(', ',']).next().unwrap_or_default();
        let is_name = name.starts_with(char::is_lowercase) && name.chars().all(|c| c.is_alphanumeric() || c == '-');
        if is_name && name.len() > 1 {
            found.push(Subcommand { name: name.into(), heading: heading.clone(), passage: passage(body) });
        }
        at += body.len();
    }
}

fn add_settings(blocks: &[Block], found: &mut Vec<(String, String)>) {
    for (at, block) in blocks.iter().enumerate().filter(|(_, block)| block.kind == Kind::Tag) {
        let Some(name) = block.text.split_once('=').map(|(name, _)| plain(name)) else { continue };
        if found.len() < MAX_SETTINGS && !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase()) {
            found.push((format!("{name}="), passage(body_of(blocks, at))));
        }
    }
}

/// The blocks that are indented under the one at `at`.
fn body_of(blocks: &[Block], at: usize) -> &[Block] {
    let after = &blocks[at + 1..];
    &after[..after.iter().take(MAX_PASSAGE_BLOCKS).take_while(|block| block.depth > blocks[at].depth).count()]
}

fn passage(blocks: &[Block]) -> String {
    let mut text = String::new();
    for block in blocks {
        let room = MAX_PASSAGE_BYTES.saturating_sub(text.len());
        if room == 0 {
            break;
        }
        text.push_str(&plain(&block.text[..block.text.floor_char_boundary(room)]));
        text.push('\n');
    }
    text.trim_end().into()
}
