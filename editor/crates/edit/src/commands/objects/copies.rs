//! Adds copies of objects, for duplicating, repeating and pasting. Each copy joins the zone that it lands in.
//!
//! A group is copied with all that is in it. Copies get ids of their own, and references among them follow.

use std::collections::BTreeMap;

use engine_base::progress::Stage;
use engine_base::space::Transform;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::PARENT;
use engine_map::{Change, Declaration, EditError, Map, Object, ObjectId, Uid, Zone, ZoneId};
use foldhash::HashMap;

use crate::commands::edit::Planner;
use crate::commands::prefab_links::Templates;
use crate::commands::prefab_links::release::{OuterOverrides, release};
use crate::commands::relations::placing::{carried, in_zone};
use crate::commands::relations::references::{PropertyChange, Rewrite, rewritten, set_in};
use crate::commands::zone_queries::place_in_file;

/// An object to copy, and where the copy goes.
#[derive(Clone, Copy)]
pub struct PlacedCopy<'a> {
    pub source: Object<'a>,
    /// The zone that `transform` counts from.
    pub zone: &'a Zone,
    pub transform: Transform,
}

impl<'a> PlacedCopy<'a> {
    /// A copy of an object that is in the map itself.
    pub fn of(source: Object<'a>, transform: Transform) -> Self {
        Self { source, zone: source.zone(), transform }
    }
}

/// Where copies come from.
pub struct Source<'a> {
    pub map: &'a Map,
    /// The model that an object comes with.
    pub model_of: &'a dyn Fn(&Object<'a>) -> Option<&'a Declaration>,
    /// Whether a copy is in the group that its original is in, if that is not copied too.
    pub keeps_parents: bool,
}

/// A reference that led out of what was pasted, to something that this map does not have.
#[derive(Debug, thiserror::Error)]
#[error("{property} was left out, since nothing in this map has the id {uid}")]
struct ReferenceLeftOut {
    property: String,
    uid: Uid,
}

/// The copies that land in one zone.
#[derive(Default)]
struct Arrivals<'a> {
    /// The index of each among all the copies.
    indices: Vec<usize>,
    objects: Vec<(Object<'a>, Change)>,
}

/// Drafts copies of the level's own objects, as [`add_copies`] does.
pub fn add_own_copies<'a>(
    planner: &mut Planner<'a>,
    copies: &[PlacedCopy<'a>],
    set_size: usize,
) -> Result<Vec<ObjectId>, EditError> {
    let map = &planner.level.map;
    let model_of = |object: &Object<'_>| map.declaration(object.zone().id(), object.type_name());
    add_copies(planner, &Source { map, model_of: &model_of, keeps_parents: true }, copies, set_size)
}

/// Drafts copies of objects, of which none is in another, and returns their ids in the same order. They come in sets of
/// `set_size`, within each of which references follow.
pub fn add_copies<'a>(
    planner: &mut Planner<'_>,
    source: &Source<'a>,
    copies: &[PlacedCopy<'a>],
    set_size: usize,
) -> Result<Vec<ObjectId>, EditError> {
    let templates = Templates::of(planner.level);
    let mut by_zone: BTreeMap<ZoneId, Arrivals<'_>> = BTreeMap::new();
    let mut indices_asked_for = Vec::with_capacity(copies.len());
    let mut count = 0;
    for set in copies.chunks(set_size.max(1)) {
        let mut all = Vec::with_capacity(set.len());
        for copy in set {
            indices_asked_for.push(count + all.len());
            all.push(*copy);
            all.extend(members_of(source.map, copy, planner));
        }
        let objects: Vec<_> = all.iter().map(|copy| copy.source).collect();
        let mut links = relink(planner, source.map, &objects, &templates, source.keeps_parents);
        for copy in all {
            let centre = copy.zone.centre();
            let zone = planner.survey.zone_at(copy.zone.id(), centre + copy.transform.pos);
            let shift = planner.level.map.zone(zone).map_or(glam::DVec3::ZERO, |zone| centre - zone.centre());
            if let Some(model) = (source.model_of)(&copy.source) {
                planner.draft.carry_model(zone, model.clone());
            }
            let to = Transform { pos: copy.transform.pos + shift, ..copy.transform };
            let properties = links.remove(&copy.source.id()).unwrap_or_default();
            let arrivals = by_zone.entry(zone).or_default();
            arrivals.indices.push(count);
            arrivals.objects.push((copy.source, Change { properties, ..Change::between(copy.source.transform(), to) }));
            count += 1;
        }
    }
    // The draft reports finer progress within one zone, so this stage is only for several.
    let stage = if by_zone.len() > 1 { Some(Stage::begin("Copying objects", count)) } else { None };
    let mut added = vec![None; count];
    for (zone, Arrivals { indices, objects }) in by_zone {
        if let Some(stage) = &stage {
            stage.advance(objects.len())?;
        }
        for (index, id) in indices.into_iter().zip(planner.draft.add_copies(zone, &objects)?) {
            added[index] = Some(id);
        }
    }
    Ok(indices_asked_for.into_iter().filter_map(|index| added[index]).collect())
}

/// The copies of all that is in a group, in file order.
fn members_of<'a>(map: &'a Map, group: &PlacedCopy<'a>, planner: &Planner<'_>) -> Vec<PlacedCopy<'a>> {
    if !map.has_members(&group.source) {
        return Vec::new();
    }
    let in_world = Transform { pos: group.zone.centre() + group.transform.pos, ..group.transform };
    let mut members = carried(map, &group.source, in_world, planner.level.project.rotation_order);
    members.sort_by_key(|(member, _)| place_in_file(map, member));
    let copy = |(source, to)| PlacedCopy { source, zone: group.zone, transform: in_zone(group.zone, to) };
    members.into_iter().map(copy).collect()
}

/// What must change in copies of some objects of `map`, for them to stand on their own in the planner's level.
pub fn relink(
    planner: &mut Planner<'_>,
    map: &Map,
    objects: &[Object<'_>],
    templates: &Templates,
    keeps_parents: bool,
) -> HashMap<ObjectId, Vec<PropertyChange>> {
    let related: Vec<_> = objects.iter().copied().filter(|object| object.relation().is_some()).collect();
    let new_ids: HashMap<_, _> =
        related.iter().filter_map(|object| Some((object.uid()?, planner.ids.fresh()))).collect();
    let mut links = release(map, &related, templates, OuterOverrides::Keep);
    let holders = &planner.level.map.relations().holders;
    let mut left_out = None;
    for object in &related {
        let changes = rewritten(object, |property, uid| match new_ids.get(uid) {
            Some(new) => Rewrite::Replace(new.clone()),
            None if same_word(property, PARENT) && !keeps_parents => Rewrite::Remove,
            // Within one map, a copy is as right or wrong as its original.
            None if holders.contains(uid) || std::ptr::eq(map, &planner.level.map) => Rewrite::Keep,
            None => {
                left_out.get_or_insert_with(|| ReferenceLeftOut { property: property.to_owned(), uid: uid.clone() });
                Rewrite::Remove
            }
        });
        for change in changes {
            set_in(links.entry(object.id()).or_default(), change);
        }
    }
    if let Some(warning) = left_out {
        planner.warn(warning);
    }
    links
}
