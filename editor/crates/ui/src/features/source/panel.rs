//! The map's own text around the selection, where it can also be typed in.

use std::sync::Arc;

use editor_edit::commands::Revision;
use editor_edit::typed_text::TypedText;
use editor_session::document::{Document, Selection};
use eframe::egui::{self, Key, RichText};
use engine_level::prelude::*;
use engine_map::{Map, TextSpan, ZoneId};

use super::excerpt::{Excerpt, MOST_BYTES, MOST_MARKS};
use crate::dock::Tab;
use crate::mac::key_names;
use crate::widgets;
use crate::workbench::{Feature, PanelContext, Request, Requests};

#[derive(Default)]
pub struct Source {
    /// What a problem pointed at, and the selection that came with it.
    pointed: Option<(TextSpan, Selection)>,
    excerpt: Option<(Excerpt, Snapshot)>,
    /// Text that was refused, and whose map has changed since. It takes the excerpt's place until it is dealt with.
    leftover: Option<TypedText>,
}

/// The state of the document that an excerpt was made for.
struct Snapshot {
    revision: Revision,
    selection: Selection,
    zone: Option<ZoneId>,
}

impl Snapshot {
    fn of(document: &Document) -> Self {
        Self {
            revision: document.history().revision(),
            selection: document.selection().clone(),
            zone: document.current_zone().map(|zone| zone.id()),
        }
    }

    /// Whether both have the same selection and the same current zone.
    fn has_same_subject(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.selection, &other.selection) && self.zone == other.zone
    }
}

impl Feature for Source {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Source)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.update_excerpt(context.document);
        if self.leftover.is_some() {
            self.show_leftover(ui, context.requests);
        } else if let Some((excerpt, _)) = &mut self.excerpt {
            show_toolbar(ui, excerpt, &context.document.level().map, context.requests);
            excerpt.show(ui);
        } else {
            widgets::empty_state(ui, "There is no text here");
        }
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}

impl Source {
    /// Shows a place in the text until the selection changes, unless the excerpt is being typed in.
    pub fn show_span(&mut self, document: &Document, span: TextSpan) {
        self.pointed = Some((span, document.selection().clone()));
        if !self.is_being_typed_in() {
            self.excerpt = None;
        }
    }

    /// What has been typed and is not in the map.
    pub fn typed(&self) -> Option<TypedText> {
        let text = match (&self.leftover, &self.excerpt) {
            (Some(leftover), _) => leftover.clone(),
            (None, Some((excerpt, _))) if excerpt.is_typed_in() => excerpt.typed_text(),
            (None, _) => return None,
        };
        Some(TypedText { typed: text.typed.replace("\r\n", "\n"), ..text })
    }

    /// Whether the excerpt has been typed in, so that the map should not change under it.
    pub fn is_being_typed_in(&self) -> bool {
        self.excerpt.as_ref().is_some_and(|(excerpt, _)| excerpt.is_typed_in())
    }

    /// Brings back text that was typed in an earlier window.
    pub fn restore(&mut self, text: TypedText) {
        self.leftover = Some(text);
    }

    pub fn drop_typed(&mut self) {
        self.leftover = None;
        if let Some((excerpt, _)) = &mut self.excerpt {
            excerpt.revert();
        }
    }

    fn show_leftover(&mut self, ui: &mut egui::Ui, requests: &mut Requests) {
        widgets::row_from_right(ui, |ui| {
            if ui.button("Revert").clicked() {
                self.leftover = None;
            }
            let apply = ui.add(egui::Button::new("Apply").selected(true)).accessible_name("Apply the text");
            if apply.clicked() || consume_apply_key(ui) {
                requests.push(Request::commit_typing());
            }
            let title = RichText::new("This text is not in the map").color(ui.visuals().warn_fg_color);
            widgets::rest_of_row(ui, |ui| widgets::truncated_label(ui, title));
        });
        let Some(text) = &mut self.leftover else { return };
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let edit = egui::TextEdit::multiline(&mut text.typed).code_editor().desired_width(f32::INFINITY);
            ui.add(edit).accessible_name("Map text");
        });
    }

    /// Makes a new excerpt if the map or the selection has changed. One that is typed in outlasts a new selection.
    fn update_excerpt(&mut self, document: &Document) {
        let now = Snapshot::of(document);
        let mut is_same_subject = false;
        let mut is_map_edited = false;
        if let Some((excerpt, then)) = &self.excerpt {
            let is_outdated = then.revision != now.revision;
            if !is_outdated && (excerpt.is_typed_in() || then.has_same_subject(&now)) {
                return;
            }
            if excerpt.is_typed_in() {
                self.leftover = self.typed();
            } else {
                is_same_subject = then.has_same_subject(&now);
                is_map_edited = is_outdated;
                if !is_same_subject {
                    self.pointed = None;
                }
            }
        }
        self.pointed.take_if(|(_, selection)| !Arc::ptr_eq(selection, &now.selection));

        let map = &document.level().map;
        let spans = self.spans(map, &now, is_map_edited);
        self.excerpt = None;
        if let Some(mut excerpt) = (0..spans.len()).find_map(|first| Excerpt::around(map, &spans[first..])) {
            if is_same_subject {
                excerpt.scroll_to = None;
            }
            self.excerpt = Some((excerpt, now));
        }
    }

    /// The places to show, the most wanted first: what was pointed at, the selection, and the start of the zone.
    fn spans(&self, map: &Map, now: &Snapshot, is_map_edited: bool) -> Vec<TextSpan> {
        let mut spans = Vec::new();
        if let Some((pointed, _)) = &self.pointed {
            let mut span = pointed.clone();
            if is_map_edited {
                // The place stays in view, though what was wrong there may be gone.
                span.bytes.end = span.bytes.start;
            }
            spans.push(span);
        }
        for object in map.objects(now.selection.iter().copied().take(MOST_BYTES)).iter().take(MOST_MARKS) {
            spans.push(TextSpan { bytes: object.scan().span, ..object.text_span(None) });
        }
        spans.push(TextSpan { zone: now.zone, page: 0, bytes: 0..0 });
        spans
    }
}

fn show_toolbar(ui: &mut egui::Ui, excerpt: &mut Excerpt, map: &Map, requests: &mut Requests) {
    let is_changed = excerpt.is_typed_in();
    widgets::row_from_right(ui, |ui| {
        if ui.add_enabled(is_changed, egui::Button::new("Revert")).clicked() {
            excerpt.revert();
        }
        let button = egui::Button::new("Apply").selected(is_changed);
        let apply = ui.add_enabled(is_changed, button).accessible_name("Apply the text");
        let is_key_pressed = is_changed && consume_apply_key(ui);
        if apply.on_hover_text(key_names(ui, "Ctrl+Enter. Doing anything else applies it too")).clicked()
            || is_key_pressed
        {
            requests.push(Request::commit_typing());
        }
        let title = match excerpt.zone.and_then(|zone| map.zone(zone)) {
            Some(zone) => format!("The text of {}", zone.title()),
            None => "The text of the top of the file".to_owned(),
        };
        widgets::rest_of_row(ui, |ui| widgets::truncated_label(ui, RichText::new(title).weak()));
    });
}

fn consume_apply_key(ui: &egui::Ui) -> bool {
    ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, Key::Enter))
}
