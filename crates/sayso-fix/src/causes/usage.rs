//! Arguments in the wrong order or shape, where mending them takes more than a rule can say.

use crate::part::Part;
use crate::{Diagnosis, data};

pub fn diagnose(part: Part) -> Option<Diagnosis> {
    match part.program() {
        "sed" => open_substitution(part),
        "ssh" => port_in_host(part),
        "find" => misplaced_start(part),
        "python" | "python3" | "node" | "bash" | "sh" | "ruby" => wrong_interpreter(part),
        "grep" | "tar" | "chmod" | "chown" | "ln" | "service" => swapped(part),
        "git" => unquoted_message(part),
        "curl" | "wget" => mistyped_scheme(part),
        _ => None,
    }
}

fn wrong_interpreter(part: Part) -> Option<Diagnosis> {
    let family = |program: &str| if program == "sh" { "bash".to_owned() } else { program.replace('3', "") };
    let (script, program) = (part.word(1), part.program());
    let right = data::value("interpreters", script.rsplit_once('.')?.1).filter(|it| family(it) != family(program))?;
    let diagnosis = Diagnosis::new(format!("`{script}` is not written for `{program}`"));
    part.case.exists(script).then(|| diagnosis.sure(part.replace(0, right), format!("run it with {right}")))
}

fn open_substitution(part: Part) -> Option<Diagnosis> {
    let at = part.operands().find(|&at| part.word(at).starts_with("s/") && !part.word(at).contains(';'))?;
    let (script, text) = (part.word(at), part.text(at..at + 1));
    let slashes: Vec<_> =
        script.match_indices('/').map(|it| it.0).filter(|&at| !script[..at].ends_with('\\')).collect();
    if slashes.len() == 2 {
        let (open, quote) = text.split_at(text.len() - usize::from(text.ends_with(['\'', '"'])));
        let diagnosis = Diagnosis::new("the `s` command lacks its last `/`");
        return Some(diagnosis.sure(part.replace(at, &format!("{open}/{quote}")), "close it"));
    }
    // Two absolute paths meet at a doubled slash.
    let (from, rest) =
        script[2..].split_once("//").filter(|(from, _)| from.starts_with('/') && !script.contains('|'))?;
    let (to, flags) = rest.rsplit_once('/')?;
    let fixed = part.replace(at, &part.case.quoted(&format!("s|{from}|/{to}|{flags}")));
    Some(Diagnosis::new("the paths hold the `/` that ends the pattern").likely(fixed, "part them with `|`"))
}

fn port_in_host(part: Part) -> Option<Diagnosis> {
    let at = part
        .operands()
        .find(|&at| part.case.blames("unknown-host", part.word(at).rsplit('@').next().unwrap_or_default()));
    let at = at.or((part.case.is_blind && part.len() == 2).then_some(1))?;
    let (host, port) = part.word(at).split_once(':').filter(|(_, port)| port.parse::<u16>().is_ok())?;
    let fixed = part.replace(at, &format!("-p {port} {}", part.case.quoted(host)));
    Some(Diagnosis::new("`ssh` takes the port as a flag").sure(fixed, "use `-p`"))
}

/// `find -name x src`
fn misplaced_start(part: Part) -> Option<Diagnosis> {
    let last = part.len() - 1;
    let is_folder = part.word(1).starts_with('-') && last > 2 && part.case.path(part.word(last)).is_dir();
    let fixed = part.replace_all(1..last + 1, &format!("{} {}", part.text(last..last + 1), part.text(1..last)));
    (is_folder && part.case.says("expanded-pattern") && !part.destroys())
        .then(|| Diagnosis::new("`find` takes the folder before the tests").sure(fixed, "put it first"))
}

fn swapped(part: Part) -> Option<Diagnosis> {
    let [first, second] = part.operands().collect::<Vec<_>>()[..] else { return None };
    let (one, other) = (part.word(first), part.word(second));
    let is_reversed = match part.program() {
        "grep" => part.case.path(one).is_file() && !part.case.exists(other) && !other.contains(['.', '/']),
        "tar" => part.word(1).starts_with("-c") && part.case.path(one).is_dir() && !part.case.exists(other),
        "service" => data::is_among("start stop restart reload status", one),
        "ln" => !part.case.exists(one) && part.case.path(other).is_file() && !part.has_letter("f"),
        "chmod" => {
            part.case.exists(one) && !part.case.exists(other) && other.chars().all(|c| "01234567ugoa+-=rwx".contains(c))
        }
        _ => part.case.exists(one) && !part.case.exists(other) && part.case.blames("unknown-name", one),
    };
    let fixed =
        part.replace_all(first..second + 1, &format!("{} {}", part.text(second..second + 1), part.text(first..second)));
    (is_reversed && second == first + 1 && !one.is_empty() && !other.is_empty()).then(|| {
        Diagnosis::new(format!("`{}` takes its arguments the other way round", part.program())).sure(fixed, "swap them")
    })
}

/// `git commit -m fix the bug`, and `git commit "fix the bug"`.
fn unquoted_message(part: Part) -> Option<Diagnosis> {
    let case = part.case;
    if !part.starts_with("git commit") || !(case.is_blind || case.says("missing-path")) {
        return None;
    }
    let Some(flag) = (2..part.len()).find(|&at| data::is_among("-m -am --message", part.word(at))) else {
        let at = part.operands().find(|&at| part.word(at).contains(' ') && !case.exists(part.word(at)))?;
        return Some(Diagnosis::new("the message lacks its `-m`").sure(part.insert_before(at, "-m"), "add it"));
    };
    let is_bare = |&at: &usize| !part.word(at).starts_with('-') && part.word(at) == part.text(at..at + 1);
    let words: Vec<_> = (flag + 1..part.len()).take_while(is_bare).map(|at| part.word(at)).collect();
    let fixed = part.replace_all(flag + 1..flag + 1 + words.len(), &case.quoted(&words.join(" ")));
    (words.iter().skip(1).any(|word| !case.exists(word)))
        .then(|| Diagnosis::new("git took the rest of the message for paths").sure(fixed, "quote the message"))
}

fn mistyped_scheme(part: Part) -> Option<Diagnosis> {
    part.operands().find_map(|at| {
        let scheme =
            part.word(at).split_once("://").filter(|it| !data::is_among("http https ftp ftps sftp tftp", it.0))?.0;
        let real = crate::near::nearest(scheme, ["https", "http"], crate::near::ONE_SLIP).into_iter().next()?;
        let fixed = part.replace(at, &part.text(at..at + 1).replacen(scheme, &real, 1));
        Some(Diagnosis::new(format!("`{scheme}` is not a protocol")).sure(fixed, format!("use `{real}`")))
    })
}
