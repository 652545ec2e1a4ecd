//! What stands for files in a browser. One is read if the user has just picked or dropped it, and
//! written as a download. Those in the data folder are text in the site's storage.

use std::{
    cell::RefCell,
    io::{Cursor, Write},
    path::{Path, PathBuf},
    rc::Rc,
};

use lifesoup_base::{Error, Result, page, printable};

pub const DATA_FOLDER: &str = "/lifesoup";

thread_local! {
    static OFFERED: RefCell<(PathBuf, Rc<[u8]>)> = RefCell::default();
}

/// Makes the user's file ready to be opened, and gives its path.
pub fn offer(name: &str, bytes: Vec<u8>) -> PathBuf {
    OFFERED.set((name.into(), bytes.into()));
    name.into()
}

fn key_of(path: &Path) -> Option<&str> {
    path.to_str().filter(|_| path.starts_with(DATA_FOLDER))
}

pub struct OpenFile {
    pub input: Cursor<Rc<[u8]>>,
    pub length: u64,
}

pub fn open_file(path: &Path) -> Result<OpenFile> {
    let bytes = match key_of(path) {
        Some(key) => page::load(key).map(|text| text.into_bytes().into()),
        None => OFFERED.with_borrow(|(name, bytes)| (name == path).then(|| Rc::clone(bytes))),
    };
    let gone = || Error::File(format!("{} is no longer there", printable(&path.to_string_lossy())));
    bytes
        .map(|bytes: Rc<[u8]>| OpenFile { length: bytes.len() as u64, input: Cursor::new(bytes) })
        .ok_or_else(gone)
}

pub fn append_to(path: &Path, bytes: &[u8]) -> Result<()> {
    let old = open_file(path)?.input.into_inner();
    AtomicFile::new(path)?.write(|out| Ok(out.write_all(&[&old, bytes].concat())?))
}

/// A download replaces no file.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp;

impl Stamp {
    pub fn of(_: &Path) -> Option<Self> {
        None
    }
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    page::keys()
        .into_iter()
        .map(PathBuf::from)
        .filter(|path| path.parent() == Some(folder))
        .collect()
}

/// The browser itself finds a free name for a download.
pub fn exists(path: &Path) -> bool {
    key_of(path).and_then(page::load).is_some()
}

pub fn make_folder_for(_: &Path) -> Result<()> {
    Ok(())
}

pub fn remove_file(path: &Path) {
    key_of(path).into_iter().for_each(page::remove);
}

pub fn rename_file(from: &Path, to: &Path) {
    key_of(from).zip(key_of(to)).into_iter().for_each(|(from, to)| page::rename(from, to));
}

/// Tells other tabs that this one is open. The browser releases it along with the page.
pub struct Lock;

impl Lock {
    pub fn take(path: &Path) -> Result<Self> {
        page::take_lock(&path.to_string_lossy());
        Ok(Self)
    }

    /// As of when the page was loaded.
    pub fn is_held(path: &Path) -> bool {
        page::was_locked(&path.to_string_lossy())
    }
}

pub struct AtomicFile {
    path: PathBuf,
}

impl AtomicFile {
    pub fn new(path: &Path) -> Result<Self> {
        Ok(Self { path: path.into() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut bytes = Vec::new();
        fill(&mut bytes)?;
        let Some(key) = key_of(&self.path) else {
            page::download(&self.path.file_name().unwrap_or_default().to_string_lossy(), &bytes);
            return Ok(());
        };
        page::store(key, &String::from_utf8_lossy(&bytes)).map_err(|_| {
            Error::File("The browser has no room to keep this over a reload: save it.".into())
        })
    }
}
