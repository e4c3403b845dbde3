//! `sayso last`: the latest run in full.

use sayso_core::Result;
use sayso_store::{Filter, Journal};

use crate::app::App;

pub fn run(app: &App) -> Result<()> {
    let filter = Filter { count: 1, ..Filter::default() };
    let runs = Journal::open_existing(&app.folders.data)?.map_or(Ok(Vec::new()), |journal| journal.runs(&filter))?;
    match runs.first() {
        latest if app.json => app.output.json(&latest.map(sayso_ui::json::run).into()),
        Some(run) => app.output.data(&sayso_ui::history::details(run, app.output.data_look)),
        None => {
            app.output.note("nothing has run yet");
            Ok(())
        }
    }
}
