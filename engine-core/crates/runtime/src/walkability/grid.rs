//! One zone as a grid of points, and the flood that finds those that a walker can get to.

use engine_assets::Raster;
use engine_base::space::Side;
use engine_level::prelude::*;
use engine_level::terrain::{Ground, relief};
use foldhash::HashSet;
use glam::{DVec2, DVec3, IVec2, UVec2, Vec3Swizzles};
use image::ColorType;

use super::solids::{Solid, Solids};
use crate::physics::{BODY_HEIGHT, CLIMBABLE};
use crate::player::Gait;

/// How many cells a side a zone has if it has no LimTex.
const USUAL_CELLS: u32 = 32;
/// Points are added between a LimTex's pixels only up to this many cells a side.
const MOST_ADDED_CELLS: u32 = 512;
/// Among objects, the way between two points is tried in strides of this length, but no more than so many.
const STRIDE: f64 = 0.5;
const MOST_STRIDES: f64 = 16.0;
/// How far down a floor is looked for in a hole.
const DEEPEST_DROP: f64 = 50.0;
/// Feet within this of the ground stand on it.
const GROUNDED: f64 = 0.05;

/// Where a walker stands.
#[derive(Clone, Copy)]
pub struct Stance {
    pub pixel: UVec2,
    /// How far above the ground they are, on an object. It is below 0 in a hole or a cave.
    pub lift: f64,
}

/// The points of one zone that a walker has stood on. It holds no ground, so that one can be kept for every zone.
pub struct Reached {
    cells: UVec2,
    /// For each pixel, whether a walker has stood on the ground there.
    on_ground: Vec<bool>,
    /// The pixels where one has stood on an object, each with its rounded height. A bridge and the ground below it lead
    /// to different places.
    on_objects: HashSet<(UVec2, i64)>,
}

pub struct Grid<'a> {
    pub ground: Ground,
    pub centre: DVec3,
    pub reached: &'a mut Reached,
}

impl Reached {
    /// It has the LimTex's pixels, and more between them if they are further apart than `spacing`.
    pub fn new(ground: &Ground, spacing: Option<f64>) -> Self {
        let own = ground.lim_tex.as_ref().map_or(UVec2::splat(USUAL_CELLS), |image| relief::drawable(image).cells());
        let subdivisions = match spacing {
            Some(spacing) => (ground.footprint.size() / own.as_dvec2() / spacing).round().as_uvec2(),
            None => UVec2::ONE,
        };
        let cells = own * subdivisions.min(MOST_ADDED_CELLS / own).max(UVec2::ONE);
        Self { cells, on_ground: vec![false; (cells + 1).element_product() as usize], on_objects: HashSet::default() }
    }

    /// Marks a stance as reached, and gives whether that is new.
    fn mark(&mut self, stance: Stance) -> bool {
        let Stance { pixel, lift } = stance;
        if lift.abs() > GROUNDED {
            return self.on_objects.insert((pixel, lift.round() as i64));
        }
        let index = self.index(pixel);
        !std::mem::replace(&mut self.on_ground[index], true)
    }

    /// An image that is red where a walker can get to, on the ground or above it.
    pub fn into_image(mut self) -> Raster {
        for (pixel, _) in std::mem::take(&mut self.on_objects).into_iter().filter(|(_, lift)| *lift >= 0) {
            self.mark(Stance { pixel, lift: 0.0 });
        }
        let red = |at| if self.on_ground[self.index(at)] { u16::MAX } else { 0 };
        Raster::from_fn(self.cells + 1, ColorType::Rgb16, |at| [red(at), 0, 0, u16::MAX])
    }

    fn index(&self, at: UVec2) -> usize {
        (at.y * (self.cells.x + 1) + at.x) as usize
    }
}

impl Grid<'_> {
    /// Marks all that can be reached from some stances among these objects, and gives those that lie on a side.
    pub fn flood(&mut self, starts: Vec<Stance>, solids: impl FnOnce() -> Vec<Solid>) -> Vec<(Stance, Side)> {
        let mut waiting = Vec::new();
        for start in starts {
            let can_stand = start.lift.abs() > GROUNDED || self.is_free(self.point_of(start.pixel));
            if can_stand && self.reached.mark(start) {
                waiting.push(start);
            }
        }
        if waiting.is_empty() {
            return Vec::new();
        }
        let cell = (self.ground.footprint.size() / self.reached.cells.as_dvec2()).max_element();
        let solids = Solids::new(solids(), self.ground.footprint.moved(self.centre.xz()), cell);
        let mut exits = Vec::new();
        while let Some(here) = waiting.pop() {
            for side in Side::ALL {
                let next = here.pixel.as_ivec2() + side.outward().as_ivec2();
                if next.cmplt(IVec2::ZERO).any() || next.cmpgt(self.reached.cells.as_ivec2()).any() {
                    exits.push((here, side));
                } else if let Some(there) = self.step(here, next.as_uvec2(), &solids)
                    && self.reached.mark(there)
                {
                    waiting.push(there);
                }
            }
        }
        exits
    }

    /// Where a walker ends who makes for the next pixel. `None` if they are stopped, or if that could show nothing new.
    fn step(&self, here: Stance, pixel: UVec2, solids: &Solids) -> Option<Stance> {
        let from = self.point_of(here.pixel);
        let to = self.point_of(pixel);
        let is_among_objects = solids.any_between(self.centre.xz() + from, self.centre.xz() + to);
        let is_known = self.reached.on_ground[self.reached.index(pixel)];
        if is_known && !is_among_objects {
            return None;
        }
        let feet = self.ground.height(from)? + here.lift;
        if !is_among_objects {
            return (here.lift >= -STRIDE && self.can_walk_to(to, feet)).then_some(Stance { pixel, lift: 0.0 });
        }
        // From no higher up than the ground there, a walker can find no other floor than the last one did.
        if is_known && here.lift.abs() <= GROUNDED && self.ground.height(to)? >= feet - STRIDE {
            return None;
        }
        Some(Stance { pixel, lift: self.walk_among_objects(from, to, feet, solids)? })
    }

    /// Walks between two points in strides, from feet at some height. Gives how far above the ground that ends, or
    /// `None` if the walker is stopped.
    fn walk_among_objects(&self, from: DVec2, to: DVec2, mut feet: f64, solids: &Solids) -> Option<f64> {
        let jump = Gait::default().jump_height;
        let strides = (from.distance(to) / STRIDE).ceil().min(MOST_STRIDES);
        let way = (to - from) / strides;
        let mut lift = 0.0;
        for stride in 0..strides as u32 {
            let before = from + way * f64::from(stride);
            let after = from + way * f64::from(stride + 1);
            let ground = self.ground.height(after)?;
            let is_in_cave = self.ground.is_hole(before) || self.ground.height(before)? > feet + jump;
            let has_ground = !(self.ground.is_hole(after) || (is_in_cave && ground > feet + BODY_HEIGHT));
            if has_ground && is_in_cave && ground > feet + jump {
                return None;
            }
            let base = if has_ground { feet.max(ground) } else { feet };
            let in_world = |at: DVec2, above: f64| self.centre + at.extend(base + above).xzy();
            // What is lower than a jump can be jumped onto.
            let is_walled = |above: f64| solids.cast(in_world(before, above), way.extend(0.0).xzy()).is_some();
            if is_walled(jump) || is_walled(BODY_HEIGHT) {
                return None;
            }
            if !has_ground {
                feet = base + jump - solids.cast(in_world(after, jump), DVec3::NEG_Y * DEEPEST_DROP)? * DEEPEST_DROP;
                lift = feet - ground;
                continue;
            }
            let depth = base + jump - ground;
            lift = solids.cast(in_world(after, jump), DVec3::NEG_Y * depth).map_or(0.0, |share| depth * (1.0 - share));
            if lift <= GROUNDED && !self.can_walk_to(after, feet) {
                return None;
            }
            feet = ground + lift;
        }
        Some(lift)
    }

    /// Whether a walker can step onto the ground at a point, from a height. Steep ground can be gone down, but not up.
    fn can_walk_to(&self, point: DVec2, from: f64) -> bool {
        let is_climbable = |height: f64| height <= from || self.ground.up(point).is_none_or(|up| up.y >= CLIMBABLE);
        !self.ground.is_blocked(point) && self.ground.solid_height(point).is_some_and(is_climbable)
    }

    fn is_free(&self, point: DVec2) -> bool {
        self.can_walk_to(point, f64::INFINITY)
    }

    /// Where a pixel lies, counted from the zone's centre.
    pub fn point_of(&self, pixel: UVec2) -> DVec2 {
        self.ground.footprint.min + self.ground.footprint.size() * pixel.as_dvec2() / self.reached.cells.as_dvec2()
    }

    /// The pixel nearest to a point that counts from the zone's centre.
    pub fn pixel_at(&self, point: DVec2) -> UVec2 {
        (self.ground.place_on_image(point) * self.reached.cells.as_dvec2()).round().as_uvec2().min(self.reached.cells)
    }
}
