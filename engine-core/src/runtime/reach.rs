//! Where a walker can get to from the start, found pixel by pixel.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2, Vec3Swizzles};
use image::ColorType;

use super::body::CLIMBABLE;
use super::walker::Walker;
use super::{Start, player_start};
use crate::assets::lim_tex::blocks;
use crate::assets::{Patience, Raster};
use crate::level::Level;
use crate::map::ZoneId;
use crate::space::Side;
use crate::terrain::{Ground, relief};

/// For a zone that has no LimTex.
const USUAL_CELLS: u32 = 32;

#[derive(Clone, Copy, PartialEq)]
enum Spot {
    Blocked,
    Free,
    Reached,
}

struct Field {
    ground: Ground,
    cells: UVec2,
    spots: Vec<Spot>,
}

/// For each zone, an image that lies on it as a LimTex does and is red where a walker can get to. They start where
/// a play-test does, in each location that has a `player_start` or that no link leads into from earlier ones.
pub fn reach(level: &Level) -> HashMap<ZoneId, Arc<Raster>> {
    let (map, zones) = (&level.map, level.map.zones());
    let mut fields: Vec<_> = zones.iter().map(|zone| level.ground(zone, Patience::Wait).map(Field::new)).collect();
    let mut waiting: Vec<(usize, UVec2)> = Vec::new();
    let spot_of = |fields: &[Option<Field>], walker: Walker| {
        let index = map.zone_index(walker.zone().id())?;
        Some((index, fields[index].as_ref()?.pixel_at((walker.position() - walker.zone().centre()).xz())))
    };
    for own in map.locations().all().iter().map(|location| location.zones()) {
        let mut linked =
            zones[..own.start].iter().flat_map(|zone| Side::ALL.map(|side| map.neighbor(zone, side))).flatten();
        let is_entered = linked.any(|zone| map.zone_index(zone.id()).is_some_and(|index| own.contains(&index)));
        let first = zones[own.clone()].iter().find(|zone| player_start(level, zone).is_some());
        // A location that links lead into needs no start of its own, unless the game begins there.
        if !is_entered || first.is_some() {
            let start = Start { zone: Some(first.unwrap_or(&zones[own.start]).id()), ..Start::default() };
            waiting.extend(start.footings(level).ok().and_then(|it| spot_of(&fields, it.walkers.into_iter().next()?)));
        }
    }
    while let Some((index, start)) = waiting.pop() {
        let Some(field) = &mut fields[index] else { continue };
        let exits: Vec<_> = field.flood(start).into_iter().map(|(pixel, side)| (field.point_of(pixel), side)).collect();
        for (point, side) in exits.into_iter().filter(|(_, side)| map.neighbor(&zones[index], *side).is_some()) {
            let beyond =
                Walker::at(level, &zones[index], point).and_then(|it| it.after_stride(level, side.outward() * 1e-6));
            waiting.extend(beyond.and_then(|walker| spot_of(&fields, walker)));
        }
    }
    let image = |field: Field| {
        let red = |at| if field.spots[field.index(at)] == Spot::Reached { u16::MAX } else { 0 };
        Arc::new(Raster::from_fn(field.cells + 1, ColorType::Rgb16, |at| [red(at), 0, 0, u16::MAX]))
    };
    zones.iter().zip(fields).filter_map(|(zone, field)| Some((zone.id(), image(field?)))).collect()
}

impl Field {
    fn new(ground: Ground) -> Self {
        let limits = ground.lim_tex.as_ref().map(relief::drawable);
        let cells = limits.as_ref().map_or(UVec2::splat(USUAL_CELLS), |image| image.cells());
        let mut field = Self { ground, cells, spots: Vec::new() };
        let is_blocked = |at| {
            limits.as_ref().map_or_else(|| field.ground.height(field.point_of(at)).is_none(), |it| blocks(it.get(at)))
        };
        field.spots = crate::assets::raster::grid(cells + 1)
            .map(|at| if is_blocked(at) { Spot::Blocked } else { Spot::Free })
            .collect();
        field
    }

    /// Marks all that is joined to a pixel, and gives those of them that lie on a side.
    fn flood(&mut self, start: UVec2) -> Vec<(UVec2, Side)> {
        let (mut waiting, mut exits) = (vec![start], Vec::new());
        let steps = Side::ALL.map(|side| (side, side.outward().as_ivec2()));
        while let Some(at) = waiting.pop() {
            let index = self.index(at);
            if self.spots[index] == Spot::Free {
                self.spots[index] = Spot::Reached;
                for (side, next) in steps.map(|(side, step)| (side, at.as_ivec2() + step)) {
                    match next.cmpge(IVec2::ZERO).all() && next.cmple(self.cells.as_ivec2()).all() {
                        true => waiting.extend(Some(next.as_uvec2()).filter(|next| self.can_step(at, *next))),
                        false => exits.push((at, side)),
                    }
                }
            }
        }
        exits
    }

    /// Steep ground can be gone down, but not up.
    fn can_step(&self, from: UVec2, to: UVec2) -> bool {
        let [from, point] = [from, to].map(|pixel| self.point_of(pixel));
        self.spots[self.index(to)] == Spot::Free
            && (self.ground.height(point) <= self.ground.height(from)
                || self.ground.up(point).is_none_or(|up| up.y >= CLIMBABLE))
    }

    fn index(&self, at: UVec2) -> usize {
        (at.y * (self.cells.x + 1) + at.x) as usize
    }

    fn point_of(&self, pixel: UVec2) -> DVec2 {
        self.ground.footprint.min + self.ground.footprint.size() * pixel.as_dvec2() / self.cells.as_dvec2()
    }

    fn pixel_at(&self, point: DVec2) -> UVec2 {
        (self.ground.place_on_image(point) * self.cells.as_dvec2()).round().as_uvec2().min(self.cells)
    }
}
