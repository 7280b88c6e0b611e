//! Some whole lines of one page of the map, in a text field with line numbers.

use editor_edit::typed_text::TypedText;
use eframe::egui;
use engine_base::lines::{self, Span};
use engine_level::prelude::*;
use engine_map::{Locator, Map, TextSpan, ZoneId};

use super::highlight;

/// How many lines are shown above and below what is marked.
const LINES_AROUND: usize = 30;
/// The most bytes of a selection that are shown. The rest of a longer one is left out.
pub const MOST_BYTES: usize = 12_000;
/// The most spans that are tinted, and the most that are underlined.
pub const MOST_MARKS: usize = 200;

pub struct Excerpt {
    pub zone: Option<ZoneId>,
    zone_index: Option<usize>,
    /// The lines as the map has them, with their own line breaks.
    original: String,
    /// Where the lines start in the text of the zone.
    offset: usize,
    first_line: usize,
    /// The lines with LF for every line break. `marked` and `damaged` are spans of this.
    shown: String,
    typed: String,
    marked: Vec<Span>,
    damaged: Vec<Span>,
    /// The line to bring into view, counted from the first.
    pub scroll_to: Option<usize>,
    /// Until it is first shown, the text field remembers another excerpt, which its undo would bring into this one.
    is_new: bool,
}

impl Excerpt {
    /// The lines around the first span, with every span marked that is among them.
    pub fn around(map: &Map, spans: &[TextSpan]) -> Option<Self> {
        let first = spans.first()?;
        let page = map.pages_of(first.zone).get(first.page)?.clone();
        let text = page.text();
        let on_page = spans.iter().filter(|span| span.zone == first.zone && span.page == first.page);
        let spans: Vec<_> = on_page.map(|span| span.bytes.clone()).collect();
        let marks_start = text.floor_char_boundary(first.bytes.start);
        let marks_end = spans.iter().map(|span| span.end).max()?.clamp(marks_start, marks_start + MOST_BYTES);
        let Span { start, end } = with_lines_around(text, marks_start..text.floor_char_boundary(marks_end));

        let shown = lines::with_breaks(&text[start..end], "\n");
        let shown_offset =
            |at: usize| lines::with_breaks(&text[start..text.floor_char_boundary(at.clamp(start, end))], "\n").len();
        let shown_span = |span: &Span| shown_offset(span.start)..shown_offset(span.end);
        let mut damaged = Vec::new();
        if let Some(zone) = first.zone.and_then(|zone| map.zone(zone)) {
            let is_shown = |span: &TextSpan| span.page == first.page && (start..end).contains(&span.bytes.start);
            for (span, _) in zone.damage().filter(|(span, _)| is_shown(span)).take(MOST_MARKS) {
                damaged.push(shown_span(&span.bytes));
            }
        }
        Some(Self {
            zone: first.zone,
            zone_index: first.zone.and_then(|zone| map.zone_index(zone)),
            original: text[start..end].to_owned(),
            offset: map.page_offset(first) + start,
            first_line: Locator::new(map).place(&TextSpan { bytes: start..start, ..first.clone() })?.line,
            typed: shown.clone(),
            shown,
            marked: spans.iter().map(shown_span).collect(),
            damaged,
            scroll_to: Some(lines::count_breaks(&text[start..marks_start])),
            is_new: true,
        })
    }

    pub fn is_typed_in(&self) -> bool {
        self.typed != self.shown
    }

    /// Drops what has been typed.
    pub fn revert(&mut self) {
        self.typed = self.shown.clone();
    }

    pub fn typed_text(&self) -> TypedText {
        TypedText {
            zone: self.zone_index,
            offset: self.offset,
            original: self.original.clone(),
            typed: self.typed.clone(),
        }
    }

    pub fn show(&mut self, ui: &mut egui::Ui) {
        let font = egui::TextStyle::Monospace.resolve(ui.style());
        let mut area = egui::ScrollArea::both().auto_shrink(false);
        if let Some(line) = self.scroll_to.take() {
            let top = line as f32 * ui.fonts_mut(|fonts| fonts.row_height(&font));
            area = area.vertical_scroll_offset((top - ui.available_height() * 0.3).max(0.0));
        }
        area.show(ui, |ui| ui.horizontal_top(|ui| self.show_field(ui, font)));
    }

    fn show_field(&mut self, ui: &mut egui::Ui, font: egui::FontId) {
        let id = egui::Id::unique("source");
        if std::mem::take(&mut self.is_new)
            && let Some(mut state) = egui::TextEdit::load_state(ui, id)
        {
            state.clear_undoer();
            state.store(ui, id);
        }
        let digits = (self.first_line + self.typed.lines().count()).ilog10() + 1;
        let gutter = ui.cursor().left() + digits as f32 * ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'));
        ui.add_space(gutter - ui.cursor().left() + 4.0);
        let mut layouter = |ui: &egui::Ui, text: &dyn egui::TextBuffer, _| {
            let job = if text.as_str() == self.shown {
                highlight::layout_job(ui, text.as_str(), &self.marked, &self.damaged)
            } else {
                // Once the text has been typed in, the marks would be in the wrong places.
                highlight::layout_job(ui, text.as_str(), &[], &[])
            };
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let edit = egui::TextEdit::multiline(&mut self.typed).id(id).code_editor().layouter(&mut layouter);
        let output = edit.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
        output.response.response.clone().accessible_name("Map text");
        for (line, row) in (self.first_line..).zip(&output.galley.rows) {
            let at = egui::pos2(gutter, output.galley_pos.y + row.pos.y);
            ui.painter().text(at, egui::Align2::RIGHT_TOP, line, font.clone(), ui.visuals().weak_text_color());
        }
    }
}

/// Widens a span to whole lines, with [`LINES_AROUND`] of context.
fn with_lines_around(text: &str, span: Span) -> Span {
    let mut start = lines::start(text, span.start);
    let mut end = span.end;
    for _ in 0..LINES_AROUND {
        let above = &text[..start];
        if let Some(above) = above.strip_suffix("\r\n").or_else(|| above.strip_suffix(['\r', '\n'])) {
            start = lines::start(text, above.len());
        }
        end = lines::next(text, end);
    }
    start..end
}
