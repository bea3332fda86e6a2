//! Parses a number that is typed for a flag or a setting, such as `16k`.

use crate::pack::request::Limits;

/// The largest count that can be typed, which is `1000m`.
const LARGEST_COUNT: f64 = 1e9;

/// A comma in a count is a separator of thousands if this many digits follow it.
const DIGITS_IN_GROUP: usize = 3;

/// Reads a count such as `16000`, `16,000`, `16k` or `1.5m`.
pub fn parse_count(text: &str) -> Result<usize, &'static str> {
    match count_value(&without_separators(text)) {
        Some(count) if (1.0..=LARGEST_COUNT).contains(&count) => Ok(count as usize),
        _ => Err("expected a count from 1 to 1000m, such as 16000 or 16k"),
    }
}

/// Reads a limit on tools, which is a count or `none`.
pub fn parse_tool_limit(text: &str) -> Result<usize, &'static str> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(Limits::ANY_TOOLS);
    }
    parse_count(text).map_err(|_| "expected a count from 1 to 1000m, such as 100, or `none`")
}

/// A count in lower case, without what separates its thousands. Any other comma may be a decimal one, as in `1,5k`.
/// That stays, so that the count is refused and not misread.
fn without_separators(text: &str) -> String {
    let text = text.trim().to_ascii_lowercase().replace('_', "");
    let has_suffix = text.ends_with(char::is_alphabetic);
    let commas_separate_thousands = !has_suffix && text.split(',').skip(1).all(|group| group.len() == DIGITS_IN_GROUP);
    if commas_separate_thousands { text.replace(',', "") } else { text }
}

/// Only a count with a suffix may have a fraction.
fn count_value(text: &str) -> Option<f64> {
    for (suffix, scale) in [('k', 1e3), ('m', 1e6)] {
        if let Some(number) = text.strip_suffix(suffix) {
            let number: f64 = number.parse().ok()?;
            return Some((number * scale).round());
        }
    }
    let whole: u32 = text.parse().ok()?;
    Some(f64::from(whole))
}
