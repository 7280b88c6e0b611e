//! Edits that are given as splices. After those to a zone's text, it may hold any zones and objects at all.

use std::collections::HashMap;
use std::sync::Arc;

use easy_ext::ext;
use engine_base::lines::{self, Span};

use super::error::{EditError, Refusal};
use super::state::Draft;
use crate::ids::{ObjectId, ZoneId};
use crate::locations::Locations;
use crate::map::MapExt;
use crate::object::Object;
use crate::page::{Page, text_of};
use crate::read::sequential::read_zones;
use crate::syntax::MAX_LINE_BYTES;
use crate::syntax::splice::{self, Splice};
use crate::zone::Zone;

/// Splicing the text of objects, or of a whole zone.
#[ext(DraftTextExt)]
pub impl Draft<'_> {
    /// Changes words within objects, which are in file order and on pages that this draft has not yet changed.
    fn splice_objects(
        &mut self,
        objects: &[Object<'_>],
        splices: impl Fn(&Object<'_>) -> Vec<Splice> + Sync,
    ) -> Result<(), EditError> {
        let edits = self.page_edits(objects, |object, edit| edit.change_row(object.row, splices(object)))?;
        for splice in edits.values().flat_map(|edit| &edit.splices) {
            self.map.check_writable(&splice.text)?;
        }
        self.rewrite(edits)
    }

    /// Splices the text of a zone, or that above the first. The draft then keeps no rule: the text is the designer's.
    fn splice_text(&mut self, zone: Option<ZoneId>, splices: &[Splice]) -> Result<(), EditError> {
        let index = zone.map(|zone| self.index_of(zone)).transpose()?;
        let own = text_of(self.map.pages_of(zone));
        if splices.iter().any(|splice| own.get(splice.span.clone()).is_none()) {
            return Err(EditError(Refusal::StaleText));
        }
        for splice in splices {
            self.map.check_encodable(&splice.text)?;
        }
        self.is_verbatim = true;
        // Without its opening tag a zone is part of what comes before, and without its closing one it may take in
        // what follows. So read from the one before, and on until one is as it was.
        let first = index.and_then(|index| index.checked_sub(1));
        let mut end = index.map_or(1, |index| index + 2);
        loop {
            end = end.min(self.map.zones.len());
            let (head, zones) = self.read_again(first, end, zone, splices)?;
            let is_settled =
                zones.last().zip(self.map.zones[..end].last()).is_some_and(|(new, old)| Arc::ptr_eq(new, old));
            if is_settled || end == self.map.zones.len() {
                let mut all = self.map.zones.to_vec();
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

impl Draft<'_> {
    /// Reads the zones from index `first`, or else from the top of the file, up to `end` again, with splices made in
    /// the text of `spliced`. Gives the page above the first zone, and the zones that were read. An object that starts
    /// where one did keeps its id.
    fn read_again(
        &mut self,
        first: Option<usize>,
        end: usize,
        spliced: Option<ZoneId>,
        splices: &[Splice],
    ) -> Result<(Arc<Page>, Vec<Arc<Zone>>), EditError> {
        let old = self.map.zones[first.unwrap_or(0)..end].to_vec();
        let mut joined = JoinedText::default();
        let splices_of = |zone| if zone == spliced { splices } else { &[] };
        if first.is_none() {
            joined.push(self.map.pages_of(None), splices_of(None));
        }
        for zone in &old {
            joined.zone_at.insert(joined.text.len(), zone.id());
            joined.push(self.map.pages_of(Some(zone.id())), splices_of(Some(zone.id())));
        }
        let JoinedText { text, mut object_at, zone_at } = joined;
        if lines::first_longer_than(&text, MAX_LINE_BYTES).is_some() {
            return Err(EditError(Refusal::LineTooLong));
        }

        let source = Arc::new(text);
        let mut head = self.map.head.clone();
        let mut at = 0;
        if first.is_none() {
            head = Page::head_of(source.clone());
            at = head.text().len();
        }
        let read = read_zones(&source, at, |at| object_at.remove(&at).unwrap_or_else(|| self.map.new_object_id()));
        let has_as_many_zones = read.len() == old.len();
        let mut zones = Vec::new();
        for (index, pages) in read.into_iter().enumerate() {
            // A line typed above an opening tag moves the zone's start, but it is still that zone.
            let id = if has_as_many_zones {
                old[index].id()
            } else {
                zone_at.get(&at).copied().unwrap_or_else(|| self.map.new_zone_id())
            };
            at += pages.iter().map(|page| page.text().len()).sum::<usize>();
            zones.push(self.map.share_if_unchanged(Zone::new(id, pages)));
        }
        Ok((head, zones))
    }
}

/// The spliced text of some zones, with the offsets at which the old zones and objects now start.
#[derive(Default)]
struct JoinedText {
    text: String,
    object_at: HashMap<usize, ObjectId>,
    zone_at: HashMap<usize, ZoneId>,
}

impl JoinedText {
    fn push(&mut self, pages: &[Arc<Page>], splices: &[Splice]) {
        let offsets = OffsetMap::new(splices);
        let mut page_start = 0;
        for page in pages {
            for (row, id) in page.content.rows.iter().zip(&page.ids) {
                if let Some(at) = offsets.after_splices(page_start + row.span().start) {
                    self.object_at.insert(self.text.len() + at, *id);
                }
            }
            page_start += page.text().len();
        }
        self.text += &splice::apply(&text_of(pages), splices.to_vec());
    }
}

/// Follows offsets through some splices.
struct OffsetMap {
    /// What the splices replace, in order.
    spans: Vec<Span>,
    /// How much the text grows by the first so many splices, from none to all.
    growth: Vec<isize>,
}

impl OffsetMap {
    fn new(splices: &[Splice]) -> Self {
        let mut sorted: Vec<_> = splices.iter().collect();
        sorted.sort_by_key(|splice| (splice.span.start, splice.span.end));
        let mut growth = vec![0];
        let mut total = 0;
        for splice in &sorted {
            total += splice.text.len() as isize - splice.span.len() as isize;
            growth.push(total);
        }
        Self { spans: sorted.iter().map(|splice| splice.span.clone()).collect(), growth }
    }

    /// Where an offset is after the splices. `None` if one removed what was there.
    fn after_splices(&self, at: usize) -> Option<usize> {
        let passed = self.spans.partition_point(|span| span.end <= at);
        if self.spans.get(passed).is_some_and(|span| span.contains(&at)) {
            return None;
        }
        at.checked_add_signed(self.growth[passed])
    }
}
