//! Puts a shader together from its files and constants.

use std::fmt::Write;

/// The text of a file in `shaders/`.
#[macro_export]
macro_rules! shader_file {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../shaders/", $name, ".wgsl"))
    };
}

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

    /// Appends WGSL, and unrolls each loop that is marked `@unroll`: WGSL has no hint for that, and
    /// arrays must end up in registers.
    ///
    /// # Panics
    ///
    /// Unless such a loop reads `for (var i = 0u; i < COUNT; i++) {`, where the count is a literal
    /// or a number given earlier.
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
            let Some((indent, header)) = line.split_once("@unroll ") else {
                let _ = writeln!(self.text, "{line}");
                continue;
            };
            let end = rest.iter().position(|line| line.strip_prefix(indent) == Some("}"));
            let (Some((counter, count)), Some(end)) = (self.counted_loop(header), end) else {
                panic!("cannot unroll `{header}`");
            };
            for value in 0..count {
                let _ = writeln!(self.text, "{indent}{{ const {counter} = {value}u;");
                self.append(&rest[..end]);
                let _ = writeln!(self.text, "{indent}}}");
            }
            lines = &rest[end + 1..];
        }
    }

    fn counted_loop<'a>(&self, header: &'a str) -> Option<(&'a str, u32)> {
        let (counter, rest) = header.strip_prefix("for (var ")?.split_once(" = 0u; ")?;
        let limit = rest.strip_prefix(&format!("{counter} < "))?;
        let limit = limit.strip_suffix(&format!("; {counter}++) {{"))?;
        let count = match self.numbers.iter().find(|(name, _)| *name == limit) {
            Some(&(_, count)) => count,
            None => limit.strip_suffix('u')?.parse().ok()?,
        };
        Some((counter, count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_marked_loops_are_unrolled() {
        let body = "for (var i = 0u; i < N; i++) {\n    f(i);\n}";
        let calls =
            |wgsl: &str| Source::default().number("N", 3).code(wgsl).text().matches("f(i)").count();
        assert_eq!((calls(body), calls(&format!("@unroll {body}"))), (1, 3));
    }

    #[test]
    #[should_panic(expected = "cannot unroll")]
    fn a_marked_loop_of_another_form_is_an_error() {
        Source::default().code("@unroll for (var i = 0u; i < 3u; i += 1u) {\n}");
    }
}
