//! Edits to the text itself, after which it may hold any zones and objects at all.

use std::collections::HashMap;
use std::sync::Arc;

use easy_ext::ext;
use engine_base::lines;

use super::draft::EditErrorExt;
use super::page::text_of;
use super::paging::read_zones;
use super::patch::same_text_and_ids;
use super::{Draft, EditError, Locations, MapExt, Page, Zone, ZoneId};
use crate::syntax::MAX_LINE_BYTES;
use crate::syntax::content::PageStart;
use crate::syntax::reader::read_page;
use crate::syntax::splice::{self, Splice};

impl Draft<'_> {
    /// From the zone at `first`, or else from the top of the file. An object that starts where one did keeps its id.
    fn read_again(
        &mut self,
        first: Option<usize>,
        end: usize,
        spliced: Option<ZoneId>,
        splices: &[Splice],
    ) -> Result<(Arc<Page>, Vec<Arc<Zone>>), EditError> {
        let old = self.map.zones[first.unwrap_or(0)..end].to_vec();
        let (mut text, mut object_at, mut zone_at) = (String::new(), HashMap::new(), HashMap::new());
        for zone in first.is_none().then_some(None).into_iter().chain(old.iter().map(|zone| Some(zone.id()))) {
            let (pages, splices) = (self.map.pages_of(zone), if zone == spliced { splices } else { &[] });
            let moved = shifter(splices);
            zone_at.extend(zone.map(|zone| (text.len(), zone)));
            let mut page_start = 0;
            for page in pages {
                let starts = page.content.rows.iter().map(|row| moved(page_start + row.span().start));
                object_at.extend(starts.zip(&page.ids).filter_map(|(at, id)| Some((text.len() + at?, *id))));
                page_start += page.text().len();
            }
            text += &splice::apply(&text_of(pages), splices.to_vec());
        }
        if lines::first_longer_than(&text, MAX_LINE_BYTES).is_some() {
            return Err(EditError::line_too_long());
        }
        let source = Arc::new(text);
        let head = first
            .is_none()
            .then(|| Arc::new(Page::new(source.clone(), 0, read_page(&source, PageStart::File).0, Vec::new())));
        let mut at = head.as_ref().map_or(0, |head| head.text().len());
        let read = read_zones(&source, at, |at| object_at.remove(&at).unwrap_or_else(|| self.new_ids(1)[0]));
        let mut zones = Vec::new();
        for (index, pages) in read.iter().enumerate() {
            // A line typed above an opening tag moves the zone's start, but it is still that zone.
            let by_place = (read.len() == old.len()).then(|| old[index].id());
            let id = by_place.or(zone_at.get(&at).copied()).unwrap_or_else(|| {
                self.map.next_zone_id += 1;
                ZoneId(self.map.next_zone_id - 1)
            });
            at += pages.iter().map(|page| page.text().len()).sum::<usize>();
            let zone = Arc::new(Zone::new(id, pages.clone()));
            zones.push(self.map.zone(id).filter(|old| same_text_and_ids(old, &zone)).cloned().unwrap_or(zone));
        }
        Ok((head.unwrap_or(self.map.head.clone()), zones))
    }
}

#[ext(DraftRereadExt)]
pub impl Draft<'_> {
    /// Splices the text of a zone, or that above the first. The draft then keeps no rule: the text is the designer's.
    fn splice_text(&mut self, zone: Option<ZoneId>, splices: &[Splice]) -> Result<(), EditError> {
        let (place, own) = (zone.map(|zone| self.index_of(zone)).transpose()?, text_of(self.map.pages_of(zone)));
        if splices.iter().any(|splice| own.get(splice.span.clone()).is_none()) {
            return Err(EditError::new("the text has changed since this edit was made"));
        }
        splices.iter().try_for_each(|splice| self.map.check_encodable(&splice.text))?;
        self.is_verbatim = true;
        // Without its opening tag a zone is part of what comes before, and without its closing one it may take in
        // what follows. So read from the one before, and on until one is as it was.
        let first = place.and_then(|index| index.checked_sub(1));
        let mut end = place.map_or(1, |index| index + 2);
        loop {
            end = end.min(self.map.zones.len());
            let (head, zones) = self.read_again(first, end, zone, splices)?;
            let is_settled =
                zones.last().zip(self.map.zones[..end].last()).is_some_and(|(new, old)| Arc::ptr_eq(new, old));
            if is_settled || end == self.map.zones.len() {
                let mut all = self.map.zones.clone();
                all.splice(first.unwrap_or(0)..end, zones);
                self.map.head = head;
                self.map.replace_list(all);
                self.map.locations = Arc::new(Locations::find(&self.map.zones));
                return Ok(());
            }
            end += 1;
        }
    }
}

/// Where an offset is after the splices. `None` if one removed what was there.
fn shifter(splices: &[Splice]) -> impl Fn(usize) -> Option<usize> {
    let mut sorted: Vec<_> = splices.iter().map(|it| (it.span.clone(), it.text.len())).collect();
    sorted.sort_by_key(|(span, _)| (span.start, span.end));
    let growth = sorted.iter().scan(0, |sum: &mut isize, (span, length)| {
        *sum += *length as isize - span.len() as isize;
        Some(*sum)
    });
    let growth: Vec<_> = std::iter::once(0).chain(growth).collect();
    move |at| {
        let passed = sorted.partition_point(|(span, _)| span.end <= at);
        at.checked_add_signed(growth[passed]).filter(|_| sorted.get(passed).is_none_or(|(span, _)| !span.contains(&at)))
    }
}
