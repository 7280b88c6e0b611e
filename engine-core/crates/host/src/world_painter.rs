//! Painting over the picture of a game, at places in the world.

use eframe::egui::{self, Painter, Pos2, Rect, Stroke};
use engine_level::scene::Camera;
use glam::DVec3;

pub struct WorldPainter<'a> {
    pub painter: &'a Painter,
    /// The picture's place in the window.
    pub rect: Rect,
    pub camera: &'a Camera,
}

impl WorldPainter<'_> {
    /// The place in the window of a point of the world, unless that is behind the eye.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let at = self.camera.project(point, f64::from(self.rect.aspect_ratio()))?.as_vec2();
        Some(self.rect.center() + egui::vec2(at.x, -at.y) * self.rect.size() / 2.0)
    }

    /// Paints as much of a straight line as lies before the eye.
    pub fn segment(&self, from: DVec3, to: DVec3, stroke: Stroke) {
        if let Some(start) = self.project(self.clipped(from, to))
            && let Some(end) = self.project(self.clipped(to, from))
        {
            self.painter.line_segment([start, end], stroke);
        }
    }

    fn clipped(&self, end: DVec3, other: DVec3) -> DVec3 {
        let depth = |point: DVec3| self.camera.forward().dot(point - self.camera.eye) - 2.0 * self.camera.near;
        if depth(end) < 0.0 { end.lerp(other, (depth(end) / (depth(end) - depth(other))).clamp(0.0, 1.0)) } else { end }
    }
}
