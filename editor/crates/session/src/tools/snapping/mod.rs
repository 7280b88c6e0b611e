//! Snapping to what is in the map: to its surfaces and vertices, and piece to piece. The grid is in `options`.

mod piece_box;
mod pieces;
mod surfaces;

use engine_map::ObjectId;
use glam::DVec3;

use super::output::ToolOutput;

pub use piece_box::{Form, PieceBox};
pub use pieces::{free_places, snap_to_piece, stands_in_for};
pub use surfaces::{nearest_vertex, normal_at, point_or_vertex};

/// Rounds to five decimals, which drops the noise of a model's single precision and leaves no gap between pieces.
pub fn exact(point: DVec3) -> DVec3 {
    (point * 1e5).round() / 1e5 + 0.0
}

/// What something has snapped to, for showing before the click.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guide {
    pub object: Option<ObjectId>,
    pub point: Option<DVec3>,
    pub outline: Vec<DVec3>,
}

impl Guide {
    pub fn at(point: DVec3) -> Self {
        Self { point: Some(point), ..Self::default() }
    }

    pub fn show(&self, output: &mut ToolOutput) {
        output.hovered.extend(self.object);
        output.snap_points.extend(self.point);
        if !self.outline.is_empty() {
            output.snap_lines.push(self.outline.clone());
        }
    }
}
