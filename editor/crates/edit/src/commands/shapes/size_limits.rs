//! Refuses a shape that is off the world, or that would take too long to generate.

use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::prelude::*;

use crate::commands::geometry::around;
use crate::commands::geometry::clipped;
use crate::shape::catalogue::{COUNT, DENSITY, TYPES};
use crate::shape::{Fault, Kind, Shape};

/// The most objects that an area may have.
const MOST_OBJECTS: f64 = 1e6;

/// The most ground that an area may cover.
const LARGEST_AREA: f64 = 8000.0 * 8000.0;

/// The ground that an area covers within a world.
pub fn area_within(shape: &Shape, world: Footprint) -> f64 {
    let corners: Vec<_> = shape.points.iter().map(|point| point.at.clamp(world.min, world.max)).collect();
    let Some(&origin) = corners.first() else { return 0.0 };
    let twice: f64 = corners.windows(2).map(|ends| (ends[0] - origin).perp_dot(ends[1] - origin)).sum();
    // The halves of one that crosses itself cancel out, so its rectangle has a say too.
    f64::max(twice.abs() / 2.0, around(corners, 0.0).size().element_product() / 8.0)
}

pub fn fault_of_size(shape: &Shape, world: Footprint, level: &Level) -> Option<Fault> {
    if shape.points.is_empty() {
        return None;
    }
    let bounds = around(shape.points.iter().map(|point| point.at), 0.0);
    if !bounds.meets(&world) {
        return Some(Fault::of_whole("lies on no zone"));
    }
    if shape.kind != Kind::Area || shape.options.types(&TYPES, level).is_empty() {
        return None;
    }
    let count = shape
        .options
        .given_number(&COUNT)
        .unwrap_or(area_within(shape, world) * shape.options.number(&DENSITY) / 100.0);
    if count > MOST_OBJECTS {
        Some(Fault::of_whole(format!(
            "would have about {count:.0} objects, and the limit is a million: lower its density"
        )))
    } else if clipped(bounds, world).size().element_product() > LARGEST_AREA {
        Some(Fault::of_whole("covers more than the limit of 8000 by 8000: make several areas of it"))
    } else {
        None
    }
}
