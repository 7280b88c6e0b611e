//! Placing many objects at once: under a brush, over whole zones, or along a path. One seed gives the same objects.
//!
//! `area` and `path` propose positions. The `Placer` tests each against the ground, the options and the `Obstacles`,
//! and draws the type and pose of its object. Every random number is a hash of the seed and of a grid cell.

mod area;
mod circle_grid;
mod models;
mod obstacles;
mod options;
mod path;
mod placer;
pub(super) mod polyline;
mod soil;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{EditError, Name, Object, ZoneId};
use glam::Vec3Swizzles;

use super::brush::Trail;
use super::edit::{Edit, Intention, Planner};
use super::geometry::{around, nearest_on};
use super::zone_layout::ZoneLayout;
use crate::shape::cleared_type;
use crate::wording::counted;
use placer::Placer;

pub(super) use circle_grid::CircleGrid;
pub(super) use models::{ModelFit, Models};
pub(super) use obstacles::Obstacles;
pub(super) use options::Purpose;
pub use options::{Habitat, Mix, Variety};
pub use path::Row;
pub use polyline::curve_through;
pub(super) use soil::Soil;

/// Where objects are placed.
#[derive(Clone, Debug, PartialEq)]
pub enum Spread {
    Brush(Trail, Habitat),
    Fill(Vec<ZoneId>, Habitat),
    Along(Row),
}

/// Adds objects of a mix of types and linked prefabs.
#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    pub mix: Mix,
    pub spread: Spread,
}

impl Edit for Scatter {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        self.mix.check()?;
        if !matches!(self.spread, Spread::Along(_)) {
            planner.outcome.intention = Intention::InBulk;
        }
        let mut placer = Placer::new(planner.level, &self.mix);
        match &self.spread {
            Spread::Brush(trail, habitat) => area::brush(&mut placer, trail, habitat)?,
            Spread::Fill(zones, habitat) => area::fill(&mut placer, zones, habitat)?,
            Spread::Along(row) => row.lay(&mut placer)?,
        }
        let count = placer.finish(planner)?;
        let verb = if matches!(self.spread, Spread::Along(_)) { "Place" } else { "Scatter" };
        Ok(format!("{verb} {}", counted(count, "object")))
    }

    fn places_objects(&self) -> bool {
        true
    }

    fn activity(&self) -> String {
        "Scattering".to_owned()
    }
}

/// The objects whose origins a brush passed over, of some types or prefabs, or else of any. A group goes by its
/// pivot, and as a whole.
pub fn under<'a>(level: &'a Level, trail: &Trail, types: Option<&[Name]>) -> Vec<Object<'a>> {
    let radius = trail.brush.radius;
    let area = around(trail.points.iter().copied(), radius);
    let types: Option<Vec<_>> = types.map(|all| all.iter().flat_map(|name| level.project.synonyms(name)).collect());
    let is_under = |object: &Object<'_>| {
        let point = object.world_transform().pos.xz();
        // What a shape has cleared would otherwise come back, into a wood that has been erased.
        let own_type = || {
            if level.is_for_shapes(object) {
                cleared_type(object)
            } else if level.is_for_gameplay(object) && types.is_none() {
                // Nobody who thins a wood means to erase the triggers in it.
                None
            } else {
                Some(object.prefab().unwrap_or(object.type_name()).clone())
            }
        };
        area.contains(point)
            && !object.is_terrain()
            && own_type().is_some_and(|own| types.as_ref().is_none_or(|types| types.contains(&&own)))
            && level.map.parent_of(object).is_none()
            && trail.segments().any(|line| nearest_on(line, point).distance <= radius)
    };
    let layout = ZoneLayout::around(level, trail.zone);
    let zones = layout.under(area).filter_map(|placed| level.map.zone(placed.zone.id()));
    zones.flat_map(|zone| zone.objects()).filter(is_under).collect()
}
