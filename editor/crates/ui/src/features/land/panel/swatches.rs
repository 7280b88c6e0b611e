//! The ground textures to choose from.

use std::sync::Arc;

use eframe::egui::{self, Button, RichText};
use egui_material_icons::icons;
use engine_assets::{GroundSurface, LoadMode};
use engine_level::Level;
use engine_level::terrain::material::Material;
use engine_map::project::GroundTexture;

use crate::widgets;

/// A swatch shows the largest mip level whose sides are no longer than this, in pixels.
const SIDE: u32 = 128;
const LEAST_WIDTH: f32 = 58.0;
const HEIGHT: f32 = 56.0;
const GAP: f32 = 3.0;

/// The surface of each texture that has loaded, and the small copy that egui draws.
#[derive(Default)]
pub struct Swatches(Vec<(Arc<GroundSurface>, egui::TextureHandle)>);

impl Swatches {
    /// `chosen` is the texture to paint, or `None` for the eraser.
    pub fn show(&mut self, ui: &mut egui::Ui, level: &Level, chosen: &mut Option<usize>) {
        let textures = &level.project.ground.textures;
        let known = std::mem::take(&mut self.0);
        let columns = ((ui.available_width() + GAP) / (LEAST_WIDTH + GAP)).floor().max(1.0);
        let size = egui::vec2(((ui.available_width() + GAP) / columns - GAP).floor(), HEIGHT);
        let choices: Vec<_> = (0..textures.len()).map(Some).chain([None]).collect();
        for row in choices.chunks(columns as usize) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for &choice in row {
                    let button = ui.add_sized(size, Button::new("").selected(*chosen == choice).small());
                    let texture = choice.map(|index| &textures[index]);
                    let picture = texture.and_then(|texture| self.picture(ui, level, texture, &known));
                    paint(ui, button.rect, texture, picture);
                    let name = texture.map_or("Erase paint".to_owned(), |texture| format!("{} texture", texture.name));
                    if button.accessible_name(&name).on_hover_text(name).clicked() {
                        *chosen = choice;
                    }
                }
            });
        }
    }

    /// `None` while the texture loads.
    fn picture(
        &mut self,
        ui: &egui::Ui,
        level: &Level,
        texture: &GroundTexture,
        known: &[(Arc<GroundSurface>, egui::TextureHandle)],
    ) -> Option<egui::TextureId> {
        let surface = Material::of(texture, &level.assets, LoadMode::Background)?.surface;
        let handle = match known.iter().find(|(own, _)| Arc::ptr_eq(own, &surface)) {
            Some((_, handle)) => handle.clone(),
            None => {
                let small = surface.colour.iter().find(|level| level.width() <= SIDE)?;
                // Its alpha is the height.
                let colours: Vec<_> = small.pixels().flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
                let image = egui::ColorImage::from_rgb([small.width() as usize, small.height() as usize], &colours);
                ui.load_texture(&texture.name, image, egui::TextureOptions::LINEAR)
            }
        };
        let id = handle.id();
        self.0.push((surface, handle));
        Some(id)
    }
}

fn paint(ui: &egui::Ui, rect: egui::Rect, texture: Option<&GroundTexture>, picture: Option<egui::TextureId>) {
    let (top, bottom) = rect.shrink(3.0).split_top_bottom_at_y(rect.bottom() - 17.0);
    let centred = |area: egui::Rect, galley: Arc<egui::Galley>| {
        ui.painter().galley(area.center() - galley.size() / 2.0, galley, ui.visuals().text_color());
    };
    if let Some(picture) = picture {
        let part = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1.0, top.aspect_ratio().recip()));
        egui::Image::new((picture, top.size())).uv(part).corner_radius(2.0).paint_at(ui, top);
    } else if texture.is_none() {
        centred(top, widgets::clipped_text(ui, icons::ICON_INK_ERASER.rich_text().size(20.0), top.width()));
    }
    let name = texture.map_or("Erase", |texture| &texture.name);
    centred(bottom, widgets::clipped_name(ui, name, |name| RichText::new(name).size(11.0), bottom.width()));
}
