//! Places instances of a prefab.

use std::collections::BTreeMap;

use engine_base::space::Transform;
use engine_level::prelude::*;
use engine_map::syntax::relation::{GROUP, PREFAB, UID};
use engine_map::{Change, EditError, Name, ObjectId, Uid, ZoneId};

use super::follow::update_instances;
use crate::commands::edit::{Edit, Planner};
use crate::commands::groups::require_built_in;
use crate::commands::prefab_links::{Template, Templates};
use crate::commands::refusal::{existing_zone, require};
use crate::commands::relations::origin_property;
use crate::commands::relations::references::single;

/// More new objects than this in one edit are a slip.
const MOST_OBJECTS: usize = 2_000_000;

/// Places instances of a linked prefab by their pivots.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacePrefab {
    pub name: Name,
    /// The zone that the transforms count from.
    pub zone: ZoneId,
    /// The scale of each is a factor of the prefab's own.
    pub transforms: Vec<Transform>,
    /// The id of the first.
    pub uid: Option<Uid>,
}

impl Edit for PlacePrefab {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let templates = Templates::of(planner.level);
        let template = templates.get(&self.name)?;
        let places: Vec<_> = self.transforms.iter().map(|transform| (self.zone, *transform)).collect();
        planner.outcome.added = add_instances(planner, &template, &places, self.uid.as_ref(), &templates)?;
        Ok(format!("Place {}", template.name))
    }

    fn is_slight(&self) -> bool {
        self.transforms.len() == 1
    }

    fn places_objects(&self) -> bool {
        true
    }
}

/// Drafts an instance at each of some places, which count from the centres of their zones.
pub fn add_instances(
    planner: &mut Planner<'_>,
    template: &Template,
    places: &[(ZoneId, Transform)],
    mut first_uid: Option<&Uid>,
    templates: &Templates,
) -> Result<Vec<ObjectId>, EditError> {
    let map = &planner.level.map;
    require_built_in(planner.level)?;
    require(
        places.len().saturating_mul(template.pieces.len()) <= MOST_OBJECTS,
        "that would be more than two million objects",
    )?;
    let mut by_zone: BTreeMap<ZoneId, Vec<_>> = BTreeMap::new();
    for &(zone, at) in places {
        let centre = existing_zone(map, zone)?.centre();
        let zone = existing_zone(map, planner.survey.zone_at(zone, centre + at.pos))?;
        let at = Transform { pos: at.pos + (centre - zone.centre()), scale: at.scale * template.scale, ..at };
        let properties = vec![
            single(UID, Some(planner.ids.wanted_or_fresh(first_uid.take())?)),
            single(PREFAB, Some(&template.name)),
            origin_property(template.origin, map.decimal_mark()),
        ];
        by_zone.entry(zone.id()).or_default().push((Name::new(GROUP), Change { properties, ..Change::to(at) }));
    }
    let mut roots = Vec::new();
    for (zone, groups) in by_zone {
        roots.extend(planner.draft.add(zone, &groups)?);
    }
    let zone_at = |zone, point| planner.survey.zone_at(zone, point);
    update_instances(&mut planner.draft, roots.iter().copied(), templates, &zone_at)?;
    Ok(roots)
}
