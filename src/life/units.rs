//! Large numbers as people read them.

/// Three digits and a metric prefix, such as `25.3 G`.
pub fn metric(value: f64) -> String {
    const PREFIXES: [&str; 7] = ["", "k", "M", "G", "T", "P", "E"];
    let thousands = ((value.max(1.0).log10() / 3.0) as usize).min(PREFIXES.len() - 1);
    let scaled = value / 1000f64.powi(thousands as i32);
    let decimals = if thousands == 0 { 0 } else { 2 - (scaled.log10() as usize).min(2) };
    format!("{scaled:.decimals$} {}", PREFIXES[thousands])
}

/// Two or three digits and a word, such as `8,300` or `4.3 billion`.
pub fn in_words(value: f64) -> String {
    const WORDS: [&str; 5] = ["million", "billion", "trillion", "quadrillion", "quintillion"];
    let unit = 10f64.powf((value.max(1.0).log10().floor() - 1.0).max(0.0));
    let rounded = (value / unit).round() * unit;
    match (rounded.max(1.0).log10() / 3.0 + 1e-9) as usize {
        0 => format!("{rounded}"),
        1 => format!("{},{:03}", rounded as u32 / 1000, rounded as u32 % 1000),
        thousands if thousands - 2 < WORDS.len() => {
            let tenths = (10.0 * rounded / 1000f64.powi(thousands as i32)).round();
            format!("{} {}", tenths / 10.0, WORDS[thousands - 2])
        }
        _ => format!("{rounded:.1e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_to_two_digits() {
        assert_eq!(
            [1.0, 711.0, 8349.0, 999_000.0, 4_294_967_296.0, 3.2e13, 2e25].map(in_words),
            ["1", "710", "8,300", "1 million", "4.3 billion", "32 trillion", "2.0e25"]
        );
    }
}
