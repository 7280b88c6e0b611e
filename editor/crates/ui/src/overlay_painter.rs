//! Painting over the viewport's picture, at places in the world.

use editor_session::tools::Projection;
use eframe::egui::{self, Align2, Color32, Painter, Pos2, Rect, Stroke};

use glam::{DVec2, DVec3};

/// A painter that knows where the world is in the viewport.
pub struct OverlayPainter {
    pub painter: Painter,
    /// The viewport's place in the window.
    pub rect: Rect,
    pub projection: Projection,
}

impl OverlayPainter {
    /// The place in the window of a point that counts from the viewport's top left.
    pub fn in_window(&self, point: DVec2) -> Pos2 {
        self.rect.min + egui::vec2(point.x as f32, point.y as f32)
    }

    /// The place in the window of a point of the world, unless that is behind the camera.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        Some(self.in_window(self.projection.project(point)?))
    }

    /// The place in the window of a point of the world, if that is in the viewport.
    pub fn project_in_sight(&self, point: DVec3) -> Option<Pos2> {
        self.project(point).filter(|at| self.rect.contains(*at))
    }

    /// Paints a line through points of the world.
    pub fn line(&self, points: &[DVec3], stroke: Stroke) {
        let points: Vec<_> = points.iter().map(|point| self.project(*point)).collect();
        for run in points.split(Option::is_none) {
            let run: Vec<_> = run.iter().flatten().copied().collect();
            // The dark edge keeps it plain on snow and sand.
            self.painter.line(run.clone(), Stroke::new(stroke.width + 2.0, Color32::from_black_alpha(90)));
            self.painter.line(run, stroke);
        }
    }

    /// Paints text on a plate, unless that would cover one of the plates that are `taken`.
    pub fn label(&self, at: Pos2, anchor: Align2, text: String, taken: &mut Vec<Rect>) {
        let galley = self.painter.layout_no_wrap(text, egui::FontId::proportional(12.0), Color32::WHITE);
        let rect = anchor.anchor_size(at, galley.size());
        let plate = rect.expand2(egui::vec2(4.0, 2.0));
        if !taken.iter().any(|other| other.intersects(plate)) {
            self.painter.rect_filled(plate, 3.0, Color32::from_black_alpha(170));
            self.painter.galley(rect.min, galley, Color32::WHITE);
            taken.push(plate);
        }
    }
}
