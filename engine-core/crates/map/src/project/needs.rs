//! `Needs`, the property that names the type which opens a door or a portal.

use crate::syntax::number;

pub const NEEDS: &str = "Needs";
const SEPARATORS: [char; 2] = [' ', ';'];

/// The names and the amounts in a `Needs`. It may be written as `coin; 5`, or as the one value `'coin 5'`.
pub fn parts(values: &[String]) -> (Vec<&str>, Vec<f64>) {
    let words = || values.iter().flat_map(|value| value.split(SEPARATORS)).filter(|word| !word.is_empty());
    (words().filter(|word| number::parse(word).is_none()).collect(), words().filter_map(number::parse).collect())
}

/// One value of a `Needs`, in which each name for which `new_name` gives another is replaced.
pub fn renamed<'a>(value: &str, new_name: impl Fn(&str) -> Option<&'a str>) -> String {
    let mut result = String::new();
    for piece in value.split_inclusive(SEPARATORS) {
        let word = piece.trim_end_matches(SEPARATORS);
        let is_name = !word.is_empty() && number::parse(word).is_none();
        result += is_name.then(|| new_name(word)).flatten().unwrap_or(word);
        result += &piece[word.len()..];
    }
    result
}
