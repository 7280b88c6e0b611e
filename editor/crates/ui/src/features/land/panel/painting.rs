//! What the painting brush puts on the ground, and the project's settings for that.

use editor_edit::commands::GroundEdit;
use editor_session::tools::{LandOptions, Painting};
use eframe::egui;
use egui_material_icons::icons;
use engine_level::Level;

use super::swatches::Swatches;
use super::{covers, rules, show_tip, texture_fields};
use crate::features::land::texture_import;
use crate::tiles::choose_mode;
use crate::widgets;
use crate::workbench::Requests;

/// Gives the edit of the project that a widget was moved to.
pub fn show(
    ui: &mut egui::Ui,
    level: &Level,
    swatches: &mut Swatches,
    options: &mut LandOptions,
    requests: &mut Requests,
) -> Option<GroundEdit> {
    let modes = [Painting::Texture, Painting::Tint, Painting::Cover];
    choose_mode(ui, modes.len(), &modes, &mut options.painting, |mode| match mode {
        Painting::Texture => (icons::ICON_TEXTURE, "Texture", "The materials of the ground"),
        Painting::Tint => (icons::ICON_PALETTE, "Colour", "A tint on whatever is there"),
        Painting::Cover => (icons::ICON_GRASS, "Cover", "Grass, flowers and pebbles"),
    });
    show_tip(ui, options, requests);
    match options.painting {
        Painting::Texture => show_textures(ui, level, swatches, &mut options.texture, requests),
        Painting::Tint => {
            widgets::labelled(ui, "Colour", |ui| ui.color_edit_button_srgb(&mut options.tint).accessible_name("Tint"));
            ui.weak("It multiplies the ground's own colour, so white leaves that as it is.");
            None
        }
        Painting::Cover => covers::show(ui, level, options, requests),
    }
}

fn show_textures(
    ui: &mut egui::Ui,
    level: &Level,
    swatches: &mut Swatches,
    chosen: &mut Option<usize>,
    requests: &mut Requests,
) -> Option<GroundEdit> {
    let ground = &level.project.ground;
    // The choice outlasts the project.
    *chosen = chosen.map(|index| index.min(ground.textures.len() - 1));
    swatches.show(ui, level, chosen);
    let add =
        ui.button("Add textures…").on_hover_text("Or drop their files here: colour, normal, roughness and height");
    if add.clicked() {
        requests.run(texture_import::choose);
    }
    let mut edit = None;
    if let Some(index) = chosen {
        let heading = format!("Settings of {}", ground.textures[*index].name);
        egui::CollapsingHeader::new(heading).id_salt("texture settings").show_unindented(ui, |ui| {
            edit = texture_fields::show(ui, level, index, requests);
        });
    }
    egui::CollapsingHeader::new("Rules for unpainted ground").show_unindented(ui, |ui| {
        if let Some(rules) = rules::show(ui, ground) {
            edit = Some(GroundEdit::SetRules(rules));
        }
    });
    edit
}
