//! The generated reference, which must match the program.

use std::fmt::Write;

use sayso_core::Settings;
use sayso_core::settings::DEFINITIONS;

#[test]
fn the_reference_matches_the_help_and_the_settings() {
    let home = crate::home();
    let mut page = "# Reference\n\nGenerated from the program. `UPDATE_REFERENCE=1 cargo test reference` writes it again.\n\n\
        ## Settings\n\n`sayso config path` names the file. An option counts before a variable, and that before the file.\n\n\
        | Key | Default | Variable | Meaning |\n|---|---|---|---|\n"
        .to_owned();
    for setting in DEFINITIONS {
        let variable = setting.variable.map(|name| format!("`{name}`")).unwrap_or_default();
        writeln!(
            page,
            "| `{}` | `{}` | {variable} | {} |",
            setting.key,
            (setting.get)(&Settings::default()),
            setting.about
        )
        .unwrap();
    }
    for command in [
        "sayso",
        "sayso undo",
        "sayso snapshot",
        "sayso history",
        "sayso hooks",
        "sayso model",
        "sayso config",
        "sayso allowed",
        "sayso batch",
    ] {
        write!(page, "\n## {command}\n\n```\n{}```\n", home.run_shell(&format!("{command} -h")).success()).unwrap();
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference.md");
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "run `UPDATE_REFERENCE=1 cargo test reference`");
}
