//! All that the navmesh of one location is made from, apart from its ground.

use std::sync::Arc;

use engine_assets::LoadMode;
use engine_base::space::{Bounds, Footprint};
use engine_level::prelude::*;
use engine_level::scene::{Batch, ZoneScene};
use engine_level::water::{WaterSurface, surfaces_in};
use engine_map::{ObjectId, Zone, ZoneId};
use foldhash::HashMap;
use glam::{DAffine3, Vec3Swizzles};
use rayon::prelude::*;

use super::fixture::{Fixture, FixtureKind, Purpose, fixtures_of};
use crate::behaviours::stock_cast;
use crate::locations::zones_of;
use crate::physics::{Obstacles, Solids};
use crate::volume::BoxIndex;
use crate::wiring::Circuit;

/// One zone's share of a [`Scenery`].
pub struct ZoneScenery {
    /// Its scene, with its cast masked.
    pub scene: ZoneScene,
    pub fixtures: Vec<Fixture>,
    pub waters: Vec<WaterSurface>,
    bounds: Bounds,
}

impl ZoneScenery {
    /// Takes over what it can from an `old` scene of the zone.
    pub fn of(circuit: &Circuit, zone: &Arc<Zone>, old: Option<&ZoneScene>, purpose: Purpose) -> Self {
        let level = &circuit.level;
        let cast = stock_cast(circuit, zone);
        let scene = ZoneScene::build(level, zone, old, LoadMode::Wait).0.masked(&cast.mask());
        let surfaces = surfaces_in(level, zone);
        let to_world = DAffine3::from_translation(zone.centre());
        Self {
            bounds: scene.scenery().fold(Bounds::EMPTY, |all, batch| all.union(batch.bounds)).transformed(&to_world),
            scene,
            fixtures: cast.objects(zone).flat_map(|object| fixtures_of(circuit, &object, purpose)).collect(),
            waters: surfaces.iter().map(|own| WaterSurface::in_world(own, level.project.rotation_order)).collect(),
        }
    }
}

pub struct Scenery {
    pub zones: Vec<Arc<ZoneScenery>>,
    /// The zones that have any scenery, by the box around that. An object may reach far beyond its own zone.
    by_place: BoxIndex<Arc<ZoneScenery>>,
    pub fixtures: BoxIndex<Fixture>,
    with_water: Vec<Arc<ZoneScenery>>,
    /// Whether any of its ground has holes, without which nothing under the ground is a cave.
    pub has_holes: bool,
}

/// The box of the world that lies over and under an area.
pub fn column_over(area: Footprint) -> Bounds {
    const HEIGHT: f64 = 1e9;
    Bounds { min: area.min.extend(-HEIGHT).xzy(), max: area.max.extend(HEIGHT).xzy() }
}

impl Scenery {
    pub fn load(circuit: &Circuit, location: usize, prepared: &HashMap<ZoneId, ZoneScene>, purpose: Purpose) -> Self {
        let zones = zones_of(&circuit.level.map, location).par_iter();
        Self::of(
            zones.map(|zone| Arc::new(ZoneScenery::of(circuit, zone, prepared.get(&zone.id()), purpose))).collect(),
        )
    }

    pub fn of(zones: Vec<Arc<ZoneScenery>>) -> Self {
        let with_scenery = zones.iter().filter(|zone| !zone.bounds.is_empty()).cloned().collect();
        let fixtures = zones.iter().flat_map(|zone| zone.fixtures.iter().cloned()).collect();
        Self {
            by_place: BoxIndex::new(with_scenery, |zone| zone.bounds),
            fixtures: BoxIndex::new(fixtures, |fixture| fixture.bounds),
            with_water: zones.iter().filter(|zone| !zone.waters.is_empty()).cloned().collect(),
            has_holes: zones.iter().any(|zone| zone.scene.ground.as_ref().is_some_and(|ground| ground.holes.is_some())),
            zones,
        }
    }

    /// The batches of scenery that may reach into a box, each with its matrix.
    pub fn batches(&self, area: Bounds) -> impl Iterator<Item = (&Batch, DAffine3)> {
        self.by_place.near(area).flat_map(|zone| {
            let matrix = DAffine3::from_translation(zone.scene.zone.centre());
            zone.scene.scenery().map(move |batch| (&**batch, matrix))
        })
    }

    pub fn waters_within(&self, area: Footprint) -> Vec<WaterSurface> {
        self.with_water.iter().flat_map(|zone| &zone.waters).filter_map(|water| water.within(area)).collect()
    }

    /// What is solid in a box as play starts, other than one object.
    pub fn obstacles_but(&self, left_out: Option<ObjectId>, area: Bounds) -> Obstacles {
        let fixtures = self.fixtures.near(area).filter(|fixture| Some(fixture.object) != left_out);
        let solids = fixtures.filter_map(|fixture| match &fixture.kind {
            FixtureKind::Solid { batch, matrix, is_initial, .. } => is_initial.then_some((&**batch, *matrix)),
            FixtureKind::Sensor(_) | FixtureKind::Hazard(_) | FixtureKind::Usable(_) => None,
        });
        Obstacles::of_batches(self.batches(area).chain(solids), area)
    }
}

impl Solids for Scenery {
    fn within(&self, area: Bounds) -> Obstacles {
        self.obstacles_but(None, area)
    }
}
