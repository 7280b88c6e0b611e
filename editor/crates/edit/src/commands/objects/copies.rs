//! Adds copies of objects, for duplicating, repeating and pasting. Each copy joins the zone that it lands in.

use std::collections::BTreeMap;

use engine_base::progress::Stage;
use engine_base::space::Transform;
use engine_level::prelude::*;
use engine_map::{Change, Declaration, EditError, Map, Object, ObjectId, Zone, ZoneId};
use glam::Vec3Swizzles;

use crate::commands::edit::Planner;

/// An object to copy, and where the copy goes.
pub struct PlacedCopy<'a> {
    pub source: Object<'a>,
    pub model: Option<&'a Declaration>,
    /// The zone that `transform` counts from.
    pub zone: &'a Zone,
    pub transform: Transform,
}

impl<'a> PlacedCopy<'a> {
    /// A copy of an object that is in the map itself.
    pub fn of(map: &'a Map, source: Object<'a>, transform: Transform) -> Self {
        let model = map.declaration(source.zone().id(), source.type_name());
        Self { source, model, zone: source.zone(), transform }
    }
}

/// The copies that land in one zone.
#[derive(Default)]
struct Arrivals<'a> {
    /// The index of each among all the copies.
    indices: Vec<usize>,
    objects: Vec<(Object<'a>, Change)>,
}

/// Drafts the copies, and returns their ids in the same order.
pub fn add_copies(planner: &mut Planner<'_>, copies: &[PlacedCopy<'_>]) -> Result<Vec<ObjectId>, EditError> {
    let mut by_zone: BTreeMap<ZoneId, Arrivals<'_>> = BTreeMap::new();
    for (index, copy) in copies.iter().enumerate() {
        let zone = planner.survey.zone_for(copy.zone, (copy.zone.centre() + copy.transform.pos).xz());
        let pos = copy.transform.pos + (copy.zone.centre() - zone.centre());
        if let Some(model) = copy.model {
            planner.draft.carry_model(zone.id(), model.clone());
        }
        let change = Change::between(copy.source.transform(), Transform { pos, ..copy.transform });
        let arrivals = by_zone.entry(zone.id()).or_default();
        arrivals.indices.push(index);
        arrivals.objects.push((copy.source, change));
    }
    // The draft reports finer progress within one zone, so this stage is only for several.
    let stage = if by_zone.len() > 1 { Some(Stage::begin("Copying objects", copies.len())) } else { None };
    let mut added = BTreeMap::new();
    for (zone, Arrivals { indices, objects }) in by_zone {
        if let Some(stage) = &stage {
            stage.advance(objects.len())?;
        }
        added.extend(indices.into_iter().zip(planner.draft.add_copies(zone, &objects)?));
    }
    Ok(added.into_values().collect())
}
