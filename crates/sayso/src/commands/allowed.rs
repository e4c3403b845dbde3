//! `sayso allowed`: lists the always-allowed commands, and takes one back.

use sayso_core::{Error, Result};
use sayso_ui::escape_line;

use crate::app::App;
use crate::rules;

pub fn run(app: &App, remove: Option<usize>) -> Result<()> {
    if let Some(number) = remove {
        return rules::change_allowed(&app.folders, |shapes| {
            let index = number.checked_sub(1).filter(|&index| index < shapes.len());
            let index =
                index.ok_or_else(|| Error::usage(format!("there is no entry {number}")).hint("see `sayso allowed`"))?;
            app.output.note(&format!("`{}` asks again", shapes.remove(index)));
            Ok(())
        });
    }
    let shapes: Vec<String> = rules::allowed(&app.folders)?.iter().map(ToString::to_string).collect();
    if app.json {
        return app.output.json(&shapes.into());
    }
    if shapes.is_empty() {
        app.output.note("nothing is always allowed; `a` on a card adds its command");
    }
    app.output.data(
        &(1..).zip(&shapes).map(|(number, shape)| format!("{number}  {}\n", escape_line(shape))).collect::<String>(),
    )
}
