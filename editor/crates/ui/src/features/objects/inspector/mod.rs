//! The selection's type, transform and properties, for one object or for many.

mod character;
mod entry;
mod properties;
mod reference;
mod relations;
mod specs;
mod summary;
mod transform;
mod typing;
mod wire_entry;
mod wires;

use editor_edit::wording::{counted, grouped, object_name, short_name};
use editor_session::document::{Document, Selection, SelectionChange, VisibilityChange};
use editor_session::tools::Intent;
use editor_session::tools::wire::WireTool;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_assets::LoadMode;
use engine_level::prelude::*;
use engine_map::Object;

use super::replace::REPLACE;
use crate::dock::Tab;
use crate::features::{palette, shapes, wiring};
use crate::widgets;
use crate::workbench::{Controls, Feature, HeldEdit, PanelContext, Registry, Request, Requests};
use character::Preview;
use entry::{Entered, Entry};
use summary::{Numbers, Summary};
use typing::Typing;

const GAP: f32 = 3.0;
/// The most type chips shown for a mixed selection. More would bury the rest of the panel.
const MOST_TYPES_SHOWN: usize = 24;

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
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let requests = &mut *context.requests;
            heading(ui, document, only, &summary, controls, requests);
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

fn heading(
    ui: &mut egui::Ui,
    document: &Document,
    only: Option<Object<'_>>,
    summary: &Summary,
    controls: &Controls,
    requests: &mut Requests,
) {
    let count = document.selection().len();
    widgets::row_from_right(ui, |ui| {
        ui.spacing_mut().button_padding.x = 3.0;
        if !only.is_some_and(|object| object.is_terrain() || document.shown().is_built_in(&object)) {
            controls.button(ui, REPLACE, icons::ICON_SWAP_HORIZ, "", requests);
            if let [(name, _)] = &summary.types[..]
                && widgets::icon_button(ui, icons::ICON_TUNE, palette::EDIT_TYPE.label()).clicked()
            {
                requests.push(palette::edit_type(name.clone()));
            }
        }
        let (title, remark) = match (only, &summary.types[..]) {
            (Some(object), _) => {
                let place = format!("index {} of {}", object.index(), object.zone().title());
                let title = short_name(&object);
                // The line below describes a built-in type, but of any other it names only the model.
                let is_type_told = title == object_name(&object);
                (title, if is_type_told { place } else { format!("{}, {place}", object.type_name()) })
            }
            (None, [(name, _)]) => (name.to_string(), counted(count, "object")),
            (None, types) => (counted(count, "object"), format!("of {} types", types.len())),
        };
        widgets::rest_of_row(ui, |ui| {
            ui.add(egui::Label::new(RichText::new(title).size(16.0).strong()).truncate());
            ui.add(egui::Label::new(RichText::new(remark).weak()).truncate());
        });
    });
    match only {
        Some(object) if document.shown().is_group(&object) => relations::show_group(ui, &object, controls, requests),
        Some(object) if document.shown().is_lamp(&object) => {
            widgets::truncated_label(ui, RichText::new("A lamp. As a spot light, it shines along its own -Y").weak());
        }
        Some(object) if document.shown().is_shape(&object) => shapes::show_buttons(ui, document, controls, requests),
        Some(object) if document.shown().is_for_gameplay(&object) => {
            widgets::truncated_label(ui, RichText::new(wiring::Symbol::of(object.type_name()).description).weak());
        }
        Some(object) if document.shown().is_built_in(&object) => {}
        Some(object) => model_line(ui, document, &object, requests),
        None if summary.types.len() > 1 => type_chips(ui, summary, requests),
        None => {}
    }
}

fn model_line(ui: &mut egui::Ui, document: &Document, object: &Object<'_>, requests: &mut Requests) {
    let level = document.shown();
    let (text, is_missing) = match level.map.declaration(object.zone().id(), object.type_name()) {
        Some(model) => {
            (model.path.as_str(), level.ask_model(model, LoadMode::Background).is_some_and(|loaded| loaded.is_err()))
        }
        None if object.is_terrain() => ("Built from its LimTex, so rotation and scale do not apply", false),
        None => ("No model is declared for this type", true),
    };
    widgets::row_from_right(ui, |ui| {
        if is_missing && ui.button("Relink…").on_hover_text("Choose the model for every object of this type").clicked()
        {
            requests.push(palette::relink(object.type_name().clone()));
        }
        let declared = level.map.declaration(object.zone().id(), object.type_name());
        if let Some(texture) = declared.and_then(|model| palette::first_missing(level, model, LoadMode::Background))
            && ui.button("Find the texture…").on_hover_text(format!("{texture} is not found")).clicked()
        {
            requests.push(palette::find_texture(object.type_name().clone()));
        }
        let text = if is_missing {
            RichText::new(text).color(ui.visuals().error_fg_color)
        } else {
            RichText::new(text).weak()
        };
        widgets::rest_of_row(ui, |ui| ui.add(egui::Label::new(text).truncate()));
    });
}

fn type_chips(ui: &mut egui::Ui, summary: &Summary, requests: &mut Requests) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
        for (name, count) in summary.types.iter().take(MOST_TYPES_SHOWN) {
            let chip = ui
                .small_button(format!("{name} × {}", grouped(*count)))
                .on_hover_text("Click: select only these  ·  Ctrl + click: deselect these");
            if chip.clicked() {
                requests.push(SelectionChange::KeepType(name.clone(), !ui.input(|input| input.modifiers.command)));
            }
        }
    });
}
