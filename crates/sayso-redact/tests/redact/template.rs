//! Fills `{{N:CLASS}}` with seeded random characters, so that no file holds what looks like a live token.

const ALNUM: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// With the same seed, the same placeholder has the same value.
pub fn fill(template: &str, seed: u64) -> String {
    let mut parts = template.split("{{");
    let mut filled = parts.next().unwrap().to_owned();
    for part in parts {
        match part.split_once("}}").and_then(|(placeholder, rest)| Some(value(placeholder, seed)? + rest)) {
            Some(part) => filled += &part,
            None => filled += &format!("{{{{{part}"),
        }
    }
    filled
}

fn value(placeholder: &str, seed: u64) -> Option<String> {
    if placeholder == "PRIVATE" {
        return Some(placeholder.to_owned());
    }
    let (length, class) = placeholder.split_once(':')?;
    let alphabet = match class {
        "alnum" => ALNUM.to_owned(),
        "upper" => ALNUM.replace(char::is_lowercase, ""),
        "hex" => "0123456789abcdef".to_owned(),
        "b64" => format!("{ALNUM}+/"),
        _ => return None,
    };
    let seed = placeholder.bytes().fold(seed, |seed, byte| seed.wrapping_mul(257).wrapping_add(byte.into()));
    let mut rng = fastrand::Rng::with_seed(seed);
    Some((0..length.parse().ok()?).map(|_: usize| char::from(rng.choice(alphabet.bytes()).unwrap())).collect())
}
