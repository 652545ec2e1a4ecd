//! Has ffmpeg turn Y4M into the formats that players open.

use std::{
    io::{BufWriter, Write},
    path::Path,
    process::{Command, Output, Stdio},
};

use lifesoup_base::{Error, Pending, Result, printable};

/// Players need an even size, and take the colours to be BT.709's.
const FOR_PLAYERS: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=in_color_matrix=bt601:out_color_matrix=bt709 \
    -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";

/// The encoders of what every player opens, the best first, each with its options. Left to itself, an
/// ffmpeg without H.264 writes MPEG-4 Part 2, which browsers and phones do not play.
const H264: &[(&str, &str)] = &[
    ("libx264", "-crf 18"),
    ("libopenh264", "-b:v 24M"),
    ("h264_videotoolbox", "-b:v 24M"),
    ("h264_mf", "-b:v 24M"),
];
const VP9: &[(&str, &str)] = &[("libvpx-vp9", "-crf 28 -b:v 0"), ("libvpx", "-crf 8 -b:v 24M")];

#[derive(Clone, Copy)]
pub enum Video {
    Mp4,
    Webm,
}

impl Video {
    /// Fails now, before any long work, if there is no ffmpeg that can write it.
    pub fn check(self) -> Result<()> {
        self.options().map(drop)
    }

    fn options(self) -> Result<String> {
        let listing = Command::new("ffmpeg").args(["-v", "quiet", "-encoders"]).output().map_err(|error| {
            Error::Unsupported(format!(
                "an .mp4 or a .webm needs ffmpeg, which cannot be started ({error}): install it, or record a .gif or a .y4m"
            ))
        })?;
        let listing = String::from_utf8_lossy(&listing.stdout);
        let (container, encoders, lack) = match self {
            Self::Mp4 => (
                "mp4 -movflags +faststart",
                H264,
                "H.264: install one with libx264, or record a .webm",
            ),
            Self::Webm => ("webm", VP9, "VP9: install one with libvpx, or record an .mp4"),
        };
        let found =
            encoders.iter().find(|(name, _)| listing.split_whitespace().any(|word| word == *name));
        let (name, quality) =
            found.ok_or_else(|| Error::Unsupported(format!("this ffmpeg cannot encode {lack}")))?;
        Ok(format!("-c:v {name} {quality} -f {container}"))
    }

    /// `fill` writes the Y4M.
    pub fn encode(
        self,
        file: &Path,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let options =
            format!("-v error -xerror -y -f yuv4mpegpipe -i - {FOR_PLAYERS} {}", self.options()?);
        let mut command = Command::new("ffmpeg");
        command.args(options.split(' ')).arg(std::path::absolute(file)?);
        // Ctrl-C is for us: ffmpeg then finishes the frames that it has.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let input = child.stdin.take();
        // It would stand still if nobody read what it says.
        let ending = Pending::spawn(|_| Ok(child.wait_with_output()?));
        let filled = input.map_or(Ok(()), |input| fill(&mut BufWriter::new(input)));
        let Output { status, stderr, .. } = ending.wait()?;
        // Some versions exit with 0 after they have failed to finish the file.
        let cause = String::from_utf8_lossy(&stderr);
        let cause = cause
            .lines()
            .map(str::trim)
            .find(|line| line.contains("rror") || !status.success() && !line.is_empty());
        match filled {
            Ok(()) | Err(Error::Io(_)) if cause.is_some() || !status.success() => Err(Error::File(
                format!("ffmpeg failed: {}", cause.map_or(status.to_string(), printable)),
            )),
            filled => filled,
        }
    }
}
