//! One tile of the palette: its thumbnail, its name, its tooltip, and what a click or a drag on it does.

use editor_edit::prefabs::Content;
use editor_edit::wording::counted;
use editor_session::document::Document;
use editor_session::tools::Placeable;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_assets::LoadMode;
use engine_base::space::{Bounds, facing};
use engine_level::prelude::*;
use engine_level::scene::{Batch, Camera, ModelState};
use engine_map::Name;
use engine_render::Renderer;
use glam::DVec3;

use super::item::{Item, Kind};
use super::placing::{carry, pick};
use super::{prefabs, type_menu};
use crate::features::tool_options::CANCEL;
use crate::thumbnails::{Framing, Thumbnails};
use crate::workspace::{Request, Requests};
use crate::{theme, widgets};

const NAME_HEIGHT: f32 = 18.0;

/// Frames a thumbnail from afar through a narrow lens, which distorts less. Twice the size shown smooths its edges.
fn portrait(batch: &Batch) -> Framing {
    let bounds = if batch.bounds.is_empty() { Bounds::around([DVec3::ZERO]) } else { batch.bounds };
    let camera = Camera { vertical_view: 0.4, ..Camera::new(bounds.centre(), facing(0.55, 0.35)) };
    let distance = camera.distance_to_fit(&bounds, 1.0).max(1e-6);
    Framing {
        pixels: [144; 2],
        camera: Camera {
            eye: camera.eye - camera.forward() * distance,
            near: distance / 100.0,
            far: distance * 10.0,
            ..camera
        },
    }
}

/// What the tiles of one frame share.
pub struct Tiles<'a> {
    pub document: &'a Document,
    /// What a click in the viewport places.
    pub picked: Option<&'a Placeable>,
    pub renderer: &'a mut Renderer,
    pub requests: &'a mut Requests,
    pub thumbnails: &'a mut Thumbnails<(bool, String)>,
    pub side: f32,
}

impl Tiles<'_> {
    pub fn show(&mut self, ui: &mut egui::Ui, item: &Item) {
        let picture_side = (self.side - 6.0).min(72.0);
        let (rect, response) = ui.allocate_exact_size(
            egui::vec2(self.side, picture_side + NAME_HEIGHT + 4.0),
            egui::Sense::click_and_drag(),
        );
        let is_prefab = matches!(item.kind, Kind::Prefab(_));
        let is_picked = self
            .picked
            .is_some_and(|picked| picked.name() == item.name() && matches!(picked, Placeable::Prefab(..)) == is_prefab);
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::Button, true, is_picked, format!("Place {}", item.name()))
        });
        if response.clicked() || response.drag_started_by(egui::PointerButton::Primary) {
            // Otherwise the keys that turn the ghost would go to the search field.
            ui.memory_mut(egui::Memory::stop_text_input);
            self.requests.push(match item.placeable() {
                Err(error) => Request::error(error),
                Ok(placeable) if !response.clicked() => carry(placeable),
                Ok(_) if is_picked => CANCEL.into(),
                Ok(placeable) => pick(placeable),
            });
        }
        if !ui.is_rect_visible(rect) {
            return;
        }
        let fill = background(ui, is_picked, response.hovered());
        ui.painter().rect_filled(rect, 5.0, fill);
        let batch = item.batch(self.document);
        let inside = rect.shrink(3.0);
        let picture = egui::Align2::CENTER_TOP.align_size_within_rect(egui::Vec2::splat(picture_side), inside);
        let key = (is_prefab, item.name().to_owned());
        if let Err(error) =
            self.thumbnails.paint(ui.painter(), picture, key, vec![batch.clone()], self.renderer, || portrait(batch))
        {
            self.requests.push(Request::error(error));
        }
        let is_missing = batch.shapes.iter().any(|shape| shape.state == ModelState::Missing);
        let colour = if is_missing { ui.visuals().error_fg_color } else { ui.visuals().text_color() };
        let name = widgets::clipped_name(
            ui,
            item.name(),
            |name| RichText::new(name).size(12.0).color(colour),
            self.side - 4.0,
        );
        ui.painter().galley(egui::Align2::CENTER_BOTTOM.align_size_within_rect(name.size(), inside).min, name, colour);
        if let Kind::Type(model) = &item.kind {
            self.paint_badges(ui, inside, &model.name);
        }
        response
            .on_hover_and_drag_cursor(egui::CursorIcon::Grab)
            .on_hover_ui(|ui| self.describe(ui, item))
            .context_menu(|ui| match &item.kind {
                Kind::Type(model) => type_menu::show(ui, self.document, model, self.requests),
                Kind::Prefab(prefab) => prefabs::menu(ui, self.document, &prefab.name, self.requests),
            });
    }

    /// Marks a type that is hidden or locked.
    fn paint_badges(&self, ui: &egui::Ui, inside: egui::Rect, name: &Name) {
        let mut badges = String::new();
        if self.document.scene().mask().hidden.types.contains(name) {
            badges.push_str(icons::ICON_VISIBILITY_OFF.codepoint);
        }
        if self.document.locked().types.contains(name) {
            badges.push_str(icons::ICON_LOCK.codepoint);
        }
        ui.painter().text(
            inside.right_top(),
            egui::Align2::RIGHT_TOP,
            badges,
            egui::FontId::proportional(14.0),
            theme::ACCENT,
        );
    }

    fn describe(&self, ui: &mut egui::Ui, item: &Item) {
        let level = self.document.level();
        let text = match &item.kind {
            Kind::Prefab(prefab) => match &prefab.content {
                Ok(content @ Content::Linked(_)) => {
                    Ok(format!("A linked prefab of {}", counted(content.object_count(), "object")))
                }
                Ok(content @ Content::Loose(_)) => {
                    Ok(format!("A prefab of {}", counted(content.object_count(), "loose object")))
                }
                Err(error) => Err(error.to_string()),
            },
            Kind::Type(model) => match level.assets.ask_model(&model.path, LoadMode::Background) {
                Some(Err(error)) => Err(error.to_string()),
                Some(Ok(loaded)) => Ok(format!("{}\n{} triangles", model.path, loaded.triangle_count())),
                None => Ok(model.path.clone()),
            },
        };
        let code = match &item.kind {
            Kind::Type(model) => level.project.object_type(&model.name).and_then(|listed| listed.code),
            Kind::Prefab(_) => None,
        };
        ui.strong(code.map_or(item.name().to_owned(), |code| format!("{}, code {code}", item.name())));
        match text {
            Ok(text) => ui.label(text),
            Err(error) => widgets::error_label(ui, &error),
        };
        ui.weak("Click, or drag into the viewport  ·  Right click: menu");
    }
}

fn background(ui: &egui::Ui, is_picked: bool, is_hovered: bool) -> egui::Color32 {
    match (is_picked, is_hovered) {
        (true, _) => ui.visuals().selection.bg_fill,
        (false, true) => ui.visuals().widgets.hovered.weak_bg_fill,
        // This is light enough for a black model to show against it.
        (false, false) if ui.visuals().dark_mode => ui.visuals().widgets.inactive.bg_fill,
        (false, false) => ui.visuals().faint_bg_color,
    }
}
