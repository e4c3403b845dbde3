//! Each folder's chat: the questions that were asked there, and their answers.

use std::path::Path;

use rusqlite::params;
use sayso_core::{Exchange, Result};

use crate::Journal;

/// Older ones are forgotten.
const KEPT_EXCHANGES: u32 = 100;

impl Journal {
    /// Oldest first.
    pub fn chat(&self, folder: &Path) -> Result<Vec<Exchange>> {
        self.attempt(|connection| {
            let mut query = connection.prepare("SELECT question, answer FROM chats WHERE folder = ? ORDER BY id")?;
            let read =
                |row: &rusqlite::Row<'_>| Ok(Exchange { request: row.get(0)?, reply: row.get(1)?, is_answer: true });
            query.query_map([folder.to_string_lossy()], read)?.collect()
        })
    }

    pub fn add_to_chat(&self, folder: &Path, exchange: &Exchange) -> Result<()> {
        let sql = "INSERT INTO chats (folder, question, answer) VALUES (?, ?, ?)";
        self.attempt(|connection| {
            connection.execute(sql, params![folder.to_string_lossy(), exchange.request, exchange.reply])
        })?;
        self.shorten_chat(folder, KEPT_EXCHANGES)
    }

    pub fn forget_chat(&self, folder: &Path) -> Result<()> {
        self.shorten_chat(folder, 0)
    }

    fn shorten_chat(&self, folder: &Path, kept: u32) -> Result<()> {
        let sql =
            "DELETE FROM chats WHERE id IN (SELECT id FROM chats WHERE folder = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
        self.attempt(|connection| connection.execute(sql, params![folder.to_string_lossy(), kept])).map(drop)
    }
}
