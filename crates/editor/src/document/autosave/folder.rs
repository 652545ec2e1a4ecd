//! The folder of unsaved work, which all windows share.
//!
//! A file is named `SECONDS-MICROSECONDS-OWNER`: when it was last written, and by which window.
//! A window holds a lock under its own number while it is open, so that no other offers or removes
//! its files. Only the seconds are required of a name.

use std::path::{Path, PathBuf};

use lifesoup_formats::{self as formats, Lock};
use web_time::{Duration, SystemTime};

pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// A file is removed once it is this old and there are `ALWAYS_KEPT` newer ones.
const LIFETIME: Duration = DAY.saturating_mul(30);
const ALWAYS_KEPT: usize = 10;

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Unsaved work whose window has closed.
#[derive(Clone)]
pub struct Abandoned {
    pub path: PathBuf,
    /// Since 1970.
    written: Duration,
}

impl Abandoned {
    pub fn age(&self) -> Duration {
        now().saturating_sub(self.written)
    }

    pub fn describe(&self) -> String {
        let age = match self.age().as_secs() / 60 {
            ..2 => "a moment".into(),
            minutes @ ..120 => format!("{minutes} minutes"),
            minutes @ ..2880 => format!("{} hours", minutes / 60),
            minutes => format!("{} days", minutes / 1440),
        };
        format!("Unsaved work from {age} ago")
    }
}

pub struct Folder {
    unsaved: PathBuf,
    discarded: PathBuf,
    locks: PathBuf,
    /// This window's number.
    owner: String,
    lock: Option<Lock>,
    last_written: Duration,
}

impl Folder {
    pub fn new(data_folder: &Path) -> Self {
        Self {
            unsaved: data_folder.join("unsaved"),
            discarded: data_folder.join("discarded"),
            locks: data_folder.join("locks"),
            owner: format!("{:08x}", fastrand::u32(..)),
            lock: None,
            last_written: Duration::ZERO,
        }
    }

    pub fn holds(&self, file: &Path) -> bool {
        file.starts_with(&self.unsaved)
    }

    fn place_once_discarded(&self, file: &Path) -> PathBuf {
        self.discarded.join(file.file_name().unwrap_or_default())
    }

    pub fn discard(&self, file: &Path) {
        let place = self.place_once_discarded(file);
        _ = formats::make_folder_for(&place).map(|()| formats::rename_file(file, &place));
    }

    pub fn bring_back(&self, file: &Path) -> Option<Abandoned> {
        formats::rename_file(&self.place_once_discarded(file), file);
        self.if_abandoned(file.into()).filter(|_| formats::exists(file))
    }

    /// A name that is later than all that this window has used.
    pub fn new_path(&mut self) -> PathBuf {
        if self.lock.is_none() {
            // Where locks do not work, a journal without one is better than none.
            self.lock = Lock::take(&self.locks.join(&self.owner)).ok();
        }
        self.last_written = now().max(self.last_written + Duration::from_micros(1));
        let (seconds, micros) = (self.last_written.as_secs(), self.last_written.subsec_micros());
        self.unsaved.join(format!("{seconds}-{micros:06}-{}.journal", self.owner))
    }

    /// The work of windows that have closed, the latest first. It removes what is very old or discarded.
    pub fn abandoned(&self) -> Vec<Abandoned> {
        formats::files_in(&self.discarded).iter().for_each(|file| formats::remove_file(file));
        let files = formats::files_in(&self.unsaved).into_iter();
        let mut all = Vec::from_iter(files.filter_map(|path| self.if_abandoned(path)));
        all.sort_by_key(|work| std::cmp::Reverse(work.written));
        let recent = all.partition_point(|work| work.age() < LIFETIME);
        let expired = all.split_off(recent.max(ALWAYS_KEPT).min(all.len()));
        expired.iter().for_each(|work| formats::remove_file(&work.path));
        all
    }

    fn if_abandoned(&self, path: PathBuf) -> Option<Abandoned> {
        let mut parts = path.file_stem()?.to_str()?.split('-');
        let seconds = Duration::from_secs(parts.next()?.parse().ok()?);
        let micros = parts.next().and_then(|part| part.parse().ok()).unwrap_or(0);
        let is_in_use = parts.next().is_some_and(|owner| Lock::is_held(&self.locks.join(owner)));
        let written = seconds.saturating_add(Duration::from_micros(micros));
        (!is_in_use).then_some(Abandoned { path, written })
    }
}
