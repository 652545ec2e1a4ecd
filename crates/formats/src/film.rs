//! Rendered frames as a PNG, an animated GIF or a Y4M video.

use std::io::{self, Write};

use lifesoup_base::Result;
use lifesoup_life::Size;

/// In frames a second. Players take a shorter delay for a mistake, and make it much longer.
pub const FASTEST_GIF: u32 = 50;

pub type Rgb = [u8; 3];

pub fn write_png(out: &mut dyn Write, size: Size, pixels: &[Rgb]) -> Result<()> {
    let mut encoder = png::Encoder::new(out, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(pixels.as_flattened())?;
        writer.finish()
    });
    Ok(written.map_err(io::Error::from)?)
}

#[derive(Clone, Copy, PartialEq)]
pub enum FilmFormat {
    /// The last frame only.
    Png,
    Gif,
    Y4m,
}

/// Writes the frames that `next_frame` gives, until it gives none. A PNG takes one.
pub fn write(
    format: FilmFormat,
    out: &mut dyn Write,
    size: Size,
    frames_per_second: u32,
    mut next_frame: impl FnMut() -> Result<Option<Vec<Rgb>>>,
) -> Result<()> {
    match format {
        FilmFormat::Png => next_frame()?.map_or(Ok(()), |pixels| write_png(out, size, &pixels)),
        FilmFormat::Gif => {
            let (width, height) = (size.width as u16, size.height as u16);
            let mut encoder =
                gif::Encoder::new(out, width, height, &[]).map_err(io::Error::other)?;
            encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
            // Delays are in hundredths of a second, so they vary a little to keep the rate.
            let shown_at = |frame: u64| 100 * frame / u64::from(frames_per_second.min(FASTEST_GIF));
            let mut number = 0;
            while let Some(pixels) = next_frame()? {
                let mut frame =
                    gif::Frame::from_rgb_speed(width, height, pixels.as_flattened(), 10);
                frame.delay = (shown_at(number + 1) - shown_at(number)) as u16;
                encoder.write_frame(&frame).map_err(io::Error::other)?;
                number += 1;
            }
            Ok(encoder.into_inner().map(drop).map_err(io::Error::other)?)
        }
        FilmFormat::Y4m => {
            writeln!(
                out,
                "YUV4MPEG2 W{} H{} F{frames_per_second}:1 Ip A1:1 C444",
                size.width, size.height
            )?;
            while let Some(pixels) = next_frame()? {
                writeln!(out, "FRAME")?;
                // BT.601 in its limited range, which is what ffmpeg takes Y4M to be.
                for (weights, base) in
                    [([66, 129, 25], 16), ([-38, -74, 112], 128), ([112, -94, -18], 128)]
                {
                    let sample = |rgb: &Rgb| {
                        (((0..3).map(|i| weights[i] * i32::from(rgb[i])).sum::<i32>() + 128) >> 8)
                            + base
                    };
                    out.write_all(&pixels.iter().map(|rgb| sample(rgb) as u8).collect::<Vec<_>>())?;
                }
            }
            Ok(out.flush()?)
        }
    }
}
