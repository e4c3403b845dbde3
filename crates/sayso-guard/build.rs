//! Packs `rules/*.toml` into one text with a sorted index, so that a process decodes only the rules that it meets.
//!
//! The index holds offsets rather than references, which the loader would have to relocate at every start.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

#[expect(dead_code, reason = "examples are not packed")]
#[path = "src/rules/table.rs"]
mod table;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut paths = fs::read_dir("rules")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();

    let (mut packed, mut rules, mut names) = (String::new(), Vec::new(), BTreeMap::new());
    for path in paths {
        let at = |line, message| format!("{}:{line}: {message}", path.display());
        for table in table::read(&fs::read_to_string(&path)?).map_err(|(line, message)| at(line, message))? {
            for key in table.keys() {
                if names.insert(key.clone(), rules.len()).is_some() {
                    return Err(at(table.line, format!("`{key}` already has a rule")).into());
                }
            }
            let start = packed.len();
            for clause in &table.clauses {
                packed.extend(clause.iter().map(|field| format!("{}={}\t", field.key, field.value)));
                packed.push('\n');
            }
            rules.push((start, packed.len()));
        }
    }
    let mut index = Vec::new();
    for (name, rule) in names {
        index.push((packed.len(), packed.len() + name.len(), rule));
        packed.push_str(&name);
    }

    let code = format!(
        "static PACKED: &str = {packed:?};\nstatic RULES: [(u32, u32); {}] = {rules:?};\n\
         static NAMES: [(u32, u32, u32); {}] = {index:?};\n",
        rules.len(),
        index.len()
    );
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("rules.rs"), code)?)
}
