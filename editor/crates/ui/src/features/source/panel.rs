//! The map's own text around the selection, where it can also be typed in.

use std::sync::Arc;

use editor_edit::commands::Revision;
use editor_edit::typed_text::TypedText;
use editor_session::document::{Document, Selection};
use eframe::egui::{self, Key, RichText};
use engine_base::lines::{self, Span};
use engine_level::prelude::*;
use engine_map::{Locator, Map, Spot, ZoneId};

use super::highlight;
use crate::dock::Tab;
use crate::widgets;
use crate::workspace::{Feature, PanelContext, Request, Requests};

const LINES_AROUND: usize = 30;
/// Of a long selection, only the start is shown.
const MOST_BYTES: usize = 12_000;

#[derive(Default)]
pub struct Source {
    /// What a problem pointed at, and the selection that came with it.
    pointed: Option<(Spot, Selection)>,
    excerpt: Option<Excerpt>,
    /// Text that was refused, and whose map has changed since. It takes the excerpt's place until it is dealt with.
    leftover: Option<TypedText>,
}

impl Feature for Source {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Source)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.show(ui, context.document, context.requests);
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}

/// Some whole lines of one page.
struct Excerpt {
    made_for: (Revision, Selection, Option<ZoneId>),
    zone: Option<ZoneId>,
    zone_index: Option<usize>,
    /// As the map has them, with their own line breaks.
    original: String,
    /// Where they start in the text of the zone.
    offset: usize,
    first_line: usize,
    /// With LF for every line break. The spans below count in it.
    shown: String,
    typed: String,
    marked: Vec<Span>,
    damaged: Vec<Span>,
    /// The line to bring into view, counted from the first.
    scroll_to: Option<usize>,
    /// Until it is first shown, the text field remembers another excerpt, which its undo would bring into this one.
    is_new: bool,
}

impl Source {
    pub fn show_spot(&mut self, document: &Document, spot: Spot) {
        self.pointed = Some((spot, document.selection().clone()));
        self.excerpt.take_if(|excerpt| excerpt.typed == excerpt.shown);
    }

    /// What has been typed and is not in the map.
    pub fn typed(&self) -> Option<TypedText> {
        let in_excerpt = |excerpt: &Excerpt| TypedText {
            zone: excerpt.zone_index,
            offset: excerpt.offset,
            original: excerpt.original.clone(),
            typed: excerpt.typed.clone(),
        };
        let text = self
            .leftover
            .clone()
            .or_else(|| self.excerpt.as_ref().filter(|it| it.typed != it.shown).map(in_excerpt))?;
        Some(TypedText { typed: text.typed.replace("\r\n", "\n"), ..text })
    }

    /// Whether the excerpt has been typed in, so that the map should not change under it.
    pub fn is_being_typed_in(&self) -> bool {
        self.excerpt.as_ref().is_some_and(|excerpt| excerpt.typed != excerpt.shown)
    }

    /// Brings back text that was typed in an earlier window.
    pub fn restore(&mut self, text: TypedText) {
        self.leftover = Some(text);
    }

    pub fn drop_typed(&mut self) {
        self.leftover = None;
        self.excerpt.iter_mut().for_each(|excerpt| excerpt.typed = excerpt.shown.clone());
    }

    fn show(&mut self, ui: &mut egui::Ui, document: &Document, requests: &mut Requests) {
        self.follow(document);
        if self.leftover.is_some() {
            return self.show_leftover(ui, requests);
        }
        let Some(excerpt) = &mut self.excerpt else { return widgets::empty_state(ui, "There is no text here") };
        let is_changed = excerpt.typed != excerpt.shown;
        widgets::row_from_right(ui, |ui| {
            if ui.add_enabled(is_changed, egui::Button::new("Revert")).clicked() {
                excerpt.typed = excerpt.shown.clone();
            }
            let apply = ui
                .add_enabled(is_changed, egui::Button::new("Apply").selected(is_changed))
                .accessible_name("Apply the text");
            let pressed = is_changed && ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, Key::Enter));
            if apply.on_hover_text("Ctrl+Enter. Doing anything else applies it too").clicked() || pressed {
                requests.push(Request::commit_typing());
            }
            let zone = excerpt
                .zone
                .and_then(|zone| document.level().map.zone(zone))
                .map_or("the top of the file".to_owned(), |zone| zone.title());
            widgets::rest_of_row(ui, |ui| {
                ui.add(egui::Label::new(RichText::new(format!("The text of {zone}")).weak()).truncate())
            });
        });
        let (font, mut area) =
            (egui::TextStyle::Monospace.resolve(ui.style()), egui::ScrollArea::both().auto_shrink(false));
        if let Some(line) = excerpt.scroll_to.take() {
            area = area.vertical_scroll_offset(
                (line as f32 * ui.fonts_mut(|fonts| fonts.row_height(&font)) - ui.available_height() * 0.3).max(0.0),
            );
        }
        area.show(ui, |ui| ui.horizontal_top(|ui| excerpt.show(ui, font)));
    }

    fn show_leftover(&mut self, ui: &mut egui::Ui, requests: &mut Requests) {
        widgets::row_from_right(ui, |ui| {
            if ui.button("Revert").clicked() {
                self.leftover = None;
            }
            let apply = ui.add(egui::Button::new("Apply").selected(true)).accessible_name("Apply the text");
            if apply.clicked() || ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, Key::Enter)) {
                requests.push(Request::commit_typing());
            }
            let title = RichText::new("This text is not in the map").color(ui.visuals().warn_fg_color);
            widgets::rest_of_row(ui, |ui| ui.add(egui::Label::new(title).truncate()));
        });
        let Some(text) = &mut self.leftover else { return };
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let edit = egui::TextEdit::multiline(&mut text.typed).code_editor().desired_width(f32::INFINITY);
            ui.add(edit).accessible_name("Map text");
        });
    }

    fn follow(&mut self, document: &Document) {
        let (map, revision) = (&document.level().map, document.history().revision());
        if self.excerpt.as_ref().is_some_and(|it| it.made_for.0 != revision && it.typed != it.shown) {
            (self.leftover, self.excerpt) = (self.typed(), None);
        }
        let state = (revision, document.selection().clone(), document.current_zone().map(|zone| zone.id()));
        let is_for = |own: &(Revision, Selection, _)| Arc::ptr_eq(&own.1, &state.1) && own.2 == state.2;
        let keeps = |it: &Excerpt| it.made_for.0 == revision && (is_for(&it.made_for) || it.typed != it.shown);
        let Some(old) = self.excerpt.as_ref().map_or(Some(None), |it| (!keeps(it)).then_some(Some(it))) else { return };
        let (is_same_subject, is_edited) =
            (old.is_some_and(|it| is_for(&it.made_for)), old.is_some_and(|it| it.made_for.0 != revision));
        self.pointed.take_if(|(_, selection)| !Arc::ptr_eq(selection, &state.1) || (!is_same_subject && old.is_some()));
        let objects = map.objects(state.1.iter().copied().take(MOST_BYTES));
        let whole = |object: &engine_map::Object<'_>| Spot { span: object.scan().span, ..object.spot(None) };
        let mut spots: Vec<_> =
            self.pointed.iter().map(|(spot, _)| spot.clone()).chain(objects.iter().take(200).map(whole)).collect();
        let start = Spot { zone: state.2, page: 0, span: 0..0 };
        if let Some(pointed) = spots.first_mut().filter(|_| is_edited && self.pointed.is_some()) {
            // The place stays in view, though what was wrong there may be gone.
            pointed.span.end = pointed.span.start;
        }
        spots.push(start);
        self.excerpt = (0..spots.len()).find_map(|first| Excerpt::new(map, &spots[first..], state.clone()));
        self.excerpt.iter_mut().for_each(|excerpt| excerpt.scroll_to = excerpt.scroll_to.filter(|_| !is_same_subject));
    }
}

impl Excerpt {
    /// Around the first spot, with the others marked where they are in it.
    fn new(map: &Map, spots: &[Spot], made_for: (Revision, Selection, Option<ZoneId>)) -> Option<Self> {
        let first = spots.first()?;
        let page = map.pages_of(first.zone).get(first.page)?.clone();
        let text = page.text();
        let at = text.floor_char_boundary(first.span.start);
        let above = std::iter::successors(Some(lines::start(text, at)), |start| {
            let before = text[..*start].strip_suffix("\r\n").or_else(|| text[..*start].strip_suffix(['\r', '\n']))?;
            Some(lines::start(text, before.len()))
        });
        let start = above.take(LINES_AROUND + 1).last()?;
        let own: Vec<_> = spots
            .iter()
            .filter(|spot| spot.zone == first.zone && spot.page == first.page)
            .map(|spot| spot.span.clone())
            .collect();
        let last = text.floor_char_boundary(own.iter().map(|span| span.end).max()?.clamp(at, at + MOST_BYTES));
        let end = (0..LINES_AROUND).fold(last, |at, _| lines::next(text, at));
        let plain = |text: &str| lines::with_breaks(text, "\n");
        let place = |at: usize| plain(&text[start..text.floor_char_boundary(at.clamp(start, end))]).len();
        let shown_span = |span: &Span| place(span.start)..place(span.end);
        let damage = first.zone.and_then(|zone| map.zone(zone)).into_iter().flat_map(|zone| zone.damage());
        let damaged = damage.filter(|(spot, _)| spot.page == first.page && (start..end).contains(&spot.span.start));
        let shown = plain(&text[start..end]);
        Some(Self {
            first_line: Locator::new(map).place(&Spot { span: start..start, ..first.clone() })?.line,
            marked: own.iter().map(shown_span).collect(),
            damaged: damaged.take(200).map(|(spot, _)| shown_span(&spot.span)).collect(),
            scroll_to: Some(lines::count_breaks(&text[start..at])),
            offset: map.page_offset(first) + start,
            typed: shown.clone(),
            is_new: true,
            zone: first.zone,
            zone_index: first.zone.and_then(|zone| map.zone_index(zone)),
            original: text[start..end].to_owned(),
            shown,
            made_for,
        })
    }

    fn show(&mut self, ui: &mut egui::Ui, font: egui::FontId) {
        let id = egui::Id::unique("source");
        if let Some(mut state) = egui::TextEdit::load_state(ui, id).filter(|_| self.is_new) {
            state.clear_undoer();
            state.store(ui, id);
        }
        self.is_new = false;
        let digits = (self.first_line + self.typed.lines().count()).ilog10() + 1;
        let gutter = ui.cursor().left() + digits as f32 * ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'));
        ui.add_space(gutter - ui.cursor().left() + 4.0);
        let mut layouter = |ui: &egui::Ui, text: &dyn egui::TextBuffer, _| {
            // Once it has been typed in, the marks would be in the wrong places.
            let [marked, damaged] =
                [&self.marked, &self.damaged].map(|spans| if text.as_str() == self.shown { &spans[..] } else { &[] });
            let job = highlight::job(ui, text.as_str(), marked, damaged);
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
