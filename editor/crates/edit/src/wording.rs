//! Counts and titles, as messages spell them.

use engine_level::prelude::*;
use engine_map::Map;

/// "1 object", "2 objects".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// "9000", "10,000".
pub fn grouped(count: usize) -> String {
    let mut digits = count.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).filter(|_| count >= 10_000).for_each(|at| digits.insert(at, ','));
    digits
}

/// Its name, or else its place among the map's locations.
pub fn location_title(map: &Map, index: usize) -> String {
    let name = map.locations().all().get(index).and_then(|location| location.name()).filter(|name| !name.is_empty());
    name.map_or_else(|| format!("location {}", index + 1), str::to_owned)
}
