//! How the things that sayso relies on stand on this machine. Nothing is changed, and no network is used.

use sayso_core::settings::SettingsFile;
use sayso_core::{Error, Result, text};
use sayso_store::{Filter, Journal};
use sayso_ui::panel::Check;

use crate::app::App;
use crate::models;

pub fn local(app: &App) -> Vec<Check> {
    let holds = |is_so: bool, yes: &str, no: &str| if is_so { Ok(yes.to_owned()) } else { Err(Error::failed(no)) };
    let path = app.folders.settings_file();
    let journal = || {
        Journal::open_existing(&app.folders.data)?.map_or(Ok(Vec::new()), |journal| journal.runs(&Filter::default()))
    };
    let saved = format!("exact, with {} kept", text::size(app.undo_store().kept_bytes()));
    let checks: [(_, Result<String>); 7] = [
        ("settings", SettingsFile::read(&path).and_then(|file| file.settings()).map(|_| app.short_path(&path))),
        ("model", models::open_without_download(app).map(|model| model.name())),
        ("back end", sayso_local::check_cpu().map(|()| sayso_local::backend_name())),
        ("hooks", holds(app.hook.is_some(), "loaded in this shell", "not loaded; run `sayso hooks install`")),
        ("sandbox", holds(sayso_exec::can_confine(), "reads are confined", "this system cannot confine a read")),
        ("undo", holds(sayso_exec::can_watch(), &saved, "only the files that a command names are saved")),
        ("journal", journal().map(|_| app.short_path(&Journal::path(&app.folders.data)))),
    ];
    let check = |(name, found): (_, Result<String>)| Check {
        name,
        is_fine: found.is_ok(),
        text: found.unwrap_or_else(|error| error.message),
    };
    checks.map(check).into()
}
