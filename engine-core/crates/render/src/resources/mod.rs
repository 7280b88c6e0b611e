//! What is kept on the GPU for more than one feature: textures, models, and the images of each zone's ground.
//!
//! Each is uploaded when it is first drawn, and freed once nothing holds the asset that it was made from.

mod models;
mod tangents;

use std::sync::Arc;

use engine_assets::Model;
use engine_level::scene::GroundScene;

use crate::device::Gpu;
use crate::ground::Grounds;
use crate::textures::Textures;
use models::GpuModels;

pub use models::GpuModel;

pub struct Resources {
    pub textures: Textures,
    pub models: GpuModels,
    pub grounds: Grounds,
}

impl Resources {
    pub fn new(gpu: &Gpu) -> Self {
        Self { textures: Textures::new(gpu), models: GpuModels::new(gpu), grounds: Grounds::new(gpu) }
    }

    pub fn free_unused(&mut self) {
        self.models.free_unused();
        self.textures.free_unused();
        self.grounds.free_unused();
    }

    /// A model's buffers, or `None` if it is too large for the driver, which is logged once.
    pub fn model(&mut self, gpu: &Gpu, model: &Arc<Model>) -> Option<Arc<GpuModel>> {
        self.models.get(gpu, &mut self.textures, model)
    }

    /// The bind group that ground.wgsl declares, if anything of that ground has loaded.
    pub fn ground_bind_group(&mut self, gpu: &Gpu, scene: &GroundScene) -> Option<wgpu::BindGroup> {
        self.grounds.bind_group(gpu, &mut self.textures, scene)
    }
}
