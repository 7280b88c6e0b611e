//! Cuts a file's text into pages: in one pass, on every core, or by recognising the pages of another version.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{ObjectId, Page};
use crate::meter::{Cancelled, Stage};
use crate::syntax::lines;
use crate::syntax::reader::{PageContent, PageStart, read_page, starts_with_object, starts_with_zone};

/// How much text one core reads at a time.
const STRETCH: usize = 1 << 20;
/// A known page is looked up by so many of its first bytes.
const KEY_LENGTH: usize = 64;
const READING: &str = "Reading objects";

/// The pages of each zone.
pub(super) type Zones = Vec<Vec<Arc<Page>>>;

/// From `at` on, where a zone opens or the text ends. `id_at` names the object at an offset.
pub(super) fn read_zones(source: &Arc<String>, at: usize, mut id_at: impl FnMut(usize) -> ObjectId) -> Zones {
    let mut walk = Walk::new(source, at);
    while let Some(start) = walk.next {
        let (content, next) = read_page(&source[walk.at..], start);
        let ids = content.rows.iter().map(|row| id_at(walk.at + row.span().start)).collect();
        walk.take(Arc::new(Page::new(source.clone(), walk.at, content, ids)), next);
    }
    walk.zones
}

/// The same on every core. Each stretch is read on the guess that it starts inside a zone, and what the guess may have
/// spoilt is read again in order. Ids count up from `next_id`.
pub(super) fn read_side_by_side(source: &Arc<String>, at: usize, next_id: &mut u32) -> Result<Zones, Cancelled> {
    let cuts = (at..source.len()).step_by(STRETCH).skip(1).filter_map(|near| object_line_after(source, near));
    let cuts: Vec<_> = [at].into_iter().chain(cuts).chain([source.len()]).collect();
    let stage = Stage::begin(READING, source.len() - at);
    let guess = |ends: &[usize]| {
        let mut next = Some(if ends[0] == at { PageStart::Zone } else { PageStart::Object(None) });
        let (mut at, mut guesses) = (ends[0], Vec::new());
        while let Some(start) = next.filter(|_| at < ends[1]) {
            let content;
            (content, next) = read_page(&source[at..ends[1]], start);
            at += guesses.push_mut(Guess { at, start, content, next }).content.length;
        }
        stage.advance(ends[1] - ends[0]).map(|()| guesses)
    };
    let guesses: Vec<_> = cuts.par_windows(2).map(guess).collect::<Result<_, _>>()?;
    let (mut guesses, mut walk) = (guesses.into_iter().flatten().peekable(), Walk::new(source, at));
    while let Some(start) = walk.next {
        let end = cuts[cuts.partition_point(|cut| *cut <= walk.at)];
        while guesses.next_if(|guess| guess.at < walk.at).is_some() {}
        let guessed = guesses.next_if(|guess| guess.at == walk.at).and_then(|guess| guess.confirmed(start));
        let (content, next) = walk.carry_on(guessed.unwrap_or_else(|| read_page(&source[walk.at..end], start)), start);
        let ids = new_ids(next_id, &content);
        walk.take(Arc::new(Page::new(source.clone(), walk.at, content, ids)), next);
    }
    Ok(walk.zones)
}

/// The same, sharing each `known` page that the text still holds, with its ids. None of the text is kept.
pub(super) fn read_like<'a>(
    source: &str,
    at: usize,
    known: impl Iterator<Item = &'a Arc<Page>>,
    next_id: &mut u32,
) -> Result<Zones, Cancelled> {
    let mut known: HashMap<_, _> = known.filter_map(|page| Some((key(page.text())?, page))).collect();
    let (mut walk, stage) = (Walk::new(source, at), Stage::begin(READING, source.len() - at));
    while let Some(start) = walk.next {
        let rest = &source[walk.at..];
        let same = key(rest).and_then(|key| known.remove(key)).and_then(|page| Some((page, fit(page, rest, start)?)));
        let (page, next) = match same {
            Some((page, next)) => (page.clone(), next),
            None => {
                let (mut content, mut next) = read_page(rest, start);
                // Ending the page early gets back in step after an object was removed or added.
                let line_starts = content.rows.iter().filter_map(|row| lines::start_if_first(rest, row.span().start));
                let mut cuts =
                    line_starts.filter(|at| *at > 0 && key(&rest[*at..]).is_some_and(|it| known.contains_key(it)));
                if let Some(cut) = cuts.find(|at| starts_with_object(&rest[*at..])) {
                    (content, next) = walk.carry_on(read_page(&rest[..cut], start), start);
                }
                let ids = new_ids(next_id, &content);
                (Page::apart(&rest[..content.length], content, ids), next)
            }
        };
        stage.advance(page.content.length)?;
        walk.take(page, next);
    }
    Ok(walk.zones)
}

type Read = (PageContent, Option<PageStart>);

/// The pages so far, and where and how the next one starts.
struct Walk<'a> {
    source: &'a str,
    at: usize,
    next: Option<PageStart>,
    zones: Zones,
}

impl<'a> Walk<'a> {
    fn new(source: &'a str, at: usize) -> Self {
        Self { source, at, next: (at < source.len()).then_some(PageStart::Zone), zones: Vec::new() }
    }

    fn take(&mut self, page: Arc<Page>, next: Option<PageStart>) {
        self.at += page.content.length;
        match (std::mem::replace(&mut self.next, next), self.zones.last_mut()) {
            (Some(PageStart::Object(_)), Some(pages)) => pages.push(page),
            _ => self.zones.push(vec![page]),
        }
    }

    /// For a page whose text may have been cut off before an object's line. Outside a zone that ends no page.
    fn carry_on(&self, (content, next): Read, start: PageStart) -> Read {
        match next {
            None if self.at + content.length == self.source.len() => (content, None),
            None if content.zone_closing.is_some() => read_page(&self.source[self.at..], start),
            _ => {
                let next = next.unwrap_or(PageStart::Object(content.zone_number));
                (content, Some(next))
            }
        }
    }
}

struct Guess {
    at: usize,
    start: PageStart,
    content: PageContent,
    next: Option<PageStart>,
}

impl Guess {
    fn confirmed(self, start: PageStart) -> Option<Read> {
        let Self { content, next, .. } = self;
        // Only a tag that looks like a zone's reads differently under another number.
        let fits_any_zone = || {
            (content.zone_opening.is_none() && content.zone_closing.is_none() && content.damage.is_empty())
                && (next != Some(PageStart::Zone) && content.types.iter().all(|it| !it.folded().starts_with("zone")))
        };
        match start {
            _ if start == self.start => Some((content, next)),
            PageStart::Object(zone_number) if fits_any_zone() => {
                Some((PageContent { zone_number, ..content }, next.and(Some(start))))
            }
            _ => None,
        }
    }
}

fn new_ids(next_id: &mut u32, content: &PageContent) -> Vec<ObjectId> {
    let first = std::mem::replace(next_id, *next_id + content.rows.len() as u32);
    (first..*next_id).map(ObjectId).collect()
}

fn object_line_after(text: &str, near: usize) -> Option<usize> {
    let window = &text[..text.floor_char_boundary(near + STRETCH / 16)];
    let starts = std::iter::successors(Some(text.floor_char_boundary(near)), |at| Some(lines::next(window, *at)));
    starts
        .skip(1)
        .take_while(|at| *at < window.len())
        .find(|at| !text[*at..].starts_with('\n') && starts_with_object(&text[*at..]))
}

fn key(text: &str) -> Option<&[u8]> {
    text.as_bytes().get(..KEY_LENGTH)
}

/// How the page after it starts, if reading `text` could give this very page.
fn fit(page: &Page, text: &str, start: PageStart) -> Option<Option<PageStart>> {
    let PageContent { zone_opening, zone_closing, zone_number, .. } = &page.content;
    let own_start = if zone_opening.is_some() { PageStart::Zone } else { PageStart::Object(*zone_number) };
    match text.strip_prefix(page.text()).filter(|_| start == own_start)? {
        "" => Some(None),
        _ if !page.text().ends_with(['\r', '\n']) => None,
        rest if starts_with_zone(rest) => Some(Some(PageStart::Zone)),
        rest => (zone_closing.is_none() && starts_with_object(rest)).then_some(Some(PageStart::Object(*zone_number))),
    }
}
