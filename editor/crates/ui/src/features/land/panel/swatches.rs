//! The ground textures to choose from.

use std::sync::Arc;

use eframe::egui::{self, Button};
use egui_material_icons::icons;
use engine_assets::LoadMode;
use engine_assets::texture::Texture;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::material::Layer;

/// A swatch shows the largest mip level whose sides are no longer than this, in pixels.
const SIDE: u32 = 128;

/// For each channel of paint, its texture and the small copy that egui draws.
#[derive(Default)]
pub struct Swatches([Option<(Arc<Texture>, egui::TextureHandle)>; 4]);

impl Swatches {
    /// `chosen` is the channel to paint, or `None` for the eraser.
    pub fn show(&mut self, ui: &mut egui::Ui, level: &Level, chosen: &mut Option<usize>) {
        let layers = Layer::painted(&level.project, &level.assets, LoadMode::Background);
        let size = egui::vec2(ui.available_width(), 40.0);
        for (channel, (listed, layer)) in level.project.ground_textures().iter().zip(layers).enumerate() {
            self.0[channel].take_if(|(shown, _)| !Arc::ptr_eq(shown, &layer.texture));
            let (_, handle) = self.0[channel].get_or_insert_with(|| {
                let levels = &layer.texture.preview;
                let small = &levels[levels.partition_point(|level| level.width().max(level.height()) > SIDE)];
                let image =
                    egui::ColorImage::from_rgba_unmultiplied([small.width() as usize, small.height() as usize], small);
                (layer.texture.clone(), ui.load_texture(&listed.name, image, egui::TextureOptions::LINEAR))
            });
            let picture = egui::Image::new((handle.id(), egui::vec2(56.0, 32.0))).corner_radius(3.0);
            let button = Button::selectable(*chosen == Some(channel), (picture, &listed.name, egui::Atom::grow()))
                .min_size(size);
            if ui.add(button).accessible_name(format!("{} texture", listed.name)).clicked() {
                *chosen = Some(channel);
            }
        }
        let eraser = Button::selectable(
            chosen.is_none(),
            (icons::ICON_INK_ERASER.rich_text().size(18.0), "Erase paint", egui::Atom::grow()),
        );
        if ui.add(eraser.min_size(size)).accessible_name("Erase paint").clicked() {
            *chosen = None;
        }
        ui.weak("Under the paint, steep ground is rock, low ground is sand, and the rest is grass. project.toml can name textures of your own.");
    }
}
