//! Buffer views that are compressed with meshopt.

use bytemuck::{cast_slice, pod_collect_to_vec};
use serde::Deserialize;

use super::error::GltfError;

/// Where a view's compressed bytes are, and what they unpack to.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Compression {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    pub byte_stride: usize,
    pub count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Compression {
    /// The view's bytes. Each combination is checked here, since the library aborts on one that it does not expect.
    pub fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>, GltfError> {
        let count = self.count;
        let whole_triangles = count.is_multiple_of(3);
        let bytes = match (self.mode, self.byte_stride) {
            (Mode::Triangles, 2) if whole_triangles => bytes_of(meshopt::decode_index_buffer::<u16>(packed, count)),
            (Mode::Triangles, 4) if whole_triangles => bytes_of(meshopt::decode_index_buffer::<u32>(packed, count)),
            (Mode::Indices, 2) => bytes_of(meshopt::decode_index_sequence::<u16>(packed, count)),
            (Mode::Indices, 4) => bytes_of(meshopt::decode_index_sequence::<u32>(packed, count)),
            (Mode::Attributes, stride) => vertices(packed, count, stride).and_then(|bytes| self.unfiltered(bytes)),
            (Mode::Triangles | Mode::Indices, _) => None,
        };
        bytes.ok_or(GltfError::Meshopt)
    }

    fn unfiltered(&self, bytes: Vec<u8>) -> Option<Vec<u8>> {
        fn through<T: bytemuck::Pod>(bytes: &[u8], filter: fn(&mut [T])) -> Option<Vec<u8>> {
            let mut elements = pod_collect_to_vec(bytes);
            filter(&mut elements);
            Some(cast_slice(&elements).to_vec())
        }
        match (self.filter, self.byte_stride) {
            (Filter::None, _) => Some(bytes),
            (Filter::Octahedral, 4) => through(&bytes, meshopt::decode_filter_oct::<i8>),
            (Filter::Octahedral, 8) => through(&bytes, meshopt::decode_filter_oct::<i16>),
            (Filter::Quaternion, 8) => through(&bytes, meshopt::decode_filter_quat),
            (Filter::Exponential, _) => through(&bytes, meshopt::decode_filter_exp::<1>),
            (Filter::Color, 4) => through(&bytes, meshopt::decode_filter_color::<u8>),
            (Filter::Color, 8) => through(&bytes, meshopt::decode_filter_color::<u16>),
            (Filter::Octahedral | Filter::Quaternion | Filter::Color, _) => None,
        }
    }
}

fn bytes_of<T: bytemuck::Pod>(decoded: meshopt::Result<Vec<T>>) -> Option<Vec<u8>> {
    Some(cast_slice(&decoded.ok()?).to_vec())
}

/// Unpacks vertices of up to 128 bytes. The crate takes their size from a type, so each size needs a call of its own.
fn vertices(packed: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    macro_rules! by_words {
        ($($words:literal)*) => {
            match stride {
                $(_ if stride == 4 * $words => bytes_of(meshopt::decode_vertex_buffer::<[u32; $words]>(packed, count)),)*
                _ => None,
            }
        };
    }
    by_words!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32)
}
