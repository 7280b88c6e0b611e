//! The box of a piece of a kit, and the lines of it that meet other pieces.

use engine_assets::Model;
use engine_assets::prelude::*;
use engine_base::space::Bounds;
use glam::{DQuat, DVec3, Vec3Swizzles};

/// A side that is no more than this share of the piece's longest is its thickness.
const THIN: f64 = 0.45;
/// A piece that is no higher than this share of its shorter side is a slab.
const FLAT: f64 = 0.3;

/// What a piece is for, as far as its proportions tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// A floor or a ceiling.
    Slab,
    /// A wall or a pillar.
    Upright,
    Block,
}

/// A piece's bounds, counted from its origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PieceBox(pub Bounds);

impl PieceBox {
    /// The box of a model at a scale. `None` unless it is made to be joined to others, which a flat side shows.
    pub fn of(model: &Model, scale: DVec3) -> Option<Self> {
        let Bounds { min, max } = model.bounds();
        let sides = [(0, min.x), (0, max.x), (2, min.z), (2, max.z)];
        let flat_sides = sides.into_iter().filter(|(axis, at)| fills_side(model, *axis, *at)).count();
        (flat_sides >= 2).then(|| Self(Bounds::around([min * scale, max * scale])))
    }

    pub fn size(&self) -> DVec3 {
        self.0.max - self.0.min
    }

    pub fn form(&self) -> Form {
        if self.size().y <= FLAT * self.size().xz().min_element() {
            Form::Slab
        } else if self.is_thin(0) || self.is_thin(2) {
            Form::Upright
        } else {
            Form::Block
        }
    }

    /// Whether a level axis is that of its thickness.
    pub fn is_thin(&self, axis: usize) -> bool {
        self.size()[axis] <= THIN * self.size().max_element()
    }

    /// The same box, turned about Y by a multiple of a right angle.
    pub fn turned(&self, yaw: f64) -> Self {
        Self(Bounds::around(self.0.corners().map(|corner| DQuat::from_rotation_y(yaw) * corner)))
    }

    /// Where along a level axis it can meet a piece of some form. Walls meet walls and floors along their centre lines,
    /// as kits are made to, and anything else with their faces.
    pub fn meeting_lines(&self, axis: usize, other: Form) -> Vec<f64> {
        let [min, max] = [self.0.min[axis], self.0.max[axis]];
        let margin = 0.1 * (max - min);
        let has_origin_inside = min + margin < 0.0 && 0.0 < max - margin;
        if self.form() == Form::Upright && self.is_thin(axis) && other != Form::Block {
            vec![if has_origin_inside { 0.0 } else { min.midpoint(max) }]
        } else if has_origin_inside && min.midpoint(max).abs() > margin {
            // A corner has its origin where its two walls cross.
            vec![min, max, 0.0]
        } else {
            vec![min, max]
        }
    }

    /// Whether another piece takes up about the same room, as a wall and a doorway do.
    pub fn is_like(&self, other: &Self) -> bool {
        let agrees = |axis: usize| {
            let tolerance = 0.1 * self.size().max_element();
            (self.is_thin(axis) && other.is_thin(axis))
                || ((self.0.min[axis] - other.0.min[axis]).abs() <= tolerance
                    && (self.0.max[axis] - other.0.max[axis]).abs() <= tolerance)
        };
        self.form() == other.form() && (0..3).all(agrees)
    }
}

/// Whether a model's vertices on one side of its box cover much of that side.
fn fills_side(model: &Model, axis: usize, at: f64) -> bool {
    let bounds = model.bounds();
    let size = bounds.max - bounds.min;
    let mut slice = bounds;
    slice.min[axis] = at - 0.005 * size[axis];
    slice.max[axis] = at + 0.005 * size[axis];
    let vertices = model.surface().triangles_in(slice).into_iter().flatten().map(|vertex| vertex.as_dvec3());
    let covered = Bounds::around(vertices.filter(|vertex| (slice.min[axis]..=slice.max[axis]).contains(&vertex[axis])));
    let mut others = [1, 2 - axis];
    others.sort_by(|left, right| size[*right].total_cmp(&size[*left]));
    let covers = |other: usize, share: f64| covered.max[other] - covered.min[other] >= share * size[other];
    !covered.is_empty() && covers(others[0], 0.7) && covers(others[1], 0.25)
}
