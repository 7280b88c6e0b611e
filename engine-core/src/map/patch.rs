//! The only way that a map changes.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Locations, Map, Zone, ZoneId};

/// Zones to swap into a map. Applying it leaves it holding the zones that they replaced, so applying it
/// again undoes it. It fits only the state of the map that it was drafted from, or that it left.
#[derive(Clone)]
pub struct Patch {
    pub(super) zones: Vec<Arc<Zone>>,
    pub(super) next_object_id: u32,
}

impl Patch {
    /// Whether applying it would change nothing.
    pub fn is_empty(&self) -> bool {
        self.zones.is_empty()
    }
}

/// What applying a patch touched.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangeSet {
    /// The zones whose text changed.
    pub zones: Vec<ZoneId>,
    /// Whether any location's zones or models changed, which can affect zones that are not listed.
    pub locations: bool,
}

impl Map {
    /// Swaps the patch's zones with the map's.
    pub fn apply(&mut self, patch: &mut Patch) -> ChangeSet {
        let mut changes = ChangeSet::default();
        let mut same_outline = true;
        for zone in &mut patch.zones {
            let Some(index) = self.zone_index(zone.id()) else { continue };
            same_outline &= self.zones[index].same_outline(zone);
            *zone = self.replace_zone(index, zone.clone());
            changes.zones.push(zone.id());
        }
        // Never lowered, so an id is not used again after an undo.
        self.next_object_id = self.next_object_id.max(patch.next_object_id);
        if let Some(found) = (!same_outline).then(|| Locations::find(&self.zones)).filter(|it| *it != *self.locations) {
            self.locations = Arc::new(found);
            changes.locations = true;
        }
        changes
    }

    /// Leaves the locations as they were.
    pub(super) fn replace_zone(&mut self, index: usize, zone: Arc<Zone>) -> Arc<Zone> {
        let known: HashSet<_> = self.zones[index].pages().iter().map(Arc::as_ptr).collect();
        for page in zone.pages().iter().filter(|page| !known.contains(&Arc::as_ptr(page))) {
            self.zone_of_object.record(page, zone.id());
        }
        std::mem::replace(&mut self.zones[index], zone)
    }
}
