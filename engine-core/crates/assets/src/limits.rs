//! The limits that hold for files of every format, so that a damaged one cannot exhaust memory or the stack.

/// The size of a model's file, and of what it unpacks to.
pub const MAX_MODEL_BYTES: u64 = 256 << 20;
/// The size of an image's file: enough for the largest image, uncompressed at 16 bits a channel.
pub const MAX_IMAGE_BYTES: u64 = 1 << 32;
/// The size of a panorama's file: enough for the largest, as four uncompressed floats a pixel.
pub const MAX_PANORAMA_BYTES: u64 = 640 << 20;
/// How many of a model's lights are kept.
pub const MAX_LIGHTS: usize = 4096;
/// The depth of a model's tree of nodes.
pub const MAX_NESTING: usize = 256;
/// How many copies of its meshes one file may ask for by a list of instances.
pub const MAX_INSTANCES: usize = 1 << 20;
