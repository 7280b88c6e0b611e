//! How far dropped objects fall, and what comes down with them.

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_level::terrain::UnknownGround;
use engine_map::{Object, ObjectId};
use foldhash::{HashMap, HashSet};
use glam::{DVec3, Vec3Swizzles};

use super::bodies::Bodies;
use super::body::{Body, TOUCHING};
use crate::commands::rounding::tidy;
use crate::commands::survey::STANDING;

/// How far down a surface is looked for where there is no ground.
const DEEPEST: f64 = 1000.0;
/// An object under the ground may be in a cave if there is a hole within this distance.
const CAVE_DISTANCE: f64 = 200.0;

/// What a dropped object lands on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Onto {
    #[default]
    Ground,
    /// Whatever is first below it, which may be the ground.
    Surface,
}

/// The new height of each dropped object that moves, and of each that it carries, counted from its zone's centre.
pub fn falls<'a>(
    bodies: &Bodies<'a>,
    targets: &[Object<'a>],
    onto: Onto,
) -> Result<Vec<(Object<'a>, f64)>, UnknownGround> {
    let mut lowest_first = targets.to_vec();
    lowest_first.sort_by(|left, right| left.world_transform().pos.y.total_cmp(&right.world_transform().pos.y));
    let mut fall = Fall {
        bodies,
        onto,
        targets: targets.iter().map(Object::id).collect(),
        shifts: HashMap::default(),
        moved: Vec::new(),
    };
    for target in lowest_first {
        if fall.shifts.contains_key(&target.id()) {
            continue;
        }
        let Some(height) = fall.landing_height(target)? else { continue };
        let shift = height - target.transform().pos.y;
        if tidy(shift) != 0.0 {
            let load = fall.load_of(target);
            fall.shift(target, tidy(height));
            for rider in load {
                fall.shift(rider, rider.transform().pos.y + (tidy(height) - target.transform().pos.y));
            }
        }
    }
    Ok(fall.moved)
}

struct Fall<'b, 'a> {
    bodies: &'b Bodies<'a>,
    onto: Onto,
    targets: HashSet<ObjectId>,
    /// How far each object has moved so far, the members of groups included.
    shifts: HashMap<ObjectId, f64>,
    moved: Vec<(Object<'a>, f64)>,
}

impl<'a> Fall<'_, 'a> {
    fn shift(&mut self, object: Object<'a>, height: f64) {
        let shift = height - object.transform().pos.y;
        let descendants = self.bodies.survey.level.map.descendants_of(&object);
        self.shifts.extend(std::iter::once(object).chain(descendants).map(|moved| (moved.id(), shift)));
        self.moved.push((object, height));
    }

    fn landing_height(&self, target: Object<'a>) -> Result<Option<f64>, UnknownGround> {
        let pos = target.transform().pos;
        let ground = self.bodies.survey.height(target.zone(), pos)?;
        if self.onto == Onto::Ground {
            return Ok(ground);
        }
        if let Some(ground) = ground.filter(|ground| *ground >= pos.y) {
            // In a cave, the ground is the ceiling.
            let is_deep =
                ground - pos.y > STANDING && self.bodies.survey.has_hole_near(target.zone(), pos, CAVE_DISTANCE);
            let gap = if is_deep { self.gap_below(target, DEEPEST) } else { None };
            return Ok(Some(gap.map_or(ground, |gap| pos.y - gap)));
        }
        let to_ground = ground.map(|ground| pos.y - ground);
        let gap = self.gap_below(target, to_ground.unwrap_or(DEEPEST)).into_iter().chain(to_ground).reduce(f64::min);
        Ok(gap.map(|gap| pos.y - gap))
    }

    /// How far an object can fall before it meets another, if that is within `depth`.
    fn gap_below(&self, target: Object<'a>, depth: f64) -> Option<f64> {
        let origin = target.world_transform().pos;
        let own = self.bodies.of_unit(target);
        let own_ids: HashSet<_> = own.iter().map(|body| body.object.id()).collect();
        let bounds = self.bodies.bounds_of(target);
        let column = Bounds { min: bounds.min.with_y(origin.y - depth), max: bounds.max };
        let mut gaps = Vec::new();
        for below in self.bodies.near(target.zone(), column) {
            let shift = self.shifts.get(&below.object.id()).copied().unwrap_or(0.0);
            if own_ids.contains(&below.object.id()) || below.bounds.min.y + shift >= origin.y {
                continue;
            }
            // What has sunk a little into a surface comes back up onto it.
            let top_under =
                |point: DVec3| Some(below.height_from(point + DVec3::Y * (STANDING - shift), -1.0)? + shift);
            // A group's pivot is no part of it, and may be over a gap between its members.
            if !self.bodies.survey.level.is_group(&target) {
                gaps.extend(top_under(origin).map(|top| origin.y - top));
            }
            for point in own.iter().filter_map(|body| underside_over(body, &below)) {
                // An origin goes on a surface as it does on the ground, so roots do not prop a tree up.
                let point = point.with_y(point.y.max(origin.y));
                gaps.extend(top_under(point).map(|top| point.y - top).filter(|gap| *gap >= -TOUCHING));
            }
        }
        gaps.into_iter().reduce(f64::min)
    }

    /// What rests on an object or hangs from it, and has nothing else to hold it up.
    fn load_of(&self, target: Object<'a>) -> Vec<Object<'a>> {
        let bodies = self.bodies;
        let map = &bodies.survey.level.map;
        let around: Vec<_> = map.ancestors(&target).iter().map(Object::id).collect();
        // Within a group, the other members count one by one.
        let unit_of = |object: Object<'a>| {
            let outside = map.ancestors(&object).into_iter().take_while(|group| !around.contains(&group.id()));
            outside.last().unwrap_or(object)
        };
        let mut load = vec![target];
        let mut seen: HashSet<_> = [target.id()].into_iter().collect();
        let mut next = 0;
        while let Some(&carrier) = load.get(next) {
            next += 1;
            for neighbour in bodies.touching(carrier).into_iter().map(|body| unit_of(body.object)) {
                let drops_by_itself = self.onto == Onto::Ground && self.targets.contains(&neighbour.id());
                if !drops_by_itself
                    && !self.shifts.contains_key(&neighbour.id())
                    && bodies.is_above(neighbour, target)
                    && !bodies.stands(neighbour)
                    && seen.insert(neighbour.id())
                {
                    load.push(neighbour);
                }
            }
        }
        let is_held_by_another = |rider: &Object<'a>| {
            let mut others = bodies.touching(*rider).into_iter().map(|body| unit_of(body.object));
            others
                .any(|other| !seen.contains(&other.id()) && !self.targets.contains(&other.id()) && bodies.stands(other))
        };
        if load[1..].iter().any(is_held_by_another) { Vec::new() } else { load.split_off(1) }
    }
}

/// The point of a body's underside that is over the middle of the area which it shares with another.
fn underside_over(body: &Body<'_>, below: &Body<'_>) -> Option<DVec3> {
    let min = body.bounds.min.xz().max(below.bounds.min.xz());
    let max = body.bounds.max.xz().min(below.bounds.max.xz());
    // Walls that only meet end to end do not hold each other up.
    if (max - min).min_element() <= TOUCHING {
        return None;
    }
    let from = min.midpoint(max).extend(body.bounds.min.y - 1.0).xzy();
    Some(from.with_y(body.height_from(from, 1.0)?))
}
