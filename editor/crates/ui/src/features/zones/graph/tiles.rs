//! The tile that stands for each zone in the graph.

use editor_edit::check::Tally;
use editor_edit::wording::{counted, location_title};
use editor_session::document::SelectionChange;
use editor_session::tools::Intent;
use eframe::egui::{self, PointerButton, Rect, Sense};
use engine_base::space::{Footprint, facing};
use engine_level::prelude::*;
use engine_level::scene::{Camera, ZoneScene};
use engine_map::Zone;
use glam::{DVec2, Vec3Swizzles};

use super::chart::footprint_of;
use super::gesture::Gesture;
use super::{Frame, PICTURED, ZoneGraph, paint};
use crate::features::camera::fly_to;
use crate::features::zones;
use crate::theme;
use crate::thumbnails::Framing;
use crate::workbench::Request;

/// The picture of a zone with more objects shows only its ground.
const MOST_PICTURED_OBJECTS: usize = 4000;
/// A widget for each of more tiles than this would slow every frame.
const CROWD: usize = 200;

#[derive(Clone, Copy)]
pub struct Tile<'a> {
    /// The zone's index in the map.
    pub index: usize,
    pub scene: &'a ZoneScene,
    pub rect: Rect,
}

impl ZoneGraph {
    /// Where there are very many small tiles, paints them as one mesh, and gives only those that must be widgets.
    pub(super) fn paint_crowd<'a>(&mut self, ui: &egui::Ui, frame: &Frame<'_>, tiles: Vec<Tile<'a>>) -> Vec<Tile<'a>> {
        if tiles.len() <= CROWD {
            return tiles;
        }
        let is_pressing = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        if !is_pressing
            && let Some(at) = ui.input(|input| input.pointer.hover_pos())
            && frame.chart.rect.contains(at)
            && !ui.any_popup_open()
        {
            let pointed = tiles.iter().rfind(|tile| tile.rect.contains(at)).map(|tile| tile.scene.zone.id());
            if std::mem::replace(&mut self.pointed, pointed) != pointed {
                ui.request_repaint();
            }
        }
        let is_widget =
            |tile: &Tile<'_>| tile.rect.width() > paint::NUMBERED || Some(tile.scene.zone.id()) == self.pointed;
        let (widgets, crowd): (Vec<_>, Vec<_>) = tiles.into_iter().partition(is_widget);
        let mut mesh = egui::Mesh::default();
        for Tile { index, scene, rect } in crowd {
            let colour = match frame.document.tally(Some(scene.zone.id())) {
                Tally { errors: 1.., .. } => theme::ERROR_PLATE,
                Tally { warnings: 1.., .. } => theme::WARNING_PLATE,
                _ => theme::location_colour(frame.document.shown().map.locations().index_of_zone(index)),
            };
            mesh.add_colored_rect(rect.shrink(if rect.width() > 3.0 { 0.5 } else { 0.0 }), colour);
        }
        frame.painter.add(mesh);
        widgets
    }

    pub(super) fn show_tile(&mut self, ui: &egui::Ui, frame: &mut Frame<'_>, tile: Tile<'_>, is_backdrop: bool) {
        let map = &frame.document.shown().map;
        let zone = &tile.scene.zone;
        let id = zone.id();
        let location = map.locations().index_of_zone(tile.index);
        let response = ui.interact(
            tile.rect.intersect(frame.chart.rect),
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
        frame.painter.rect_filled(tile.rect, 0.0, style.colour.gamma_multiply(0.7));
        self.paint_picture(frame, tile);
        paint::tile(frame.painter, tile.rect, zone, &style);
        if response.drag_started_by(PointerButton::Primary)
            && let Some(from) = ui.input(|input| input.pointer.press_origin())
        {
            self.gesture = Some(Gesture::Zone(id, frame.chart.to_world(from)));
        }
        if response.clicked() || response.secondary_clicked() {
            frame.requests.push(SelectionChange::Only(Vec::new()));
            frame.requests.push(Intent::MakeCurrent(id));
        }
        if response.double_clicked() {
            frame.requests.push(fly_to(id));
        }
        response.context_menu(|ui| zones::menu(ui, frame.controls, frame.requests));
        response.on_hover_ui(|ui| show_tooltip(ui, zone, &location_title(map, location), &style));
    }

    /// Paints the zone as seen from above, if its tile is large enough.
    fn paint_picture(&mut self, frame: &mut Frame<'_>, tile: Tile<'_>) {
        let Tile { scene, rect, .. } = tile;
        if rect.size().min_elem() >= PICTURED
            && let Some(ground) = &scene.ground_batch
        {
            let mut batches = Vec::new();
            if scene.zone.object_count() <= MOST_PICTURED_OBJECTS {
                batches.extend(scene.scenery().cloned());
            }
            batches.push(ground.clone());
            let own = footprint_of(scene).moved(-scene.zone.centre().xz());
            if let Err(error) =
                self.thumbnails.paint(frame.painter, rect, scene.zone.id(), batches, frame.renderer, || from_above(own))
            {
                frame.requests.push(Request::error(error));
            }
        }
    }
}

fn show_tooltip(ui: &mut egui::Ui, zone: &Zone, location: &str, style: &paint::TileStyle) {
    ui.strong(format!("{} of {location}{}", zone.title(), if style.is_backdrop { ", a backdrop" } else { "" }));
    let counts = [(zone.object_count(), "object"), (style.tally.errors, "error"), (style.tally.warnings, "warning")];
    let counts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
    ui.label(counts.join(", "));
    ui.weak("Double click: fly there  ·  Drag: move  ·  Right click: menu");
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
