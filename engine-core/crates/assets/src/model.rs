//! A model in map space, whatever file it came from.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use easy_ext::ext;
use engine_base::prelude::*;
use engine_base::space::{Bounds, Ray};
use glam::{Vec2, Vec3, Vec4};
use parry3d::bounding_volume::Aabb;
use parry3d::query::RayCast;
use parry3d::shape::{TriMesh, Triangle};

use super::rig::Rig;
use super::texture::Texture;

/// A corner of a triangle, with its node's transform applied.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// (0, 0) is the texture's top left.
    pub uv: Vec2,
    /// sRGB, with straight alpha.
    pub colour: [u8; 4],
}

/// How a material's alpha is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Drawn only where alpha reaches this.
    CutOut(f32),
    Blend,
    /// The format does not say, so the texture's own pixels decide.
    AsTextureSuggests,
}

/// What happens past a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

/// How a texture is sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub wrap: [Wrap; 2],
    /// Magnified without smoothing.
    pub pixelated: bool,
}

/// Where a material's texture is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TextureSource {
    /// A file name as the model spells it, then other spellings to try.
    File(Vec<String>),
    /// Why the model's own copy of it is of no use.
    Unreadable(String),
    /// The bytes of an image file inside the model.
    Embedded { label: String, bytes: Arc<[u8]> },
}

/// A texture that one of a material's colours is multiplied with.
#[derive(Clone, Default)]
pub struct TextureSlot {
    pub source: Option<TextureSource>,
    /// Filled in from `source` by the asset cache.
    pub image: Option<Arc<Texture>>,
}

/// The look of some triangles.
#[derive(Clone)]
pub struct Material {
    /// Linear, with straight alpha.
    pub colour: Vec4,
    pub texture: TextureSlot,
    /// Linear light that the surface gives off.
    pub glow: Vec3,
    /// It shares the coordinates and sampling of `texture`.
    pub glow_texture: TextureSlot,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    pub sampling: Sampling,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            colour: Vec4::ONE,
            texture: TextureSlot::default(),
            glow: Vec3::ZERO,
            glow_texture: TextureSlot::default(),
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            sampling: Sampling::default(),
        }
    }
}

/// The triangles that share a material.
#[derive(Clone)]
pub struct Part {
    pub indices: Range<u32>,
    pub material: Material,
}

/// Triangles, materials and animation. Front faces are clockwise.
pub struct Model {
    #[doc(hidden)]
    pub vertices: Vec<Vertex>,
    #[doc(hidden)]
    pub indices: Vec<u32>,
    #[doc(hidden)]
    pub parts: Vec<Part>,
    #[doc(hidden)]
    pub rig: Rig,
    /// What was wrong with its textures.
    #[doc(hidden)]
    pub warnings: Vec<super::AssetError>,
    bounds: Bounds,
    clip_bounds: Vec<OnceLock<Bounds>>,
    part_centres: OnceLock<Vec<Vec3>>,
    collider: OnceLock<Option<TriMesh>>,
}

impl Model {
    /// The box around its triangles at rest.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }
}

#[ext(ModelExt)]
pub impl Model {
    fn new(vertices: Vec<Vertex>, indices: Vec<u32>, parts: Vec<Part>, rig: Rig) -> Self {
        let (min, max) = (vertices.iter())
            .fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), it| (min.min(it.position), max.max(it.position)));
        let bounds = Bounds { min: min.as_dvec3(), max: max.as_dvec3() };
        let clip_bounds = vec![OnceLock::new(); rig.clips.len()];
        Self {
            vertices,
            indices,
            parts,
            rig,
            warnings: Vec::new(),
            bounds,
            clip_bounds,
            part_centres: OnceLock::new(),
            collider: OnceLock::new(),
        }
    }

    /// A box that it stays in while it plays a clip.
    fn bounds_in_clip(&self, clip: usize) -> Bounds {
        const MOMENTS: usize = 32;
        const MOST_POINTS: usize = 2000;
        *self.clip_bounds[clip].get_or_init(|| {
            let points = self.vertices.iter().enumerate().step_by(self.vertices.len() / MOST_POINTS + 1);
            let sampled = Bounds::around((0..=MOMENTS).flat_map(|moment| {
                let pose = self.rig.pose(&self.rig.clips[clip], moment as f32 / MOMENTS as f32);
                points.clone().map(move |(index, it)| self.rig.posed_point(&pose, index, it.position).as_dvec3())
            }));
            // Room for what lies between the samples.
            let margin = sampled.radius() * 0.08;
            if margin.is_finite() {
                Bounds { min: sampled.min - margin, max: sampled.max + margin }
            } else {
                self.bounds
            }
        })
    }

    /// How far along a ray its nearest triangle is, `progress` (0 to 1) through a clip.
    fn cast_in_clip(&self, ray: &Ray, clip: usize, progress: f32) -> Option<f64> {
        let (enter, _) = ray.through(&self.bounds_in_clip(clip))?;
        let pose = self.rig.pose(&self.rig.clips[clip], progress);
        let posed = |(index, vertex): (usize, &Vertex)| self.rig.posed_point(&pose, index, vertex.position);
        let points: Vec<Vec3> = self.vertices.iter().enumerate().map(posed).collect();
        let near = parry3d::query::Ray::new(ray.at(enter).as_vec3(), ray.direction.as_vec3());
        let hits = self.indices.as_chunks().0.iter().filter_map(|corners: &[u32; 3]| {
            Triangle::from(corners.map(|corner| points[corner as usize])).cast_local_ray(&near, f32::MAX, false)
        });
        hits.reduce(f32::min).map(|distance| enter + f64::from(distance))
    }

    /// The middle of each part at rest.
    fn part_centres(&self) -> &[Vec3] {
        let centre = |Part { indices, .. }: &Part| {
            let corners = self.indices[indices.start as usize..indices.end as usize].iter();
            Bounds::around(corners.map(|&index| self.vertices[index as usize].position.as_dvec3())).centre().as_vec3()
        };
        self.part_centres.get_or_init(|| self.parts.iter().map(centre).collect())
    }

    /// How far along a ray its nearest triangle is, at rest.
    fn cast(&self, ray: &Ray) -> Option<f64> {
        let (enter, _) = ray.through(&self.bounds)?;
        // Starting just outside the box keeps f32 precise for a ray from far away.
        let skipped = (enter - self.bounds.radius() / ray.direction.length()).max(0.0);
        let near = parry3d::query::Ray::new(ray.at(skipped).as_vec3(), ray.direction.as_vec3());
        let distance = self.collider()?.cast_local_ray(&near, f32::MAX, false)?;
        Some(skipped + f64::from(distance))
    }

    /// The triangles at rest that may lie in a box.
    fn triangles_in(&self, bounds: Bounds) -> Vec<[Vec3; 3]> {
        let (Some(mesh), aabb) = (self.collider(), Aabb::new(bounds.min.as_vec3(), bounds.max.as_vec3())) else {
            return Vec::new();
        };
        mesh.bvh().intersect_aabb(&aabb).map(|index| *mesh.triangle(index).vertices()).collect()
    }

    /// Built when it is first needed. `None` where there are no triangles.
    fn collider(&self) -> Option<&TriMesh> {
        let points = || self.vertices.iter().map(|vertex| vertex.position).collect();
        self.collider.get_or_init(|| TriMesh::new(points(), self.indices.as_chunks().0.to_vec()).ok()).as_ref()
    }

    /// The base-colour file names as the model spells them, each once.
    fn texture_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for part in &self.parts {
            if let Some(TextureSource::File(spellings)) = &part.material.texture.source {
                names.extend(spellings.first().map(String::as_str).filter(|name| !names.contains(name)));
            }
        }
        names
    }
}

/// An sRGB channel from 0 to 1 as linear light.
pub fn to_linear(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}

/// Linear light as an sRGB channel from 0 to 1.
pub fn to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// Four channels from 0 to 1 as bytes.
pub fn colour_bytes(colour: Vec4) -> [u8; 4] {
    colour.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
}
