//! Materials, and the textures that they refer to.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use crate::alpha::Alpha;
use crate::texture::Texture;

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

/// How a surface is shaded.
#[derive(Clone)]
pub struct Material {
    /// The base colour: linear, with straight alpha.
    pub colour: Vec4,
    pub texture: TextureSlot,
    /// The emissive colour: linear light that the surface gives off.
    pub emissive: Vec3,
    /// The emissive texture, which shares the coordinates and sampling of `texture`.
    pub emissive_texture: TextureSlot,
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
            emissive: Vec3::ZERO,
            emissive_texture: TextureSlot::default(),
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            sampling: Sampling::default(),
        }
    }
}
