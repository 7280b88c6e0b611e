//! The difference between two states of a map, down to single objects.
//!
//! Zones and pages are kept where they are shared or equal. A page that differs is put together from the text of the
//! objects that its zone had, which are found by their ids, and fresh text for the others.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use engine_map::prelude::*;
use engine_map::{Map, ObjectId, Page, PageChanges};

use crate::wire::{IdRun, PageRun, Splice, TextRun, ZoneRun};

/// Of a changed object that is longer than this, such as a shape with many points, only the middle is sent.
const LONG_OBJECT: usize = 256;

/// The runs that make the zones of `new`, or `None` if they are just those of `old`.
pub fn zone_runs(old: Option<&Map>, new: &Map, fresh: &mut Vec<u8>) -> Option<Vec<ZoneRun>> {
    let old_zones = old.map_or(&[][..], Map::zones);
    let mut runs = Vec::new();
    for zone in new.zones() {
        let old_index = old.and_then(|old| old.zone_index(zone.id()));
        let old_pages = old_index.map_or(&[][..], |index| old_zones[index].pages());
        let mut changed = None;
        if !std::ptr::eq(old_pages, zone.pages()) {
            let pages = page_runs(old_pages, zone.pages(), fresh);
            changed = (pages != [PageRun::Kept { first: 0, count: old_pages.len() }]).then_some(pages);
        }
        match (changed, old_index.unwrap_or_default(), runs.last_mut()) {
            (Some(pages), ..) => runs.push(ZoneRun::Changed { id: zone.id().counter(), pages }),
            (None, index, Some(ZoneRun::Kept { first, count })) if *first + *count == index => *count += 1,
            (None, index, _) => runs.push(ZoneRun::Kept { first: index, count: 1 }),
        }
    }
    let is_unchanged = match runs[..] {
        [] => old_zones.is_empty(),
        [ZoneRun::Kept { count, .. }] => count == old_zones.len(),
        _ => false,
    };
    (!is_unchanged).then_some(runs)
}

fn page_runs(old: &[Arc<Page>], new: &[Arc<Page>], fresh: &mut Vec<u8>) -> Vec<PageRun> {
    let changes = PageChanges::between(old, new);
    let mut equals: Vec<_> = (0..old.len()).map(Some).collect();
    let by_first_id: HashMap<_, _> = changes.removed.iter().map(|&index| (old[index].ids.first(), index)).collect();
    let mut gone: BTreeSet<_> = changes.removed.iter().copied().collect();
    changes.follow(&mut equals, |index| {
        let similar = *by_first_id.get(&new[index].ids.first())?;
        (are_equal(&old[similar], &new[index]) && gone.remove(&similar)).then_some(similar)
    });
    let rows_of = |page: usize| old[page].ids.iter().enumerate().map(move |(row, id)| (*id, (page, row)));
    let old_objects = OldObjects { pages: old, places: gone.into_iter().flat_map(rows_of).collect() };

    let mut runs = Vec::new();
    for (page, equal) in new.iter().zip(equals) {
        match (equal, runs.last_mut()) {
            (Some(index), Some(PageRun::Kept { first, count })) if *first + *count == index => *count += 1,
            (Some(index), _) => runs.push(PageRun::Kept { first: index, count: 1 }),
            (None, _) => {
                runs.push(PageRun::New { text: old_objects.text_of(page, fresh), ids: old_objects.ids_of(page) })
            }
        }
    }
    runs
}

fn are_equal(old: &Page, new: &Page) -> bool {
    old.ids == new.ids && old.text() == new.text() && old.content.zone_number == new.content.zone_number
}

/// The objects on the pages that a zone no longer has.
struct OldObjects<'a> {
    pages: &'a [Arc<Page>],
    /// The page and the row of each.
    places: HashMap<ObjectId, (usize, usize)>,
}

impl OldObjects<'_> {
    fn ids_of(&self, page: &Page) -> Vec<IdRun> {
        let mut runs = Vec::new();
        for id in &page.ids {
            match (self.places.get(id), runs.last_mut()) {
                (_, Some(IdRun::Counted { first, count })) if *first + *count == id.number() => *count += 1,
                (Some(&place), Some(IdRun::Kept { page, row, count })) if (*page, *row + *count) == place => {
                    *count += 1
                }
                (Some(&(page, row)), _) => runs.push(IdRun::Kept { page, row, count: 1 }),
                (None, _) => runs.push(IdRun::Counted { first: id.number(), count: 1 }),
            }
        }
        runs
    }

    fn text_of(&self, page: &Page, fresh: &mut Vec<u8>) -> Vec<TextRun> {
        let text = page.text().as_bytes();
        let mut runs = Vec::new();
        let place_of = |id| self.places.get(id).copied();
        let opens_zone = page.content.zone_opening.is_some() && !self.pages.is_empty();
        let alike = if opens_zone { Some(0) } else { page.ids.first().and_then(place_of).map(|(page, _)| page) };
        self.add_part(&mut runs, &text[preamble(page)], alike.map(|index| (index, preamble(&self.pages[index]))));
        for (row, id) in page.ids.iter().enumerate() {
            let old = place_of(id).map(|(index, row)| (index, object_part(&self.pages[index], row)));
            self.add_part(&mut runs, &text[object_part(page, row)], old);
        }

        let kept_length = |run: &TextRun| if let TextRun::Kept { length, .. } = run { *length } else { 0 };
        // Scraps that another map happens to share would only break up text that the guest may have in its cache.
        if runs.iter().map(kept_length).sum::<usize>() < text.len() / 8 {
            runs = vec![TextRun::Fresh { length: text.len() }];
        }
        let mut at = 0;
        for run in &runs {
            let (TextRun::Kept { length, .. } | TextRun::Fresh { length }) = *run;
            if let TextRun::Fresh { .. } = run {
                fresh.extend_from_slice(&text[at..at + length]);
            }
            at += length;
        }
        runs
    }

    /// Adds the runs for a part of a page. `old` is the page and the bytes that this part had before.
    fn add_part(&self, runs: &mut Vec<TextRun>, text: &[u8], old: Option<(usize, Range<usize>)>) {
        let Some((page, bytes)) = old else { return push_run(runs, TextRun::Fresh { length: text.len() }) };
        let old_text = &self.pages[page].text().as_bytes()[bytes.clone()];
        if old_text == text {
            push_run(runs, TextRun::Kept { page, start: bytes.start, length: text.len() });
        } else if text.len() > LONG_OBJECT {
            let Splice { kept_start, fresh, kept_end } = Splice::between(old_text, text);
            push_run(runs, TextRun::Kept { page, start: bytes.start, length: kept_start });
            push_run(runs, TextRun::Fresh { length: fresh });
            push_run(runs, TextRun::Kept { page, start: bytes.end - kept_end, length: kept_end });
        } else {
            push_run(runs, TextRun::Fresh { length: text.len() });
        }
    }
}

/// Adds a run, joined to the one before if it continues that.
fn push_run(runs: &mut Vec<TextRun>, run: TextRun) {
    match (runs.last_mut(), run) {
        (_, TextRun::Kept { length: 0, .. } | TextRun::Fresh { length: 0 }) => {}
        (Some(TextRun::Fresh { length }), TextRun::Fresh { length: more }) => *length += more,
        (Some(TextRun::Kept { page, start, length }), TextRun::Kept { page: next_page, start: next, length: more })
            if (*page, *start + *length) == (next_page, next) =>
        {
            *length += more;
        }
        _ => runs.push(run),
    }
}

/// The bytes of a page before its first object.
fn preamble(page: &Page) -> Range<usize> {
    0..start_of_row(page, 0)
}

/// The bytes from the start of an object to the start of the next.
fn object_part(page: &Page, row: usize) -> Range<usize> {
    start_of_row(page, row)..start_of_row(page, row + 1)
}

fn start_of_row(page: &Page, row: usize) -> usize {
    page.content.rows.get(row).map_or(page.content.length, |row| row.span().start)
}
