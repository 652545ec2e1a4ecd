//! Puts a shader together from its files and constants.

use std::fmt::Write;

/// The text of a file in `shaders/`.
macro_rules! shader_file {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))
    };
}
pub(crate) use shader_file;

#[derive(Clone, Default)]
pub struct Source {
    text: String,
    numbers: Vec<(&'static str, u32)>,
}

impl Source {
    pub fn number(mut self, name: &'static str, value: u32) -> Self {
        let _ = writeln!(self.text, "const {name} = {value}u;");
        self.numbers.push((name, value));
        self
    }

    pub fn flag(mut self, name: &'static str, value: bool) -> Self {
        let _ = writeln!(self.text, "const {name} = {value};");
        self
    }

    /// Appends WGSL. Each loop written `for (var i = 0u; i < NUMBER; i++) {`, over a number given
    /// earlier, is unrolled: WGSL has no hint for that, and arrays must end up in registers.
    pub fn code(mut self, wgsl: &str) -> Self {
        self.text.push('\n');
        self.append(&wgsl.lines().collect::<Vec<_>>());
        self
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn append(&mut self, mut lines: &[&str]) {
        while let Some((line, rest)) = lines.split_first() {
            lines = rest;
            let Some((counter, count)) = self.counted_loop(line) else {
                let _ = writeln!(self.text, "{line}");
                continue;
            };
            let indent = &line[..line.len() - line.trim_start().len()];
            let end = rest.iter().position(|line| line.strip_prefix(indent) == Some("}"));
            let (body, after) = rest.split_at(end.expect("a loop ends at its own indentation"));
            for value in 0..count {
                let _ = writeln!(self.text, "{indent}{{ const {counter} = {value}u;");
                self.append(body);
                let _ = writeln!(self.text, "{indent}}}");
            }
            lines = &after[1..];
        }
    }

    fn counted_loop<'a>(&self, line: &'a str) -> Option<(&'a str, u32)> {
        let (counter, rest) = line.trim_start().strip_prefix("for (var ")?.split_once(" = 0u; ")?;
        let runs_to = |name| rest == format!("{counter} < {name}; {counter}++) {{");
        self.numbers.iter().find(|(name, _)| runs_to(name)).map(|&(_, count)| (counter, count))
    }
}
