//! The three maps of a merge, and what each zone and object is in the others.

use engine_base::space::RotationOrder;
use engine_level::prelude::*;
use engine_map::project::{FILE_NAME, Project};
use engine_map::{Map, Object, Zone};
use foldhash::HashSet;

use crate::compare::indexed_map::IndexedMap;
use crate::compare::matching::{Matching, Pairs, group_by_signature};
use crate::compare::pieces::{self, Piece};
use crate::compare::unchanged::{self, LaterZone, Run};
use crate::compare::values::{hash, hash_of_values};
use crate::compare::{Key, Version};

pub use crate::compare::side::{BASE, OURS, THEIRS, other_side};

/// Goes between the keys of zones, or of objects, and their indices in each version.
pub struct Identities {
    base_to_ours: Pairs,
    base_to_theirs: Pairs,
    /// What both sides added alike, with ours as the old list and theirs as the new.
    added_by_both: Pairs,
}

impl Identities {
    /// `counts` are the lengths of our list and theirs. `signature` is asked about each thing that a side added.
    fn new(pairs: [Pairs; 2], counts: [usize; 2], signature: impl Fn(usize, usize) -> u64) -> Self {
        let mut added_by_both = Pairs::none(counts[0], counts[1]);
        let added = pairs.each_ref().map(Pairs::added);
        for group in group_by_signature(added, |list, index| Some(signature([OURS, THEIRS][list], index))) {
            added_by_both.join_in_order(&group);
        }
        let [base_to_ours, base_to_theirs] = pairs;
        Self { base_to_ours, base_to_theirs, added_by_both }
    }

    fn pairs_with_base(&self, side: usize) -> &Pairs {
        if side == OURS { &self.base_to_ours } else { &self.base_to_theirs }
    }

    /// The key of what one version has at an index.
    pub fn key(&self, side: usize, index: usize) -> Key {
        if side == BASE {
            Key::Base(index)
        } else if let Some(in_base) = self.pairs_with_base(side).old_of(index) {
            Key::Base(in_base)
        } else if side == OURS {
            Key::Ours(index)
        } else if let Some(in_ours) = self.added_by_both.old_of(index) {
            Key::Ours(in_ours)
        } else {
            Key::Theirs(index)
        }
    }

    /// The index of something in each version that has it.
    pub fn indices(&self, key: Key) -> [Option<usize>; 3] {
        match key {
            Key::Base(index) => [Some(index), self.base_to_ours.new_of(index), self.base_to_theirs.new_of(index)],
            Key::Ours(index) => [None, Some(index), self.added_by_both.new_of(index)],
            Key::Theirs(index) => [None, None, Some(index)],
        }
    }

    /// Whether either side has added something that the other has not.
    pub fn has_one_sided_additions(&self) -> bool {
        self.base_to_ours.added().any(|index| self.added_by_both.new_of(index).is_none())
            || self.base_to_theirs.added().any(|index| self.added_by_both.old_of(index).is_none())
    }
}

/// The base, ours and theirs, matched with each other.
pub struct Sides<'a> {
    pub versions: [&'a Version; 3],
    /// The merged project, which says which objects are portals and which may float.
    pub project: Project,
    pub indexed: [IndexedMap<'a>; 3],
    pub zones: Identities,
    pub objects: Identities,
    /// The base's objects for which it is a guess what became of them in ours, and in theirs.
    ambiguous: [HashSet<usize>; 2],
}

impl<'a> Sides<'a> {
    /// `project` is the merged `project.toml`.
    pub fn new(versions: [&'a Version; 3], project: &[u8]) -> Self {
        Self::matched(versions, project, Matching::of)
    }

    /// The sides for taking back some of what happened since `old`. They have the very pairs that the diff had.
    pub fn for_revert(old: &'a Version, new: &'a Version) -> Self {
        Self::matched([new, new, old], &new.project, |new, old, order| Matching::of(old, new, order).inverse())
    }

    fn matched(
        versions: [&'a Version; 3],
        project: &[u8],
        match_theirs: fn(&IndexedMap<'_>, &IndexedMap<'_>, RotationOrder) -> Matching,
    ) -> Self {
        let project = Project::from_bytes(FILE_NAME.into(), project.to_vec());
        let indexed = versions.map(|version| IndexedMap::of(&version.map));
        let (ours, theirs) = rayon::join(
            || Matching::of(&indexed[BASE], &indexed[OURS], project.rotation_order),
            || match_theirs(&indexed[BASE], &indexed[THEIRS], project.rotation_order),
        );
        let zone_counts = [OURS, THEIRS].map(|side| indexed[side].zone_count());
        let zones = Identities::new([ours.zones, theirs.zones], zone_counts, |side, index| {
            hash(&pieces::own_text(indexed[side].zone(index)).collect::<String>())
        });
        let object_counts = [OURS, THEIRS].map(|side| indexed[side].object_count());
        let objects = Identities::new([ours.objects, theirs.objects], object_counts, |side, index| {
            hash(&(zones.key(side, indexed[side].zone_of(index)), hash_of_values(&indexed[side].object(index))))
        });
        Self { versions, project, indexed, zones, objects, ambiguous: [ours.ambiguous, theirs.ambiguous] }
    }

    pub fn map(&self, side: usize) -> &'a Map {
        self.indexed[side].map
    }

    pub fn maps(&self) -> [&'a Map; 3] {
        [BASE, OURS, THEIRS].map(|side| self.map(side))
    }

    /// The keys of one version's zones, in its order.
    pub fn zone_keys(&self, side: usize) -> impl Iterator<Item = Key> {
        (0..self.indexed[side].zone_count()).map(move |index| self.zones.key(side, index))
    }

    /// The key of one version's zone.
    pub fn key_of_zone(&self, side: usize, zone: &Zone) -> Option<Key> {
        Some(self.zones.key(side, self.map(side).zone_index(zone.id())?))
    }

    /// The key of one version's object.
    pub fn key_of_object(&self, side: usize, object: &Object<'_>) -> Option<Key> {
        Some(self.objects.key(side, self.indexed[side].index_of(object)?))
    }

    /// A zone in each version that has it.
    pub fn zone(&self, key: Key) -> [Option<&'a Zone>; 3] {
        let indices = self.zones.indices(key);
        [BASE, OURS, THEIRS].map(|side| indices[side].map(|index| self.indexed[side].zone(index)))
    }

    /// An object in each version that has it.
    pub fn object(&self, key: Key) -> [Option<Object<'a>>; 3] {
        let indices = self.objects.indices(key);
        [BASE, OURS, THEIRS].map(|side| indices[side].map(|index| self.indexed[side].object(index)))
    }

    /// The zone that lists an object, in each version that has the object.
    pub fn zones_of_object(&self, key: Key) -> [Option<Key>; 3] {
        let indices = self.objects.indices(key);
        [BASE, OURS, THEIRS].map(|side| Some(self.zones.key(side, self.indexed[side].zone_of(indices[side]?))))
    }

    /// The terrain object that we have in a zone.
    pub fn our_terrain(&self, zone: Key) -> Option<Key> {
        let terrain = self.indexed[OURS].terrain_of(self.zones.indices(zone)[OURS]?)?;
        Some(self.objects.key(OURS, terrain))
    }

    /// The pieces of one version's zone, where the objects of each of the `runs` make one piece.
    pub fn pieces(&self, side: usize, zone: usize, runs: &[Run]) -> Vec<Piece<'a>> {
        let in_this_version = |run: &Run| {
            if side == BASE {
                run.clone()
            } else {
                unchanged::in_later_version(run, self.objects.pairs_with_base(side))
            }
        };
        let runs: Vec<_> = runs.iter().map(in_this_version).collect();
        pieces::of_zone(&self.indexed[side], zone, |index| self.objects.key(side, index), &runs)
    }

    /// The runs of a zone's objects that there is nothing to decide about.
    pub fn unchanged_runs(&self, key: Key) -> Vec<Run> {
        let [Some(base), Some(ours), Some(theirs)] = self.zones.indices(key) else { return Vec::new() };
        let later =
            |side: usize, zone| LaterZone { map: &self.indexed[side], zone, pairs: self.objects.pairs_with_base(side) };
        let later = [later(OURS, ours), later(THEIRS, theirs)];
        let keeps_order = |LaterZone { map, zone, pairs }: &LaterZone<'_>| {
            pairs.within(self.indexed[BASE].objects_of(base), map.objects_of(*zone)).map(|[_, new]| new).is_sorted()
        };
        // Which objects have moved in a list is told by counting them, so a reordered list must have them one by one.
        if !later.iter().all(keeps_order) {
            return Vec::new();
        }
        let is_certain = |object: usize| self.ambiguous.iter().all(|ambiguous| !ambiguous.contains(&object));
        unchanged::runs(&self.indexed[BASE], base, &later, is_certain)
    }

    /// The objects of the base for which it is a guess what either side did to them.
    pub fn ambiguous_objects(&self) -> impl Iterator<Item = Key> {
        self.ambiguous.iter().flatten().map(|index| Key::Base(*index))
    }

    /// Whether it is a guess what one side did to an object.
    pub fn is_ambiguous(&self, side: usize, key: Key) -> bool {
        matches!(key, Key::Base(index) if self.ambiguous[side - OURS].contains(&index))
    }

    /// Whether a zone is the first of its location in one version.
    pub fn starts_location(&self, side: usize, zone: usize) -> bool {
        self.map(side).locations().of_zone(zone).zones().start == zone
    }
}
