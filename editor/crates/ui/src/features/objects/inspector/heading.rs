//! The top of the inspector, which says what is selected.

use editor_edit::wording::{counted, grouped, object_name, short_name};
use editor_session::document::{Document, SelectionChange};
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_assets::LoadMode;
use engine_level::prelude::*;
use engine_map::Object;

use super::summary::Summary;
use super::{GAP, relations};
use crate::features::objects::replace::REPLACE;
use crate::features::{palette, shapes, wiring};
use crate::mac::key_names;
use crate::widgets;
use crate::workbench::{Controls, Requests};

/// The most type chips shown for a mixed selection. More would bury the rest of the panel.
const MOST_TYPES_SHOWN: usize = 24;

pub fn show_title(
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
}

/// Says what sort of thing the selection is, with the buttons that go with that.
pub fn show_description(
    ui: &mut egui::Ui,
    document: &Document,
    only: Option<Object<'_>>,
    summary: &Summary,
    controls: &Controls,
    requests: &mut Requests,
) {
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
                .on_hover_text(key_names(ui, "Click: select only these  ·  Ctrl + click: deselect these"));
            if chip.clicked() {
                requests.push(SelectionChange::KeepType(name.clone(), !ui.input(|input| input.modifiers.command)));
            }
        }
    });
}
