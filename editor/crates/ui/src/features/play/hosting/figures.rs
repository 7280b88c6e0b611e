//! The players of a hosted game in the viewport, and the spots that they point at.

use std::rc::Rc;

use eframe::egui::{self, Align2, Color32, Pos2, Stroke, vec2};
use engine_host::player_colour;
use engine_runtime::Participant;
use glam::DVec3;

use super::status::{Spot, Status};
use crate::overlay_painter::OverlayPainter;
use crate::workbench::Overlay;

const HEIGHT: f64 = 1.8;
/// A figure is never drawn smaller than this, so that it can be found from far away. It is in points.
const LEAST_HEIGHT: f32 = 16.0;
const EDGE: Color32 = Color32::from_black_alpha(170);

impl Overlay for Rc<Status> {
    fn paint(&self, overlay: &OverlayPainter) {
        for spot in &self.spots {
            paint_spot(overlay, spot, self.players.iter().find(|player| player.id == spot.player));
        }
    }

    fn paint_on_top(&self, overlay: &OverlayPainter) {
        for player in &self.players {
            paint_figure(overlay, player);
        }
    }
}

/// Paints a pawn as tall as the player, under their name.
fn paint_figure(overlay: &OverlayPainter, player: &Participant) {
    let Some(feet) = overlay.project_in_sight(player.feet) else { return };
    let Some(top) = overlay.project(player.feet + DVec3::Y * HEIGHT) else { return };
    let height = feet.distance(top).max(LEAST_HEIGHT);
    // A pawn that the camera stands in would fill the picture.
    if height > 0.6 * overlay.rect.height() {
        return;
    }
    let colour = player_colour(player.id);
    let at = |right: f32, up: f32| feet + vec2(right, -up) * height;
    let body = vec![at(0.0, 0.0), at(-0.16, 0.68), at(0.16, 0.68)];
    overlay.painter.add(egui::Shape::convex_polygon(body, colour, Stroke::new(1.0, EDGE)));
    overlay.painter.circle(at(0.0, 0.86), 0.13 * height, colour, Stroke::new(1.0, EDGE));
    let name = if player.is_own { format!("{} (you)", player.name) } else { player.name.clone() };
    paint_name(overlay, at(0.0, 1.0), name);
}

fn paint_spot(overlay: &OverlayPainter, spot: &Spot, player: Option<&Participant>) {
    let colour = player_colour(spot.player);
    if let Some(player) = player {
        overlay.line(&[player.feet + DVec3::Y * 0.7 * HEIGHT, spot.at], Stroke::new(1.0, colour));
    }
    let Some(at) = overlay.project_in_sight(spot.at) else { return };
    overlay.painter.circle_stroke(at, 12.0, Stroke::new(5.0, EDGE));
    overlay.painter.circle_stroke(at, 12.0, Stroke::new(2.5, colour));
    overlay.painter.circle(at, 3.0, colour, Stroke::new(1.0, EDGE));
    paint_name(overlay, at - vec2(0.0, 12.0), format!("{} points here", spot.name));
}

fn paint_name(overlay: &OverlayPainter, above: Pos2, name: String) {
    overlay.label(above - vec2(0.0, 6.0), Align2::CENTER_BOTTOM, name, &mut Vec::new());
}
