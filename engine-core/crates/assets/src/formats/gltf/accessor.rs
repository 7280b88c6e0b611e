//! Accessors: typed lists of numbers inside buffers.

use std::ops::Range;

use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index};

use super::document::Document;
use super::error::GltfError;
use crate::builder::finite_or_zero;

pub const ALL: Range<u64> = 0..u64::MAX;

impl Document<'_> {
    /// The elements as floats. Components that the accessor lacks are 1, as the alpha of a colour is.
    pub fn floats<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>, GltfError> {
        self.floats_within(index, ALL)
    }

    /// Those of the [floats](Self::floats) whose indices are in a range.
    pub fn floats_within<const N: usize>(
        &self,
        index: Index<Accessor>,
        wanted: Range<u64>,
    ) -> Result<Vec<[f32; N]>, GltfError> {
        let accessor = self.get(index, "accessor")?;
        let convert = |number| finite_or_zero(number as f32);
        self.elements(accessor, wanted, 1.0, convert).map_err(|error| error.within("accessor", index.value()))
    }

    /// The elements as whole numbers. Components that the accessor lacks are 0.
    pub fn integers<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[u32; N]>, GltfError> {
        let accessor = self.get(index, "accessor")?;
        self.elements(accessor, ALL, 0, |number| number as u32).map_err(|error| error.within("accessor", index.value()))
    }

    fn elements<T: Copy, const N: usize>(
        &self,
        accessor: &Accessor,
        wanted: Range<u64>,
        missing: T,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>, GltfError> {
        let (Valid(component), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(GltfError::UnknownAccessorType);
        };
        let component = component.0;
        let element = |bytes: &[u8]| -> [T; N] {
            let mut components = bytes.chunks_exact(component.size());
            std::array::from_fn(|_| match components.next() {
                Some(bytes) => convert(number(bytes, component, accessor.normalized)),
                None => missing,
            })
        };
        let count = accessor.count.0;
        let size = component.size() * shape.multiplicity();
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let wanted = wanted.start.min(count)..wanted.end.min(count);
        let length = wanted.end - wanted.start;
        self.reserve(length.saturating_mul(size_of::<[T; N]>() as u64))?;
        let mut elements: Vec<_> = match accessor.buffer_view {
            Some(view) => self
                .rows(view, offset, count, size)?
                .skip(wanted.start as usize)
                .take(length as usize)
                .map(element)
                .collect(),
            None => vec![element(&vec![0; size]); length as usize],
        };
        if let Some(sparse) = &accessor.sparse {
            let Valid(index_type) = sparse.indices.component_type else { return Err(GltfError::UnknownSparseType) };
            let index_type = index_type.0;
            let count = sparse.count.0;
            self.reserve(count)?;
            let indices =
                self.rows(sparse.indices.buffer_view, sparse.indices.byte_offset.0, count, index_type.size())?;
            let values = self.rows(sparse.values.buffer_view, sparse.values.byte_offset.0, count, size)?;
            for (index, value) in indices.zip(values) {
                let index = number(index, index_type, false) as u64;
                if index >= accessor.count.0 {
                    return Err(GltfError::SparseIndexPastEnd);
                }
                if wanted.contains(&index) {
                    elements[(index - wanted.start) as usize] = element(value);
                }
            }
        }
        Ok(elements)
    }

    /// The bytes of each of `count` elements of `size` bytes in a view.
    fn rows(
        &self,
        view: Index<json::buffer::View>,
        offset: u64,
        count: u64,
        size: usize,
    ) -> Result<impl Iterator<Item = &[u8]>, GltfError> {
        let (bytes, stride) = self.view(view)?;
        let stride = stride.unwrap_or(size);
        let end = u128::from(offset) + u128::from(count.saturating_sub(1)) * stride as u128 + size as u128;
        if count > 0 && end > bytes.len() as u128 {
            return Err(GltfError::ElementsPastView { count, view: view.value() });
        }
        // Windows can be skipped without being visited.
        Ok(bytes.get(offset as usize..).unwrap_or_default().windows(size).step_by(stride.max(1)).take(count as usize))
    }
}

/// What an accessor's integers are divided by: their greatest value if it is normalized, and else 1.
pub fn full_scale(accessor: &Accessor) -> f32 {
    match accessor.component_type {
        Valid(component) if accessor.normalized => greatest(component.0) as f32,
        _ => 1.0,
    }
}

fn greatest(component: ComponentType) -> f64 {
    match component {
        ComponentType::I8 => 127.0,
        ComponentType::U8 => 255.0,
        ComponentType::I16 => 32767.0,
        ComponentType::U16 => 65535.0,
        ComponentType::U32 | ComponentType::F32 => 1.0,
    }
}

/// One component. A normalized integer becomes a share of its full scale.
fn number(bytes: &[u8], component: ComponentType, normalized: bool) -> f64 {
    let value = match (component, bytes) {
        (ComponentType::I8, &[a]) => f64::from(a.cast_signed()),
        (ComponentType::U8, &[a]) => f64::from(a),
        (ComponentType::I16, &[a, b]) => f64::from(i16::from_le_bytes([a, b])),
        (ComponentType::U16, &[a, b]) => f64::from(u16::from_le_bytes([a, b])),
        (ComponentType::U32, &[a, b, c, d]) => f64::from(u32::from_le_bytes([a, b, c, d])),
        _ => return bytes.first_chunk().map_or(0.0, |bytes| f64::from(f32::from_le_bytes(*bytes))),
    };
    if normalized { (value / greatest(component)).max(-1.0) } else { value }
}
