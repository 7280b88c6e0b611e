//! What the tests of the editor's crates share.
//!
//! It uses neither the session nor the window, so that their tests can depend on it.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

pub mod downloads;
pub mod ground;
pub mod large_land;
mod maps;
pub mod pictures;
pub mod player;
mod project;

use editor_exchange::export::{Export, Scope};
use engine_level::Level;
use engine_level::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub use maps::{ROCK, WELL, YARD, forest, on_slope, yard_with};
pub use project::{Project, copy_folder, in_repository};

/// Asserts that a point is within 0.02 of another on each axis.
#[track_caller]
pub fn assert_near(found: glam::DVec3, wanted: [f64; 3]) {
    assert!(found.abs_diff_eq(wanted.into(), 0.02), "{found} is not {wanted:?}");
}

/// Settings for proptest that give the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2008), failure_persistence: None, ..Config::default() }
}

/// The map as it would be saved.
pub fn text_of(level: &Level) -> String {
    String::from_utf8(level.map.to_bytes()).unwrap()
}

/// The code of each problem, in file order.
pub fn codes_in(level: &Level) -> Vec<&'static str> {
    editor_edit::check::check(level, engine_assets::LoadMode::Wait).iter().map(|located| located.problem.code).collect()
}

/// Exports a GLB, and gives its JSON and the model that it reads back as.
pub fn glb_of(level: &Level, scope: Scope) -> (serde_json::Value, engine_assets::Model) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.glb");
    Export::Glb(scope).prepare(level, None, &path).unwrap().write().unwrap();
    let bytes = std::fs::read(&path).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    assert!(!String::from_utf8_lossy(&bytes[20..20 + length]).contains(":null"), "glTF allows no null");
    (serde_json::from_slice(&bytes[20..20 + length]).unwrap(), engine_assets::Assets::read_model_file(&path).unwrap())
}

#[track_caller]
pub fn assert_close(found: f64, wanted: f64, within: f64) {
    assert!((found - wanted).abs() <= within, "{found} is not within {within} of {wanted}");
}
