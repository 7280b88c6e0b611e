//! Finds the jumps, drops and slides that start on the rim of an island, and keeps the safest to each place.

use std::f32::consts::FRAC_PI_8;
use std::ops::Range;

use engine_base::space::Side;
use foldhash::HashMap;
use glam::{IVec2, IVec3, Vec2};

use super::flight::{Flight, SAFE_DEPTH, Touchdown, is_as_open};
use super::footing::Footing;
use super::grid::cells_in;
use super::polygons::joins;
use super::survey::{Column, Floor, Survey};
use super::tile::{Hop, Hops, Label, Landing, Poly, Surface, Tile, Traversal, axis_along, cells_along};
use crate::wiring::{Contact, Mark};

/// Flights to the sides are tried from one cell in so many, and slides from one in so many.
const FAN_SPACING: i32 = 3;
const SLIDE_SPACING: i32 = 10;

/// Where a hop starts.
#[derive(Clone, Copy)]
struct Takeoff {
    poly: u32,
    cell: IVec2,
    floor: Floor,
}

/// Hops that end on one island of the tile, or at about one place outside it, are as good as each other.
#[derive(PartialEq, Eq, Hash)]
enum Target {
    Island(u32),
    Elsewhere(IVec3, u32),
}

struct Finder<'s, 'a> {
    survey: &'s mut Survey<'a>,
    tile: &'s Tile,
    island: u32,
    /// The best so far for each target and each set of marks, by its index in `hops`.
    best: HashMap<(Target, bool, Label), usize>,
    hops: Vec<(f32, Hop)>,
}

pub fn find(survey: &mut Survey<'_>, tile: &Tile, island: u32) -> Hops {
    let polys = tile.islands[island as usize].polys.clone();
    let is_plain = survey.plain_surface(tile.key).is_some();
    let mut finder = Finder { survey, tile, island, best: HashMap::default(), hops: Vec::new() };
    for index in polys.clone().filter(|_| !is_plain) {
        finder.try_rim(index, polys.len() <= 4);
    }
    finder.try_falling(polys);
    Hops { all: finder.hops.into_iter().map(|(_, hop)| hop).collect(), area: survey.area_seen(tile.key) }
}

impl Finder<'_, '_> {
    fn label(&self) -> &Label {
        &self.tile.islands[self.island as usize].label
    }

    fn takeoff(&mut self, index: u32, cell: IVec2) -> Option<(Takeoff, Column)> {
        let poly = &self.tile.polys[index as usize];
        let column = self.survey.column(cell);
        let is_it = |floor: &&Floor| {
            let is_level = (self.survey.base + f64::from(floor.height) - poly.height).abs() < 0.5;
            floor.surface == poly.surface
                && (is_level || poly.surface != Surface::Object)
                && self.survey.label(floor) == self.label()
        };
        let floor = *self.survey.floors_of(&column).iter().find(is_it)?;
        Some((Takeoff { poly: index, cell, floor }, column))
    }

    /// Tries to leave a polygon wherever it has no floor beside it that is always there.
    fn try_rim(&mut self, index: u32, is_small: bool) {
        let cells = self.tile.cells_of(&self.tile.polys[index as usize]);
        for side in Side::ALL {
            for cell in cells_in(cells_along(cells, side)) {
                let Some((takeoff, column)) = self.takeoff(index, cell) else { continue };
                let beyond = self.survey.column(cell + side.outward().as_ivec2());
                let goes_on = |next: &Floor| {
                    joins(&takeoff.floor, &column, next, &beyond) && is_as_open(self.survey.label(next), self.label())
                };
                if beyond.footing == Footing::Void || self.survey.floors_of(&beyond).iter().any(goes_on) {
                    continue;
                }
                let along = cell[axis_along(side)];
                let direction = side.outward().as_vec2();
                let may_slide = is_small || along % SLIDE_SPACING == 0;
                let straight =
                    Flight { cell, height: takeoff.floor.height, traversal: Traversal::Drop, direction, may_slide };
                let jump = Flight { traversal: Traversal::Jump, may_slide: false, ..straight };
                let is_deadly =
                    |next: &Floor| self.survey.label(next).iter().any(|mark| mark.contact == Contact::Deadly);
                if self.survey.floors_of(&beyond).iter().any(is_deadly) {
                    self.try_flight(takeoff, Flight { traversal: Traversal::Vault, ..jump });
                }
                self.try_flight(takeoff, straight);
                if self.try_flight(takeoff, jump) && (is_small || along % FAN_SPACING == 0) {
                    for turn in [-3.0, -2.0, -1.0, 1.0, 2.0, 3.0] {
                        let direction = Vec2::from_angle(turn * FRAC_PI_8).rotate(direction);
                        self.try_flight(takeoff, Flight { direction, ..jump });
                    }
                }
            }
        }
    }

    /// Adds the fall of one who stands on a fixture that goes.
    fn try_falling(&mut self, polys: Range<u32>) {
        let Some(on) = self.label().iter().find(|mark| matches!(mark.contact, Contact::On(_))).copied() else { return };
        let size = |poly: &Poly| (poly.cells[1] - poly.cells[0] + 1).as_uvec2().element_product();
        let Some(index) = polys.max_by_key(|index| size(&self.tile.polys[*index as usize])) else { return };
        let [first, last] = self.tile.cells_of(&self.tile.polys[index as usize]);
        let Some((takeoff, column)) = self.takeoff(index, (first + last) / 2) else { return };
        let is_another =
            |floor: &&Floor| !self.survey.label(floor).contains(&on) && floor.height <= takeoff.floor.height;
        if let Some(floor) = self.survey.floors_of(&column).iter().find(is_another).copied() {
            let mut marks = Vec::new();
            self.survey.add_touched(takeoff.cell, [floor.height, takeoff.floor.height], &mut marks);
            self.offer(takeoff, Traversal::Fall, Touchdown { cell: takeoff.cell, floor, marks, depth: 0 });
        }
    }

    /// Offers each place that a flight can come down on. Gives whether there is a drop ahead.
    fn try_flight(&mut self, takeoff: Takeoff, flight: Flight) -> bool {
        let outcome = flight.simulate(self.survey, &self.tile.islands[self.island as usize].label);
        for touchdown in outcome.touchdowns {
            self.offer(takeoff, flight.traversal, touchdown);
        }
        outcome.is_over_a_drop
    }

    /// Keeps a hop, unless it leads nowhere new or a safer one leads there.
    fn offer(&mut self, takeoff: Takeoff, traversal: Traversal, touchdown: Touchdown) {
        let Touchdown { cell, floor, mut marks, depth } = touchdown;
        let label = self.survey.label(&floor).clone();
        // Nobody can fly through what they then land on.
        let is_landed_on = |mark: &Mark| matches!(mark.contact, Contact::Barred(end) if label.contains(&Mark { contact: Contact::On(end), ..*mark }));
        if marks.iter().chain(self.label().iter()).any(is_landed_on) {
            return;
        }
        marks.retain(|mark| !label.contains(mark) && !self.label().contains(mark));
        marks.sort_unstable();
        marks.dedup();
        let to = self.survey.point(cell, floor.height);
        let touches_anything = marks.iter().any(|mark| mark.contact == Contact::Inside);
        let target = match self.tile.poly_at(cell, to.y, floor.surface, &label) {
            Some(poly) if self.tile.polys[poly as usize].island == self.island && !touches_anything => return,
            Some(poly) => Target::Island(self.tile.polys[poly as usize].island),
            None => {
                Target::Elsewhere((cell.div_euclid(IVec2::splat(10))).extend(floor.height.round() as i32), floor.label)
            }
        };
        let Some(zone) = self.survey.zone_at(cell) else { return };
        let rise = (floor.height - takeoff.floor.height).max(0.0);
        let length = cell.as_vec2().distance(takeoff.cell.as_vec2());
        let risk = length + 10.0 * (f32::from(traversal.is_jump()) + rise) - 3.0 * depth.min(SAFE_DEPTH) as f32;
        let marks: Label = marks.into();
        let index = *self.best.entry((target, traversal == Traversal::Fall, marks.clone())).or_insert(self.hops.len());
        if self.hops.get(index).is_some_and(|(known, _)| *known <= risk) {
            return;
        }
        let from = self.survey.point(takeoff.cell, takeoff.floor.height);
        let hop = Hop {
            poly: takeoff.poly,
            traversal,
            from,
            to,
            landing: Landing { zone, label, surface: floor.surface },
            marks,
        };
        match self.hops.get_mut(index) {
            Some(known) => *known = (risk, hop),
            None => self.hops.push((risk, hop)),
        }
    }
}
