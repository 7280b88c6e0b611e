//! The triangles of a terrain that has no model.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};

use super::{Ground, look};
use crate::assets::Model;
use crate::assets::model::{Part, Vertex};
use crate::assets::rig::Rig;

/// A larger LimTex is drawn coarser than it is walked.
const MOST_CELLS: u32 = 1024;
/// Enough vertices to carry the patches of colour over flat ground.
const CELLS_WHEN_FLAT: u32 = 32;

impl Ground {
    /// The LimTex as a model. Its colours depend on `centre`, the zone's place, so that they run on across borders.
    pub fn mesh(&self, centre: DVec3) -> Model {
        let cells =
            self.lim_tex.as_ref().map_or(UVec2::splat(CELLS_WHEN_FLAT), |it| it.cells().min(UVec2::splat(MOST_CELLS)));
        let step = self.footprint.size() / cells.as_dvec2();
        let first_tile = ((centre.xz() + self.footprint.min) / look::DETAIL_SPAN).floor();
        let grid =
            |rows: u32, columns: u32| (0..rows).flat_map(move |row| (0..columns).map(move |it| UVec2::new(it, row)));
        let vertices = grid(cells.y + 1, cells.x + 1).map(|corner| {
            let at = self.footprint.min + corner.as_dvec2() * step;
            let (height, normal) = (self.image_height(at), self.normal(at, step));
            let in_world = centre.xz() + at;
            Vertex {
                position: at.extend(height).xzy().as_vec3(),
                normal: normal.as_vec3(),
                uv: (in_world / look::DETAIL_SPAN - first_tile).as_vec2(),
                colour: look::colour(in_world, height, normal.y),
            }
        });
        let indices: Vec<u32> = (grid(cells.y, cells.x).map(|cell| cell.y * (cells.x + 1) + cell.x))
            .flat_map(|low| [0, cells.x + 1, cells.x + 2, 0, cells.x + 2, 1].map(|offset| low + offset))
            .collect();
        let parts = vec![Part { indices: 0..indices.len() as u32, material: look::material() }];
        Model::new(vertices.collect(), indices, parts, Rig::default())
    }

    fn normal(&self, at: DVec2, step: DVec2) -> DVec3 {
        let slope = |axis: DVec2| {
            let height = |steps: f64| self.image_height(at + axis * step * steps);
            let is_inside = |steps: f64| self.footprint.contains(at + axis * step * steps * 0.5);
            // At an edge, a curve through three points guesses what the neighbour's slope there will be.
            let rise = match (is_inside(-1.0), is_inside(1.0)) {
                (false, _) => 4.0 * height(1.0) - 3.0 * height(0.0) - height(2.0),
                (_, false) => height(-2.0) + 3.0 * height(0.0) - 4.0 * height(-1.0),
                _ => height(1.0) - height(-1.0),
            };
            rise / (2.0 * step.dot(axis))
        };
        DVec3::new(-slope(DVec2::X), 1.0, -slope(DVec2::Y)).normalize_or(DVec3::Y)
    }
}
