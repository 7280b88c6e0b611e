//! Moves the text of whole zones in and out of a map, and leaves the comments and blank lines between them in order.
//!
//! A zone's pages run up to the next zone's opening tag. What follows its own closing tag is its trailer, which is
//! usually about the next zone, and so stays behind when the zone moves.

use std::sync::Arc;

use engine_base::lines::{self, Span};

use super::error::{EditError, Refusal};
use super::rewrite::PageIndex;
use super::state::Draft;
use crate::ids::{ObjectId, ZoneId};
use crate::map::MapExt;
use crate::page::{Page, text_of};
use crate::read::sequential::read_zones;
use crate::syntax::splice::Splice;
use crate::zone::{Zone, ZoneExt};

impl Draft<'_> {
    /// Moves a zone's text, with the comment right above it.
    pub(super) fn move_zone_after(&mut self, zone: ZoneId, after: ZoneId) -> Result<(), EditError> {
        let index = self.index_of(zone)?;
        if zone == after || index == self.index_of(after)? + 1 {
            return Ok(());
        }
        let mut comment = String::new();
        // What stands above the first zone may as well be about the whole map.
        if let Some(before) = index.checked_sub(1) {
            comment = self.cut_end(before, comment_start(&self.map.zones[before]))?;
        }
        let moved = self.take_out(zone)?;
        let index = self.index_of(after)?;
        let trailer = self.make_room_after(index, &comment)?;
        self.insert_at(index + 1, reread_zone(&moved, text_of(moved.pages()) + &trailer)?);
        Ok(())
    }

    /// Adds a zone with this text, last in the location of `beside`. With none, it is first in the map.
    pub(super) fn insert_new(&mut self, beside: Option<ZoneId>, mut text: String) -> Result<ZoneId, EditError> {
        let id = self.map.new_zone_id();
        let index = beside.and_then(|zone| self.map.location_of(zone)).map_or(0, |location| location.zones().end);
        match index.checked_sub(1) {
            Some(before) => text += &self.make_room_after(before, "")?,
            None => self.extend_end(None, "")?,
        }
        let zones = read_zones(&Arc::new(text), 0, |_| self.map.new_object_id());
        self.insert_at(index, Arc::new(Zone::new(id, zones.into_iter().next().unwrap_or_default())));
        self.membership.join(id, beside);
        self.intend_locations();
        Ok(id)
    }

    /// Readies the zone at an index to be followed by another, which has this comment above it. Gives its trailer, such
    /// as the comment of the next zone, which must now follow the new one.
    fn make_room_after(&mut self, index: usize, comment: &str) -> Result<String, EditError> {
        let trailer = self.cut_end(index, self.map.zones[index].trailer_start())?;
        // If a blank line parted the zones, one parts the new zone too.
        let gap = if lines::end(&trailer, 0) == 0 { lines::break_after(&trailer, 0) } else { "" };
        self.extend_end(Some(index), &format!("{gap}{comment}"))?;
        Ok(trailer)
    }

    fn insert_at(&mut self, index: usize, zone: Arc<Zone>) {
        let mut zones = self.map.zones.to_vec();
        zones.insert(index, zone);
        self.map.replace_list(zones);
    }

    /// Removes a zone, and gives it without its trailer, which stays in the map.
    pub(super) fn take_out(&mut self, zone: ZoneId) -> Result<Arc<Zone>, EditError> {
        let index = self.index_of(zone)?;
        let trailer = self.cut_end(index, self.map.zones[index].trailer_start())?;
        self.extend_end(Some(index), "")?;
        let mut zones = self.map.zones.to_vec();
        let taken = zones.remove(index);
        self.map.replace_list(zones);
        let before = index.checked_sub(1);
        let end = self.end_text(before);
        // The blank lines on either side of it become one.
        let has_gap =
            end.is_empty() || end.trim_end_matches(['\r', '\n']).len() + self.map.usual_line_break().len() < end.len();
        self.extend_end(before, if has_gap { trailer.trim_start_matches(['\r', '\n']) } else { &trailer })?;
        Ok(taken)
    }

    /// Removes the text of a zone's last page from `at` on, and gives it.
    fn cut_end(&mut self, index: usize, at: usize) -> Result<String, EditError> {
        let text = self.map.zones[index].last_page().text();
        let cut = text[at..].to_owned();
        self.splice_last_page(index, Splice { span: at..text.len(), text: String::new() })?;
        Ok(cut)
    }

    /// Ends the last line of a zone, or of the text above the first, and adds more.
    fn extend_end(&mut self, index: Option<usize>, more: &str) -> Result<(), EditError> {
        let text = self.end_text(index);
        let line_break = if text.is_empty() || text.ends_with(['\r', '\n']) { "" } else { self.map.usual_line_break() };
        let Some(index) = index else {
            self.map.head = Page::head_of(Arc::new(format!("{text}{line_break}{more}")));
            return Ok(());
        };
        self.splice_last_page(index, Splice::insert(text.len(), format!("{line_break}{more}")))
    }

    /// The text of a zone's last page, or with `None` the text above the first zone.
    fn end_text(&self, index: Option<usize>) -> &str {
        match index {
            Some(index) => self.map.zones[index].last_page().text(),
            None => self.map.head.text(),
        }
    }

    fn splice_last_page(&mut self, index: usize, splice: Splice) -> Result<(), EditError> {
        if splice.span.is_empty() && splice.text.is_empty() {
            return Ok(());
        }
        let page = self.map.zones[index].pages().len() - 1;
        self.splice_page(PageIndex { zone: index, page }, splice)
    }
}

/// Where in its last page the comment lines that end a zone's trailer begin.
fn comment_start(zone: &Zone) -> usize {
    let text = zone.last_page().text();
    let mut start = None;
    let mut line = zone.trailer_start();
    while line < text.len() {
        if text[line..].trim_start_matches(lines::is_space).starts_with("//") {
            start.get_or_insert(line);
        } else {
            start = None;
        }
        line = lines::next(text, line);
    }
    start.unwrap_or(text.len())
}

/// The splices that give a zone's two tags another number. They count from the start of the zone's text.
pub(super) fn number_splices(zone: &Zone, number: u32) -> Vec<Splice> {
    let first = &zone.pages()[0];
    let last = zone.last_page();
    let last_start = zone.pages().iter().map(|page| page.text().len()).sum::<usize>() - last.text().len();
    let mut splices = Vec::new();
    if let Some(tag) = &first.content.zone_opening {
        splices.extend(renumber_tag(first, 0, tag, number));
    }
    if let Some(tag) = &last.content.zone_closing {
        splices.extend(renumber_tag(last, last_start, tag, number));
    }
    splices
}

fn renumber_tag(page: &Page, page_start: usize, tag: &Span, number: u32) -> Option<Splice> {
    let text = &page.text()[tag.clone()];
    let word_end = text.to_ascii_lowercase().find("zone")? + "zone".len();
    let ends_tag = |letter| matches!(letter, ']' | '\\' | '/') || lines::is_space(letter);
    let label_end = text.trim_end_matches(ends_tag).len().max(word_end);
    let label_start = label_end - text[word_end..label_end].trim_start_matches(lines::is_space).len();
    let tag_start = page_start + tag.start;
    Some(Splice {
        span: tag_start + label_start..tag_start + label_end,
        text: if label_start == word_end { format!(" {number}") } else { number.to_string() },
    })
}

/// Reads new text for a zone. It is refused unless it is one zone with as many objects, which keep their ids.
pub(super) fn reread_zone(old: &Zone, text: String) -> Result<Arc<Zone>, EditError> {
    let mut ids = old.objects().map(|object| object.id());
    let zones = read_zones(&Arc::new(text), 0, |_| ids.next().unwrap_or(ObjectId(0)));
    if let Ok([pages]) = <[_; 1]>::try_from(zones) {
        let zone = Zone::new(old.id(), pages);
        if zone.object_count() == old.object_count() {
            return Ok(Arc::new(zone));
        }
    }
    Err(EditError(Refusal::ZoneReadsDifferently))
}
