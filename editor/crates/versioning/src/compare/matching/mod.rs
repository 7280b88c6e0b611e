//! Works out which zone and object of one version is which of another. Few of them have an id to say so.
//!
//! Zones are paired first, and then objects. Both go in passes from the surest evidence to the weakest. Each pass
//! computes a **signature** of whatever is still unpaired, which is a hash of some of its values, and pairs old and new
//! entries whose signatures are equal. The objects whose pairing, or lack of one, is only a guess are **ambiguous**.

mod ambiguity;
mod anchors;
mod identity;
mod matcher;
mod objects;
mod pairs;
mod zones;

use engine_base::space::RotationOrder;
use engine_level::prelude::*;
use engine_map::Patch;
use foldhash::HashSet;

use super::indexed_map::IndexedMap;
use super::version::Version;
use matcher::Matcher;

pub use pairs::{NEW, OLD, Pairs, group_by_signature};
pub use zones::pair_zones;

/// The zones and objects of two maps, paired by their indices.
pub struct Matching {
    pub zones: Pairs,
    pub objects: Pairs,
    /// The old objects for which it is a guess what became of them.
    pub ambiguous: HashSet<usize>,
}

impl Matching {
    /// `order` is the project's, by which a member's place in its group is worked out.
    pub fn of(old: &IndexedMap<'_>, new: &IndexedMap<'_>, order: RotationOrder) -> Self {
        let zones = pair_zones(old.map, new.map);
        let mut matcher = Matcher::new([old, new], &zones);
        let ranges = matcher.pair_untouched();
        let identified = matcher.pair_by_identity(order);
        matcher.pair_by_evidence(&ranges);
        matcher.guess_the_rest(&ranges);
        matcher.trust_identities(&identified);
        let Matcher { pairs: objects, ambiguous, .. } = matcher;
        Self { zones, objects, ambiguous }
    }

    /// The same pairs, for going back from the new version to the old. Nothing in it is ambiguous.
    pub fn inverse(self) -> Self {
        Self { zones: self.zones.inverse(), objects: self.objects.inverse(), ambiguous: HashSet::default() }
    }
}

/// The patch that turns `old` into `new`, in which each zone and object that is still there keeps its id.
pub fn keeping_ids(old: &Version, new: &Version) -> Patch {
    let order = new.read_project().rotation_order;
    let [old, new] = [&old.map, &new.map];
    let indexed = IndexedMap::of(old);
    let Matching { zones, objects, .. } = Matching::of(&indexed, &IndexedMap::of(new), order);
    old.patch_to(
        new,
        |zone| Some(old.zones()[zones.old_of(zone)?].id()),
        |object| Some(indexed.object(objects.old_of(object)?).id()),
    )
}
