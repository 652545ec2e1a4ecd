//! Plaintext, `.cells`: a character a cell, and comments after `!`.

use std::io::{Read, Write};

use super::{
    Snapshot,
    builder::Builder,
    document::{Header, unexpected},
    lines::{FREE_BYTES, Lines},
    snapshot::raster,
};
use crate::{
    error::{Error, Result},
    life::{Pattern, Point, Rect},
};

/// The area to write for these bounds. A larger one might be so empty that we would refuse to read it.
pub fn area_for(bounds: Option<Rect>) -> Result<Rect> {
    const LIMIT: u64 = FREE_BYTES / 4;
    // Each line counts for more than its cells.
    let area = raster(bounds, LIMIT)?;
    raster(Some(Rect { width: area.width.max(8), ..area }), LIMIT).and(Ok(area))
}

pub fn is_row(line: &str) -> bool {
    line.bytes().all(|mark| b".Oo*".contains(&mark))
}

pub fn read_row(row: &[u8], start: Point, builder: &mut Builder) -> Result<()> {
    for (x, marks) in (0..).step_by(64).zip(row.chunks(64)) {
        if let Some(wrong) = marks.iter().position(|mark| !b".Oo*".contains(mark)) {
            return Err(unexpected(
                "'.' for a dead cell, or 'O' or '*' for a live one",
                &marks[wrong..],
            ));
        }
        let cells = marks.iter().rev().fold(0, |cells, &mark| cells << 1 | u64::from(mark != b'.'));
        builder.word(start.moved(x, 0), cells, 1)?;
    }
    Ok(())
}

pub fn read(lines: &mut Lines, header: &mut Header, first_row: i64) -> Result<Pattern> {
    let mut builder = Builder::default();
    let (mut y, mut after_blank) = (first_row, false);
    let mut indent = None;
    while let Some(line) = lines.next()? {
        if let [b'!' | b'#', comment @ ..] = line {
            header.keep_comment(&String::from_utf8_lossy(comment));
            continue;
        }
        if after_blank && is_prose(line) {
            header.ignore_prose_from(lines.number);
            break;
        }
        after_blank = line.is_empty();
        read_row(line, Point::new(0, y), &mut builder)?;
        if !after_blank && *indent.get_or_insert(lines.indent()) != lines.indent() {
            return Err(Error::Invalid(
                "this row is indented unlike the first: write dead cells as '.'".into(),
            ));
        }
        y += 1;
        lines.allow_for(builder.blocks());
    }
    builder.finish()
}

/// Whether a line is mostly letters that no row of cells has.
pub fn is_prose(line: &[u8]) -> bool {
    2 * line.iter().filter(|c| c.is_ascii_alphabetic() && !b"OoXx".contains(c)).count() > line.len()
}

pub fn write(snapshot: &mut Snapshot, out: &mut dyn Write) -> Result<()> {
    let area = area_for(snapshot.bounds)?;
    for line in snapshot.notes.lines().chain([snapshot.settings(area)]) {
        // Reading drops one space.
        let space = if line.starts_with(' ') { " " } else { "" };
        writeln!(out, "!{space}{line}")?;
    }
    let mut repeat =
        |mark: u8, count: i64| std::io::copy(&mut std::io::repeat(mark).take(count as u64), out);
    let mut at = area.first();
    snapshot.for_each_run(|run| {
        while at.y < run.start.y {
            repeat(b'.', area.columns().end - at.x)?;
            repeat(b'\n', 1)?;
            at = Point::new(area.x, at.y + 1);
        }
        repeat(b'.', run.start.x - at.x)?;
        repeat(b'O', run.length)?;
        at = run.start.moved(run.length, 0);
        Ok(())
    })?;
    repeat(b'.', area.columns().end - at.x)?;
    Ok(writeln!(out)?)
}
