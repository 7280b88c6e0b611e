//! Materials, and the textures that they refer to.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::Vertex;
use crate::alpha::Alpha;
use crate::texture::{Packed, Texture};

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
#[derive(Clone, Debug, PartialEq)]
pub enum TextureSource {
    /// A file name as the model spells it, then other spellings to try.
    File(Vec<String>),
    /// Why the model's own copy of it is of no use.
    Unreadable(String),
    /// The bytes of an image file inside the model. They are let go once the texture has been made.
    Embedded { label: String, bytes: Arc<[u8]> },
    /// Two images that make one texture.
    Packed(Box<Packed<TextureSource>>),
}

impl TextureSource {
    /// The spellings of each file that it names.
    pub fn files(&self) -> Vec<&[String]> {
        match self {
            Self::File(spellings) => vec![spellings],
            Self::Packed(packed) => packed.images.iter().flatten().flat_map(Self::files).collect(),
            Self::Unreadable(_) | Self::Embedded { .. } => Vec::new(),
        }
    }
}

/// One of a material's maps, and how it lies on the surface.
#[derive(Clone, Default)]
pub struct TextureSlot {
    pub source: Option<TextureSource>,
    /// Filled in from `source` by the asset cache.
    pub image: Option<Arc<Texture>>,
    pub sampling: Sampling,
    /// Whether it goes by a vertex's second coordinates. The base colour never does.
    pub uses_second_uv: bool,
    /// From a vertex's coordinates to the texture's.
    pub transform: Affine2,
}

impl TextureSlot {
    /// A texture that repeats, and lies as a vertex's first coordinates say.
    pub fn of(source: Option<TextureSource>) -> Self {
        Self { source, ..Self::default() }
    }

    /// Where a vertex is on the texture.
    pub fn uv(&self, vertex: &Vertex) -> Vec2 {
        self.transform.transform_point2(if self.uses_second_uv { vertex.second_uv } else { vertex.uv })
    }
}

/// How a surface is shaded, in the terms of glTF's metallic-roughness model.
#[derive(Clone)]
pub struct Material {
    /// It may be empty.
    pub name: String,
    /// The base colour: linear, with straight alpha.
    pub colour: Vec4,
    pub texture: TextureSlot,
    /// The linear light that the surface gives off. It is above 1 where the file gives it a strength.
    pub emissive: Vec3,
    pub emissive_texture: TextureSlot,
    pub metallic: f32,
    pub roughness: f32,
    /// A factor on how much a surface that is no metal reflects. At 0 it is wholly matte.
    pub specular: f32,
    /// Its green multiplies the roughness, and its blue the metalness.
    pub metallic_roughness_texture: TextureSlot,
    /// In tangent space, with green up.
    pub normal_texture: TextureSlot,
    pub normal_scale: f32,
    /// Its red is how much ambient light arrives.
    pub occlusion_texture: TextureSlot,
    pub occlusion_strength: f32,
    pub alpha: Alpha,
    /// Whether it is marked as blended, but its texture is only ever solid or clear, as that of leaves is.
    pub has_hard_edges: bool,
    pub double_sided: bool,
    pub unlit: bool,
}

impl Material {
    /// What its alpha does when it is drawn. Cutting out needs no sorting and casts shadows, which blending cannot.
    pub fn drawn_alpha(&self) -> Alpha {
        match self.alpha {
            Alpha::Blend if self.has_hard_edges => Alpha::CutOut(0.5),
            Alpha::AsTextureSuggests => Alpha::Opaque,
            alpha @ (Alpha::Opaque | Alpha::CutOut(_) | Alpha::Blend) => alpha,
        }
    }

    /// Every slot, with the base colour and the emissive one first.
    pub fn slots(&self) -> [&TextureSlot; 5] {
        [
            &self.texture,
            &self.emissive_texture,
            &self.metallic_roughness_texture,
            &self.normal_texture,
            &self.occlusion_texture,
        ]
    }

    /// The slots in the order of [`Material::slots`].
    pub(crate) fn slots_mut(&mut self) -> [&mut TextureSlot; 5] {
        [
            &mut self.texture,
            &mut self.emissive_texture,
            &mut self.metallic_roughness_texture,
            &mut self.normal_texture,
            &mut self.occlusion_texture,
        ]
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            colour: Vec4::ONE,
            texture: TextureSlot::default(),
            emissive: Vec3::ZERO,
            emissive_texture: TextureSlot::default(),
            metallic: 0.0,
            roughness: 1.0,
            specular: 1.0,
            metallic_roughness_texture: TextureSlot::default(),
            normal_texture: TextureSlot::default(),
            normal_scale: 1.0,
            occlusion_texture: TextureSlot::default(),
            occlusion_strength: 1.0,
            alpha: Alpha::Opaque,
            has_hard_edges: false,
            double_sided: false,
            unlit: false,
        }
    }
}
