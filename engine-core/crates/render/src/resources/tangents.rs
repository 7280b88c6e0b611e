//! Makes MikkTSpace tangents for the parts that have a normal map, where the model's file gives none.

use std::borrow::Cow;

use bevy_mikktspace::TangentSpace;
use engine_assets::Model;
use engine_assets::model::{Tangent, Vertex};
use engine_assets::rig::Binding;
use foldhash::HashMap;
use glam::Vec3;

/// A model's vertices as they are uploaded. A vertex whose triangles need different tangents gets copies at the end, so
/// the model's own indices stay valid.
pub struct Geometry<'a> {
    pub vertices: Cow<'a, [Vertex]>,
    pub indices: Cow<'a, [u32]>,
    pub bindings: Cow<'a, [Binding]>,
}

impl<'a> Geometry<'a> {
    pub fn with_tangents(model: &'a Model) -> Self {
        let mut geometry = Self {
            vertices: Cow::Borrowed(&model.vertices),
            indices: Cow::Borrowed(&model.indices),
            bindings: Cow::Borrowed(&model.rig.bindings),
        };
        for part in model.parts.iter().filter(|part| part.material.normal_texture.image.is_some()) {
            let first = part.indices.start as usize;
            let corners = &model.indices[first..part.indices.end as usize];
            let lacks_tangent = |index: u32| model.vertices[index as usize].tangent == Tangent::default();
            if !corners.iter().copied().any(lacks_tangent) {
                continue;
            }
            let uses_second_uv = part.material.normal_texture.uses_second_uv;
            let mut mesh =
                Corners { model, corners, uses_second_uv, tangents: vec![Tangent::default(); corners.len()] };
            if let Err(error) = bevy_mikktspace::generate_tangents(&mut mesh) {
                log::error!("a normal map is drawn without tangents: {error}");
            }
            let mut copies = HashMap::default();
            for (corner, (&index, tangent)) in corners.iter().zip(mesh.tangents).enumerate() {
                if lacks_tangent(index) {
                    let own = *copies.entry((index, tangent)).or_insert_with(|| geometry.vertex_with(index, tangent));
                    geometry.indices.to_mut()[first + corner] = own;
                }
            }
        }
        geometry
    }

    /// Gives a vertex a tangent if it has none yet, or else adds a copy that has it. Gives the index of whichever it
    /// is.
    fn vertex_with(&mut self, index: u32, tangent: Tangent) -> u32 {
        let vertices = self.vertices.to_mut();
        let vertex = &mut vertices[index as usize];
        if vertex.tangent == Tangent::default() {
            vertex.tangent = tangent;
            return index;
        }
        let copy = Vertex { tangent, ..*vertex };
        vertices.push(copy);
        if let Some(&binding) = self.bindings.get(index as usize) {
            self.bindings.to_mut().push(binding);
        }
        vertices.len() as u32 - 1
    }
}

/// The triangles of one part, and the tangent that each of their corners gets.
struct Corners<'a> {
    model: &'a Model,
    corners: &'a [u32],
    uses_second_uv: bool,
    tangents: Vec<Tangent>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.model.vertices[self.corners[face * 3 + corner] as usize]
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.corners.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).normal.into()
    }

    /// MikkTSpace counts V upwards, which is the way that a map's green points.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let vertex = self.vertex(face, corner);
        let uv = if self.uses_second_uv { vertex.second_uv } else { vertex.uv };
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let Some([x, y, z, sign]) = space.map(|space| space.tangent_encoded()) else { return };
        self.tangents[face * 3 + corner] = Tangent::new(Vec3::new(x, y, z), sign);
    }
}
