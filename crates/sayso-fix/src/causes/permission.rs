//! A script that cannot be started, and work that needs root.

use crate::machine::{self, programs};
use crate::output::mentions;
use crate::part::Part;
use crate::{Diagnosis, data};

pub fn of_script(part: Part) -> Option<Diagnosis> {
    let case = part.case;
    let path = part.path(0).filter(|path| path.contains('/') && !part.call.follows_cd)?;
    let (start, script) = (machine::first_bytes(&case.path(&path), 200)?, part.text(0..1));
    if path.ends_with("bin/activate") {
        let diagnosis = Diagnosis::new("this script has to run in your own shell");
        return Some(diagnosis.sure(part.insert_before(0, "source"), "source it"));
    }
    if !programs::is_executable(&case.path(&path)) {
        let extension = path.rsplit_once('.').map_or("", |it| it.1);
        let interpreter =
            data::value("interpreters", extension).filter(|_| !start.starts_with(b"#!") && extension != "sh");
        let diagnosis = Diagnosis::new(format!("`{path}` is not executable"));
        return Some(match interpreter {
            Some(interpreter) => {
                diagnosis.likely(part.insert_before(0, interpreter), format!("run it with {interpreter}"))
            }
            None => diagnosis.sure(case.after(&format!("chmod +x {script}")), "make it executable"),
        });
    }
    let first_line = start.split(|&byte| byte == b'\n').next()?;
    if first_line.starts_with(b"#!") && first_line.ends_with(b"\r") {
        let step = if cfg!(target_os = "linux") { r"sed -i 's/\r$//'" } else { r"perl -pi -e 's/\r$//'" };
        let diagnosis = Diagnosis::new(format!("`{path}` has Windows line endings"));
        let diagnosis = diagnosis.sure(case.after(&format!("{step} {script}")), "convert them");
        return Some(diagnosis.prevented_by("save scripts with LF line endings"));
    }
    let has_no_interpreter = case.says("bad-interpreter") || (!first_line.starts_with(b"#!") && case.says("syntax"));
    let interpreter = data::value("interpreters", path.rsplit_once('.')?.1).filter(|_| has_no_interpreter)?;
    let diagnosis = Diagnosis::new(format!("the first line of `{path}` names no interpreter that exists here"));
    Some(diagnosis.likely(part.insert_before(0, interpreter), format!("run it with {interpreter}")))
}

pub fn diagnose(part: Part) -> Option<Diagnosis> {
    if let Some(diagnosis) = redirection(part) {
        return Some(diagnosis);
    }
    let case = part.case;
    let is_eligible = !(part.is_elevated() || part.call.is_builtin || part.is_listed("never-as-root"));
    let is_about_it = |line: &&str| {
        let is_named = |at: usize| part.path(at).is_some_and(|path| mentions(line, &path));
        line.starts_with(&format!("{}:", part.program())) || part.operands().any(is_named)
    };
    let is_refused = || {
        let denials = case.output.lines_of("denied");
        let is_system_work =
            part.is_listed("needs-root") && (!denials.is_empty() || (case.is_blind && !machine::is_root()));
        let is_own_demand = case.says("needs-root") && (case.calls.len() == 1 || !part.call.only_reads);
        is_system_work || is_own_demand || (!part.word(0).contains('/') && denials.iter().any(is_about_it))
    };
    if !is_eligible || !is_refused() {
        return None;
    }
    let diagnosis = Diagnosis::new(format!("`{}` lacks the rights for this", part.program()));
    // Where the system stopped a whole tree from being changed, it may have been right.
    let is_sweeping =
        part.starts_with("rm/chmod/chown/find") && (part.has_letter("rR") || part.has("--recursive -delete"));
    let fixed = part.insert_before(0, programs::elevator());
    Some(if is_sweeping { diagnosis } else { diagnosis.fix(fixed, "run it as root", case.says("needs-root")) })
}

/// The shell opens the file before `sudo` runs, so `tee` has to do the writing.
fn redirection(part: Part) -> Option<Diagnosis> {
    let case = part.case;
    let target = &part.call.redirections.iter().find(|redirection| redirection.writes)?.target;
    let path = part.path_of(target)?;
    let is_system_file =
        case.is_blind && !machine::is_root() && ["/etc/", "/sys/"].iter().any(|it| path.starts_with(it));
    if !(case.blames("denied", &path) || is_system_file) {
        return None;
    }
    let before = case.command.get(..target.span.start)?.trim_end().strip_suffix('>')?;
    let (before, flag) = before.strip_suffix('>').map_or((before, ""), |before| (before, "-a "));
    if before.ends_with(['2', '&']) {
        return None;
    }
    let fixed =
        format!("{} | {} tee {flag}{}", before.trim_end(), programs::elevator(), &case.command[target.span.start..]);
    let fixed = fixed.strip_prefix("sudo ").filter(|rest| rest.starts_with("echo ")).unwrap_or(&fixed).to_owned();
    Some(Diagnosis::new(format!("your shell may not write to `{path}`")).likely(fixed, "let `tee` write it as root"))
}
