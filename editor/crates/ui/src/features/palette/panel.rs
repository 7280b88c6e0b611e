//! The MapObjects types and the prefabs. Pick one and click in the viewport, or drag it there.

use std::cell::OnceCell;
use std::sync::Arc;

use editor_edit::commands::{Command, Landing, TypeEdit};
use editor_edit::palette;
use editor_edit::prefabs::{Prefab, PrefabError};
use editor_edit::wording::counted;
use editor_session::document::{Document, SelectionChange, VisibilityChange};
use editor_session::tools::place::PlaceTool;
use editor_session::tools::{Placeable, Placement, ToolOptions};
use eframe::egui::{self, RichText};
use eframe::egui_wgpu::RenderState;
use egui_material_icons::icons;
use engine_assets::LoadMode;
use engine_base::space::{Bounds, facing};
use engine_level::prelude::*;
use engine_level::scene::{Batch, Camera, Marks, ModelState, Shape};
use engine_map::Declaration;
use engine_render::Renderer;
use glam::{DAffine3, DVec3};

use super::import::{ADD_MODEL, ADD_MODEL_FOLDER};
use super::placing::{carry, pick};
use super::prefabs::{self, SAVE_PREFAB};
use super::types::{EDIT_TYPE, RELINK, edit_type, relink};
use crate::dock::Tab;
use crate::features::tool_options::CANCEL;
use crate::thumbnails::{Framing, Thumbnails};
use crate::workspace::{Feature, PanelContext, Request, Requests};
use crate::{theme, widgets};

const NARROWEST_TILE: f32 = 70.0;
const GAP: f32 = 4.0;
const NAME_HEIGHT: f32 = 18.0;

enum Kind {
    Type(Declaration),
    Prefab(Prefab),
}

struct Item {
    kind: Kind,
    /// What its thumbnail shows, once it has been in view.
    batch: OnceCell<Arc<Batch>>,
}

/// A heading, and what stands under it.
type Category = (String, Vec<Item>);

pub struct Palette {
    search: String,
    /// With the version of the document that they were listed for.
    categories: Option<(u64, Vec<Category>)>,
    /// The name to scroll to.
    revealed: Option<String>,
    /// By whether it is a prefab, and its name.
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
        (self.search, self.revealed) = (String::new(), Some(name.to_owned()));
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
        let found = categories.iter().map(|(heading, items)| {
            let fits = |it: &&Item| [it.name(), heading].iter().any(|text| text.to_lowercase().contains(&search));
            (heading, items.iter().filter(fits).collect::<Vec<_>>())
        });
        let found: Vec<_> = found.filter(|(_, items)| !items.is_empty()).collect();
        if found.is_empty() {
            let none_at_all = "No types yet. Drop a model or a folder of models here.";
            return widgets::empty_state(ui, if categories.is_empty() { none_at_all } else { "No type matches" });
        }
        if field.lost_focus() && !search.is_empty() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            found[0].1[0].stamp().into_iter().for_each(|stamp| requests.push(pick(stamp)));
        }
        self.thumbnails.start_frame(4);
        let revealed = self.revealed.take();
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
                    let shown = ui.horizontal(|ui| row.iter().for_each(|item| tiles.show(ui, item)));
                    if row.iter().any(|item| revealed.as_deref() == Some(item.name())) {
                        shown.response.scroll_to_me(Some(egui::Align::Center));
                    }
                }
            }
        });
    }
}

fn list(document: &Document) -> Vec<Category> {
    let item = |kind| Item { kind, batch: OnceCell::new() };
    let types = palette::categories(document.level(), document.current_zone().map(|zone| zone.id())).into_iter();
    let types = types.map(|(heading, types)| (heading, types.into_iter().map(Kind::Type).map(item).collect()));
    let prefabs: Vec<_> = document.prefabs().iter().cloned().map(Kind::Prefab).map(item).collect();
    types.chain((!prefabs.is_empty()).then(|| ("Prefabs".to_owned(), prefabs))).collect()
}

impl Item {
    fn name(&self) -> &str {
        match &self.kind {
            Kind::Type(model) => model.name.as_str(),
            Kind::Prefab(prefab) => &prefab.name,
        }
    }

    fn stamp(&self) -> Result<Placeable, PrefabError> {
        match &self.kind {
            Kind::Type(model) => Ok(Placeable::Type(model.clone())),
            Kind::Prefab(prefab) => {
                prefab.fragment.clone().map(|fragment| Placeable::Prefab(prefab.name.clone(), fragment))
            }
        }
    }

    fn batch(&self, document: &Document) -> &Arc<Batch> {
        let (level, alone) = (document.level(), |shape| Arc::new(Batch::single(shape, DAffine3::IDENTITY)));
        self.batch.get_or_init(|| match (&self.kind, self.stamp().ok().zip(document.current_zone())) {
            (Kind::Type(model), _) => alone(Shape::of(level, model, LoadMode::Background)),
            (_, prefab) => {
                let landing = Landing { pos: DVec3::ZERO, follows_ground: false, yaw: 0.0, scale: 1.0 };
                let ghost = prefab.and_then(|(stamp, zone)| {
                    stamp.ghost(level, &ToolOptions::default(), Placement { zone: zone.id(), landing })
                });
                ghost.map_or_else(|| alone(Shape::missing()), |ghost| ghost.batch)
            }
        })
    }
}

/// From afar through a narrow lens, which distorts less, and at twice the size shown, which smooths its edges.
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

struct Tiles<'a> {
    document: &'a Document,
    /// What a click in the viewport places.
    picked: Option<&'a Placeable>,
    renderer: &'a mut Renderer,
    requests: &'a mut Requests,
    thumbnails: &'a mut Thumbnails<(bool, String)>,
    side: f32,
}

impl Tiles<'_> {
    fn show(&mut self, ui: &mut egui::Ui, item: &Item) {
        let picture_side = (self.side - 6.0).min(72.0);
        let (rect, response) = ui.allocate_exact_size(
            egui::vec2(self.side, picture_side + NAME_HEIGHT + 4.0),
            egui::Sense::click_and_drag(),
        );
        let is_prefab = matches!(item.kind, Kind::Prefab(_));
        let is_picked = matches!(self.picked, Some(it) if it.name() == item.name() && matches!(it, Placeable::Prefab(..)) == is_prefab);
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::Button, true, is_picked, format!("Place {}", item.name()))
        });
        if response.clicked() || response.drag_started_by(egui::PointerButton::Primary) {
            // Or the keys that turn the ghost would go to the search field.
            ui.memory_mut(egui::Memory::stop_text_input);
            self.requests.push(match item.stamp() {
                Err(error) => Request::error(error),
                Ok(stamp) if !response.clicked() => carry(stamp),
                Ok(_) if is_picked => CANCEL.into(),
                Ok(stamp) => pick(stamp),
            });
        }
        if !ui.is_rect_visible(rect) {
            return;
        }
        let fill = match (is_picked, response.hovered()) {
            (true, _) => ui.visuals().selection.bg_fill,
            (false, true) => ui.visuals().widgets.hovered.weak_bg_fill,
            // Light enough for a black lamp post.
            (false, false) if ui.visuals().dark_mode => ui.visuals().widgets.inactive.bg_fill,
            (false, false) => ui.visuals().faint_bg_color,
        };
        ui.painter().rect_filled(rect, 5.0, fill);
        let (batch, inside) = (item.batch(self.document), rect.shrink(3.0));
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
            let marks = [
                (&self.document.scene().mask().hidden, icons::ICON_VISIBILITY_OFF),
                (self.document.locked(), icons::ICON_LOCK),
            ];
            let badges: String =
                marks.iter().filter(|(it, _)| it.types.contains(&model.name)).map(|(_, icon)| icon.codepoint).collect();
            ui.painter().text(
                inside.right_top(),
                egui::Align2::RIGHT_TOP,
                badges,
                egui::FontId::proportional(14.0),
                theme::ACCENT,
            );
        }
        response
            .on_hover_and_drag_cursor(egui::CursorIcon::Grab)
            .on_hover_ui(|ui| self.describe(ui, item))
            .context_menu(|ui| match &item.kind {
                Kind::Type(model) => self.type_menu(ui, model),
                Kind::Prefab(prefab) if ui.button("Delete the prefab…").clicked() => {
                    self.requests.push(prefabs::delete(prefab));
                }
                Kind::Prefab(_) => {}
            });
    }

    fn describe(&self, ui: &mut egui::Ui, item: &Item) {
        let level = self.document.level();
        let text = match &item.kind {
            Kind::Prefab(prefab) => prefab
                .fragment
                .clone()
                .map(|it| format!("A prefab of {}", counted(it.objects().len(), "object")))
                .map_err(|error| error.to_string()),
            Kind::Type(model) => match level.assets.ask_model(&model.path, LoadMode::Background) {
                Some(Err(error)) => Err(error.to_string()),
                Some(Ok(loaded)) => Ok(format!("{}\n{} triangles", model.path, loaded.triangle_count())),
                None => Ok(model.path.clone()),
            },
        };
        let code = level
            .project
            .object_type(&item.name().into())
            .and_then(|it| it.code)
            .filter(|_| matches!(item.kind, Kind::Type(_)));
        ui.strong(code.map_or(item.name().to_owned(), |code| format!("{}, code {code}", item.name())));
        match text {
            Ok(text) => ui.label(text),
            Err(error) => widgets::error_label(ui, &error),
        };
        ui.weak("Click, or drag into the viewport  ·  Right click: menu");
    }

    fn type_menu(&mut self, ui: &mut egui::Ui, model: &Declaration) {
        let (document, name) = (self.document, &model.name);
        let marks = || Marks { types: [name.clone()].into(), ..Marks::default() };
        let (is_hidden, is_locked) =
            (document.scene().mask().hidden.types.contains(name), document.locked().types.contains(name));
        let replace = || Command::Replace {
            targets: document.selected_ids(),
            type_name: name.clone(),
            model: Some(model.clone()),
        };
        let mut item = |ui: &mut egui::Ui, label: &str, is_enabled, request: &dyn Fn() -> Request| {
            if ui.add_enabled(is_enabled, egui::Button::new(label)).clicked() {
                self.requests.push(request());
            }
        };
        item(ui, "Select all of them", true, &|| SelectionChange::OfTypes([name.clone()].into()).into());
        item(ui, "Replace the selection with it", !document.selection().is_empty(), &|| replace().into());
        ui.separator();
        item(ui, if is_hidden { "Show them" } else { "Hide them" }, true, &|| {
            if is_hidden { VisibilityChange::Show(marks()) } else { VisibilityChange::Hide(marks()) }.into()
        });
        item(ui, "Isolate them", true, &|| VisibilityChange::Isolate(Some(marks())).into());
        item(ui, if is_locked { "Unlock them" } else { "Lock them" }, true, &|| {
            if is_locked { VisibilityChange::Unlock(marks()) } else { VisibilityChange::Lock(marks()) }.into()
        });
        ui.separator();
        item(ui, EDIT_TYPE.label(), true, &|| edit_type(name.clone()));
        item(ui, RELINK.label(), true, &|| relink(name.clone()));
        let is_listed = document.level().project.object_type(name).is_some();
        item(ui, "Remove from project.toml", is_listed, &|| Command::Types(TypeEdit::Remove(name.clone())).into());
    }
}
