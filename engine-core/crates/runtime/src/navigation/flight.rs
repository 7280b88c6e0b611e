//! Follows one jump, drop or slide over the columns of a survey, and finds where it can come down.
//!
//! The player steers freely in the air, so only a flight's height is fixed. One that goes ahead whenever it can, and
//! waits whenever it cannot, therefore passes over every place where any flight in that direction could come down.

use engine_map::ObjectId;
use glam::{IVec2, Vec2};

use super::column::{HEIGHT, STEP, Span};
use super::footing::Footing;
use super::grid::CELL;
use super::survey::{Column, Floor, SAFE_JUMP_HEIGHT, Survey};
use super::tile::Traversal;
use crate::stature::{MAX_FLOOR_DEPTH, STEP_HEIGHT_IN_THE_AIR, free_fall, takeoff_speed};
use crate::wiring::{Contact, Mark};

/// A flight is taken to be a little slower than a run, so that each is one that a player can make.
const SPEED: f64 = 11.0;
const SECONDS_A_CELL: f64 = CELL / SPEED;
/// The most cells that a flight crosses, which is 8 units, and that a slide does.
const LONGEST_FLIGHT: u32 = 40;
const LONGEST_SLIDE: u32 = 1000;
/// A landing is safer up to so many cells in from the edge.
pub const SAFE_DEPTH: u32 = 2;
const AIR_STEP: f32 = STEP_HEIGHT_IN_THE_AIR as f32;

#[derive(Clone, Copy)]
pub struct Flight {
    /// The cell and the height that it starts from.
    pub cell: IVec2,
    pub height: f32,
    pub traversal: Traversal,
    pub direction: Vec2,
    pub may_slide: bool,
}

/// A place where a flight can come down.
pub struct Touchdown {
    pub cell: IVec2,
    pub floor: Floor,
    /// What it has passed through on the way.
    pub marks: Vec<Mark>,
    /// How many cells in from the floor's edge it is.
    pub depth: u32,
}

#[derive(Default)]
pub struct Outcome {
    pub touchdowns: Vec<Touchdown>,
    pub is_over_a_drop: bool,
    has_met_fixture: bool,
}

/// A floor that a flight is over, and how many cells in from that floor's edge it is.
struct Run {
    floor: Floor,
    depth: u32,
}

struct Simulation<'s, 'a> {
    survey: &'s mut Survey<'a>,
    flight: Flight,
    /// The marks of the floor that it starts from.
    label: &'s [Mark],
    /// Whether it goes through fixtures, and so is only there while they are not.
    is_through_fixtures: bool,
    outcome: Outcome,
}

/// Whether a place depends on nothing that another does not.
pub fn is_as_open(label: &[Mark], other: &[Mark]) -> bool {
    label.iter().all(|mark| !mark.is_obstacle() || other.contains(mark))
}

impl Flight {
    /// Flies from a floor with some marks: among the fixtures, and if it meets any, through them too.
    pub fn simulate(self, survey: &mut Survey<'_>, label: &[Mark]) -> Outcome {
        let mut simulation =
            Simulation { survey, flight: self, label, is_through_fixtures: false, outcome: Outcome::default() };
        simulation.fly();
        if simulation.outcome.has_met_fixture {
            simulation.is_through_fixtures = true;
            simulation.fly();
        }
        simulation.outcome
    }
}

impl Simulation<'_, '_> {
    fn fly(&mut self) {
        let flight = self.flight;
        let start = flight.height;
        let mut speed = if flight.traversal.is_jump() { takeoff_speed(SAFE_JUMP_HEIGHT.into()) } else { 0.0 };
        let mut height = start;
        let mut place = flight.cell.as_dvec2() + 0.5;
        let mut here = self.survey.column(flight.cell);
        let mut marks = Vec::new();
        let mut crossed = 0;
        let mut runs = Vec::new();
        while crossed < LONGEST_FLIGHT {
            let mut next_height = height + free_fall(&mut speed, SECONDS_A_CELL) as f32;
            if next_height > height && self.has_ceiling(&here, height, next_height) {
                next_height = height;
                speed = 0.0;
            } else if next_height < height && crossed > 0 && self.comes_down(&here, height, next_height) {
                break;
            }
            height = next_height;
            if flight.traversal == Traversal::Vault && speed > 0.0 && height < start + Traversal::VAULT_HEIGHT as f32 {
                continue;
            }

            let cell = (place + flight.direction.as_dvec2()).floor().as_ivec2();
            let next = self.survey.column(cell);
            let is_in_cave = here.footing == Footing::Hole || height < here.ground - STEP;
            self.outcome.has_met_fixture |= self.survey.spans_of(&next).iter().any(|span| span.owner.is_some());
            if !self.is_free(&next, height, is_in_cave) {
                // While it still rises, it may yet get over.
                if speed > 0.0 && (crossed > 0 || self.is_free(&next, start + SAFE_JUMP_HEIGHT, is_in_cave)) {
                    continue;
                }
                break;
            }
            place += flight.direction.as_dvec2();
            crossed += 1;
            here = next;
            self.add_barriers(&here, height + AIR_STEP, height, &mut marks);
            self.survey.add_touched(cell, [height; 2], &mut marks);

            let landed = self.land(cell, &here, height, &marks, &mut runs);
            let is_as_good =
                |floor: &Floor| floor.height >= start - STEP && is_as_open(self.survey.label(floor), self.label);
            let has_footing = landed.as_ref().is_some_and(is_as_good);
            self.outcome.is_over_a_drop |= self.is_a_drop(&here, start, landed);
            if landed.is_none() && here.footing == Footing::Steep && here.ground < start && flight.may_slide {
                self.slide(cell, marks.clone());
                break;
            }
            // From a floor that is no lower, whatever lies further on can be reached by a hop of its own.
            if has_footing && runs.last().is_some_and(|run| run.depth >= SAFE_DEPTH) {
                break;
            }
        }
    }

    fn is_a_drop(&self, column: &Column, start: f32, landed: Option<Floor>) -> bool {
        match landed {
            Some(floor) => floor.height < start - STEP || !is_as_open(self.survey.label(&floor), self.label),
            None => column.footing == Footing::Hole || column.ground < start - STEP,
        }
    }

    /// Whether a span stops a flight. What it started on always does.
    fn is_solid(&self, span: &Span) -> bool {
        span.owner.is_none_or(|(object, end)| {
            let is_underfoot = self.label.contains(&Mark { object, contact: Contact::On(end) });
            // A fixture that must be away for the takeoff is not there to be met.
            is_underfoot || (!self.is_through_fixtures && !self.is_known_absent(object, end))
        })
    }

    fn is_known_absent(&self, object: ObjectId, end: bool) -> bool {
        [Contact::Barred(end), Contact::On(!end)]
            .into_iter()
            .any(|contact| self.label.contains(&Mark { object, contact }))
    }

    fn has_ceiling(&self, column: &Column, height: f32, next_height: f32) -> bool {
        let is_hit = |low: f32| low > height + STEP && low < next_height + HEIGHT;
        (column.footing != Footing::Hole && is_hit(column.ground))
            || self.survey.spans_of(column).iter().any(|span| is_hit(span.low) && self.is_solid(span))
    }

    /// Whether a fall between two heights ends on something.
    fn comes_down(&self, column: &Column, height: f32, next_height: f32) -> bool {
        let is_passed = |level: f32| next_height <= level && level <= height + AIR_STEP;
        let is_always_there =
            |floor: &Floor| !self.survey.label(floor).iter().any(|mark| matches!(mark.contact, Contact::On(_)));
        (column.footing != Footing::Hole && is_passed(column.ground))
            || self.survey.floors_of(column).iter().any(|floor| is_passed(floor.height) && is_always_there(floor))
            || self.is_in_something(column, next_height)
    }

    fn is_in_something(&self, column: &Column, height: f32) -> bool {
        let spans = self.survey.spans_of(column);
        spans.iter().any(|span| span.overlaps(height + AIR_STEP, height + HEIGHT) && self.is_solid(span))
    }

    /// Whether a body in the air can go into a column.
    fn is_free(&self, column: &Column, height: f32, is_in_cave: bool) -> bool {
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
        is_clear_of_ground && !self.is_in_something(column, height)
    }

    /// Adds the fixtures that must be away for a body to pass from one height up to where its feet are at another.
    fn add_barriers(&self, column: &Column, low: f32, feet: f32, marks: &mut Vec<Mark>) {
        let met = self.survey.spans_of(column).iter().filter(|span| span.overlaps(low, feet + HEIGHT));
        marks.extend(met.filter_map(Span::barrier));
    }

    /// Notes each floor that one who stops over a cell may come down on, and gives the lowest. `runs` has those of
    /// the cell before, and gets those of this one.
    fn land(
        &mut self,
        cell: IVec2,
        column: &Column,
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
                self.outcome.touchdowns.push(Touchdown { cell, floor, marks, depth });
            }
        }
        runs.last().map(|run| run.floor)
    }

    /// Goes down ground that is too steep to stand on, as far as the first floor.
    fn slide(&mut self, mut cell: IVec2, mut marks: Vec<Mark>) {
        let mut place = cell.as_dvec2() + 0.5;
        let mut height = self.survey.column(cell).ground;
        for _ in 0..LONGEST_SLIDE {
            let Some(downhill) = self.survey.downhill(cell) else { return };
            place += downhill.as_dvec2();
            cell = place.floor().as_ivec2();
            let column = self.survey.column(cell);
            let feet = height.max(column.ground) + STEP - AIR_STEP;
            if !self.is_free(&column, feet, false) || self.land(cell, &column, feet, &marks, &mut Vec::new()).is_some()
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
}
