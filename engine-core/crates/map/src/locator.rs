//! Turning a span in a page into a line and a column.

use easy_ext::ext;
use engine_base::lines::{self, Span};

use crate::map::{Map, MapExt};
use crate::page::Page;
use crate::syntax::damage::Fault;
use crate::text_span::TextSpan;
use crate::zone::ZoneExt;

/// A span as a person finds it. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineColumn<'a> {
    pub line: usize,
    pub column: usize,
    /// The span's line, as far as its page holds it.
    pub source_line: &'a str,
    /// The span within `source_line`.
    pub span: Span,
}

impl Map {
    fn page_at(&self, span: &TextSpan) -> Option<&Page> {
        self.pages_of(span.zone).get(span.page).map(|page| &**page)
    }
}

/// The spans of a map's damage, and the text at any span.
#[ext(MapSpansExt)]
pub impl Map {
    /// All the text that could not be understood, zone by zone.
    fn damage(&self) -> impl Iterator<Item = (TextSpan, Fault)> {
        let in_head = self.head.content.damage.iter();
        let above = in_head.map(|damage| (TextSpan { zone: None, page: 0, bytes: damage.span.clone() }, damage.fault));
        above.chain(self.zones.iter().flat_map(|zone| zone.damage()))
    }

    /// The text at a span. It is empty if the span is not of this map.
    fn text_at(&self, span: &TextSpan) -> &str {
        self.page_at(span).and_then(|page| page.text().get(span.bytes.clone())).unwrap_or_default()
    }

    /// A key that sorts spans into file order.
    fn file_order(&self, span: &TextSpan) -> (Option<usize>, usize, usize) {
        (span.zone.and_then(|zone| self.zone_index(zone)), span.page, span.bytes.start)
    }

    /// Where a span's page starts in the text of its zone.
    fn page_offset(&self, span: &TextSpan) -> usize {
        self.pages_of(span.zone).iter().take(span.page).map(|page| page.text().len()).sum()
    }
}

/// Finds the places of spans. It is quickest when asked in file order.
pub struct Locator<'a> {
    map: &'a Map,
    pages: Vec<&'a Page>,
    /// The index in `pages` of each zone's first.
    first_pages: Vec<usize>,
    /// The position at the start of each page, as far as that has been needed.
    page_starts: Vec<Position>,
    /// The span that was asked for last.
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
        for zone in map.zones() {
            first_pages.push(next_page);
            next_page += zone.pages().len();
        }
        let pages = map.pages().map(|page| &**page).collect();
        Self { map, pages, first_pages, page_starts: vec![Position::default()], cursor: Cursor::default() }
    }

    /// The place of a span. `None` if the span is not of this map.
    pub fn place(&mut self, span: &TextSpan) -> Option<LineColumn<'a>> {
        let text = self.map.page_at(span)?.text();
        text.get(span.bytes.clone())?;
        let (zone_index, page_in_zone, at) = self.map.file_order(span);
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
        Some(LineColumn {
            line: cursor.position.line_breaks + 1,
            column: cursor.position.column + 1,
            span: at - line.start..span.bytes.end.min(line.end) - line.start,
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
