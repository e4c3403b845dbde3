//! The background process itself: it takes questions from every terminal, and works through the jobs one at a time.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use sayso_core::{Cancel, Context, Error, Result};

use super::address;
use super::protocol::{self, Answer, Job, Question, Status};
use crate::inference::{self, Session};
use crate::llama;
use crate::prefix_cache::PrefixCache;

const IDLE_CHECK: Duration = Duration::from_secs(1);
/// How long to wait for a first job, whose sender may have been interrupted.
const FIRST_JOB_SECONDS: u32 = 30;

enum Task {
    Generate(Job, Terminal),
    /// The connection stays open until the process has ended, which is how the asker knows.
    Stop(UnixStream),
}

struct Shared {
    socket: PathBuf,
    socket_inode: u64,
    loaded_model: Mutex<Option<PathBuf>>,
    stopping: Cancel,
}

/// Serves the listening socket that is this process's standard input, until told to stop or idle for too long.
pub fn serve() -> Result<()> {
    close_inherited_descriptors();
    let work = "listen for requests";
    let listener = UnixListener::from(std::io::stdin().as_fd().try_clone_to_owned().cannot(work)?);
    let socket = listener.local_addr().cannot(work)?.as_pathname().map(PathBuf::from).unwrap_or_default();
    let socket_inode = socket.metadata().cannot(work)?.ino();
    let shared = Arc::new(Shared { socket, socket_inode, loaded_model: Mutex::default(), stopping: Cancel::default() });
    let (sender, tasks) = mpsc::channel();
    let for_listener = Arc::clone(&shared);
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (shared, sender) = (Arc::clone(&for_listener), sender.clone());
            std::thread::spawn(move || receive(stream, &shared, &sender));
        }
    });

    let mut next = next_task(&tasks, &shared, FIRST_JOB_SECONDS);
    while let Some(Task::Generate(job, terminal)) = next {
        next = work_with_one_model(job, terminal, &tasks, &shared);
    }
    shared.remove_socket()?;
    if let Some(Task::Stop(asker)) = next {
        std::mem::forget(asker);
    }
    Ok(())
}

/// A descriptor left open here would keep the starter's `$(...)` or pipeline waiting.
fn close_inherited_descriptors() {
    let names = fs::read_dir("/dev/fd").into_iter().flatten().flatten().map(|file| file.file_name());
    let open: Vec<i32> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: this process has opened nothing yet, so no value owns these descriptors.
        unsafe { libc::close(descriptor) };
    }
}

fn receive(stream: UnixStream, shared: &Shared, tasks: &Sender<Task>) -> Option<()> {
    let mut line = String::new();
    BufReader::new(&stream).read_line(&mut line).ok()?;
    match serde_json::from_str(&line).ok()? {
        Question::Generate(job) => {
            let gone = Cancel::default();
            tasks.send(Task::Generate(job, Terminal { stream: stream.try_clone().ok()?, gone: gone.clone() })).ok()?;
            // A terminal sends nothing after its question, so this returns when it has left.
            let _ = (&stream).read(&mut [0]);
            gone.set();
            Some(())
        }
        Question::Status => {
            let status = Status { pid: std::process::id(), model: shared.loaded_model.lock().ok()?.clone() };
            protocol::send(&stream, &Answer::Status(status)).ok()
        }
        Question::Stop => {
            // First, so that a terminal whose job this ends finds no socket, and starts a new process.
            let _ = shared.remove_socket();
            shared.stopping.set();
            tasks.send(Task::Stop(stream)).ok()
        }
    }
}

/// Returns the first task that this model does not serve, or nothing when the process should end.
fn work_with_one_model(mut job: Job, mut terminal: Terminal, tasks: &Receiver<Task>, shared: &Shared) -> Option<Task> {
    let setup = job.setup.clone();
    terminal.tell(&Answer::Loading);
    let model = inference::load(&setup.model);
    let session = model.as_ref().map_err(Error::clone).and_then(|model| {
        Session::new(model, setup.window_tokens, setup.threads, PrefixCache::new(&setup.cache_folder, setup.identity))
    });
    *shared.loaded_model.lock().ok()? = session.is_ok().then(|| setup.model.clone());
    let mut session = match session {
        Ok(session) => session,
        Err(error) => {
            terminal.tell(&Answer::Done(Err(error)));
            return tasks.try_recv().ok();
        }
    };
    loop {
        llama::abort_on(&[terminal.gone.clone(), shared.stopping.clone()]);
        let reply = session.generate(&job.prompt, &mut |piece| terminal.tell(&Answer::Text(piece.to_owned())));
        let finished = reply.is_ok();
        // A terminal whose job was ended by `model stop` gets no answer, and so starts a new process.
        if finished || !llama::is_aborted() {
            terminal.tell(&Answer::Done(reply));
        }
        drop(terminal);
        if finished {
            session.keep_prefix(&job.prompt);
        }
        match next_task(tasks, shared, job.idle_seconds) {
            Some(Task::Generate(next, asker)) if next.setup == setup => (job, terminal) = (next, asker),
            other => return other,
        }
    }
}

fn next_task(tasks: &Receiver<Task>, shared: &Shared, idle_seconds: u32) -> Option<Task> {
    let since = Instant::now();
    loop {
        if let Ok(task) = tasks.recv_timeout(IDLE_CHECK) {
            return Some(task);
        }
        // Without its socket, as after a logout, the process could never be asked or stopped again.
        if !shared.owns_socket() || idle_seconds > 0 && since.elapsed().as_secs() >= idle_seconds.into() {
            return None;
        }
    }
}

impl Shared {
    fn remove_socket(&self) -> Result<()> {
        let _lock = address::lock(&self.socket)?;
        if self.owns_socket() { fs::remove_file(&self.socket).cannot("remove the socket") } else { Ok(()) }
    }

    fn owns_socket(&self) -> bool {
        self.socket.metadata().is_ok_and(|file| file.ino() == self.socket_inode)
    }
}

/// The connection of a sayso that waits for a reply.
struct Terminal {
    stream: UnixStream,
    gone: Cancel,
}

impl Terminal {
    /// A terminal that stopped reading, as after Ctrl+Z, is dropped rather than left to hold up the others.
    fn tell(&mut self, answer: &Answer) {
        let sent = self.stream.set_write_timeout(Some(IDLE_CHECK)).and_then(|()| protocol::send(&self.stream, answer));
        if sent.is_err() {
            let _ = self.stream.shutdown(std::net::Shutdown::Both);
        }
    }
}
