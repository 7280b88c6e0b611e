//! What several of the session's tests share.

use editor_session::document::{Document, ScanOutcome};
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Camera, Instance, Placed, Scene};
use engine_render::{Content, Gpu, Quality, Renderer, Stats, Target, View};
use image::RgbaImage;

/// All that a scene would draw, batch by batch, with each shape by its model and clip.
pub fn drawn(scene: &Scene) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    let of_batch = |Placed { batch, matrix }| {
        let instance = |instance: &Instance| {
            let shape = &batch.shapes[instance.shape as usize];
            (instance.matrix, instance.phase, std::sync::Arc::as_ptr(&shape.model), shape.clip)
        };
        (matrix, batch.instances.iter().map(instance).collect::<Vec<_>>(), batch.bounds, batch.ranks.clone())
    };
    scene.placed().map(of_batch).collect()
}

/// The width and height of the pictures that [`Offscreen`] draws.
pub const PICTURE_SIDE: u32 = 256;

/// Draws levels into small pictures, with no window.
pub struct Offscreen {
    renderer: Renderer,
    pub scene: Scene,
}

impl Offscreen {
    pub fn new() -> Self {
        Self { renderer: Renderer::new(Gpu::headless().unwrap()), scene: Scene::default() }
    }

    pub fn draw(&mut self, level: &Level, view: View) -> (RgbaImage, Stats) {
        self.scene = Scene::default();
        self.draw_again(level, view)
    }

    /// Draws a later state of the level that was drawn last, with its scene brought up to date instead of rebuilt.
    pub fn draw_again(&mut self, level: &Level, view: View) -> (RgbaImage, Stats) {
        self.scene.sync(level, LoadMode::Wait);
        let placed: Vec<_> = self.scene.placed().collect();
        let target = Target::new(self.renderer.gpu(), [PICTURE_SIDE; 2], Quality::Low).unwrap();
        let stats = self.renderer.draw(&target, &view, Content { placed: &placed, ..Content::default() });
        (target.read(self.renderer.gpu()).unwrap(), stats)
    }
}

/// The colour of the pixel that shows a point of the world, in a square picture.
pub fn colour_at(picture: &RgbaImage, view: &View, point: [f64; 3]) -> [i32; 4] {
    let on_screen = view.camera.project(point.into(), 1.0).unwrap();
    let at = (on_screen * glam::DVec2::new(0.5, -0.5) + 0.5) * f64::from(picture.width());
    picture.get_pixel(at.x as u32, at.y as u32).0.map(i32::from)
}

/// A view straight down on the origin.
pub fn above(height: f64) -> View {
    view_from([0.0, height, -0.1], [0.0; 3])
}

pub fn view_from(eye: [f64; 3], target: [f64; 3]) -> View {
    View { sky: false, ..View::new(Camera::looking_at(eye.into(), target.into())) }
}

/// Takes in the changes on disk, as the window does when a file has changed.
pub fn reload_from_disk(document: &mut Document) -> ScanOutcome {
    document.level().assets.refresh();
    document.reload_project();
    document.apply_scan(document.start_scan().unwrap().run().unwrap())
}
