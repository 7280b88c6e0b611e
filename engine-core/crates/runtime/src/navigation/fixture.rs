//! The objects that bear on the navmesh and are no scenery: what moves, comes and goes, or notices the player.

use std::sync::Arc;

use engine_assets::LoadMode;
use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_level::scene::{Batch, Shape};
use engine_map::project::Collision;
use engine_map::{Object, ObjectId};
use glam::DAffine3;

use super::grid::CELL;
use crate::behaviours::{looks_of, vocabulary};
use crate::volume::Volume;
use crate::wiring::{Circuit, Part, REACH, Role, signals};

/// How far a way keeps from a hazard, for the rounding of cells.
const BERTH: f64 = 0.15;

/// Who a navmesh is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Player,
    /// They neither jump nor set anything off, so theirs has only what is solid.
    Patrols,
}

#[derive(Clone, PartialEq)]
pub struct Fixture {
    pub object: ObjectId,
    pub kind: FixtureKind,
    pub bounds: Bounds,
}

#[derive(Clone, PartialEq)]
pub enum FixtureKind {
    Solid {
        batch: Arc<Batch>,
        matrix: DAffine3,
        /// The end at which it is here, if it can be elsewhere or gone.
        end: Option<bool>,
        /// Whether it is here as play starts.
        is_initial: bool,
    },
    Sensor(Volume),
    Hazard(Volume),
    /// The box of something that can be used.
    Usable(Volume),
}

/// The fixtures that an object gives.
pub fn fixtures_of(circuit: &Circuit, object: &Object<'_>, purpose: Purpose) -> Vec<Fixture> {
    let is_pick_up =
        || vocabulary::stock_of(&circuit.level, object.type_name()).is_some_and(|own| own.name == "pick_up");
    if purpose == Purpose::Patrols && is_pick_up() {
        return Vec::new();
    }
    let Some(part) = circuit.part(object.id()) else { return Vec::new() };
    if matches!(part.role, Role::Patrol | Role::Absent) {
        return Vec::new();
    }
    let mut fixtures = Vec::new();
    if let (_, Some(shape)) = looks_of(&circuit.level, *object, LoadMode::Wait)
        && shape.collision != Collision::None
        && !matches!(part.role, Role::PickUp { .. })
    {
        fixtures.extend(solids(circuit, &part, shape));
    }
    if purpose == Purpose::Player {
        let mut add = |kind, bounds| fixtures.push(Fixture { object: part.id, kind, bounds });
        // A sensor that is thinner than a cell could lie between two.
        match part.sensor.map(|sensor| sensor.at_least(1.5 * CELL)) {
            Some(sensor) if part.role == Role::Hazard => {
                add(FixtureKind::Hazard(sensor.grown(BERTH)), sensor.bounds().grown(2.0 * BERTH))
            }
            Some(sensor) => add(FixtureKind::Sensor(sensor), sensor.bounds()),
            None => {}
        }
        if part.prompt.is_some() {
            add(FixtureKind::Usable(part.body), part.body.bounds().grown(REACH));
        }
    }
    fixtures
}

fn solids(circuit: &Circuit, part: &Part, shape: Shape) -> Vec<Fixture> {
    let can_go = part.initial.is_hidden
        || part.role == Role::Own
        || circuit.connections.has_input(part.id, &signals::OF_VISIBLE);
    let ends = match part.has_two_ends() {
        true => vec![Some(false), Some(true)],
        false => vec![can_go.then_some(false)],
    };
    let batch = Arc::new(Batch::single(shape, DAffine3::IDENTITY));
    let at_end = |end: Option<bool>| {
        let matrix = if part.has_two_ends() { part.pose_at_end(end == Some(true)) } else { part.home }.matrix();
        let is_initial = !part.initial.is_hidden && (!part.has_two_ends() || end == Some(part.initial.is_on));
        Fixture {
            object: part.id,
            bounds: batch.bounds.transformed(&matrix),
            kind: FixtureKind::Solid { batch: batch.clone(), matrix, end, is_initial },
        }
    };
    ends.into_iter().map(at_end).collect()
}
