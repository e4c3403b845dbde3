//! Merges the word lists in the folders under `data` into one sorted table, so that nothing is built at run time.
//! Each file becomes a class, named after it.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let mut lists = Vec::new();
    for folder in ["data/words", "data/programs", "data/gate"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in fs::read_dir(folder)? {
            lists.push(entry?.path());
        }
    }
    lists.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    lists.sort();

    let mut code = String::from("impl Class {\n");
    let mut classes = BTreeMap::<String, u32>::new();
    for (bit, path) in lists.iter().enumerate() {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().to_uppercase().replace('-', "_");
        writeln!(code, "pub const {name}: Class = Class(1 << {bit});")?;
        let list = fs::read_to_string(path)?;
        for word in list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace) {
            *classes.entry(word.to_lowercase()).or_default() |= 1 << bit;
        }
    }

    // Offsets into one string, because a table of `&str` costs a relocation a word when the program starts.
    let mut text = String::new();
    writeln!(code, "}}\nstatic ENTRIES: [(u16, u16, u32); {}] = [", classes.len())?;
    for (word, class) in &classes {
        writeln!(code, "({}, {}, {class}),", text.len(), text.len() + word.len())?;
        text.push_str(word);
    }
    writeln!(code, "];\nstatic TEXT: &str = {text:?};")?;
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("lexicon.rs"), code)?)
}
