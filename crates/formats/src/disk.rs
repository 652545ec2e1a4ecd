//! The files of a desktop. They are replaced whole or not at all.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use lifesoup_base::{Error, Result, printable};

/// The temporary files that are being filled.
static PARTIAL_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn partial_files() -> MutexGuard<'static, Vec<PathBuf>> {
    PARTIAL_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process in the middle of whatever it is writing, and leaves none of that behind.
pub fn exit_without_partial_files(status: i32) -> ! {
    let partial_files = partial_files();
    partial_files.iter().for_each(|partial| _ = fs::remove_file(partial));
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
        file.partial().map_err(|error| file.explain(error.into()))?;
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whatever goes wrong, the old file stays whole.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.replace(|partial| {
            let mut out = BufWriter::with_capacity(1 << 16, partial.as_file());
            fill(&mut out)?;
            Ok(out.flush()?)
        })
    }

    /// The same for another program, which is given a path to write to.
    pub fn write_by_path(&self, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        self.replace(|partial| fill(partial.path()))
    }

    fn replace(&self, fill: impl FnOnce(&tempfile::NamedTempFile) -> Result<()>) -> Result<()> {
        let partial = self.partial().map_err(|error| self.explain(error.into()))?;
        let name = partial.path().to_owned();
        partial_files().push(name.clone());
        let attempt = || {
            fill(&partial)?;
            partial.as_file().sync_all()?;
            partial.persist(&self.path).map_err(|error| error.error)?;
            Ok(())
        };
        let outcome = attempt().map_err(|error| self.explain(error));
        partial_files().retain(|partial| *partial != name);
        outcome
    }

    /// A hidden file beside the real one, which vanishes if it is dropped.
    fn partial(&self) -> io::Result<tempfile::NamedTempFile> {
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
        let partial = tempfile::Builder::new()
            .prefix(".lifesoup-")
            .make_in(folder, |path| fs::File::create_new(path))?;
        old.map_or(Ok(()), |old| partial.as_file().set_permissions(old.permissions()))?;
        Ok(partial)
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

/// Adds to a file that is there.
pub fn append_to(path: &Path, bytes: &[u8]) -> Result<()> {
    let opened = fs::File::options().append(true).open(path);
    let appended =
        opened.and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_data()));
    appended.map_err(|error| AtomicFile { path: path.into() }.explain(error.into()))
}

/// It changes whenever its file does.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp(u64, std::time::SystemTime);

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let about = path.metadata().ok()?;
        Some(Self(about.len(), about.modified().ok()?))
    }
}

/// None if the folder cannot be read.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.is_file()).collect()
}

/// A link to nothing takes its name too.
pub fn exists(path: &Path) -> bool {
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

/// A file that cannot be renamed stays as it is.
pub fn rename_file(from: &Path, to: &Path) {
    _ = fs::rename(from, to);
}

/// Tells other processes that this one is running. The system releases it after a crash.
pub struct Lock {
    path: PathBuf,
    _file: fs::File,
}

impl Lock {
    pub fn take(path: &Path) -> Result<Self> {
        make_folder_for(path)?;
        let file = fs::File::create(path)?;
        file.try_lock().map_err(io::Error::from)?;
        Ok(Self { path: path.into(), _file: file })
    }

    /// It removes the file of a lock that a crash has left behind.
    pub fn is_held(path: &Path) -> bool {
        let attempt = fs::File::open(path).map(|file| file.try_lock_shared());
        let is_held = matches!(attempt, Ok(Err(fs::TryLockError::WouldBlock)));
        if !is_held {
            remove_file(path);
        }
        is_held
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        remove_file(&self.path);
    }
}
