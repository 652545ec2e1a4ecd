//! The files of a desktop. They are replaced whole or not at all.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::ENDINGS;
use crate::error::{Error, Result, printable};

/// The drafts that are being filled.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process in the middle of whatever it is writing, and leaves none of that behind.
#[cfg(unix)]
pub fn exit_without_drafts(status: i32) -> ! {
    let drafts = drafts();
    drafts.iter().for_each(|draft| _ = fs::remove_file(draft));
    signal_hook::low_level::exit(status)
}

pub struct AtomicFile {
    path: PathBuf,
}

impl AtomicFile {
    /// Fails now, before any long work, if the file could not be written.
    pub fn new(path: &Path) -> Result<Self> {
        // Write where a link points, even if nothing is there yet. A loop of links fails below.
        let target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        let last = std::iter::successors(Some(path.to_owned()), target).take(40).last();
        let file = Self { path: last.unwrap_or_default() };
        file.draft().map_err(|error| file.explain(error.into()))?;
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whatever goes wrong, the old file stays whole.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let draft = self.draft().map_err(|error| self.explain(error.into()))?;
        let name = draft.path().to_owned();
        drafts().push(name.clone());
        let attempt = || {
            let mut out = BufWriter::with_capacity(1 << 16, draft.as_file());
            fill(&mut out)?;
            out.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
            draft.persist(&self.path).map_err(|error| error.error)?;
            Ok(())
        };
        let outcome = attempt().map_err(|error| self.explain(error));
        drafts().retain(|draft| *draft != name);
        outcome
    }

    /// A hidden file beside the real one, which vanishes if it is dropped.
    fn draft(&self) -> io::Result<tempfile::NamedTempFile> {
        let old = match fs::metadata(&self.path) {
            Ok(old) if !old.is_file() => {
                return Err(io::Error::other("it is not an ordinary file"));
            }
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            old => old.ok(),
        };
        let folder = self
            .path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        if !folder.is_dir() {
            return Err(io::Error::other("its folder does not exist"));
        }
        // Made like any new file, not private as temporary files are.
        let draft = tempfile::Builder::new()
            .prefix(".lifesoup-")
            .make_in(folder, |path| fs::File::create_new(path))?;
        old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
        Ok(draft)
    }

    fn explain(&self, error: Error) -> Error {
        match error {
            Error::DeviceLost(_) | Error::Validation(_) | Error::Cancelled => error,
            _ => Error::File(format!(
                "cannot write {}: {error}",
                printable(&self.path.to_string_lossy())
            )),
        }
    }
}

pub struct OpenFile {
    pub input: fs::File,
    pub length: u64,
}

pub fn open_file(path: &Path) -> Result<OpenFile> {
    let opened = fs::File::open(path)
        .and_then(|input| Ok(OpenFile { length: input.metadata()?.len(), input }));
    opened.map_err(|error| {
        Error::File(format!("cannot open {}: {error}", printable(&path.to_string_lossy())))
    })
}

fn has_pattern_ending(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| ENDINGS.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// The pattern files in a folder; none if it cannot be read.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| has_pattern_ending(path) && path.is_file()).collect()
}

/// A link to nothing takes its name too.
pub(super) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub fn make_folder_for(file: &Path) -> Result<()> {
    let file = AtomicFile { path: file.into() };
    file.path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .map_err(|error| file.explain(error.into()))
}

/// A file that cannot be removed does no harm.
pub fn remove_file(path: &Path) {
    _ = fs::remove_file(path);
}
