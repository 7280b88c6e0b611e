//! The rows of the form that say how a type takes its model: how it stands, which parts are drawn, and its clips.

use eframe::egui;
use engine_assets::Model;
use engine_assets::rig::Pace;
use engine_level::prelude::*;
use engine_map::project::ModelSettings;

use crate::features::palette::fit_fields::{Choice, choice};
use crate::widgets;

/// Draws rows of a grid. `model` has the settings' fit and all its parts, if it has loaded.
pub fn show(ui: &mut egui::Ui, settings: &mut ModelSettings, model: Option<&Model>) {
    fn choose<T: Choice>(ui: &mut egui::Ui, value: &mut T) {
        *value = choice(ui, Some(*value)).unwrap_or(*value);
    }
    ui.label("Up axis");
    ui.horizontal(|ui| {
        choose(ui, &mut settings.fit.up);
        ui.label("Facing");
        choose(ui, &mut settings.fit.facing);
        ui.label("Origin");
        choose(ui, &mut settings.fit.origin);
    });
    ui.end_row();
    if let Some(node) = &settings.fit.node {
        ui.label("Piece");
        let row = ui.horizontal(|ui| {
            ui.weak(format!("Only the node {node}"));
            ui.button("Take the whole file").clicked()
        });
        if row.inner {
            settings.fit.node = None;
        }
        ui.end_row();
    }
    let names = model.map(|model| model.part_names()).unwrap_or_default();
    if names.len() > 1 {
        ui.label("Parts");
        let area = egui::ScrollArea::vertical().id_salt("parts").min_scrolled_height(110.0).max_height(110.0);
        ui.vertical(|ui| {
            // The grid knows the width of its column only a frame later, and would wrap them anew then.
            ui.set_width(520.0);
            area.show(ui, |ui| widgets::part_switches(ui, &names, &mut settings.hidden_parts));
        });
        ui.end_row();
    }
    if !settings.textures.is_empty() {
        ui.label("Textures");
        ui.vertical(|ui| settings.textures.retain(|name, path| is_kept(ui, name, format!("{path}, for {name}"))));
        ui.end_row();
    }
    if !settings.clip_files.is_empty() {
        ui.label("Clips from");
        let area = egui::ScrollArea::vertical().id_salt("clip files").min_scrolled_height(80.0).max_height(80.0);
        ui.vertical(|ui| area.show(ui, |ui| settings.clip_files.retain(|path| is_kept(ui, path, path.clone()))));
        ui.end_row();
    }
}

/// Draws a line of text after a button that removes it.
fn is_kept(ui: &mut egui::Ui, name: &str, text: String) -> bool {
    let row = ui.horizontal(|ui| {
        let button = widgets::icon_button(ui, egui_material_icons::icons::ICON_CLOSE, &format!("Forget {name}"));
        widgets::truncated_label(ui, text);
        !button.clicked()
    });
    row.inner
}

/// A list for each pace, which shows the clip that is found by its name until another is chosen.
pub fn show_pace_clips(ui: &mut egui::Ui, settings: &mut ModelSettings, model: &Model) {
    for ((pace, name), clip) in Pace::ALL.into_iter().zip(["Idle", "Walk", "Run"]).zip(&mut settings.pace_clips) {
        let likely = model.rig.likely_clip(pace).map_or("none", |index| &model.rig.clips[index].name);
        let by_name = format!("({likely})");
        ui.label(name);
        let list = egui::ComboBox::from_id_salt(name)
            .selected_text(clip.as_deref().unwrap_or(&by_name))
            .width(120.0)
            .truncate();
        let shown = list.show_ui(ui, |ui| {
            ui.selectable_value(clip, None, &by_name).on_hover_text("Whichever clip has a name that suggests it");
            for own in model.rig.clips.iter().filter(|own| !own.name.is_empty()) {
                ui.selectable_value(clip, Some(own.name.clone()), &own.name);
            }
        });
        shown.response.accessible_name(format!("{name} clip"));
    }
}
