//! Looking things up in a draft, with a refusal for whatever is not there.

use std::sync::Arc;

use engine_base::lines;

use super::error::{EditError, Refusal};
use super::state::Draft;
use crate::ids::{ObjectId, ZoneId};
use crate::map::MapExt;
use crate::object::{Object, ObjectExt};
use crate::page::Page;
use crate::syntax::object_style::ObjectStyle;
use crate::syntax::splice;
use crate::zone::{Zone, ZoneTitle};

impl Draft<'_> {
    /// Some objects, in file order and each once.
    pub(super) fn existing(&self, ids: &[ObjectId]) -> Result<Vec<Object<'_>>, EditError> {
        let mut ids = ids.to_vec();
        ids.sort_unstable();
        ids.dedup();
        let objects = self.map.objects(ids.iter().copied());
        if objects.len() == ids.len() { Ok(objects) } else { Err(EditError(Refusal::NoSuchObject)) }
    }

    pub(super) fn existing_object(&self, id: ObjectId) -> Result<Object<'_>, EditError> {
        self.map.object(id).ok_or(EditError(Refusal::NoSuchObject))
    }

    pub(super) fn existing_zone(&self, id: ZoneId) -> Result<&Zone, EditError> {
        Ok(&self.map.zones[self.index_of(id)?])
    }

    pub(super) fn index_of(&self, id: ZoneId) -> Result<usize, EditError> {
        self.map.zone_index(id).ok_or(EditError(Refusal::NoSuchZone))
    }

    pub(super) fn terrain_of(&self, zone: ZoneId) -> Result<Object<'_>, EditError> {
        let zone = self.existing_zone(zone)?;
        zone.terrain_object().ok_or(EditError(Refusal::NoTerrain(ZoneTitle::of(zone))))
    }

    /// Each zone that was there and has been rewritten, before and after.
    pub(super) fn changed_zones(&self) -> Vec<(&Zone, &Zone)> {
        let mut changed = Vec::new();
        for (index, new) in self.map.zones.iter().enumerate() {
            // Most zones are where they were, which saves looking them up.
            if self.base.zones.get(index).is_some_and(|old| Arc::ptr_eq(old, new)) {
                continue;
            }
            if let Some(old) = self.base.zone(new.id())
                && !Arc::ptr_eq(old, new)
            {
                changed.push((&**old, &**new));
            }
        }
        changed
    }

    /// The line break for new lines at an offset of a page.
    pub(super) fn line_break_near(&self, page: &Page, at: usize) -> &'static str {
        lines::break_near(page.text(), at).unwrap_or_else(|| self.map.usual_line_break())
    }

    /// The style for objects that are added to a zone: that of its last.
    pub(super) fn style_at_end(&self, zone: &Zone) -> ObjectStyle {
        let page = zone.last_page();
        let line_break = self.line_break_near(page, page.content.last_token_end);
        match zone.object_count().checked_sub(1).and_then(|last| zone.object(last)) {
            Some(neighbour) => ObjectStyle::of(&neighbour.scan(), line_break),
            None => {
                let indent = splice::deeper(lines::indent(page.text(), 0));
                ObjectStyle { property_indent: Some(splice::deeper(&indent)), indent, line_break }
            }
        }
    }
}
