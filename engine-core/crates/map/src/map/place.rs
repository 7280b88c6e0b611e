//! Turning a spot in a page into a line and a column.

use easy_ext::ext;
use engine_base::lines::{self, Span};

use super::zone::ZoneExt;
use super::{Map, MapExt, Page, ZoneId};
use crate::syntax::damage::Fault;

/// Some text of one state of a map. Edits to other zones leave it valid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    /// `None` above the first zone.
    pub zone: Option<ZoneId>,
    pub page: usize,
    pub span: Span,
}

/// A spot as a person finds it. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    pub line: usize,
    pub column: usize,
    /// The spot's line, as far as its page holds it.
    pub source_line: &'a str,
    /// The spot within `source_line`.
    pub span: Span,
}

impl Map {
    fn page_at(&self, spot: &Spot) -> Option<&Page> {
        self.pages_of(spot.zone).get(spot.page).map(|page| &**page)
    }
}

#[ext(MapPlaceExt)]
pub impl Map {
    /// All the text that could not be understood, zone by zone.
    fn damage(&self) -> impl Iterator<Item = (Spot, Fault)> {
        let above =
            self.head.content.damage.iter().map(|it| (Spot { zone: None, page: 0, span: it.span.clone() }, it.fault));
        above.chain(self.zones.iter().flat_map(|zone| zone.damage()))
    }

    fn text_at(&self, spot: &Spot) -> &str {
        self.page_at(spot).and_then(|page| page.text().get(spot.span.clone())).unwrap_or_default()
    }

    /// A key that sorts spots into file order.
    fn file_order(&self, spot: &Spot) -> (Option<usize>, usize, usize) {
        (spot.zone.and_then(|zone| self.zone_index(zone)), spot.page, spot.span.start)
    }

    /// Where a spot's page starts in the text of its zone.
    fn page_offset(&self, spot: &Spot) -> usize {
        self.pages_of(spot.zone).iter().take(spot.page).map(|page| page.text().len()).sum()
    }
}

/// Finds places. It is quickest when asked in file order.
pub struct Locator<'a> {
    map: &'a Map,
    pages: Vec<&'a Page>,
    /// The place in `pages` of each zone's first.
    first_pages: Vec<usize>,
    /// The line breaks and the column at the start of each page, as far as that has been needed.
    page_starts: Vec<(usize, usize)>,
    cursor: Cursor,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    page: usize,
    at: usize,
    breaks_before_page: usize,
    breaks_in_page: usize,
    /// Characters since the last line break.
    column: usize,
    /// The part of the page that holds the cursor's line, once known.
    line: Option<(usize, usize)>,
}

impl<'a> Locator<'a> {
    pub fn new(map: &'a Map) -> Self {
        let first_pages =
            map.zones.iter().scan(1, |next, zone| Some(std::mem::replace(next, *next + zone.pages().len())));
        let pages = map.pages().map(|page| &**page).collect();
        Self { map, pages, first_pages: first_pages.collect(), page_starts: vec![(0, 0)], cursor: Cursor::default() }
    }

    /// `None` if the spot is not of this map.
    pub fn place(&mut self, spot: &Spot) -> Option<Place<'a>> {
        let text = self.map.page_at(spot)?.text();
        text.get(spot.span.clone())?;
        let (zone, page, at) = self.map.file_order(spot);
        let page = zone.map_or(0, |zone| self.first_pages[zone] + page);
        for known in self.page_starts.len() - 1..page {
            let ((breaks, column), passed) = (self.page_starts[known], self.pages[known]);
            let splits_crlf = passed.text().ends_with('\r') && self.pages[known + 1].text().starts_with('\n');
            self.page_starts
                .push((breaks + passed.line_breaks() - usize::from(splits_crlf), column_after(column, passed.text())));
        }
        if page != self.cursor.page || at < self.cursor.at {
            let (breaks_before_page, column) = self.page_starts[page];
            self.cursor = Cursor { page, breaks_before_page, column, ..Cursor::default() };
        }
        let cursor = &mut self.cursor;
        let passed = &text[std::mem::replace(&mut cursor.at, at)..at];
        cursor.breaks_in_page += lines::count_breaks(passed);
        cursor.column = column_after(cursor.column, passed);
        let known = cursor.line.filter(|&(_, end)| at <= end);
        let (start, end) = *cursor.line.insert(known.unwrap_or_else(|| (lines::start(text, at), lines::end(text, at))));
        Some(Place {
            line: cursor.breaks_before_page + cursor.breaks_in_page + 1,
            column: cursor.column + 1,
            source_line: &text[start..end],
            span: at - start..spot.span.end.min(end) - start,
        })
    }
}

fn column_after(column: usize, passed: &str) -> usize {
    let line_start = lines::start(passed, passed.len());
    passed[line_start..].chars().count() + if line_start == 0 { column } else { 0 }
}
