//! The zones as they lie in the world, seen from above: a map to add, move and link them on.

mod bar;
mod chart;
mod gesture;
mod paint;
mod ports;
mod tiles;

use std::collections::HashSet;
use std::sync::Arc;

use editor_edit::commands::location_range;
use editor_session::document::Document;
use eframe::egui::{self, Sense, Stroke, StrokeKind};
use eframe::egui_wgpu::RenderState;
use engine_base::space::{Footprint, Side};
use engine_level::prelude::*;
use engine_level::scene::ZoneScene;
use engine_map::{Map, ZoneId};
use engine_render::Renderer;

use crate::dock::Tab;
use crate::scrolling::Scrolling;
use crate::thumbnails::Thumbnails;
use crate::workbench::{Controls, Feature, PanelContext, Requests};
use crate::{theme, widgets};
use chart::{Chart, SMALLEST, around, footprint_of};
use gesture::Gesture;
use tiles::Tile;

/// A tile smaller than this gets neither a picture nor ports.
const PICTURED: f32 = 30.0;

pub struct ZoneGraph {
    /// The part of the world in view once the user has panned or zoomed. Until then, the current location and
    /// those that it touches.
    chosen: Option<Footprint>,
    seen_current: Option<ZoneId>,
    /// The zone that the pointer was last over, among tiles that are painted as a crowd.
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
        self.chosen = None;
        self.seen_current = None;
        self.gesture = None;
        self.linked = None;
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

    fn show(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let camera = &context.camera.projection().camera;
        let PanelContext { document, controls, renderer, requests, .. } = context;
        let map = &document.shown().map;
        let zones = document.scene().zones();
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
        self.thumbnails.start_frame(if ui.input(|input| input.pointer.any_down()) || document.is_loading_models() {
            0
        } else {
            2
        });
        let mut frame = Frame { document, controls, chart: &chart, painter: &painter, renderer, requests };
        self.show_zones(ui, &mut frame, current);
        paint::camera(&painter, &chart, camera);
        self.follow_gesture(ui, &mut frame);
    }

    /// Shows the tiles that are in view, and over them their links and ports.
    fn show_zones(&mut self, ui: &egui::Ui, frame: &mut Frame<'_>, current: &ZoneScene) {
        let Frame { document, chart, painter, .. } = *frame;
        let map = &document.shown().map;
        self.linked.take_if(|(version, _)| *version != document.version());
        let (version, linked) = self.linked.take().unwrap_or_else(|| (document.version(), linked_zones(map)));
        let zones = document.scene().zones().iter().enumerate();
        let tiles = zones.map(|(index, scene)| Tile { index, scene, rect: chart.tile(footprint_of(scene)) });
        let in_view = tiles.filter(|tile| tile.rect.expand(20.0).intersects(chart.rect)).collect();
        let tiles = self.paint_crowd(ui, frame, in_view);
        for &tile in &tiles {
            let is_alone = map.locations().of_zone(tile.index).zones().len() == 1;
            let is_backdrop = !is_alone && !linked.contains(&tile.scene.zone.id());
            self.show_tile(ui, frame, tile, is_backdrop);
        }
        painter.rect_stroke(
            chart.tile(footprint_of(current)),
            1.0,
            Stroke::new(2.0, theme::ACCENT),
            StrokeKind::Outside,
        );
        for &tile in tiles.iter().filter(|tile| tile.rect.width() > SMALLEST) {
            paint::links(painter, chart, document, tile.scene);
            if tile.rect.size().min_elem() >= PICTURED {
                for side in Side::ALL {
                    self.show_port(ui, frame, tile, side);
                }
            }
        }
        self.linked = Some((version, linked));
    }

    /// Previews the drag of a zone or of a link, and makes its edit on release.
    fn follow_gesture(&mut self, ui: &egui::Ui, frame: &mut Frame<'_>) {
        let Some(gesture) = self.gesture else { return };
        let pointer = ui.input(|input| input.pointer.latest_pos()).filter(|at| frame.chart.rect.contains(*at));
        let edit = pointer.and_then(|at| gesture.follow(frame.painter, frame.chart, frame.document, at));
        if !ui.input(|input| input.pointer.primary_down()) {
            self.gesture = None;
            if let Some(edit) = edit {
                frame.requests.push(edit);
            }
        }
    }

    fn pan_and_zoom(&mut self, ui: &egui::Ui, background: &egui::Response, chart: &mut Chart) {
        let pointer = ui.input(|input| input.pointer.clone());
        let is_over = background.contains_pointer();
        let scrolling = Scrolling::read(ui);
        let zoom = if is_over { scrolling.zoom() } else { 1.0 };
        let swipe = if is_over { scrolling.swipe } else { egui::Vec2::ZERO };
        // Tiles may fill the panel, so the other buttons pan from anywhere.
        let began_here =
            pointer.press_origin().is_some_and(|at| chart.rect.contains(at)) && is_over && !pointer.any_pressed();
        let pans = background.dragged() || (began_here && (pointer.middle_down() || pointer.secondary_down()));
        let drag = if pans { pointer.delta() } else { swipe };
        if zoom != 1.0 || drag != egui::Vec2::ZERO {
            self.chosen = Some(chart.steer(pointer.hover_pos().unwrap_or(chart.rect.center()), drag, zoom));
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
    near.fold(own, |all, other| Footprint { min: all.min.min(other.min), max: all.max.max(other.max) })
}
