//! Tells what a file is by its content, and hands it to the right reader.

use std::{
    io::{BufRead, BufReader, Cursor, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Document, document::Header, lines::Lines, pbm, png, text};
use lifesoup_base::{Error, Result, printable};
use lifesoup_life::{Pattern, Rule};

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
    match start[..] {
        [0x89, b'P', b'N', b'G', ..] => png::read(input, header),
        [b'P', b'1' | b'4', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] => pbm::read(input, header),
        [b'P', b'2' | b'3' | b'5' | b'6', b' ' | b'\r' | b'\n', ..] => Err(Error::Unsupported(
            "PGM and PPM pictures are not read: convert it to PBM or PNG".into(),
        )),
        [b'P', b'K', 3, 4, ..] => {
            Err(Error::Unsupported("zip archives are not read: unpack it first".into()))
        }
        [b'@', b'R', b'U', b'L', b'E', ..] => {
            Err(Error::Unsupported("it is a rule table, and lifesoup runs none".into()))
        }
        _ => {
            let text =
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
            let mut lines = Lines::new(BufReader::with_capacity(1 << 16, text));
            let cells = text::read(&mut lines, header);
            *line = lines.number;
            cells
        }
    }
}
