//! The panel that a hook opens: this thread draws it and reads keys, while another works for it.

mod worker;

use std::sync::mpsc;
use std::time::Duration;

use sayso_core::{Cancel, Error, Result, Site};
use sayso_engine::Caller;
use sayso_fix::Failed;
use sayso_hooks::{Hook, Order};
use sayso_manual::Manual;
use sayso_ui::Output;
use sayso_ui::live::Screen;
use sayso_ui::panel::{Effect, Job, Opening, Panel};
use worker::{Task, Worker};

use crate::app::App;
use crate::args::Common;
use crate::models;

/// How soon news is drawn.
const WHILE_BUSY: Duration = Duration::from_millis(5);
/// For the worker to end a preview and remove its files.
const FAREWELL: Duration = Duration::from_millis(150);

pub fn run(output: &mut Output) -> Result<i32> {
    let app = App { caller: Caller::Panel, ..App::load(&Common::default(), Vec::new(), output)? };
    sayso_exec::cancel_on_interrupt(&app.cancel);
    let (Some(hook), Some(terminal)) = (&app.hook, app.terminal()) else {
        return Err(Error::failed("cannot open the panel: the hook could not write its file")
            .hint("check that `sayso/shells` can be written in `XDG_RUNTIME_DIR`, or else in the cache folder"));
    };
    let (mut panel, mut effect) = Panel::open(opening(&app, hook)?, app.settings.clone(), models::responder(&app));
    let mut screen = Screen::under_prompt(&terminal)?;
    screen.draw(|size| panel.frame(size));

    let ((tasks, queue), (reporter, reports)) = (mpsc::channel(), mpsc::channel());
    let worker = Worker { app: app.clone(), reporter, topic: 0 };
    std::thread::spawn(move || worker.serve(&queue));
    let (mut topic, mut cancel) = (0, Cancel::default());
    let chosen = loop {
        match effect.take() {
            Some(Effect::Insert(command)) => break Some(command),
            Some(Effect::Close) => break None,
            Some(Effect::Start(job)) => {
                std::mem::take(&mut cancel).set();
                topic += usize::from(matches!(job, Job::Choices { .. } | Job::Ask(_) | Job::Stop | Job::ForgetChat));
                let _ = tasks.send(Task { job, topic, cancel: cancel.clone() });
            }
            None => {}
        }
        effect = match reports.try_recv() {
            Ok((about, news)) => about.is_none_or(|about| about == topic).then(|| panel.hear(news)).flatten(),
            Err(_) => {
                screen.draw(|size| panel.frame(size));
                screen
                    .next(if panel.is_busy() { WHILE_BUSY } else { Cancel::POLL })?
                    .and_then(|input| panel.take(input))
            }
        };
    };
    cancel.set();
    drop((screen, tasks));
    while reports.recv_timeout(FAREWELL).is_ok() {}
    chosen.map_or(Ok(()), |command| hook.order(Order::Insert(&command))).map(|()| 0)
}

fn opening(app: &App, hook: &Hook) -> Result<Opening> {
    let (last, manual) = (hook.last(), Manual::from_environment(&app.folders.cache));
    let site = Site { shell: hook.shell, folder: sayso_engine::current_folder()?, home: app.folders.home.clone() };
    let has_failed = last.as_ref().is_some_and(|last| {
        !sayso_fix::is_nothing_wrong(&Failed {
            command: &last.command,
            status: last.status,
            output: None,
            site: &site,
            names: &[],
            manual: &manual,
        })
    });
    Ok(Opening { typed: hook.typed().into(), last, has_failed, folder: app.short_path(&site.folder) })
}
