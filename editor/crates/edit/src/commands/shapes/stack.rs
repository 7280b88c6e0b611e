//! The shapes of a level in their order, each with what it does to the ground. That is worked out when first asked for,
//! so an edit pays only for the shapes that it comes near.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::water::rectangles_of;
use engine_map::{Object, Uid};
use glam::{DVec2, Vec3Swizzles};

use super::earthwork::{Earthwork, Lake, Patch, Plot, River, Road, Spill, Spot, WIDEST_BANK};
use super::region::Region;
use super::site::{Site, sites_of};
use super::size_limits::fault_of_size;
use crate::commands::geometry::clipped;
use crate::commands::geometry::{around, around_all};
use crate::shape::catalogue::{CLEARING, CURVED, LEVEL, OFFSET, SEA, TEXTURE, VERGE, WIDTH};
use crate::shape::{self, Curve, Kind, Shape};

/// How deep a lake with no `Level` is at its point.
const USUAL_DEPTH: f64 = 1.5;

pub struct Stack {
    pub level: Level,
    pub sites: Vec<Site>,
    pub entries: Vec<Entry>,
    /// Whether a lake is taken to be where its water is, unless it has been flooded again.
    trusts_water: bool,
}

pub struct Entry {
    pub shape: Shape,
    /// The index of its site.
    pub site: usize,
    /// The ground texture that it paints.
    pub texture: Option<usize>,
    extent: OnceLock<Extent>,
    curve: OnceLock<Curve>,
    earthwork: OnceLock<Option<Earthwork>>,
}

/// Rectangles that hold all that a shape can change.
pub struct Extent {
    /// The one around them all.
    pub bounds: Footprint,
    /// One for each stretch, or for each piece of a lake.
    pub parts: Vec<Footprint>,
}

/// What the shapes do in one small area.
pub struct LocalShapes<'a> {
    /// The patches in the order in which they apply, each after the index of its entry.
    pub patches: Vec<(usize, Patch<'a>)>,
}

impl LocalShapes<'_> {
    pub fn spot(&self, point: DVec2, height: f64) -> Spot {
        let mut spot = Spot { height, ..Spot::default() };
        for (_, patch) in &self.patches {
            patch.apply(point, &mut spot);
        }
        spot
    }

    pub fn is_road_at(&self, point: DVec2, margin: f64) -> bool {
        self.patches.iter().any(|(_, patch)| patch.is_road_at(point, margin))
    }

    pub fn is_water_at(&self, point: DVec2, height: f64, margin: f64) -> bool {
        self.patches.iter().any(|(_, patch)| patch.is_water_at(point, height, margin))
    }
}

impl Entry {
    pub fn curve(&self) -> &Curve {
        self.curve.get_or_init(|| self.shape.curve())
    }

    /// A sea changes no ground and clears nothing, or every edit of an island would concern all of it.
    pub fn is_sea(&self) -> bool {
        self.shape.options.flag(&SEA)
    }
}

impl Stack {
    /// A stack in which every lake is flooded from its point.
    pub fn afresh(level: &Level) -> Self {
        Self { trusts_water: false, ..Self::of(level) }
    }

    /// A stack in which each lake is where its water is, since finding that out again may take all of a large land.
    pub fn of(level: &Level) -> Self {
        let sites = sites_of(level);
        let entry = |mut shape: Shape| {
            let site = sites.iter().position(|site| sites.len() == 1 || site.has(shape.zone))?;
            shape.faults.extend(fault_of_size(&shape, sites[site].bounds, level));
            let paints = shape.options.name(&TEXTURE).filter(|_| !shape.options.flag(&SEA));
            let texture = paints.and_then(|name| level.project.ground.find_texture(name));
            Some(Entry {
                shape,
                site,
                texture,
                extent: OnceLock::new(),
                curve: OnceLock::new(),
                earthwork: OnceLock::new(),
            })
        };
        let entries = shape::in_order(level).into_iter().filter_map(entry).collect();
        Self { level: level.clone(), sites, entries, trusts_water: true }
    }

    /// The rectangle around all its sites.
    pub fn world(&self) -> Footprint {
        around_all(self.sites.iter().map(|site| site.bounds))
    }

    pub fn index_of(&self, uid: &Uid) -> Option<usize> {
        self.entries.iter().position(|entry| entry.shape.uid == *uid)
    }

    pub fn members(&self, uid: &Uid) -> Vec<Object<'_>> {
        self.level.map.objects(self.level.map.relations().generated.get(uid))
    }

    pub fn extent(&self, index: usize) -> &Extent {
        let entry = &self.entries[index];
        entry.extent.get_or_init(|| {
            let parts = match entry.shape.kind {
                Kind::Lake => {
                    let pieces = self.lake(index).into_iter().flat_map(|lake| lake.pieces.values());
                    let pieces = pieces.map(|rectangles| around_all(rectangles.iter().copied()));
                    // A lake that is dry may yet fill from its point.
                    let around_point = entry.shape.points.first().map(|point| around([point.at], 8.0));
                    pieces.chain(around_point).map(|piece| clipped(piece, self.sites[entry.site].bounds)).collect()
                }
                Kind::Area if !entry.shape.points.is_empty() => vec![around_all(stretch_footprints(&entry.shape))],
                Kind::Area | Kind::Road | Kind::River | Kind::Line | Kind::Route => stretch_footprints(&entry.shape),
            };
            Extent { bounds: around_all(parts.iter().copied()), parts }
        })
    }

    pub fn may_reach(&self, index: usize, area: Footprint) -> bool {
        let Extent { bounds, parts } = self.extent(index);
        bounds.meets(&area) && parts.iter().any(|part| part.meets(&area))
    }

    pub fn may_reach_region(&self, index: usize, region: &Region) -> bool {
        let Extent { bounds, parts } = self.extent(index);
        region.is_everywhere() || (bounds.meets(&region.bounds()) && parts.iter().any(|part| region.touches(*part)))
    }

    /// What the first so many shapes do in and within a margin of an area.
    pub fn local(&self, site: usize, count: usize, area: Footprint, margin: f64) -> LocalShapes<'_> {
        let is_near = |index: &usize| {
            let entry = &self.entries[*index];
            entry.site == site && has_earthwork(&entry.shape) && self.may_reach(*index, area.grown(margin))
        };
        let patch = |index| Some((index, self.earthwork(index)?.patch(area, margin)?));
        LocalShapes { patches: (0..count).filter(is_near).filter_map(patch).collect() }
    }

    /// The ground at some points, as the shapes before one have left it.
    fn sample(&self, index: usize, points: &[DVec2]) -> Vec<Option<Spot>> {
        let site = self.entries[index].site;
        let local = self.local(site, index, around(points.iter().copied(), 0.0), 0.0);
        points.iter().map(|point| Some(local.spot(*point, self.sites[site].lifted_height(*point)?))).collect()
    }

    pub fn earthwork(&self, index: usize) -> Option<&Earthwork> {
        let Entry { shape, earthwork, .. } = &self.entries[index];
        let sample = |points: &[DVec2]| self.sample(index, points);
        let make = || match shape.kind {
            _ if shape.points.is_empty() || !has_earthwork(shape) => None,
            Kind::Road => Road::of(shape, &sample).map(Earthwork::Road),
            Kind::River => River::of(shape, &sample).map(Earthwork::River),
            Kind::Lake if self.trusts_water => Some(Earthwork::Lake(self.lake_of_water(shape))),
            Kind::Lake => self.flood(index),
            Kind::Area | Kind::Line | Kind::Route => Plot::of(shape, &sample).map(Earthwork::Plot),
        };
        earthwork.get_or_init(make).as_ref()
    }

    pub fn lake(&self, index: usize) -> Option<&Lake> {
        if let Earthwork::Lake(lake) = self.earthwork(index)? { Some(lake) } else { None }
    }

    /// Has a lake flooded from its point. It must not have been asked about yet.
    pub fn flood_again(&self, index: usize) {
        self.entries[index].earthwork.get_or_init(|| self.flood(index));
    }

    fn flood(&self, index: usize) -> Option<Earthwork> {
        let entry = &self.entries[index];
        let world = self.sites[entry.site].bounds;
        let (point, level) = self.point_and_level(index)?;
        let mut lake = if entry.is_sea() {
            Lake::sea(level, world)
        } else {
            Lake::flooded(point, level, world, &|points| self.sample(index, points))
        };
        for other in &self.sites {
            lake.keep_off(other.bounds, world);
        }
        Some(Earthwork::Lake(lake))
    }

    fn point_and_level(&self, index: usize) -> Option<(DVec2, f64)> {
        let shape = &self.entries[index].shape;
        let point = shape.points.first()?.at;
        let usual = || Some(((self.sample(index, &[point])[0]?.height + USUAL_DEPTH) * 10.0).round() / 10.0);
        Some((point, shape.options.given_number(&LEVEL).or_else(usual)?))
    }

    pub fn spill(&self, index: usize) -> Option<Spill> {
        let (point, level) = self.point_and_level(index)?;
        Spill::find(point, level, self.sites[self.entries[index].site].bounds, &|points| self.sample(index, points))
    }

    fn lake_of_water(&self, shape: &Shape) -> Lake {
        let mut lake = Lake { level: f64::NEG_INFINITY, pieces: BTreeMap::new(), reaches_edge: false };
        for object in self.members(&shape.uid) {
            let origin = object.world_transform().pos;
            // Pixels lie right on the rectangles' edges, so those must come back to the last bit.
            let in_world = |corner: DVec2| ((corner + origin.xz()) * 1e4).round() / 1e4;
            let rectangles = rectangles_of(&object)
                .into_iter()
                .map(|own| Footprint { min: in_world(own.min), max: in_world(own.max) });
            let rectangles = rectangles.collect();
            lake.level = (origin.y * 1e6).round() / 1e6;
            lake.pieces.insert(object.generated_tag().map(|tag| tag.slot).unwrap_or_default(), rectangles);
        }
        lake
    }
}

fn has_earthwork(shape: &Shape) -> bool {
    shape.changes_ground() || shape.options.flag(&CLEARING)
}

/// A rectangle for each stretch that holds it, however it bends, with its banks and rows.
fn stretch_footprints(shape: &Shape) -> Vec<Footprint> {
    let points = &shape.points;
    let options = &shape.options;
    let widest = points.iter().filter_map(|point| point.width).fold(options.number(&WIDTH), f64::max);
    let banks = if shape.changes_ground() { WIDEST_BANK } else { 4.0 };
    let margin = widest / 2.0 + f64::max(banks, 2.0 * (options.number(&VERGE) + options.number(&OFFSET)) + 4.0);
    let is_curved = options.flag(&CURVED);
    let footprint = |index: usize| {
        let [from, to] = [points[index], points[(index + 1) % points.len()]];
        let bulge =
            if from.is_sharp(is_curved) && to.is_sharp(is_curved) { 0.0 } else { from.at.distance(to.at) / 4.0 };
        around([from.at, to.at], margin + bulge)
    };
    (0..points.len().saturating_sub(usize::from(!shape.is_closed()))).map(footprint).collect()
}
