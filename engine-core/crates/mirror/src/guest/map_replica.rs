//! The guest's map. It has the host's pages and ids, and shares with its earlier states whatever an edit left alone.

use std::collections::HashSet;
use std::sync::Arc;

use engine_map::prelude::*;
use engine_map::{Map, ObjectId, Page, PageChanges, Zone, ZoneId, replica};

use super::fresh::{Fresh, MISFIT, part, text_of};
use crate::error::{MirrorError, within};
use crate::limits::{LARGEST_MAP, LARGEST_PAGE, MOST_IDS, MOST_OBJECTS, MOST_PAGES, MOST_ZONES};
use crate::wire::{IdRun, PageRun, Splice, TextRun, ZoneRun};

const PAGE_BYTES: &str = "bytes in a page of the map";
const OBJECTS: &str = "objects";
const REPEATED_ID: MirrorError = MirrorError::Malformed("a map in which two things have one id");
const HIGH_ID: MirrorError = MirrorError::PastLimit { limit: MOST_IDS as u64, what: "ids" };

/// How large some pages are.
#[derive(Clone, Copy, Default)]
struct Tally {
    pages: usize,
    bytes: usize,
    objects: usize,
}

impl Tally {
    fn add(&mut self, page: &Page) -> Result<(), MirrorError> {
        self.pages += 1;
        self.bytes += page.content.length;
        self.objects += objects_of(page);
        within(self.pages, MOST_PAGES, "pages of the map")?;
        within(self.bytes, LARGEST_MAP, "bytes in the map")?;
        within(self.objects, MOST_OBJECTS, OBJECTS)
    }

    fn remove(&mut self, page: &Page) {
        self.pages -= 1;
        self.bytes -= page.content.length;
        self.objects -= objects_of(page);
    }
}

/// All that takes memory besides a page's text.
fn objects_of(page: &Page) -> usize {
    page.ids.len() + page.content.declarations.len() + page.content.damage.len()
}

/// A zone of the next state. Nothing is worked out from new pages until they are known to be within the limits.
enum NextZone {
    Kept(Arc<Zone>),
    Changed(ZoneId, Vec<Arc<Page>>),
}

/// Applies the host's changes to a map, within the limits. After an error it is of no further use.
#[derive(Default)]
pub struct MapReplica {
    tally: Tally,
    /// A bit for each id that an object has.
    taken_ids: Vec<u64>,
}

impl MapReplica {
    pub fn apply(
        &mut self,
        map: &mut Map,
        head: Option<Splice>,
        zones: Option<Vec<ZoneRun>>,
        fresh: &mut Fresh<'_>,
    ) -> Result<(), MirrorError> {
        let old_head = map.pages_of(None).first().ok_or(MISFIT)?;
        let head = match head {
            Some(splice) => replica::head(&fresh.splice(old_head.text(), splice, LARGEST_PAGE, PAGE_BYTES)?)?,
            None => old_head.clone(),
        };
        let zones = match zones {
            Some(runs) => self.zones(map, runs, fresh)?,
            None => map.zones().to_vec(),
        };
        replica::replace(map, head, zones, self.taken_ids.len() as u32 * u64::BITS);
        Ok(())
    }

    fn zones(&mut self, map: &Map, runs: Vec<ZoneRun>, fresh: &mut Fresh<'_>) -> Result<Vec<Arc<Zone>>, MirrorError> {
        let mut next = Vec::new();
        let mut made = Tally::default();
        for run in runs {
            match run {
                ZoneRun::Kept { first, count } => {
                    next.extend(part(map.zones(), first, count)?.iter().cloned().map(NextZone::Kept));
                }
                ZoneRun::Changed { id, .. } if id >= MOST_IDS => return Err(HIGH_ID),
                ZoneRun::Changed { id, pages } => {
                    let id = ZoneId::from_counter(id);
                    next.push(NextZone::Changed(id, make_pages(map.pages_of(Some(id)), pages, fresh, &mut made)?));
                }
            }
            within(next.len(), MOST_ZONES, "zones")?;
        }
        self.count(map, &next)?;
        let finish = |zone| match zone {
            NextZone::Kept(zone) => Ok(zone),
            NextZone::Changed(id, pages) => Ok(replica::zone(map, id, pages)?),
        };
        next.into_iter().map(finish).collect()
    }

    /// Takes the pages that go out of the tally and the ids, and then puts in those that come.
    fn count(&mut self, map: &Map, next: &[NextZone]) -> Result<(), MirrorError> {
        let mut zone_ids = HashSet::with_capacity(next.len());
        let mut going = Vec::new();
        let mut coming = Vec::new();
        for zone in next {
            let id = match zone {
                NextZone::Kept(zone) => zone.id(),
                NextZone::Changed(id, pages) => {
                    let old = map.pages_of(Some(*id));
                    let changes = PageChanges::between(old, pages);
                    going.extend(changes.removed.into_iter().map(|index| &old[index]));
                    coming.extend(changes.added.into_iter().map(|index| &pages[index]));
                    *id
                }
            };
            if !zone_ids.insert(id) {
                return Err(REPEATED_ID);
            }
        }
        going.extend(map.zones().iter().filter(|zone| !zone_ids.contains(&zone.id())).flat_map(|zone| zone.pages()));
        for page in going {
            self.tally.remove(page);
            for id in &page.ids {
                self.set_taken(*id, false);
            }
        }
        for page in coming {
            self.tally.add(page)?;
            if page.ids.iter().any(|id| self.set_taken(*id, true)) {
                return Err(REPEATED_ID);
            }
        }
        Ok(())
    }

    /// Gives whether the id was taken before.
    fn set_taken(&mut self, id: ObjectId, is_taken: bool) -> bool {
        let index = (id.number() / u64::BITS) as usize;
        let bit = 1 << (id.number() % u64::BITS);
        self.taken_ids.resize(self.taken_ids.len().max(index + 1), 0);
        let word = self.taken_ids[index];
        self.taken_ids[index] = if is_taken { word | bit } else { word & !bit };
        word & bit != 0
    }
}

/// The pages of one zone. `made` counts those of all the zones that a revision changes.
fn make_pages(
    old: &[Arc<Page>],
    runs: Vec<PageRun>,
    fresh: &mut Fresh<'_>,
    made: &mut Tally,
) -> Result<Vec<Arc<Page>>, MirrorError> {
    let mut pages = Vec::<Arc<Page>>::new();
    for run in runs {
        let before = pages.len();
        match run {
            PageRun::Kept { first, count } => pages.extend_from_slice(part(old, first, count)?),
            PageRun::New { text, ids } => {
                let text = make_text(old, &text, fresh)?;
                pages.push(replica::page(pages.first().map(Arc::as_ref), &text, make_ids(old, &ids)?)?);
            }
        }
        for page in &pages[before..] {
            made.add(page)?;
        }
    }
    Ok(pages)
}

fn make_text(old: &[Arc<Page>], runs: &[TextRun], fresh: &mut Fresh<'_>) -> Result<String, MirrorError> {
    let mut text = Vec::new();
    for run in runs {
        let bytes = match *run {
            TextRun::Kept { page, start, length } => {
                part(old.get(page).ok_or(MISFIT)?.text().as_bytes(), start, length)?
            }
            TextRun::Fresh { length } => fresh.take(length)?,
        };
        within(text.len() + bytes.len(), LARGEST_PAGE, PAGE_BYTES)?;
        text.extend_from_slice(bytes);
    }
    text_of(text)
}

fn make_ids(old: &[Arc<Page>], runs: &[IdRun]) -> Result<Vec<ObjectId>, MirrorError> {
    let mut ids = Vec::new();
    for run in runs {
        match *run {
            IdRun::Kept { page, row, count } => {
                ids.extend_from_slice(part(&old.get(page).ok_or(MISFIT)?.ids, row, count)?)
            }
            IdRun::Counted { first, count } => {
                let end = first.checked_add(count).filter(|end| *end <= MOST_IDS).ok_or(HIGH_ID)?;
                within(count as usize, MOST_OBJECTS, OBJECTS)?;
                ids.extend((first..end).map(ObjectId::from_number));
            }
        }
        within(ids.len(), MOST_OBJECTS, OBJECTS)?;
    }
    Ok(ids)
}
