//! What is painted over the 3D picture: handles, read-outs and the labels of what cannot be read.

use editor_session::document::Document;
use editor_session::tools::{Feedback, Lens};
use eframe::egui::{self, Align2, Color32, Painter, Pos2, Rect};
use engine_base::space::facing;
use glam::{DVec2, DVec3};
use transform_gizmo::GizmoDrawData;

use crate::panels::Trail;
use crate::theme;

/// More labels than this would hide the map.
const MOST_LABELS: usize = 60;
/// Only this many of the nearest zones are searched for boxes to label.
const MOST_ZONES_LABELLED: usize = 9;

pub fn paint(
    painter: &Painter,
    rect: Rect,
    lens: &Lens,
    document: &Document,
    feedback: &Feedback,
    cursor: Option<DVec2>,
) {
    let on_screen = |point: DVec2| rect.min + egui::vec2(point.x as f32, point.y as f32);
    if document.level().map.zones().is_empty() {
        label(painter, rect.center(), Align2::CENTER_CENTER, "This file has no zones".to_owned(), &mut Vec::new());
    }
    let mut zones: Vec<_> = document.scene().zones().iter().filter(|zone| zone.lacks_models()).collect();
    let distance = |point| lens.camera.eye.distance(point);
    zones.sort_by(|left, right| distance(left.zone.centre()).total_cmp(&distance(right.zone.centre())));
    let mut missing: Vec<_> = (zones.iter().take(MOST_ZONES_LABELLED).flat_map(|zone| zone.missing_objects()))
        .filter_map(|(id, top)| Some((distance(top), id, on_screen(lens.project(top)?))))
        .filter(|(distance, _, at)| *distance < lens.camera.far && rect.contains(*at))
        .collect();
    missing.sort_by(|left, right| left.0.total_cmp(&right.0));
    let mut taken = Vec::new();
    label_unknown_grounds(painter, rect, lens, document, &mut taken);
    for (_, id, at) in missing.into_iter().take(MOST_LABELS) {
        if let Some(object) = document.shown().map.object(id) {
            label(
                painter,
                at - egui::vec2(0.0, 6.0),
                Align2::CENTER_BOTTOM,
                format!("{} (no model)", object.type_name()),
                &mut taken,
            );
        }
    }
    if let Some((axis, through, way)) = feedback.guide {
        let reach = way * (through.distance(lens.camera.eye) * 0.01);
        if let Some((at, beside)) = lens.project(through).zip(lens.project(through + reach)) {
            let span = (beside - at).normalize_or_zero() * lens.size.length();
            painter
                .line_segment([on_screen(at - span), on_screen(at + span)], egui::Stroke::new(1.5, theme::AXES[axis]));
        }
    }
    for line in &feedback.ground_lines {
        let stroke = if line.is_main { (1.8, Color32::WHITE) } else { (1.0, Color32::from_white_alpha(190)) };
        paint_line(painter, rect, lens, &line.points, stroke.into());
    }
    if let Some([from, to]) = feedback.marquee.map(|corners| corners.map(on_screen)) {
        let (fill, stroke) = (theme::ACCENT.gamma_multiply(0.12), egui::Stroke::new(1.0, theme::ACCENT));
        painter.rect(Rect::from_two_pos(from, to), 0.0, fill, stroke, egui::StrokeKind::Middle);
    }
    if let Some(handles) = &feedback.handles {
        painter.add(mesh(handles, rect.min));
    }
    if let Some((text, cursor)) = feedback.read_out.clone().zip(cursor) {
        label(painter, on_screen(cursor + 20.0), Align2::LEFT_TOP, text, &mut Vec::new());
    }
}

/// Says over each ground what it is drawn without. The Problems panel has the cause.
fn label_unknown_grounds(painter: &Painter, rect: Rect, lens: &Lens, document: &Document, taken: &mut Vec<Rect>) {
    let labels = document.scene().zones().iter().filter_map(|zone| {
        let drawn = zone.ground_batch.as_ref()?.ground.as_ref()?;
        let unknown = drawn.ground.unknown.as_deref().or(drawn.unknown_paint.as_ref())?;
        let middle = Some(zone.bounds().centre()).filter(|it| it.distance(lens.camera.eye) < lens.camera.far)?;
        let at = lens.project(middle).map(|at| rect.min + egui::vec2(at.x as f32, at.y as f32))?;
        rect.contains(at).then(|| (at, format!("{} cannot be read", unknown.subject)))
    });
    labels.take(MOST_LABELS).for_each(|(at, text)| label(painter, at, Align2::CENTER_TOP, text, taken));
}

/// The path that the player walked, and an arrow where it ends.
pub fn paint_trail(painter: &Painter, rect: Rect, lens: &Lens, trail: &Trail) {
    let Some((feet, yaw)) = trail.end.filter(|_| trail.lines.iter().any(|line| line.len() > 1)) else { return };
    let size = feet.distance(lens.camera.eye).max(20.0) * 0.02;
    let arrow = [(0.0, 1.4), (-0.7, -0.6), (0.0, 0.0), (0.7, -0.6), (0.0, 1.4)]
        .map(|(x, z)| feet + facing(yaw, 0.0) * DVec3::new(x, 0.0, z) * size);
    for line in trail.lines.iter().map(Vec::as_slice).chain([&arrow[..]]) {
        paint_line(painter, rect, lens, line, egui::Stroke::new(2.0, Color32::from_rgb(255, 90, 200)));
    }
}

pub(super) fn paint_line(painter: &Painter, rect: Rect, lens: &Lens, points: &[DVec3], stroke: egui::Stroke) {
    let points: Vec<_> = points
        .iter()
        .map(|point| lens.project(*point).map(|at| rect.min + egui::vec2(at.x as f32, at.y as f32)))
        .collect();
    for run in points.split(Option::is_none).map(|run| run.iter().flatten().copied().collect::<Vec<_>>()) {
        // The dark edge keeps it plain on snow and sand.
        painter.line(run.clone(), egui::Stroke::new(stroke.width + 2.0, Color32::from_black_alpha(90)));
        painter.line(run, stroke);
    }
}

/// Leaves the label out if it would cover one that is `taken`.
pub(super) fn label(painter: &Painter, at: Pos2, anchor: Align2, text: String, taken: &mut Vec<Rect>) {
    let galley = painter.layout_no_wrap(text, egui::FontId::proportional(12.0), Color32::WHITE);
    let rect = anchor.anchor_size(at, galley.size());
    let plate = rect.expand2(egui::vec2(4.0, 2.0));
    if !taken.iter().any(|other| other.intersects(plate)) {
        painter.rect_filled(plate, 3.0, Color32::from_black_alpha(170));
        painter.galley(rect.min, galley, Color32::WHITE);
        taken.push(plate);
    }
}

fn mesh(handles: &GizmoDrawData, origin: Pos2) -> egui::Mesh {
    let mut mesh = egui::Mesh { indices: handles.indices.clone(), ..Default::default() };
    mesh.vertices.extend(handles.vertices.iter().zip(&handles.colors).map(|(&at, &[r, g, b, a])| {
        egui::epaint::Vertex {
            pos: origin + at.into(),
            uv: egui::epaint::WHITE_UV,
            color: egui::Rgba::from_rgba_premultiplied(r, g, b, a).into(),
        }
    }));
    mesh
}
