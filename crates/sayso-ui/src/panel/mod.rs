//! The panel under the shell's prompt, as a state machine: inputs and news come in, and jobs and rows go out.

mod choice;
mod frame;
mod keys;
mod settings;
mod views;

use std::time::Duration;

pub use choice::Choice;
use sayso_core::{Attachment, Error, Exchange, Failed, Request, Settings, Usage, Wish};
pub use settings::Check;
use settings::SettingsView;

use crate::live::Editor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Command,
    Fix,
    Ask,
}

/// What is to be done for the panel. Each job ends the one before it.
#[derive(Debug)]
pub enum Job {
    Choices { request: Request, may_ask_model: bool },
    OneMore,
    Edit(usize, String),
    Ask(Request),
    Stop,
    ForgetChat,
    Set(&'static str, String),
    Check,
}

#[derive(Debug)]
pub enum News {
    /// What the last command printed, where that can be known.
    Output(Option<String>),
    Chat(Vec<Exchange>),
    Settings(Settings, Responder),
    Checks(Vec<Check>),
    Status(&'static str),
    /// The reply so far.
    Text(String),
    Choice(usize, Box<Choice>),
    /// Words beside the choices, or in place of any.
    Remark(String),
    Answered(String),
    Done(Duration, Usage),
    Failed(Error),
}

#[derive(Debug)]
pub enum Effect {
    Start(Job),
    Insert(String),
    Close,
}

/// The model, as far as the settings tell.
#[derive(Clone, Debug, Default)]
pub struct Responder {
    pub name: String,
    pub is_hosted: bool,
}

/// What the shell knows when the key is pressed.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    pub typed: String,
    pub last: Option<Failed>,
    pub has_failed: bool,
    pub folder: String,
}

/// What stands in front of the mode's own view, until Esc.
enum Overlay {
    Details,
    Edit(Editor),
    Output(Editor),
    Settings(SettingsView),
}

pub struct Panel {
    opening: Opening,
    settings: Settings,
    responder: Responder,
    mode: Mode,
    overlay: Option<Overlay>,
    editor: Editor,
    /// The text that the choices are for. Absent when they are for other text or output than there is now.
    asked: Option<String>,
    /// Absent until the screen has been read.
    output: Option<Option<String>>,
    is_attached: bool,
    /// A hosted model has not been asked, since it would see the output.
    is_held: bool,
    choices: Vec<Choice>,
    selected: usize,
    chat: Vec<Exchange>,
    /// Of the question that is being answered.
    question: Option<String>,
    streamed: String,
    remark: Option<String>,
    error: Option<Error>,
    /// Absent when no job is under way.
    status: Option<&'static str>,
    spent: Option<(Duration, Usage)>,
    /// In rows: from the top of the details, or from the end of the chat.
    scroll: usize,
    /// For each row of the last frame, the choice or setting that it shows.
    row_items: Vec<Option<usize>>,
}

impl Panel {
    /// Also returns the first job.
    pub fn open(opening: Opening, settings: Settings, responder: Responder) -> (Self, Option<Effect>) {
        let mode = match opening.typed.trim() {
            "" if opening.has_failed => Mode::Fix,
            "" => Mode::Ask,
            _ => Mode::Command,
        };
        // A line that starts with a space goes nowhere unasked.
        let starts_at_once = mode == Mode::Command && !opening.typed.starts_with(' ');
        let mut panel = Self {
            editor: Editor::new(opening.typed.trim()),
            opening,
            settings,
            responder,
            mode,
            overlay: None,
            asked: None,
            output: None,
            is_attached: mode == Mode::Fix,
            is_held: false,
            choices: Vec::new(),
            selected: 0,
            chat: Vec::new(),
            question: None,
            streamed: String::new(),
            remark: None,
            error: None,
            status: None,
            spent: None,
            scroll: 0,
            row_items: Vec::new(),
        };
        let first = starts_at_once.then(|| panel.submit(true)).flatten();
        (panel, first)
    }

    pub fn hear(&mut self, news: News) -> Option<Effect> {
        match news {
            News::Output(output) => {
                self.output = Some(output.filter(|text| !text.trim().is_empty()));
                return (self.mode == Mode::Fix).then(|| self.start_fix()).flatten();
            }
            News::Chat(chat) => drop(self.chat.splice(..0, chat)),
            News::Settings(settings, responder) => {
                (self.settings, self.responder, self.asked) = (settings, responder, None)
            }
            News::Checks(checks) => {
                if let Some(Overlay::Settings(view)) = &mut self.overlay {
                    view.checks = checks;
                }
            }
            News::Status(status) => (self.status, self.streamed) = (Some(status), String::new()),
            News::Text(text) => self.streamed = text,
            News::Choice(index, choice) => match self.choices.get_mut(index) {
                Some(edited) => *edited = *choice,
                None => self.choices.push(*choice),
            },
            News::Remark(text) => self.remark = Some(text),
            News::Answered(reply) => {
                self.chat.extend(self.question.take().map(|request| Exchange { request, reply, is_answer: true }));
            }
            News::Done(time, usage) => {
                (self.status, self.spent, self.streamed) = (None, Some((time, usage)), String::new())
            }
            News::Failed(error) => {
                if let Some(question) = self.question.take().filter(|_| self.editor.text().is_empty()) {
                    self.editor = Editor::new(question);
                }
                (self.status, self.error, self.streamed) = (None, Some(error), String::new());
            }
        }
        None
    }

    pub fn is_busy(&self) -> bool {
        self.status.is_some() || self.output.is_none()
    }

    fn output(&self) -> Option<&str> {
        self.output.as_ref()?.as_deref()
    }

    fn start_fix(&mut self) -> Option<Effect> {
        let is_ready = self.opening.has_failed && self.output.is_some();
        is_ready.then(|| self.submit(!self.responder.is_hosted || self.output().is_none())).flatten()
    }

    fn submit(&mut self, may_ask_model: bool) -> Option<Effect> {
        let text = self.editor.text().trim().to_owned();
        let failed = self.opening.last.clone().filter(|_| self.opening.has_failed);
        if text.is_empty() && (self.mode != Mode::Fix || failed.is_none()) {
            return None;
        }
        self.reset();
        (self.status, self.is_held, self.asked) = (Some("thinking"), !may_ask_model, Some(text.clone()));
        let mut request = Request::new(&text, self.output().filter(|_| self.is_attached).map(Attachment::from_text));
        Some(Effect::Start(match self.mode {
            Mode::Ask => {
                (self.editor, self.question, self.is_attached) = (Editor::default(), Some(text), false);
                Job::Ask(Request { wish: Wish::Answer, earlier: self.chat.clone(), ..request })
            }
            mode => {
                request.wish = if mode == Mode::Fix { Wish::Fix(failed.unwrap_or_default()) } else { Wish::AsWorded };
                Job::Choices { request, may_ask_model }
            }
        }))
    }

    /// Forgets all that came of the last request.
    fn reset(&mut self) {
        (self.asked, self.question, self.remark, self.error, self.status, self.spent) = Default::default();
        (self.choices, self.selected, self.streamed, self.scroll, self.is_held) = Default::default();
    }
}
