//! `sayso doctor`: the checks of this machine.

use sayso_core::Result;
use sayso_ui::panel::Check;
use serde_json::json;

use crate::app::App;
use crate::checks;

pub fn run(app: &App) -> Result<()> {
    // Damaged settings are one of the findings.
    let settings = App::settings_in_force(&app.folders).unwrap_or_else(|_| app.settings.clone());
    let checks = checks::local(&App { settings, ..app.clone() });
    if app.json {
        let object = |check: &Check| json!({ "name": check.name, "ok": check.is_fine, "text": check.text });
        return app.output.json(&checks.iter().map(object).collect());
    }
    let row = |check: &Check| (check.name, format!("{}: {}", if check.is_fine { "ok" } else { "no" }, check.text));
    app.output.data(&sayso_ui::table(&checks.iter().map(row).collect::<Vec<_>>(), app.output.data_look))
}
