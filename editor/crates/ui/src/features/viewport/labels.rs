//! Labels over what cannot be read, and so is drawn as a stand-in.

use editor_session::document::Document;
use eframe::egui::{self, Align2, Pos2, Rect};
use glam::DVec3;

use crate::overlay_painter::OverlayPainter;

/// More labels than this would hide the map.
const MOST_LABELS: usize = 60;
/// Only this many of the nearest zones are searched for missing models to label.
const MOST_ZONES_LABELLED: usize = 9;

pub fn paint(overlay: &OverlayPainter, document: &Document) {
    if document.level().map.zones().is_empty() {
        overlay.label(
            overlay.rect.center(),
            Align2::CENTER_CENTER,
            "This file has no zones".to_owned(),
            &mut Vec::new(),
        );
    }
    let mut taken = Vec::new();
    label_unknown_grounds(overlay, document, &mut taken);
    label_missing_models(overlay, document, &mut taken);
}

/// Where a point of the world is in the window, if it is in the picture.
fn in_view(overlay: &OverlayPainter, point: DVec3) -> Option<Pos2> {
    let camera = &overlay.projection.camera;
    overlay.project(point).filter(|at| overlay.rect.contains(*at) && point.distance(camera.eye) < camera.far)
}

/// Says over each ground what it is drawn without. The Problems panel has the cause.
fn label_unknown_grounds(overlay: &OverlayPainter, document: &Document, taken: &mut Vec<Rect>) {
    let labels = document.scene().zones().iter().filter_map(|zone| {
        let drawn = zone.ground_batch.as_ref()?.ground.as_ref()?;
        let unknown = drawn.ground.unknown.as_deref().or(drawn.unknown_paint.as_ref())?;
        Some((in_view(overlay, zone.bounds().centre())?, format!("{} cannot be read", unknown.subject)))
    });
    for (at, text) in labels.take(MOST_LABELS) {
        overlay.label(at, Align2::CENTER_TOP, text, taken);
    }
}

/// Names the type over each of the nearest boxes that stand in for a model.
fn label_missing_models(overlay: &OverlayPainter, document: &Document, taken: &mut Vec<Rect>) {
    let distance = |point| overlay.projection.camera.eye.distance(point);
    let mut zones: Vec<_> = document.scene().zones().iter().filter(|zone| zone.lacks_models()).collect();
    zones.sort_by(|left, right| distance(left.zone.centre()).total_cmp(&distance(right.zone.centre())));
    let missing = zones.iter().take(MOST_ZONES_LABELLED).flat_map(|zone| zone.missing_objects());
    let mut seen: Vec<_> = missing.filter_map(|(id, top)| Some((distance(top), id, in_view(overlay, top)?))).collect();
    seen.sort_by(|(left, ..), (right, ..)| left.total_cmp(right));
    for (_, id, at) in seen.into_iter().take(MOST_LABELS) {
        if let Some(object) = document.shown().map.object(id) {
            let text = format!("{} (no model)", object.type_name());
            overlay.label(at - egui::vec2(0.0, 6.0), Align2::CENTER_BOTTOM, text, taken);
        }
    }
}
