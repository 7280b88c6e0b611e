//! Cuts text into pages in one pass, and gathers those into zones.

use std::sync::Arc;

use engine_base::encoding::Codec;
use engine_base::file_signature;
use rayon::prelude::*;

use super::error::ReadError;
use crate::ids::{ObjectId, ZoneId};
use crate::index::{ZoneLookup, ZoneOfObject};
use crate::locations::Locations;
use crate::map::Map;
use crate::page::Page;
use crate::syntax::content::{PageContent, PageStart};
use crate::syntax::number::DecimalMark;
use crate::syntax::reader::read_page;
use crate::zone::Zone;

/// The name of the stage of progress in which a file is read.
pub(super) const READING: &str = "Reading objects";

/// The pages of each zone.
pub(crate) type ZonePages = Vec<Vec<Arc<Page>>>;

/// What a page holds, and what the next one starts with, if there is one.
pub(super) type PageRead = (PageContent, Option<PageStart>);

/// Reads from `at` on, which is where a zone opens or the text ends. `id_at` names the object at an offset.
pub(crate) fn read_zones(source: &Arc<String>, at: usize, mut id_at: impl FnMut(usize) -> ObjectId) -> ZonePages {
    let mut pager = Pager::new(source, at);
    while let Some(start) = pager.next {
        let (content, next) = read_page(&source[pager.at..], start);
        let ids = content.rows.iter().map(|row| id_at(pager.at + row.span().start)).collect();
        pager.push(Arc::new(Page::new(source.clone(), pager.at, content, ids)), next);
    }
    pager.zones
}

/// The pages so far, and where and how the next one starts.
pub(super) struct Pager<'a> {
    pub source: &'a str,
    pub at: usize,
    pub next: Option<PageStart>,
    pub zones: ZonePages,
}

impl<'a> Pager<'a> {
    /// Starts where a zone opens or the text ends.
    pub fn new(source: &'a str, at: usize) -> Self {
        let next = if at < source.len() { Some(PageStart::Zone) } else { None };
        Self { source, at, next, zones: Vec::new() }
    }

    /// Adds a page to its zone, and moves on past it.
    pub fn push(&mut self, page: Arc<Page>, next: Option<PageStart>) {
        self.at += page.content.length;
        if let Some(PageStart::Object(_)) = self.next
            && let Some(pages) = self.zones.last_mut()
        {
            pages.push(page);
        } else {
            self.zones.push(vec![page]);
        }
        self.next = next;
    }

    /// Corrects the next page, which was read from text that may have been cut off before an object's line. Inside a
    /// zone such a cut is a fine end for a page. Outside one it is not, so the page is read again from the whole text.
    pub fn across_cut(&self, read: PageRead, start: PageStart) -> PageRead {
        let (content, next) = read;
        if next.is_some() || self.at + content.length == self.source.len() {
            (content, next)
        } else if content.zone_closing.is_some() {
            read_page(&self.source[self.at..], start)
        } else {
            let next = PageStart::Object(content.zone_number);
            (content, Some(next))
        }
    }
}

/// An id for each row of a page, counting up from `next_id`.
pub(super) fn new_ids(next_id: &mut u32, content: &PageContent) -> Vec<ObjectId> {
    let first = *next_id;
    *next_id += content.rows.len() as u32;
    (first..*next_id).map(ObjectId).collect()
}

/// The map that all the pages of a file make. One with no zone is refused if it is plainly something else.
pub(super) fn assemble(codec: Codec, head: Arc<Page>, pages: ZonePages, next_object_id: u32) -> Result<Map, ReadError> {
    if pages.is_empty()
        && let Some(kind) = file_signature::kind_of_zoneless_text(head.text())
    {
        return Err(ReadError::NotAMap(kind));
    }
    let comma_balance: i64 = pages.iter().flatten().map(|page| page.content.comma_balance).sum();
    let zone = |(id, pages)| Arc::new(Zone::new(ZoneId(id as u32), pages));
    let zones: Vec<_> = pages.into_par_iter().enumerate().with_min_len(64).map(zone).collect();
    let lookup = ZoneLookup::new(&zones);
    Ok(Map {
        codec,
        decimal_mark: if comma_balance > 0 { DecimalMark::Comma } else { DecimalMark::Point },
        head,
        locations: Arc::new(Locations::find(&zones)),
        lookup: Arc::new(lookup),
        zone_of_object: ZoneOfObject::new(&zones),
        relations: Default::default(),
        next_zone_id: zones.len() as u32,
        zones: Arc::new(zones),
        next_object_id,
    })
}
