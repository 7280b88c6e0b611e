//! The zones as they lie in the world, seen from above: a map to add, move and link them on.

mod chart;
mod gesture;
mod paint;

use std::collections::HashSet;
use std::sync::Arc;

use editor_edit::check::Tally;
use editor_edit::commands::{ZoneEdit, links_out, location_range};
use editor_edit::wording::{counted, location_title};
use editor_session::document::Document;
use editor_session::tools::Intent;
use eframe::egui::{self, PointerButton, Rect, Sense, Stroke, StrokeKind};
use eframe::egui_wgpu::RenderState;
use egui_material_icons::icons;
use engine_base::space::{Footprint, Side, facing};
use engine_level::prelude::*;
use engine_level::scene::{Camera, ZoneScene};
use engine_map::{Locations, Map, ZoneId};
use engine_render::Renderer;
use glam::{DVec2, Vec3Swizzles};

use crate::dock::Tab;
use crate::features::camera::fly_to;
use crate::thumbnails::{Framing, Thumbnails};
use crate::workspace::{Controls, Feature, PanelContext, Request, Requests};
use crate::{theme, widgets};
use chart::{Chart, SMALLEST, around, footprint_of, port};
use gesture::Gesture;

const ROOMY: f32 = 56.0;
/// A tile smaller than this gets neither a picture nor ports.
const PICTURED: f32 = 30.0;
/// The picture of a zone with more objects shows only its ground.
const MOST_PICTURED_OBJECTS: usize = 4000;
/// A widget for each of more tiles than this would slow every frame.
const CROWD: usize = 200;

/// A zone with its place in the map, and where it is drawn.
type Tile<'a> = (usize, &'a Arc<ZoneScene>, Rect);

pub struct ZoneGraph {
    /// The part of the world in view once the user has panned or zoomed. Until then, the current location and
    /// those that it touches.
    chosen: Option<Footprint>,
    seen_current: Option<ZoneId>,
    /// The one of a crowd that the pointer was last over.
    pointed: Option<ZoneId>,
    gesture: Option<Gesture>,
    /// The zones at either end of a link, and the version of the document that they were found for.
    linked: Option<(u64, HashSet<ZoneId>)>,
    thumbnails: Thumbnails<ZoneId>,
}

impl Feature for ZoneGraph {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::ZoneGraph)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.show(ui, context);
    }

    fn reset(&mut self) {
        (self.chosen, self.seen_current, self.gesture, self.linked) = Default::default();
        self.thumbnails.clear();
    }

    fn cancel_drag(&mut self) -> bool {
        self.gesture.take().is_some()
    }
}

/// What the tiles of one frame share.
struct Frame<'a> {
    document: &'a Document,
    controls: &'a Controls,
    chart: &'a Chart,
    painter: &'a egui::Painter,
    renderer: &'a mut Renderer,
    requests: &'a mut Requests,
}

impl ZoneGraph {
    pub fn new(state: &RenderState) -> Self {
        Self {
            chosen: None,
            seen_current: None,
            pointed: None,
            gesture: None,
            linked: None,
            thumbnails: Thumbnails::new(state),
        }
    }

    /// True if there was one.
    fn show(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let camera = &context.camera.projection().camera;
        let PanelContext { document, controls, renderer, requests, .. } = context;
        let (map, zones) = (&document.shown().map, document.scene().zones());
        let Some(current) = document.current_zone().and_then(|zone| document.zone_scene(zone.id())) else {
            return widgets::empty_state(ui, "This map has no zones");
        };
        if self.seen_current.replace(current.zone.id()) != Some(current.zone.id()) {
            self.chosen.take_if(|area| !area.contains(footprint_of(current).centre()));
        }
        egui::Frame::new()
            .inner_margin(egui::Margin::symmetric(6, 2))
            .show(ui, |ui| self.show_bar(ui, document, controls, requests));
        let rect = ui.available_rect_before_wrap();
        let background = ui.allocate_rect(rect, Sense::DRAG);
        let mut chart =
            Chart::fitting(self.chosen.unwrap_or_else(|| surroundings(map, zones, current)), rect, zones.len());
        self.pan_and_zoom(ui, &background, &mut chart);

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, ui.visuals().extreme_bg_color);
        // A picture would be drawn again for every step of a drag.
        self.thumbnails.start_frame(if ui.input(|input| input.pointer.any_down()) || document.is_loading() {
            0
        } else {
            2
        });
        self.linked.take_if(|(version, _)| *version != document.version());
        let linked = self.linked.take().unwrap_or_else(|| (document.version(), linked_zones(map)));
        let tiles = zones.iter().enumerate().map(|(index, zone)| (index, zone, chart.tile(footprint_of(zone))));
        let tiles: Vec<_> = tiles.filter(|(.., tile)| tile.expand(20.0).intersects(rect)).collect();
        let mut frame = Frame { document, controls, chart: &chart, painter: &painter, renderer, requests };
        let tiles = self.paint_crowd(ui, &frame, tiles);
        for &(index, zone, tile) in &tiles {
            let is_alone = map.locations().of_zone(index).zones().len() == 1;
            self.show_tile(ui, &mut frame, (index, zone, tile), !is_alone && !linked.1.contains(&zone.zone.id()));
        }
        painter.rect_stroke(
            chart.tile(footprint_of(current)),
            1.0,
            Stroke::new(2.0, theme::ACCENT),
            StrokeKind::Outside,
        );
        for &(_, zone, tile) in tiles.iter().filter(|(.., tile)| tile.width() > SMALLEST) {
            paint::links(&painter, &chart, document, zone);
            Side::ALL
                .into_iter()
                .filter(|_| tile.size().min_elem() >= PICTURED)
                .for_each(|side| self.show_port(ui, &mut frame, (zone, tile), side));
        }
        self.linked = Some(linked);
        paint::camera(&painter, &chart, camera);
        let (at, is_down) = ui.input(|input| (input.pointer.latest_pos(), input.pointer.primary_down()));
        let edit = self
            .gesture
            .zip(at.filter(|at| rect.contains(*at)))
            .and_then(|(gesture, at)| gesture.follow(&painter, &chart, document, at));
        if self.gesture.take_if(|_| !is_down).is_some() {
            edit.into_iter().for_each(|edit| requests.push(edit));
        }
    }

    /// Where there are very many small tiles, paints them as one mesh, and gives only those that must be widgets.
    fn paint_crowd<'a>(&mut self, ui: &egui::Ui, frame: &Frame<'_>, tiles: Vec<Tile<'a>>) -> Vec<Tile<'a>> {
        if tiles.len() <= CROWD {
            return tiles;
        }
        let pointer = ui.input(|input| {
            input.pointer.hover_pos().filter(|_| !input.pointer.any_down() && !input.pointer.any_released())
        });
        if let Some(at) = pointer.filter(|at| frame.chart.rect.contains(*at) && !ui.any_popup_open()) {
            let pointed = tiles.iter().rfind(|(.., tile)| tile.contains(at)).map(|(_, zone, _)| zone.zone.id());
            if std::mem::replace(&mut self.pointed, pointed) != pointed {
                ui.request_repaint();
            }
        }
        let is_widget =
            |(_, zone, tile): &Tile<'_>| tile.width() > paint::NUMBERED || Some(zone.zone.id()) == self.pointed;
        let ((widgets, crowd), mut mesh): ((Vec<_>, Vec<_>), _) =
            (tiles.into_iter().partition(is_widget), egui::Mesh::default());
        for (index, zone, tile) in crowd {
            let colour = match frame.document.tally(Some(zone.zone.id())) {
                Tally { errors: 1.., .. } => theme::ERROR_PLATE,
                Tally { warnings: 1.., .. } => theme::WARNING_PLATE,
                _ => theme::location_colour(frame.document.shown().map.locations().index_of_zone(index)),
            };
            mesh.add_colored_rect(tile.shrink(if tile.width() > 3.0 { 0.5 } else { 0.0 }), colour);
        }
        frame.painter.add(mesh);
        widgets
    }

    fn show_bar(&mut self, ui: &mut egui::Ui, document: &Document, controls: &Controls, requests: &mut Requests) {
        let (map, zones) = (&document.shown().map, document.scene().zones());
        let here = self
            .seen_current
            .and_then(|zone| map.zone_index(zone))
            .map_or(0, |index| map.locations().index_of_zone(index));
        widgets::row_from_right(ui, |ui| {
            let menu =
                ui.menu_button(icons::ICON_MORE_HORIZ.rich_text().size(15.0), |ui| super::menu(ui, controls, requests));
            menu.response.accessible_name("Zone actions");
            if widgets::icon_button(ui, icons::ICON_FIT_SCREEN, "Show every zone").clicked() {
                self.chosen = Some(around(zones));
            }
            let entry = |index: usize, locations: &Locations| {
                let mut job = egui::text::LayoutJob::default();
                let format =
                    |color| egui::TextFormat { color, font_id: egui::FontId::proportional(13.0), ..Default::default() };
                job.append(icons::ICON_CIRCLE.codepoint, 0.0, format(theme::location_colour(index)));
                let text = format!(
                    "{}, {}",
                    location_title(map, index),
                    counted(locations.all()[index].zones().len(), "zone")
                );
                job.append(&text, 5.0, format(egui::Color32::PLACEHOLDER));
                job
            };
            let list = egui::ComboBox::from_id_salt("locations")
                .width(ui.available_width())
                .truncate()
                .selected_text(entry(here, map.locations()));
            let list = list.show_ui(ui, |ui| {
                for (index, location) in map.locations().all().iter().enumerate() {
                    if ui.selectable_label(index == here, entry(index, map.locations())).clicked() {
                        self.chosen = Some(around(&zones[location.zones()]));
                        let first = map.zones()[location.zones().start].id();
                        requests.push(Intent::MakeCurrent(first));
                        requests.push(fly_to(first));
                    }
                }
            });
            list.response.accessible_name("Locations");
        });
    }

    fn pan_and_zoom(&mut self, ui: &egui::Ui, background: &egui::Response, chart: &mut Chart) {
        let (pointer, is_over) = (ui.input(|input| input.pointer.clone()), background.contains_pointer());
        let zoom = if is_over {
            ui.input(|input| (input.smooth_scroll_delta.y / 250.0).exp() * input.zoom_delta())
        } else {
            1.0
        };
        // Tiles may fill the panel, so the other buttons pan from anywhere.
        let began_here =
            pointer.press_origin().is_some_and(|at| chart.rect.contains(at)) && is_over && !pointer.any_pressed();
        let pans = background.dragged() || (began_here && (pointer.middle_down() || pointer.secondary_down()));
        let drag = if pans { pointer.delta() } else { egui::Vec2::ZERO };
        if zoom != 1.0 || drag != egui::Vec2::ZERO {
            self.chosen = Some(chart.steer(pointer.hover_pos().unwrap_or(chart.rect.center()), drag, zoom));
        }
    }

    fn show_tile(
        &mut self,
        ui: &egui::Ui,
        frame: &mut Frame<'_>,
        (index, scene, tile): (usize, &ZoneScene, Rect),
        is_backdrop: bool,
    ) {
        let (map, zone, id) = (&frame.document.shown().map, &scene.zone, scene.zone.id());
        let location = map.locations().index_of_zone(index);
        let response = ui.interact(
            tile.intersect(frame.chart.rect),
            egui::Id::unique(("zone tile", id)),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, zone.title()));
        let style = paint::TileStyle {
            colour: theme::location_colour(location),
            is_backdrop,
            is_hovered: response.hovered(),
            tally: frame.document.tally(Some(id)),
        };
        frame.painter.rect_filled(tile, 0.0, style.colour.gamma_multiply(0.7));
        if let Some(ground) = scene.ground_batch.as_ref().filter(|_| tile.size().min_elem() >= PICTURED) {
            let scenery = scene.scenery().filter(|_| zone.object_count() <= MOST_PICTURED_OBJECTS);
            let batches = scenery.chain([ground]).cloned().collect();
            let own = footprint_of(scene).moved(-zone.centre().xz());
            if let Err(error) =
                self.thumbnails.paint(frame.painter, tile, id, batches, frame.renderer, || from_above(own))
            {
                frame.requests.push(Request::error(error));
            }
        }
        paint::tile(frame.painter, tile, zone, &style);
        if let Some(from) =
            ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started_by(PointerButton::Primary))
        {
            self.gesture = Some(Gesture::Zone(id, frame.chart.to_world(from)));
        }
        if response.clicked() || response.secondary_clicked() {
            frame.requests.push(editor_session::document::SelectionChange::Only(Vec::new()));
            frame.requests.push(Intent::MakeCurrent(id));
        }
        if response.double_clicked() {
            frame.requests.push(fly_to(id));
        }
        response.context_menu(|ui| super::menu(ui, frame.controls, frame.requests));
        response.on_hover_ui(|ui| {
            ui.strong(format!(
                "{} of {}{}",
                zone.title(),
                location_title(map, location),
                if is_backdrop { ", a backdrop" } else { "" }
            ));
            let counts =
                [(zone.object_count(), "object"), (style.tally.errors, "error"), (style.tally.warnings, "warning")];
            ui.label(
                counts
                    .iter()
                    .filter(|(count, _)| *count > 0)
                    .map(|(count, noun)| counted(*count, noun))
                    .collect::<Vec<_>>()
                    .join(", "),
            );
            ui.weak("Double click: fly there  ·  Drag: move  ·  Right click: menu");
        });
    }

    fn show_port(&mut self, ui: &egui::Ui, frame: &mut Frame<'_>, (scene, tile): (&ZoneScene, Rect), side: Side) {
        let (zone, id, at) = (&scene.zone, scene.zone.id(), port(tile, side));
        let Some(number) =
            zone.terrain().map(|terrain| terrain.neighbors[side as usize]).filter(|_| frame.chart.rect.contains(at))
        else {
            return;
        };
        let area = Rect::from_center_size(at, egui::Vec2::splat(13.0));
        let response = ui.interact(area, egui::Id::unique(("port", id, side as u8)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{} port of {}", side.name(), zone.title()))
        });
        if response.drag_started_by(PointerButton::Primary) {
            self.gesture = Some(Gesture::Link(id, side));
        }
        if number != -1 {
            frame.painter.circle_filled(
                at,
                if response.hovered() { 5.5 } else { 2.8 },
                if response.hovered() { theme::ACCENT } else { ui.visuals().text_color() },
            );
            let menu = |ui: &mut egui::Ui| {
                ui.button("Unlink").clicked().then(|| frame.requests.push(ZoneEdit::Unlink(id, Some(side))))
            };
            egui::Popup::menu(&response)
                .open_memory(
                    (response.clicked() || response.secondary_clicked()).then_some(egui::SetOpenCommand::Toggle),
                )
                .show(menu);
            response.on_hover_text(format!("Links to zone {number}\nClick: unlink  ·  Drag: link elsewhere"));
            return;
        }
        // On small tiles and on backdrops, every free port at once would hide the map.
        if (tile.size().min_elem() >= ROOMY && zone.terrain().is_some_and(|it| it.neighbors != [-1; 4]))
            || self.seen_current == Some(id)
            || ui.rect_contains_pointer(tile.expand(8.0))
        {
            paint::free_port(frame.painter, at, response.hovered());
        }
        if !response.hovered() && !response.clicked() {
            return;
        }
        let (own, is_backdrop) = (footprint_of(scene), ui.input(|input| input.modifiers.shift));
        let there = frame.document.scene().zones().iter().find(|other| own.touches(&footprint_of(other), side));
        let (edit, says) = match there {
            Some(other) => (
                ZoneEdit::Link { zone: id, side, to: other.zone.id() },
                match links_out(&frame.document.shown().map, &other.zone) {
                    true => format!("Click: link to {}", other.zone.title()),
                    false => format!("Click: make the backdrop, {}, a zone to walk in", other.zone.title()),
                },
            ),
            None => {
                let place = frame.chart.tile(own.moved(side.outward() * own.size()));
                frame.painter.rect_stroke(place, 2.0, Stroke::new(1.0, theme::ACCENT), StrokeKind::Middle);
                (
                    ZoneEdit::Add { beside: id, side, is_backdrop },
                    "Click: add a zone  ·  Shift + click: add a backdrop".to_owned(),
                )
            }
        };
        if response.on_hover_text(format!("{says}\nDrag: link to any zone")).clicked() {
            frame.requests.push(edit);
            there.into_iter().for_each(|other| frame.requests.push(Intent::MakeCurrent(other.zone.id())));
        }
    }
}

fn linked_zones(map: &Map) -> HashSet<ZoneId> {
    let links = map.zones().iter().flat_map(|zone| {
        Side::ALL.into_iter().filter_map(move |side| Some([zone.id(), map.neighbor(zone, side)?.id()]))
    });
    links.flatten().collect()
}

/// The current zone's location, with every other that lies against it.
fn surroundings(map: &Map, zones: &[Arc<ZoneScene>], current: &ZoneScene) -> Footprint {
    let own = around(&zones[location_range(map, current.zone.id())]);
    let near = map
        .locations()
        .all()
        .iter()
        .map(|location| around(&zones[location.zones()]))
        .filter(|other| other.overlaps(&own));
    near.fold(own, |all, it| Footprint { min: all.min.min(it.min), max: all.max.max(it.max) })
}

fn from_above(own: Footprint) -> Framing {
    const PIXELS: f64 = 160.0;
    const DEPTH: f64 = 1e4;
    let size = (own.size() / own.size().max_element() * PIXELS).round().max(DVec2::ONE).as_uvec2();
    let camera = Camera::new(own.centre().extend(DEPTH / 10.0).xzy(), facing(0.0, std::f64::consts::FRAC_PI_2));
    Framing {
        pixels: size.into(),
        camera: Camera {
            orthographic: Some(own.size().y / 2.0),
            near: -DEPTH,
            far: DEPTH + own.size().length(),
            ..camera
        },
    }
}
