//! A library that a program needs and does not find: a Python module, a Node package or a C header.

use sayso_core::Shell;

use crate::case::Case;
use crate::machine::{self, packages, project};
use crate::rules::capture;
use crate::{Diagnosis, data, near, quote};

pub fn diagnose(case: &Case) -> Option<Diagnosis> {
    if case.parts().any(|part| part.is_listed("run-elsewhere")) {
        return None;
    }
    python(case).or_else(|| node(case)).or_else(|| header(case))
}

fn python(case: &Case) -> Option<Diagnosis> {
    let module = capture(&case.output, "no module named {}")?;
    let (top, folder) = (module.split('.').next()?, &case.failed.site.folder);
    let diagnosis = Diagnosis::new(format!("Python finds no module `{module}`"));
    let known = data::value("python-packages", top);
    // Installing a mistyped or private name would fetch a stranger's package.
    let own = [project::stems(folder), project::stems(&folder.join("src"))].concat();
    let familiar = own.iter().map(String::as_str).chain(data::words("python-modules").map(|it| -> &str { it }));
    let is_slip = !data::is_listed("python-modules", top) && !near::nearest(top, familiar, near::ONE_SLIP).is_empty();
    let is_unfit = top != module || is_slip || own.iter().any(|it| it == top) || data::is_listed("python-own", top);
    if !quote::is_name(top) || (is_unfit && known.is_none()) {
        return Some(diagnosis);
    }
    if let Some(environment) = project::python_environment(folder) {
        let versions = machine::entries(&folder.join(environment).join("lib"));
        if versions.iter().any(|version| case.exists(&format!("{environment}/lib/{version}/site-packages/{top}"))) {
            let script = if case.shell == Shell::Fish { "activate.fish" } else { "activate" };
            let source = if case.shell == Shell::Sh { "." } else { "source" };
            let fixed = case.after(&format!("{source} {environment}/bin/{script}"));
            return Some(diagnosis.sure(fixed, "the project's environment has it"));
        }
    }
    let python = case.parts().find(|part| part.program().starts_with("python")).map(|part| part.text(0..1));
    let pip = python.map_or("pip".into(), |python| format!("{python} -m pip"));
    let package = known.unwrap_or(top);
    let diagnosis = diagnosis.likely(case.after(&format!("{pip} install {package}")), format!("install `{package}`"));
    Some(match case.exists("requirements.txt") {
        true => diagnosis.likely(case.after(&format!("{pip} install -r requirements.txt")), "install all requirements"),
        false => diagnosis,
    })
}

fn node(case: &Case) -> Option<Diagnosis> {
    let folder = &case.failed.site.folder;
    let install_all = |diagnosis: Diagnosis| {
        let fixed = case.after(&format!("{} install", project::node_manager(folder)));
        Some(diagnosis.sure(fixed, "install the project's dependencies"))
    };
    let Some(module) = data::phrases("missing-node-module").find_map(|pattern| capture(&case.output, pattern)) else {
        let runs_script = case.parts().any(|part| part.starts_with("npm/yarn/pnpm") && !part.has("install i ci add"));
        let lacks_tool = case.says("missing-program") && !case.says("unknown-script")
            || case.is_blind && case.failed.status == Some(127);
        let is_bare =
            || machine::upwards(folder, "node_modules").is_none() && !project::node_dependencies(folder).is_empty();
        let lacks_manager = || case.parts().any(|part| case.blames("missing-program", part.word(0)));
        return (runs_script && lacks_tool && !lacks_manager() && is_bare())
            .then(|| install_all(Diagnosis::new("the project's dependencies are not installed")))?;
    };
    let steps: Vec<_> = module.split('/').take(if module.starts_with('@') { 2 } else { 1 }).collect();
    let (package, declared) = (steps.join("/"), project::node_dependencies(folder));
    if !steps.iter().all(|step| quote::is_name(step.trim_start_matches('@'))) || case.exists(&package) {
        return None;
    }
    let diagnosis = Diagnosis::new(format!("Node finds no package `{package}`"));
    if declared.contains(&package) {
        return install_all(diagnosis);
    }
    if !near::nearest(&package, &declared, near::ONE_SLIP).is_empty() {
        return Some(diagnosis);
    }
    let manager = project::node_manager(folder);
    let add = format!("{manager} {} {}", if manager == "npm" { "install" } else { "add" }, case.quoted(&package));
    Some(diagnosis.likely(case.after(&add), format!("install `{package}`")))
}

fn header(case: &Case) -> Option<Diagnosis> {
    let header = capture(&case.output, "fatal error: {}: no such file")?;
    let diagnosis = Diagnosis::new(format!("the compiler finds no header `{header}`"));
    Some(match packages::provide(&header) {
        Some(install) => diagnosis.likely(case.after(&install), "install its development package"),
        None => diagnosis,
    })
}
