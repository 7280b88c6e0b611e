//! One zone's ground at one level of detail, with its textures. An edit replaces only the tiles that it touched.

use std::sync::{Arc, LazyLock, OnceLock, Weak};

use engine_assets::Raster;
use engine_assets::model::{Sampling, Wrap};
use engine_assets::streaming::reduced;
use engine_level::prelude::*;
use engine_level::scene::GroundScene;
use engine_level::terrain::material::{self, Material};
use engine_level::terrain::relief::{self, Chunk, LowestHeights};
use glam::{DAffine3, DVec2, UVec2, Vec2, Vec3Swizzles};
use image::ColorType;
use wgpu::{BindingResource, BindingType, TextureFormat, TextureSampleType};

use super::detail::height_error;
use super::loaded::Loaded;
use super::materials::MaterialArrays;
use super::mirrored_image::MirroredImage;
use super::paint_atlas::PaintAtlas;
use super::texels::{self, NORMAL_MARGIN};
use super::uniform::GroundUniform;
use crate::device::{Gpu, SAMPLER, TEXTURE, UNIFORM, texture_binding};
use crate::textures::Textures;

/// The heights of a ground that has no LimTex. It blocks nothing.
static FLAT: LazyLock<Arc<Raster>> =
    LazyLock::new(|| Arc::new(Raster::from_fn(UVec2::splat(2), ColorType::Rgb8, |_| [0; 4])));

/// What the bind groups of all zones share.
pub struct Bindings {
    /// The layout of the bind group that ground.wgsl declares.
    pub layout: wgpu::BindGroupLayout,
    /// The layout of its first two bindings alone.
    pub tint_layout: wgpu::BindGroupLayout,
    pub(super) materials: MaterialArrays,
    /// It stands for an image that a zone lacks.
    blank: wgpu::TextureView,
}

impl Bindings {
    pub fn new(gpu: &Gpu) -> Self {
        let heights = texture_binding(TextureSampleType::Uint);
        let array = BindingType::Texture {
            sample_type: TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let entries = [TEXTURE, TEXTURE, UNIFORM, heights, TEXTURE, TEXTURE, TEXTURE, array, array, SAMPLER, SAMPLER];
        Self {
            layout: gpu.bind_group_layout("ground", &entries),
            tint_layout: gpu.bind_group_layout("ground tint", &[TEXTURE; 2]),
            materials: MaterialArrays::new(gpu),
            blank: gpu.filled_texture("no ground image", [1; 2], TextureFormat::Rgba8Unorm, &[&[255, 255, 255, 0]]),
        }
    }

    fn or_blank<'a>(&'a self, view: Option<&'a wgpu::TextureView>) -> BindingResource<'a> {
        BindingResource::TextureView(view.unwrap_or(&self.blank))
    }

    pub(super) fn tint_bind_group(&self, gpu: &Gpu, drawn: Option<&DrawnGround>) -> wgpu::BindGroup {
        let views = drawn.map(|drawn| [drawn.images.normals_and_limits.view(), drawn.images.walkability.view()]);
        gpu.bind_group("ground tint", &self.tint_layout, &views.unwrap_or_default().map(|view| self.or_blank(view)))
    }
}

pub struct DrawnGround {
    pub loaded: Arc<Loaded>,
    /// There are none where a model is drawn instead.
    pub chunks: Vec<Chunk>,
    /// How far its heights are off for being a summary.
    pub error: f64,
    scene: Weak<GroundScene>,
    asset_generation: u64,
    /// The LimTex at a size that can be drawn, or a flat stand-in.
    heights: Arc<Raster>,
    lowest_heights: OnceLock<LowestHeights>,
    images: GpuImages,
    /// Its bind group, with the version of the material arrays that it was made for.
    bound: Option<(u64, wgpu::BindGroup)>,
}

struct GpuImages {
    /// The rise of one step of red over the width and the depth of a cell, which the normals were made with.
    gradient: Vec2,
    heights: MirroredImage,
    normals_and_limits: MirroredImage,
    holes: MirroredImage,
    walkability: MirroredImage,
    paint: PaintAtlas,
}

impl DrawnGround {
    /// Takes from `old` whatever still fits. Also gives how many tiles of heights and paint had to be uploaded.
    pub(super) fn new(gpu: &Gpu, scene: &Arc<GroundScene>, loaded: Loaded, old: Option<Self>) -> (Self, usize) {
        let heights = relief::drawable(loaded.ground.lim_tex.as_ref().unwrap_or(&FLAT));
        let chunks = match &old {
            _ if loaded.ground.surface.is_some() => Vec::new(),
            Some(old) if !old.chunks.is_empty() => relief::chunks(&heights, Some((&old.heights, &old.chunks))),
            _ => relief::chunks(&heights, None),
        };
        let mut drawn = Self {
            error: height_error(scene, loaded.detail),
            loaded: Arc::new(loaded),
            chunks,
            scene: Arc::downgrade(scene),
            asset_generation: scene.assets.generation(),
            heights,
            lowest_heights: OnceLock::new(),
            images: old.map_or_else(GpuImages::new, |old| old.images),
            bound: None,
        };
        let tiles = drawn.upload(gpu, scene.reached.as_ref());
        (drawn, tiles)
    }

    /// Whether it shows this state of the ground, with the materials that its files have now.
    pub(super) fn is_of(&self, scene: &Arc<GroundScene>) -> bool {
        let has_files = || self.materials().next().is_some();
        self.scene.as_ptr() == Arc::as_ptr(scene)
            && (self.asset_generation == scene.assets.generation() || !has_files())
    }

    fn upload(&mut self, gpu: &Gpu, reached: Option<&Arc<Raster>>) -> usize {
        let scale = self.image_to_zone().matrix3.diagonal();
        let gradient = (scale.y / f64::from(u16::MAX) / DVec2::new(scale.x, scale.z)).as_vec2();
        let images = &mut self.images;
        if std::mem::replace(&mut images.gradient, gradient) != gradient {
            images.normals_and_limits.clear();
        }
        images
            .normals_and_limits
            .update(gpu, Some(&self.heights), |image, area| texels::normals(image, area, gradient));
        let walkability = reached.map(|image| reduced(image, self.loaded.detail));
        images.walkability.update(gpu, walkability.as_ref(), texels::red_bytes);
        let holes = self.loaded.ground.holes.as_ref().map(relief::drawable);
        images.heights.update(gpu, Some(&self.heights), texels::heights)
            + images.holes.update(gpu, holes.as_ref(), texels::red_bytes)
            + images.paint.update(gpu, &self.loaded.blend.paint)
    }

    /// The matrix to the zone's own space, from a pixel of its heights as X and Z, and its red, from 0 to 1, as Y.
    pub fn image_to_zone(&self) -> DAffine3 {
        let footprint = self.loaded.ground.footprint;
        let [low, high] = self.loaded.height_range();
        let cell = footprint.size() / self.heights.cells().as_dvec2();
        DAffine3::from_translation(footprint.min.extend(low).xzy())
            * DAffine3::from_scale(cell.extend(high - low).xzy())
    }

    /// What its ground is sure to reach everywhere, for hiding things behind it.
    pub fn lowest_heights(&self) -> &LowestHeights {
        self.lowest_heights.get_or_init(|| LowestHeights::of(&self.heights, self.loaded.height_range()))
    }

    pub fn is_painted(&self) -> bool {
        self.images.paint.pages_of_shares() > 0
    }

    pub fn is_tinted(&self) -> bool {
        self.images.paint.is_tinted()
    }

    pub(super) fn materials(&self) -> impl Iterator<Item = &Material> {
        self.loaded.blend.materials.iter().flatten()
    }

    /// How much memory its textures take.
    pub(super) fn bytes(&self) -> usize {
        let GpuImages { heights, normals_and_limits, holes, walkability, paint, .. } = &self.images;
        [heights, normals_and_limits, holes, walkability].map(MirroredImage::bytes).iter().sum::<usize>()
            + paint.bytes()
    }

    pub(super) fn bind_group(&mut self, gpu: &Gpu, bindings: &Bindings, textures: &mut Textures) -> wgpu::BindGroup {
        let version = bindings.materials.version;
        if let Some((_, group)) = self.bound.as_ref().filter(|(own, _)| *own == version) {
            return group.clone();
        }
        let images = &self.images;
        let uniform = GroundUniform::new(&self.loaded, self.heights.cells(), &images.paint, &bindings.materials);
        let uniform = gpu.buffer("ground", wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&uniform));
        let grain = textures.view(gpu, Some(material::grain()));
        let [clamping, repeating] = [Wrap::Clamp, Wrap::Repeat]
            .map(|wrap| textures.sampler(gpu, Sampling { wrap: [wrap; 2], pixelated: false }));
        let [colours, reliefs] = bindings.materials.views.each_ref().map(BindingResource::TextureView);
        let resources = [
            bindings.or_blank(images.normals_and_limits.view()),
            bindings.or_blank(images.walkability.view()),
            uniform.as_entire_binding(),
            bindings.or_blank(images.heights.view()),
            bindings.or_blank(images.holes.view()),
            bindings.or_blank(images.paint.view()),
            BindingResource::TextureView(&grain),
            colours,
            reliefs,
            BindingResource::Sampler(&clamping),
            BindingResource::Sampler(&repeating),
        ];
        let group = gpu.bind_group("ground", &bindings.layout, &resources);
        self.bound = Some((version, group.clone()));
        group
    }
}

impl GpuImages {
    fn new() -> Self {
        Self {
            gradient: Vec2::ZERO,
            heights: MirroredImage::new("ground heights", TextureFormat::R16Uint, 0),
            normals_and_limits: MirroredImage::new("ground normals", TextureFormat::Rgba8Unorm, NORMAL_MARGIN),
            holes: MirroredImage::new("ground holes", TextureFormat::R8Unorm, 0),
            walkability: MirroredImage::new("ground walkability", TextureFormat::R8Unorm, 0),
            paint: PaintAtlas::default(),
        }
    }
}
