//! From the settings to the model that answers, and asking it for one sentence.

use sayso_core::settings::Provider;
use sayso_core::{Attachment, Cancel, Error, Model, Progress, Request, Result, Wish};
use sayso_engine::{Action, Context, Conversation, Ending, Machine};
use sayso_guard::Guard;
use sayso_local::{Choice, Entry, Library, LocalModel};
use sayso_providers::OpenAiCompatible;
use sayso_ui::panel::Responder;

use crate::app::App;
use crate::args::Options;
use crate::commands::request::setup;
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

/// The first sentence of the model's answer. `output` is attached, cut to about so many tokens.
pub fn remark(app: &App, question: &str, output: Option<(&str, usize)>) -> Result<String> {
    let (model, guard, context) =
        (open_without_download(app)?, Guard::default(), Context::here(app.settings.shell, &app.folders)?);
    let mut setup = setup::read(app, &Options::default(), &context, false, false)?;
    setup.window_tokens =
        output.map_or(setup.window_tokens, |(_, tokens)| setup.window_tokens.min(tokens as u32 * 8 / 3));
    let attachment = output.map(|(text, _)| Attachment::from_text(text));
    let request = Request { wish: Wish::Answer, ..Request::new(format!("{question} Use one sentence."), attachment) };
    let mut conversation = Conversation::new(&guard, setup, context.site, Machine::load(&app.folders.cache), request);
    let (prompt, mut stream) = (conversation.prompt(model.is_on_device()), conversation.answer_stream());
    let (mut text, enough) = (String::new(), Cancel::within(&app.cancel));
    let end_of_sentence =
        |text: &str| [". ", ".\n", "。"].iter().filter_map(|end| Some(text.find(end)? + end.trim_end().len())).min();
    let reply = model.generate(&prompt, &enough, &mut |progress| {
        if let Progress::Text(piece) = progress {
            text += stream.push(piece);
            end_of_sentence(&text).inspect(|_| enough.set());
        }
    });
    app.cancel.check()?;
    let text = match end_of_sentence(&text) {
        Some(end) => conversation.reveal(&text[..end]),
        None => match conversation.replied(reply)? {
            Action::End(Ending::Answered { text, .. }) => text,
            _ => return Err(Error::failed("the model gave no answer")),
        },
    };
    Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
}
