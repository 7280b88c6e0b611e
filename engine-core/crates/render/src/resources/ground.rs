//! The images of each zone's ground on the GPU. An edit replaces only the tiles that it touched.

use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use engine_assets::Raster;
use engine_assets::lim_tex::blocks;
use engine_assets::model::{Sampling, Wrap};
use engine_assets::raster::{Pixel, grid};
use engine_level::prelude::*;
use engine_level::scene::{GroundScene, MISSING_COLOUR};
use engine_level::terrain::material::{Layer, TINTS};
use engine_level::terrain::paint::UNPAINTED;
use glam::{DVec2, UVec2, Vec2, Vec4};
use wgpu::{BindingResource, TextureFormat};

use super::mirrored_image::MirroredImage;
use super::textures::Textures;
use crate::arc_cache::ArcCache;
use crate::device::{Gpu, SAMPLER, TEXTURE, UNIFORM, texture_binding};

/// How many pixels around it a normal depends on.
const NORMAL_MARGIN: u32 = 2;

/// `Ground` in ground.wgsl, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct GroundUniform {
    tints: [Vec4; 4],
    layers: [Vec4; 6],
    height_range: Vec2,
    cells: Vec2,
}

pub struct Grounds {
    /// The layout of the bind group that ground.wgsl declares.
    pub layout: wgpu::BindGroupLayout,
    /// The layout of its first two bindings alone.
    pub tint_layout: wgpu::BindGroupLayout,
    by_zone: ArcCache<(), GpuGround>,
    tiles_uploaded: usize,
}

/// The textures of one zone, which last through its edits.
struct GpuGround {
    /// The state of the ground that was last drawn, and its bind group.
    bound: Option<(Weak<GroundScene>, wgpu::BindGroup)>,
    /// The rise of one step of red over the width and the depth of a cell, which the normals were made with.
    gradient: Vec2,
    heights: MirroredImage,
    normals_and_limits: MirroredImage,
    paint: MirroredImage,
    walkability: MirroredImage,
}

impl Grounds {
    pub fn new(gpu: &Gpu) -> Self {
        let heights = texture_binding(wgpu::TextureSampleType::Uint);
        let layout = gpu.bind_group_layout(
            "ground",
            &[&[TEXTURE, TEXTURE, UNIFORM, heights][..], &[TEXTURE; 6], &[SAMPLER; 2]].concat(),
        );
        let tint_layout = gpu.bind_group_layout("ground tint", &[TEXTURE; 2]);
        Self { layout, tint_layout, by_zone: ArcCache::default(), tiles_uploaded: 0 }
    }

    pub fn free_unused(&mut self) {
        self.by_zone.free_unused();
    }

    /// How many tiles of heights and paint were uploaded since this was last called.
    pub fn take_tiles_uploaded(&mut self) -> usize {
        std::mem::take(&mut self.tiles_uploaded)
    }

    pub(super) fn bind_group(
        &mut self,
        gpu: &Gpu,
        textures: &mut Textures,
        scene: &Arc<GroundScene>,
    ) -> wgpu::BindGroup {
        let ground = self.by_zone.get_or_insert_with(&scene.identity, GpuGround::new);
        if let Some((bound_scene, group)) = &ground.bound
            && bound_scene.as_ptr() == Arc::as_ptr(scene)
        {
            return group.clone();
        }
        self.tiles_uploaded += ground.update(gpu, scene);
        let group = ground.bind(gpu, &self.layout, textures, scene);
        ground.bound = Some((Arc::downgrade(scene), group.clone()));
        group
    }

    pub(super) fn tint_bind_group(
        &mut self,
        gpu: &Gpu,
        textures: &mut Textures,
        scene: &Arc<GroundScene>,
    ) -> wgpu::BindGroup {
        self.bind_group(gpu, textures, scene);
        let ground = self.by_zone.get_or_insert_with(&scene.identity, GpuGround::new);
        let views = [&ground.normals_and_limits, &ground.walkability]
            .map(|image| image.view().unwrap_or_else(|| textures.view(gpu, None)));
        gpu.bind_group("ground tint", &self.tint_layout, &views.each_ref().map(BindingResource::TextureView))
    }
}

impl GpuGround {
    fn new() -> Self {
        Self {
            bound: None,
            gradient: Vec2::ZERO,
            heights: MirroredImage::new("ground heights", TextureFormat::R16Uint, 0),
            normals_and_limits: MirroredImage::new("ground normals", TextureFormat::Rgba8Unorm, NORMAL_MARGIN),
            paint: MirroredImage::new("ground paint", TextureFormat::Rgba8Unorm, 0),
            walkability: MirroredImage::new("ground walkability", TextureFormat::Rgba8Unorm, 0),
        }
    }

    /// Uploads what has changed, and gives how many tiles of heights and paint that was.
    fn update(&mut self, gpu: &Gpu, scene: &GroundScene) -> usize {
        let scale = scene.image_to_zone().matrix3.diagonal();
        let gradient = (scale.y / f64::from(u16::MAX) / DVec2::new(scale.x, scale.z)).as_vec2();
        if self.gradient != gradient {
            self.gradient = gradient;
            self.normals_and_limits.clear();
        }
        self.normals_and_limits.update(gpu, Some(&scene.heights), |image, area| normal_texels(image, area, gradient));
        self.walkability.update(gpu, scene.reached.as_ref(), paint_texels);
        let height_tiles = self.heights.update(gpu, Some(&scene.heights), height_texels);
        let paint_tiles = self.paint.update(gpu, scene.paint.as_ref(), paint_texels);
        height_tiles + paint_tiles
    }

    fn bind(
        &self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        textures: &mut Textures,
        scene: &GroundScene,
    ) -> wgpu::BindGroup {
        let uniform = gpu.buffer("ground", wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&GroundUniform::of(scene)));
        let mut views = Vec::new();
        for image in [&self.normals_and_limits, &self.walkability, &self.heights, &self.paint] {
            views.push(image.view().unwrap_or_else(|| textures.view(gpu, None)));
        }
        // The first two layers have one texture.
        for layer in &layers(scene)[1..] {
            views.push(textures.view(gpu, Some(&layer.texture)));
        }
        let samplers = [Wrap::Clamp, Wrap::Repeat]
            .map(|wrap| textures.sampler(gpu, Sampling { wrap: [wrap; 2], pixelated: false }));

        let mut resources: Vec<_> = views.iter().map(BindingResource::TextureView).collect();
        resources.insert(2, uniform.as_entire_binding());
        resources.extend(samplers.iter().map(BindingResource::Sampler));
        gpu.bind_group("ground", layout, &resources)
    }
}

/// The two layers of grain, then the four painted ones. Ground with no paint never samples those.
fn layers(scene: &GroundScene) -> [&Layer; 6] {
    let [near, far] = &scene.material.grain;
    let [first, second, third, fourth] = match &scene.material.painted {
        Some(painted) => painted.each_ref(),
        None => [near; 4],
    };
    [near, far, first, second, third, fourth]
}

impl GroundUniform {
    fn of(scene: &GroundScene) -> Self {
        let footprint = scene.ground.footprint.moved(scene.centre);
        let scale_and_offset = |layer: &Layer| {
            let scale = footprint.size() / layer.span;
            let offset = (footprint.min / layer.span).rem_euclid(DVec2::ONE);
            Vec4::from((scale.as_vec2(), offset.as_vec2()))
        };
        Self {
            tints: match scene.ground.unknown {
                Some(_) => [MISSING_COLOUR; 4],
                None => TINTS.map(|tint| tint.extend(1.0)),
            },
            layers: layers(scene).map(scale_and_offset),
            height_range: DVec2::from(scene.height_range()).as_vec2(),
            cells: scene.heights.cells().as_vec2(),
        }
    }
}

fn height_texels(image: &Raster, area: [UVec2; 2]) -> Vec<u16> {
    image.region(area).iter().map(|pixel| pixel[0]).collect()
}

/// The share of each painted texture, from 0 to 255.
fn paint_texels(image: &Raster, area: [UVec2; 2]) -> Vec<[u8; 4]> {
    let shares = |pixel: Pixel| std::array::from_fn(|channel| ((pixel[channel] ^ UNPAINTED[channel]) >> 8) as u8);
    image.region(area).into_iter().map(shares).collect()
}

/// Each pixel's normal from 0 to 255, and in alpha whether the pixel is blocked.
fn normal_texels(image: &Raster, area: [UVec2; 2], gradient: Vec2) -> Vec<[u8; 4]> {
    let [first, last] = area;
    let read_from = first.saturating_sub(UVec2::splat(NORMAL_MARGIN));
    let read_to = (last + NORMAL_MARGIN).min(image.size() - 1);
    let pixels = image.region([read_from, read_to]);
    let size = read_to - read_from + 1;
    let texel = |at: UVec2| {
        let index = (at.y * size.x + at.x) as usize;
        let height = |offset: isize| f32::from(pixels[index.wrapping_add_signed(offset)][0]);
        let along_x = derivative(at.x, size.x, height);
        let along_z = derivative(at.y, size.y, |steps| height(steps * size.x as isize));
        let slope = Vec2::new(along_x, along_z) * gradient;
        let [x, z, y] = ((-slope).extend(1.0).normalize() * 127.5 + 128.0).to_array().map(|component| component as u8);
        [x, y, z, if blocks(pixels[index]) { 255 } else { 0 }]
    };
    grid(last - first + 1).map(|step| texel(first - read_from + step)).collect()
}

/// The rise for each step at one of a row of `count` heights. `height` gives the one that is so many steps further.
#[inline]
fn derivative(index: u32, count: u32, height: impl Fn(isize) -> f32) -> f32 {
    // At an edge, a curve through three points guesses what the neighbour's slope there will be.
    match (index, count - 1 - index) {
        (1.., 1..) => (height(1) - height(-1)) / 2.0,
        (0, 2..) => (4.0 * height(1) - 3.0 * height(0) - height(2)) / 2.0,
        (2.., 0) => (height(-2) + 3.0 * height(0) - 4.0 * height(-1)) / 2.0,
        (0, 1) => height(1) - height(0),
        (1, 0) => height(0) - height(-1),
        (0, 0) => 0.0,
    }
}
