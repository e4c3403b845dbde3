//! The journal: one SQLite row for each run, written before it starts and completed when it ends.

use std::fs::OpenOptions;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::functions::FunctionFlags;
use rusqlite::types::Type;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Row, params};
use sayso_core::{
    Beyond, Context, Error, Level, Plan, Result, Run, Site, Step, StepRun, create_private_folder, lock_folder,
};

use crate::schema;

const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
/// A new process reads the whole write-ahead log, so it is folded into the database while it is still short.
const MAX_LOG_BYTES: u64 = 256 << 10;

pub struct Journal {
    connection: Connection,
    path: PathBuf,
}

#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Text in the request or a command, in any letter case.
    pub search: Option<String>,
    pub only_errors: bool,
    pub count: u32,
}

impl Journal {
    pub fn path(data_folder: &Path) -> PathBuf {
        data_folder.join("journal.sqlite")
    }

    /// Opens the journal only if there is one, so that looking at the history creates nothing.
    pub fn open_existing(data_folder: &Path) -> Result<Option<Self>> {
        Self::path(data_folder).exists().then(|| Self::open(data_folder)).transpose()
    }

    pub fn open(data_folder: &Path) -> Result<Self> {
        let path = Self::path(data_folder);
        create_private_folder(data_folder)?;
        if !path.exists() {
            // SQLite would make the file readable by all, and gives its mode to the log files too.
            let created = OpenOptions::new().append(true).create(true).mode(0o600).open(&path);
            created.cannot(format_args!("create `{}`", path.display()))?;
        }
        let connection = Connection::open(&path).map_err(|error| explain(&path, &error))?;
        let mut journal = Self { connection, path };
        let version = journal.attempt(|connection| {
            connection.busy_timeout(BUSY_TIMEOUT)?;
            connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")?;
            schema::version(connection)
        })?;
        if version > schema::VERSION {
            let path = journal.path.display();
            return Err(Error::failed(format!("`{path}` has format {version}, which a newer sayso wrote"))
                .hint("update sayso; the file was left as it is"));
        }
        if version < schema::VERSION {
            // Switching to a write-ahead log does not wait for other processes, as transactions do.
            let _lock = lock_folder(data_folder)?;
            schema::migrate(&mut journal.connection).map_err(|error| explain(&journal.path, &error))?;
        }
        // Folding the log in on every close would cost each run several disk flushes.
        let log_bytes = journal.path.with_extension("sqlite-wal").metadata().map_or(0, |log| log.len());
        let keep_log = log_bytes < MAX_LOG_BYTES;
        journal.attempt(|connection| connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep_log))?;
        Ok(journal)
    }

    /// Records a run that is about to start, and returns its id.
    pub fn begin(&self, run: &Run) -> Result<i64> {
        let commands = run.steps.iter().map(|step| step.command.as_str()).collect::<Vec<_>>().join("\n");
        let steps = serde_json::to_string(&run.steps).cannot("record the run")?;
        self.attempt(|connection| {
            connection.execute(
                "INSERT INTO runs (started, request, model, shell, folder, level, commands, steps, redacted,
                                   undo, changed_files, beyond, reverts, is_undo, is_whole_answer)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    run.started,
                    run.request,
                    run.model,
                    run.shell.name(),
                    run.folder,
                    run.level.name(),
                    commands,
                    steps,
                    run.redacted,
                    run.undo.name(),
                    run.changed_files,
                    run.beyond.map(word),
                    run.reverts,
                    run.is_undo,
                    run.is_whole_answer
                ],
            )?;
            Ok(connection.last_insert_rowid())
        })
    }

    pub fn finish(&self, run: &Run) -> Result<()> {
        let steps = serde_json::to_string(&run.steps).cannot("record the run")?;
        let sql = "UPDATE runs SET steps = ?, status = ?, milliseconds = ?, cause = ?, undo = ?, changed_files = ?, beyond = ?
                   WHERE id = ?";
        let (undo, beyond) = (run.undo.name(), run.beyond.map(word));
        let values = params![steps, run.status, run.milliseconds, run.cause, undo, run.changed_files, beyond, run.id];
        self.attempt(|connection| connection.execute(sql, values)).map(drop)
    }

    /// For a run that was begun and then never started.
    pub fn forget(&self, id: i64) -> Result<()> {
        self.attempt(|connection| connection.execute("DELETE FROM runs WHERE id = ?", [id])).map(drop)
    }

    pub fn mark_reverted(&self, id: i64, by: i64) -> Result<()> {
        let sql = "UPDATE runs SET reverted_by = ? WHERE id = ?";
        self.attempt(|connection| connection.execute(sql, [by, id])).map(drop)
    }

    pub fn run(&self, id: i64) -> Result<Option<Run>> {
        self.attempt(|connection| connection.query_row("SELECT * FROM runs WHERE id = ?", [id], read_run).optional())
    }

    /// The plan that last ran for these words in this place, unless it failed or was taken back.
    pub fn recall(&self, request: &str, site: &Site) -> Result<Option<Plan>> {
        let sql = "SELECT * FROM runs WHERE request = ? AND folder = ? AND shell = ? ORDER BY id DESC LIMIT 1";
        let key = params![request, site.folder.to_string_lossy(), site.shell.name()];
        let run = self.attempt(|connection| connection.query_row(sql, key, read_run).optional())?;
        let run = run
            .filter(|run| run.is_whole_answer && run.status == Some(0) && run.reverted_by.is_none() && !run.redacted);
        let step = |step: StepRun| Step { reason: step.reason, ..Step::new(step.command) };
        Ok(run.map(|run| Plan { steps: run.steps.into_iter().map(step).collect() }))
    }

    /// Shows `visit` the runs that were more than reads, newest first, until it returns false.
    pub fn each_change(&self, mut visit: impl FnMut(Run) -> bool) -> Result<()> {
        self.attempt(|connection| {
            let mut statement = connection.prepare("SELECT * FROM runs WHERE level <> 'read' ORDER BY id DESC")?;
            let mut runs = statement.query_map([], read_run)?;
            while runs.next().transpose()?.is_some_and(&mut visit) {}
            Ok(())
        })
    }

    /// The newest runs that pass the filter, newest first.
    pub fn runs(&self, filter: &Filter) -> Result<Vec<Run>> {
        let mut conditions = vec!["1"];
        conditions.extend(filter.only_errors.then_some("status <> 0"));
        conditions.extend(filter.search.is_some().then_some("(is_wanted(request) OR is_wanted(commands))"));
        let sql = format!("SELECT * FROM runs WHERE {} ORDER BY id DESC LIMIT ?", conditions.join(" AND "));
        let wanted = filter.search.as_deref().unwrap_or_default().to_lowercase();
        self.attempt(|connection| {
            // SQLite's own LIKE folds the case of ASCII letters only, and reads `%` and `_` as wildcards.
            connection.create_scalar_function("is_wanted", 1, FunctionFlags::SQLITE_UTF8, move |call| {
                Ok(call.get_raw(0).as_str().is_ok_and(|text| text.to_lowercase().contains(&wanted)))
            })?;
            connection.prepare(&sql)?.query_map([filter.count], read_run)?.collect()
        })
    }

    /// Whether `command` is the stored text of a command from which a secret was removed.
    pub fn holds_redacted(&self, command: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM runs, json_each(steps) WHERE redacted AND value ->> 'command' = ?";
        self.attempt(|connection| connection.prepare(sql)?.exists([command]))
    }

    /// Removes every run and chat, also from the file's free pages and its log. Returns how many runs there were.
    pub fn clear(&self) -> Result<usize> {
        self.attempt(|connection| {
            let removed = connection.execute("DELETE FROM runs", [])?;
            connection.execute_batch("DELETE FROM chats; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")?;
            Ok(removed)
        })
    }

    pub(crate) fn attempt<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.connection).map_err(|error| explain(&self.path, &error))
    }
}

fn read_run(row: &Row<'_>) -> rusqlite::Result<Run> {
    let unreadable = |column: &str| rusqlite::Error::InvalidColumnType(0, column.into(), Type::Text);
    let text = |column: &str| row.get::<_, String>(column);
    Ok(Run {
        id: row.get("id")?,
        started: row.get("started")?,
        request: row.get("request")?,
        model: row.get("model")?,
        shell: text("shell")?.parse().map_err(|_| unreadable("shell"))?,
        folder: text("folder")?,
        level: Level::from_name(&text("level")?).ok_or_else(|| unreadable("level"))?,
        steps: serde_json::from_str(&text("steps")?).map_err(|_| unreadable("steps"))?,
        status: row.get("status")?,
        milliseconds: row.get("milliseconds")?,
        cause: row.get("cause")?,
        redacted: row.get("redacted")?,
        undo: serde_json::from_value(text("undo")?.into()).map_err(|_| unreadable("undo"))?,
        changed_files: row.get("changed_files")?,
        beyond: serde_json::from_value(row.get::<_, Option<String>>("beyond")?.into())
            .map_err(|_| unreadable("beyond"))?,
        reverts: row.get("reverts")?,
        reverted_by: row.get("reverted_by")?,
        is_undo: row.get("is_undo")?,
        is_whole_answer: row.get("is_whole_answer")?,
    })
}

fn word(beyond: Beyond) -> Option<String> {
    serde_json::json!(beyond).as_str().map(str::to_owned)
}

fn explain(path: &Path, error: &rusqlite::Error) -> Error {
    let hint = match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => "free some space on its disk",
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => "another program holds it; try again",
        Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly | ErrorCode::SystemIoFailure) => {
            "check the permissions and the free space of its folder"
        }
        _ => "the file was left as it is; move it away to start a new journal",
    };
    Error::failed(format!("cannot use the journal `{}`: {error}", path.display())).hint(hint)
}

#[cfg(test)]
mod tests {
    use sayso_core::{Shell, Undo};

    use super::*;

    fn record(journal: &Journal, request: &str, command: &str, status: i32) -> Run {
        let steps = vec![StepRun { command: command.into(), reason: Some("why".into()), status: None }];
        let mut run = Run {
            request: Some(request.into()),
            model: Some("custom/m".into()),
            undo: Undo::Partial,
            beyond: Some(Beyond::Network),
            ..Run::new(Shell::Fish, "/srv".into(), Level::Change, steps)
        };
        run.id = journal.begin(&run).unwrap();
        (run.status, run.steps[0].status, run.milliseconds) = (Some(status), Some(status), Some(7));
        journal.finish(&run).unwrap();
        run
    }

    #[test]
    fn runs_come_back_whole_and_search_text_stays_text() {
        let folder = tempfile::tempdir().unwrap();
        let journal = Journal::open(folder.path()).unwrap();
        let first = record(&journal, "Größe der Ärzte-Liste", "du -sh .", 0);
        let second = record(&journal, "100% of it", "echo \"'; DROP TABLE runs\"", 3);
        let find = |search: &str, only_errors| {
            journal.runs(&Filter { search: Some(search.into()), only_errors, count: 9 }).unwrap()
        };
        assert_eq!(find("", false), [second.clone(), first.clone()]);
        assert_eq!(find("ärzte", false), [first]);
        for (search, only_errors) in [("%", false), ("'; drop", false), ("", true)] {
            assert_eq!(find(search, only_errors), std::slice::from_ref(&second));
        }
    }

    #[test]
    fn clearing_leaves_no_trace_and_reuses_no_id() {
        let folder = tempfile::tempdir().unwrap();
        let journal = Journal::open(folder.path()).unwrap();
        record(&journal, "embarrassing", "true", 0);
        assert_eq!(journal.clear().unwrap(), 1);
        assert_eq!(record(&journal, "next", "true", 0).id, 2);
        drop(journal);
        for file in folder.path().read_dir().unwrap() {
            assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains("embarrassing"));
        }
    }

    #[test]
    fn a_journal_of_the_first_format_opens_whole() {
        let folder = tempfile::tempdir().unwrap();
        let old = Connection::open(Journal::path(folder.path())).unwrap();
        old.execute_batch(schema::MIGRATIONS[0]).unwrap();
        old.execute_batch(
            r#"PRAGMA user_version = 1; INSERT INTO runs VALUES
               (7, 5, 'tidy', 'm', 'bash', '/srv', 'change', 'rm a', '[{"command":"rm a","status":0}]', 0, 3, NULL, 0)"#,
        )
        .unwrap();
        let steps = vec![StepRun { command: "rm a".into(), reason: None, status: Some(0) }];
        let expected = Run {
            id: 7,
            started: 5,
            request: Some("tidy".into()),
            model: Some("m".into()),
            status: Some(0),
            milliseconds: Some(3),
            changed_files: true,
            ..Run::new(Shell::Bash, "/srv".into(), Level::Change, steps)
        };
        assert_eq!(Journal::open(folder.path()).unwrap().run(7).unwrap(), Some(expected));
    }

    #[test]
    fn a_newer_or_damaged_file_is_refused_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = Journal::path(folder.path());
        Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
        let newer = std::fs::read(&path).unwrap();
        for (contents, expected) in [(newer, "a newer sayso"), (b"not a database at all".repeat(99), "not a database")]
        {
            std::fs::write(&path, &contents).unwrap();
            let error = Journal::open(folder.path()).err().unwrap();
            assert!(error.message.contains(expected), "{error}");
            assert_eq!(std::fs::read(&path).unwrap(), contents);
        }
    }
}
