//! Primitives that are compressed with Draco.

use std::collections::HashMap;

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::{self, Accessor, Index};
use serde::Deserialize;

use super::accessor::full_scale;
use super::document::Document;
use super::error::GltfError;
use super::extensions;
use crate::builder::{MAX_TRIANGLES, finite_or_zero};
use crate::limits::MAX_MODEL_BYTES;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compression {
    buffer_view: Index<json::buffer::View>,
    /// Draco's own id for each of the primitive's attributes.
    attributes: HashMap<String, u32>,
}

/// What stands in for the data of a primitive's accessors.
pub struct DracoMesh {
    mesh: Mesh,
    ids: HashMap<String, u32>,
}

impl DracoMesh {
    /// Decodes a primitive, if it is compressed.
    pub fn of(document: &Document<'_>, primitive: &Primitive) -> Result<Option<Self>, GltfError> {
        let others = primitive.extensions.as_ref().map(|extensions| &extensions.others);
        let Some(compression) = extensions::get::<Compression>(others, extensions::DRACO)? else { return Ok(None) };
        let limits =
            DecodeLimits::default().with_max_faces(MAX_TRIANGLES as u64).with_max_decoded_bytes(MAX_MODEL_BYTES);
        let mut buffer = DecoderBuffer::new(document.view(compression.buffer_view)?.0).with_limits(limits);
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(GltfError::Draco)?;
        document.reserve(size_of_val(mesh.faces()) as u64)?;
        Ok(Some(Self { mesh, ids: compression.attributes }))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    /// An attribute as [`Document::floats`] would give it, or `None` if it is not among those that are compressed.
    pub fn floats<const N: usize>(
        &self,
        document: &Document<'_>,
        semantic: &Semantic,
        accessor: &Accessor,
    ) -> Result<Option<Vec<[f32; N]>>, GltfError> {
        let Some(&id) = self.ids.get(&semantic.to_string()) else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id).ok_or(GltfError::NoSuchDracoAttribute(id))?;
        let count = self.mesh.num_points();
        document.reserve((count as u64).saturating_mul(size_of::<[f32; N]>() as u64))?;
        let divisor = if attribute.data_type().is_integral() { full_scale(accessor) } else { 1.0 };
        let present = usize::from(attribute.num_components());
        let element = |row: &[f32; N]| {
            std::array::from_fn(
                |component| if component < present { finite_or_zero(row[component] / divisor) } else { 1.0 },
            )
        };
        Ok(Some(attribute.read_f32s(count, N).as_chunks().0.iter().map(element).collect()))
    }
}
