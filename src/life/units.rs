//! Large numbers as people read them.

/// Three digits and a metric prefix, such as `25.3 G`.
pub fn metric(value: f64) -> String {
    const PREFIXES: [&str; 7] = ["", "k", "M", "G", "T", "P", "E"];
    let thousands = ((value.max(1.0).log10() / 3.0) as usize).min(PREFIXES.len() - 1);
    let scaled = value / 1000f64.powi(thousands as i32);
    let decimals = if thousands == 0 { 0 } else { 2 - (scaled.log10() as usize).min(2) };
    format!("{scaled:.decimals$} {}", PREFIXES[thousands])
}
