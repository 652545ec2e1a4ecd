//! MAP rules, which spell out the fate of every neighbourhood in base64.

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};

use super::{CENTRE, Lattice, Rule, Table};
use crate::set_bits;
use lifesoup_base::{Error, Result, printable};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A neighbourhood's place in the table: its cells from north-west to south-east, highest bit first.
fn place_of(neighbourhood: u16, lattice: Lattice) -> usize {
    let cells = set_bits((lattice.neighbours() | CENTRE).into());
    cells.fold(0, |place, cell| place << 1 | usize::from(neighbourhood >> cell & 1))
}

fn bits_in_table(lattice: Lattice) -> usize {
    2 << lattice.most_neighbours()
}

/// Reads what follows `MAP`. Its length tells the lattice, since a `/` may be a digit of it.
pub fn parse(text: &str) -> Result<Rule> {
    let read = |lattice| {
        let (digits, rest) = text.split_at_checked(bits_in_table(lattice).div_ceil(6))?;
        let states = match rest.trim_start_matches('=') {
            "" => 2,
            rest => rest.strip_prefix('/')?.parse().ok().filter(|it| Rule::STATES.contains(it))?,
        };
        let bytes = BASE64.decode(digits).ok()?;
        let lives = |place: usize| bytes[place / 8] << (place % 8) >> 7 == 1;
        Some(Rule::with_states(
            Table::from_fn(lattice, |cells| lives(place_of(cells, lattice))),
            states,
        ))
    };
    [Lattice::Moore, Lattice::Hexagonal, Lattice::VonNeumann].into_iter().find_map(read).ok_or_else(|| {
        Error::Invalid(format!(
            "'MAP{}' is no MAP rule: it takes 86, 22 or 6 digits of base64, and then perhaps '/' and \
             from 2 to 256 states",
            printable(text)
        ))
    })
}

pub fn spell(table: &Table) -> String {
    let mut bytes = vec![0; bits_in_table(table.lattice) / 8];
    for cells in (0..512).filter(|&cells| table.lives(cells)) {
        let place = place_of(cells, table.lattice);
        bytes[place / 8] |= 0x80 >> (place % 8);
    }
    format!("MAP{}", BASE64.encode(bytes))
}
