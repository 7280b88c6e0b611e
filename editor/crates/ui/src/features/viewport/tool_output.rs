//! Paints what the active tool shows over the picture: guides, lines on the ground, handles and read-outs.

use editor_session::tools::{AxisGuide, HandleKind, ShapeHandle, ToolOutput};
use eframe::egui::{self, Align2, Color32, Pos2, Rect, Stroke};
use glam::{DVec2, DVec3};
use transform_gizmo::GizmoDrawData;

use crate::overlay_painter::OverlayPainter;
use crate::theme;

pub fn paint(overlay: &OverlayPainter, output: &ToolOutput, cursor: Option<DVec2>) {
    if let Some(guide) = output.axis_guide {
        paint_axis_guide(overlay, guide);
    }
    for line in &output.ground_lines {
        let stroke = if line.is_faint {
            Stroke::new(1.0, Color32::from_white_alpha(190))
        } else {
            Stroke::new(1.8, Color32::WHITE)
        };
        overlay.line(&line.points, stroke);
    }
    for line in &output.snap_lines {
        overlay.line(line, Stroke::new(2.0, theme::SNAP));
    }
    for line in &output.lamp_lines {
        overlay.line(line, Stroke::new(1.0, theme::ACCENT));
    }
    for handle in output.shape_handles.iter().rev() {
        paint_shape_handle(overlay, handle);
    }
    if let Some(ends) = output.ruler {
        paint_ruler(overlay, ends);
    }
    if let Some([from, to]) = output.marquee {
        let rect = Rect::from_two_pos(overlay.in_window(from), overlay.in_window(to));
        let fill = theme::ACCENT.gamma_multiply(0.12);
        overlay.painter.rect(rect, 0.0, fill, Stroke::new(1.0, theme::ACCENT), egui::StrokeKind::Middle);
    }
    if let Some(handles) = &output.handles {
        overlay.painter.add(mesh(handles, overlay.rect.min));
    }
    for &(point, is_active) in &output.size_handles {
        if let Some(at) = overlay.project(point) {
            let fill = if is_active { Color32::WHITE } else { theme::ACCENT };
            overlay.painter.circle(at, 5.5, fill, Stroke::new(1.5, Color32::BLACK));
        }
    }
    for at in output.snap_points.iter().filter_map(|point| overlay.project(*point)) {
        overlay.painter.circle(at, 4.5, theme::SNAP, Stroke::new(1.5, Color32::BLACK));
    }
    if let (Some(text), Some(cursor)) = (&output.read_out, cursor) {
        overlay.label(overlay.in_window(cursor + 20.0), Align2::LEFT_TOP, text.clone(), &mut Vec::new());
    }
}

fn paint_shape_handle(overlay: &OverlayPainter, handle: &ShapeHandle) {
    let Some(at) = overlay.project(handle.at) else { return };
    let (colour, radius) = match handle.kind {
        HandleKind::Point { .. } => (theme::ACCENT, 5.5),
        HandleKind::Insert => (Color32::from_gray(70), 3.5),
        HandleKind::Width => (theme::SNAP, 4.5),
        HandleKind::Height => (theme::AXES[1], 4.5),
    };
    let fill = if handle.is_active { Color32::WHITE } else { colour };
    let edge = Stroke::new(1.5, if handle.kind == HandleKind::Insert { theme::ACCENT } else { Color32::BLACK });
    if matches!(handle.kind, HandleKind::Width | HandleKind::Height) {
        overlay.line(&[handle.anchor, handle.at], Stroke::new(1.0, colour));
    }
    if handle.kind == (HandleKind::Point { is_sharp: true }) {
        overlay.painter.rect(
            Rect::from_center_size(at, egui::Vec2::splat(2.0 * radius)),
            0.0,
            fill,
            edge,
            egui::StrokeKind::Middle,
        );
    } else {
        overlay.painter.circle(at, radius, fill, edge);
    }
}

fn paint_ruler(overlay: &OverlayPainter, [from, to]: [DVec3; 2]) {
    overlay.line(&[from, to.with_y(from.y), to], Stroke::new(1.0, Color32::from_white_alpha(150)));
    overlay.line(&[from, to], Stroke::new(2.0, theme::ACCENT));
    for end in [from, to].into_iter().filter_map(|end| overlay.project(end)) {
        overlay.painter.circle_filled(end, 3.5, theme::ACCENT);
    }
    if let Some(middle) = overlay.project(from.midpoint(to)) {
        let span = to - from;
        let text = format!("{:.2}   (across {:.2}, up {:.2})", span.length(), span.with_y(0.0).length(), span.y);
        overlay.label(middle - egui::vec2(0.0, 8.0), Align2::CENTER_BOTTOM, text, &mut Vec::new());
    }
}

/// Paints the line from one side of the picture to the other.
fn paint_axis_guide(overlay: &OverlayPainter, guide: AxisGuide) {
    let projection = &overlay.projection;
    let step = guide.direction * (guide.through.distance(projection.camera.eye) * 0.01);
    if let (Some(at), Some(beside)) = (projection.project(guide.through), projection.project(guide.through + step)) {
        let span = (beside - at).normalize_or_zero() * projection.size.length();
        let ends = [overlay.in_window(at - span), overlay.in_window(at + span)];
        overlay.painter.line_segment(ends, Stroke::new(1.5, theme::AXES[guide.axis]));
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
