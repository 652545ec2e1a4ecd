//! Life 1.05 (pictures at positions) and Life 1.06 (a pair of coordinates a cell). One reader
//! serves both, since files do not always say rightly which they are.

use std::io::Write;

use lifesoup_base::{Error, Result};
use lifesoup_life::{Pattern, Point};

use super::{
    Contents,
    builder::Builder,
    document::{Header, point},
    lines::Lines,
    plaintext,
    signatures::{announced_by, is_prose, without_prefix},
};

pub fn read(lines: &mut Lines, header: &mut Header) -> Result<Pattern> {
    read_from(Point::default(), lines, header)
}

/// `row` is where the next row of a picture starts.
pub fn read_from(mut row: Point, lines: &mut Lines, header: &mut Header) -> Result<Pattern> {
    let mut builder = Builder::new(header.reader.most_blocks);
    let (mut after_blank, mut awaits_rows) = (false, false);
    header.position = Some(Point::default());
    while let Some(line) = lines.next_text()? {
        let field = |tag| {
            without_prefix(&line, tag).filter(|_| !line[2..].starts_with(char::is_alphabetic))
        };
        if !builder.is_empty() && announced_by(&line).is_some() {
            lines.put_back();
            break;
        } else if let Some(position) = field("#P") {
            awaits_rows = true;
            row = if position.is_empty() { Point::default() } else { point(position)? };
        } else if let Some(rule) = field("#R") {
            header.set_rule(rule)?;
        } else if line.starts_with('#') {
            header.keep_tagged(&line);
        } else if line.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c)) {
            builder.run(point(&line)?, 1, 1)?;
        } else if after_blank && is_prose(line.as_bytes()) {
            header.ignore_prose_from(lines.number);
            break;
        } else if !line.is_empty() {
            plaintext::read_row(line.as_bytes(), row, &mut builder)?;
            (row.y, awaits_rows) = (row.y + 1, false);
        }
        after_blank = line.is_empty();
        lines.allow_for(builder.blocks());
    }
    if awaits_rows {
        return Err(Error::Invalid("a #P has no rows after it: is the file cut short?".into()));
    }
    builder.finish()
}

/// Writes Life 1.06.
pub fn write(contents: &mut Contents, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "#Life 1.06")?;
    contents.for_each_run(|run| {
        Ok((0..run.length)
            .try_for_each(|dx| writeln!(out, "{} {}", run.start.x + dx, run.start.y))?)
    })
}
