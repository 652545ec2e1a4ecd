//! What the editor remembers from one start to the next. Losing it costs little, so no failure to
//! read or write it is shown.

use std::path::{Path, PathBuf};

use lifesoup_formats::{self as formats, AtomicFile};

const MOST_RECENT: usize = 10;
const NOTCH: f32 = 1.1;

#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
struct Contents {
    /// The latest first.
    recent_files: Vec<PathBuf>,
    /// Each notch makes the interface a tenth larger.
    interface_notches: i32,
    /// The draft that the last banner was for.
    last_offered: Option<PathBuf>,
    has_seen_the_introduction: bool,
    /// What a link that is copied on the desktop starts with.
    page_address: Option<String>,
}

pub struct Preferences {
    file: Option<PathBuf>,
    contents: Contents,
}

fn read(file: &Path) -> Option<Contents> {
    serde_json::from_reader(std::io::BufReader::new(formats::open_file(file).ok()?.input)).ok()
}

impl Preferences {
    pub fn load(data_folder: Option<&Path>) -> Self {
        let file = data_folder.map(|folder| folder.join("editor.json"));
        Self { contents: file.as_deref().and_then(read).unwrap_or_default(), file }
    }

    pub fn recent(&self) -> &[PathBuf] {
        &self.contents.recent_files
    }

    pub fn add_recent(&mut self, file: PathBuf) {
        self.change(|Contents { recent_files, .. }| {
            recent_files.retain(|other| *other != file);
            recent_files.insert(0, file);
            recent_files.truncate(MOST_RECENT);
        });
    }

    pub fn last_offered(&self) -> Option<&Path> {
        self.contents.last_offered.as_deref()
    }

    pub fn note_offer(&mut self, draft: &Path) {
        self.change(|contents| contents.last_offered = Some(draft.into()));
    }

    /// Not where it could not be remembered, as it would then come every time.
    pub fn wants_the_introduction(&self) -> bool {
        self.file.is_some() && !self.contents.has_seen_the_introduction
    }

    pub fn note_introduction(&mut self) {
        self.change(|contents| contents.has_seen_the_introduction = true);
    }

    pub fn page_address(&self) -> Option<&str> {
        self.contents.page_address.as_deref()
    }

    pub fn set_page_address(&mut self, address: String) {
        self.change(|contents| contents.page_address = Some(address));
    }

    pub fn interface_scale(&self) -> f32 {
        NOTCH.powi(self.notches())
    }

    /// From the scale that is seen, and to no more than a notch past the `most` that the window allows.
    pub fn scale_interface(&mut self, notches: i32, most: f32) {
        let top = most.log(NOTCH).ceil() as i32;
        let notches = (self.notches().min(top) + notches).min(top);
        self.change(|contents| contents.interface_notches = notches);
    }

    fn notches(&self) -> i32 {
        self.contents.interface_notches.clamp(-5, 11)
    }

    /// It starts from the file, which another window may have changed.
    fn change(&mut self, change: impl FnOnce(&mut Contents)) {
        if let Some(stored) = self.file.as_deref().and_then(read) {
            self.contents = Contents { interface_notches: self.notches(), ..stored };
        }
        change(&mut self.contents);
        let Some(file) = &self.file else { return };
        let write = |out: &mut dyn std::io::Write| {
            Ok(serde_json::to_writer(out, &self.contents).map_err(std::io::Error::from)?)
        };
        if let Err(error) =
            formats::make_folder_for(file).and_then(|()| AtomicFile::new(file)?.write(write))
        {
            log::info!("{error}");
        }
    }
}
