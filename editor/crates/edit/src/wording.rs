//! Counts and titles, as messages spell them.

use engine_level::prelude::*;
use engine_map::Map;

/// A count with its noun, such as "1 object" or "2 objects".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A count in groups of three digits, from five digits on: "9000", but "10,000".
pub fn grouped(count: usize) -> String {
    let mut digits = count.to_string();
    if count >= 10_000 {
        for at in (1..digits.len() - 2).rev().step_by(3) {
            digits.insert(at, ',');
        }
    }
    digits
}

/// The name of a location, or else its place among the map's locations.
pub fn location_title(map: &Map, index: usize) -> String {
    match map.locations().all().get(index).and_then(|location| location.name()) {
        Some(name) if !name.is_empty() => name.to_owned(),
        _ => format!("location {}", index + 1),
    }
}
