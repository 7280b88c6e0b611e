//! The MapObjects types. Pick one, then click the ground.

use std::collections::HashSet;

use eframe::egui::{self, RichText};
use eframe::egui_wgpu::RenderState;
use engine_core::assets::Patience;
use engine_core::map::Declaration;
use engine_core::render::Renderer;
use engine_core::scene::{Shape, Stand};

use super::thumbnails::Thumbnails;
use crate::document::Document;
use crate::tools::Tool;
use crate::ui::actions::Action;
use crate::ui::{Request, Requests, widgets};

const NARROWEST_TILE: f32 = 70.0;
const GAP: f32 = 4.0;
const NAME_HEIGHT: f32 = 18.0;

/// A heading, and the types under it.
type Category = (String, Vec<Declaration>);

pub struct Palette {
    search: String,
    /// With the version of the document that they were listed for.
    categories: Option<(u64, Vec<Category>)>,
    thumbnails: Thumbnails,
}

impl Palette {
    pub fn new(state: &RenderState) -> Self {
        Self { search: String::new(), categories: None, thumbnails: Thumbnails::new(state) }
    }

    pub fn reset(&mut self) {
        (self.search, self.categories) = Default::default();
    }

    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        document: &Document,
        tool: &Tool,
        renderer: &mut Renderer,
        requests: &mut Requests,
    ) {
        widgets::wide_field(ui, &mut self.search, "Search types");
        self.categories.take_if(|(version, _)| *version != document.version());
        let (_, categories) = self.categories.get_or_insert_with(|| (document.version(), list(document)));
        let search = self.search.trim().to_lowercase();
        let found = categories.iter().map(|(heading, types)| {
            let fits =
                |it: &&Declaration| it.name.folded().contains(&search) || heading.to_lowercase().contains(&search);
            (heading, types.iter().filter(fits).collect::<Vec<_>>())
        });
        let found: Vec<_> = found.filter(|(_, types)| !types.is_empty()).collect();
        if found.is_empty() {
            let none_at_all = "No types yet. Declare a model in the map, or list types in project.toml.";
            return widgets::empty_state(ui, if categories.is_empty() { none_at_all } else { "No type matches" });
        }
        self.thumbnails.start_frame();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
            let columns = ((ui.available_width() + GAP) / (NARROWEST_TILE + GAP)).floor().max(1.0);
            let side = ((ui.available_width() + GAP) / columns - GAP).floor();
            let mut tiles = Tiles { document, tool, renderer, requests, thumbnails: &mut self.thumbnails, side };
            for (heading, types) in found {
                ui.label(RichText::new(heading).weak());
                for row in types.chunks(columns as usize) {
                    ui.horizontal(|ui| row.iter().for_each(|model| tiles.show(ui, model)));
                }
            }
        });
    }
}

/// The project's types, then the others that the map declares. Each has its model in the current location.
fn list(document: &Document) -> Vec<Category> {
    let level = document.level();
    let here = document.current_zone().and_then(|zone| level.map.location_of(zone.id()));
    let terrains: HashSet<_> = level.map.zones().iter().filter_map(|zone| Some(&zone.terrain()?.type_name)).collect();
    let listed = level.project.types.iter().map(|it| (it.category.as_deref().unwrap_or("Project"), &it.declaration));
    let declared = level.map.locations().all().iter().flat_map(|location| location.declarations());
    let (mut categories, mut seen) = (Vec::<Category>::new(), HashSet::new());
    for (heading, model) in listed.chain(declared.map(|model| ("Declared in the map", model))) {
        if model.name.names_a_terrain() || terrains.contains(&model.name) || !seen.insert(&model.name) {
            continue;
        }
        let model = here.and_then(|location| location.declaration(&model.name)).unwrap_or(model).clone();
        match categories.iter_mut().find(|(known, _)| known == heading) {
            Some((_, types)) => types.push(model),
            None => categories.push((heading.to_owned(), vec![model])),
        }
    }
    categories
}

struct Tiles<'a> {
    document: &'a Document,
    tool: &'a Tool,
    renderer: &'a mut Renderer,
    requests: &'a mut Requests,
    thumbnails: &'a mut Thumbnails,
    side: f32,
}

impl Tiles<'_> {
    fn show(&mut self, ui: &mut egui::Ui, model: &Declaration) {
        let picture_side = (self.side - 6.0).min(72.0);
        let (rect, response) =
            ui.allocate_exact_size(egui::vec2(self.side, picture_side + NAME_HEIGHT + 4.0), egui::Sense::click());
        let is_picked = matches!(self.tool, Tool::Place(picked) if picked.name == model.name);
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::Button, true, is_picked, format!("Place {}", model.name))
        });
        if response.clicked() {
            self.requests.push(if is_picked {
                Action::Cancel.into()
            } else {
                Request::UseTool(Tool::Place(model.clone()))
            });
        }
        if !ui.is_rect_visible(rect) {
            return;
        }
        let fill = match (is_picked, response.hovered()) {
            (true, _) => ui.visuals().selection.bg_fill,
            (false, true) => ui.visuals().widgets.hovered.weak_bg_fill,
            (false, false) => ui.visuals().faint_bg_color,
        };
        ui.painter().rect_filled(rect, 5.0, fill);
        let shape = Shape::of(self.document.level(), model, Patience::Later);
        let picture =
            egui::Align2::CENTER_TOP.align_size_within_rect(egui::Vec2::splat(picture_side), rect.shrink(3.0));
        if let Err(error) = self.thumbnails.paint(ui, picture, &shape, self.renderer) {
            self.requests.push(Request::Complain(error.to_string()));
        }
        let colour =
            if shape.stand == Stand::ForMissing { ui.visuals().error_fg_color } else { ui.visuals().text_color() };
        let name =
            widgets::clipped_text(ui, RichText::new(model.name.as_str()).size(12.0).color(colour), self.side - 4.0);
        ui.painter().galley(
            egui::Align2::CENTER_BOTTOM.align_size_within_rect(name.size(), rect.shrink(3.0)).min,
            name,
            colour,
        );
        response.on_hover_ui(|ui| {
            ui.strong(model.name.as_str());
            match self.document.level().assets.ask_model(&model.path, Patience::Later) {
                Some(Err(error)) => ui.colored_label(colour, error.to_string()),
                Some(Ok(loaded)) => ui.label(format!("{}\n{} triangles", model.path, loaded.triangle_count())),
                None => ui.label(&model.path),
            };
        });
    }
}
