//! The journal's format, and the steps that bring an older file up to it.

use rusqlite::{Connection, TransactionBehavior};

/// Entry `n` turns version `n` into version `n + 1`. A released entry never changes.
pub const MIGRATIONS: &[&str] = &[
    "
    CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        started INTEGER NOT NULL,
        request TEXT,
        model TEXT,
        shell TEXT NOT NULL,
        folder TEXT NOT NULL,
        level TEXT NOT NULL,
        commands TEXT NOT NULL,
        steps TEXT NOT NULL,
        status INTEGER,
        milliseconds INTEGER,
        cause TEXT,
        redacted INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX failed_runs ON runs (id) WHERE status <> 0;
",
    "
    ALTER TABLE runs ADD COLUMN undo TEXT NOT NULL DEFAULT 'none';
    ALTER TABLE runs ADD COLUMN changed_files INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE runs ADD COLUMN beyond TEXT;
    ALTER TABLE runs ADD COLUMN reverts INTEGER;
    ALTER TABLE runs ADD COLUMN reverted_by INTEGER;
    ALTER TABLE runs ADD COLUMN is_undo INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE runs ADD COLUMN is_whole_answer INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX requests ON runs (request, folder) WHERE request IS NOT NULL;
    UPDATE runs SET changed_files = level IN ('change', 'danger');
",
    "
    CREATE TABLE chats (
        id INTEGER PRIMARY KEY,
        folder TEXT NOT NULL,
        question TEXT NOT NULL,
        answer TEXT NOT NULL
    ) STRICT;
    CREATE INDEX chat_folders ON chats (folder);
",
];

pub const VERSION: u32 = MIGRATIONS.len() as u32;

pub fn version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

pub fn migrate(connection: &mut Connection) -> rusqlite::Result<()> {
    connection.pragma_update(None, "journal_mode", "wal")?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for (done, migration) in (1u32..).zip(MIGRATIONS).skip(version(&transaction)? as usize) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", done)?;
    }
    transaction.commit()
}
