//! The files of Mirek Wójtowicz's MCell.

use lifesoup_base::{Error, Result, printable};
use lifesoup_life::{Edges, Pattern, Size};

use super::{
    document::{Header, States},
    lines::Lines,
    rle::{Decoder, Dialect},
    signatures::{announced_by, expected, without_prefix},
};

pub fn read(lines: &mut Lines, header: &mut Header) -> Result<Pattern> {
    let mut decoder = Decoder::new(Dialect::MCell);
    let (mut board, mut edges, mut has_data) = (None, Edges::Dead, false);
    let mut is_life = true;
    while let Some(line) = lines.next_text()? {
        let field = |tag| without_prefix(&line, tag);
        if has_data && announced_by(&line).is_some() {
            lines.put_back();
            break;
        } else if let Some(game) = field("#GAME") {
            is_life = game.eq_ignore_ascii_case("Life");
            if !["Life", "Generations"].iter().any(|known| game.eq_ignore_ascii_case(known)) {
                let game = printable(game);
                return Err(Error::Unsupported(format!(
                    "MCell's game '{game}' is not run, only Life and Generations"
                )));
            }
        } else if let Some(rule) = field("#RULE") {
            header.set_rule(rule)?;
        } else if let Some(size) = field("#BOARD") {
            board = Some(size.parse::<Size>()?);
        } else if let Some(wrap) = field("#WRAP") {
            edges = if wrap == "0" { Edges::Dead } else { Edges::Wrap };
        } else if let Some(data) = field("#L") {
            if is_life && header.document.rule.is_none_or(|rule| rule.states() == 2) {
                header.states = States::Coloured;
            }
            decoder.feed(data.as_bytes(), header)?;
            has_data = true;
        } else if let Some(comment) = line.strip_prefix("#D") {
            header.keep_comment(comment);
        } else if line.contains('$') && !line.starts_with('#') {
            return Err(expected("'#L' before the cells", &line));
        }
        lines.allow_for(decoder.builder.blocks());
    }
    if !has_data {
        return Err(Error::Invalid(
            "there are no '#L' lines with cells: is the file cut short?".into(),
        ));
    }
    header.document.grid = board.map(|size| edges.around(size));
    decoder.finish()
}
