//! The collection's file: opening it, checking it, and saying what has gone wrong with it.
//!
//! It is SQLite with a rollback journal. Each change is one transaction, which other processes wait for.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use lifesoup_base::{Error, Result, printable};
use lifesoup_life::Soup;
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use crate::{Category, Haul, Listing, Receipt, rows};

const FILE_NAME: &str = "collection.sqlite";

/// "LSup", by which the file is known as ours.
const APPLICATION_ID: i32 = 0x4c53_7570;
const FORMAT_VERSION: i32 = 1;

/// Another process's transaction takes milliseconds, unless that process is suspended.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Between two looks at whether to go on waiting.
const ONE_WAIT: Duration = Duration::from_millis(200);

pub enum Fault {
    Sqlite(rusqlite::Error),
    Damaged(String),
    Newer(i32),
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl Fault {
    fn error(self, path: &Path) -> Error {
        use ErrorCode::*;
        let path = printable(&path.to_string_lossy());
        let damaged = |cause: &str| {
            format!(
                "{path} is damaged ({}), and was left as it is: put a backup in its place, \
                 or move it away to begin a new collection",
                printable(cause)
            )
        };
        Error::File(match self {
            Self::Damaged(cause) => damaged(&cause),
            Self::Newer(version) => format!(
                "{path} has format version {version}, and was left as it is: use a newer lifesoup"
            ),
            Self::Sqlite(error) => match error.sqlite_error_code() {
                None | Some(NotADatabase | DatabaseCorrupt | Unknown) => {
                    damaged(&error.to_string())
                }
                Some(DatabaseBusy | DatabaseLocked) => {
                    format!("another program holds {path}: end that, and try again")
                }
                Some(DiskFull | SystemIoFailure) => format!(
                    "cannot write {path} ({error}), which keeps all the soups before: make room on its disk"
                ),
                Some(_) => {
                    format!("cannot use {path} ({error}): check its permissions and its folder's")
                }
            },
        })
    }
}

pub struct Collection {
    connection: Connection,
    path: PathBuf,
    should_stop: Box<dyn Fn() -> bool>,
}

impl Collection {
    /// Makes one if the folder has none.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_until(folder, || false)
    }

    /// Once `should_stop`, a wait for another process ends in [`Error::Cancelled`].
    pub fn open_until(folder: &Path, should_stop: impl Fn() -> bool + 'static) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        lifesoup_formats::make_folder_for(&path)?;
        let connect =
            || Connection::open(&path).and_then(|it| it.busy_timeout(ONE_WAIT).map(|()| it));
        let connection = connect().map_err(|error| Fault::from(error).error(&path))?;
        let mut collection = Self { connection, path, should_stop: Box::new(should_stop) };
        if !collection.transact(TransactionBehavior::Deferred, is_sound)? {
            collection.transact(TransactionBehavior::Immediate, create_unless_done)?;
        }
        Ok(collection)
    }

    /// Makes no file, and changes none.
    pub fn read(folder: &Path, category: Category) -> Result<Listing> {
        match folder.join(FILE_NAME).exists() {
            true => Self::open(folder)?
                .transact(TransactionBehavior::Deferred, |it| rows::list(it, category)),
            false => Ok(Listing::empty(category)),
        }
    }

    /// The same, but what it lists is no longer new afterwards.
    pub fn visit(folder: &Path, category: Category) -> Result<Listing> {
        let list_and_mark = |it: &Transaction| {
            let listing = rows::list(it, category)?;
            rows::mark_seen(it, category).map(|()| listing)
        };
        if !folder.join(FILE_NAME).exists() {
            return Ok(Listing::empty(category));
        }
        // On a full disk it can still be looked at.
        Self::open(folder)?
            .transact(TransactionBehavior::Immediate, list_and_mark)
            .or_else(|_| Self::read(folder, category))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// If this soup is in, the last seed of the run that it is part of.
    pub fn counted_up_to(&mut self, category: Category, soup: Soup) -> Result<Option<u64>> {
        self.transact(TransactionBehavior::Deferred, |it| rows::end_of_run(it, category, soup))
    }

    /// None if the soup is in already. After an error, none of it is.
    pub fn add(&mut self, haul: &Haul) -> Result<Option<Receipt>> {
        self.transact(TransactionBehavior::Immediate, |it| rows::add(it, haul))
    }

    fn transact<T>(
        &mut self,
        behaviour: TransactionBehavior,
        work: impl Fn(&Transaction) -> Result<T, Fault>,
    ) -> Result<T> {
        let mut whole = || {
            let transaction = self.connection.transaction_with_behavior(behaviour)?;
            let outcome = work(&transaction)?;
            transaction.commit()?;
            Ok(outcome)
        };
        let start = Instant::now();
        loop {
            match whole() {
                Err(Fault::Sqlite(error))
                    if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                        && start.elapsed() < LONGEST_WAIT => {}
                outcome => return outcome.map_err(|fault| fault.error(&self.path)),
            }
            if (self.should_stop)() {
                return Err(Error::Cancelled);
            }
        }
    }
}

/// False for an empty file. The time that it takes grows with the kinds, not with the soups.
fn is_sound(file: &Transaction) -> Result<bool, Fault> {
    let number = |query: &str| file.query_row(query, [], |row| row.get::<_, i32>(0));
    match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
        (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => return Ok(false),
        (APPLICATION_ID, FORMAT_VERSION) => {}
        (APPLICATION_ID, version) if version > FORMAT_VERSION => return Err(Fault::Newer(version)),
        _ => return Err(Fault::Damaged("it is some other database".into())),
    }
    let verdict: String = file.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(Fault::Damaged(verdict));
    }
    let wrong_totals = "SELECT count(*) FROM categories AS it
        WHERE objects != (SELECT coalesce(sum(count), 0) FROM sightings WHERE category = it.id)
        OR soups != (SELECT coalesce(sum(last - first + 1), 0) FROM seeds WHERE category = it.id)";
    match number(wrong_totals)? {
        0 => Ok(true),
        _ => Err(Fault::Damaged("its counts do not add up".into())),
    }
}

/// Another process may have been quicker.
fn create_unless_done(file: &Transaction) -> Result<(), Fault> {
    if !is_sound(file)? {
        file.execute_batch(include_str!("schema.sql"))?;
        file.pragma_update(None, "application_id", APPLICATION_ID)?;
        file.pragma_update(None, "user_version", FORMAT_VERSION)?;
    }
    Ok(())
}
