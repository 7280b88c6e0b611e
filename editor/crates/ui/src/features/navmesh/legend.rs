//! The colours of the navmesh, and the key to them in the viewport's corner.

use editor_edit::wording::counted;
use eframe::egui::text::LayoutJob;
use eframe::egui::{self, Align2, Color32, FontId, TextFormat};
use engine_runtime::PolyKind;

use crate::overlay_painter::OverlayPainter;

pub const JUMP: Color32 = Color32::from_rgb(255, 255, 255);
pub const DROP: Color32 = Color32::from_rgb(235, 130, 255);

pub fn colour_of(kind: PolyKind) -> Color32 {
    match kind {
        PolyKind::Open => Color32::from_rgb(40, 215, 235),
        PolyKind::Water => Color32::from_rgb(95, 125, 255),
        PolyKind::Gated => Color32::from_rgb(255, 190, 40),
        PolyKind::Deadly => Color32::from_rgb(255, 70, 70),
    }
}

pub fn paint(painter: &OverlayPainter, polygons: usize) {
    let mut job = LayoutJob::default();
    let format = |colour| TextFormat::simple(FontId::proportional(12.0), colour);
    job.append(&format!("Navmesh of {}", counted(polygons, "polygon")), 0.0, format(Color32::LIGHT_GRAY));
    for (name, colour) in [
        ("Walked", colour_of(PolyKind::Open)),
        ("Swum", colour_of(PolyKind::Water)),
        ("Door or lift", colour_of(PolyKind::Gated)),
        ("Deadly", colour_of(PolyKind::Deadly)),
        ("Jump", JUMP),
        ("Drop", DROP),
    ] {
        job.append(name, 10.0, format(colour));
    }
    job.wrap.max_width = (painter.rect.width() - 28.0).max(60.0);
    let galley = painter.painter.layout_job(job);
    let rect = Align2::RIGHT_BOTTOM.align_size_within_rect(galley.size(), painter.rect.shrink(14.0));
    painter.painter.rect_filled(rect.expand2(egui::vec2(6.0, 4.0)), 3.0, Color32::from_black_alpha(190));
    painter.painter.galley(rect.min, galley, Color32::WHITE);
}
