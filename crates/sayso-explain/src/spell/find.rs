//! The tests of `find` with their values.

use sayso_core::text::count;

use super::mode;
use crate::brief::{list, quoted};

const TYPES: [(&str, &str); 7] = [
    ("f", "regular files"),
    ("d", "directories"),
    ("l", "symbolic links"),
    ("p", "named pipes"),
    ("s", "sockets"),
    ("b", "block devices"),
    ("c", "character devices"),
];
const SIZE_UNITS: [(&str, &str); 6] = [
    ("c", "bytes"),
    ("k", "KiB"),
    ("M", "MiB"),
    ("G", "GiB"),
    ("b", "blocks of 512 bytes"),
    ("", "blocks of 512 bytes"),
];

pub fn find_test(name: &str, value: &str) -> Option<String> {
    match name {
        "-mtime" | "-atime" | "-ctime" | "-mmin" | "-amin" | "-cmin" => age(name, value),
        "-size" => size(value),
        "-perm" => permissions(value),
        "-type" => {
            let types: Option<Vec<_>> = value.split(',').map(|letter| look_up(&TYPES, letter)).collect();
            Some(format!("Matches only this type of file: {}.", list(&types?, "or")))
        }
        "-name" | "-iname" if !value.is_empty() => {
            let case = if name == "-iname" { ", in upper or lower case" } else { "" };
            Some(format!("Matches files whose name, without its folder, fits the pattern {}{case}.", quoted(value)))
        }
        "-maxdepth" => {
            Some(format!("Descends at most {} below the starting point.", count(value.parse().ok()?, "level")))
        }
        "-mindepth" => Some(format!(
            "Skips whatever is less than {} below the starting point.",
            count(value.parse().ok()?, "level")
        )),
        _ => None,
    }
}

fn look_up(table: &[(&str, &'static str)], key: &str) -> Option<&'static str> {
    table.iter().find(|(listed, _)| *listed == key).map(|(_, text)| *text)
}

/// The sign, the number, and the unit after it.
fn comparison(value: &str) -> Option<(&str, usize, &str)> {
    let (sign, rest) = value.split_at(usize::from(value.starts_with(['+', '-'])));
    let (digits, unit) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    Some((sign, digits.parse::<u32>().ok()? as usize, unit))
}

fn age(name: &str, value: &str) -> Option<String> {
    let (sign, amount, "") = comparison(value)? else { return None };
    let event =
        look_up(&[("-m", "last modified"), ("-a", "last accessed"), ("-c", "whose status last changed")], &name[..2])?;
    let is_days = name.ends_with("time");
    let span = |amount| count(amount, if is_days { "day" } else { "minute" });
    let when = match sign {
        // The fraction of a day is dropped before the comparison.
        "+" if is_days => {
            format!("more than {} ago. Only whole days count, so that is at least {}", span(amount), span(amount + 1))
        }
        "+" => format!("more than {} ago", span(amount)),
        "-" => format!("less than {} ago", span(amount)),
        _ if is_days => format!("between {amount} and {} ago", span(amount + 1)),
        _ => format!("{} ago", span(amount)),
    };
    Some(format!("Matches files {event} {when}."))
}

fn size(value: &str) -> Option<String> {
    let (sign, amount, suffix) = comparison(value)?;
    let unit = look_up(&SIZE_UNITS, suffix)?;
    let relation = look_up(&[("+", "more than "), ("-", "less than "), ("", "")], sign)?;
    let rounding = match (sign, amount) {
        _ if suffix == "c" => "",
        ("+", _) | (_, 0) => "",
        ("-", 1) => " GNU find rounds sizes up to that unit first, so only empty files match.",
        _ => " GNU find rounds sizes up to that unit first.",
    };
    Some(format!("Matches files whose size is {relation}{amount} {unit}.{rounding}"))
}

fn permissions(value: &str) -> Option<String> {
    Some(if let Some(all) = value.strip_prefix('-') {
        format!("Matches files that have at least {}.", mode::set_bits(all, "and")?)
    } else if let Some(any) = value.strip_prefix(['/', '+']) {
        format!("Matches files that have {}.", mode::set_bits(any, "or")?)
    } else {
        let exact = mode::octal(value).or_else(|| mode::set_bits(value, "and"))?;
        format!("Matches files with exactly these permissions: {exact}.")
    })
}
