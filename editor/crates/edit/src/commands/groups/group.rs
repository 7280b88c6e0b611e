//! Puts objects into a new group.

use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::relation::{GROUP, LAYER, NAME, PARENT, UID};
use engine_map::{Change, EditError, MAX_DEPTH, Map, Name, Object, ObjectId, Uid};
use glam::{DVec3, Vec3Swizzles};

use crate::commands::edit::{Edit, Planner};
use crate::commands::middle::middle_of;
use crate::commands::objects::targets::{FEW_OBJECTS, activity, describe, existing, without_terrains};
use crate::commands::refusal::require;
use crate::commands::relations::references::{of_properties, single};
use crate::commands::rounding::tidy;
use crate::commands::survey::{STANDING, Survey};

/// Groups objects. The group is in whatever holds them all, and is listed last in the zone under its pivot.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub targets: Vec<ObjectId>,
    pub uid: Option<Uid>,
    pub name: Option<String>,
}

impl Edit for Group {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let map = &level.map;
        require_built_in(level)?;
        let members = map.outermost_among(without_terrains(existing(map, &self.targets)?, "grouped")?);
        let around = groups_around_all(map, &members);
        require_room(map, &members, around.len() + 1)?;
        let uid = planner.ids.wanted_or_fresh(self.uid.as_ref())?;
        let pivot = pivot_for(&planner.survey, &members, around.is_empty());
        let zone = planner.survey.zone_for(members[0].zone(), pivot.xz());
        let layer = members[0].layer().filter(|first| members.iter().all(|member| member.layer() == Some(first)));
        let properties = vec![
            single(UID, Some(&uid)),
            single(NAME, self.name.as_ref()),
            single(PARENT, around.first().and_then(|parent| parent.uid())),
            single(LAYER, layer),
        ];
        let values = Change { properties, ..Change::to(Transform::at((pivot - zone.centre()).map(tidy))) };
        let join = of_properties(vec![single(PARENT, Some(&uid))]);
        planner.draft.change(members.iter().map(|member| (member.id(), join.clone())))?;
        planner.outcome.added = planner.draft.add(zone.id(), &[(Name::new(GROUP), values)])?;
        Ok(format!("Group {}", describe(map, &self.targets)))
    }

    fn is_slight(&self) -> bool {
        self.targets.len() <= FEW_OBJECTS
    }

    fn activity(&self) -> String {
        activity("Grouping", self.targets.len())
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.targets.clone()
    }
}

/// Refuses a level in which `group` is a type with a model.
pub fn require_built_in(level: &Level) -> Result<(), EditError> {
    require(
        level.map.is_built_in(&level.project, &Name::new(GROUP)),
        "here `group` is a type with a model, so there can be no groups until that type is renamed",
    )
}

/// Refuses to put objects so many groups deep that they, or what is in them, would be past the limit.
pub fn require_room(map: &Map, objects: &[Object<'_>], depth: usize) -> Result<(), EditError> {
    let mut level: Vec<_> = objects.to_vec();
    for _ in depth..MAX_DEPTH {
        level = level.iter().flat_map(|object| map.members_of(object)).collect();
        if level.is_empty() {
            return Ok(());
        }
    }
    Err(EditError::new(format!("groups can be nested up to {MAX_DEPTH} deep")))
}

/// The groups that all of some objects are in, the innermost first.
fn groups_around_all<'a>(map: &'a Map, objects: &[Object<'_>]) -> Vec<Object<'a>> {
    let mut shared = map.ancestors(&objects[0]);
    for object in objects {
        if shared.is_empty() {
            break;
        }
        let own = map.ancestors(object);
        shared.retain(|group| own.iter().any(|other| other.id() == group.id()));
    }
    shared
}

/// The middle of some objects, level with the lowest. If they stand on the ground, so does their pivot.
fn pivot_for<'a>(survey: &Survey<'a>, members: &[Object<'a>], is_outermost: bool) -> DVec3 {
    let lowest = members.iter().map(|member| member.world_transform().pos.y).fold(f64::MAX, f64::min);
    let pivot = middle_of(members).with_y(lowest);
    // A group on unknown ground is still a group, so that only decides nothing here.
    if is_outermost
        && let Ok(Some(ground)) = survey.height_in_world(members[0].zone(), pivot.xz())
        && (ground - lowest).abs() > STANDING / 2.0
        && members.iter().any(|member| survey.is_standing(member).unwrap_or(false))
    {
        return pivot.with_y(ground);
    }
    pivot
}
