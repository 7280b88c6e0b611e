//! The state of matching two maps' objects, and the queries that all its passes share.

use std::ops::Range;

use engine_map::Object;
use foldhash::HashSet;
use glam::{DVec2, I64Vec2};

use super::anchors::Anchors;
use super::pairs::{Group, NEW, OLD, Pairs};
use crate::compare::indexed_map::IndexedMap;
use crate::compare::values::{hash, hash_of_pose_and_properties};

/// The largest group in which each object is compared with each other.
pub const MOST_COMPARED: usize = 64;

/// This many objects with one displacement are taken to have been moved as a group.
pub const FEWEST_MOVED_TOGETHER: usize = 3;

/// A hash of those values of an object that a pass compares.
pub type Signature = fn(&Object<'_>) -> u64;

/// The indices of one zone's objects, in the old map and in the new.
pub type Ranges = [Range<usize>; 2];

pub fn type_signature(object: &Object<'_>) -> u64 {
    hash(object.type_name())
}

pub fn signature_without_position(object: &Object<'_>) -> u64 {
    hash(&(object.type_name(), hash_of_pose_and_properties(object)))
}

/// A point in thousandths of a unit, so that equal displacements compare equal.
pub fn millimetres(point: DVec2) -> I64Vec2 {
    const FAR: DVec2 = DVec2::splat(1e18);
    (point * 1e3).round().clamp(-FAR, FAR).as_i64vec2()
}

/// Unpaired objects that lie in one gap between anchors and share a signature.
pub struct GapGroup {
    pub group: Group,
    /// Whether the gap is the last. New objects go to the end of a zone, so only there can one have replaced another.
    pub is_at_end: bool,
}

pub struct Matcher<'a> {
    /// The old map and the new.
    pub maps: [&'a IndexedMap<'a>; 2],
    zones: &'a Pairs,
    pub pairs: Pairs,
    /// The old objects for which it is a guess what became of them.
    pub ambiguous: HashSet<usize>,
    /// The old objects with relations that neither identical text nor an id has paired.
    pub unsettled: Vec<usize>,
}

impl<'a> Matcher<'a> {
    pub fn new(maps: [&'a IndexedMap<'a>; 2], zones: &'a Pairs) -> Self {
        let pairs = Pairs::none(maps[OLD].object_count(), maps[NEW].object_count());
        Self { maps, zones, pairs, ambiguous: HashSet::default(), unsettled: Vec::new() }
    }

    /// The zones that both maps have, as their old and new indices.
    pub fn paired_zones(&self) -> impl Iterator<Item = [usize; 2]> + use<'a> {
        self.zones.all()
    }

    pub fn object(&self, side: usize, index: usize) -> Object<'a> {
        self.maps[side].object(index)
    }

    /// The new index of the zone that an old object was in, if that zone is still there.
    pub fn former_zone(&self, old: usize) -> Option<usize> {
        self.zones.new_of(self.maps[OLD].zone_of(old))
    }

    /// How far apart an old object and a new one are, each measured from the centre of its zone.
    pub fn distance(&self, old: usize, new: usize) -> f64 {
        self.object(OLD, old).transform().pos.distance(self.object(NEW, new).transform().pos)
    }

    /// Whether either version has no unpaired object left in its range.
    pub fn is_exhausted(&self, ranges: &Ranges) -> bool {
        [OLD, NEW].into_iter().any(|side| self.pairs.unpaired(side, ranges[side].clone()).next().is_none())
    }

    /// Groups the unpaired objects of a zone by a signature.
    pub fn groups_in_zone(&self, ranges: &Ranges, signature: Signature) -> Vec<Group> {
        self.pairs.unpaired_groups(ranges, |side, index| Some(signature(&self.object(side, index))))
    }

    /// Groups the unpaired objects of a zone by their gap and a signature.
    pub fn groups_in_gaps(&self, ranges: &Ranges, signature: Signature) -> Vec<GapGroup> {
        if self.is_exhausted(ranges) {
            return Vec::new();
        }
        let anchors = Anchors::within(&self.pairs, ranges);
        let groups = self.pairs.unpaired_groups(ranges, |side, index| {
            Some(hash(&(anchors.gap_of(side, index), signature(&self.object(side, index)))))
        });
        let in_gap = |group: Group| GapGroup { is_at_end: anchors.gap_of(OLD, group.olds[0]) == anchors.count, group };
        groups.into_iter().map(in_gap).collect()
    }

    /// Groups the unpaired objects of the whole maps, apart from terrains. `signature` is told an object's version.
    pub fn groups_in_map(&self, signature: impl Fn(usize, &Object<'_>) -> Option<u64>) -> Vec<Group> {
        let all = self.maps.map(|map| 0..map.object_count());
        if self.is_exhausted(&all) {
            return Vec::new();
        }
        self.pairs.unpaired_groups(&all, |side, index| {
            let object = self.object(side, index);
            if object.is_terrain() { None } else { signature(side, &object) }
        })
    }
}
