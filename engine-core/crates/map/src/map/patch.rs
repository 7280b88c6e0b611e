//! The only way that a map changes.

use std::sync::Arc;

use easy_ext::ext;
use engine_base::encoding::Codec;

use super::index::ZoneLookup;
use super::zone::ZoneExt;
use super::{Locations, Map, Page, PageChanges, Zone, are_same_bytes};
use crate::syntax::content::Row;
use crate::syntax::number::DecimalMark;

/// Finished edits, to [apply](Map::apply). It fits only the state of the map that it was drafted from, or that it left.
#[derive(Clone)]
pub struct Patch {
    zones: Vec<Arc<Zone>>,
    /// Where zones come, go or change places, `zones` is the whole list, and this is the text above it, with the
    /// file's way of writing.
    head: Option<(Arc<Page>, Codec, DecimalMark)>,
    next_ids: (u32, u32),
}

impl Patch {
    /// Whether applying it would change nothing.
    pub fn is_empty(&self) -> bool {
        self.zones.is_empty() && self.head.is_none()
    }
}

#[ext(PatchExt)]
pub impl Patch {
    /// What turns one state of a map into another that was edited from it.
    fn between(old: &Map, new: &Map) -> Self {
        let next_ids = (new.next_object_id, new.next_zone_id);
        if !old.has_same_list(new) || old.codec != new.codec {
            return Self {
                zones: new.zones.clone(),
                head: Some((new.head.clone(), new.codec, new.decimal_mark)),
                next_ids,
            };
        }
        let changed = old
            .zones
            .iter()
            .zip(&new.zones)
            .filter(|(old, new)| !Arc::ptr_eq(old, new) && !same_text_and_ids(old, new));
        Self { zones: changed.map(|(_, new)| new.clone()).collect(), head: None, next_ids }
    }

    /// About how many bytes it holds that a map does not share.
    fn weight_beside(&self, map: &Map) -> usize {
        let weight = |zone: &Arc<Zone>| match map.zone(zone.id()) {
            Some(own) if Arc::ptr_eq(own, zone) => size_of_val(zone),
            own => {
                let changes = PageChanges::between(own.map_or(&[], |own| own.pages()), zone.pages());
                let alone = changes.come.iter().map(|at| &zone.pages()[*at]);
                let pages = alone.map(|page| size_of::<Page>() + page.text().len() + page.ids.len() * size_of::<Row>());
                size_of::<Zone>() + 5 * size_of_val(zone.pages()) + pages.sum::<usize>()
            }
        };
        self.zones.iter().map(weight).sum()
    }
}

impl Map {
    /// Makes a patch's edits, and leaves it holding what they replaced, so that applying it again undoes them. In any
    /// other state of the map than the one that the patch fits, the result is unspecified.
    pub fn apply(&mut self, patch: &mut Patch) {
        let mut same_outline = patch.head.is_none();
        if let Some((head, codec, decimal_mark)) = &mut patch.head {
            std::mem::swap(&mut self.head, head);
            std::mem::swap(&mut self.codec, codec);
            std::mem::swap(&mut self.decimal_mark, decimal_mark);
            patch.zones = self.replace_list(std::mem::take(&mut patch.zones));
        } else {
            for zone in &mut patch.zones {
                let Some(index) = self.zone_index(zone.id()) else { continue };
                same_outline &= self.zones[index].same_outline(zone);
                *zone = self.replace_zone(index, zone.clone());
            }
        }
        // Never lowered, so an id is not used again after an undo.
        self.next_object_id = self.next_object_id.max(patch.next_ids.0);
        self.next_zone_id = self.next_zone_id.max(patch.next_ids.1);
        if let Some(found) = (!same_outline).then(|| Locations::find(&self.zones)).filter(|it| *it != *self.locations) {
            self.locations = Arc::new(found);
        }
    }

    /// Whether the two have the same zones in the same order under the same numbers, whatever those hold.
    pub(super) fn has_same_list(&self, other: &Self) -> bool {
        let same = |(own, other): (&Arc<Zone>, &Arc<Zone>)| own.id() == other.id() && own.number() == other.number();
        (Arc::ptr_eq(&self.head, &other.head) || self.head.text() == other.head.text())
            && (Arc::ptr_eq(&self.lookup, &other.lookup)
                || (self.zones.len() == other.zones.len() && self.zones.iter().zip(&other.zones).all(same)))
    }

    /// Leaves the locations as they were. The zone must keep its number.
    pub(super) fn replace_zone(&mut self, index: usize, zone: Arc<Zone>) -> Arc<Zone> {
        for page in PageChanges::between(self.zones[index].pages(), zone.pages()).come {
            self.zone_of_object.record(&zone.pages()[page], zone.id());
        }
        std::mem::replace(&mut self.zones[index], zone)
    }

    /// The caller must then work out the locations.
    pub(super) fn replace_list(&mut self, zones: Vec<Arc<Zone>>) -> Vec<Arc<Zone>> {
        for zone in &zones {
            if self.zone(zone.id()).is_none_or(|old| !Arc::ptr_eq(old, zone)) {
                zone.pages().iter().for_each(|page| self.zone_of_object.record(page, zone.id()));
            }
        }
        self.lookup = Arc::new(ZoneLookup::new(&zones));
        std::mem::replace(&mut self.zones, zones)
    }
}

pub(super) fn same_text_and_ids(old: &Arc<Zone>, new: &Arc<Zone>) -> bool {
    let is_same = || {
        let (old, new) = (old.pages(), new.pages());
        let shared = old.iter().zip(new).take_while(|(old, new)| Arc::ptr_eq(old, new)).count();
        let sides = [&old[shared..], &new[shared..]];
        let [own, other] = sides.map(|pages| pages.iter().map(|page| page.text()));
        let [own_ids, other_ids] = sides.map(|pages| pages.iter().flat_map(|page| &page.ids));
        are_same_bytes(own, other) && own_ids.eq(other_ids)
    };
    Arc::ptr_eq(old, new) || is_same()
}
