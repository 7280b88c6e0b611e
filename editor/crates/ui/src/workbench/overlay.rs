//! What a feature shows in the viewport.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui;
use engine_assets::Raster;
use engine_level::scene::Placed;
use engine_map::ZoneId;

use super::request::Requests;
use crate::overlay_painter::OverlayPainter;

/// For each zone, an image that is red where the player can get to.
pub type WalkableGround = HashMap<ZoneId, Arc<Raster>>;

/// Something that a feature shows in the viewport during one frame.
pub trait Overlay {
    fn paint(&self, painter: &OverlayPainter);

    /// Paints what no other overlay or icon may cover.
    fn paint_on_top(&self, _painter: &OverlayPainter) {}

    /// Makes parts of what it has painted take clicks, in place of the active tool.
    fn add_buttons(&self, _ui: &egui::Ui, _painter: &OverlayPainter, _requests: &mut Requests) {}

    /// Models that the renderer should draw, although the map does not have them.
    fn models(&self) -> &[Placed] {
        &[]
    }

    /// Models that the renderer should outline, although the map does not have them.
    fn outlines(&self) -> &[Placed] {
        &[]
    }

    /// The images that the renderer should tint the ground by.
    fn walkable_ground(&self) -> Option<&Arc<WalkableGround>> {
        None
    }
}
