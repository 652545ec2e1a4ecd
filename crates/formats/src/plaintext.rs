//! Plaintext, `.cells`: a character a cell, and comments after `!`.

use std::io::{Read, Write};

use lifesoup_base::{Error, Result};
use lifesoup_life::{Pattern, Point, Rect};

use super::{
    Contents,
    builder::Builder,
    contents::raster,
    document::Header,
    lines::{FREE_BYTES, Lines},
    signatures::{LIVE_MARKS, is_drawn_with, is_prose, unexpected},
};

/// The area to write for these bounds. A larger one might be so empty that we would refuse to read it.
pub fn area_for(bounds: Option<Rect>) -> Result<Rect> {
    const LIMIT: u64 = FREE_BYTES / 4;
    // Each line counts for more than its cells.
    let area = raster(bounds, LIMIT)?;
    raster(Some(Rect { width: area.width.max(8), ..area }), LIMIT).and(Ok(area))
}

pub fn read_row(row: &[u8], start: Point, builder: &mut Builder) -> Result<()> {
    read_row_of(LIVE_MARKS[0], row, start, builder)
}

fn read_row_of(live: &[u8], row: &[u8], start: Point, builder: &mut Builder) -> Result<()> {
    for (x, marks) in (0..).step_by(64).zip(row.chunks(64)) {
        if let Some(wrong) =
            marks.iter().position(|&mark| mark != b'.' && mark != live[0] && !live.contains(&mark))
        {
            let live = char::from(live[0]);
            return Err(unexpected(
                &format!("'.' for a dead cell, or '{live}' for a live one"),
                &marks[wrong..],
            ));
        }
        let cells = marks.iter().rev().fold(0, |cells, &mark| cells << 1 | u64::from(mark != b'.'));
        builder.word(start.moved(x, 0), cells, 1)?;
    }
    Ok(())
}

/// The lines that may be the first rows of a picture, or may be nothing but blanks and a banner of `#`.
#[derive(Default)]
pub struct Beginning {
    blank_rows: i64,
    hashed_rows: Vec<String>,
    indent: Option<usize>,
    /// Whether a comment with `#`, or an odd indent, has made it unclear what its rows would be.
    is_doubtful: bool,
}

impl Beginning {
    /// Says whether the line is one of those.
    pub fn take(&mut self, line: &str, indent: usize) -> bool {
        match line {
            "" if self.hashed_rows.is_empty() => self.blank_rows += 1,
            _ if line.starts_with('.') || !is_drawn_with(b"#", line.as_bytes()) => return false,
            _ => {
                self.is_doubtful |=
                    !line.is_empty() && *self.indent.get_or_insert(indent) != indent;
                self.hashed_rows.push(line.into())
            }
        }
        true
    }

    /// Whether they are a picture if nothing follows.
    pub fn stands_alone(&self) -> bool {
        self.hashed_rows.concat().len() > 1 && !self.is_doubtful
    }

    pub fn has_dead_cells(&self) -> bool {
        self.hashed_rows.iter().any(|row| row.contains('.'))
    }

    pub fn pass_comment(&mut self, line: &str, header: &mut Header) {
        let is_doubtful = self.is_doubtful || line.starts_with('#');
        if line.starts_with('#') || self.hashed_rows.is_empty() {
            self.give_up(header);
        }
        self.is_doubtful = is_doubtful;
    }

    /// They were no rows.
    pub fn give_up(&mut self, header: &mut Header) {
        let rows = std::mem::take(self).hashed_rows;
        rows.iter().filter(|row| !row.is_empty()).for_each(|row| header.keep_tagged(row));
    }

    fn draw(&self, builder: &mut Builder) -> Result<()> {
        if self.is_doubtful {
            let cause = "a picture drawn with '#' can have no comments with '#', and no spaces for dead cells: use 'O' and '.'";
            return Err(Error::Invalid(cause.into()));
        }
        let mut rows = (self.blank_rows..).zip(&self.hashed_rows);
        rows.try_for_each(|(y, row)| read_row_of(b"#", row.as_bytes(), Point::new(0, y), builder))
    }
}

pub fn read_beginning(beginning: Beginning) -> Result<Pattern> {
    let mut builder = Builder::default();
    beginning.draw(&mut builder).and_then(|()| builder.finish())
}

pub fn read(lines: &mut Lines, header: &mut Header, mut beginning: Beginning) -> Result<Pattern> {
    let mut builder = Builder::new(header.reader.most_blocks);
    let (mut y, mut after_blank) =
        (beginning.blank_rows + beginning.hashed_rows.len() as i64, false);
    let (mut indent, mut live) = (None, beginning.has_dead_cells().then_some(&b"#"[..]));
    while let Some(line) = lines.next()? {
        if line.starts_with(b"!Name:") && header.document.notes.name.is_some() {
            lines.put_back();
            break;
        }
        let is_hashed = live.is_none_or(|live| live == b"#") && is_drawn_with(b"#", line);
        if let (false, [b'!' | b'#', comment @ ..]) = (is_hashed, line) {
            if line.contains(&b'.') && is_drawn_with(b"#", line) {
                return Err(unexpected("a picture that keeps to one mark for live cells", line));
            }
            beginning.is_doubtful |= line[0] == b'#';
            header.keep_comment(&String::from_utf8_lossy(comment));
            continue;
        }
        if after_blank && is_prose(line) {
            header.ignore_prose_from(lines.number);
            break;
        }
        after_blank = line.is_empty();
        let first_live = || line.iter().find(|&&mark| mark != b'.');
        live = live.or_else(|| {
            LIVE_MARKS
                .into_iter()
                .find(|marks| first_live().is_some_and(|mark| marks.contains(mark)))
        });
        read_row_of(live.unwrap_or(LIVE_MARKS[0]), line, Point::new(0, y), &mut builder)?;
        if !after_blank && *indent.get_or_insert(lines.indent()) != lines.indent() {
            return Err(Error::Invalid(
                "this row is indented unlike the first: write dead cells as '.'".into(),
            ));
        }
        y += 1;
        lines.allow_for(builder.blocks());
    }
    if live.map_or(!beginning.hashed_rows.is_empty(), |live| live == b"#") {
        beginning.is_doubtful |= beginning.indent.is_some_and(|own| Some(own) != indent);
        beginning.draw(&mut builder)?;
        return builder.finish();
    }
    builder.finish().map(|cells| cells.moved(0, -(beginning.hashed_rows.len() as i64)))
}

pub fn write(contents: &mut Contents, out: &mut dyn Write) -> Result<()> {
    let area = area_for(contents.bounds)?;
    for line in contents.notes.lines().chain([contents.settings(area)]) {
        // Reading drops one space.
        let space = if line.starts_with(' ') { " " } else { "" };
        writeln!(out, "!{space}{line}")?;
    }
    let mut repeat =
        |mark: u8, count: i64| std::io::copy(&mut std::io::repeat(mark).take(count as u64), out);
    let mut at = area.first();
    contents.for_each_run(|run| {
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
