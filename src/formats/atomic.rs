//! Files that are replaced whole or not at all.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use crate::error::{Error, Result, printable};

pub struct AtomicFile {
    path: PathBuf,
}

impl AtomicFile {
    /// Fails now, before any long work, if the file could not be written.
    pub fn new(path: &Path) -> Result<Self> {
        // Replace what a link points to, not the link.
        let file = Self { path: fs::canonicalize(path).unwrap_or_else(|_| path.into()) };
        file.draft().map_err(|error| file.explain(error.into()))?;
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whatever goes wrong, the old file stays whole.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let attempt = || {
            let draft = self.draft()?;
            let mut out = BufWriter::with_capacity(1 << 16, draft.as_file());
            fill(&mut out)?;
            out.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
            draft.persist(&self.path).map_err(|error| error.error)?;
            Ok(())
        };
        attempt().map_err(|error| self.explain(error))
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

/// A name in the working folder that overwrites nothing.
pub fn unused_name(subject: impl std::fmt::Display, ending: &str) -> PathBuf {
    let mut name = PathBuf::from(format!("lifesoup-{subject}.{ending}"));
    let mut copy = 1;
    while name.exists() {
        copy += 1;
        name = format!("lifesoup-{subject}-{copy}.{ending}").into();
    }
    name
}
