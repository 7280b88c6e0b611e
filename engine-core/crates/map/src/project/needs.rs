//! `Needs`, the property that names the type which opens a door or a portal.

use crate::syntax::number;

/// The property's name.
pub const NEEDS: &str = "Needs";
const SEPARATORS: [char; 2] = [' ', ';'];

/// The names and the amounts in a `Needs`. It may be written as `coin; 5`, or as the one value `'coin 5'`.
pub fn parts(values: &[String]) -> (Vec<&str>, Vec<f64>) {
    let mut names = Vec::new();
    let mut amounts = Vec::new();
    for word in values.iter().flat_map(|value| value.split(SEPARATORS)).filter(|word| !word.is_empty()) {
        match number::parse(word) {
            Some(amount) => amounts.push(amount),
            None => names.push(word),
        }
    }
    (names, amounts)
}

/// One value of a `Needs`, in which each name for which `new_name` gives another is replaced.
pub fn renamed<'a>(value: &str, new_name: impl Fn(&str) -> Option<&'a str>) -> String {
    let mut result = String::new();
    for piece in value.split_inclusive(SEPARATORS) {
        let word = piece.trim_end_matches(SEPARATORS);
        let is_name = !word.is_empty() && number::parse(word).is_none();
        result += if is_name { new_name(word).unwrap_or(word) } else { word };
        result += &piece[word.len()..];
    }
    result
}
