//! Why a glTF file cannot be read.

use crate::builder::BuildError;
use crate::formats::format::BoxedError;
use crate::limits::{MAX_INSTANCES, MAX_NESTING};

/// What is wrong with a glTF file. Indices are those of the file's own lists.
#[derive(Debug, thiserror::Error)]
pub enum GltfError {
    /// An error inside one entry of a list, such as accessor 3.
    #[error("{kind} {index}: {cause}")]
    Within { kind: &'static str, index: usize, cause: Box<GltfError> },
    #[error("{kind} {index} does not exist")]
    NoSuchEntry { kind: &'static str, index: usize },

    #[error("byte 8: the GLB's length is wrong")]
    GlbLength,
    #[error("the GLB container is damaged: {0}")]
    Glb(gltf::Error),
    #[error("its JSON is not glTF 2.0: {0}")]
    Json(gltf::json::Error),
    #[error("it needs the extension {0}, which is not supported: export it without")]
    UnsupportedExtension(String),
    #[error("its {name} is damaged: {cause}")]
    Extension { name: &'static str, cause: gltf::json::Error },
    #[error("it is glTF 1, which is not supported: export it as glTF 2.0")]
    Version1,

    #[error("a data URI is not in base64")]
    UriNotBase64,
    #[error("a data URI is damaged: {0}")]
    DamagedUri(base64::DecodeError),
    #[error(transparent)]
    BufferFile(BoxedError),
    #[error("it has no data")]
    NoData,
    #[error("its buffers are larger than the limit of 256 MiB for a model")]
    BuffersTooLarge,
    #[error("it unpacks to more than the limit of 256 MiB for a model")]
    UnpacksTooLarge,
    #[error("buffer view {view} reaches past the end of its buffer")]
    ViewPastBuffer { view: usize },

    #[error("its Draco data is damaged or too large: {0}")]
    Draco(draco_core::DracoError),
    #[error("its Draco data lacks attribute {0}")]
    NoSuchDracoAttribute(u32),
    #[error("its meshopt data is damaged")]
    Meshopt,

    #[error("its type is unknown")]
    UnknownAccessorType,
    #[error("its sparse indices' type is unknown")]
    UnknownSparseType,
    #[error("a sparse index is past its end")]
    SparseIndexPastEnd,
    #[error("its {count} elements reach past the end of buffer view {view}")]
    ElementsPastView { count: u64, view: usize },

    #[error("a face uses point {index} of a primitive that has {count}")]
    NoSuchPoint { index: u32, count: usize },
    #[error("a channel's sampler does not exist")]
    NoSuchSampler,
    #[error("a sampler has {values} values for {keys} keys")]
    TooFewValues { values: usize, keys: usize },
    #[error("it places more than the limit of {MAX_INSTANCES} instances")]
    TooManyInstances,
    #[error("it is nested deeper than the limit of {MAX_NESTING}")]
    TooDeep,
    #[error("node {node} has two parents, or is its own ancestor")]
    NotATree { node: usize },
    #[error(transparent)]
    Build(#[from] BuildError),
}

impl GltfError {
    /// Says which entry of which list this error is in.
    pub fn within(self, kind: &'static str, index: usize) -> Self {
        Self::Within { kind, index, cause: Box::new(self) }
    }
}
