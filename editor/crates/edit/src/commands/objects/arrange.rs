//! Moves, turns and scales objects that are in the map.

use std::collections::BTreeMap;

use engine_level::prelude::*;
use engine_map::{Change, EditError, Locator, Map, Object, ObjectId, ZoneId};
use glam::Vec3Swizzles;

use super::set::warn_of_ineffective_transforms;
use super::targets::{FEW_OBJECTS, activity, describe, existing};
use crate::commands::edit::{Edit, Planner};
use crate::commands::motion::Motion;

/// Applies a motion, such as a drag, to objects. Each joins the zone that it ends over.
pub struct Arrange<'a> {
    pub targets: &'a [ObjectId],
    pub motion: Motion,
}

impl Edit for Arrange<'_> {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        let mut objects = existing(map, self.targets)?;
        // A terrain moves with its objects, and turns or scales only alone. The other motions are not for it.
        let includes_terrains = match self.motion {
            Motion::Move { .. } | Motion::Nudge(_) => true,
            Motion::Turn { .. } | Motion::Scale { .. } => objects.len() == 1,
            Motion::Slide(_)
            | Motion::DropToGround
            | Motion::AlignToSlope
            | Motion::Align { .. }
            | Motion::Distribute { .. } => false,
        };
        objects.retain(|object| includes_terrains || !object.is_terrain());
        self.arrange(planner, &objects)?;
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
            Motion::Move { .. } | Motion::Nudge(_) | Motion::Slide(_) => format!("Move {objects}"),
            Motion::Turn { .. } => format!("Rotate {objects}"),
            Motion::Scale { .. } => format!("Scale {objects}"),
            Motion::DropToGround => format!("Drop {objects} to the ground"),
            Motion::AlignToSlope => format!("Align {objects} to the slope"),
            Motion::Align { .. } => format!("Align {objects}"),
            Motion::Distribute { .. } => format!("Distribute {objects}"),
        }
    }
}

/// Refuses to change a damaged vector. A drag counts from the old value, so it would overwrite the text with a guess.
fn refuse_damaged(map: &Map, object: &Object<'_>, change: &Change) -> Result<(), EditError> {
    for (name, numbers) in change.vectors() {
        if numbers != [None; 3] && object.has_damaged(name) {
            let line = Locator::new(map).place(&object.text_span(Some(name))).map_or(0, |place| place.line);
            let type_name = object.type_name();
            return Err(EditError::new(format!(
                "{name} of this {type_name} is damaged on line {line}: set its numbers first"
            )));
        }
    }
    Ok(())
}
