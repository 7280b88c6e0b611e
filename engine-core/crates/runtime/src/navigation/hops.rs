//! Finds the jumps, drops and slides that start on the rim of an island.
//!
//! The player steers freely in the air, so only a flight's height is fixed. One that goes ahead whenever it can, and
//! waits whenever it cannot, therefore passes over every place where any flight in that direction could come down.

use std::f32::consts::FRAC_PI_8;
use std::ops::Range;

use engine_base::space::Side;
use engine_map::ObjectId;
use foldhash::HashMap;
use glam::{IVec2, IVec3, Vec2};

use super::column::{HEIGHT, STEP, Span};
use super::footing::Footing;
use super::grid::{CELL, cells_in};
use super::polygons::joins;
use super::survey::{Column, Floor, JUMP_HEIGHT, Survey};
use super::tile::{Hop, Hops, Label, Landing, Motion, Poly, Surface, Tile, axis_along, cells_along};
use crate::stature::{GRAVITY, MAX_FLOOR_DEPTH, STEP_HEIGHT_IN_THE_AIR};
use crate::wiring::{Contact, Mark};

/// A flight is taken to be a little slower than a run, so that each is one that a player can make.
const SPEED: f32 = 11.0;
/// The most cells that a flight crosses, which is 8 units, and that a slide does.
const LONGEST_FLIGHT: u32 = 40;
const LONGEST_SLIDE: u32 = 1000;
/// A landing is safer up to so many cells in from the edge.
const SAFE_DEPTH: u32 = 2;
/// Flights to the sides are tried from one cell in so many, and slides from one in so many.
const FAN_SPACING: i32 = 3;
const SLIDE_SPACING: i32 = 10;
const AIR_STEP: f32 = STEP_HEIGHT_IN_THE_AIR as f32;

/// Where a hop starts.
#[derive(Clone, Copy)]
struct Takeoff {
    poly: u32,
    cell: IVec2,
    floor: Floor,
}

#[derive(Clone, Copy)]
struct Flight {
    takeoff: Takeoff,
    motion: Motion,
    direction: Vec2,
    /// Whether it goes through fixtures, and so is only there while they are not.
    is_through_fixtures: bool,
    may_slide: bool,
}

/// A floor that a flight is over, and how many cells in from that floor's edge it is.
struct Run {
    floor: Floor,
    depth: u32,
}

/// What a flight has shown about its surroundings.
#[derive(Default)]
struct Findings {
    has_met_fixture: bool,
    is_over_a_drop: bool,
}

/// Hops that end on one island of the tile, or at about one place outside it, are as good as each other.
#[derive(PartialEq, Eq, Hash)]
enum Destination {
    Island(u32),
    Elsewhere(IVec3, u32),
}

struct Finder<'s, 'a> {
    survey: &'s mut Survey<'a>,
    tile: &'s Tile,
    island: u32,
    /// The best so far for each destination and each set of marks, by its index in `hops`.
    best: HashMap<(Destination, bool, Label), usize>,
    hops: Vec<(f32, Hop)>,
}

pub fn find(survey: &mut Survey<'_>, tile: &Tile, island: u32) -> Hops {
    let polys = tile.islands[island as usize].polys.clone();
    let is_plain = survey.is_plain(tile.key);
    let mut finder = Finder { survey, tile, island, best: HashMap::default(), hops: Vec::new() };
    for index in polys.clone().filter(|_| !is_plain) {
        finder.try_rim(index, polys.len() <= 4);
    }
    finder.try_falling(polys);
    Hops { all: finder.hops.into_iter().map(|(_, hop)| hop).collect(), area: survey.area_seen(tile.key) }
}

/// Whether a place depends on nothing that another does not.
fn is_as_open(label: &[Mark], other: &[Mark]) -> bool {
    label.iter().all(|mark| !mark.is_obstacle() || other.contains(mark))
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
                    joins((&takeoff.floor, &column), (next, &beyond))
                        && is_as_open(self.survey.label(next), self.label())
                };
                if beyond.footing == Footing::Void || self.survey.floors_of(&beyond).iter().any(goes_on) {
                    continue;
                }
                let along = cell[axis_along(side)];
                let direction = side.outward().as_vec2();
                let may_slide = is_small || along % SLIDE_SPACING == 0;
                let straight =
                    Flight { takeoff, motion: Motion::Drop, direction, is_through_fixtures: false, may_slide };
                let jump = Flight { motion: Motion::Jump, may_slide: false, ..straight };
                let is_deadly =
                    |next: &Floor| self.survey.label(next).iter().any(|mark| mark.contact == Contact::Deadly);
                if self.survey.floors_of(&beyond).iter().any(is_deadly) {
                    self.fly_both_ways(Flight { motion: Motion::Vault, ..jump });
                }
                self.fly_both_ways(straight);
                if self.fly_both_ways(jump) && (is_small || along % FAN_SPACING == 0) {
                    for turn in [-3.0, -2.0, -1.0, 1.0, 2.0, 3.0] {
                        self.fly_both_ways(Flight {
                            direction: Vec2::from_angle(turn * FRAC_PI_8).rotate(direction),
                            ..jump
                        });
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
            self.offer(takeoff, Motion::Fall, (takeoff.cell, floor), marks, 0);
        }
    }

    /// Flies among the fixtures, and if it meets any, through them too. Gives whether there is a drop ahead.
    fn fly_both_ways(&mut self, flight: Flight) -> bool {
        let among = self.fly(flight);
        among.is_over_a_drop
            | (among.has_met_fixture && self.fly(Flight { is_through_fixtures: true, ..flight }).is_over_a_drop)
    }

    fn fly(&mut self, mut flight: Flight) -> Findings {
        const SECONDS_A_CELL: f32 = CELL as f32 / SPEED;
        let gravity = GRAVITY as f32;
        let start = flight.takeoff.floor.height;
        let mut findings = Findings::default();
        let mut speed = if flight.motion.is_jump() { (2.0 * gravity * JUMP_HEIGHT).sqrt() } else { 0.0 };
        let mut height = start;
        let mut place = flight.takeoff.cell.as_dvec2() + 0.5;
        let mut here = self.survey.column(flight.takeoff.cell);
        let mut marks = Vec::new();
        let mut crossed = 0;
        let mut runs = Vec::new();
        while crossed < LONGEST_FLIGHT {
            let mut next_height = height + (speed - gravity * SECONDS_A_CELL / 2.0) * SECONDS_A_CELL;
            speed -= gravity * SECONDS_A_CELL;
            if next_height > height && self.has_ceiling(&here, height, next_height, &flight) {
                (next_height, speed) = (height, 0.0);
            } else if next_height < height && crossed > 0 && self.comes_down(&here, height, next_height, &flight) {
                break;
            }
            height = next_height;
            if flight.motion == Motion::Vault && speed > 0.0 && height < start + Motion::VAULT_HEIGHT as f32 {
                continue;
            }

            let cell = (place + flight.direction.as_dvec2()).floor().as_ivec2();
            let next = self.survey.column(cell);
            let is_in_cave = here.footing == Footing::Hole || height < here.ground - STEP;
            findings.has_met_fixture |= self.survey.spans_of(&next).iter().any(|span| span.owner.is_some());
            if !self.is_free(&next, height, is_in_cave, &flight) {
                // While it still rises, it may yet get over.
                if speed > 0.0 && (crossed > 0 || self.is_free(&next, start + JUMP_HEIGHT, is_in_cave, &flight)) {
                    continue;
                }
                break;
            }
            place += flight.direction.as_dvec2();
            crossed += 1;
            here = next;
            self.add_barriers(&here, height + AIR_STEP, height, &mut marks);
            self.survey.add_touched(cell, [height; 2], &mut marks);

            let landed = self.land(&flight, (cell, &here), height, &marks, &mut runs);
            let is_as_good =
                |floor: &Floor| floor.height >= start - STEP && is_as_open(self.survey.label(floor), self.label());
            let has_footing = landed.as_ref().is_some_and(is_as_good);
            findings.is_over_a_drop |= self.is_a_drop(&here, start, landed);
            if landed.is_none()
                && here.footing == Footing::Steep
                && here.ground < start
                && std::mem::take(&mut flight.may_slide)
            {
                self.slide(flight, cell, marks.clone());
                break;
            }
            // From a floor that is no lower, whatever lies further on can be reached by a hop of its own.
            if has_footing && runs.last().is_some_and(|run| run.depth >= SAFE_DEPTH) {
                break;
            }
        }
        findings
    }

    fn is_a_drop(&self, column: &Column, start: f32, landed: Option<Floor>) -> bool {
        match landed {
            Some(floor) => floor.height < start - STEP || !is_as_open(self.survey.label(&floor), self.label()),
            None => column.footing == Footing::Hole || column.ground < start - STEP,
        }
    }

    /// Whether a span stops a flight. What it started on always does.
    fn is_solid(&self, span: &Span, flight: &Flight) -> bool {
        span.owner.is_none_or(|(object, end)| {
            let is_underfoot = self.label().contains(&Mark { object, contact: Contact::On(end) });
            // A fixture that must be away for the takeoff is not there to be met.
            is_underfoot || (!flight.is_through_fixtures && !self.is_known_absent(object, end))
        })
    }

    fn is_known_absent(&self, object: ObjectId, end: bool) -> bool {
        [Contact::Barred(end), Contact::On(!end)]
            .into_iter()
            .any(|contact| self.label().contains(&Mark { object, contact }))
    }

    fn has_ceiling(&self, column: &Column, height: f32, next_height: f32, flight: &Flight) -> bool {
        let is_hit = |low: f32| low > height + STEP && low < next_height + HEIGHT;
        (column.footing != Footing::Hole && is_hit(column.ground))
            || self.survey.spans_of(column).iter().any(|span| is_hit(span.low) && self.is_solid(span, flight))
    }

    /// Whether a fall between two heights ends on something.
    fn comes_down(&self, column: &Column, height: f32, next_height: f32, flight: &Flight) -> bool {
        let is_passed = |level: f32| next_height <= level && level <= height + AIR_STEP;
        let is_always_there =
            |floor: &Floor| !self.survey.label(floor).iter().any(|mark| matches!(mark.contact, Contact::On(_)));
        (column.footing != Footing::Hole && is_passed(column.ground))
            || self.survey.floors_of(column).iter().any(|floor| is_passed(floor.height) && is_always_there(floor))
            || self.is_in_something(column, next_height, flight)
    }

    fn is_in_something(&self, column: &Column, height: f32, flight: &Flight) -> bool {
        let spans = self.survey.spans_of(column);
        spans.iter().any(|span| span.overlaps(height + AIR_STEP, height + HEIGHT) && self.is_solid(span, flight))
    }

    /// Whether a body in the air can go into a column.
    fn is_free(&self, column: &Column, height: f32, is_in_cave: bool, flight: &Flight) -> bool {
        let is_under_feet =
            |floor: &Floor| (height - MAX_FLOOR_DEPTH as f32..=height + AIR_STEP).contains(&floor.height);
        let is_clear_of_ground = match column.footing {
            Footing::Void => false,
            Footing::Hole => true,
            _ if is_in_cave && height + HEIGHT <= column.ground => true,
            // Limits reach up for ever, except over an object.
            Footing::Blocked => self.survey.floors_of(column).iter().any(is_under_feet),
            Footing::Steep => height >= column.ground,
            Footing::Firm => height + AIR_STEP >= column.ground,
        };
        is_clear_of_ground && !self.is_in_something(column, height, flight)
    }

    /// Adds the fixtures that must be away for a body to pass from one height up to where its feet are at another.
    fn add_barriers(&self, column: &Column, low: f32, feet: f32, marks: &mut Vec<Mark>) {
        let met = self.survey.spans_of(column).iter().filter(|span| span.overlaps(low, feet + HEIGHT));
        marks.extend(met.filter_map(Span::barrier));
    }

    /// Offers each floor that one who stops over a cell may come down on, and gives the lowest. `runs` has those of
    /// the cell before, and gets those of this one.
    fn land(
        &mut self,
        flight: &Flight,
        (cell, column): (IVec2, &Column),
        height: f32,
        marks: &[Mark],
        runs: &mut Vec<Run>,
    ) -> Option<Floor> {
        let before = std::mem::take(runs);
        for index in column.floors.clone() {
            let floor = self.survey.floors[index as usize];
            if floor.height > height + AIR_STEP {
                continue;
            }
            let is_under_ground =
                column.footing != Footing::Hole && (floor.height + STEP..height + AIR_STEP).contains(&column.ground);
            let spans = self.survey.spans_of(column);
            if is_under_ground
                || spans.iter().any(|span| span.owner.is_none() && span.overlaps(floor.height + STEP, height + HEIGHT))
            {
                break;
            }
            let goes_on =
                |run: &&Run| run.floor.label == floor.label && (run.floor.height - floor.height).abs() <= STEP;
            let depth = before.iter().find(goes_on).map_or(0, |run| run.depth + 1);
            runs.push(Run { floor, depth });
            // Further on, the same floor is only reached by a longer way, unless the flight touches something new.
            if depth <= SAFE_DEPTH || !marks.is_empty() {
                let mut marks = marks.to_vec();
                self.add_barriers(column, floor.height + STEP, height, &mut marks);
                self.survey.add_touched(cell, [floor.height, height], &mut marks);
                self.offer(flight.takeoff, flight.motion, (cell, floor), marks, depth);
            }
        }
        runs.last().map(|run| run.floor)
    }

    /// Goes down ground that is too steep to stand on, as far as the first floor.
    fn slide(&mut self, flight: Flight, mut cell: IVec2, mut marks: Vec<Mark>) {
        let mut place = cell.as_dvec2() + 0.5;
        let mut height = self.survey.column(cell).ground;
        for _ in 0..LONGEST_SLIDE {
            let Some(downhill) = self.survey.downhill(cell) else { return };
            place += downhill.as_dvec2();
            cell = place.floor().as_ivec2();
            let column = self.survey.column(cell);
            let feet = height.max(column.ground) + STEP - AIR_STEP;
            if !self.is_free(&column, feet, false, &flight)
                || self.land(&flight, (cell, &column), feet, &marks, &mut Vec::new()).is_some()
            {
                return;
            }
            if column.footing == Footing::Hole {
                return;
            }
            height = column.ground;
            self.survey.add_touched(cell, [height; 2], &mut marks);
        }
    }

    /// Keeps a hop, unless it leads nowhere new or a safer one leads there.
    fn offer(
        &mut self,
        takeoff: Takeoff,
        motion: Motion,
        (cell, floor): (IVec2, Floor),
        mut marks: Vec<Mark>,
        depth: u32,
    ) {
        let label = self.survey.label(&floor).clone();
        // Nobody can fly through what they then land on.
        let is_landed_on = |mark: &Mark| match mark.contact {
            Contact::Barred(end) => label.contains(&Mark { contact: Contact::On(end), ..*mark }),
            _ => false,
        };
        if marks.iter().chain(self.label().iter()).any(is_landed_on) {
            return;
        }
        marks.retain(|mark| !label.contains(mark) && !self.label().contains(mark));
        marks.sort_unstable();
        marks.dedup();
        let to = self.survey.point(cell, floor.height);
        let touches_anything = marks.iter().any(|mark| mark.contact == Contact::Inside);
        let destination = match self.tile.poly_at(cell, to.y, floor.surface, &label) {
            Some(poly) if self.tile.polys[poly as usize].island == self.island && !touches_anything => return,
            Some(poly) => Destination::Island(self.tile.polys[poly as usize].island),
            None => Destination::Elsewhere(
                (cell.div_euclid(IVec2::splat(10))).extend(floor.height.round() as i32),
                floor.label,
            ),
        };
        let Some(zone) = self.survey.zone_at(cell) else { return };
        let rise = (floor.height - takeoff.floor.height).max(0.0);
        let length = cell.as_vec2().distance(takeoff.cell.as_vec2());
        let risk = length + 10.0 * (f32::from(motion.is_jump()) + rise) - 3.0 * depth.min(SAFE_DEPTH) as f32;
        let marks: Label = marks.into();
        let index = *self.best.entry((destination, motion == Motion::Fall, marks.clone())).or_insert(self.hops.len());
        if self.hops.get(index).is_some_and(|(known, _)| *known <= risk) {
            return;
        }
        let from = self.survey.point(takeoff.cell, takeoff.floor.height);
        let hop = Hop {
            poly: takeoff.poly,
            motion,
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
