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
use super::region::{Region, clipped};
use super::site::{Site, sites_of};
use crate::commands::geometry::{around, around_all, with_margin};
use crate::shape::catalogue::{CLEARING, COUNT, CURVED, DENSITY, LEVEL, OFFSET, SEA, TEXTURE, TYPES, VERGE, WIDTH};
use crate::shape::{self, Curve, Fault, Kind, Shape};

/// How deep a lake with no `Level` is at its point.
const USUAL_DEPTH: f64 = 1.5;
/// The most objects that an area may have, and the most ground that it may cover.
const MOST_OBJECTS: f64 = 1e6;
const LARGEST_AREA: f64 = 8000.0 * 8000.0;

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
    /// Rectangles that hold all that it can change: one around them all, and one for each stretch.
    reach: OnceLock<(Footprint, Vec<Footprint>)>,
    curve: OnceLock<Curve>,
    earthwork: OnceLock<Option<Earthwork>>,
}

/// What bears on one small area, in order: each patch with the index of its entry.
#[derive(Default)]
pub struct Local<'a>(pub Vec<(usize, Patch<'a>)>);

impl Local<'_> {
    pub fn spot(&self, point: DVec2, height: f64) -> Spot {
        let mut spot = Spot { height, ..Spot::default() };
        for (_, patch) in &self.0 {
            patch.apply(point, &mut spot);
        }
        spot
    }

    pub fn is_road_at(&self, point: DVec2, margin: f64) -> bool {
        self.0.iter().any(|(_, patch)| patch.is_road_at(point, margin))
    }

    pub fn is_water_at(&self, point: DVec2, height: f64, margin: f64) -> bool {
        self.0.iter().any(|(_, patch)| patch.is_water_at(point, height, margin))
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
                reach: OnceLock::new(),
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

    pub fn reach(&self, index: usize) -> &(Footprint, Vec<Footprint>) {
        let entry = &self.entries[index];
        entry.reach.get_or_init(|| {
            let parts = match entry.shape.kind {
                Kind::Lake => {
                    let pieces = self.lake(index).into_iter().flat_map(|lake| lake.pieces.values());
                    let pieces = pieces.map(|rectangles| around_all(rectangles.iter().copied()));
                    // A lake that is dry may yet fill from its point.
                    let around_point = entry.shape.points.first().map(|point| around([point.at], 8.0));
                    pieces.chain(around_point).map(|piece| clipped(piece, self.sites[entry.site].bounds)).collect()
                }
                Kind::Area if !entry.shape.points.is_empty() => vec![around_all(stretch_reaches(&entry.shape))],
                Kind::Area | Kind::Road | Kind::River | Kind::Line | Kind::Route => stretch_reaches(&entry.shape),
            };
            (if parts.is_empty() { around([], 0.0) } else { around_all(parts.iter().copied()) }, parts)
        })
    }

    pub fn may_reach(&self, index: usize, area: Footprint) -> bool {
        let (all, parts) = self.reach(index);
        all.meets(&area) && parts.iter().any(|part| part.meets(&area))
    }

    pub fn may_reach_region(&self, index: usize, region: &Region) -> bool {
        let (all, parts) = self.reach(index);
        region.is_everywhere() || (all.meets(&region.bounds()) && parts.iter().any(|part| region.touches(*part)))
    }

    /// What the first so many shapes do in and within a margin of an area.
    pub fn local(&self, site: usize, count: usize, area: Footprint, margin: f64) -> Local<'_> {
        let is_near = |index: &usize| {
            let entry = &self.entries[*index];
            entry.site == site && has_earthwork(&entry.shape) && self.may_reach(*index, with_margin(area, margin))
        };
        let patch = |index| Some((index, self.earthwork(index)?.patch(area, margin)?));
        Local((0..count).filter(is_near).filter_map(patch).collect())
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
        let mut lake = match entry.is_sea() {
            true => Lake::sea(level, world),
            false => Lake::flooded(point, level, world, &|points| self.sample(index, points)),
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
fn stretch_reaches(shape: &Shape) -> Vec<Footprint> {
    let (points, options) = (&shape.points, &shape.options);
    let widest = points.iter().filter_map(|point| point.width).fold(options.number(&WIDTH), f64::max);
    let banks = if shape.changes_ground() { WIDEST_BANK } else { 4.0 };
    let margin = widest / 2.0 + f64::max(banks, 2.0 * (options.number(&VERGE) + options.number(&OFFSET)) + 4.0);
    let is_curved = options.flag(&CURVED);
    let reach = |index: usize| {
        let [from, to] = [points[index], points[(index + 1) % points.len()]];
        let bulge =
            if from.is_sharp(is_curved) && to.is_sharp(is_curved) { 0.0 } else { from.at.distance(to.at) / 4.0 };
        around([from.at, to.at], margin + bulge)
    };
    (0..points.len().saturating_sub(usize::from(!shape.is_closed()))).map(reach).collect()
}

/// The ground that an area covers within a world.
pub fn area_within(shape: &Shape, world: Footprint) -> f64 {
    let corners: Vec<_> = shape.points.iter().map(|point| point.at.clamp(world.min, world.max)).collect();
    let Some(&origin) = corners.first() else { return 0.0 };
    let twice: f64 = corners.windows(2).map(|ends| (ends[0] - origin).perp_dot(ends[1] - origin)).sum();
    // The halves of one that crosses itself cancel out, so its rectangle has a say too.
    f64::max(twice.abs() / 2.0, around(corners, 0.0).size().element_product() / 8.0)
}

fn fault_of_size(shape: &Shape, world: Footprint, level: &Level) -> Option<Fault> {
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

/// What the editor shows of a shape that takes some working out.
#[derive(Clone, Default)]
pub struct Inspection {
    /// The line of a road or a river, with its heights.
    pub course: Option<Curve>,
    pub spill: Option<Spill>,
    /// The level of a lake that has any water.
    pub level: Option<f64>,
}

pub fn inspect(level: &Level, uid: &Uid) -> Inspection {
    let stack = Stack::of(level);
    let Some(index) = stack.index_of(uid) else { return Inspection::default() };
    match stack.earthwork(index) {
        Some(Earthwork::Road(Road { curve, .. }) | Earthwork::River(River { curve, .. })) => {
            Inspection { course: Some(curve.clone()), ..Inspection::default() }
        }
        Some(Earthwork::Lake(lake)) => Inspection {
            course: None,
            spill: if stack.entries[index].is_sea() { None } else { stack.spill(index) },
            level: Some(lake.level).filter(|level| level.is_finite()),
        },
        Some(Earthwork::Plot(_)) | None => Inspection::default(),
    }
}

/// The shapes that have a fault, whether in their text or in how much they ask for.
pub fn faulty_shapes(level: &Level) -> Vec<Shape> {
    Stack::of(level).entries.into_iter().map(|entry| entry.shape).filter(|shape| !shape.faults.is_empty()).collect()
}
