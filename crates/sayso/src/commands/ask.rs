//! `sayso ask`: an answer in words, from the model, the manuals and the files that the question names.

use sayso_core::{Error, Request, Result, Wish};
use sayso_engine::Context;
use sayso_manual::Manual;
use sayso_store::Journal;

use super::request::{self, Occasion, pipe};
use crate::app::App;
use crate::args::Options;

pub fn run(app: &App, options: &Options, question: &str) -> Result<i32> {
    let (attachment, _) = pipe::read(app, false)?;
    let mut request = match (question, attachment) {
        ("", None) => return Err(Error::usage("there is no question").hint("try `sayso ask what is a symlink`")),
        ("", Some(piped)) => Request::new(piped.start.trim(), None),
        (_, attachment) => Request::new(question, attachment),
    };
    let site = Context::here(app.settings.shell, &app.folders)?.site;
    if options.continues {
        request.earlier =
            Journal::open_existing(&app.folders.data)?.map_or(Ok(Vec::new()), |journal| journal.chat(&site.folder))?;
    }
    // A question that came through a pipe is not the user's word on what may be read.
    request.sources = sayso_engine::sources_for(question, &site, &Manual::from_environment(&app.folders.cache));
    if let Some(names) = names_of_sources(&request) {
        app.output.note(&names);
    }
    let outcome = request::carry_out(app, options, Request { wish: Wish::Answer, ..request }, Occasion::default());
    if let Some(exchange) = outcome.exchange.filter(|_| !app.is_private) {
        let saved = Journal::open(&app.folders.data).and_then(|journal| journal.add_to_chat(&site.folder, &exchange));
        saved.unwrap_or_else(|error| app.output.warning(&error));
    }
    outcome.status
}

pub fn names_of_sources(request: &Request) -> Option<String> {
    let names: Vec<&str> = request.sources.iter().map(|(name, _)| name.as_str()).collect();
    (!names.is_empty()).then(|| format!("read {}", names.join(", ")))
}
