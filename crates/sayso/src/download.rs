//! Getting an on-device model, with the user's consent to its size.

use sayso_core::{Error, Result, text};
use sayso_local::{Entry, Hub, Library, Stage, catalogue, check_cpu};
use sayso_ui::StatusLine;

use crate::app::App;

/// Downloads `wanted`, or else the best catalogue model that the hub serves, and returns which it was.
pub fn download(app: &App, wanted: Option<Entry>) -> Result<Entry> {
    check_cpu()?;
    let (hub, library) = (Hub::from_environment(&app.cancel)?, Library::new(&app.folders));
    let automatic = || catalogue().iter().filter(|entry| entry.automatic).cloned().collect();
    let mut candidates = wanted.map_or_else(automatic, |entry| vec![entry]).into_iter().peekable();
    let mut refusal = String::new();
    while let Some(entry) = candidates.next() {
        if library.entry_path(&entry).is_file() {
            app.output.note(&format!("{} is already downloaded", entry.name));
            return Ok(entry);
        }
        // The hub is not contacted before a yes, unless only it knows the size.
        let stated = entry.download_bytes();
        stated.map_or(Ok(()), |bytes| app.confirm(&offer(&entry, bytes)))?;
        match hub.look_up(&entry)? {
            Ok(download) => {
                if stated.is_none() {
                    app.confirm(&offer(&entry, download.bytes()))?;
                }
                app.output.note(&format!(
                    "getting {} from {} ({})",
                    entry.name,
                    entry.repository,
                    text::size(download.bytes())
                ));
                let mut status = StatusLine::new(app.output);
                library.install(&hub, &download, &app.cancel, &mut |stage| match stage {
                    Stage::Downloading(done, all) => status.progress("downloading", done, all),
                    Stage::Converting(done, all) => status.progress("converting", done, all),
                })?;
                status.clear();
                app.output.note(&format!("{} is ready", entry.name));
                return Ok(entry);
            }
            Err(reason) => refusal = reason,
        }
        if let Some(next) = candidates.peek() {
            app.output.note(&format!("{refusal}; the next best is {}", next.name));
        }
    }
    Err(Error::failed(refusal)
        .hint("check the name, set `HF_TOKEN` or `HF_ENDPOINT`, or give a file to `sayso model use`"))
}

fn offer(entry: &Entry, bytes: u64) -> String {
    let kept = entry.converted_bytes().map(|kept| format!(", of which {} stays on disk", text::size(kept)));
    format!("download the on-device model {} ({}{})", entry.name, text::size(bytes), kept.unwrap_or_default())
}
