//! What a designer needs. This library is private to the three programs and their tests.

// Each module uses only those above it.
pub mod program;

mod sample;

pub mod manual;

pub mod formula;

pub mod edit;

pub mod typed_text;

pub mod palette;

pub mod prefabs;

pub mod import;

pub mod check;

pub mod compare;

pub mod git;

pub mod keeping;

pub mod relocate;

pub mod shared_images;

pub mod save;

pub mod export;

pub mod launch;

pub mod script;

pub mod document;

pub mod starter;

pub mod tools;

pub mod settings;

pub mod ui;

pub mod cli;

use engine_core::map::{Map, ZoneId};

/// Opening a large map is mostly taking memory, which this does in large pages and without locks.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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

/// The zones of the location that one is in, as far as they have a terrain.
pub fn zones_of_location(map: &Map, zone: ZoneId) -> Vec<ZoneId> {
    let zones = &map.zones()[edit::location_range(map, zone)];
    zones.iter().filter(|zone| zone.terrain().is_some()).map(|zone| zone.id()).collect()
}
