//! The SQLite file that holds drafts, edits and versions.

use std::path::Path;
use std::time::Duration;

use keyvis_scene::{Diagnostic, Edit, Font, Source};
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Transaction, TransactionBehavior, params};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub const FILE: &str = "project.sqlite";
/// Raised only with a migration in [`Store::open`] and a sample in `tests/formats`.
const FORMAT_VERSION: u32 = 1;
/// How long a writer waits for its turn.
const PATIENCE: Duration = Duration::from_secs(120);

// A version's edits are those of the version that it `extends`, then its own, so storing one costs the same however
// long the list has grown. `parent` is where undo leads; the two differ for a rollback.
const SCHEMA: &str = "
    CREATE TABLE drafts (id INTEGER PRIMARY KEY, html TEXT NOT NULL) STRICT;
    CREATE TABLE versions (
        number INTEGER PRIMARY KEY,
        parent INTEGER REFERENCES versions CHECK (parent < number),
        extends INTEGER REFERENCES versions CHECK (extends < number),
        draft INTEGER NOT NULL REFERENCES drafts,
        edits TEXT NOT NULL,
        settings TEXT NOT NULL,
        fonts TEXT NOT NULL,
        author TEXT NOT NULL,
        summary TEXT NOT NULL,
        name TEXT UNIQUE,
        time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
    ) STRICT;
    CREATE INDEX versions_by_parent ON versions (parent);
    CREATE TABLE head (number INTEGER NOT NULL) STRICT;
    INSERT INTO head VALUES (0);";

/// One entry of a project's history.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Version {
    /// Counted from 1, in the order of making.
    pub version: u32,
    /// The version that undo leads to.
    pub parent: Option<u32>,
    pub name: Option<String>,
    /// Who or what made it.
    pub author: String,
    /// In UTC, such as `2026-03-01T09:30:00Z`.
    pub time: String,
    /// What changed, in words.
    pub summary: String,
    /// The edits that it added.
    pub edits: Vec<Edit>,
    pub current: bool,
}

/// All that a version is compiled from. Blobs are keys without bytes until the assets attach them.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub source: Source,
    pub fonts: Vec<Font>,
}

/// A version about to be stored.
pub struct NewVersion<'a> {
    pub snapshot: &'a Snapshot,
    pub extends: Option<u32>,
    pub edits: &'a [Edit],
    pub author: &'a str,
    pub summary: &'a str,
}

pub struct Store(Connection);

type Result<T> = std::result::Result<T, Diagnostic>;

impl Store {
    /// Opens the file, making it if need be. [`Self::set_up`] must follow, in the first transaction.
    pub fn create(folder: &Path) -> Result<Self> {
        Self::connect(folder, OpenFlags::SQLITE_OPEN_CREATE)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let not_a_project = || {
            let message = format!("{} is not a keyvis project", folder.display());
            Diagnostic::error("not_a_project", message, "start one with `keyvis init DIR --from FILE.html`")
        };
        if !folder.join(FILE).is_file() {
            return Err(not_a_project());
        }
        let store = Self::connect(folder, OpenFlags::empty())?;
        match store.format()? {
            0 => Err(not_a_project()),
            FORMAT_VERSION => Ok(store),
            newer => {
                let message =
                    format!("the project has format version {newer}, and this keyvis reads up to {FORMAT_VERSION}");
                Err(Diagnostic::error("newer_format", message, "it was saved by a newer keyvis; update this one"))
            }
        }
    }

    fn connect(folder: &Path, flags: OpenFlags) -> Result<Self> {
        // SQLite would take a relative path that starts with `file:` for a URI.
        let path = Path::new(".").join(folder).join(FILE);
        let connection =
            Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_READ_WRITE).map_err(failed)?;
        connection.busy_timeout(PATIENCE).map_err(failed)?;
        // The rollback journal, not a write-ahead log, so that the one file is the whole database when it is copied.
        connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON").map_err(failed)?;
        Ok(Self(connection))
    }

    fn format(&self) -> Result<u32> {
        self.0.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(failed)
    }

    /// Makes the tables. False if the file already holds a project.
    pub fn set_up(&self) -> Result<bool> {
        let fresh = self.format()? == 0;
        if fresh {
            self.0.execute_batch(SCHEMA).map_err(failed)?;
            self.0.pragma_update(None, "user_version", FORMAT_VERSION).map_err(failed)?;
        }
        Ok(fresh)
    }

    /// Runs `change` as the only writer. It is stored whole if it succeeds, and not at all otherwise.
    pub fn write<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = Transaction::new_unchecked(&self.0, TransactionBehavior::Immediate).map_err(failed)?;
        let result = change()?;
        transaction.commit().map_err(failed)?;
        Ok(result)
    }

    pub fn head(&self) -> Result<u32> {
        self.0.query_one("SELECT number FROM head", [], |row| row.get(0)).map_err(failed)
    }

    pub fn set_head(&self, version: u32) -> Result<()> {
        self.0.execute("UPDATE head SET number = ?", [version]).map(drop).map_err(failed)
    }

    pub fn parent_of(&self, version: u32) -> Result<Option<u32>> {
        self.number("SELECT parent FROM versions WHERE number = ?", version)
    }

    pub fn newest_child_of(&self, version: u32) -> Result<Option<u32>> {
        self.number("SELECT max(number) FROM versions WHERE parent = ?", version)
    }

    pub fn named(&self, name: &str) -> Result<Option<u32>> {
        self.number("SELECT number FROM versions WHERE name = ?", name)
    }

    fn number(&self, query: &str, key: impl rusqlite::ToSql) -> Result<Option<u32>> {
        Ok(self.0.query_one(query, [key], |row| row.get(0)).optional().map_err(failed)?.flatten())
    }

    pub fn set_name(&self, version: u32, name: Option<&str>) -> Result<()> {
        let query = "UPDATE versions SET name = ? WHERE number = ?";
        let changed = self.0.execute(query, params![name, version]).map_err(failed)?;
        if changed == 0 { Err(unknown_version(version)) } else { Ok(()) }
    }

    /// Stores a child of the current version, and makes it current.
    pub fn append(&self, new: &NewVersion) -> Result<u32> {
        let Snapshot { source, fonts } = new.snapshot;
        let settings = Source { html: String::new(), edits: Vec::new(), ..source.clone() };
        let query = "INSERT INTO versions (parent, extends, draft, edits, settings, fonts, author, summary)
            VALUES (nullif((SELECT number FROM head), 0), ?, ?, ?, ?, ?, ?, ?) RETURNING number";
        let (draft, edits) = (self.draft(&source.html)?, to_json(&new.edits));
        let values = params![new.extends, draft, edits, to_json(&settings), to_json(fonts), new.author, new.summary];
        let version = self.0.query_one(query, values, |row| row.get(0)).map_err(failed)?;
        self.set_head(version)?;
        Ok(version)
    }

    fn draft(&self, html: &str) -> Result<u32> {
        match self.number("SELECT id FROM drafts WHERE html = ? ORDER BY id DESC LIMIT 1", html)? {
            Some(id) => Ok(id),
            None => {
                let query = "INSERT INTO drafts (html) VALUES (?) RETURNING id";
                self.0.query_one(query, [html], |row| row.get(0)).map_err(failed)
            }
        }
    }

    /// A snapshot without its draft and edits.
    pub fn settings(&self, version: u32) -> Result<Snapshot> {
        let query = "SELECT settings, fonts FROM versions WHERE number = ?";
        let read = |row: &rusqlite::Row| Ok(Snapshot { source: json(row, 0)?, fonts: json(row, 1)? });
        self.0.query_one(query, [version], read).optional().map_err(failed)?.ok_or_else(|| unknown_version(version))
    }

    pub fn snapshot(&self, version: u32) -> Result<Snapshot> {
        let mut snapshot = self.settings(version)?;
        let draft = "SELECT html FROM versions JOIN drafts ON id = draft WHERE number = ?";
        snapshot.source.html = self.0.query_one(draft, [version], |row| row.get(0)).map_err(failed)?;
        snapshot.source.edits = self.edits(version)?;
        Ok(snapshot)
    }

    /// All the edits of a version, oldest first.
    pub fn edits(&self, version: u32) -> Result<Vec<Edit>> {
        let chain = "WITH RECURSIVE chain (number, extends, edits) AS (
                SELECT number, extends, edits FROM versions WHERE number = ?
                UNION ALL SELECT v.number, v.extends, v.edits FROM versions v JOIN chain ON v.number = chain.extends
            ) SELECT edits FROM chain ORDER BY number";
        Ok(self.rows(chain, [version], |row| json::<Vec<Edit>>(row, 0))?.concat())
    }

    /// Oldest first.
    pub fn history(&self) -> Result<Vec<Version>> {
        let query = "SELECT number, parent, name, author, time, summary, edits, number = (SELECT number FROM head)
            FROM versions ORDER BY number";
        self.rows(query, [], |row| {
            Ok(Version {
                version: row.get(0)?,
                parent: row.get(1)?,
                name: row.get(2)?,
                author: row.get(3)?,
                time: row.get(4)?,
                summary: row.get(5)?,
                edits: json(row, 6)?,
                current: row.get(7)?,
            })
        })
    }

    fn rows<T>(
        &self,
        query: &str,
        values: impl rusqlite::Params,
        read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.0.prepare(query).map_err(failed)?;
        statement.query_map(values, read).and_then(Iterator::collect).map_err(failed)
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored values have only string keys")
}

fn json<T: DeserializeOwned>(row: &rusqlite::Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, rusqlite::types::Type::Text, error.into()))
}

pub fn unknown_version(version: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("unknown_version", format!("there is no version `{version}`"), "`keyvis history` lists them")
}

fn failed(error: rusqlite::Error) -> Diagnostic {
    let (code, hint) = match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            ("unwritable", "nothing was changed; free some disk space and try again")
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            ("unwritable", "nothing was changed; check the folder's permissions")
        }
        Some(ErrorCode::DatabaseBusy) => ("busy_project", "another program is writing to it; try again"),
        _ => ("damaged_project", "restore it from a copy of the project"),
    };
    Diagnostic::error(code, format!("cannot use the project's {FILE}: {error}"), hint)
}
