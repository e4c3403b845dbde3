//! The panel's jobs, each carried out by the engine's conversation. Nothing here can run a plan.

use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use sayso_core::settings::SettingsFile;
use sayso_core::{Cancel, Error, ErrorKind, Plan, Progress, Result, Usage};
use sayso_engine::{Action, Context, Conversation, Ending, Machine, Setup};
use sayso_exec::{Input, Obstacle, Rehearsal};
use sayso_guard::{Guard, Previewable};
use sayso_manual::Manual;
use sayso_store::Journal;
use sayso_ui::panel::{Choice, Job, News};

use crate::app::App;
use crate::args::Options;
use crate::commands::request::{self, setup};
use crate::commands::{ask, fix};
use crate::{checks, models, rules};

pub struct Task {
    pub job: Job,
    /// Numbers the requests, so that late news of an earlier one is dropped.
    pub topic: usize,
    pub cancel: Cancel,
}

pub struct Worker {
    pub app: App,
    pub reporter: Sender<(Option<usize>, News)>,
    pub topic: usize,
}

/// The conversation about the latest request.
struct Talk<'a> {
    conversation: Conversation<'a>,
    offered: usize,
    edited: Option<usize>,
    may_ask_model: bool,
    is_chat: bool,
    usage: Usage,
}

impl Worker {
    pub fn serve(mut self, tasks: &Receiver<Task>) {
        self.announce(News::Output(self.app.last_output().map(|text| fix::digested(&text))));
        let shell = self.app.hook.as_ref().map(|hook| hook.shell);
        let place = Context::here(shell, &self.app.folders)
            .and_then(|context| Ok((rules::guard_for(&self.app, &context)?, context)));
        if let (Ok((_, context)), Ok(Some(journal))) = (&place, Journal::open_existing(&self.app.folders.data)) {
            self.announce(News::Chat(journal.chat(&context.site.folder).unwrap_or_default()));
        }
        let mut talk = None;
        for Task { job, topic, cancel } in tasks {
            (self.topic, self.app.cancel) = (topic, cancel);
            let done = place
                .as_ref()
                .map_err(Error::clone)
                .and_then(|(guard, context)| self.work(job, guard, context, &mut talk));
            if let Some(error) = done.err().filter(|error| error.kind != ErrorKind::Interrupted) {
                self.tell(News::Failed(error));
            }
        }
    }

    fn announce(&self, news: News) {
        let _ = self.reporter.send((None, news));
    }

    fn tell(&self, news: News) {
        let _ = self.reporter.send((Some(self.topic), news));
    }

    fn work<'a>(&mut self, job: Job, guard: &'a Guard, context: &Context, talk: &mut Option<Talk<'a>>) -> Result<()> {
        let started = Instant::now();
        let begin = |request, may_ask_model, is_chat| -> Result<Talk<'a>> {
            let options = Options { dry_run: true, ..Options::default() };
            let setup = Setup {
                choices: self.app.settings.choices as usize,
                ..setup::read(&self.app, &options, context, false, false)?
            };
            let conversation =
                Conversation::new(guard, setup, context.site.clone(), Machine::load(&self.app.folders.cache), request);
            Ok(Talk { conversation, offered: 0, edited: None, may_ask_model, is_chat, usage: Usage::default() })
        };
        let (action, talk) = match (job, &mut *talk) {
            (Job::Choices { request, may_ask_model }, talk) => {
                let talk = talk.insert(begin(request, may_ask_model, false)?);
                (request::first_action(&self.app, &mut talk.conversation, context), talk)
            }
            (Job::Ask(mut request), talk) => {
                let manual = Manual::from_environment(&self.app.folders.cache);
                request.sources = sayso_engine::sources_for(&request.intent, &context.site, &manual);
                ask::names_of_sources(&request).into_iter().for_each(|names| self.tell(News::Remark(names)));
                (Action::Generate, talk.insert(begin(request, true, true)?))
            }
            (Job::OneMore, Some(talk)) => {
                (talk.may_ask_model, talk.edited) = (true, None);
                (talk.conversation.one_more(), talk)
            }
            (Job::Edit(index, command), Some(talk)) => {
                talk.edited = Some(index);
                (talk.conversation.edited(index, Plan::single(command)), talk)
            }
            (Job::ForgetChat, _) => {
                return Journal::open_existing(&self.app.folders.data)?
                    .map_or(Ok(()), |journal| journal.forget_chat(&context.site.folder));
            }
            (Job::Set(key, value), _) => return self.set(key, &value),
            (Job::Check, _) => {
                self.announce(News::Checks(checks::local(&self.app)));
                return Ok(());
            }
            (Job::Stop | Job::OneMore | Job::Edit(..), _) => return Ok(()),
        };
        let (offered, is_edit) = (talk.offered, talk.edited.is_some());
        let outcome = self.follow(action, talk, context);
        self.app.cancel.check()?;
        if outcome.is_ok() && offered > 0 && talk.offered == offered && !is_edit {
            self.tell(News::Remark("no other way was found".into()));
        }
        self.tell(News::Done(started.elapsed(), talk.usage));
        outcome
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        SettingsFile::update(&self.app.folders.settings_file(), |file| file.set(key, value))?;
        self.app.settings.set(key, value)?;
        self.announce(News::Settings(self.app.settings.clone(), models::responder(&self.app)));
        self.announce(News::Checks(checks::local(&self.app)));
        Ok(())
    }

    fn follow(&self, mut action: Action, talk: &mut Talk<'_>, context: &Context) -> Result<()> {
        loop {
            if let Some(diagnosis) =
                talk.conversation.diagnosis().filter(|_| talk.offered == 0 && talk.usage == Usage::default())
            {
                self.tell(News::Remark(format!("cause: {}", diagnosis.cause)));
            }
            action = match action {
                Action::Generate if !talk.may_ask_model => return Ok(()),
                // What needed no model is answer enough where there is none.
                Action::Generate if talk.offered > 0 && models::open_without_download(&self.app).is_err() => {
                    return Ok(());
                }
                Action::Generate => self.generate(talk)?,
                Action::Preview(previewable) => self.preview(&previewable, talk, context)?,
                Action::Offer(review) => {
                    let index = talk.edited.take().unwrap_or(talk.offered);
                    talk.offered = talk.offered.max(index + 1);
                    let commands = review.judged.plan().commands();
                    let expanded = self.app.hook.as_ref().and_then(|hook| hook.would_expand(&commands));
                    self.tell(News::Choice(
                        index,
                        Box::new(Choice::new(&review, talk.conversation.explain(&review), expanded)),
                    ));
                    talk.conversation.next_choice()
                }
                Action::End(Ending::Answered { text, .. }) if talk.is_chat => {
                    let entry = talk.conversation.chat_entry(&text);
                    self.tell(News::Answered(text));
                    return Journal::open(&self.app.folders.data)?.add_to_chat(&context.site.folder, &entry);
                }
                Action::End(ending) if talk.offered == 0 => {
                    self.tell(News::Remark(match ending {
                        Ending::Answered { text, .. } if talk.conversation.is_fixing() => {
                            format!("there is no safe fix: {text}")
                        }
                        Ending::Answered { text, .. } => text,
                        Ending::NothingWrong => "there is nothing to fix".into(),
                        Ending::NoSafeFix => "there is no safe fix that sayso knows".into(),
                        _ => "the request only asks to look, and the model proposed a change".into(),
                    }));
                    return Ok(());
                }
                _ if talk.offered > 0 => return Ok(()),
                _ => return Err(Error::failed("no command was found").hint("say it in other words")),
            };
        }
    }

    fn generate(&self, talk: &mut Talk<'_>) -> Result<Action> {
        self.app.cancel.check()?;
        let model = models::open_without_download(&self.app)?;
        let (prompt, mut stream) = (talk.conversation.prompt(model.is_on_device()), talk.conversation.answer_stream());
        self.tell(News::Status("thinking"));
        let (mut text, mut first_word_came) = (String::new(), None);
        let reply = model.generate(&prompt, &self.app.cancel, &mut |progress| match progress {
            Progress::Loading => self.tell(News::Status("loading")),
            Progress::Text(piece) => {
                if first_word_came.is_none() {
                    first_word_came = Some(Instant::now());
                    self.tell(News::Status("writing"));
                }
                text += if talk.is_chat { stream.push(piece) } else { piece };
                self.tell(News::Text(talk.conversation.reveal(&text)));
            }
        });
        if let Ok(reply) = &reply {
            let seconds = reply.usage.reply_seconds.or(first_word_came.map(|since| since.elapsed().as_secs_f64()));
            talk.usage.prompt_tokens += reply.usage.prompt_tokens;
            talk.usage.reply_tokens += reply.usage.reply_tokens;
            *talk.usage.reply_seconds.get_or_insert(0.001) += seconds.unwrap_or_default();
        }
        talk.conversation.replied(reply)
    }

    fn preview(&self, previewable: &Previewable, talk: &mut Talk<'_>, context: &Context) -> Result<Action> {
        self.tell(News::Status("checking"));
        let Some(program) = &context.shell_program else {
            return Ok(talk
                .conversation
                .previewed(Some(Obstacle::Unavailable("its shell is not installed".into()).into())));
        };
        let (exports, time_limit) = (request::exports(), Duration::from_secs(self.app.settings.preview_seconds.into()));
        let rehearsal =
            Rehearsal { program, input: &Input::Inherit, exports: &exports, folders: &self.app.folders, time_limit };
        let previewing = sayso_exec::preview(previewable, &rehearsal);
        loop {
            match previewing.wait(Cancel::POLL) {
                None => self.app.cancel.check()?,
                previewed => return Ok(talk.conversation.previewed(previewed)),
            }
        }
    }
}
