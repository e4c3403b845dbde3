//! The model's comments on a running command, asked for on another thread and only now and then.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use sayso_core::{Cancel, text};
use sayso_exec::Tail;

use crate::app::App;
use crate::models;

const FIRST_AFTER: Duration = Duration::from_secs(3);
/// Each pause is half as long again as the one before, up to [`MAX_PAUSE`].
const FIRST_PAUSE: Duration = Duration::from_secs(10);
const MAX_PAUSE: Duration = Duration::from_secs(120);
/// A pause lasts at least this many times as long as the last call, which bounds what a build can lose to the model.
const PAUSE_FACTOR: u32 = 10;
const SHOWN_TOKENS: usize = 200;
const LOAD_SAMPLE: Duration = Duration::from_millis(500);

pub struct Commentator {
    outputs: Sender<String>,
    /// Each with the time that its call took. It is empty when the model was not asked, or had nothing to say.
    comments: Receiver<(String, Duration)>,
    cancel: Cancel,
    /// Absent while a call is under way.
    next: Option<Instant>,
    pause: Duration,
}

impl Commentator {
    pub fn start(app: &App, command: &str) -> Self {
        let (app, question) = (
            App { cancel: Cancel::default(), ..app.clone() },
            format!(
                "`{command}` is still running, and this is its latest output. What is it doing now, and is anything surprising?"
            ),
        );
        let ((outputs, asked), (answers, comments), cancel) =
            (mpsc::channel::<String>(), mpsc::channel(), app.cancel.clone());
        std::thread::spawn(move || {
            let (shares_cores, mut last) = (!models::responder(&app).is_hosted, String::new());
            for output in asked {
                let is_free = !shares_cores || cores_are_idle();
                let started = Instant::now();
                let said =
                    is_free.then(|| models::remark(&app, &question, Some((&output, SHOWN_TOKENS))).ok()).flatten();
                let news = said.filter(|comment| *comment != last).inspect(|comment| last.clone_from(comment));
                let _ =
                    answers.send((news.map_or(String::new(), |comment| text::clip(&comment, 300)), started.elapsed()));
            }
        });
        Self { outputs, comments, cancel, next: Some(Instant::now() + FIRST_AFTER), pause: FIRST_PAUSE }
    }

    /// Takes the recent output when a comment is due, and returns one that has come.
    pub fn exchange(&mut self, recent: &mut Tail) -> Option<String> {
        if self.next.is_some_and(|next| next < Instant::now()) && !recent.is_empty() {
            self.next = None;
            let _ = self.outputs.send(std::mem::take(recent).text());
        }
        let (comment, took) = self.comments.try_recv().ok()?;
        self.next = Some(Instant::now() + self.pause.max(took * PAUSE_FACTOR));
        self.pause = MAX_PAUSE.min(self.pause * 3 / 2);
        Some(comment).filter(|comment| !comment.is_empty())
    }
}

impl Drop for Commentator {
    fn drop(&mut self) {
        self.cancel.set();
    }
}

/// Whether less than a quarter of the machine is in use. Where that cannot be told, it is taken to be busy.
fn cores_are_idle() -> bool {
    let ticks = || {
        let stat = std::fs::read_to_string("/proc/stat").ok()?;
        let ticks: Vec<u64> =
            stat.lines().next()?.split_whitespace().filter_map(|field| field.parse().ok()).take(8).collect();
        // The fourth and fifth count idling and waiting for the disk.
        Some((ticks.iter().sum::<u64>(), ticks.get(3)? + ticks.get(4)?))
    };
    let before = ticks();
    std::thread::sleep(LOAD_SAMPLE);
    before
        .zip(ticks())
        .is_some_and(|(before, after)| 4 * after.1.saturating_sub(before.1) > 3 * after.0.saturating_sub(before.0))
}
