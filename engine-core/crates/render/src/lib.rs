//! Draws batches of instances with wgpu. It knows nothing of maps, worlds or egui.

mod buckets;
mod chunks;
mod detail;
mod device;
mod frame;
mod grounds;
mod painter;
mod pipelines;
mod resources;
mod shadows;
mod silhouette;
mod simplify;
mod speck;
mod target;
mod uniforms;
mod visible;

pub use device::{Gpu, NO_DRIVER, RenderError};
pub use frame::Renderer;
pub use target::Target;

use engine_base::space::Footprint;
use engine_level::scene::{Camera, Placed};

/// How much to spend on a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Quality {
    /// No shadows, anti-aliasing or clouds.
    Low,
    High,
}

/// What is drawn on the ground to help a designer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Guides {
    pub grid: bool,
    pub borders: bool,
    /// The zone whose border stands out, in the world.
    pub current: Option<Footprint>,
    /// Tints the ground that is blocked.
    pub limits: bool,
    /// Tints the ground by whether a player can get there.
    pub reach: bool,
}

impl Guides {
    fn has_overlay(&self) -> bool {
        self.limits || self.reach
    }
}

/// How to look at the things drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub camera: Camera,
    /// How far away the things of interest are, which decides where shadows are sharpest.
    pub focus: f64,
    /// The seconds that clips have played for.
    pub time: f64,
    pub guides: Guides,
    /// With no sky there is no fog either, and the background is transparent.
    pub sky: bool,
    /// Whether what is far away may be drawn with fewer triangles.
    pub lod: bool,
}

impl View {
    /// As somebody standing on the ground sees it.
    pub fn new(camera: Camera) -> Self {
        Self { camera, focus: 20.0, time: 0.0, guides: Guides::default(), sky: true, lod: true }
    }

    /// 0 for no fog.
    fn inverse_far(&self) -> f32 {
        if self.sky && self.camera.orthographic.is_none() { self.camera.far.recip() as f32 } else { 0.0 }
    }
}

/// The things to draw.
#[derive(Clone, Copy, Default)]
pub struct Content<'a> {
    pub placed: &'a [Placed],
    /// Outlined strongly, through whatever hides them.
    pub selected: &'a [Placed],
    /// Outlined faintly.
    pub hovered: &'a [Placed],
}

/// What a frame drew, shadows and outlines apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub draw_calls: usize,
    pub instances: usize,
    pub triangles: usize,
    /// How many tiles of terrain images it had to upload.
    pub tiles_uploaded: usize,
    /// Whether anything in view moves by itself, so that the next frame would differ.
    pub animated: bool,
}

impl std::ops::Add for Stats {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self {
            draw_calls: self.draw_calls + more.draw_calls,
            instances: self.instances + more.instances,
            triangles: self.triangles + more.triangles,
            tiles_uploaded: self.tiles_uploaded + more.tiles_uploaded,
            animated: self.animated || more.animated,
        }
    }
}
