//! Draws batches of instances with wgpu. It knows nothing of maps, worlds or egui.
//!
//! The [`Renderer`] makes a frame in three steps:
//!
//! 1. `ground` reads the terrain images that are in view, `culling` finds what the camera and each light can see, `lod`
//!    chooses how much detail each object gets, and `lamps` sorts the lamps by where they reach.
//! 2. Each of the `features` uploads what it needs.
//! 3. For each `phase` in turn, every feature that takes part in it records its draw calls.
//!
//! A feature is one kind of thing in the picture, such as meshes or the sky, with its own shader and pipelines. What
//! several features share is in `resources` and in the folder `shaders`.

mod arc_cache;
mod backends;
mod culling;
mod device;
mod feature;
mod features;
mod frame_bindings;
mod frame_uniform;
mod ground;
mod lamps;
mod lod;
mod noise;
mod packing;
mod passes;
mod phase;
mod pipeline;
mod renderer;
mod resources;
mod shadows;
mod stats;
mod target;
mod textures;
mod view;
mod visibility;

pub use backends::try_backends;
pub use device::{Abilities, Gpu, NO_DRIVER, RenderError};
pub use renderer::Renderer;
pub use stats::Stats;
pub use target::Target;
pub use view::{Content, Guides, Quality, View, ViewMode};
