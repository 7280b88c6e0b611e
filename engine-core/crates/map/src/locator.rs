//! Turning a spot in a page into a line and a column.

use easy_ext::ext;
use engine_base::lines::{self, Span};

use crate::map::{Map, MapExt};
use crate::page::Page;
use crate::spot::Spot;
use crate::syntax::damage::Fault;
use crate::zone::ZoneExt;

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

/// The spots of a map's damage, and the text at any spot.
#[ext(MapSpotsExt)]
pub impl Map {
    /// All the text that could not be understood, zone by zone.
    fn damage(&self) -> impl Iterator<Item = (Spot, Fault)> {
        let in_head = self.head.content.damage.iter();
        let above = in_head.map(|damage| (Spot { zone: None, page: 0, span: damage.span.clone() }, damage.fault));
        above.chain(self.zones.iter().flat_map(|zone| zone.damage()))
    }

    /// The text at a spot. It is empty if the spot is not of this map.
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

/// Finds the places of spots. It is quickest when asked in file order.
pub struct Locator<'a> {
    map: &'a Map,
    pages: Vec<&'a Page>,
    /// The index in `pages` of each zone's first.
    first_pages: Vec<usize>,
    /// The position at the start of each page, as far as that has been needed.
    page_starts: Vec<Position>,
    /// The spot that was asked for last.
    cursor: Cursor,
}

/// How much of the file comes before some point.
#[derive(Clone, Copy, Default)]
struct Position {
    line_breaks: usize,
    /// Characters since the last line break.
    column: usize,
}

#[derive(Default)]
struct Cursor {
    page: usize,
    at: usize,
    position: Position,
    /// The part of the page that holds the cursor's line, once known.
    line: Option<Span>,
}

impl<'a> Locator<'a> {
    /// A locator for one state of a map.
    pub fn new(map: &'a Map) -> Self {
        let mut first_pages = Vec::with_capacity(map.zones.len());
        let mut next_page = 1;
        for zone in &map.zones {
            first_pages.push(next_page);
            next_page += zone.pages().len();
        }
        let pages = map.pages().map(|page| &**page).collect();
        Self { map, pages, first_pages, page_starts: vec![Position::default()], cursor: Cursor::default() }
    }

    /// The place of a spot. `None` if the spot is not of this map.
    pub fn place(&mut self, spot: &Spot) -> Option<Place<'a>> {
        let text = self.map.page_at(spot)?.text();
        text.get(spot.span.clone())?;
        let (zone_index, page_in_zone, at) = self.map.file_order(spot);
        let page = zone_index.map_or(0, |zone_index| self.first_pages[zone_index] + page_in_zone);
        if page != self.cursor.page || at < self.cursor.at {
            self.cursor = Cursor { page, at: 0, position: self.start_of(page), line: None };
        }
        let cursor = &mut self.cursor;
        let passed = &text[cursor.at..at];
        cursor.at = at;
        cursor.position.line_breaks += lines::count_breaks(passed);
        cursor.position.column = column_after(cursor.position.column, passed);
        let line = match &cursor.line {
            Some(line) if at <= line.end => line.clone(),
            _ => lines::start(text, at)..lines::end(text, at),
        };
        cursor.line = Some(line.clone());
        Some(Place {
            line: cursor.position.line_breaks + 1,
            column: cursor.position.column + 1,
            span: at - line.start..spot.span.end.min(line.end) - line.start,
            source_line: &text[line],
        })
    }

    fn start_of(&mut self, page: usize) -> Position {
        for earlier in self.page_starts.len() - 1..page {
            let start = self.page_starts[earlier];
            let passed = self.pages[earlier];
            let splits_crlf = passed.text().ends_with('\r') && self.pages[earlier + 1].text().starts_with('\n');
            self.page_starts.push(Position {
                line_breaks: start.line_breaks + passed.line_breaks() - usize::from(splits_crlf),
                column: column_after(start.column, passed.text()),
            });
        }
        self.page_starts[page]
    }
}

fn column_after(column: usize, passed: &str) -> usize {
    let line_start = lines::start(passed, passed.len());
    passed[line_start..].chars().count() + if line_start == 0 { column } else { 0 }
}
