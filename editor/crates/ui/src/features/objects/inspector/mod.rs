//! The selection's type, transform and properties, for one object or for many.

mod character;
mod entry;
mod heading;
mod properties;
mod reference;
mod relations;
mod specs;
mod summary;
mod transform;
mod typing;
mod wire_entry;
mod wires;

use editor_session::document::{Document, Selection, VisibilityChange};
use editor_session::tools::Intent;
use editor_session::tools::wire::WireTool;
use eframe::egui;

use crate::dock::Tab;
use crate::features::shapes;

use crate::workbench::{Feature, HeldEdit, PanelContext, Registry, Request, Requests};
use character::Preview;
use entry::{Entered, Entry};
use summary::{Numbers, Summary};
use typing::Typing;

const GAP: f32 = 3.0;

pub fn register(registry: &mut Registry) {
    registry.add_feature_with(|startup| Inspector {
        preview: Some(Preview::new(startup.render_state)),
        ..Inspector::default()
    });
    registry.on_commit_typing(|workbench| {
        let ctx = workbench.ctx.clone();
        for entry in workbench.feature_mut::<Inspector>().finish_typing(&ctx) {
            entry.commit(workbench);
        }
        false
    });
}

#[derive(Default)]
struct Inspector {
    typing: Typing,
    scrub: Option<transform::Scrub>,
    /// The value of a slider or a colour, which is entered when the button is released.
    held: Option<Entry>,
    /// Whether the held value was cancelled. A slider goes on reporting values until the button is released.
    is_cancelled: bool,
    /// The same for the options of a shape.
    shape_edit: HeldEdit,
    numbers: Option<Numbers>,
    summary: Option<Summary>,
    wires: wires::Wires,
    new_name: String,
    new_value: String,
    /// The objects that the new property is being typed for.
    new_targets: Selection,
    preview: Option<Preview>,
}

impl Feature for Inspector {
    /// With nothing selected, the tab shows the current zone instead.
    fn tab(&self, document: &Document) -> Option<Tab> {
        if document.selection().is_empty() { None } else { Some(Tab::Inspector) }
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.show(ui, context);
    }

    fn reset(&mut self) {
        *self = Self { preview: self.preview.take(), ..Self::default() };
    }

    fn finish_drag(&mut self, document: &Document) -> Option<Request> {
        if let Some(entry) = self.held.take() {
            self.is_cancelled = true;
            return Some(entry.into());
        }
        self.shape_edit.finish().or_else(|| Some(self.scrub.take()?.command(document).into()))
    }

    fn cancel_drag(&mut self) -> bool {
        self.is_cancelled |= self.held.take().is_some();
        self.shape_edit.cancel() | (self.scrub.take().is_some() || self.is_cancelled)
    }
}

impl Inspector {
    /// Ends all typing, and gives what was typed.
    fn finish_typing(&mut self, ctx: &egui::Context) -> Vec<Entry> {
        self.typing.finish(ctx).into_iter().chain(self.take_new_property()).collect()
    }

    fn take_new_property(&mut self) -> Option<Entry> {
        let name = std::mem::take(&mut self.new_name).trim().to_owned();
        let value = std::mem::take(&mut self.new_value);
        if name.is_empty() {
            return None;
        }
        Some(Entry { targets: self.new_targets.clone(), entered: Entered::NewProperty { name, value } })
    }

    fn show(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let PanelContext { document, controls, .. } = *context;
        let selection = document.selection();
        let only = match selection.first() {
            Some(id) if selection.len() == 1 => document.shown().map.object(*id),
            _ => None,
        };
        let summary =
            self.summary.take().filter(|summary| summary.is_current(document)).unwrap_or_else(|| Summary::of(document));
        let mut moved = None;
        // The title stays in sight, to say what is being edited.
        heading::show_title(ui, document, only, &summary, controls, context.requests);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let requests = &mut *context.requests;
            heading::show_description(ui, document, only, &summary, controls, requests);
            if document.is_selection_locked() {
                ui.horizontal(|ui| {
                    ui.colored_label(
                        ui.visuals().warn_fg_color,
                        if only.is_some() { "It is locked" } else { "Some are locked" },
                    );
                    if ui.button("Unlock").clicked() {
                        requests.push(VisibilityChange::Unlock(document.selected_marks(false)));
                    }
                });
                ui.disable();
            }
            if let Some(object) = only {
                relations::show(ui, document, object, controls, requests);
            }
            moved = shapes::show_form(ui, document, context.toolbox);
            ui.separator();
            self.show_transform(ui, document, only, requests);
            ui.separator();
            for row in &summary.typed {
                self.show_typed(ui, document.shown(), row, selection.len(), requests);
            }
            if let Some(object) = only {
                let is_wiring = context.toolbox.active::<WireTool>().is_some();
                self.wires.show(ui, document, object, is_wiring, &mut self.typing, requests);
            }
            let is_terrain = only.is_some_and(|object| object.is_terrain());
            for row in &summary.plain {
                self.show_plain(ui, row, selection.len(), is_terrain, requests);
            }
            self.new_targets = selection.clone();
            self.show_new_property(ui, requests);
            if let Some(preview) = &mut self.preview
                && summary.types.len() == 1
                && !is_terrain
                && let Some(first) = selection.first().and_then(|id| document.shown().map.object(*id))
            {
                preview.show(ui, &first, context);
            }
        });
        self.summary = Some(summary);
        self.shape_edit.follow(ui, moved, context.requests);
        self.enter_held_value(ui, context.requests);
    }

    /// Enters the value of a slider or a colour once the button is released, unless that was cancelled.
    fn enter_held_value(&mut self, ui: &egui::Ui, requests: &mut Requests) {
        let is_down = ui.input(|input| input.pointer.any_down());
        let escaped = ui.input(|input| input.key_pressed(egui::Key::Escape));
        if (self.is_cancelled || (escaped && !is_down)) && self.held.take().is_some() {
            requests.push(Intent::CancelPreview);
        }
        self.is_cancelled &= is_down;
        if !is_down && let Some(entry) = self.held.take() {
            requests.push(entry);
        }
    }
}
