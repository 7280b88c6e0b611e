//! The path that the player walked, which stays drawn in the viewport.

use std::rc::Rc;

use eframe::egui::{self, Color32};
use engine_base::space::facing;
use glam::DVec3;

use crate::overlay::{Overlay, OverlayPainter};

/// The least distance from one point of the trail to the next.
const PACE: f64 = 0.5;
const MOST_TRAIL_POINTS: usize = 20_000;

/// Where the player has been.
#[derive(Clone, Default)]
pub struct Trail {
    /// A new line starts wherever the player was teleported.
    pub lines: Vec<Vec<DVec3>>,
    /// Where the player stands, and their yaw.
    pub end: Option<(DVec3, f64)>,
}

impl Trail {
    /// Whether the player has gone anywhere.
    pub fn has_line(&self) -> bool {
        self.lines.iter().any(|line| line.len() > 1)
    }

    pub fn extend(&mut self, feet: DVec3, yaw: f64, longest_stride: f64) {
        let was_teleported = self.end.is_none_or(|(before, _)| before.distance(feet) > longest_stride);
        self.end = Some((feet, yaw));
        if !was_teleported && let Some(line) = self.lines.last_mut() {
            if line.last().is_none_or(|last| last.distance(feet) >= PACE) {
                line.push(feet);
            }
        } else {
            self.lines.push(vec![feet]);
        }
        if self.lines.iter().map(Vec::len).sum::<usize>() > MOST_TRAIL_POINTS {
            self.lines[0].remove(0);
            self.lines.retain(|line| !line.is_empty());
        }
    }
}

impl Overlay for Rc<Trail> {
    /// Paints the path, and an arrow where it ends.
    fn paint(&self, painter: &OverlayPainter) {
        let Some((feet, yaw)) = self.end else { return };
        let stroke = egui::Stroke::new(2.0, Color32::from_rgb(255, 90, 200));
        for line in &self.lines {
            painter.line(line, stroke);
        }
        let size = feet.distance(painter.projection.camera.eye).max(20.0) * 0.02;
        let arrow = [(0.0, 1.4), (-0.7, -0.6), (0.0, 0.0), (0.7, -0.6), (0.0, 1.4)];
        painter.line(&arrow.map(|(x, z)| feet + facing(yaw, 0.0) * DVec3::new(x, 0.0, z) * size), stroke);
    }
}
