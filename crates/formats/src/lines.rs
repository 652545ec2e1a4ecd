//! Text a line at a time, whatever its line ends, without ever holding the whole file.
//!
//! It takes off the quoting of mail, and the code blocks of forums and Markdown. The text seems to
//! end at each border of a block, so no reader runs on into the prose around it.

use std::{borrow::Cow, io::BufRead, mem::take};

use lifesoup_base::{Error, Result};

/// A file may be this long, plus [`BYTES_PER_BLOCK`] for each block that it has filled so far. So
/// a giant soup loads, but a compressed file that expands to endless nothing is soon refused.
pub const FREE_BYTES: u64 = 256 << 20;

/// Enough for 64×64 cells in the wordiest format.
const BYTES_PER_BLOCK: u64 = 256 << 10;

/// What a line counts for besides its bytes, since many short ones are slow to read.
const BYTES_PER_LINE: u64 = 16;

pub struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    line: Vec<u8>,
    /// The number of the current line, from 1.
    pub number: u64,
    bytes: u64,
    allowed_bytes: u64,
    after_return: bool,
    repeat: bool,
    is_before_border: bool,
    /// Whether the last end was the real one.
    pub is_exhausted: bool,
}

impl<'a> Lines<'a> {
    pub fn new(input: impl BufRead + 'a) -> Self {
        Self {
            input: Box::new(input),
            line: Vec::new(),
            number: 0,
            bytes: 0,
            allowed_bytes: FREE_BYTES,
            after_return: false,
            repeat: false,
            is_before_border: false,
            is_exhausted: false,
        }
    }

    pub fn allow_for(&mut self, blocks: u64) {
        self.allowed_bytes = FREE_BYTES + blocks * BYTES_PER_BLOCK;
    }

    /// Makes the next call give the current line again.
    pub fn put_back(&mut self) {
        self.repeat = true;
    }

    /// The next line, without the spaces around it.
    pub fn next(&mut self) -> Result<Option<&[u8]>> {
        if !take(&mut self.repeat) {
            if take(&mut self.is_before_border) {
                return Ok(None);
            }
            self.is_exhausted = !self.read_line()?;
            if self.is_exhausted || self.unwrap() {
                return Ok(None);
            }
        }
        Ok(Some(trim(&self.line)))
    }

    /// If a code block opens within the current line, makes the next call give what is in it.
    pub fn enter_code(&mut self) -> bool {
        let tag = self.line.windows(6).position(|tag| tag.eq_ignore_ascii_case(b"[code]"));
        tag.inspect(|start| {
            self.line.drain(..start + 6);
            self.put_back();
        })
        .is_some()
    }

    /// Says whether the line starts with a border.
    fn unwrap(&mut self) -> bool {
        const CLOSING: &[u8] = b"[/code]";
        let mut unquoted = &self.line[..];
        while let [b'>', b' ', rest @ ..] | [b'>', rest @ ..] = unquoted {
            unquoted = rest;
        }
        self.line.drain(..self.line.len() - unquoted.len());
        let line = trim(&self.line);
        let (inner, opens, closes) = match line {
            [b'`', .., b'`'] if line.iter().any(|&byte| byte != b'`') => {
                let ticks = line.iter().take_while(|&&byte| byte == b'`').count();
                (line.get(ticks..line.len() - ticks).unwrap_or_default(), true, true)
            }
            [b'`', b'`', b'`', rest @ ..] | [b'~', b'~', b'~', rest @ ..] => {
                let is_language =
                    rest.iter().all(|c| c.is_ascii_alphabetic() || b"`~ ".contains(c))
                        && !rest.iter().all(|c| b"OoXx".contains(c));
                (if is_language { &[][..] } else { rest }, true, false)
            }
            [rest @ .., b'`', b'`', b'`'] => (rest, false, true),
            [b'[', b'/', ..] => (&[][..], true, false),
            [b'[', ..] | [.., b']'] => {
                let opened =
                    line.split_at_checked(6).filter(|(tag, _)| tag.eq_ignore_ascii_case(b"[code]"));
                let rest = opened.map_or(line, |(_, rest)| rest);
                let (inner, tag) = rest.split_at(rest.len().saturating_sub(CLOSING.len()));
                let closes = tag.eq_ignore_ascii_case(CLOSING);
                (if closes { inner } else { rest }, opened.is_some(), closes)
            }
            _ => return false,
        };
        if opens || closes {
            (self.repeat, self.is_before_border) = (opens && !inner.is_empty(), closes);
            self.line = inner.to_vec();
        }
        opens
    }

    /// The bytes of space before the current line.
    pub fn indent(&self) -> usize {
        self.line.len() - self.line.trim_ascii_start().len()
    }

    /// The same as text. Bytes that are not UTF-8 can only be in comments, and are replaced.
    pub fn next_text(&mut self) -> Result<Option<Cow<'_, str>>> {
        Ok(self.next()?.map(String::from_utf8_lossy))
    }

    fn read_line(&mut self) -> Result<bool> {
        self.line.clear();
        self.number += 1;
        self.bytes += BYTES_PER_LINE;
        loop {
            let buffer = self.input.fill_buf()?;
            if take(&mut self.after_return) && buffer.first() == Some(&b'\n') {
                self.input.consume(1);
                continue;
            }
            if buffer.is_empty() {
                self.number -= u64::from(self.line.is_empty());
                return Ok(!self.line.is_empty());
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            self.line.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.input.consume(used);
            self.bytes += used as u64;
            if self.bytes > self.allowed_bytes || self.line.len() as u64 > FREE_BYTES {
                return Err(Error::TooLarge(format!(
                    "over {} MiB of text on one line or with hardly any cells, which is the limit",
                    FREE_BYTES >> 20
                )));
            }
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}

/// Drops spaces, and the no-break spaces and end-of-file marks that web pages and DOS leave.
fn trim(mut line: &[u8]) -> &[u8] {
    loop {
        line = match line.trim_ascii() {
            [0xc2, 0xa0, rest @ ..]
            | [0xa0, rest @ ..]
            | [rest @ .., 0xc2, 0xa0]
            | [rest @ .., 0x1a] => rest,
            // After any other byte, it may be the end of a letter in UTF-8.
            line @ [.., 0..0x80 | 0xa0, 0xa0] => &line[..line.len() - 1],
            trimmed => return trimmed,
        };
    }
}
