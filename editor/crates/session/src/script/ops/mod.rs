//! The ops, one to a file, in a folder for each subject.
//!
//! An op's file holds its keys, its own errors and warnings, and a constant `OP`. To add one, write such a file, and
//! name it in the `mod` lines and the `OPS` table of its folder. The tests then ask for its row in
//! `docs/command-line.md`, and for a line in `editor/tests/releases/every-op.jsonl`. The doc comments of its keys are
//! what users see in the schema.

mod exports;
mod ground;
mod groups;
mod history;
mod land;
mod objects;
mod prefabs;
mod scattering;
mod shapes;
mod types;
mod wiring;
mod zones;

use super::op::Op;

const TABLES: &[&[Op]] = &[
    objects::OPS,
    groups::OPS,
    prefabs::OPS,
    zones::OPS,
    land::OPS,
    ground::OPS,
    scattering::OPS,
    shapes::OPS,
    wiring::OPS,
    exports::OPS,
    types::OPS,
    history::OPS,
];

pub fn all() -> impl Iterator<Item = &'static Op> {
    TABLES.iter().copied().flatten()
}

/// The name of every op.
pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(|op| op.name)
}
