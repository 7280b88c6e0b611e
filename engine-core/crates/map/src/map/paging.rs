//! Cuts a file's text into pages: in one pass, on every core, or by recognising the pages of another version.

use std::sync::Arc;

use engine_base::lines::{self, Span};
use engine_base::progress::{Cancelled, Stage};
use foldhash::HashMap;
use rayon::prelude::*;

use super::{ObjectId, Page};
use crate::syntax::content::{PageContent, PageStart};
use crate::syntax::name::NameExt;
use crate::syntax::reader::{read_page, read_page_again, starts_with_object, starts_with_zone};

/// How much text one core reads at a time.
pub(super) const STRETCH: usize = 1 << 20;
/// A known page is looked up by so many of its first bytes.
const KEY_LENGTH: usize = 64;
/// Less text than this probably ends in the middle of a page, and is left until there is more.
const USUAL_PAGE: usize = 1 << 14;
pub(super) const READING: &str = "Reading objects";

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
pub(super) fn read_side_by_side(
    source: &Arc<String>,
    at: usize,
    stretch: usize,
    next_id: &mut u32,
) -> Result<Zones, Cancelled> {
    let cuts =
        (at..source.len()).step_by(stretch).skip(1).filter_map(|near| object_line_in(source, near..near + stretch / 4));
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

/// The same for text that comes a part at a time, sharing each page of another version that it still holds, with that
/// page's ids. None of the text is kept.
pub(super) struct Recogniser<'a> {
    known: HashMap<&'a [u8], &'a Arc<Page>>,
    next: Option<PageStart>,
    pub zones: Zones,
    pub next_id: u32,
}

impl<'a> Recogniser<'a> {
    pub fn new(known: impl Iterator<Item = &'a Arc<Page>>, next_id: u32) -> Self {
        let known = known.filter_map(|page| Some((key(page.text())?, page))).collect();
        Self { known, next: Some(PageStart::Zone), zones: Vec::new(), next_id }
    }

    /// Takes whole lines from where it last stopped, at first from where a zone opens. Unless they end the text, it
    /// stops before the page that may go on. Gives how far it got.
    pub fn read(&mut self, source: &str, is_the_end: bool, stage: &Stage) -> Result<usize, Cancelled> {
        let mut walk = Walk {
            source,
            at: 0,
            next: self.next.filter(|_| !source.is_empty()),
            zones: std::mem::take(&mut self.zones),
        };
        while let Some(start) = walk.next.filter(|_| is_the_end || source.len() - walk.at > USUAL_PAGE) {
            let (page, next) = self.page_at(&walk, start);
            if next.is_none() && !is_the_end {
                break;
            }
            self.known.remove(key(page.text()).unwrap_or_default());
            stage.advance(page.content.length)?;
            self.next = next;
            walk.take(page, next);
        }
        self.zones = walk.zones;
        Ok(walk.at)
    }

    fn page_at(&mut self, walk: &Walk<'_>, start: PageStart) -> (Arc<Page>, Option<PageStart>) {
        let rest = &walk.source[walk.at..];
        let known_at = |at: usize| self.known.get(key(&rest[at..])?).copied();
        if let Some(same) = known_at(0).and_then(|page| Some((page.clone(), fit(page, rest, start)?))) {
            return same;
        }
        let rows = |page: &'a Arc<Page>| (0..page.ids.len()).filter_map(|row| page.content.known(row, page.text()));
        let objects: Vec<_> = known_at(0).into_iter().flat_map(rows).collect();
        let (mut content, mut next) = read_page_again(rest, start, &mut &objects[..]);
        // Ending the page early gets back in step after an object was removed or added.
        let mut cuts = content.rows.iter().filter_map(|row| lines::start_if_first(rest, row.span().start));
        if let Some(cut) = cuts.find(|at| *at > 0 && known_at(*at).is_some() && starts_with_object(&rest[*at..])) {
            (content, next) = walk.carry_on(read_page_again(&rest[..cut], start, &mut &objects[..]), start);
        }
        let ids = new_ids(&mut self.next_id, &content);
        (Page::apart(&rest[..content.length], content, ids), next)
    }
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

fn object_line_in(text: &str, near: Span) -> Option<usize> {
    let window = &text[..text.floor_char_boundary(near.end)];
    let starts = std::iter::successors(Some(text.floor_char_boundary(near.start)), |at| Some(lines::next(window, *at)));
    starts.skip(1).take_while(|at| *at < window.len()).find(|at| starts_with_object(&text[*at..]))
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

#[cfg(test)]
mod tests {
    use super::*;

    const LINES: [&str; 14] = [
        "[zone 1\\]\r\n",
        "[\\zone 1]\n",
        "[zone 2\\]\n",
        "[\\zone 2]\r",
        "[zone 2]\n",
        "[zone1\\]\n",
        "[rock\\]\n",
        "[\\rock]\n",
        "  Pos = 1; 2; 3;\n",
        "// ё\n",
        "[zoneobjects\\] mesh rock 'rock.x';\n",
        "prose [\\zone 1] ",
        "[rock\\] Pos = 4; 5; 6; [\\rock] ",
        "\n",
    ];

    fn soup(chance: &mut fastrand::Rng, lines: usize) -> Vec<String> {
        let odd = chance.usize(2..60);
        let line = |at| match chance.usize(..odd) {
            0 => LINES[chance.usize(..LINES.len())].to_owned(),
            _ => format!("  [tree\\]\r\n    Pos = {at}; 0; 0;\r\n  [\\tree]\r\n"),
        };
        [LINES[0].to_owned()].into_iter().chain((0..lines).map(line)).collect()
    }

    /// All that was read, wherever the pages end.
    fn meaning(zones: &Zones) -> Vec<String> {
        let (mut start, mut found) = (0, Vec::new());
        for (zone, page) in
            zones.iter().enumerate().flat_map(|(zone, pages)| pages.iter().map(move |page| (zone, page)))
        {
            let (own, at) =
                (&page.content, |span: &Span| (zone, page.content.zone_number, start + span.start, start + span.end));
            found.extend(
                own.rows
                    .iter()
                    .map(|it| format!("{:?}", (at(&it.span()), &own.types[it.type_index as usize], it.transform))),
            );
            found.extend(own.damage.iter().map(|it| format!("{:?}", (at(&it.span), it.fault))));
            found.extend(own.declarations.iter().map(|(span, it)| format!("{:?}", (at(span), it))));
            found.extend(own.zone_opening.iter().chain(&own.zone_closing).map(|span| format!("{:?}", at(span))));
            start += own.length;
        }
        found.sort();
        [found, vec![start.to_string()]].concat()
    }

    #[test]
    fn every_way_of_reading_finds_the_same() {
        let (mut chance, mut shared) = (fastrand::Rng::with_seed(2008), 0);
        for _ in 0..80 {
            let mut lines = soup(&mut chance, 700);
            let (old, mut next_id) = (Arc::new(lines.concat()), 0);
            let known = read_side_by_side(&old, 0, chance.usize(200..3000), &mut next_id).unwrap();
            assert_eq!(meaning(&known), meaning(&read_zones(&old, 0, |_| ObjectId(0))), "{old}");
            for _ in 0..3 {
                let (at, length) = (chance.usize(1..690), chance.usize(..3));
                lines.splice(
                    at..at + length,
                    (0..chance.usize(..3)).map(|_| LINES[chance.usize(..LINES.len())].to_owned()),
                );
            }
            let new = Arc::new(lines.concat());
            let (mut reader, mut at, stage) =
                (Recogniser::new(known.iter().flatten(), next_id), 0, Stage::begin("", 0));
            for end in
                (0..new.len()).step_by(chance.usize(100..9000)).map(|at| lines::next(&new, new.floor_char_boundary(at)))
            {
                at += reader.read(&new[at..end], false, &stage).unwrap();
            }
            reader.read(&new[at..], true, &stage).unwrap();
            let like = reader.zones;
            assert_eq!(meaning(&like), meaning(&read_zones(&new, 0, |_| ObjectId(0))), "{old}\n{new}");
            let ids: Vec<_> = like.iter().flatten().flat_map(|page| &page.ids).collect();
            assert_eq!(ids.iter().collect::<foldhash::HashSet<_>>().len(), ids.len());
            shared += like.iter().flatten().filter(|page| Arc::strong_count(page) > 1).count();
        }
        assert!(shared > 1000, "only {shared} pages were shared");
    }
}
