//! What is kept on the GPU for more than one feature: textures, and the images of each zone's ground.
//!
//! Each is uploaded when it is first drawn, and freed once nothing holds the asset that it was made from.

mod ground;
mod mirrored_image;
mod textures;

use std::sync::Arc;

use engine_level::scene::GroundScene;

use crate::device::Gpu;
use ground::Grounds;

pub use textures::Textures;

pub struct Resources {
    pub textures: Textures,
    pub grounds: Grounds,
}

impl Resources {
    pub fn new(gpu: &Gpu) -> Self {
        Self { textures: Textures::new(gpu), grounds: Grounds::new(gpu) }
    }

    pub fn free_unused(&mut self) {
        self.textures.free_unused();
        self.grounds.free_unused();
    }

    /// The bind group that ground.wgsl declares, brought up to date with a zone's ground.
    pub fn ground_bind_group(&mut self, gpu: &Gpu, scene: &Arc<GroundScene>) -> wgpu::BindGroup {
        self.grounds.bind_group(gpu, &mut self.textures, scene)
    }
}
