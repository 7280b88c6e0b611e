//! Counts and titles, as messages spell them.

use engine_level::prelude::*;
use engine_map::syntax::relation::{NAME, has_built_in_name};
use engine_map::{Map, Object};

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

/// What a designer calls an object: a group by its name or else its prefab, and anything else by its type.
pub fn object_name(object: &Object<'_>) -> String {
    if has_built_in_name(object.type_name()) {
        let name = object.property(NAME).map(|values| values.join("; ")).filter(|name| !name.is_empty());
        if let Some(name) = name.or_else(|| Some(object.prefab()?.to_string())) {
            return name;
        }
    }
    object.type_name().to_string()
}

/// An object with the place where it is listed, such as "the well at index 4 of zone 2".
pub fn object_title(object: &Object<'_>) -> String {
    format!("the {} at index {} of {}", object_name(object), object.index(), object.zone().title())
}
