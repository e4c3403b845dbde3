//! The names that a project's own files define: scripts, targets, services and dependencies.

use std::path::Path;

use serde_json::Value;

use super::{entries, text, upwards};

const LOCK_FILES: [(&str, &str); 4] =
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];

pub fn scripts(folder: &Path) -> Vec<String> {
    package_keys(folder, &["scripts"])
}

pub fn node_dependencies(folder: &Path) -> Vec<String> {
    package_keys(folder, &["dependencies", "devDependencies"])
}

fn package_keys(folder: &Path, tables: &[&str]) -> Vec<String> {
    let package = upwards(folder, "package.json").and_then(|file| serde_json::from_str::<Value>(&text(&file)).ok());
    let tables = tables.iter().filter_map(|table| package.as_ref()?.get(table)?.as_object());
    tables.flat_map(|table| table.keys().cloned()).collect()
}

pub fn node_manager(folder: &Path) -> &'static str {
    LOCK_FILES.iter().find(|(file, _)| upwards(folder, file).is_some()).map_or("npm", |(_, manager)| manager)
}

pub fn make_targets(folder: &Path) -> Vec<String> {
    let source = first_text(folder, "GNUmakefile makefile Makefile");
    rule_heads(&source).flat_map(str::split_whitespace).filter(|name| is_target(name)).map(String::from).collect()
}

pub fn just_recipes(folder: &Path) -> Vec<String> {
    let source = first_text(folder, "justfile Justfile .justfile");
    let names = rule_heads(&source).filter_map(|head| head.trim_start_matches('@').split_whitespace().next());
    names.map(String::from).collect()
}

fn rule_heads(source: &str) -> impl Iterator<Item = &str> {
    let rules = source.lines().filter(|line| !line.starts_with([' ', '\t', '#'])).filter_map(|it| it.split_once(':'));
    rules.filter(|(head, rest)| !head.contains('=') && !rest.starts_with('=')).map(|(head, _)| head)
}

fn is_target(name: &str) -> bool {
    !name.starts_with('.') && !name.contains(['%', '$', '(', ')'])
}

pub fn compose_services(folder: &Path) -> Vec<String> {
    let source = first_text(folder, "compose.yaml compose.yml docker-compose.yml docker-compose.yaml");
    let body = source.lines().skip_while(|line| line.trim_end() != "services:").skip(1);
    let body: Vec<_> = body.filter(|line| !line.trim().is_empty()).take_while(|line| line.starts_with(' ')).collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let services = body.iter().filter(|line| indent(line) == indent(body[0]));
    services.filter_map(|line| Some(line.trim().split_once(':')?.0.to_owned())).collect()
}

/// The folder of a Python environment in the project.
pub fn python_environment(folder: &Path) -> Option<&'static str> {
    [".venv", "venv", "env"].into_iter().find(|name| folder.join(name).join("bin/activate").exists())
}

/// The names of a folder's entries without their extensions.
pub fn stems(folder: &Path) -> Vec<String> {
    entries(folder).iter().map(|name| name.rsplit_once('.').map_or(name.as_str(), |it| it.0).to_owned()).collect()
}

pub fn ssh_hosts(home: &Path) -> Vec<String> {
    let config = text(&home.join(".ssh/config"));
    let hosts = config.lines().filter_map(|line| line.trim().strip_prefix("Host ")).flat_map(str::split_whitespace);
    hosts.filter(|host| !host.contains(['*', '?', '!'])).map(String::from).collect()
}

fn first_text(folder: &Path, names: &str) -> String {
    names.split(' ').map(|name| text(&folder.join(name))).find(|source| !source.is_empty()).unwrap_or_default()
}
