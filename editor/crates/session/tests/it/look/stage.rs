//! A flat zone to put small models on, and pictures of it.

use std::sync::{LazyLock, Mutex, PoisonError};

use editor_testing::Project;
use engine_assets::LoadMode;
use engine_assets::model::to_linear;
use engine_level::Level;
use engine_level::lighting::Lighting;
use engine_level::scene::{Camera, Scene};
use engine_map::look::Environment;
use engine_map::prelude::*;
use engine_render::{Content, Gpu, Quality, Renderer, Stats, Target, View};
use engine_testing::gltf::Gltf;
use image::{ImageFormat, Rgb32FImage, RgbaImage};
use serde_json::{Value, json};

pub const SIDE: u32 = 128;
pub const QUALITIES: [Quality; 2] = [Quality::Low, Quality::High];
/// A height at which the ground is out of the picture.
pub const ALOFT: f64 = 500.0;

pub const GROUND: &str =
    "[zone 0\\]\n  [nanoterra\\]\n    Pos = 0; 0; 0;\n    Size = 200; 200;\n  [\\nanoterra]\n[\\zone 0]\n";

/// A project whose only types are these models, each with any further lines of its table.
pub fn stage(types: &[(&str, &Gltf, &str)]) -> Project {
    let project = Project::new(GROUND);
    let mut listing = String::new();
    for (name, model, keys) in types {
        project.write(&format!("{name}.gltf"), model.text());
        listing += &format!("[[types]]\nname = '{name}'\nmodel = '{name}.gltf'\nwaive = ['floating']\n{keys}\n");
    }
    project.write("project.toml", listing);
    project
}

pub fn add(name: &str, pos: [f64; 3], properties: Value) -> Value {
    json!({"op": "add", "zone": 0, "type": name, "pos": pos, "properties": properties})
}

pub fn environment(keys: Value) -> Value {
    json!({"op": "set_environment", "zone": 0, "keys": keys})
}

/// An environment in which lamps are the only light.
pub fn darkness() -> Value {
    environment(json!({"indoors": true, "ambient": 0}))
}

/// A material with no metal and no highlights.
pub fn matte(grey: f32) -> Value {
    json!({
        "pbrMetallicRoughness": {"baseColorFactor": [grey, grey, grey, 1], "metallicFactor": 0},
        "extensions": {"KHR_materials_specular": {"specularFactor": 0}},
    })
}

/// Adds a square of two units around X and Y of 0, which faces the map's -Z and is `behind` the origin. Its texture
/// runs from `across[0]` on its left to `across[1]` on its right.
pub fn add_card(model: &mut Gltf, behind: f32, across: [f32; 2], material: Value) {
    let corners = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];
    let node = model.node("card", &corners.map(|[x, y]| [x as f32 * 2.0 - 1.0, y as f32 * 2.0 - 1.0, -behind]));
    let coordinates = model.accessor(&corners.map(|[x, y]| [across[x], 1.0 - y as f32]));
    model.primitive(node)["attributes"]["TEXCOORD_0"] = coordinates.into();
    model.set_material(node, material);
}

/// A model of one card, whose material may add textures to it.
pub fn card(material: impl FnOnce(&mut Gltf) -> Value) -> Gltf {
    let mut model = Gltf::default();
    let material = material(&mut model);
    add_card(&mut model, 0.0, [0.0, 1.0], material);
    model
}

/// A matte box that stands on its origin.
pub fn block(width: f32, height: f32) -> Gltf {
    let mut model = Gltf::of_boxes(&[("block", width, height)]);
    model.set_material(0, matte(0.8));
    model
}

pub fn png(side: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    engine_testing::encoded(RgbaImage::from_fn(side, side, |x, y| pixel(x, y).into()), ImageFormat::Png)
}

/// A panorama of 64 x 32 pixels.
pub fn panorama(format: ImageFormat, pixel: impl Fn(u32, u32) -> [f32; 3]) -> Vec<u8> {
    engine_testing::encoded(Rgb32FImage::from_fn(64, 32, |x, y| pixel(x, y).into()), format)
}

pub fn view(eye: [f64; 3], target: [f64; 3]) -> View {
    View::new(Camera { far: 1e6, ..Camera::looking_at(eye.into(), target.into()) })
}

/// The view of a card that is [`ALOFT`], from so far in front of it.
pub fn facing(distance: f64) -> View {
    view([0.0, ALOFT, -distance], [0.0, ALOFT, 0.0])
}

pub struct Picture {
    pub image: RgbaImage,
    pub stats: Stats,
    camera: Camera,
}

/// Draws a level in the light of its first location.
pub fn draw(level: &Level, view: View, quality: Quality) -> Picture {
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| Mutex::new(Renderer::new(Gpu::headless().unwrap())));
    draw_with(&mut RENDERER.lock().unwrap_or_else(PoisonError::into_inner), level, view, quality)
}

pub fn draw_with(renderer: &mut Renderer, level: &Level, view: View, quality: Quality) -> Picture {
    let environment = Environment::of(&level.map, &level.map.locations().all()[0]);
    let lighting = Lighting::of(level, &environment, environment.hour, LoadMode::Wait);
    let placed: Vec<_> = Scene::of(level).placed().collect();
    let target = Target::new(renderer.gpu(), [SIDE; 2], quality).unwrap();
    let stats =
        renderer.draw(&target, &view, Content { placed: &placed, lighting: Some(&lighting), ..Content::default() });
    Picture { image: target.read(renderer.gpu()).unwrap(), stats, camera: view.camera }
}

impl Picture {
    /// The linear light of the pixel that shows a point of the world.
    pub fn light_at(&self, point: [f64; 3]) -> glam::Vec3 {
        let seen = self.camera.rotation.inverse() * (glam::DVec3::from(point) - self.camera.eye);
        let share = seen.truncate() / self.camera.half_picture(seen.z, 1.0);
        let [x, y] = [0.5 + share.x / 2.0, 0.5 - share.y / 2.0].map(|share| (share * f64::from(SIDE)) as u32);
        let [red, green, blue, _] = self.image.get_pixel(x, y).0;
        [red, green, blue].map(|channel| to_linear(f32::from(channel) / 255.0)).into()
    }

    /// The mean of the three channels there.
    pub fn grey_at(&self, point: [f64; 3]) -> f64 {
        f64::from(self.light_at(point).element_sum() / 3.0)
    }

    /// The mean of all its colours' bytes.
    pub fn brightness(&self) -> f64 {
        let sum: f64 = self.image.pixels().flat_map(|pixel| &pixel.0[..3]).map(|channel| f64::from(*channel)).sum();
        sum / f64::from(SIDE * SIDE * 3)
    }
}
