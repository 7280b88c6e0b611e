//! The passes that pair objects by what is written to identify them: an id, a prefab's key, a slot, or a place in a group.

use editor_edit::commands::prefab_links::values::key_of;
use editor_edit::commands::shapes::has_shapes;
use editor_edit::shape::{KEPT, cleared_type};
use engine_base::space::RotationOrder;
use engine_map::Object;
use engine_map::prelude::*;

use super::matcher::{MOST_COMPARED, Matcher};
use super::pairs::{Group, NEW, OLD};
use crate::compare::membership::Membership;
use crate::compare::values::{hash, quantized};

impl Matcher<'_> {
    /// Runs the passes of this module, and gives the old objects that they have paired.
    pub fn pair_by_identity(&mut self, order: RotationOrder) -> Vec<usize> {
        let by_id = |object: &Object<'_>| object.uid().map(hash);
        let by_key = |object: &Object<'_>| Some(hash(&(key_of(object)?, &object.relation()?.parent)));
        let by_slot = |object: &Object<'_>| object.generated_tag().map(|tag| hash(&(tag.shape, tag.slot)));
        // An object that was taken out of its shape's hands remembers its slot.
        let by_former_slot = |object: &Object<'_>| {
            let kept = || object.has_properties().then(|| object.property(KEPT)?.into_iter().next())?;
            Some(hash(&object.generated_tag().map(|tag| tag.slot).or_else(kept).filter(|slot| slot != "true")?))
        };
        let mut paired = Vec::new();
        for signature in [by_id, by_key, by_slot, by_former_slot] {
            for [old, new] in self.unique_pairs(|_, object| signature(object)) {
                self.pairs.join(old, new);
                paired.push(old);
            }
        }

        // An object that a shape has cleared or given back has another type, and has gone up or down with the ground.
        let by_own_type = |_, object: &Object<'_>| {
            let was = cleared_type(object);
            Some(hash(&(
                was.as_ref().unwrap_or(object.type_name()),
                quantized(object.world_transform().pos.with_y(0.0)),
            )))
        };
        if self.maps.iter().any(|indexed| has_shapes(indexed.map)) {
            for [old, new] in self.unique_pairs(by_own_type) {
                if self.object(OLD, old).type_name() != self.object(NEW, new).type_name() {
                    self.pairs.join(old, new);
                    paired.push(old);
                }
            }
        }

        // This also finds the pieces whose keys have come or gone, as their group was linked or unlinked.
        let by_group = |_, object: &Object<'_>| Some(hash(&(object.relation()?.parent.as_ref()?, object.type_name())));
        for group in self.groups_in_map(by_group) {
            self.pair_by_place_in_group(&group, order, &mut paired);
        }
        let unpaired = self.pairs.unpaired(OLD, 0..self.maps[OLD].object_count());
        self.unsettled = unpaired.filter(|old| self.object(OLD, *old).relation().is_some()).collect();
        paired
    }

    /// Pairs the members of one group and one type that have kept their places in it.
    fn pair_by_place_in_group(&mut self, Group { olds, news }: &Group, order: RotationOrder, paired: &mut Vec<usize>) {
        // The members are sorted along one slanted line, so that each need only be compared with a few.
        let sorted = |side: usize, indices: &[usize]| {
            let with_place = |index: &usize| {
                let membership = Membership::of(self.maps[side].map, &self.object(side, *index), order)?;
                Some((membership.local.pos.dot(glam::DVec3::new(0.71, 0.43, 0.29)), membership, *index))
            };
            let mut members: Vec<_> = indices.iter().filter_map(with_place).collect();
            members.sort_by(|left, right| left.0.total_cmp(&right.0));
            members
        };
        let olds = sorted(OLD, olds);
        let news = sorted(NEW, news);
        for (along, before, old) in olds {
            let near = news[news.partition_point(|(other, ..)| *other < along - 1e-3)..].iter().take(MOST_COMPARED);
            let mut free = near.filter(|(.., new)| self.pairs.old_of(*new).is_none());
            if let Some(&(.., new)) = free.find(|(_, after, _)| after.is_same(&before)) {
                self.pairs.join(old, new);
                paired.push(old);
            }
        }
    }

    /// Takes back the pairs that their ids contradict, and lifts the doubt from whatever the ids settle.
    pub fn trust_identities(&mut self, paired: &[usize]) {
        let new_map = self.maps[NEW].map;
        let mut settled = paired.to_vec();
        for old in self.unsettled.iter().copied() {
            let before = self.object(OLD, old);
            let Some(relation) = before.relation() else { continue };
            let mut own_ids = relation.uid.iter().chain(&relation.parent);
            if !own_ids.any(|uid| !new_map.relations().holders.contains(uid)) {
                continue;
            }
            // Its id or its group is gone. So is the object, unless it has stayed put or was taken out of the group.
            let survives = self.pairs.new_of(old).is_some_and(|new| {
                let after = self.object(NEW, new);
                let [from, to] = [before, after].map(|object| object.world_transform().pos);
                let is_in_other_group = after.relation().is_some_and(|relation| relation.parent.is_some());
                quantized(from) == quantized(to) || (relation.uid.is_none() && !is_in_other_group)
            });
            if !survives {
                let is_certain = relation.uid.is_some() || self.pairs.new_of(old).is_none();
                self.pairs.part(old);
                if is_certain {
                    settled.push(old);
                }
            }
        }
        for old in settled {
            self.ambiguous.remove(&old);
        }
    }
}
