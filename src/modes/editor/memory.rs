//! What the editor remembers from one start to the next. Losing it costs little, so no failure to
//! read or write it is shown.

use std::path::{Path, PathBuf};

use crate::formats::{self, AtomicFile};

const MOST_RECENT: usize = 10;

#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
struct Contents {
    /// The latest first.
    recent_files: Vec<PathBuf>,
    /// Each notch makes the interface a tenth larger.
    interface_notches: i32,
}

pub struct Memory {
    file: Option<PathBuf>,
    contents: Contents,
}

impl Memory {
    pub fn load(data_folder: Option<&Path>) -> Self {
        let file = data_folder.map(|folder| folder.join("editor.json"));
        let opened = file.as_deref().and_then(|file| formats::open_file(file).ok());
        let contents = opened
            .and_then(|file| serde_json::from_reader(std::io::BufReader::new(file.input)).ok());
        Self { file, contents: contents.unwrap_or_default() }
    }

    pub fn recent(&self) -> &[PathBuf] {
        &self.contents.recent_files
    }

    pub fn add_recent(&mut self, file: PathBuf) {
        let files = &mut self.contents.recent_files;
        files.retain(|other| *other != file);
        files.insert(0, file);
        files.truncate(MOST_RECENT);
        self.store();
    }

    pub fn interface_scale(&self) -> f32 {
        1.1f32.powi(self.notches())
    }

    pub fn scale_interface(&mut self, notches: i32) {
        self.contents.interface_notches = self.notches() + notches;
        self.store();
    }

    fn notches(&self) -> i32 {
        self.contents.interface_notches.clamp(-5, 11)
    }

    fn store(&self) {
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
