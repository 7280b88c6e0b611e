//! One tile of the palette: its thumbnail, its name, its tooltip, and what a click or a drag on it does.

use editor_edit::prefabs::Content;
use editor_edit::wording::counted;
use editor_session::document::Document;
use editor_session::tools::Placeable;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_level::scene::{Marks, ModelState};
use engine_map::Declaration;
use engine_render::Renderer;
use glam::DVec3;

use super::item::{Item, Kind, subject};
use super::placing::{carry, pick};
use super::{marks, prefabs, type_menu};
use crate::features::tool_options::CANCEL;
use crate::features::wiring::Symbol;
use crate::portraits::{Facts, Portrait, Portraits, portrait_camera};
use crate::thumbnails::{Framing, Thumbnails};
use crate::workbench::{Request, Requests};
use crate::{theme, widgets};

const LINE_HEIGHT: f32 = 14.0;
/// About how many letters of a name fit on a line of a tile.
const LETTERS_A_LINE: usize = 11;

fn picture_side(side: f32) -> f32 {
    (side - 6.0).min(72.0)
}

/// How high a tile of some width is, with room for so many lines of its name.
pub fn height(side: f32, name_lines: usize) -> f32 {
    picture_side(side) + name_lines as f32 * LINE_HEIGHT + 8.0
}

/// How many lines the names of some items need.
pub fn name_lines<'a>(mut items: impl Iterator<Item = &'a Item>) -> usize {
    if items.any(|item| item.name().chars().count() > LETTERS_A_LINE) { 2 } else { 1 }
}

/// What the tiles of one frame share.
pub struct Tiles<'a> {
    pub document: &'a Document,
    /// What a click in the viewport places.
    pub picked: Option<&'a Placeable>,
    pub renderer: &'a mut Renderer,
    pub requests: &'a mut Requests,
    pub favourites: &'a [String],
    pub portraits: &'a mut Portraits,
    pub thumbnails: &'a mut Thumbnails<String>,
    pub side: f32,
    pub name_lines: usize,
}

impl Tiles<'_> {
    pub fn show(&mut self, ui: &mut egui::Ui, item: &Item) {
        let (rect, response) = ui.allocate_exact_size(
            egui::vec2(self.side, height(self.side, self.name_lines)),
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
        let inside = rect.shrink(3.0);
        let picture =
            egui::Align2::CENTER_TOP.align_size_within_rect(egui::Vec2::splat(picture_side(self.side)), inside);
        let portrait = match &item.kind {
            Kind::Type(model) => self.portraits.get(&subject(self.document, model)),
            Kind::BuiltIn(_) | Kind::Prefab(_) => None,
        };
        let is_missing = match &item.kind {
            Kind::Type(_) => paint_portrait(ui, picture, portrait.as_ref()),
            Kind::BuiltIn(model) => {
                let symbol = Symbol::of(&model.name);
                let colour = if ui.visuals().dark_mode { symbol.colour } else { ui.visuals().text_color() };
                let font = egui::FontId::proportional(picture.height() * 0.6);
                ui.painter().text(picture.center(), egui::Align2::CENTER_CENTER, symbol.icon.codepoint, font, colour);
                false
            }
            Kind::Prefab(_) => self.paint_prefab(ui, picture, item),
        };
        let colour = if is_missing { ui.visuals().error_fg_color } else { ui.visuals().text_color() };
        paint_name(ui, inside.with_min_y(picture.bottom() + 2.0), item.name(), colour);
        let is_favourite = self.favourites.iter().any(|name| name.eq_ignore_ascii_case(item.name()));
        let lacks_files = matches!(&portrait, Some(Ok(portrait)) if portrait.facts.lacks_files);
        self.paint_badges(ui, inside, item, is_favourite, lacks_files);
        let response = response.on_hover_and_drag_cursor(egui::CursorIcon::Grab);
        response.on_hover_ui(|ui| self.describe(ui, item, portrait.as_ref())).context_menu(|ui| {
            if ui.button(if is_favourite { "Remove from the favourites" } else { "Add to the favourites" }).clicked() {
                self.requests.push(marks::set_favourite(item.name().to_owned(), !is_favourite));
            }
            match &item.kind {
                Kind::Type(model) => type_menu::show(ui, self.document, model, lacks_files, self.requests),
                Kind::BuiltIn(_) => {}
                Kind::Prefab(prefab) => prefabs::menu(ui, self.document, &prefab.name, self.requests),
            }
        });
    }

    /// Paints a prefab's thumbnail, and gives whether any of its models is missing.
    fn paint_prefab(&mut self, ui: &egui::Ui, picture: egui::Rect, item: &Item) -> bool {
        let batch = item.batch(self.document);
        // Twice the size shown smooths its edges.
        let framing = || Framing { pixels: [144; 2], camera: portrait_camera(batch.bounds, 1.0) };
        let key = item.name().to_owned();
        if let Err(error) =
            self.thumbnails.paint(ui.painter(), picture, key, vec![batch.clone()], self.renderer, framing)
        {
            self.requests.push(Request::error(error));
        }
        batch.shapes.iter().any(|shape| shape.state == ModelState::Missing)
    }

    fn paint_badges(&self, ui: &egui::Ui, inside: egui::Rect, item: &Item, is_favourite: bool, lacks_files: bool) {
        let is_in = |marks: &Marks| matches!(&item.kind, Kind::Type(model) | Kind::BuiltIn(model) if marks.types.contains(&model.name));
        let badges = [
            (is_in(&self.document.scene().mask().hidden), icons::ICON_VISIBILITY_OFF),
            (is_in(self.document.locked()), icons::ICON_LOCK),
            (lacks_files, icons::ICON_BROKEN_IMAGE),
            (is_favourite, icons::ICON_STAR),
        ];
        let badges: String = badges.iter().filter(|(is_shown, _)| *is_shown).map(|(_, icon)| icon.codepoint).collect();
        ui.painter().text(
            inside.right_top(),
            egui::Align2::RIGHT_TOP,
            badges,
            egui::FontId::proportional(14.0),
            theme::ACCENT,
        );
    }

    fn describe(&self, ui: &mut egui::Ui, item: &Item, portrait: Option<&Result<Portrait, String>>) {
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
            Kind::BuiltIn(model) => Ok(Symbol::of(&model.name).description.to_owned()),
            Kind::Type(model) => match portrait {
                Some(Err(error)) => Err(error.clone()),
                Some(Ok(portrait)) => Ok(format!("{}\n{}", model.path, self.measures(model, &portrait.facts))),
                None => Ok(model.path.clone()),
            },
        };
        let code = match &item.kind {
            Kind::Type(model) => self.document.level().project.object_type(&model.name).and_then(|listed| listed.code),
            Kind::BuiltIn(_) | Kind::Prefab(_) => None,
        };
        ui.strong(code.map_or(item.name().to_owned(), |code| format!("{}, code {code}", item.name())));
        match text {
            Ok(text) => ui.label(text),
            Err(error) => widgets::error_label(ui, &error),
        };
        ui.label(item.tags.iter().fold(format!("In {}", item.folder), |text, tag| format!("{text}  #{tag}")));
        ui.weak("Click, or drag into the viewport  ·  Right click: menu");
    }

    fn measures(&self, model: &Declaration, facts: &Facts) -> String {
        let scale =
            self.document.level().project.object_type(&model.name).and_then(|listed| listed.scale).unwrap_or(1.0);
        let lack = if facts.lacks_files { "\nA texture is missing or damaged" } else { "" };
        format!("{}, in {}{lack}", size_text(DVec3::from(facts.size) * scale), counted(facts.triangles, "triangle"))
    }
}

/// Paints a name, on two lines if it needs them and `room` has them. It breaks between words where that loses nothing.
fn paint_name(ui: &egui::Ui, room: egui::Rect, name: &str, colour: egui::Color32) {
    let style = |text: String| RichText::new(text).size(12.0).color(colour);
    let width = room.width() + 2.0;
    let fits = |text: &str| !widgets::clipped_text(ui, style(text.to_owned()), width).elided;
    let mut lines = vec![name];
    if room.height() > 1.5 * LINE_HEIGHT && !fits(name) {
        let splits = name.char_indices().skip(1).map(|(index, _)| name.split_at(index));
        let splits: Vec<_> = splits.take_while(|(first, _)| fits(first)).collect();
        let is_between_words = |(first, second): &&(&str, &str)| first.ends_with(['_', '-', ' ']) && fits(second);
        if let Some(&(first, second)) = splits.iter().rfind(is_between_words).or(splits.last()) {
            lines = vec![first, second];
        }
    }
    for (index, line) in lines.into_iter().enumerate() {
        let galley = widgets::clipped_name(ui, line, style, width);
        let corner = room.center_top() + egui::vec2(-galley.size().x / 2.0, index as f32 * LINE_HEIGHT);
        ui.painter().galley(corner, galley, colour);
    }
}

/// A model's width, height and depth.
pub fn size_text(size: DVec3) -> String {
    let digits = if size.max_element() < 0.1 {
        3
    } else if size.max_element() < 100.0 {
        2
    } else {
        0
    };
    size.to_array().map(|side| format!("{side:.digits$}")).join(" × ")
}

/// Paints a thumbnail or what stands in for it, and gives whether its model cannot be read.
pub fn paint_portrait(ui: &egui::Ui, rect: egui::Rect, portrait: Option<&Result<Portrait, String>>) -> bool {
    let (icon, colour) = match portrait {
        Some(Ok(portrait)) => {
            portrait.paint(ui.painter(), rect);
            return false;
        }
        Some(Err(_)) => (icons::ICON_ERROR, ui.visuals().error_fg_color),
        None => (icons::ICON_DEPLOYED_CODE, ui.visuals().weak_text_color()),
    };
    ui.painter().text(
        rect.center(),
        egui::Align2::CENTER_CENTER,
        icon.codepoint,
        egui::FontId::proportional(24.0),
        colour,
    );
    portrait.is_some()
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
