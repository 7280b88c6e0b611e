//! Wires, the behaviours that they tie together, the navmesh and the proof.

mod editing;
mod navmesh;
mod proof;
mod puzzles;
mod stage;
mod stock;
mod table;
mod together;
mod wires;
