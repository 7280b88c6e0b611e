//! The MapObjects types and the prefabs. Pick one and click in the viewport, or drag it there.

use editor_session::document::Document;
use editor_session::tools::place::PlaceTool;
use eframe::egui::{self, RichText};
use eframe::egui_wgpu::RenderState;
use egui_material_icons::icons;

use super::import::{ADD_MODEL, ADD_MODEL_FOLDER};
use super::item::{Category, Item, list};
use super::placing::pick;
use super::prefabs::SAVE_PREFAB;
use super::tile::Tiles;
use crate::dock::Tab;
use crate::thumbnails::Thumbnails;
use crate::workspace::{Feature, PanelContext};
use crate::{theme, widgets};

const NARROWEST_TILE: f32 = 70.0;
const GAP: f32 = 4.0;

pub struct Palette {
    search: String,
    /// What the palette lists, with the version of the document that it was listed for.
    categories: Option<(u64, Vec<Category>)>,
    /// The name to scroll to.
    revealed: Option<String>,
    /// The key is whether the item is a prefab, and its name.
    thumbnails: Thumbnails<(bool, String)>,
}

impl Feature for Palette {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Palette)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.show(ui, context);
    }

    fn reset(&mut self) {
        self.search.clear();
        self.categories = None;
        self.thumbnails.clear();
    }
}

impl Palette {
    pub fn new(state: &RenderState) -> Self {
        Self { search: String::new(), categories: None, revealed: None, thumbnails: Thumbnails::new(state) }
    }

    pub fn reveal(&mut self, name: &str) {
        self.search.clear();
        self.revealed = Some(name.to_owned());
    }

    fn show(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let PanelContext { document, toolbox, controls, renderer, requests, .. } = context;
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            ui.painter().rect_stroke(
                ui.max_rect(),
                4.0,
                egui::Stroke::new(2.0, theme::ACCENT),
                egui::StrokeKind::Outside,
            );
            return widgets::empty_state(ui, "Drop models, or a folder of them, to add types");
        }
        let field = widgets::row_from_right(ui, |ui| {
            let add = ui.menu_button(icons::ICON_ADD.rich_text().size(15.0), |ui| {
                controls.items(ui, &[&[ADD_MODEL, ADD_MODEL_FOLDER], &[SAVE_PREFAB]], requests);
            });
            add.response
                .accessible_name("Add to the palette")
                .on_hover_text("Add models or a prefab. Files can be dropped here too");
            widgets::wide_field(ui, &mut self.search, "Search types")
        });
        self.categories.take_if(|(version, _)| *version != document.version());
        let (_, categories) = self.categories.get_or_insert_with(|| (document.version(), list(document)));
        let search = self.search.trim().to_lowercase();
        let found = matching(categories, &search);
        if found.is_empty() {
            let none_at_all = "No types yet. Drop a model or a folder of models here.";
            return widgets::empty_state(ui, if categories.is_empty() { none_at_all } else { "No type matches" });
        }
        let is_entered =
            field.lost_focus() && !search.is_empty() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let (_, first_items) = &found[0];
        if is_entered && let Ok(placeable) = first_items[0].placeable() {
            requests.push(pick(placeable));
        }
        self.thumbnails.start_frame(4);
        // A prefab that is being made is not listed yet.
        let is_listed = |name: &mut String| found.iter().flat_map(|(_, items)| items).any(|item| item.name() == name);
        let revealed = self.revealed.take_if(is_listed);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
            let columns = ((ui.available_width() + GAP) / (NARROWEST_TILE + GAP)).floor().max(1.0);
            let side = ((ui.available_width() + GAP) / columns - GAP).floor();
            let mut tiles = Tiles {
                document,
                picked: toolbox.active::<PlaceTool>().and_then(PlaceTool::item),
                renderer,
                requests,
                thumbnails: &mut self.thumbnails,
                side,
            };
            for (heading, items) in found {
                ui.label(RichText::new(heading).weak());
                for row in items.chunks(columns as usize) {
                    let shown = ui.horizontal(|ui| {
                        for item in row {
                            tiles.show(ui, item);
                        }
                    });
                    if row.iter().any(|item| revealed.as_deref() == Some(item.name())) {
                        shown.response.scroll_to_me(Some(egui::Align::Center));
                    }
                }
            }
        });
    }
}

/// The items whose name or heading contains `search`, which is in lower case. Headings without any are left out.
fn matching<'a>(categories: &'a [Category], search: &str) -> Vec<(&'a String, Vec<&'a Item>)> {
    let mut found = Vec::new();
    for (heading, items) in categories {
        let matches = |item: &&Item| [item.name(), heading].iter().any(|text| text.to_lowercase().contains(search));
        let items: Vec<_> = items.iter().filter(matches).collect();
        if !items.is_empty() {
            found.push((heading, items));
        }
    }
    found
}
