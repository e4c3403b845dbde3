//! Which real word a mistyped one was meant to be.

/// Costs, by how often fingers make each slip.
const CASE: u32 = 1;
pub const SWAP: u32 = 5;
const DOUBLED: u32 = 6;
const DROPPED: u32 = 7;
const ADDED: u32 = 8;
pub const NEXT_KEY: u32 = 9;
pub const ONE_SLIP: u32 = 10;
const SHUFFLED: u32 = 14;
pub const TWO_SLIPS: u32 = 20;
/// Close enough only for a word that the tool itself put forward.
pub const LOOSE: u32 = 40;
const KEY_ROWS: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];

/// The candidates that tie for nearest, in their given order, if they cost at most `limit`.
pub fn nearest<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>, limit: u32) -> Vec<String> {
    let (mut best, mut found) = (limit, Vec::<String>::new());
    for candidate in candidates {
        let candidate = candidate.as_ref();
        let Some(cost) = cost(typed, candidate, limit).filter(|&cost| cost <= best) else { continue };
        if cost < best {
            (best, found) = (cost, Vec::new());
        }
        if !found.iter().any(|known| known == candidate) {
            found.push(candidate.to_owned());
        }
    }
    found
}

/// The nearest candidate, unless another is as near.
pub fn only<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>, limit: u32) -> Option<String> {
    <[String; 1]>::try_from(nearest(typed, candidates, limit)).ok().map(|[found]| found)
}

/// `report-2023` is another file than `report-2024`, however alike they look.
pub fn has_same_digits(one: &str, other: &str) -> bool {
    one.matches(char::is_numeric).eq(other.matches(char::is_numeric))
}

fn cost(typed: &str, real: &str, limit: u32) -> Option<u32> {
    let most_slips = (limit / ONE_SLIP).max(1) as usize;
    if typed == real || typed.len().abs_diff(real.len()) > most_slips || typed.len() > 100 {
        return None;
    }
    let (typed, real) = (typed.to_lowercase(), real.to_lowercase());
    let (given, meant): (Vec<char>, Vec<char>) = (typed.chars().collect(), real.chars().collect());
    let longest = given.len().max(meant.len());
    match strsim::osa_distance(&typed, &real) {
        0 => Some(CASE),
        1 => {
            let cost = slip(&given, &meant);
            // Among short words, nearly any change leads to another word.
            let allowed = match longest {
                0..=2 => SWAP,
                3 => NEXT_KEY,
                _ => ONE_SLIP,
            };
            (cost <= allowed || (limit == LOOSE && longest > 1)).then_some(cost)
        }
        2 if longest >= 4 && sorted(&given) == sorted(&meant) => Some(SHUFFLED),
        2 if longest >= 7 && given.first() == meant.first() => Some(TWO_SLIPS),
        slips if slips * 2 <= longest => Some(TWO_SLIPS + 3 * slips as u32),
        _ => None,
    }
}

/// The cost of the one edit between two words.
fn slip(given: &[char], meant: &[char]) -> u32 {
    let at = given.iter().zip(meant).take_while(|(one, other)| one == other).count();
    if given.len() < meant.len() {
        DROPPED
    } else if given.len() > meant.len() {
        if at > 0 && given[at] == given[at - 1] { DOUBLED } else { ADDED }
    } else if given.get(at + 1) != meant.get(at + 1) {
        SWAP
    } else if are_neighbours(given[at], meant[at]) {
        NEXT_KEY
    } else {
        ONE_SLIP
    }
}

fn are_neighbours(one: char, other: char) -> bool {
    let place = |key| KEY_ROWS.iter().enumerate().find_map(|(row, keys)| Some((row, keys.find(key)?)));
    place(one).zip(place(other)).is_some_and(|(a, b)| a.0.abs_diff(b.0) <= 1 && a.1.abs_diff(b.1) <= 1)
}

fn sorted(letters: &[char]) -> Vec<char> {
    let mut letters = letters.to_vec();
    letters.sort_unstable();
    letters
}
