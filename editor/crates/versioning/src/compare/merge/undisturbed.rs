//! Puts back exactly the objects that a merge has had no reason to move.
//!
//! Lifting the shapes and laying them again does not bring everything back to where it was. The walls of a house on a
//! levelled plot each follow their own piece of the ground beneath it, while its upper storey lies on whichever is then
//! the highest.

use std::collections::BTreeMap;

use editor_edit::commands::{Survey, edit_map};
use engine_level::prelude::*;
use engine_map::syntax::properties::{ROTATE, SCALE};
use engine_map::syntax::splice::Splice;
use engine_map::{Change, EditError, Map, Object, ObjectId};
use glam::{DVec2, Vec3Swizzles};

use super::riders::riders;
use crate::compare::Version;
use crate::compare::indexed_map::IndexedMap;
use crate::compare::matching::Matching;

/// How far from its origin the ground is taken to bear on an object.
const REACH: f64 = 4.0;

/// A version with its shapes laid, and its map with them lifted. An object has the same id in both.
#[derive(Clone, Copy)]
pub struct LaidAndLifted<'a> {
    pub laid: &'a Version,
    pub lifted: &'a Map,
}

/// The merged map with each object placed as on one of the sides, if the merge has left both it and the ground around it
/// as they are there. One that the sides have in different places stays where laying has put it.
pub fn restored(sides: [LaidAndLifted<'_>; 2], merged: LaidAndLifted<'_>) -> Result<Map, EditError> {
    let mut originals = BTreeMap::<ObjectId, Vec<Object<'_>>>::new();
    for (id, original) in sides.into_iter().flat_map(|side| undisturbed(side, merged)) {
        originals.entry(id).or_default().push(original);
    }
    originals.retain(|_, all| all.iter().all(|original| original.transform() == all[0].transform()));

    let mut map = merged.laid.map.clone();
    let change = |own: &Object<'_>| {
        let wanted = originals[&own.id()][0].transform();
        (own.transform() != wanted).then(|| (own.id(), Change::between(own.transform(), wanted)))
    };
    let changes: Vec<_> = map.objects(originals.keys().copied()).iter().filter_map(change).collect();
    edit_map(&mut map, |draft| draft.change(changes))?;

    let placed = map.clone();
    let removals = |own: &Object<'_>| removals_of_added_lines(own, &originals[&own.id()]);
    let mut objects = placed.objects(originals.keys().copied());
    objects.retain(|own| !removals(own).is_empty());
    edit_map(&mut map, |draft| draft.splice_objects(&objects, removals))?;
    Ok(map)
}

/// Removes the lines that an object only got by leaning with the ground for a while, and that now hold their defaults.
fn removals_of_added_lines(object: &Object<'_>, originals: &[Object<'_>]) -> Vec<Splice> {
    let text = object.scan();
    let is_added = |name: &&str| originals.iter().all(|original| original.scan().find(name).is_none());
    let added = [ROTATE, SCALE].into_iter().filter(is_added).filter_map(|name| text.find(name));
    added.map(|line| Splice::remove(text.text, &line.span)).collect()
}

/// The merged objects that lifting or laying has moved, but that are otherwise as on a side, each with its original there.
fn undisturbed<'a>(side: LaidAndLifted<'a>, merged: LaidAndLifted<'_>) -> Vec<(ObjectId, Object<'a>)> {
    let [side_riders, merged_riders] = [side, merged].map(|version| riders(&version.laid.map, version.lifted));
    if side_riders.is_empty() && merged_riders.is_empty() {
        return Vec::new();
    }
    let (Some(side_level), Some(merged_level)) = (side.laid.as_level(), merged.laid.as_level()) else {
        return Vec::new();
    };
    let [side_survey, merged_survey] = [&side_level, &merged_level].map(Survey::new);
    let [side_lifted, merged_lifted] = [side.lifted, merged.lifted].map(IndexedMap::of);
    let mut found = Vec::new();
    for [from, to] in Matching::of(&side_lifted, &merged_lifted, side_level.project.rotation_order).objects.all() {
        let [from, to] = [side_lifted.object(from), merged_lifted.object(to)];
        let has_ridden = side_riders.contains(&from.id()) || merged_riders.contains(&to.id());
        if !has_ridden || from.transform() != to.transform() {
            continue;
        }
        let (Some(wanted), Some(own)) = (side_level.map.object(from.id()), merged_level.map.object(to.id())) else {
            continue;
        };
        if wanted.zone().centre() == own.zone().centre()
            && ground_around(&side_survey, wanted).is_some_and(|old| ground_around(&merged_survey, own) == Some(old))
        {
            found.extend(side.laid.map.object(wanted.id()).map(|original| (own.id(), original)));
        }
    }
    found
}

/// The heights at and around the origin of an object, or of its outermost group, so that a group is judged as one.
fn ground_around<'a>(survey: &Survey<'a>, object: Object<'a>) -> Option<Vec<Option<f64>>> {
    let unit = survey.level.map.ancestors(&object).pop().unwrap_or(object);
    let origin = unit.world_transform().pos.xz();
    let points = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|way| origin + way * REACH);
    points.into_iter().map(|point| survey.height_in_world(unit.zone(), point).ok()).collect()
}
