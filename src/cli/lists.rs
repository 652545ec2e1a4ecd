//! `lifesoup patterns` and `lifesoup rules`.

use std::io::{Result, Write};

use lifesoup_life::{NAMED_RULES, catalogue};

pub fn patterns(out: &mut dyn Write) -> Result<()> {
    catalogue::ENTRIES.iter().try_for_each(|entry| {
        let also = match entry.hungarian {
            [] => String::new(),
            names => format!(" (also {})", names.join(", ")),
        };
        writeln!(out, "{:<17} {:<23} {}{also}", entry.name, entry.kind, entry.description)
    })
}

pub fn rules(out: &mut dyn Write) -> Result<()> {
    const WIDTH: usize = 33;
    writeln!(out, "{:<19} {:<WIDTH$} {:<8} about", "name", "rule", "density")?;
    NAMED_RULES.iter().try_for_each(|named| {
        let rule = named.rule().to_string();
        writeln!(
            out,
            "{:<19} {rule:<WIDTH$} {:<8} {}",
            named.name, named.density, named.description
        )
    })
}
