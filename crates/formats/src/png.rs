//! PNG pictures, a pixel a cell. Dark pixels live.

use std::io::{Cursor, Read, Write};

use lifesoup_base::{Error, Result};
use lifesoup_life::{Pattern, Point};

use super::{
    Contents,
    builder::Builder,
    contents::{MAX_PIXELS, check_picture, raster},
    document::Header,
};

/// The most bytes of a file, and of an interlaced picture, which cannot be read a row at a time.
const MAX_BYTES: usize = 1500 << 20;

/// The keyword of the text that holds the name, the author and the comments.
const NOTES: &str = "Description";

pub fn read(input: impl Read, header: &mut Header) -> Result<Pattern> {
    let damaged = |error| Error::Invalid(format!("the PNG is damaged or cut short: {error}"));
    let too_large = || {
        Error::TooLarge(format!(
            "the PNG takes over {} MiB, which is the limit: use PBM",
            MAX_BYTES >> 20
        ))
    };
    let mut bytes = Vec::new();
    if input.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_BYTES {
        return Err(too_large());
    }
    let mut decoder =
        png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: MAX_BYTES });
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let info = decoder.read_header_info().map_err(damaged)?;
    let size = check_picture(info.width.into(), info.height.into(), header)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    for text in &reader.info().uncompressed_latin1_text {
        if text.keyword == "Comment" {
            header.read_comment(&text.text)?;
        }
    }
    // A compressed text could expand to any size, and we write none.
    for text in reader.info().utf8_text.iter().filter(|it| it.keyword == NOTES && !it.compressed) {
        text.get_text()
            .map_err(damaged)?
            .split('\n')
            .for_each(|line| header.keep_comment(&format!(" {line}")));
    }

    let channels = reader.output_color_type().0.samples();
    let mut builder = Builder::new(header.reader.most_blocks);
    let mut add_row = |y: i64, row: &[u8]| {
        (0..).step_by(64).zip(row.chunks(64 * channels)).try_for_each(|(x, pixels)| {
            let cells = pixels
                .chunks(channels)
                .rev()
                .fold(0, |cells, pixel| cells << 1 | u64::from(is_dark(pixel)));
            builder.word(Point::new(x, y), cells, 1)
        })
    };
    if reader.info().interlaced {
        let mut pixels = vec![
            0;
            reader
                .output_buffer_size()
                .filter(|&bytes| bytes <= MAX_BYTES)
                .ok_or_else(too_large)?
        ];
        reader.next_frame(&mut pixels).map_err(damaged)?;
        (0..)
            .zip(pixels.chunks(size.width as usize * channels))
            .try_for_each(|(y, row)| add_row(y, row))?;
    } else {
        let mut y = 0;
        while let Some(row) = reader.next_row().map_err(damaged)? {
            add_row(y, row.data())?;
            y += 1;
        }
    }
    builder.finish()
}

/// Whether a pixel is darker than mid-grey when laid on white paper.
fn is_dark(pixel: &[u8]) -> bool {
    let channel = |index: usize| u32::from(pixel[index]);
    let light = if pixel.len() < 3 {
        channel(0)
    } else {
        (2 * channel(0) + 7 * channel(1) + channel(2)) / 10
    };
    let opacity = if pixel.len().is_multiple_of(2) { channel(pixel.len() - 1) } else { 255 };
    (255 - light) * opacity > 127 * 255
}

pub fn write(contents: &mut Contents, out: &mut dyn Write) -> Result<()> {
    let area = raster(contents.picture_area(), MAX_PIXELS)?;
    let mut encoder = png::Encoder::new(out, area.width as u32, area.height as u32);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_filter(png::Filter::NoFilter);
    encoder
        .add_text_chunk("Comment".into(), contents.settings(area))
        .map_err(std::io::Error::from)?;
    if !contents.notes.is_empty() {
        let text = Vec::from_iter(contents.notes.lines()).join("\n");
        encoder.add_itxt_chunk(NOTES.into(), text).map_err(std::io::Error::from)?;
    }
    let mut writer = encoder.write_header().map_err(std::io::Error::from)?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(std::io::Error::from)?;
    contents.for_each_row(area, |row| {
        Ok(stream.write_all(&row.iter().map(|byte| !byte).collect::<Vec<_>>())?)
    })?;
    Ok(stream.finish().and_then(|()| writer.finish()).map_err(std::io::Error::from)?)
}
