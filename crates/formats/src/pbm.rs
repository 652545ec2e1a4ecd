//! Netpbm bitmaps: a bit a cell, which suits giant soups. Black lives.

use std::io::{BufRead, Read, Write};

use lifesoup_base::{Error, Result};
use lifesoup_life::{Pattern, Point, Rect, Size};

use super::{
    Contents,
    builder::Builder,
    contents::{MAX_PIXELS, check_picture, raster},
    document::Header,
    signatures::unexpected,
};

/// The most bytes of comments and spaces in a row.
const LONGEST_GAP: u64 = 1 << 20;

pub fn read(mut input: impl BufRead, header: &mut Header) -> Result<Pattern> {
    let mut magic = [0; 2];
    input.read_exact(&mut magic)?;
    let has_dos_line_ends = input.fill_buf()?.starts_with(b"\r\n");
    let (width, height) = (number(&mut input, header)?, number(&mut input, header)?);
    let size = check_picture(width, height, header)?;
    let is_binary = magic[1] == b'4';
    if is_binary && input.fill_buf()?.starts_with(b"#") {
        input.by_ref().take(LONGEST_GAP).skip_until(b'\n')?;
    } else if is_binary {
        input.read_exact(&mut [0; 2][..1 + usize::from(has_dos_line_ends)])?;
    }

    let mut builder = Builder::new(header.reader.most_blocks);
    if is_binary {
        read_bits(&mut input, size, &mut builder)?;
    } else {
        for at in (Rect { x: 0, y: 0, ..size.centred() }).points() {
            if digit(&mut input, header)? == 1 {
                builder.run(at, 1, 1)?;
            }
        }
    }
    // Reading on to the end makes gzip check its checksum.
    let mut rest = Vec::new();
    input.take(LONGEST_GAP).read_to_end(&mut rest)?;
    if rest.trim_ascii_start().starts_with(b"P") {
        header
            .document
            .warnings
            .push("another picture follows, and only the first was read".into());
    }
    builder.finish()
}

/// Takes 64 rows at a time, so that each block of the pattern is filled in one go.
fn read_bits(input: &mut impl Read, size: Size, builder: &mut Builder) -> Result<()> {
    let row_bytes = size.width.div_ceil(8) as usize;
    let mut band = Vec::new();
    for top in (0..size.height).step_by(64) {
        band.clear();
        let wanted = row_bytes * (size.height - top).min(64) as usize;
        if input.take(wanted as u64).read_to_end(&mut band)? < wanted {
            return Err(cut_short());
        }
        for x in (0..size.width).step_by(64) {
            let count = (size.width - x).min(64);
            for (y, row) in (top..).zip(band.chunks(row_bytes)) {
                let bytes = row[x as usize / 8..].iter().take(8).rev();
                let cells =
                    bytes.fold(0, |cells, byte| cells << 8 | u64::from(byte.reverse_bits()));
                builder.word(
                    Point::new(x.into(), y.into()),
                    cells & u64::MAX >> (64 - count),
                    1,
                )?;
            }
        }
    }
    Ok(())
}

fn cut_short() -> Error {
    Error::Invalid("the picture ends too early: is the file cut short?".into())
}

/// Skips spaces and comments, and returns the byte after them without taking it.
fn skip_gap(input: &mut impl BufRead, header: &mut Header) -> Result<u8> {
    let mut input = input.take(LONGEST_GAP);
    loop {
        match input.fill_buf()?.first() {
            None => {
                return Err(cut_short());
            }
            Some(b'#') => {
                let mut comment = Vec::new();
                input.read_until(b'\n', &mut comment)?;
                header.read_comment(&String::from_utf8_lossy(&comment[1..]))?;
            }
            Some(space) if space.is_ascii_whitespace() => input.consume(1),
            Some(&byte) => return Ok(byte),
        }
    }
}

fn number(input: &mut impl BufRead, header: &mut Header) -> Result<u64> {
    let first = skip_gap(input, header)?;
    let mut digits = input.take(18);
    let mut number = None;
    while let Some(&digit @ b'0'..=b'9') = digits.fill_buf()?.first() {
        number = Some(10 * number.unwrap_or(0) + u64::from(digit - b'0'));
        digits.consume(1);
    }
    number.ok_or_else(|| unexpected("the picture's width and height", &[first]))
}

fn digit(input: &mut impl BufRead, header: &mut Header) -> Result<u64> {
    let byte = skip_gap(input, header)?;
    input.consume(1);
    match byte {
        b'0' | b'1' => Ok((byte - b'0').into()),
        _ => Err(unexpected("0 or 1", &[byte])),
    }
}

pub fn write(contents: &mut Contents, out: &mut dyn Write) -> Result<()> {
    let area = raster(contents.picture_area(), MAX_PIXELS)?;
    writeln!(out, "P4")?;
    for line in [contents.settings(area)].into_iter().chain(contents.notes.lines()) {
        writeln!(out, "# {line}")?;
    }
    writeln!(out, "{} {}", area.width, area.height)?;
    contents.for_each_row(area, |row| Ok(out.write_all(row)?))
}
