//! Taking over another version of a map, and what was merged into it.

use std::sync::Arc;

use easy_ext::ext;

use super::patch::{PatchExt, same_text_and_ids};
use super::zone::ZoneExt;
use super::{Declaration, Draft, EditError, Map, Name, ObjectId, Page, Patch, Zone, ZoneId};

#[ext(MapAdoptExt)]
pub impl Map {
    /// What turns this map into `new`, which was read apart from it. The two functions give the id to keep for a zone
    /// and for an object of `new`, by its place in the whole file.
    fn patch_to(
        &self,
        new: &Self,
        zone_id: impl Fn(usize) -> Option<ZoneId>,
        object_id: impl Fn(usize) -> Option<ObjectId>,
    ) -> Patch {
        let (mut next, mut places) = (Self { codec: new.codec, decimal_mark: new.decimal_mark, ..self.clone() }, 0..);
        let fresh = |counter: &mut u32| std::mem::replace(counter, *counter + 1);
        let (own, mut zones) = (self.pages().map(Arc::as_ptr).collect::<foldhash::HashSet<_>>(), Vec::new());
        for (index, zone) in new.zones.iter().enumerate() {
            let id = zone_id(index).unwrap_or_else(|| ZoneId(fresh(&mut next.next_zone_id)));
            let (old, mut pages) = (self.zone(id), Vec::new());
            for (place, page) in zone.pages().iter().enumerate() {
                let ids = places.by_ref().take(page.ids.len());
                let ids: Vec<_> =
                    ids.map(|at| object_id(at).unwrap_or_else(|| ObjectId(fresh(&mut next.next_object_id)))).collect();
                let is_same = |it: &&Arc<Page>| it.ids == ids && it.text() == page.text() && it.content == page.content;
                let shared = Some(page).filter(|page| page.ids == ids && own.contains(&Arc::as_ptr(page)));
                let same = shared.or_else(|| old?.pages().get(place).filter(is_same));
                pages.push(same.cloned().unwrap_or_else(|| Page::apart(page.text(), page.content.clone(), ids)));
            }
            let zone = Arc::new(Zone::new(id, pages));
            zones.push(old.filter(|old| same_text_and_ids(old, &zone)).cloned().unwrap_or(zone));
        }
        next.head = Page::apart(new.head.text(), new.head.content.clone(), Vec::new());
        next.replace_list(zones);
        Patch::between(self, &next)
    }
}

#[ext(DraftAdoptExt)]
pub impl Draft<'_> {
    /// Removes and adds declarations by the places of their zones, then has locations start where `starts` says.
    fn settle_declarations(
        &mut self,
        surplus: &[(usize, Name)],
        missing: &[(usize, Declaration)],
        starts: &[bool],
    ) -> Result<(), EditError> {
        self.is_verbatim = true;
        surplus.iter().try_for_each(|(zone, name)| self.undeclare(*zone, |declared| declared == name))?;
        missing.iter().try_for_each(|(zone, model)| self.declare(*zone, std::slice::from_ref(model)))?;
        self.hold_boundaries(starts)
    }
}
