//! David Bell's dblife: rows of `.` and `O`, each of which may have a count before it.

use lifesoup_base::Result;
use lifesoup_life::{Pattern, Point};

use super::{
    builder::Builder,
    document::Header,
    lines::Lines,
    signatures::{is_dblife_offset, is_prose, unexpected},
};

pub fn read(lines: &mut Lines, header: &mut Header) -> Result<Pattern> {
    lines.next()?;
    let (mut builder, mut y) = (Builder::new(header.reader.most_blocks), 0);
    while let Some(line) = lines.next()? {
        let text = String::from_utf8_lossy(line);
        if let Some(comment) = text.strip_prefix('!') {
            header.keep_comment(comment);
            continue;
        } else if is_dblife_offset(&text) {
            lines.put_back();
            break;
        } else if is_prose(line) {
            header.ignore_prose_from(lines.number);
            break;
        }
        let mut x = 0;
        for run in line.split_inclusive(|byte| !byte.is_ascii_digit()) {
            let (digits, mark) = run.split_at(run.len() - 1);
            let count = if digits.is_empty() {
                Ok(1)
            } else {
                String::from_utf8_lossy(digits).parse::<u32>()
            };
            match (count, mark) {
                (Ok(count @ 1..), b".") => x += i64::from(count),
                (Ok(count @ 1..), b"O" | b"o" | b"*") => {
                    builder.run(Point::new(x, y), count.into(), 1)?;
                    x += i64::from(count);
                }
                _ => return Err(unexpected("'.' or 'O', perhaps after a count", run)),
            }
        }
        y += 1;
        lines.allow_for(builder.blocks());
    }
    builder.finish()
}
