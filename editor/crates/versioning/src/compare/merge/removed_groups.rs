//! Modify/delete conflicts over related objects: one side removed a group that the other worked in, or an object that
//! the other now refers to. A group and all that is in it make one conflict.

use std::cell::RefCell;
use std::collections::HashMap;

use engine_map::Object;
use engine_map::prelude::*;

use super::object_versions::ObjectVersions;
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, Sides, THEIRS, other_side};
use crate::compare::subject::{Key, Subject};

/// Remembers, for each object with an id that one side has removed, which side has its way.
#[derive(Default)]
pub struct Removals {
    winners: RefCell<HashMap<Key, usize>>,
}

impl Removals {
    /// The side that an object is taken from whole, if such a removal decides that. `differs` says whether a side has
    /// edited an object.
    pub fn side_for(
        &self,
        sides: &Sides<'_>,
        resolver: &ConflictResolver<'_>,
        versions: &ObjectVersions<'_>,
        differs: impl Fn(Key, usize) -> bool,
    ) -> Option<usize> {
        for keeper in [OURS, THEIRS] {
            let remover = other_side(keeper);
            let Some(object) = versions.objects[keeper].filter(|object| object.relation().is_some()) else { continue };
            let mut outermost_first = sides.map(keeper).ancestors(&object).into_iter().rev().chain([object]);
            let Some((key, removed)) = outermost_first.find_map(|group| removed_by_other(sides, keeper, group)) else {
                continue;
            };

            let winner = *self.winners.borrow_mut().entry(key).or_insert_with(|| {
                let mut all = sides.map(keeper).with_descendants(vec![removed]).into_iter();
                let is_worked_on = all.any(|member| {
                    is_newly_referred_to(sides, keeper, &member)
                        || sides.key_of_object(keeper, &member).is_some_and(|key| differs(key, keeper))
                });
                if is_worked_on { resolver.conflict_on(&Subject::Object(key)) } else { remover }
            });
            let goes_with_it = match versions.objects[BASE] {
                // One that the other side has only now put into the group is merged like any other.
                Some(_) => versions.objects[remover].is_none(),
                None => versions.objects[remover].is_none() && is_gone_whole(sides, key, remover),
            };
            if winner == keeper || goes_with_it {
                return Some(winner);
            }
        }
        None
    }
}

/// One side's object with its key, if it has an id and the other side has removed it, but not along with its zone.
fn removed_by_other<'a>(sides: &Sides<'_>, side: usize, object: Object<'a>) -> Option<(Key, Object<'a>)> {
    object.uid()?;
    let key = sides.key_of_object(side, &object)?;
    let zones = sides.zones_of_object(key);
    let has_its_zone = sides.zones.indices(zones[BASE]?)[other_side(side)].is_some();
    (has_its_zone && zones[other_side(side)].is_none()).then_some((key, object))
}

/// Whether a side has deleted a group's members too, and not just taken it apart.
fn is_gone_whole(sides: &Sides<'_>, group: Key, side: usize) -> bool {
    let members = sides.object(group)[BASE].map(|group| sides.map(BASE).members_of(&group)).unwrap_or_default();
    members.iter().filter_map(|member| sides.key_of_object(BASE, member)).all(|key| sides.object(key)[side].is_none())
}

fn is_newly_referred_to(sides: &Sides<'_>, side: usize, object: &Object<'_>) -> bool {
    let Some(uid) = object.uid() else { return false };
    let map = sides.map(side);
    map.objects(map.relations().referrers.get(uid)).iter().any(|referrer| {
        let before = sides.key_of_object(side, referrer).and_then(|key| sides.object(key)[BASE]);
        before.and_then(|before| before.relation()).is_none_or(|relation| !relation.references.contains(uid))
    })
}
