//! The tiles that have been built so far, and finding a place on them.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::ZoneScene;
use engine_map::ZoneId;
use foldhash::{HashMap, HashSet};
use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::fixture::Purpose;
use super::grid::{Grid, TILE, TileKey, cells_in};
use super::scenery::Scenery;
use super::survey::Survey;
use super::tile::{Hop, Label, Poly, Surface, Tile};
use super::{hops, polygons};
use crate::locations::{location_of, zones_of};
use crate::physics::Solids;
use crate::start::SpawnPoint;
use crate::stature::STEP_HEIGHT;
use crate::wiring::Circuit;

/// One who is put no further than this from the navmesh is pushed onto it, or can step there.
const NEAR_ENOUGH: f64 = 1.0;

/// Names a polygon until the mesh next follows an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PolyId {
    pub(super) tile: u32,
    pub(super) poly: u32,
}

/// Names an island until the mesh next follows an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IslandId {
    pub(super) tile: u32,
    pub(super) island: u32,
}

/// A place to stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub poly: PolyId,
    pub at: DVec3,
}

pub struct NavMesh {
    pub(super) circuit: Arc<Circuit>,
    pub(super) purpose: Purpose,
    /// Scenes that are taken over instead of being built again.
    pub(super) prepared: HashMap<ZoneId, ZoneScene>,
    /// The scenery of each location which has tiles, by its index.
    pub(super) sceneries: BTreeMap<usize, Scenery>,
    pub(super) tiles: Vec<Arc<Tile>>,
    /// It holds `None` for a tile whose ground cannot be had.
    pub(super) indices: HashMap<TileKey, Option<u32>>,
    /// The generation of the level's assets that it was made from.
    pub(super) asset_generation: u64,
    pub(super) tiles_built: usize,
}

impl NavMesh {
    /// A mesh with no tiles yet.
    pub fn new<'a>(circuit: Arc<Circuit>, prepared: impl Iterator<Item = &'a ZoneScene>, purpose: Purpose) -> Self {
        Self {
            asset_generation: circuit.level.assets.generation(),
            circuit,
            purpose,
            prepared: prepared.map(|scene| (scene.zone.id(), scene.clone())).collect(),
            sceneries: BTreeMap::new(),
            tiles: Vec::new(),
            indices: HashMap::default(),
            tiles_built: 0,
        }
    }

    pub fn circuit(&self) -> &Arc<Circuit> {
        &self.circuit
    }

    pub fn level(&self) -> &Level {
        &self.circuit.level
    }

    pub(super) fn location_of(&self, zone: ZoneId) -> Option<usize> {
        location_of(&self.level().map, zone)
    }

    pub(super) fn grid(&self, zone: ZoneId) -> Option<Grid> {
        Grid::of(self.level(), self.level().map.zone(zone)?)
    }

    fn load_scenery(&mut self, zone: ZoneId) {
        if let Some(location) = self.location_of(zone).filter(|location| !self.sceneries.contains_key(location)) {
            self.sceneries.insert(location, Scenery::load(&self.circuit, location, &self.prepared, self.purpose));
        }
    }

    /// What is solid around a zone that has tiles, as play starts.
    pub fn solids(&self, zone: ZoneId) -> Option<&(impl Solids + use<>)> {
        self.sceneries.get(&self.location_of(zone)?)
    }

    fn survey(&self, zone: ZoneId) -> Option<Survey<'_>> {
        Survey::new(self.level(), self.sceneries.get(&self.location_of(zone)?)?, self.grid(zone)?)
    }

    /// Builds those of some tiles that it does not have, side by side.
    pub(super) fn build(&mut self, mut keys: Vec<TileKey>) {
        let mut seen = HashSet::default();
        keys.retain(|key| !self.indices.contains_key(key) && seen.insert(*key));
        for key in &keys {
            self.load_scenery(key.zone);
        }
        let built: Vec<_> = keys.par_iter().map(|key| self.build_tile(*key)).collect();
        self.tiles_built += built.len();
        for (key, tile) in keys.into_iter().zip(built) {
            self.indices.insert(key, tile.is_some().then_some(self.tiles.len() as u32));
            self.tiles.extend(tile.map(Arc::new));
        }
    }

    fn build_tile(&self, key: TileKey) -> Option<Tile> {
        let mut survey = self.survey(key.zone)?;
        let tile = polygons::build(&mut survey, key.tile);
        // The ground is nearly sure to be walked on, and so is what can be jumped onto from it. Finding their hops now
        // spares surveying the tile again.
        let on_land =
            tile.polys.iter().filter(|poly| poly.surface != Surface::Object && self.purpose == Purpose::Player);
        let mut waiting: Vec<_> = on_land.map(|poly| poly.island).collect();
        while let Some(index) = waiting.pop() {
            let island = &tile.islands[index as usize];
            if island.hops.get().is_some() {
                continue;
            }
            for hop in &island.hops.get_or_init(|| hops::find(&mut survey, &tile, index)).all {
                let poly =
                    tile.poly_at(tile.grid.cell_at(hop.to.xz()), hop.to.y, hop.landing.surface, &hop.landing.label);
                waiting.extend(poly.map(|poly| tile.polys[poly as usize].island));
            }
        }
        Some(tile)
    }

    pub(super) fn hops_of(&self, id: IslandId) -> &[Hop] {
        let tile = &self.tiles[id.tile as usize];
        let known = &tile.islands[id.island as usize].hops;
        if known.get().is_none()
            && self.purpose == Purpose::Player
            && let Some(mut survey) = self.survey(tile.grid.zone)
        {
            // Loading a ground uses other cores, so this is not done while holding the cell.
            let found = hops::find(&mut survey, tile, id.island);
            known.get_or_init(|| found);
        }
        known.get().map_or(&[], |hops| &hops.all)
    }

    pub(super) fn tile_and_poly(&self, id: PolyId) -> (&Tile, &Poly) {
        let tile = &self.tiles[id.tile as usize];
        (tile, &tile.polys[id.poly as usize])
    }

    pub fn island_of(&self, id: PolyId) -> IslandId {
        IslandId { tile: id.tile, island: self.tile_and_poly(id).1.island }
    }

    pub fn polys_of(&self, id: IslandId) -> impl Iterator<Item = PolyId> + use<> {
        let polys = self.tiles[id.tile as usize].islands[id.island as usize].polys.clone();
        polys.map(move |poly| PolyId { tile: id.tile, poly })
    }

    pub fn label(&self, id: IslandId) -> &Label {
        &self.tiles[id.tile as usize].islands[id.island as usize].label
    }

    pub fn label_of(&self, id: PolyId) -> &Label {
        self.label(self.island_of(id))
    }

    pub fn zone_of(&self, id: PolyId) -> ZoneId {
        self.tiles[id.tile as usize].grid.zone
    }

    pub fn area(&self, id: PolyId) -> Footprint {
        let (tile, poly) = self.tile_and_poly(id);
        tile.area_of(poly)
    }

    pub(super) fn surface(&self, id: PolyId) -> Surface {
        self.tile_and_poly(id).1.surface
    }

    /// The point of a polygon that is nearest to another, and up to `margin` in from its sides. Its height is only that
    /// of the polygon's middle.
    pub fn rough_spot(&self, id: PolyId, near: DVec2, margin: f64) -> Spot {
        let (tile, poly) = self.tile_and_poly(id);
        let area = tile.area_of(poly);
        let inset = DVec2::splat(margin).max(tile.grid.cell_size / 2.0).min(area.size() / 2.0);
        Spot { poly: id, at: near.max(area.min + inset).min(area.max - inset).extend(poly.height).xzy() }
    }

    /// [`NavMesh::rough_spot`] with its true height.
    pub fn spot(&self, id: PolyId, near: DVec2, margin: f64) -> Spot {
        let mut spot = self.rough_spot(id, near, margin);
        if self.surface(id) == Surface::Ground
            && let Some(zone) = self.level().map.zone(self.zone_of(id))
            && let Some(ground) = self.level().ground(zone, LoadMode::Wait)
            && let Some(height) = ground.height(spot.at.xz() - zone.centre().xz())
        {
            spot.at.y = zone.centre().y + height;
        }
        spot
    }

    /// The nearest point of each polygon that is near an X and Z of a zone, at any height. The nearest come first.
    pub fn spots_near(&mut self, zone: ZoneId, point: DVec2) -> Vec<Spot> {
        let Some(grid) = self.grid(zone) else { return Vec::new() };
        let tiles = [-NEAR_ENOUGH, NEAR_ENOUGH].map(|by| grid.nearest_cell(point + by) / TILE);
        let keys: Vec<_> = cells_in(tiles).map(|tile| TileKey { zone, tile }).collect();
        self.build(keys.clone());
        let mut spots = Vec::new();
        for tile in keys.iter().filter_map(|key| self.indices[key]) {
            for id in (0..self.tiles[tile as usize].polys.len() as u32).map(|poly| PolyId { tile, poly }) {
                if self.rough_spot(id, point, 0.0).at.xz().distance(point) <= NEAR_ENOUGH {
                    spots.push(self.spot(id, point, 0.0));
                }
            }
        }
        spots.sort_by(|left, right| left.at.xz().distance(point).total_cmp(&right.at.xz().distance(point)));
        spots
    }

    /// The places that one who is put at a point may come to stand on, the likeliest first. There are several where
    /// fixtures may be there or not.
    pub fn spots_under(&mut self, zone: ZoneId, feet: DVec3) -> Vec<Spot> {
        let mut spots = self.spots_near(zone, feet.xz());
        spots.retain(|spot| spot.at.y <= feet.y + STEP_HEIGHT || self.surface(spot.poly) == Surface::Water);
        // A floor just beside the feet beats one far below them.
        let unlikelihood =
            |spot: &Spot| 4.0 * (spot.at.xz().distance(feet.xz()) - 0.15).max(0.0) + (feet.y - spot.at.y).min(3.0);
        spots.sort_by(|left, right| {
            unlikelihood(left).total_cmp(&unlikelihood(right)).then(right.at.y.total_cmp(&left.at.y))
        });
        // What is under a floor that is always there cannot be come down on.
        let is_sure = |spot: &Spot| !self.label_of(spot.poly).iter().any(|mark| mark.is_obstacle());
        spots.truncate(spots.iter().position(is_sure).map_or(spots.len(), |sure| sure + 1));
        spots
    }

    /// [`NavMesh::spots_under`] for where a game puts the player.
    pub(crate) fn spots_of(&mut self, spawn_point: &SpawnPoint) -> Vec<Spot> {
        let first = spawn_point.first_body();
        self.load_scenery(first.walker.zone().id());
        let in_the_open = self.solids(first.walker.zone().id()).and_then(|solids| spawn_point.body_in_the_open(solids));
        let body = in_the_open.unwrap_or(first);
        self.spots_under(body.walker.zone().id(), body.feet())
    }

    /// The zone of a location that lies under a point.
    pub fn zone_at(&self, location: usize, point: DVec2) -> Option<ZoneId> {
        let mut zones = zones_of(&self.level().map, location).iter();
        zones.find(|zone| self.level().footprint(zone).is_some_and(|own| own.contains(point))).map(|zone| zone.id())
    }
}
