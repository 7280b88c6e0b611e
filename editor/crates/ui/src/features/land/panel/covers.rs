//! The ground covers to choose from, and their settings.

use editor_edit::commands::land::Sowing;
use editor_edit::commands::{Command, GroundEdit};
use editor_session::tools::LandOptions;
use eframe::egui::{self, Button};
use engine_base::path_spelling::last_part;
use engine_level::Level;
use engine_map::project::{CoverShape, GroundCover, GroundSettings};

use crate::widgets;
use crate::workbench::{Prompt, Requests, Workbench};

/// Gives the edit that a widget was moved to.
pub fn show(
    ui: &mut egui::Ui,
    level: &Level,
    options: &mut LandOptions,
    requests: &mut Requests,
) -> Option<GroundEdit> {
    let ground = &level.project.ground;
    options.cover = options.cover.min(ground.covers.len() - 1);
    widgets::labelled(ui, "Brush", |ui| {
        ui.selectable_value(&mut options.sowing, Sowing::Sow, "Sow");
        ui.selectable_value(&mut options.sowing, Sowing::Clear, "Clear");
        ui.selectable_value(&mut options.sowing, Sowing::Reset, "Reset")
            .on_hover_text("Leaves it to the textures again");
    });
    ui.horizontal_wrapped(|ui| {
        for (index, cover) in ground.covers.iter().enumerate() {
            ui.selectable_value(&mut options.cover, index, &cover.name)
                .accessible_name(format!("{} cover", cover.name));
        }
        let listed = listed_count(ground);
        if ui.add_enabled(listed < GroundCover::MOST, Button::new("New…")).accessible_name("Add a cover").clicked() {
            requests.run(ask_for_name);
        }
    });
    ui.separator();
    let old = &ground.covers[options.cover];
    let mut new = old.clone();
    show_model(ui, level, &mut new);
    show_numbers(ui, &mut new);
    show_textures(ui, "Grows on", ground, &mut new.on);
    show_textures(ui, "Keeps off", ground, &mut new.keep_off);
    if old.entry.is_some() && ui.button("Remove").accessible_name("Remove the cover").clicked() {
        return Some(GroundEdit::RemoveCover(old.name.clone()));
    }
    if new == *old {
        return None;
    }
    // A built-in cover joins the end of the project's own when it is first changed.
    if old.entry.is_none() {
        options.cover = listed_count(ground);
    }
    Some(GroundEdit::SetCover(new))
}

/// How many covers the project lists, which is also the index that the next one gets.
fn listed_count(ground: &GroundSettings) -> usize {
    ground.covers.iter().filter(|cover| cover.entry.is_some()).count()
}

fn show_model(ui: &mut egui::Ui, level: &Level, cover: &mut GroundCover) {
    widgets::labelled(ui, "Model", |ui| {
        let shown = cover.model.as_deref().map_or(cover.shape.word(), last_part).to_owned();
        let list = egui::ComboBox::from_id_salt("cover model").selected_text(shown).truncate().show_ui(ui, |ui| {
            for shape in CoverShape::ALL {
                if ui.selectable_label(cover.model.is_none() && cover.shape == shape, shape.word()).clicked() {
                    let usual = GroundCover::named(&cover.name, shape);
                    *cover =
                        GroundCover { shape, model: None, size: usual.size, density: usual.density, ..cover.clone() };
                }
            }
            ui.separator();
            for declaration in level.project.types.iter().map(|listed| &listed.declaration) {
                ui.selectable_value(&mut cover.model, Some(declaration.path.clone()), declaration.name.as_str());
            }
        });
        list.response.accessible_name("Model of the cover");
    });
    widgets::labelled(ui, "Colour", |ui| {
        let mut has_colour = cover.colour.is_some();
        let mut colour = cover.colour.unwrap_or([235, 215, 90]);
        ui.checkbox(&mut has_colour, "").accessible_name("Give the cover a colour");
        ui.add_enabled_ui(has_colour, |ui| {
            ui.color_edit_button_srgb(&mut colour).accessible_name("Colour of the cover")
        });
        cover.colour = has_colour.then_some(colour);
    });
}

fn show_numbers(ui: &mut egui::Ui, cover: &mut GroundCover) {
    let [least, most] = GroundCover::SIZES;
    widgets::field(ui, "Size", &mut cover.size, |number| number.range(least..=most).speed(0.005));
    let [least, most] = GroundCover::DENSITIES;
    widgets::field(ui, "Density", &mut cover.density, |number| number.range(least..=most).speed(0.02))
        .on_hover_text("How many there are in a square unit");
    let mut seed = cover.seed.into();
    widgets::seed(ui, &mut seed);
    cover.seed = u32::try_from(seed).unwrap_or(u32::MAX);
}

fn show_textures(ui: &mut egui::Ui, label: &str, ground: &GroundSettings, names: &mut Vec<String>) {
    widgets::labelled(ui, label, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
            for (index, texture) in ground.textures.iter().enumerate() {
                let is_it = |name: &String| ground.find_texture(name) == Some(index);
                let mut is_on = names.iter().any(is_it);
                if ui
                    .toggle_value(&mut is_on, &texture.name)
                    .accessible_name(format!("{label} {}", texture.name))
                    .changed()
                {
                    names.retain(|name| !is_it(name));
                    names.extend(is_on.then(|| texture.name.clone()));
                }
            }
        });
    });
}

fn ask_for_name(workbench: &mut Workbench) {
    let prompt = Prompt::new("A new ground cover", "Add", |workbench, name| {
        let place = listed_count(&workbench.document().level().project.ground);
        workbench.session.edit_now(&Command::new(GroundEdit::AddCover(GroundCover::named(name, CoverShape::Grass))))?;
        workbench.settings.tools.land.cover = place;
        Ok(None)
    });
    workbench.open_popup(prompt.field("Its name", ""));
}
