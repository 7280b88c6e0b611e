//! `Mesh` and what it holds.

use std::collections::HashSet;

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::error::{Fault, XError};
use super::tokens::{Item, Tokens, is};
use super::vertex_layout::{Element, Usage};
use super::{material, polygons};
use crate::builder::{SourceMesh, finite_or_zero};
use crate::model::{Alpha, Material, colour_bytes};
use crate::rig::Influence;

/// A mesh whose materials and bones are still names.
#[derive(Default)]
pub struct Mesh<'a> {
    /// Its `materials` count in this mesh's own list.
    pub source: SourceMesh,
    pub materials: Vec<MaterialEntry<'a>>,
    /// The name of each bone's frame, with its inverse bind matrix.
    pub bones: Vec<(&'a [u8], Mat4)>,
    /// Whether its vertex colours have an alpha, which exporters leave at 0 when nobody painted it.
    has_vertex_alpha: bool,
    /// How many triangles each face became.
    face_sizes: Vec<u32>,
}

/// A material of a mesh's list: written there with its name, or referred to by name.
pub enum MaterialEntry<'a> {
    Inline(&'a [u8], Box<Material>),
    Named(&'a [u8]),
}

/// Reads the rest of a `Mesh`.
pub fn read<'a>(tokens: &mut impl Tokens<'a>) -> Result<Mesh<'a>, XError> {
    let mut mesh = Mesh::default();
    if tokens.at_number() {
        let count = tokens.count(3)?;
        mesh.source.points = tokens.list(count, Tokens::vector)?;
        (mesh.source.triangles, mesh.face_sizes) = faces(tokens)?;
        if let Some(&index) = mesh.source.triangles.as_flattened().iter().find(|&&index| index as usize >= count) {
            return Err(tokens.error(Fault::NoSuchPoint { index, count }));
        }
    }
    // The first of a kind counts. Each costs a pass over the mesh, so endless repeats could stall the reader.
    let mut seen = HashSet::new();
    let mut bone_count = 0;
    loop {
        if mesh.bones.len() < bone_count {
            tokens.expect_more("the weights of a mesh's last bones")?;
        }
        let Some(item) = tokens.child()? else { break };
        let Item::Object { template, .. } = item else { continue };
        if !is(template, "SkinWeights") && !seen.insert(template.to_ascii_lowercase()) {
            // A repeat.
        } else if is(template, "MeshMaterialList") {
            mesh.read_material_list(tokens)?;
            continue;
        } else if is(template, "SkinWeights") {
            mesh.read_skin_weights(tokens)?;
        } else if !tokens.at_number() {
            // Empty, or unknown.
        } else if is(template, "XSkinMeshHeader") {
            // The most weights of a vertex and of a face come first.
            for _ in 0..3 {
                bone_count = if tokens.at_number() { tokens.integer()? as usize } else { 0 };
            }
        } else if is(template, "MeshNormals") {
            mesh.read_normals(tokens)?;
        } else if is(template, "MeshTextureCoords") {
            let count = tokens.count(2)?;
            mesh.source.uvs = tokens.list(count, |tokens| tokens.floats().map(Vec2::from))?;
        } else if is(template, "MeshVertexColors") {
            mesh.read_colours(tokens)?;
        } else if is(template, "DeclData") {
            let count = tokens.count(4)?;
            let elements = tokens.list(count, |tokens| {
                Ok([tokens.integer()?, tokens.integer()?, tokens.integer()?, tokens.integer()?])
            })?;
            let layout: Vec<_> = elements.into_iter().map(Element::declared).collect();
            mesh.read_packed(tokens, &layout)?;
        } else if is(template, "FVFData") {
            let layout = Element::flexible(tokens.integer()?);
            mesh.read_packed(tokens, &layout)?;
        }
        tokens.skip_object()?;
    }
    polygons::split_concave(&mut mesh.source, &mesh.face_sizes);
    Ok(mesh)
}

/// Polygons as fans of triangles, and how many triangles each became.
fn faces<'a>(tokens: &mut impl Tokens<'a>) -> Result<(Vec<[u32; 3]>, Vec<u32>), XError> {
    tokens.expect_more("a list of faces")?;
    let count = if tokens.at_number() { tokens.count(1)? } else { 0 };
    let mut triangles = Vec::with_capacity(count.min(tokens.most_values_left() / 4));
    let sizes = tokens.list(count, |tokens| {
        let corners = tokens.count(1)?;
        let mut first = 0;
        let mut last = 0;
        for corner in 0..corners {
            let index = tokens.integer()?;
            match corner {
                0 => first = index,
                1 => {}
                _ => triangles.push([first, last, index]),
            }
            last = index;
        }
        Ok(corners.saturating_sub(2) as u32)
    })?;
    Ok((triangles, sizes))
}

impl<'a> Mesh<'a> {
    /// A material as it looks on this mesh, if that differs: Direct3D takes the diffuse colour from the vertices that
    /// have one, in place of the material's.
    pub fn under_vertex_colours(&self, material: &Material) -> Option<Material> {
        if self.source.colours.is_empty() {
            return None;
        }
        let opacity = if self.has_vertex_alpha { 1.0 } else { material.colour.w };
        let is_opaque = opacity == 1.0 && self.source.colours.iter().all(|colour| colour[3] == u8::MAX);
        let alpha = if is_opaque && material.alpha == Alpha::Blend { Alpha::AsTextureSuggests } else { material.alpha };
        let colour = Vec3::ONE.extend(opacity);
        if colour == material.colour { None } else { Some(Material { colour, alpha, ..material.clone() }) }
    }

    /// Reads `MeshNormals`. Normals that do not fit the faces are left out, and worked out afresh.
    fn read_normals(&mut self, tokens: &mut impl Tokens<'a>) -> Result<(), XError> {
        let count = tokens.count(3)?;
        let normals = tokens.list(count, Tokens::vector)?;
        let (triangles, sizes) = faces(tokens)?;
        if sizes == self.face_sizes && triangles.as_flattened().iter().all(|&index| (index as usize) < count) {
            self.source.normals = normals;
            self.source.normal_triangles = triangles;
        } else if count == self.source.points.len() {
            self.source.normals = normals;
            self.source.normal_triangles = Vec::new();
        }
        Ok(())
    }

    fn read_colours(&mut self, tokens: &mut impl Tokens<'a>) -> Result<(), XError> {
        let mut colours = vec![[255; 4]; self.source.points.len()];
        for _ in 0..tokens.count(5)? {
            let index = tokens.integer()?;
            let colour = Vec4::from(tokens.floats()?);
            if let Some(slot) = colours.get_mut(index as usize) {
                *slot = colour_bytes(colour);
            }
        }
        self.set_colours(colours);
        Ok(())
    }

    /// Sets the vertex colours, unless all are black. Exporters write zeros for the channels that nobody painted.
    fn set_colours(&mut self, mut colours: Vec<[u8; 4]>) {
        self.has_vertex_alpha = colours.iter().any(|colour| colour[3] != 0);
        if !self.has_vertex_alpha {
            for colour in &mut colours {
                colour[3] = 255;
            }
        }
        if colours.iter().any(|colour| colour[..3] != [0; 3]) {
            self.source.colours = colours;
        }
    }

    fn read_material_list(&mut self, tokens: &mut impl Tokens<'a>) -> Result<(), XError> {
        let mut material_count = 0;
        if tokens.at_number() {
            material_count = tokens.integer()? as usize;
            let count = tokens.count(1)?;
            let by_face = tokens.list(count, Tokens::integer)?;
            let repeated = by_face.iter().zip(&self.face_sizes);
            self.source.materials =
                repeated.flat_map(|(&index, &size)| std::iter::repeat_n(index, size as usize)).collect();
            // Faces past the end of the list take its last entry.
            self.source.materials.extend(by_face.last());
        }

        while let Some(item) = tokens.child()? {
            match item {
                Item::Object { template, name } if is(template, "Material") => {
                    self.materials.push(MaterialEntry::Inline(name, material::read(tokens)?.into()));
                }
                Item::Reference(name) => self.materials.push(MaterialEntry::Named(name)),
                Item::Object { .. } | Item::Close | Item::EndOfFile => tokens.skip_object()?,
            }
        }
        if self.materials.len() < material_count {
            tokens.expect_more("the last materials of a mesh")?;
        }
        Ok(())
    }

    fn read_skin_weights(&mut self, tokens: &mut impl Tokens<'a>) -> Result<(), XError> {
        let bone = tokens.string()?;
        let count = tokens.count(2)?;
        let points = tokens.list(count, Tokens::integer)?;
        self.source.influences.resize(self.source.points.len(), Influence::default());
        for point in points {
            let weight = tokens.float()?;
            if let Some(influence) = self.source.influences.get_mut(point as usize) {
                influence.add(self.bones.len() as u32, weight);
            }
        }
        self.bones.push((bone, tokens.matrix()?));
        Ok(())
    }

    /// Reads vertex data that Direct3D packed into 32-bit words.
    fn read_packed(&mut self, tokens: &mut impl Tokens<'a>, layout: &[Element]) -> Result<(), XError> {
        let count = tokens.count(1)?;
        let words = tokens.list(count, Tokens::integer)?;
        let stride: usize = layout.iter().map(|element| element.words).sum();
        if stride == 0 || words.len() / stride != self.source.points.len() {
            return Ok(());
        }
        let mut offset = 0;
        for element in layout {
            let rows = words.chunks_exact(stride).map(|row| &row[offset..]);
            let float = |row: &[u32], at: usize| finite_or_zero(f32::from_bits(row[at]));
            match element.usage {
                Usage::Normal if self.source.normals.is_empty() => {
                    self.source.normal_triangles.clear();
                    self.source.normals =
                        rows.map(|row| Vec3::new(float(row, 0), float(row, 1), float(row, 2))).collect();
                }
                Usage::Uv if self.source.uvs.is_empty() => {
                    self.source.uvs = rows.map(|row| Vec2::new(float(row, 0), float(row, 1))).collect();
                }
                Usage::Colour if self.source.colours.is_empty() => {
                    self.set_colours(rows.map(|row| row[0].to_le_bytes()).map(|[b, g, r, a]| [r, g, b, a]).collect());
                }
                Usage::Normal | Usage::Uv | Usage::Colour | Usage::Other => {}
            }
            offset += element.words;
        }
        Ok(())
    }
}
