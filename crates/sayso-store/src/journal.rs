//! The journal: one SQLite row for each run, written before it starts and completed when it ends.

use std::fs::OpenOptions;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::functions::FunctionFlags;
use rusqlite::types::Type;
use rusqlite::{Connection, ErrorCode, Row, params};
use sayso_core::{Context, Error, Level, Result, Run, create_private_folder, lock_folder};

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
                "INSERT INTO runs (started, request, model, shell, folder, level, commands, steps, redacted)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    run.started,
                    run.request,
                    run.model,
                    run.shell.name(),
                    run.folder,
                    run.level.name(),
                    commands,
                    steps,
                    run.redacted
                ],
            )?;
            Ok(connection.last_insert_rowid())
        })
    }

    pub fn finish(&self, run: &Run) -> Result<()> {
        let steps = serde_json::to_string(&run.steps).cannot("record the run")?;
        let sql = "UPDATE runs SET steps = ?, status = ?, milliseconds = ?, cause = ? WHERE id = ?";
        self.attempt(|connection| {
            connection.execute(sql, params![steps, run.status, run.milliseconds, run.cause, run.id])
        })
        .map(drop)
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

    /// Removes every run, also from the file's free pages and its log. Returns how many there were.
    pub fn clear(&self) -> Result<usize> {
        self.attempt(|connection| {
            let removed = connection.execute("DELETE FROM runs", [])?;
            connection.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")?;
            Ok(removed)
        })
    }

    fn attempt<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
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
    })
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
    use sayso_core::{Shell, StepRun};

    use super::*;

    fn record(journal: &Journal, request: &str, command: &str, status: i32) -> Run {
        let mut run = Run {
            id: 0,
            started: 1_800_000_000,
            request: Some(request.into()),
            model: Some("custom/m".into()),
            shell: Shell::Fish,
            folder: "/srv".into(),
            level: Level::Change,
            steps: vec![StepRun { command: command.into(), reason: Some("why".into()), status: None }],
            status: None,
            milliseconds: None,
            cause: None,
            redacted: false,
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
