//! Moves, turns and scales objects that are in the map.

use std::collections::BTreeMap;

use engine_assets::LoadMode;
use engine_level::prelude::*;
use engine_map::{Change, EditError, Object, ObjectId, ZoneId};
use glam::Vec3Swizzles;

use super::set::warn_of_ineffective_transforms;
use super::targets::{FEW_OBJECTS, activity, describe, existing};
use crate::commands::edit::{Edit, Planner};
use crate::commands::motion::Motion;
use crate::commands::relations::placing::refuse_damaged;
use crate::commands::support::{Bodies, Onto, falls};

/// Applies a motion, such as a drag, to objects. Each joins the zone that it ends over.
pub struct Arrange<'a> {
    pub targets: &'a [ObjectId],
    pub motion: Motion,
}

impl Edit for Arrange<'_> {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        // Members are carried along with their group when the edit is settled.
        let mut objects = map.outermost_among(existing(map, self.targets)?);
        // A terrain moves with its objects, and turns or scales only alone. The other motions are not for it.
        let includes_terrains = match self.motion {
            Motion::Move { .. } | Motion::Nudge(_) => true,
            Motion::Turn { .. } | Motion::Scale { .. } => objects.len() == 1,
            Motion::Slide(_)
            | Motion::DropToGround
            | Motion::DropToSurface
            | Motion::Mirror { .. }
            | Motion::Seat { .. }
            | Motion::AlignToSlope
            | Motion::Align { .. }
            | Motion::Distribute { .. } => false,
        };
        objects.retain(|object| includes_terrains || !object.is_terrain());
        match self.motion {
            Motion::DropToGround => drop_onto(planner, &objects, Onto::Ground)?,
            Motion::DropToSurface => drop_onto(planner, &objects, Onto::Surface)?,
            Motion::Move { .. }
            | Motion::Nudge(_)
            | Motion::Slide(_)
            | Motion::Turn { .. }
            | Motion::Scale { .. }
            | Motion::Mirror { .. }
            | Motion::Seat { .. }
            | Motion::AlignToSlope
            | Motion::Align { .. }
            | Motion::Distribute { .. } => self.arrange(planner, &objects)?,
        }
        planner.warn_of_unknown_sizes();
        warn_of_ineffective_transforms(planner);
        Ok(self.label(&describe(map, self.targets)))
    }

    fn is_slight(&self) -> bool {
        self.targets.len() <= FEW_OBJECTS
    }

    fn activity(&self) -> String {
        activity("Moving", self.targets.len())
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.targets.to_vec()
    }
}

impl Arrange<'_> {
    fn arrange<'a>(&self, planner: &mut Planner<'a>, objects: &[Object<'a>]) -> Result<(), EditError> {
        let survey = &planner.survey;
        let moved: Vec<_> = objects.iter().zip(self.motion.transforms(survey, objects)?).collect();
        let mut changes = Vec::with_capacity(objects.len());
        let mut arrivals: BTreeMap<ZoneId, Vec<ObjectId>> = BTreeMap::new();
        for in_zone in moved.chunk_by(|(left, _), (right, _)| left.zone().id() == right.zone().id()) {
            let terrain = in_zone.iter().find(|(object, _)| object.is_terrain());
            let terrain_shift = terrain.map(|(terrain, new)| new.pos - terrain.transform().pos);
            for &(object, mut new) in in_zone {
                let old = object.transform();
                // Objects go along with their terrain, so moving it must not move them twice.
                if let Some(shift) = terrain_shift
                    && !object.is_terrain()
                {
                    new.pos -= shift;
                }
                let change = Change::between(old, new);
                refuse_damaged(&survey.level.map, object, &change)?;
                changes.push((object.id(), change));
                if terrain_shift.is_none() && new.pos.xz() != old.pos.xz() {
                    let own = object.zone();
                    let zone = survey.zone_for(own, (own.centre() + new.pos).xz());
                    if zone.id() != own.id() {
                        arrivals.entry(zone.id()).or_default().push(object.id());
                    }
                }
            }
        }
        planner.draft.change(changes)?;
        planner.draft.move_to_zones(&arrivals)
    }

    fn label(&self, objects: &str) -> String {
        match self.motion {
            Motion::Move { .. } | Motion::Nudge(_) | Motion::Slide(_) | Motion::Seat { .. } => {
                format!("Move {objects}")
            }
            Motion::Turn { .. } => format!("Rotate {objects}"),
            Motion::Scale { .. } => format!("Scale {objects}"),
            Motion::DropToGround => format!("Drop {objects} to the ground"),
            Motion::DropToSurface => format!("Drop {objects}"),
            Motion::Mirror { .. } => format!("Mirror {objects}"),
            Motion::AlignToSlope => format!("Align {objects} to the slope"),
            Motion::Align { .. } => format!("Align {objects}"),
            Motion::Distribute { .. } => format!("Distribute {objects}"),
        }
    }
}

fn drop_onto<'a>(planner: &mut Planner<'a>, objects: &[Object<'a>], onto: Onto) -> Result<(), EditError> {
    let level = planner.level;
    let mut changes = Vec::new();
    for (object, height) in falls(&Bodies::new(level, LoadMode::Wait), objects, onto)? {
        let change = Change { pos: [None, Some(height), None], ..Change::default() };
        refuse_damaged(&level.map, &object, &change)?;
        changes.push((object.id(), change));
    }
    planner.draft.change(changes)
}
