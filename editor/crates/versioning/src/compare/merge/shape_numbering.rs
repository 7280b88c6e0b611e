//! Conflicts over a shape whose points one side has numbered anew, by reversing or splitting it.

use editor_edit::commands::edit_map;
use editor_edit::shape::{self, OMIT, Point, Shape};
use editor_edit::wording::object_name;
use engine_map::EditError;
use engine_map::prelude::*;

use super::conflict::Conflict;
use super::resolver::ConflictResolver;
use super::shape_edits::set_properties;
use super::sides::{BASE, OURS, THEIRS, other_side};
use crate::compare::indexed_map::IndexedMap;
use crate::compare::{Key, Subject, Version};

/// Reports each shape that one side has reversed or split while the other changed its points or its gaps, which count from
/// those. Both sides then get the points of the one that is chosen.
pub fn choose_between_numberings(
    versions: &mut [Version; 3],
    resolver: &ConflictResolver<'_>,
) -> Result<(), EditError> {
    let shapes =
        versions.each_ref().map(|version| version.as_level().map(|level| shape::in_order(&level)).unwrap_or_default());
    for base in shapes[BASE].iter().filter(|shape| shape.kind.has_ends()) {
        let own = |side: usize| shapes[side].iter().find(|shape| shape.uid == base.uid);
        let [Some(ours), Some(theirs)] = [OURS, THEIRS].map(own) else { continue };
        let sides = [base, ours, theirs];
        let differs = |left: &Shape, right: &Shape| left.points != right.points || left.omitted != right.omitted;
        let split_off = |side: usize| {
            let is_new = |shape: &&Shape| shape.kind == base.kind && versions[BASE].map.holder(&shape.uid).is_none();
            let has_left = |point: &Point| {
                base.points.contains(point) && sides[side].points.iter().all(|own| own.rank != point.rank)
            };
            let parts = shapes[side].iter().filter(is_new).filter(|shape| shape.points.iter().any(has_left));
            parts.map(|shape| shape.id).collect::<Vec<_>>()
        };
        let has_renumbered = |side: usize| {
            let has_other_rank =
                |point: &&Point| sides[side].points.iter().any(|own| own.is_at(point) && own.rank != point.rank);
            base.points.iter().filter(has_other_rank).count() > 1 || !split_off(side).is_empty()
        };
        let have_both_changed = differs(base, ours) && differs(base, theirs) && differs(ours, theirs);
        if !have_both_changed || (!has_renumbered(OURS) && !has_renumbered(THEIRS)) {
            continue;
        }
        let map = &versions[BASE].map;
        let Some((object, index)) =
            map.object(base.id).and_then(|object| Some((object, IndexedMap::of(map).index_of(&object)?)))
        else {
            continue;
        };
        let told = [OURS, THEIRS].map(|side| {
            if has_renumbered(side) { "reversed or split it" } else { "changed its points, or one of its objects" }
        });
        let conflict =
            Conflict::new(Subject::Object(Key::Base(index)), format!("the points of {}", object_name(&object)), told);
        let chosen = resolver.report(Conflict { object: Some(ours.id), ..conflict });

        let other = other_side(chosen);
        let dropped = split_off(other);
        let numbered = |side: usize| {
            let properties = versions[side].map.holder(&base.uid).into_iter().flat_map(|shape| shape.properties());
            properties.filter(|own| Point::rank_in(&own.name).is_some() || own.name.eq_ignore_ascii_case(OMIT))
        };
        let wanted: Vec<_> = numbered(chosen).map(|own| (own.name, Some(own.values))).collect();
        let gone =
            numbered(other).filter(|own| wanted.iter().all(|(name, _)| *name != own.name)).map(|own| (own.name, None));
        let properties = gone.chain(wanted.iter().cloned()).collect();
        set_properties(&mut versions[other].map, &base.uid, properties)?;
        edit_map(&mut versions[other].map, |draft| draft.remove(&dropped))?;
    }
    Ok(())
}
