//! The folder of drafts, which all windows share.
//!
//! A draft is named `SECONDS-MICROSECONDS-OWNER.rle`: when it was last written, and by which window.
//! A window holds a lock under its own number while it is open, so that no other offers or removes
//! its drafts. Only the seconds are required of a name.

use std::path::{Path, PathBuf};

use lifesoup_formats::{self as formats, Lock};
use web_time::{Duration, SystemTime};

pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// A draft is removed once it is this old and there are `ALWAYS_KEPT` newer ones.
const LIFETIME: Duration = DAY.saturating_mul(30);
const ALWAYS_KEPT: usize = 10;

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// A draft whose window has closed.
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
    drafts: PathBuf,
    locks: PathBuf,
    /// This window's number.
    owner: String,
    lock: Option<Lock>,
    last_written: Duration,
}

impl Folder {
    pub fn new(data_folder: &Path) -> Self {
        Self {
            drafts: data_folder.join("unsaved"),
            locks: data_folder.join("locks"),
            owner: format!("{:08x}", fastrand::u32(..)),
            lock: None,
            last_written: Duration::ZERO,
        }
    }

    pub fn holds(&self, file: &Path) -> bool {
        file.starts_with(&self.drafts)
    }

    /// A name that is later than all that this window has used.
    pub fn new_path(&mut self) -> PathBuf {
        if self.lock.is_none() {
            // Where locks do not work, a draft without one is better than none.
            self.lock = Lock::take(&self.locks.join(&self.owner)).ok();
        }
        self.last_written = now().max(self.last_written + Duration::from_micros(1));
        let (seconds, micros) = (self.last_written.as_secs(), self.last_written.subsec_micros());
        self.drafts.join(format!("{seconds}-{micros:06}-{}.rle", self.owner))
    }

    /// The drafts of windows that have closed, the latest first. It removes the very old ones.
    pub fn abandoned(&self) -> Vec<Abandoned> {
        let files = formats::files_in(&self.drafts).into_iter();
        let mut drafts = Vec::from_iter(files.filter_map(|path| self.if_abandoned(path)));
        drafts.sort_by_key(|draft| std::cmp::Reverse(draft.written));
        let recent = drafts.partition_point(|draft| draft.age() < LIFETIME);
        let expired = drafts.split_off(recent.max(ALWAYS_KEPT).min(drafts.len()));
        expired.iter().for_each(|draft| formats::remove_file(&draft.path));
        drafts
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
