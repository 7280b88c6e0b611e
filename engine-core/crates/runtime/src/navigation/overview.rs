//! The navmesh as the editor shows it: all that the player can get to, taking every door to open and every lift to run.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use engine_assets::{LoadMode, Raster};
use engine_base::progress::Cancelled;
use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::Scene;
use engine_level::terrain::Ground;
use engine_map::{Zone, ZoneId};
use glam::{DVec2, DVec3, IVec2, UVec2, Vec3Swizzles};
use image::ColorType;

use super::fixture::Purpose;
use super::flood::Flood;
use super::grid::cells_in;
use super::mesh::NavMesh;
use super::tile::{Poly, Surface, Tile};
use crate::behaviours::stock::player_start::player_start;
use crate::behaviours::{OwnNames, circuit_of};
use crate::start::Start;
use crate::stature::SWIMMING_DEPTH;
use crate::wiring::Contact;

/// The images of where the player can get to have about this many pixels in all, and none is finer than half a unit.
const MOST_PIXELS: f64 = 8e6;

/// Keeps a level's navmesh from one question to the next, so that only what was edited is built again.
#[derive(Default)]
pub struct Navigator {
    mesh: Option<NavMesh>,
}

/// The tiles that can be reached, at one state of a level.
pub struct Overview {
    level: Level,
    pub tiles: Vec<TilePicture>,
}

/// One tile, with the indices of its islands that can be reached.
#[derive(Clone)]
pub struct TilePicture {
    tile: Arc<Tile>,
    islands: Vec<u32>,
}

/// What sets a polygon apart, as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PolyKind {
    Open,
    Water,
    /// It depends on a door, a lift or something that is shown and hidden.
    Gated,
    Deadly,
}

impl Navigator {
    /// The mesh of a level as it is played. `scene` spares laying the level out again, and may be empty.
    pub(crate) fn mesh(&mut self, level: &Level, scene: &Scene) -> &mut NavMesh {
        // Where damaged text keeps those layers in, a play-test has them too.
        let played = level.without_editor_only_layers().unwrap_or_else(|_| level.clone());
        let circuit = circuit_of(&played, OwnNames::default());
        let scenes = scene.zones().iter().map(|zone| &**zone);
        let mesh = match self.mesh.take() {
            Some(mut mesh) => {
                mesh.follow(circuit, scenes);
                mesh
            }
            None => NavMesh::new(circuit, scenes, Purpose::Player),
        };
        self.mesh.insert(mesh)
    }

    /// How many tiles it has ever built.
    pub fn tiles_built(&self) -> usize {
        self.mesh.as_ref().map_or(0, |mesh| mesh.tiles_built)
    }

    /// Floods the level from where a play-test starts, and from the start of each location that this does not reach.
    pub fn overview(&mut self, level: &Level, scene: &Scene) -> Result<Overview, Cancelled> {
        let mesh = self.mesh(level, scene);
        let level = mesh.level().clone();
        let mut flood = Flood::default();
        for location in level.map.locations().all() {
            let zones = &level.map.zones()[location.zones()];
            let is_entered = || {
                let mut reached = flood.islands.iter().map(|island| mesh.tiles[island.tile as usize].grid.zone);
                reached.any(|zone| level.map.zone_index(zone).is_some_and(|index| location.zones().contains(&index)))
            };
            let marked = zones.iter().find(|zone| player_start(&level, zone).is_some());
            let zone = marked.or_else(|| zones.first().filter(|_| !is_entered()));
            let spawn_point =
                zone.and_then(|zone| Start { zone: Some(zone.id()), ..Start::default() }.resolve(&level).ok());
            for spot in spawn_point.map(|point| mesh.spots_of(&point)).unwrap_or_default() {
                flood.add(mesh, spot.poly);
            }
            flood.spread(mesh)?;
        }
        let mut by_tile: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        for island in flood.islands {
            by_tile.entry(island.tile).or_default().push(island.island);
        }
        let picture = |(tile, islands): (u32, _)| TilePicture { tile: mesh.tiles[tile as usize].clone(), islands };
        Ok(Overview { tiles: by_tile.into_iter().map(picture).collect(), level })
    }
}

impl Overview {
    pub fn polygon_count(&self) -> usize {
        self.tiles.iter().map(|tile| tile.polys().count()).sum()
    }

    /// For each zone, an image that lies on it as a LimTex does, and is red where the player can get to, on the ground
    /// or over it.
    pub fn walkable_ground(&self) -> HashMap<ZoneId, Arc<Raster>> {
        let mut by_zone: HashMap<ZoneId, Vec<&TilePicture>> = HashMap::new();
        for tile in &self.tiles {
            by_zone.entry(tile.zone()).or_default().push(tile);
        }
        let area: f64 = by_zone.values().map(|tiles| tiles[0].tile.grid.footprint.size().element_product()).sum();
        let spacing = (area / MOST_PIXELS).sqrt().max(0.5);
        let nowhere = Arc::new(Raster::filled(UVec2::splat(2), ColorType::Rgb16, [0, 0, 0, u16::MAX]));
        let image = |zone: &Arc<Zone>| match by_zone.get(&zone.id()) {
            Some(tiles) => Arc::new(self.image_of(zone, tiles, spacing)),
            None => nowhere.clone(),
        };
        self.level.map.zones().iter().map(|zone| (zone.id(), image(zone))).collect()
    }

    fn image_of(&self, zone: &Zone, tiles: &[&TilePicture], spacing: f64) -> Raster {
        let footprint = tiles[0].tile.grid.footprint;
        let last = (footprint.size() / spacing).ceil().clamp(DVec2::ONE, DVec2::splat(2048.0));
        let size = last.as_uvec2() + 1;
        let mut is_reached = vec![false; size.element_product() as usize];
        let mut ground = None;
        for picture in tiles {
            for poly in picture.polys() {
                let area = picture.tile.area_of(poly);
                if poly.surface == Surface::Object {
                    let ground = ground.get_or_insert_with(|| self.level.ground(zone, LoadMode::Wait));
                    let surface = ground.as_ref().and_then(|own| own.solid_height(area.centre() - zone.centre().xz()));
                    if surface.is_some_and(|height| poly.height < zone.centre().y + height - 1.0) {
                        continue;
                    }
                }
                let [from, to] = [area.min, area.max].map(|corner| (corner - footprint.min) / footprint.size() * last);
                for pixel in cells_in([(from - 1e-6).ceil().as_ivec2(), (to + 1e-6).floor().min(last).as_ivec2()]) {
                    is_reached[(pixel.y as u32 * size.x + pixel.x as u32) as usize] = true;
                }
            }
        }
        let red = |at: UVec2| if is_reached[(at.y * size.x + at.x) as usize] { u16::MAX } else { 0 };
        Raster::from_fn(size, ColorType::Rgb16, |at| [red(at), 0, 0, u16::MAX])
    }

    /// The polygons of a tile as quadrilaterals in the world, each a little smaller so that their outlines show. Those
    /// on the ground are cut up to follow it.
    pub fn quads_of(&self, picture: &TilePicture) -> Vec<(PolyKind, [DVec3; 4])> {
        let Some(zone) = self.level.map.zone(picture.zone()) else { return Vec::new() };
        let ground = self.level.ground(zone, LoadMode::Wait);
        let mut quads = Vec::new();
        for poly in picture.polys() {
            let kind = picture.kind_of(poly);
            let ground = ground.as_ref().filter(|_| poly.surface == Surface::Ground);
            quads.extend(draped(picture.tile.area_of(poly), poly, ground, zone.centre()).map(|quad| (kind, quad)));
        }
        quads
    }
}

fn draped(area: Footprint, poly: &Poly, ground: Option<&Ground>, centre: DVec3) -> impl Iterator<Item = [DVec3; 4]> {
    const SEAM: f64 = 0.025;
    let area = Footprint { min: area.min + SEAM, max: area.max - SEAM };
    let pieces = if ground.is_some() { area.size().ceil() } else { DVec2::ONE };
    let level = if poly.surface == Surface::Water { poly.height + SWIMMING_DEPTH } else { poly.height };
    let corner = move |piece: IVec2| {
        let at = area.min + area.size() * piece.as_dvec2() / pieces;
        at.extend(ground.and_then(|own| own.height(at - centre.xz())).map_or(level, |height| centre.y + height)).xzy()
    };
    let around = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X];
    cells_in([IVec2::ZERO, pieces.as_ivec2() - 1]).map(move |piece| around.map(|by| corner(piece + by)))
}

impl TilePicture {
    pub fn zone(&self) -> ZoneId {
        self.tile.grid.zone
    }

    pub fn area(&self) -> Footprint {
        self.tile.area()
    }

    /// Whether the two would be drawn alike.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tile, &other.tile)
            && self.islands.len() == other.islands.len()
            && self.islands.iter().all(|own| other.islands.contains(own))
    }

    /// Where each of its jumps and drops starts and ends, and whether it is a jump.
    pub fn hops(&self) -> impl Iterator<Item = (DVec3, DVec3, bool)> {
        let hops = self.islands.iter().filter_map(|island| self.tile.islands[*island as usize].hops.get());
        hops.flat_map(|hops| &hops.all).map(|hop| (hop.from, hop.to, hop.traversal.is_jump()))
    }

    fn polys(&self) -> impl Iterator<Item = &Poly> {
        let indices = self.islands.iter().flat_map(|island| self.tile.islands[*island as usize].polys.clone());
        indices.map(|index| &self.tile.polys[index as usize])
    }

    fn kind_of(&self, poly: &Poly) -> PolyKind {
        let label = self.tile.label_of(poly);
        if label.iter().any(|mark| mark.contact == Contact::Deadly) {
            PolyKind::Deadly
        } else if label.iter().any(|mark| mark.is_obstacle()) {
            PolyKind::Gated
        } else if poly.surface == Surface::Water {
            PolyKind::Water
        } else {
            PolyKind::Open
        }
    }
}
