//! The port on each side of a tile, where a link starts or a new zone is added.

use editor_edit::commands::{ZoneEdit, links_out};
use editor_session::tools::Intent;
use eframe::egui::{self, PointerButton, Pos2, Rect, Response, Sense, Stroke, StrokeKind};
use engine_base::space::Side;
use engine_level::prelude::*;
use engine_level::scene::ZoneScene;

use super::chart::{footprint_of, port};
use super::gesture::Gesture;
use super::tiles::Tile;
use super::{Frame, ZoneGraph, paint};
use crate::theme;

/// A linked zone's tile of at least this size always shows its free ports.
const ROOMY: f32 = 56.0;

impl ZoneGraph {
    pub(super) fn show_port(&mut self, ui: &egui::Ui, frame: &mut Frame<'_>, tile: Tile<'_>, side: Side) {
        let zone = &tile.scene.zone;
        let id = zone.id();
        let at = port(tile.rect, side);
        let Some(terrain) = zone.terrain() else { return };
        if !frame.chart.rect.contains(at) {
            return;
        }
        let area = Rect::from_center_size(at, egui::Vec2::splat(13.0));
        let response = ui.interact(area, egui::Id::unique(("port", id, side as u8)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{} port of {}", side.name(), zone.title()))
        });
        if response.drag_started_by(PointerButton::Primary) {
            self.gesture = Some(Gesture::Link(id, side));
        }
        let number = terrain.neighbors[side as usize];
        if number != -1 {
            show_linked_port(ui, frame, &response, at, ZoneEdit::Unlink(id, Some(side)));
            response.on_hover_text(format!("Links to zone {number}\nClick: unlink  ·  Drag: link elsewhere"));
            return;
        }
        // On small tiles and on backdrops, every free port at once would hide the map.
        if (tile.rect.size().min_elem() >= ROOMY && terrain.neighbors != [-1; 4])
            || self.seen_current == Some(id)
            || ui.rect_contains_pointer(tile.rect.expand(8.0))
        {
            paint::free_port(frame.painter, at, response.hovered());
        }
        if response.hovered() || response.clicked() {
            offer_link_or_zone(ui, frame, response, tile.scene, side);
        }
    }
}

/// Paints a dot, whose menu offers to make the edit `unlink`.
fn show_linked_port(ui: &egui::Ui, frame: &mut Frame<'_>, response: &Response, at: Pos2, unlink: ZoneEdit) {
    let radius = if response.hovered() { 5.5 } else { 2.8 };
    let colour = if response.hovered() { theme::ACCENT } else { ui.visuals().text_color() };
    frame.painter.circle_filled(at, radius, colour);
    let toggle = (response.clicked() || response.secondary_clicked()).then_some(egui::SetOpenCommand::Toggle);
    egui::Popup::menu(response).open_memory(toggle).show(|ui| {
        if ui.button("Unlink").clicked() {
            frame.requests.push(unlink);
        }
    });
}

/// A click on a free port links to the zone that lies against that side, or adds one if there is none.
fn offer_link_or_zone(ui: &egui::Ui, frame: &mut Frame<'_>, response: Response, scene: &ZoneScene, side: Side) {
    let id = scene.zone.id();
    let own = footprint_of(scene);
    let neighbour = frame.document.scene().zones().iter().find(|other| own.touches(&footprint_of(other), side));
    let hint = match neighbour {
        Some(other) if links_out(&frame.document.shown().map, &other.zone) => {
            format!("Click: link to {}", other.zone.title())
        }
        Some(other) => format!("Click: make the backdrop, {}, a zone to walk in", other.zone.title()),
        None => {
            let place = frame.chart.tile(own.moved(side.outward() * own.size()));
            frame.painter.rect_stroke(place, 2.0, Stroke::new(1.0, theme::ACCENT), StrokeKind::Middle);
            "Click: add a zone  ·  Shift + click: add a backdrop".to_owned()
        }
    };
    if !response.on_hover_text(format!("{hint}\nDrag: link to any zone")).clicked() {
        return;
    }
    if let Some(other) = neighbour {
        frame.requests.push(ZoneEdit::Link { zone: id, side, to: other.zone.id() });
        frame.requests.push(Intent::MakeCurrent(other.zone.id()));
    } else {
        let is_backdrop = ui.input(|input| input.modifiers.shift);
        frame.requests.push(ZoneEdit::Add { beside: id, side, is_backdrop });
    }
}
