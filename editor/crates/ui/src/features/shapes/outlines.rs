//! Draws the lines of the selected shapes whatever the tool, and where a lake would spill.

use editor_session::document::Document;
use editor_session::tools::shape::Outlines;
use eframe::egui::{self, Align2, Color32, Stroke};
use glam::{DVec3, Vec3Swizzles};

use crate::dock::Layout;
use crate::overlay_painter::OverlayPainter;
use crate::theme;
use crate::workbench::{Feature, Overlay};

#[derive(Default)]
pub struct SelectedOutlines(Outlines);

struct Lines {
    lines: Vec<Vec<DVec3>>,
    spills: Vec<DVec3>,
}

impl Feature for SelectedOutlines {
    fn overlay(&mut self, document: &Document, _: &Layout) -> Option<Box<dyn Overlay>> {
        self.0.update(document, None);
        let all = self.0.all();
        let lines = all.iter().map(|outline| outline.line.clone()).collect();
        let spills =
            all.iter().filter_map(|outline| outline.spill).map(|spill| spill.at.extend(spill.height).xzy()).collect();
        if all.is_empty() { None } else { Some(Box::new(Lines { lines, spills })) }
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}

impl Overlay for Lines {
    fn paint(&self, overlay: &OverlayPainter) {
        for line in &self.lines {
            overlay.line(line, Stroke::new(2.0, theme::ACCENT));
        }
        for spill in &self.spills {
            let Some(at) = overlay.project(*spill) else { continue };
            overlay.painter.circle(at, 4.5, theme::MOVED, Stroke::new(1.5, Color32::BLACK));
            let text = format!("Spills here above {:.2}", spill.y);
            overlay.label(at - egui::vec2(0.0, 10.0), Align2::CENTER_BOTTOM, text, &mut Vec::new());
        }
    }
}
