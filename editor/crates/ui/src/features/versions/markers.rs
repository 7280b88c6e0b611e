//! What a comparison or a conflict draws over the world.

use std::sync::Arc;

use editor_versioning::compare::Figure;
use eframe::egui::{self, Align2, Color32, Painter, Pos2, Stroke};
use engine_assets::LoadMode;
use engine_base::space::Bounds;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Batch, Placed, Shape};
use glam::{DAffine3, DVec3};

use crate::overlay_painter::OverlayPainter;
use crate::workbench::Overlay;

/// The most markers drawn. More would hide the map, so only the nearest are.
const MOST_DRAWN: usize = 1500;
const MOST_GHOSTS: usize = 300;

/// Something as it was and is, or as each side has it.
#[derive(Clone)]
pub struct Marker {
    pub figures: [Option<Figure>; 2],
    pub colour: Color32,
    /// A label for each figure, shown while this is the chosen marker.
    pub labels: [&'static str; 2],
}

impl Marker {
    /// The box that the camera frames to show this marker.
    pub fn bounds(&self) -> Option<Bounds> {
        let around = |figure: &Figure| Bounds {
            min: figure.at.pos - figure.half_width.max(6.0) * DVec3::new(1.0, 0.0, 1.0),
            max: figure.at.pos + DVec3::new(figure.half_width.max(6.0), 6.0, figure.half_width.max(6.0)),
        };
        self.figures.iter().flatten().map(around).reduce(Bounds::union)
    }
}

/// A clone is cheap, and the same address means the same markers.
#[derive(Clone, Default)]
pub struct Markers {
    /// One for each row of its panel.
    pub all: Arc<Vec<Marker>>,
    /// The outlines of what the map does not have.
    pub ghosts: Arc<Vec<Placed>>,
    pub chosen: Option<usize>,
}

impl Markers {
    /// Each marker comes with the place of the figure that is not in the map.
    pub fn new(level: &Level, markers: Vec<(Marker, usize)>, load_mode: LoadMode) -> Self {
        let ghost = |(marker, absent): &(Marker, usize)| {
            let figure = marker.figures[*absent].as_ref()?;
            if Some(figure) == marker.figures[1 - absent].as_ref() {
                return None;
            }
            let own =
                engine_base::space::Transform { pos: DVec3::ZERO, ..figure.at }.matrix(level.project.rotation_order);
            let batch = Batch::single(Shape { clip: None, ..Shape::of(level, figure.model.as_ref()?, load_mode) }, own);
            Some(Placed { batch: Arc::new(batch), matrix: DAffine3::from_translation(figure.at.pos) })
        };
        let ghosts = Arc::new(markers.iter().filter_map(ghost).take(MOST_GHOSTS).collect());
        Self { all: Arc::new(markers.into_iter().map(|(marker, _)| marker).collect()), ghosts, chosen: None }
    }
}

impl Overlay for Markers {
    fn outlines(&self) -> &[Placed] {
        &self.ghosts
    }

    fn paint(&self, overlay: &OverlayPainter) {
        for index in self.back_to_front(overlay) {
            self.all[index].paint(overlay, self.chosen == Some(index));
        }
    }
}

impl Markers {
    /// The indices of the markers to draw, the furthest first. The chosen one counts as the nearest.
    fn back_to_front(&self, overlay: &OverlayPainter) -> Vec<usize> {
        let OverlayPainter { rect, projection, .. } = overlay;
        let distance = |(index, marker): (usize, &Marker)| {
            let is_seen = |figure: &&Figure| {
                figure.half_width > 0.0 || overlay.project(figure.at.pos).is_some_and(|at| rect.contains(at))
            };
            let figure = marker.figures.iter().flatten().find(is_seen)?;
            Some((
                if self.chosen == Some(index) { 0.0 } else { figure.at.pos.distance_squared(projection.camera.eye) },
                index,
            ))
        };
        let mut seen: Vec<_> = self.all.iter().enumerate().filter_map(distance).collect();
        if seen.len() > MOST_DRAWN {
            seen.select_nth_unstable_by(MOST_DRAWN, |left, right| left.0.total_cmp(&right.0));
            seen.truncate(MOST_DRAWN);
        }
        seen.sort_by(|left, right| right.0.total_cmp(&left.0));
        seen.into_iter().map(|(_, index)| index).collect()
    }
}

impl Marker {
    fn paint(&self, overlay: &OverlayPainter, is_chosen: bool) {
        let painter = &overlay.painter;
        let stroke = Stroke::new(if is_chosen { 3.0 } else { 1.8 }, self.colour);
        let radius = if is_chosen { 9.0 } else { 6.0 };
        for figure in self.figures.iter().flatten().filter(|figure| figure.half_width > 0.0) {
            paint_square(overlay, figure, stroke);
        }
        let ends = self.figures.each_ref().map(|figure| overlay.project(figure.as_ref()?.at.pos));
        if let [Some(from), Some(to)] = ends
            && from.distance(to) > radius
        {
            painter.line_segment([from, to], Stroke::new(stroke.width + 2.0, Color32::from_black_alpha(90)));
            painter.line_segment([from, to], stroke);
            painter.circle(from, radius * 0.6, Color32::from_black_alpha(140), stroke);
        }
        let [has_first, has_second] = self.figures.each_ref().map(Option::is_some);
        let badge_at = if has_second { ends[1] } else { ends[0] };
        if let Some(at) = badge_at {
            badge(painter, at, radius, self.colour, has_first, has_second);
        }
        if is_chosen && ends[0] != ends[1] {
            let places = [(Align2::CENTER_TOP, 14.0), (Align2::CENTER_BOTTOM, -14.0)];
            for ((end, text), (anchor, offset)) in ends.into_iter().zip(self.labels).zip(places) {
                if let Some(at) = end {
                    overlay.label(at + egui::vec2(0.0, offset), anchor, text.to_owned(), &mut Vec::new());
                }
            }
        }
    }
}

/// Outlines the level square that a figure covers.
fn paint_square(overlay: &OverlayPainter, figure: &Figure, stroke: Stroke) {
    let corner = |(x, z): (f64, f64)| figure.at.pos + DVec3::new(x, 0.0, z) * figure.half_width;
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)].map(corner);
    let points =
        corners.windows(2).flat_map(|ends| (0..=8).map(move |step| ends[0].lerp(ends[1], f64::from(step) / 8.0)));
    overlay.line(&points.collect::<Vec<_>>(), stroke);
}

/// A plus for what only the second has, a minus for what only the first has, and otherwise a dot.
fn badge(painter: &Painter, at: Pos2, radius: f32, colour: Color32, has_first: bool, has_second: bool) {
    painter.circle(at, radius, colour, Stroke::new(1.0, Color32::from_black_alpha(170)));
    let arm = |direction: egui::Vec2| {
        let half = direction * radius * 0.6;
        painter.line_segment([at - half, at + half], Stroke::new(1.8, Color32::BLACK));
    };
    if has_first != has_second {
        arm(egui::Vec2::X);
    }
    if !has_first {
        arm(egui::Vec2::Y);
    }
}
