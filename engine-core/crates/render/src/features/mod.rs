//! Everything that is drawn, with one module and one shader for each kind of thing.
//!
//! To add a feature, write a module with a `create` function that gives a [`Feature`], and list it in [`create_all`].
//! `sky` is the shortest example. Features do not use each other.

mod bloom;
mod impostor;
mod mesh;
mod occlusion;
mod outline;
mod sky;
mod terrain;
mod water;

use crate::device::Gpu;
use crate::feature::Feature;

/// Makes every feature. Within a phase, they draw in this order.
pub fn create_all(gpu: &Gpu) -> Vec<Box<dyn Feature>> {
    vec![
        Box::new(mesh::create(gpu)),
        Box::new(impostor::create(gpu)),
        Box::new(terrain::create(gpu)),
        Box::new(sky::create(gpu)),
        Box::new(water::create(gpu)),
        Box::new(occlusion::create(gpu)),
        Box::new(bloom::create(gpu)),
        Box::new(outline::create(gpu)),
    ]
}
