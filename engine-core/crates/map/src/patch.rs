//! The only way that a map changes: by swapping some of its zones with those of a patch.

use std::sync::Arc;

use easy_ext::ext;
use engine_base::encoding::Codec;
use foldhash::HashSet;

use crate::ids::{ObjectId, ZoneId};
use crate::locations::Locations;
use crate::map::Map;
use crate::page::{Page, PageChanges};
use crate::syntax::content::Row;
use crate::syntax::number::DecimalMark;
use crate::zone::{Zone, ZoneExt};

/// Finished edits, to [apply](Map::apply). It fits only the state of the map that it was drafted from, or that it left.
#[derive(Clone)]
pub struct Patch {
    /// The zones that differ, or all of them if there is a `file`.
    zones: Vec<Arc<Zone>>,
    /// Present where more than the content of zones differs, such as when zones come, go or change places.
    file: Option<FileParts>,
    next_object_id: u32,
    next_zone_id: u32,
}

/// What a map's file has besides its zones.
#[derive(Clone)]
struct FileParts {
    head: Arc<Page>,
    codec: Codec,
    decimal_mark: DecimalMark,
}

impl Patch {
    /// Whether applying it would change nothing.
    pub fn is_empty(&self) -> bool {
        self.zones.is_empty() && self.file.is_none()
    }

    /// What gives a map these very pages, even where its own have the same text and only end elsewhere.
    pub(crate) fn to_pages(map: &Map, head: Arc<Page>, mut zones: Vec<Arc<Zone>>, next_object_id: u32) -> Self {
        let next_zone_id = zones.iter().map(|zone| zone.id().0.saturating_add(1)).max().unwrap_or(0);
        let place = |zone: &Arc<Zone>| (zone.id(), zone.number());
        let mut file = None;
        if Arc::ptr_eq(&map.head, &head) && map.zones.iter().map(place).eq(zones.iter().map(place)) {
            let mut old = map.zones.iter();
            zones.retain(|zone| old.next().is_none_or(|old| !Arc::ptr_eq(old, zone)));
        } else {
            file = Some(FileParts { head, codec: map.codec, decimal_mark: map.decimal_mark });
        }
        Self { zones, file, next_object_id, next_zone_id }
    }
}

/// Making a patch from two states of a map, and measuring its memory.
#[ext(PatchExt)]
pub impl Patch {
    /// What turns one state of a map into another that was edited from it.
    fn between(old: &Map, new: &Map) -> Self {
        let mut patch =
            Self { zones: Vec::new(), file: None, next_object_id: new.next_object_id, next_zone_id: new.next_zone_id };
        if old.has_same_list(new) && old.codec == new.codec {
            for (old_zone, new_zone) in old.zones.iter().zip(new.zones()) {
                if !old_zone.same_text_and_ids(new_zone) {
                    patch.zones.push(new_zone.clone());
                }
            }
        } else {
            patch.zones = new.zones.to_vec();
            patch.file = Some(FileParts { head: new.head.clone(), codec: new.codec, decimal_mark: new.decimal_mark });
        }
        patch
    }

    /// The zones that it would give a map.
    fn zones(&self) -> &[Arc<Zone>] {
        &self.zones
    }

    /// About how many bytes it holds that a map does not share.
    fn unshared_bytes(&self, map: &Map) -> usize {
        let weight = |zone: &Arc<Zone>| match map.zone(zone.id()) {
            Some(own) if Arc::ptr_eq(own, zone) => size_of_val(zone),
            own => {
                let changes = PageChanges::between(own.map_or(&[], |own| own.pages()), zone.pages());
                let alone = changes.added.iter().map(|at| &zone.pages()[*at]);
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
        let mut same_outline = patch.file.is_none();
        if let Some(file) = &mut patch.file {
            std::mem::swap(&mut self.head, &mut file.head);
            std::mem::swap(&mut self.codec, &mut file.codec);
            std::mem::swap(&mut self.decimal_mark, &mut file.decimal_mark);
            patch.zones = self.replace_list(std::mem::take(&mut patch.zones));
        } else {
            for zone in &mut patch.zones {
                let Some(index) = self.zone_index(zone.id()) else { continue };
                same_outline &= self.zones[index].same_outline(zone);
                *zone = self.replace_zone(index, zone.clone());
            }
        }
        // Never lowered, so an id is not used again after an undo.
        self.next_object_id = self.next_object_id.max(patch.next_object_id);
        self.next_zone_id = self.next_zone_id.max(patch.next_zone_id);
        if !same_outline {
            let locations = Locations::find(&self.zones);
            // Equal ones keep their address, by which others know that they have not changed.
            if locations != *self.locations {
                self.locations = Arc::new(locations);
            }
        }
    }

    /// Whether the two have the same zones in the same order under the same numbers, whatever those hold, and the same
    /// text above them.
    fn has_same_list(&self, other: &Self) -> bool {
        if !Arc::ptr_eq(&self.head, &other.head) && self.head.text() != other.head.text() {
            return false;
        }
        let mut pairs = self.zones.iter().zip(other.zones());
        Arc::ptr_eq(&self.lookup, &other.lookup)
            || (self.zones.len() == other.zones.len()
                && pairs.all(|(own, other)| own.id() == other.id() && own.number() == other.number()))
    }
}

/// Taking over another version of a map.
#[ext(MapPatchExt)]
pub impl Map {
    /// What turns this map into `new`, which was read apart from it. The two functions give the id to keep for a zone
    /// and for an object of `new`, by its index in the whole file.
    fn patch_to(
        &self,
        new: &Self,
        zone_id: impl Fn(usize) -> Option<ZoneId>,
        object_id: impl Fn(usize) -> Option<ObjectId>,
    ) -> Patch {
        let mut next = Self { codec: new.codec, decimal_mark: new.decimal_mark, ..self.clone() };
        let own_pages: HashSet<_> = self.pages().map(Arc::as_ptr).collect();
        let mut objects_before = 0;
        let mut zones = Vec::new();
        for (zone_index, zone) in new.zones.iter().enumerate() {
            let id = zone_id(zone_index).unwrap_or_else(|| next.new_zone_id());
            let old_zone = self.zone(id);
            let mut pages = Vec::new();
            for (page_index, page) in zone.pages().iter().enumerate() {
                let objects = objects_before..objects_before + page.ids.len();
                objects_before = objects.end;
                let ids: Vec<_> =
                    objects.map(|index| object_id(index).unwrap_or_else(|| next.new_object_id())).collect();
                if page.ids == ids && own_pages.contains(&Arc::as_ptr(page)) {
                    pages.push(page.clone());
                } else if let Some(old) = old_zone.and_then(|old_zone| old_zone.pages().get(page_index))
                    && old.ids == ids
                    && old.text() == page.text()
                    && old.content == page.content
                {
                    pages.push(old.clone());
                } else {
                    pages.push(Page::detached(page.text(), page.content.clone(), ids));
                }
            }
            zones.push(self.share_if_unchanged(Zone::new(id, pages)));
        }
        next.head = Page::detached(new.head.text(), new.head.content.clone(), Vec::new());
        next.replace_list(zones);
        Patch::between(self, &next)
    }
}
