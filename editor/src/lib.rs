//! What a designer needs. This library is private to the three programs and their tests.

// Each module uses only those above it.
pub mod formula;

pub mod edit;

pub mod palette;

pub mod prefabs;

pub mod import;

pub mod check;

pub mod relocate;

pub mod export;

pub mod script;

pub mod document;

pub mod starter;

pub mod tools;

pub mod settings;

pub mod ui;

pub mod cli;

/// "1 object", "2 objects".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Its name, or else its place among the map's locations.
pub fn location_title(map: &engine_core::map::Map, index: usize) -> String {
    let name = map.locations().all().get(index).and_then(|location| location.name()).filter(|name| !name.is_empty());
    name.map_or_else(|| format!("location {}", index + 1), str::to_owned)
}
