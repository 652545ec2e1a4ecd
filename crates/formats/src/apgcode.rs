//! Catagolue's object codes, such as `xq4_153`: strips five rows tall, a character a column.

use lifesoup_base::Result;
use lifesoup_life::{Pattern, Point, set_bits};

use super::{builder::Builder, signatures::expected};

pub fn decode(code: &str) -> Result<Pattern> {
    let wrong = || expected("an apgcode such as xq4_153", code);
    let (_, body) = code.split_once('_').filter(|(_, body)| !body.is_empty()).ok_or_else(wrong)?;
    let mut digits = body.chars().map(|c| c.to_digit(36).ok_or_else(wrong));
    let mut builder = Builder::default();
    let mut at = Point::default();
    while let Some(digit) = digits.next() {
        match digit? {
            column @ 0..32 => {
                set_bits(column.into())
                    .try_for_each(|dy| builder.word(at.moved(0, dy.into()), 1, 1))?;
                at.x += 1;
            }
            // w, x and y skip columns; z starts the next strip.
            32 => at.x += 2,
            33 => at.x += 3,
            34 => at.x += 4 + i64::from(digits.next().ok_or_else(wrong)??),
            _ => at = Point::new(0, at.y + 5),
        }
    }
    builder.finish()
}
