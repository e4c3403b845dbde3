//! From the settings to the model that answers.

use sayso_core::settings::Provider;
use sayso_core::{Error, Model, Result};
use sayso_local::{Choice, Entry, Library, LocalModel};
use sayso_providers::OpenAiCompatible;
use sayso_ui::panel::Responder;

use crate::app::App;
use crate::download::download;

/// Offers the download where one is needed.
pub fn open(app: &App) -> Result<Box<dyn Model>> {
    open_after(app, |entry| download(app, entry))
}

pub fn open_without_download(app: &App) -> Result<Box<dyn Model>> {
    open_after(app, |_| Err(Error::failed("no model is downloaded").hint("run `sayso model download`")))
}

fn open_after(app: &App, download: impl Fn(Option<Entry>) -> Result<Entry>) -> Result<Box<dyn Model>> {
    if app.settings.provider == Provider::Custom {
        return Ok(Box::new(OpenAiCompatible::new(&app.settings)?));
    }
    sayso_local::check_cpu()?;
    let library = Library::new(&app.folders);
    let choice = match library.current(app.settings.model.as_deref())? {
        Some(Choice::Hub(entry)) if !library.entry_path(&entry).is_file() => Choice::Hub(download(Some(entry))?),
        Some(choice) => choice,
        None => Choice::Hub(download(None)?),
    };
    Ok(Box::new(LocalModel::new(choice.name(), library.path(&choice), &app.settings, &app.folders)?))
}

pub fn responder(app: &App) -> Responder {
    let name = open_without_download(app).map_or_else(|_| "no model".into(), |model| model.name());
    Responder { name, is_hosted: app.settings.provider == Provider::Custom }
}
