//! Sculpted ground as a mesh, with its holes cut out.

use std::collections::HashMap;

use engine_assets::Model;
use engine_assets::model::{Material, Part, Vertex};
use engine_assets::prelude::*;
use engine_assets::raster::grid;
use engine_level::terrain::{Ground, relief};
use glam::{DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};

/// The width of a triangle that only marks the bounds.
const MARKER_WIDTH: f32 = 0.01;

pub struct GroundMesh<'a> {
    ground: &'a Ground,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    /// The vertices that lie on the ground's bounds: two opposite corners, the highest and the lowest.
    extremes: Vec<u32>,
    /// The vertex on a hole's rim for each edge that leads from solid ground into it.
    rim: HashMap<[u32; 2], u32>,
}

/// How many cells a mesh needs to show all of a ground's heights and holes.
pub fn cells_of(ground: &Ground) -> UVec2 {
    let of_holes = ground.holes.as_ref().map_or(UVec2::ONE, |image| image.cells());
    ground.cells().unwrap_or(UVec2::splat(8)).max(of_holes)
}

impl<'a> GroundMesh<'a> {
    /// A mesh with at most `most_cells` a side.
    pub fn new(ground: &'a Ground, most_cells: u32) -> Self {
        let cells = cells_of(ground).min(UVec2::splat(most_cells));
        let place = |corner: UVec2| corner.as_dvec2() / cells.as_dvec2();
        let vertices: Vec<_> = grid(cells + 1).map(|corner| vertex_at(ground, place(corner))).collect();
        let is_hole: Vec<_> = grid(cells + 1).map(|corner| ground.is_hole(point_at(ground, place(corner)))).collect();
        let extremes = vec![0, vertices.len() as u32 - 1];
        let mut mesh = Self { ground, vertices, indices: Vec::new(), extremes, rim: HashMap::new() };
        mesh.reach_extreme_heights();
        for corners in relief::triangles(cells, 0) {
            mesh.add_solid_part(corners.map(|at| at.y * (cells.x + 1) + at.x), &is_hole);
        }
        mesh
    }

    /// With fewer cells than the LimTex, the mesh may have stepped over the very highest and lowest.
    fn reach_extreme_heights(&mut self) {
        for (sign, height) in [(1.0, self.ground.bounds.max.y), (-1.0, self.ground.bounds.min.y)] {
            let rise = |index: &usize| self.vertices[*index].position.y * sign;
            if let Some(index) = (0..self.vertices.len()).max_by(|left, right| rise(left).total_cmp(&rise(right))) {
                self.vertices[index].position.y = height as f32;
                self.extremes.push(index as u32);
            }
        }
    }

    /// Adds what is left of a triangle outside the holes: all of it, nothing, a triangle or a quadrilateral.
    fn add_solid_part(&mut self, corners: [u32; 3], is_hole: &[bool]) {
        let is_solid = |corner: u32| !is_hole[corner as usize];
        if corners.into_iter().all(is_solid) {
            return self.indices.extend(corners);
        }
        let mut outline = Vec::new();
        for (index, from) in corners.into_iter().enumerate() {
            let to = corners[(index + 1) % 3];
            match (is_solid(from), is_solid(to)) {
                (true, true) => outline.push(from),
                (true, false) => outline.extend([from, self.rim_between(from, to)]),
                (false, true) => outline.push(self.rim_between(to, from)),
                (false, false) => {}
            }
        }
        for last in 2..outline.len() {
            self.indices.extend([outline[0], outline[last - 1], outline[last]]);
        }
    }

    fn rim_between(&mut self, solid: u32, open: u32) -> u32 {
        const HALVINGS: usize = 10;
        *self.rim.entry([solid, open]).or_insert_with(|| {
            let place_of = |index: u32| self.ground.place_on_image(self.vertices[index as usize].position.xz().into());
            let mut outside = place_of(solid);
            let mut inside = place_of(open);
            for _ in 0..HALVINGS {
                let middle = outside.midpoint(inside);
                if self.ground.is_hole(point_at(self.ground, middle)) { inside = middle } else { outside = middle }
            }
            self.vertices.push(vertex_at(self.ground, outside.midpoint(inside)));
            self.vertices.len() as u32 - 1
        })
    }

    /// Makes its bounds exactly the zone's footprint and heights, since in 2008 they stand for `Size` and `HeightRange`.
    /// A tiny triangle marks each extreme that a hole has taken.
    pub fn with_exact_bounds(mut self) -> Self {
        for extreme in std::mem::take(&mut self.extremes) {
            if self.indices.contains(&extreme) {
                continue;
            }
            let vertex = self.vertices[extreme as usize];
            let inwards = (self.ground.footprint.centre().as_vec2() - vertex.position.xz()).signum() * MARKER_WIDTH;
            let next = self.vertices.len() as u32;
            for offset in [Vec3::Z * inwards.y, Vec3::X * inwards.x] {
                self.vertices.push(Vertex { position: vertex.position + offset, ..vertex });
            }
            self.indices.extend([extreme, next, next + 1]);
        }
        self
    }

    pub fn into_model(self) -> Model {
        let parts = vec![Part { indices: 0..self.indices.len() as u32, material: Material::default() }];
        Model::new(self.vertices, self.indices, parts, Default::default())
    }
}

/// The point at a place from (0, 0) to (1, 1).
fn point_at(ground: &Ground, place: DVec2) -> DVec2 {
    ground.footprint.min + ground.footprint.size() * place
}

fn vertex_at(ground: &Ground, place: DVec2) -> Vertex {
    let point = point_at(ground, place);
    Vertex::new(
        point.extend(ground.height(point).unwrap_or(0.0)).xzy().as_vec3(),
        ground.up(point).unwrap_or(DVec3::Y).as_vec3(),
        place.with_y(1.0 - place.y).as_vec2(),
    )
}
