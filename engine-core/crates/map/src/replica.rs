//! Building a replica of a map from the text and the ids of its pages, which may come from anybody.

use std::sync::Arc;

use engine_base::lines;

use crate::ids::{ObjectId, ZoneId};
use crate::map::Map;
use crate::page::Page;
use crate::patch::Patch;
use crate::syntax::MAX_LINE_BYTES;
use crate::syntax::content::PageStart;
use crate::syntax::reader::read_page;
use crate::zone::Zone;

/// Why some text and ids are not those of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotAReplica {
    #[error("a line is longer than the limit of 1 MiB")]
    LineTooLong,
    #[error("some text is not one page")]
    NotAPage,
    #[error("a page has other objects than ids")]
    WrongIds,
    #[error("the pages of a zone do not fit together")]
    NotAZone,
}

/// The page above the first zone.
pub fn head(text: &str) -> Result<Arc<Page>, NotAReplica> {
    read(text, PageStart::File, Vec::new())
}

/// A page of the zone whose first page is `first`, or with `None` that first page.
pub fn page(first: Option<&Page>, text: &str, ids: Vec<ObjectId>) -> Result<Arc<Page>, NotAReplica> {
    match first {
        Some(first) => read(text, PageStart::Object(first.content.zone_number), ids),
        None if text.trim_start_matches(lines::is_space).starts_with('[') => read(text, PageStart::Zone, ids),
        None => Err(NotAReplica::NotAZone),
    }
}

fn read(text: &str, start: PageStart, ids: Vec<ObjectId>) -> Result<Arc<Page>, NotAReplica> {
    if lines::first_longer_than(text, MAX_LINE_BYTES).is_some() {
        return Err(NotAReplica::LineTooLong);
    }
    let (content, _) = read_page(text, start);
    if content.length != text.len() {
        return Err(NotAReplica::NotAPage);
    }
    if content.rows.len() != ids.len() {
        return Err(NotAReplica::WrongIds);
    }
    Ok(Page::detached(text, content, ids))
}

/// A zone of these pages. What it has in common with its state in `map` is not worked out again.
pub fn zone(map: &Map, id: ZoneId, pages: Vec<Arc<Page>>) -> Result<Arc<Zone>, NotAReplica> {
    let opens_zone = |page: &Arc<Page>| page.content.zone_opening.is_some();
    if !pages.first().is_some_and(opens_zone) || pages[1..].iter().any(opens_zone) {
        return Err(NotAReplica::NotAZone);
    }
    Ok(Arc::new(match map.zone(id) {
        Some(old) => old.with_pages(pages),
        None => Zone::new(id, pages),
    }))
}

/// Gives a map this text above its first zone, and these zones. No id may be in them twice, and all of the objects'
/// must be below `objects_ever`.
pub fn replace(map: &mut Map, head: Arc<Page>, zones: Vec<Arc<Zone>>, objects_ever: u32) {
    map.apply(&mut Patch::to_pages(map, head, zones, objects_ever));
}
