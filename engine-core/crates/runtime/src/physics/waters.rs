//! The rivers and lakes that a body can be in.

use std::ops::Range;
use std::sync::Arc;

use engine_level::Level;
use engine_level::water::{WaterSurface, surfaces_in};
use engine_map::{Map, Zone};
use glam::DVec2;

/// The water surfaces of one location. A sea is listed in one zone and covers them all, so nearness is no guide.
#[derive(Clone, Default)]
pub struct Waters {
    /// The state of the map and the zones that the surfaces were read from.
    source: Option<Arc<(Map, Range<usize>)>>,
    surfaces: Arc<[WaterSurface]>,
}

impl Waters {
    /// Has them be those of a zone's location, as the level has that now.
    pub fn follow(&mut self, level: &Level, zone: &Zone) {
        let map = &level.map;
        let zones = map.location_of(zone.id()).map(|location| location.zones()).unwrap_or_default();
        if self.source.as_ref().is_some_and(|known| std::ptr::eq(known.0.zones(), map.zones()) && known.1 == zones) {
            return;
        }
        let objects = map.zones()[zones.clone()].iter().flat_map(|zone| surfaces_in(level, zone));
        self.surfaces = objects.map(|object| WaterSurface::in_world(&object, level.project.rotation_order)).collect();
        self.source = Some(Arc::new((map.clone(), zones)));
    }

    /// The height of the highest surface at an X and Z. It may be under the ground.
    pub fn height_at(&self, point: DVec2) -> Option<f64> {
        self.surfaces.iter().filter_map(|surface| surface.height_at(point)).reduce(f64::max)
    }
}
