//! Cuts text into pages by recognising those of another version of the map.

use std::sync::Arc;

use engine_base::lines;
use engine_base::progress::{Cancelled, Stage};
use foldhash::HashMap;

use super::sequential::{Pager, ZonePages, new_ids};
use crate::page::Page;
use crate::syntax::content::{PageContent, PageStart};
use crate::syntax::reader::{read_page_again, starts_with_object, starts_with_zone};

/// A known page is looked up by so many of its first bytes.
const KEY_LENGTH: usize = 64;
/// Less text than this probably ends in the middle of a page, and is left until there is more.
const USUAL_PAGE: usize = 1 << 14;

/// Reads text that comes a part at a time. It shares each page of another version that the text still holds, with that
/// page's ids, and keeps none of the text that it is given.
pub(super) struct SharingReader<'a> {
    /// The pages of the other version that have not been met yet, by their first bytes.
    known: HashMap<&'a [u8], &'a Arc<Page>>,
    next: Option<PageStart>,
    pub zones: ZonePages,
    pub next_id: u32,
}

impl<'a> SharingReader<'a> {
    pub fn new(known: impl Iterator<Item = &'a Arc<Page>>, next_id: u32) -> Self {
        let known = known.filter_map(|page| Some((key(page.text())?, page))).collect();
        Self { known, next: Some(PageStart::Zone), zones: Vec::new(), next_id }
    }

    /// Takes whole lines from where it last stopped, at first from where a zone opens. Unless they end the text, it
    /// stops before the page that may go on. Gives how far it got.
    pub fn read(&mut self, source: &str, is_the_end: bool, stage: &Stage) -> Result<usize, Cancelled> {
        let next = if source.is_empty() { None } else { self.next };
        let mut pager = Pager { source, at: 0, next, zones: std::mem::take(&mut self.zones) };
        while let Some(start) = pager.next
            && (is_the_end || source.len() - pager.at > USUAL_PAGE)
        {
            let (page, next) = self.next_page(&pager, start);
            if next.is_none() && !is_the_end {
                break;
            }
            self.known.remove(key(page.text()).unwrap_or_default());
            stage.advance(page.content.length)?;
            self.next = next;
            pager.push(page, next);
        }
        self.zones = pager.zones;
        Ok(pager.at)
    }

    /// The page that starts where the pager is, and what the one after it starts with.
    fn next_page(&mut self, pager: &Pager<'_>, start: PageStart) -> (Arc<Page>, Option<PageStart>) {
        let rest = &pager.source[pager.at..];
        let known_at = |at: usize| self.known.get(key(&rest[at..])?).copied();
        let mut reusable = Vec::new();
        if let Some(similar) = known_at(0) {
            match fit(similar, rest, start) {
                Fit::Last => return (similar.clone(), None),
                Fit::Before(next) => return (similar.clone(), Some(next)),
                Fit::No => {
                    let rows = 0..similar.ids.len();
                    reusable.extend(rows.filter_map(|row| similar.content.reusable_row(row, similar.text())));
                }
            }
        }
        let (mut content, mut next) = read_page_again(rest, start, &mut &reusable[..]);
        // Ending the page early gets back in step after an object was removed or added.
        let mut cuts = content.rows.iter().filter_map(|row| lines::start_if_first(rest, row.span().start));
        if let Some(cut) = cuts.find(|at| *at > 0 && known_at(*at).is_some() && starts_with_object(&rest[*at..])) {
            (content, next) = pager.across_cut(read_page_again(&rest[..cut], start, &mut &reusable[..]), start);
        }
        let ids = new_ids(&mut self.next_id, &content);
        (Page::detached(&rest[..content.length], content, ids), next)
    }
}

fn key(text: &str) -> Option<&[u8]> {
    text.as_bytes().get(..KEY_LENGTH)
}

/// Whether reading some text could give a known page.
enum Fit {
    No,
    /// It could, and the text ends with that page.
    Last,
    /// It could, and the page after it starts like this.
    Before(PageStart),
}

fn fit(page: &Page, text: &str, start: PageStart) -> Fit {
    let PageContent { zone_opening, zone_closing, zone_number, .. } = &page.content;
    let own_start = if zone_opening.is_some() { PageStart::Zone } else { PageStart::Object(*zone_number) };
    let Some(rest) = text.strip_prefix(page.text()) else { return Fit::No };
    if start != own_start {
        Fit::No
    } else if rest.is_empty() {
        Fit::Last
    } else if !page.text().ends_with(['\r', '\n']) {
        Fit::No
    } else if starts_with_zone(rest) {
        Fit::Before(PageStart::Zone)
    } else if zone_closing.is_none() && starts_with_object(rest) {
        Fit::Before(PageStart::Object(*zone_number))
    } else {
        Fit::No
    }
}
