//! Tells what a file is by its content, and hands it to the right reader.

use std::{
    io::{BufRead, BufReader, Cursor, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{
    Document, apgcode,
    document::{Header, point, without_prefix},
    life1,
    lines::Lines,
    macrocell, mcell, pbm, plaintext, png, rle,
};
use crate::{
    error::{Error, Result, printable},
    life::{Pattern, Rule},
};

/// Those of the files that are offered for opening. Any file is read, whatever its name.
pub const ENDINGS: [&str; 10] =
    ["rle", "cells", "lif", "life", "mc", "mcl", "l", "pbm", "png", "gz"];

/// With `chosen_rule`, the file may name a rule that we do not run.
pub fn read_file(path: &Path, chosen_rule: Option<Rule>) -> Result<Document> {
    let mut document =
        read(super::open_file(path)?.input, &printable(&path.to_string_lossy()), chosen_rule)?;
    document.notes.file = Some(path.into());
    Ok(document)
}

/// `name` is what errors call the input.
pub fn read(input: impl Read, name: &str, chosen_rule: Option<Rule>) -> Result<Document> {
    let mut header = Header { chosen_rule, ..Default::default() };
    let mut line = 0;
    let cells = read_cells(input, &mut header, &mut line);
    cells.and_then(|cells| header.finish(cells)).map_err(|error| {
        let place = if line == 0 { name.into() } else { format!("{name}, line {line}") };
        Error::File(match error {
            Error::Io(error) => {
                format!("{place}: cannot be read, or is cut short or damaged: {error}")
            }
            error => format!("{place}: {error}"),
        })
    })
}

/// The first bytes of `input`, and all of it still to be read.
fn peek<'a>(mut input: impl Read + 'a) -> Result<(Vec<u8>, Box<dyn BufRead + 'a>)> {
    let mut start = Vec::new();
    input.by_ref().take(8).read_to_end(&mut start)?;
    Ok((
        start.clone(),
        Box::new(BufReader::with_capacity(1 << 16, Cursor::new(start).chain(input))),
    ))
}

fn read_cells(input: impl Read, header: &mut Header, line: &mut u64) -> Result<Pattern> {
    let (mut start, mut input) = peek(input)?;
    if start.starts_with(&[0x1f, 0x8b]) {
        (start, input) = peek(flate2::bufread::MultiGzDecoder::new(input))?;
    }
    let mark: &[u8] = match start[..] {
        [0x89, b'P', b'N', b'G', ..] => return png::read(input, header),
        [b'P', b'1' | b'4', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] => {
            return pbm::read(input, header);
        }
        [b'P', b'K', 3, 4, ..] => {
            return Err(Error::Unsupported("zip archives are not read: unpack it first".into()));
        }
        // UTF-16 that has lost its byte-order mark.
        [1..=255, 0, 1..=255, 0, ..] => &[0xff, 0xfe],
        [0, 1..=255, 0, 1..=255, ..] => &[0xfe, 0xff],
        _ => &[],
    };
    let text = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(mark.chain(input));
    let mut lines = Lines::new(BufReader::with_capacity(1 << 16, text));
    let cells = read_text(&mut lines, header);
    *line = lines.number;
    if cells.is_ok() {
        // Reading on to the end also makes gzip check its checksum.
        while let Some(line) = lines.next_text()? {
            match line.chars().next() {
                Some('#') => header.keep_tagged(&line),
                Some(_) => header.keep_comment(&line),
                None => {}
            }
        }
    }
    cells
}

/// Reads the comments at the top, until a line gives the format away.
fn read_text(lines: &mut Lines, header: &mut Header) -> Result<Pattern> {
    type Reader = fn(&mut Lines, &mut Header) -> Result<Pattern>;
    let (mut blank_rows, mut has_note) = (0, false);
    let mut block_start = None;
    while let Some(line) = lines.next_text()? {
        let starts = |prefix| without_prefix(&line, prefix).is_some();
        let reader: Reader = if line.is_empty() {
            blank_rows += 1;
            continue;
        } else if starts("[M2]") {
            macrocell::read
        } else if starts("#MCell") || starts("#GAME") {
            mcell::read
        } else if starts("#Life") || point(&line).is_ok() {
            life1::read
        } else if line.starts_with('#') {
            block_start =
                without_prefix(&line, "#P").and_then(|rest| point(rest).ok()).or(block_start);
            rle::read_comment(&line, header)?;
            continue;
        } else if let Some(comment) = line.strip_prefix('!') {
            header.read_comment(comment)?;
            (blank_rows, has_note) = (0, header.position.is_some());
            continue;
        } else if apgcode::is_code(&line) {
            return apgcode::decode(&line);
        } else if plaintext::is_row(&line) {
            lines.put_back();
            return match block_start {
                Some(start) => life1::read_from(start, lines, header),
                None => plaintext::read(lines, header, blank_rows),
            };
        } else {
            rle::read
        };
        lines.put_back();
        return reader(lines, header);
    }
    if has_note {
        return Ok(Pattern::default());
    }
    Err(Error::Invalid("there is no pattern in it, only comments or nothing at all".into()))
}
