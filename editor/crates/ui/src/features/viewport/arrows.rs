//! Paints wires as arches and references as dashed lines, each with an arrowhead. The selection's stand out, with labels.

use editor_session::tools::arrows::{self, Arrow};
use editor_session::tools::wireframe::shares;
use editor_session::tools::{ToolContext, ToolOutput, icons};
use eframe::egui::{Align2, Color32, Pos2, Rect, Shape, Stroke};
use egui_material_icons::icons::ICON_ARROW_RIGHT_ALT;
use glam::DVec3;

use crate::overlay_painter::OverlayPainter;

const WIRE: Color32 = Color32::from_rgb(90, 225, 255);
const REFERENCE: Color32 = Color32::from_rgb(235, 190, 255);
const PIECES: u32 = 24;
/// How high a wire arches, as a share of its length, and at most.
const ARCH: f64 = 0.15;
const HIGHEST_ARCH: f64 = 8.0;
/// Each further wire between the same two objects arches this much higher than the last.
const STACKING: f64 = 0.7;

pub fn paint(overlay: &OverlayPainter, tool: &ToolOutput, context: &ToolContext<'_>, taken: &mut Vec<Rect>) {
    let mut arrows = arrows::to_show(context);
    arrows.retain(|arrow| arrow.is_selected || !arrow.ends.iter().all(|end| context.is_behind_ground(*end)));
    let mut labelled = Vec::new();
    for (index, arrow) in arrows.iter().enumerate().rev() {
        let [from, to] = arrow.ends;
        let joins_the_same =
            |other: &&Arrow| other.link.wire.is_some() && [[from, to], [to, from]].contains(&other.ends);
        let (colour, path) = match arrow.link.wire {
            Some(_) => (WIRE, arch(arrow.ends, arrows[..index].iter().filter(joins_the_same).count())),
            None => (REFERENCE, shares(PIECES).map(|share| from.lerp(to, share)).collect()),
        };
        let stroke =
            if arrow.is_selected { Stroke::new(2.6, colour) } else { Stroke::new(1.0, colour.gamma_multiply(0.9)) };
        let shown = paint_arrow(overlay, &path, stroke, arrow.link.wire.is_none());
        labelled.extend(arrow.is_selected.then_some((arrow, shown)));
    }
    for (arrow, path) in labelled.into_iter().rev() {
        label(overlay, arrow, &path, taken);
    }
    if let Some(ends) = tool.loose_wire {
        paint_arrow(overlay, &arch(ends, 0), Stroke::new(2.2, Color32::WHITE), false);
    }
}

/// The path of a wire that has so many others below it. It leans to one side, so that it is an arch from above too.
fn arch([from, to]: [DVec3; 2], below: usize) -> Vec<DVec3> {
    let height = (from.distance(to) * ARCH).clamp(0.4, HIGHEST_ARCH) * (1.0 + STACKING * below as f64);
    let bulge = (DVec3::Y + (to - from).cross(DVec3::Y).normalize_or(DVec3::X) * 0.4) * height;
    shares(PIECES).map(|share| from.lerp(to, share) + bulge * 4.0 * share * (1.0 - share)).collect()
}

/// Gives the points of its path that are in the picture.
fn paint_arrow(overlay: &OverlayPainter, path: &[DVec3], stroke: Stroke, is_dashed: bool) -> Vec<Pos2> {
    let projected: Vec<_> = path.iter().map(|point| overlay.project(*point)).collect();
    if is_dashed {
        // A line that passes beside the camera is miles long on the screen, and has as many dashes.
        let around = overlay.rect.expand(overlay.rect.width());
        for run in projected.split(|at| at.is_none_or(|at| !around.contains(at))) {
            let run: Vec<_> = run.iter().flatten().copied().collect();
            let edge = Stroke::new(stroke.width + 1.5, Color32::from_black_alpha(70));
            for stroke in [edge, stroke] {
                overlay.painter.extend(Shape::dashed_line(&run, stroke, 7.0, 5.0));
            }
        }
    } else {
        overlay.line(path, stroke);
    }
    paint_head(overlay, &projected, stroke);
    projected.into_iter().flatten().filter(|at| overlay.rect.contains(*at)).collect()
}

/// The head stops short of the end, where the target's icon may be.
fn paint_head(overlay: &OverlayPainter, path: &[Option<Pos2>], stroke: Stroke) {
    let Some(&Some(end)) = path.last() else { return };
    let clearance = icons::RADIUS as f32;
    let length = 6.0 + 3.0 * stroke.width;
    let Some(before) = path.iter().rev().flatten().find(|at| at.distance(end) > clearance + length) else { return };
    let along = (end - *before).normalized();
    let tip = end - along * clearance;
    let [left, right] = [0.4, -0.4].map(|side| tip + (along.rot90() * side - along) * length);
    let edge = Stroke::new(1.0, Color32::from_black_alpha(90));
    overlay.painter.add(Shape::convex_polygon(vec![tip, left, right], stroke.color, edge));
}

/// Labels an arrow at its middle, or as near to that as there is room.
fn label(overlay: &OverlayPainter, arrow: &Arrow, path: &[Pos2], taken: &mut Vec<Rect>) {
    let text = match &arrow.link.wire {
        Some(wire) => format!("{} {} {}{}", wire.event, ICON_ARROW_RIGHT_ALT.codepoint, wire.action, wire.options),
        None => arrow.link.property.clone(),
    };
    let before = taken.len();
    for at in [3, 2, 4].into_iter().filter_map(|sixths| path.get(path.len() * sixths / 6)) {
        for anchor in [Align2::CENTER_CENTER, Align2::CENTER_TOP, Align2::CENTER_BOTTOM] {
            overlay.label(*at + anchor.to_sign() * -6.0, anchor, text.clone(), taken);
            if taken.len() > before {
                return;
            }
        }
    }
}
