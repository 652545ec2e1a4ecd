//! Has ffmpeg turn Y4M into the formats that players open.

use std::{
    io::{BufWriter, Write},
    path::Path,
    process::{Command, Stdio},
};

use lifesoup_base::{Error, Result, printable};

/// Players need an even size, and take the colours to be BT.709's.
const FOR_PLAYERS: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=in_color_matrix=bt601:out_color_matrix=bt709 \
    -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";

#[derive(Clone, Copy)]
pub enum Video {
    Mp4,
    Webm,
}

impl Video {
    /// Fails now, before any long work, if there is no ffmpeg.
    pub fn check(self) -> Result<()> {
        Command::new("ffmpeg").arg("-version").output().map(drop).map_err(|error| {
            Error::Unsupported(format!(
                "an .mp4 or a .webm needs ffmpeg, which cannot be started ({error}): install it, or record a .gif or a .y4m"
            ))
        })
    }

    /// `fill` writes the Y4M.
    pub fn encode(
        self,
        file: &Path,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let codec = match self {
            Self::Mp4 => "-f mp4 -crf 18 -movflags +faststart",
            Self::Webm => "-f webm -crf 28 -b:v 0",
        };
        let options = format!("-v fatal -y -f yuv4mpegpipe -i - {FOR_PLAYERS} {codec}");
        let mut command = Command::new("ffmpeg");
        command.args(options.split(' ')).arg(std::path::absolute(file)?);
        // Ctrl-C is for us: ffmpeg then finishes the frames that it has.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let filled = child.stdin.take().map_or(Ok(()), |input| fill(&mut BufWriter::new(input)));
        let output = child.wait_with_output()?;
        match filled {
            Ok(()) | Err(Error::Io(_)) if !output.status.success() => Err(Error::File(format!(
                "ffmpeg failed ({}): {}",
                output.status,
                printable(String::from_utf8_lossy(&output.stderr).trim())
            ))),
            filled => filled,
        }
    }
}
