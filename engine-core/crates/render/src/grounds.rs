//! The images of each zone's ground on the GPU. An edit replaces only the tiles that it touched.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable, cast_slice};
use engine_assets::Raster;
use engine_assets::lim_tex::blocks;
use engine_assets::model::{Sampling, Wrap};
use engine_assets::raster::grid;
use engine_level::prelude::*;
use engine_level::scene::{GroundScene, MISSING_COLOUR};
use engine_level::terrain::look::{Layer, TINTS};
use engine_level::terrain::paint::UNPAINTED;
use glam::{DVec2, UVec2, Vec2, Vec4};
use wgpu::{BindingResource, TextureFormat, TextureUsages};

use super::Gpu;
use super::resources::Resources;

/// `Land` in ground.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LandUniform {
    tints: [Vec4; 4],
    /// From a place on the zone to a texture: scale, then offset. Two of grain, then four painted ones.
    layers: [Vec4; 6],
    height_range: Vec2,
    cells: Vec2,
}

/// A texture, and the image that it is up to date with.
struct Mirror {
    texture: wgpu::Texture,
    shows: Option<Arc<Raster>>,
}

struct Uploaded {
    lineage: Weak<()>,
    bound: Option<(Weak<GroundScene>, wgpu::BindGroup)>,
    /// The rise of one step of red over the width and the depth of a cell, which the normals were made with.
    gradient: Vec2,
    /// Heights, normals with limits, paint, and where a player gets to.
    mirrors: [Option<Mirror>; 4],
}

#[derive(Default)]
pub struct Grounds {
    by_lineage: HashMap<usize, Uploaded>,
    pub tiles_uploaded: usize,
}

impl Grounds {
    pub fn free_unused(&mut self) {
        self.by_lineage.retain(|_, uploaded| uploaded.lineage.strong_count() > 0);
    }

    pub fn bind(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        resources: &mut Resources,
        scene: &Arc<GroundScene>,
    ) -> wgpu::BindGroup {
        let uploaded = self.by_lineage.entry(Arc::as_ptr(&scene.lineage).addr()).or_insert_with(|| Uploaded {
            lineage: Arc::downgrade(&scene.lineage),
            bound: None,
            gradient: Vec2::ZERO,
            mirrors: Default::default(),
        });
        if let Some((_, group)) = uploaded.bound.as_ref().filter(|(shown, _)| shown.as_ptr() == Arc::as_ptr(scene)) {
            return group.clone();
        }
        self.tiles_uploaded += uploaded.catch_up(gpu, scene);
        let uniform = gpu.buffer(wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&LandUniform::of(scene)));
        let own = |mirror: &Option<Mirror>| {
            mirror.as_ref().map_or(resources.texture(gpu, None), |it| it.texture.create_view(&Default::default()))
        };
        let mut views = Vec::from(uploaded.mirrors.each_ref().map(own));
        views.extend(layers(scene)[1..].iter().map(|layer| resources.texture(gpu, Some(&layer.texture))));
        let samplers = [Wrap::Clamp, Wrap::Repeat]
            .map(|wrap| resources.sampler(gpu, Sampling { wrap: [wrap; 2], pixelated: false }));
        let mut entries = vec![uniform.as_entire_binding()];
        entries.extend(
            views.iter().map(BindingResource::TextureView).chain(samplers.iter().map(BindingResource::Sampler)),
        );
        uploaded.bound.insert((Arc::downgrade(scene), gpu.bind(layout, &entries))).1.clone()
    }
}

fn layers(scene: &GroundScene) -> [&Layer; 6] {
    let [near, far] = &scene.look.grain;
    let [first, second, third, fourth] = scene.look.painted.as_ref().map_or([near; 4], |layers| layers.each_ref());
    [near, far, first, second, third, fourth]
}

impl LandUniform {
    fn of(scene: &GroundScene) -> Self {
        let footprint = scene.ground.footprint.moved(scene.centre);
        let mapping = |layer: &Layer| {
            Vec4::from((
                (footprint.size() / layer.span).as_vec2(),
                (footprint.min / layer.span).rem_euclid(DVec2::ONE).as_vec2(),
            ))
        };
        Self {
            tints: if scene.ground.unknown.is_some() {
                [MISSING_COLOUR; 4]
            } else {
                TINTS.map(|tint| tint.extend(1.0))
            },
            layers: layers(scene).map(mapping),
            height_range: DVec2::from(scene.height_range()).as_vec2(),
            cells: scene.heights.cells().as_vec2(),
        }
    }
}

impl Uploaded {
    /// Gives how many tiles that took.
    fn catch_up(&mut self, gpu: &Gpu, scene: &GroundScene) -> usize {
        let scale = scene.image_to_zone().matrix3.diagonal();
        let gradient = (scale.y / f64::from(u16::MAX) / DVec2::new(scale.x, scale.z)).as_vec2();
        let [heights, normals, paint, reached] = &mut self.mirrors;
        if std::mem::replace(&mut self.gradient, gradient) != gradient {
            *normals = None;
        }
        let red = |image: &Raster, area| image.region(area).iter().map(|pixel| pixel[0]).collect::<Vec<_>>();
        let shares = |image: &Raster, area| {
            let pixels = image.region(area).into_iter();
            pixels
                .map(|it| std::array::from_fn(|channel| ((it[channel] ^ UNPAINTED[channel]) >> 8) as u8))
                .collect::<Vec<[u8; 4]>>()
        };
        // A normal depends on the pixels around it.
        follow(gpu, normals, (Some(&scene.heights), TextureFormat::Rgba8Unorm, 2), |it, area| {
            normals_in(it, area, gradient)
        });
        follow(gpu, reached, (scene.reached.as_ref(), TextureFormat::Rgba8Unorm, 0), shares);
        follow(gpu, heights, (Some(&scene.heights), TextureFormat::R16Uint, 0), red)
            + follow(gpu, paint, (scene.paint.as_ref(), TextureFormat::Rgba8Unorm, 0), shares)
    }
}

/// Writes each tile that has changed, with a margin, and gives how many there were.
fn follow<T: Pod>(
    gpu: &Gpu,
    mirror: &mut Option<Mirror>,
    (image, format, margin): (Option<&Arc<Raster>>, TextureFormat, u32),
    texels: impl Fn(&Raster, [UVec2; 2]) -> Vec<T>,
) -> usize {
    mirror.take_if(|it| it.shows.as_ref().map(|old| old.size()) != image.map(|new| new.size()));
    let Some(image) = image else { return 0 };
    let mirror = mirror.get_or_insert_with(|| {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        Mirror {
            texture: gpu.device.create_texture(&Gpu::texture_descriptor(image.size().into(), format, usage)),
            shows: None,
        }
    });
    let changed = image.tiles_changed_from(mirror.shows.replace(image.clone()).as_deref());
    for [first, last] in &changed {
        let (first, last) = (first.saturating_sub(UVec2::splat(margin)), (last + margin).min(image.size() - 1));
        let (size, origin) = (last - first + 1, wgpu::Origin3d { x: first.x, y: first.y, z: 0 });
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..mirror.texture.as_image_copy() },
            cast_slice(&texels(image, [first, last])),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(size.x * size_of::<T>() as u32), ..Default::default() },
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        );
    }
    changed.len()
}

/// Each normal from 0 to 255, and then whether the pixel is blocked.
fn normals_in(image: &Raster, [first, last]: [UVec2; 2], gradient: Vec2) -> Vec<[u8; 4]> {
    let (from, to) = (first.saturating_sub(UVec2::splat(2)), (last + 2).min(image.size() - 1));
    let (pixels, size) = (image.region([from, to]), to - from + 1);
    let normal = |at: UVec2| {
        let index = (at.y * size.x + at.x) as usize;
        let rise = |at: u32, count: u32, stride: u32| {
            let height = |steps: isize| f32::from(pixels[index.wrapping_add_signed(steps * stride as isize)][0]);
            // At an edge, a curve through three points guesses what the neighbour's slope there will be.
            match (at, count - 1 - at) {
                (1.., 1..) => (height(1) - height(-1)) / 2.0,
                (0, 2..) => (4.0 * height(1) - 3.0 * height(0) - height(2)) / 2.0,
                (2.., 0) => (height(-2) + 3.0 * height(0) - 4.0 * height(-1)) / 2.0,
                (0, 1) => height(1) - height(0),
                (1, 0) => height(0) - height(-1),
                (0, 0) => 0.0,
            }
        };
        let slope = Vec2::new(rise(at.x, size.x, 1), rise(at.y, size.y, size.x)) * gradient;
        let [x, z, y] = ((-slope).extend(1.0).normalize() * 127.5 + 128.0).to_array().map(|it| it as u8);
        [x, y, z, if blocks(pixels[index]) { 255 } else { 0 }]
    };
    grid(last - first + 1).map(|step| normal(first - from + step)).collect()
}
