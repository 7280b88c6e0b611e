//! The passes that pair objects on good evidence: identical text, then equal values, then type and position, then order
//! between neighbours that are paired already.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use engine_base::space::Side;
use engine_map::Object;
use foldhash::HashSet;
use glam::{DVec3, I64Vec2, Vec3Swizzles};

use super::matcher::{
    FEWEST_MOVED_TOGETHER, GapGroup, MOST_COMPARED, Matcher, Ranges, Signature, millimetres,
    signature_without_position, type_signature,
};
use super::pairs::{Group, NEW, OLD};
use crate::compare::indexed_map::shared_pages;
use crate::compare::values::{hash, hash_of_values, quantized};

/// The signatures that an object keeps only by staying where it was, from the surest to the weakest.
const UNMOVED_SIGNATURES: [Signature; 4] = [
    |object| hash(object.text()),
    hash_of_values,
    |object| hash(&(object.type_name(), quantized(object.transform().pos))),
    |object| hash(&(object.type_name(), quantized(object.transform().pos.with_y(0.0)))),
];

/// The evidence that a group of objects was moved by one displacement.
#[derive(Default)]
struct Votes {
    /// How many objects are known to have moved by it.
    known: usize,
    /// How many kinds of unpaired object may have.
    possible: usize,
}

impl Matcher<'_> {
    /// Pairs the objects whose text is untouched. Gives the objects of each zone that both maps have.
    pub fn pair_untouched(&mut self) -> Vec<Ranges> {
        self.paired_zones().map(|zones| self.pair_untouched_in(zones)).collect()
    }

    /// Runs the other passes of this module.
    pub fn pair_by_evidence(&mut self, zones: &[Ranges]) {
        for ranges in zones {
            self.pair_unmoved(ranges);
        }

        // An object may be listed in another zone and still be at the same point of the world.
        let at_same_point =
            self.unique_pairs(|_, object| Some(hash(&(object.type_name(), quantized(object.world_transform().pos)))));
        self.join_all(&at_same_point);

        // An object with a rotation or properties of its own can be recognised wherever it went.
        let distinctive = self.unique_pairs(|_, object| {
            let is_distinctive = object.transform().rotate != DVec3::ZERO || !object.properties().is_empty();
            is_distinctive.then(|| signature_without_position(object))
        });
        self.join_all(&distinctive);

        for ranges in zones {
            self.pair_by_order(ranges);
        }

        let mut next_door = self.unique_pairs(|_, object| Some(signature_without_position(object)));
        next_door.retain(|&[old, new]| self.has_crossed_one_border(old, new));
        self.join_all(&next_door);

        self.pair_moved_together(&distinctive);
    }

    /// The unpaired old and new objects that are alone in the whole maps with their signature.
    pub fn unique_pairs(&self, signature: impl Fn(usize, &Object<'_>) -> Option<u64>) -> Vec<[usize; 2]> {
        self.groups_in_map(signature).iter().filter_map(Group::only_pair).collect()
    }

    fn join_all(&mut self, pairs: &[[usize; 2]]) {
        for &[old, new] in pairs {
            self.pairs.join(old, new);
        }
    }

    fn pair_untouched_in(&mut self, zones: [usize; 2]) -> Ranges {
        let ranges = [OLD, NEW].map(|side| self.maps[side].objects_of(zones[side]));
        if let [Some(old), Some(new)] = [OLD, NEW].map(|side| self.maps[side].terrain_of(zones[side])) {
            self.pairs.join(old, new);
        }
        for [olds, news] in shared_pages(self.maps, zones) {
            for (old, new) in olds.zip(news) {
                self.pairs.join_if_unpaired(old, new);
            }
        }
        let [olds, news] = ranges.clone();
        self.pair_while_identical(olds.clone().zip(news.clone()));
        self.pair_while_identical(olds.rev().zip(news.rev()));
        ranges
    }

    /// Pairs the objects of a zone that stayed where they were.
    fn pair_unmoved(&mut self, ranges: &Ranges) {
        for signature in UNMOVED_SIGNATURES {
            if self.is_exhausted(ranges) {
                break;
            }
            self.pair_by_signature(ranges, signature);
        }
    }

    /// Pairs the common prefix or suffix of two lists.
    fn pair_while_identical(&mut self, candidates: impl Iterator<Item = (usize, usize)>) {
        for (old, new) in candidates {
            if self.pairs.are_unpaired(old, new) {
                if self.object(OLD, old).text() != self.object(NEW, new).text() {
                    break;
                }
                self.pairs.join(old, new);
            } else if self.pairs.new_of(old) != Some(new) {
                break;
            }
        }
    }

    /// Pairs the objects of a zone that share a signature. Where their number has changed, the gaps say which stayed.
    fn pair_by_signature(&mut self, ranges: &Ranges, signature: Signature) {
        let mut has_uneven_group = false;
        for group in self.groups_in_zone(ranges, signature) {
            if group.olds.len() == group.news.len() {
                self.pairs.join_in_order(&group);
            } else {
                has_uneven_group = true;
            }
        }
        if has_uneven_group {
            for GapGroup { group, .. } in self.groups_in_gaps(ranges, signature) {
                self.pair_duplicates(&group);
            }
            for group in self.groups_in_zone(ranges, signature) {
                self.pair_duplicates(&group);
            }
        }
    }

    /// Pairs objects that cannot be told apart. If some are gone, it is a guess which.
    fn pair_duplicates(&mut self, group: &Group) {
        self.pairs.join_in_order(group);
        if group.olds.len() > group.news.len() {
            self.ambiguous.extend(&group.olds);
        }
    }

    /// Pairs the changed objects of a zone that lie between the same anchors.
    fn pair_by_order(&mut self, ranges: &Ranges) {
        let position: Signature = |object| hash(&quantized(object.transform().pos));
        for (signature, is_strong) in [(position, true), (signature_without_position, true), (type_signature, false)] {
            for GapGroup { group, is_at_end } in self.groups_in_gaps(ranges, signature) {
                let is_certain = if !is_at_end {
                    group.olds.len() == group.news.len()
                } else if is_strong {
                    group.olds.len() <= group.news.len() && self.has_moved_consistently(&group)
                } else {
                    group.only_pair().is_some_and(|[old, new]| self.is_recognisable(old, new))
                };
                if is_certain {
                    self.pairs.join_in_order(&group);
                }
            }
        }
    }

    /// Whether, paired in order, all objects have one displacement, or each is still nearest to where it was.
    fn has_moved_consistently(&self, Group { olds, news }: &Group) -> bool {
        let displacement = |old: usize, new: usize| {
            (self.object(NEW, new).transform().pos - self.object(OLD, old).transform().pos).with_y(0.0)
        };
        let is_nearest =
            |old: usize, new: usize| olds.iter().all(|other| self.distance(*other, new) >= self.distance(old, new));
        let first = displacement(olds[0], news[0]);
        olds.iter().zip(news).all(|(old, new)| displacement(*old, *new).abs_diff_eq(first, 1e-3))
            || (olds.len() <= MOST_COMPARED && olds.iter().zip(news).all(|(old, new)| is_nearest(*old, *new)))
    }

    /// Whether an object is still near, and has kept a rotation, scale or property that not every object has.
    fn is_recognisable(&self, old: usize, new: usize) -> bool {
        const NEAR: f64 = 10.0;
        let before = self.object(OLD, old);
        let after = self.object(NEW, new);
        let [from, to] = [before.transform(), after.transform()];
        let keeps_rotation = from.rotate == to.rotate && to.rotate != DVec3::ZERO;
        let keeps_scale = from.scale == to.scale && to.scale != DVec3::ONE;
        let keeps_a_property = || before.properties().iter().any(|property| after.properties().contains(property));
        self.distance(old, new) < NEAR && (keeps_rotation || keeps_scale || keeps_a_property())
    }

    /// Whether the new object is in a neighbour of the zone that the old one was in.
    fn has_crossed_one_border(&self, old: usize, new: usize) -> bool {
        let Some(former_zone) = self.former_zone(old) else { return false };
        let from = self.maps[NEW].zone(former_zone);
        let to = self.object(NEW, new).zone();
        let is_linked = |edge| self.maps[NEW].map.neighbor(from, edge).is_some_and(|zone| zone.id() == to.id());
        from.id() != to.id() && Side::ALL.into_iter().any(is_linked)
    }

    /// Pairs groups that were cut and pasted. They are listed anew, but all their objects have one displacement.
    /// `known_moves` are pairs that suggest displacements to try.
    fn pair_moved_together(&mut self, known_moves: &[[usize; 2]]) {
        const MOST_DISPLACEMENTS_TRIED: usize = 8;
        let position = |object: &Object<'_>| millimetres(object.world_transform().pos.xz());
        let displacement =
            |old: usize, new: usize| (position(&self.object(NEW, new)) - position(&self.object(OLD, old))).to_array();
        let mut votes = BTreeMap::<_, Votes>::new();
        for &[old, new] in known_moves {
            votes.entry(displacement(old, new)).or_default().known += 1;
        }
        for group in self.groups_in_map(|_, object| Some(signature_without_position(object))) {
            votes.entry(displacement(group.olds[0], group.news[0])).or_default().possible += 1;
        }
        let mut ranking: Vec<_> = votes.into_iter().collect();
        ranking.sort_by_key(|(_, votes)| Reverse(votes.known + votes.possible));
        for (displacement, votes) in ranking.into_iter().take(MOST_DISPLACEMENTS_TRIED) {
            let found = self.unique_pairs(|side, object| {
                let shift = if side == OLD { I64Vec2::from(displacement) } else { I64Vec2::ZERO };
                Some(hash(&(signature_without_position(object), (position(object) + shift).to_array())))
            });
            if votes.known + found.len() >= FEWEST_MOVED_TOGETHER {
                self.join_all(&found);
                if votes.known == 0 {
                    self.flag_if_a_row(&found);
                }
            }
        }
    }

    /// Marks a moved group as ambiguous if it may be part of an evenly spaced row, which fits another at several
    /// displacements. Only a kind of object with none left over says which is right.
    fn flag_if_a_row(&mut self, moved: &[[usize; 2]]) {
        let kind = |side: usize, index: usize| signature_without_position(&self.object(side, index));
        let mut left_over = HashSet::default();
        for side in [OLD, NEW] {
            left_over
                .extend(self.pairs.unpaired(side, 0..self.maps[side].object_count()).map(|index| kind(side, index)));
        }
        if moved.iter().all(|pair| left_over.contains(&kind(OLD, pair[OLD]))) {
            self.ambiguous.extend(moved.iter().map(|pair| pair[OLD]));
        }
    }
}
