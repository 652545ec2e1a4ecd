//! Writes a recording to a file or a stream, in the format that its name ends in.

use std::{io::Write, path::Path};

use lifesoup_arguments::wrong_usage;
use lifesoup_base::{Error, Result};
use lifesoup_formats::{
    AtomicFile, Stdout,
    film::{self, FilmFormat},
};
use lifesoup_gpu::Gpu;
use lifesoup_show::recording::{Clip, Recording, RecordingOptions};

use super::{Outcome, ffmpeg::Video, progress::Progress, tell};

pub struct Film {
    pub format: FilmFormat,
    video: Option<Video>,
    /// None for standard output.
    file: Option<AtomicFile>,
}

/// What the progress bar counts.
pub enum Measure {
    Generations(std::ops::Range<u64>),
    Frames,
}

fn ending_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Film {
    /// Whether the file is one that moves.
    pub fn is_named_by(path: &Path) -> bool {
        ["gif", "y4m", "mp4", "webm"].contains(&&*ending_of(path))
    }

    /// It fails now if it could not be written later.
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        let to_stdout = path.as_os_str() == "-";
        let (format, video) = match &*ending_of(path) {
            "png" => (FilmFormat::Png, None),
            "gif" => (FilmFormat::Gif, None),
            "mp4" => (FilmFormat::Y4m, Some(Video::Mp4)),
            "webm" => (FilmFormat::Y4m, Some(Video::Webm)),
            ending if ending == "y4m" || to_stdout => (FilmFormat::Y4m, None),
            _ => {
                return Err(wrong_usage(
                    "--output must end in .png, .gif, .y4m, .mp4 or .webm, or be -",
                ));
            }
        };
        video.map(Video::check).transpose()?;
        Ok(Self { format, video, file: (!to_stdout).then(|| AtomicFile::new(path)).transpose()? })
    }

    /// The clips have so many `frames` in all.
    pub fn record(
        self,
        gpu: &Gpu,
        clips: Box<dyn Iterator<Item = Clip>>,
        frames: u64,
        measure: Measure,
        options: RecordingOptions,
    ) -> anyhow::Result<Outcome> {
        let (Self { format, video, file }, screen, fps) = (self, options.screen, options.fps);
        if format == FilmFormat::Gif && fps > film::FASTEST_GIF {
            let most = film::FASTEST_GIF;
            tell(
                "warning",
                format!(
                    "a GIF plays at most {most} frames a second, so this one will be slower: lower --fps, or record a video"
                ),
            );
        }
        let mut progress = match &measure {
            Measure::Generations(all) => Progress::start(all.end - all.start, "generations")?,
            Measure::Frames => Progress::start(frames, "frames")?,
        };
        let (mut recording, mut drawn) = (Recording::new(gpu, clips, options)?, 0);
        let next_frame = || -> Result<_> {
            while drawn < frames {
                let is_whole = recording.draw(&mut |generation| match &measure {
                    Measure::Generations(all) => progress.reached(generation - all.start),
                    Measure::Frames => progress.reached(drawn),
                })?;
                if !is_whole && drawn == 0 {
                    return Err(Error::Cancelled);
                }
                drawn = if is_whole { drawn + 1 } else { frames };
                match format {
                    FilmFormat::Png if drawn < frames => continue,
                    FilmFormat::Png => recording.hold_still()?,
                    _ => {}
                }
                return recording.picture.pixels().map(Some);
            }
            Ok(None)
        };
        let write = |out: &mut dyn Write| film::write(format, out, screen, fps, next_frame);
        let written = match (file, video) {
            (Some(file), Some(video)) => file.write_by_path(|path| video.encode(path, write)),
            (Some(file), None) => file.write(write),
            (None, _) => write(&mut std::io::BufWriter::new(Stdout)),
        };
        match written {
            Err(Error::Cancelled) => {
                tell("note", "interrupted before the first frame, so no file was written")
            }
            written => written?,
        }
        Ok(progress.finish())
    }
}
