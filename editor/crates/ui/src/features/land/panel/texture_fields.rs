//! The settings of one ground texture.

use editor_edit::commands::{Command, GroundEdit};
use eframe::egui::{self, Button};
use egui_material_icons::icons;
use engine_assets::LoadMode;
use engine_base::path_spelling::last_part;
use engine_level::Level;
use engine_level::terrain::material::Material;
use engine_map::project::GroundTexture;

use crate::features::land::texture_import::{self, TextureMap};
use crate::widgets;
use crate::workbench::{Prompt, Requests, Workbench};

/// Gives the edit that a widget was moved to. `index` follows a texture that is moved in the list.
pub fn show(ui: &mut egui::Ui, level: &Level, index: &mut usize, requests: &mut Requests) -> Option<GroundEdit> {
    let textures = &level.project.ground.textures;
    let old = &textures[*index];
    let mut new = old.clone();
    for (label, map, path) in [
        ("Colour", TextureMap::Colour, &mut new.image),
        ("Normal", TextureMap::Normal, &mut new.normal),
        ("Roughness", TextureMap::Roughness, &mut new.roughness),
        ("Height", TextureMap::Height, &mut new.height),
    ] {
        let is_of_use = map == TextureMap::Colour || old.image.is_some();
        if ui.add_enabled_ui(is_of_use, |ui| show_image(ui, label, path)).inner {
            let name = old.name.clone();
            requests.run(move |workbench| texture_import::choose_map(workbench, name, map));
        }
    }
    if let Some(Err(error)) = Material::own_surface(old, &level.assets, LoadMode::Background) {
        widgets::error_label(ui, &error.to_string());
    }
    widgets::field(ui, "Span", &mut new.span, |number| number.range(0.01..=10_000.0).speed(0.05))
        .on_hover_text("How many units it covers before it repeats");
    ui.checkbox(&mut new.is_regular, "A regular pattern")
        .on_hover_text("Bricks or tiles, which must not be shuffled to hide the repeats");
    if new.normal.is_some() {
        ui.checkbox(&mut new.is_normal_flipped, "DirectX normals").on_hover_text("Green points down");
    }
    let list_edit = show_list_buttons(ui, textures, index, requests);
    list_edit.or_else(|| (new != *old).then(|| GroundEdit::SetTexture(old.name.clone(), Box::new(new))))
}

/// Shows one of a texture's images, which can be taken off. True if another is to be chosen.
fn show_image(ui: &mut egui::Ui, label: &str, path: &mut Option<String>) -> bool {
    let kind = label.to_lowercase();
    widgets::labelled(ui, label, |ui| {
        if path.is_some() && widgets::icon_button(ui, icons::ICON_CLOSE, &format!("Remove the {kind} map")).clicked() {
            *path = None;
        }
        let button = Button::new(path.as_deref().map_or("Choose…", last_part)).truncate();
        ui.add(button).accessible_name(format!("Choose the {kind} map")).clicked()
    })
}

fn show_list_buttons(
    ui: &mut egui::Ui,
    textures: &[GroundTexture],
    index: &mut usize,
    requests: &mut Requests,
) -> Option<GroundEdit> {
    let texture = &textures[*index];
    // The built-in grass, sand and rock come last until they are changed.
    let listed = textures.iter().filter(|texture| texture.is_listed()).count();
    let is_listed = *index < listed;
    let mut edit = None;
    ui.horizontal(|ui| {
        let moves = [
            (icons::ICON_ARROW_BACK, "Move the texture up the list", index.checked_sub(1)),
            (
                icons::ICON_ARROW_FORWARD,
                "Move the texture down the list",
                Some(*index + 1).filter(|next| *next < listed),
            ),
        ];
        for (icon, name, place) in moves {
            let button = ui.add_enabled_ui(is_listed && place.is_some(), |ui| widgets::icon_button(ui, icon, name));
            if let Some(place) = place.filter(|_| button.inner.clicked()) {
                edit = Some(GroundEdit::MoveTexture(texture.name.clone(), place));
                *index = place;
            }
        }
        if ui.button("Rename…").accessible_name("Rename the texture").clicked() {
            let texture = texture.clone();
            requests.run(move |workbench| ask_for_name(workbench, texture));
        }
        let remove = ui.add_enabled(is_listed, Button::new("Remove")).accessible_name("Remove the texture");
        if remove.on_hover_text("Its paint stays in the maps, and shows again if it is added again").clicked() {
            edit = Some(GroundEdit::RemoveTexture(texture.name.clone()));
        }
    });
    edit
}

fn ask_for_name(workbench: &mut Workbench, texture: GroundTexture) {
    let old_name = texture.name.clone();
    let prompt = Prompt::new("Rename the ground texture", "Rename", move |_, name| {
        let new = GroundTexture { name: name.to_owned(), ..texture.clone() };
        Ok(Some(Command::new(GroundEdit::SetTexture(texture.name.clone(), Box::new(new)))))
    });
    workbench.open_popup(prompt.field("Its name", old_name));
}
