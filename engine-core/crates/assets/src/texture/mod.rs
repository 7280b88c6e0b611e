//! Images for materials, each held once however many files contain it.
//!
//! A [`Texture`] keeps the compressed bytes that it came from, and a small preview. Its full pixels stay only until the
//! renderer has taken them, and are decoded again for whoever asks later. The `pool` shares textures by the hash of
//! those bytes, so a kit whose every file embeds one atlas decodes and uploads it once.

mod alpha_channel;
pub(crate) mod mipmaps;
mod packed;
mod pool;

use std::sync::{Arc, Mutex};

use engine_base::content_hash::ContentHash;
use engine_base::sync::lock;
use image::RgbaImage;

use crate::alpha::Alpha;
use crate::image_file::{self, ImageError};

pub use mipmaps::{of_data as data_mipmaps, store_coverage};
pub use packed::{Packed, Packing};

/// The longest side of a preview.
const PREVIEW_SIDE: u32 = 256;

/// Pixels with straight alpha, each level half the size of the one before, down to one pixel.
pub type Mipmaps = Arc<[RgbaImage]>;

/// What a texture is wanted for, which decides how much of it is decoded and kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    /// It is drawn on a model.
    Colour,
    /// It holds numbers for a model's material, such as normals, which are not sRGB.
    Data,
    /// The program made it, and also samples it without a GPU, so its pixels stay.
    Made,
    /// Nothing draws it. Its file is checked, and is not decoded until somebody asks.
    Stored,
}

enum Content {
    File(Arc<[u8]>),
    Packed(Packed<Arc<Texture>>),
    /// Pixels that the program made, and so cannot decode again.
    Made(Mipmaps),
}

pub struct Texture {
    content: Content,
    hash: ContentHash,
    pub usage: Usage,
    pixels: Mutex<Option<Mipmaps>>,
    /// Its mipmaps from 256 pixels a side down. One that is only stored has a white pixel.
    pub preview: Mipmaps,
    /// Its width and height.
    pub size: [u32; 2],
    /// What its alpha channel looks meant for.
    pub suggested_alpha: Alpha,
    /// Whether it is solid or clear everywhere but at the edges between those.
    pub has_hard_edges: bool,
}

impl Texture {
    /// A texture of pixels that have no file.
    pub fn new(image: RgbaImage) -> Self {
        let hash = ContentHash::of(&image);
        let levels = Mipmaps::from(mipmaps::of_colours(image));
        Self::decoded(Content::Made(levels.clone()), hash, Usage::Made, levels)
    }

    /// The texture in an image file's bytes.
    pub(crate) fn of_file(bytes: Arc<[u8]>, usage: Usage) -> Result<Arc<Self>, ImageError> {
        let hash = ContentHash::of(&bytes);
        pool::shared(hash, usage, || Self::load(Content::File(bytes), hash, usage))
    }

    pub(crate) fn of_packed(packed: Packed<Arc<Self>>, usage: Usage) -> Result<Arc<Self>, ImageError> {
        let hash = packed.hash();
        pool::shared(hash, usage, || Self::load(Content::Packed(packed), hash, usage))
    }

    fn load(content: Content, hash: ContentHash, usage: Usage) -> Result<Self, ImageError> {
        if usage != Usage::Stored {
            let levels = content.mipmaps(usage)?;
            return Ok(Self::decoded(content, hash, usage, levels));
        }
        let size = match &content {
            Content::File(bytes) => image_file::inspect(bytes)?,
            Content::Packed(packed) => packed.size(),
            Content::Made(levels) => levels[0].dimensions().into(),
        };
        let preview = [RgbaImage::from_pixel(1, 1, [255; 4].into())].into();
        Ok(Self {
            content,
            hash,
            usage,
            pixels: Mutex::default(),
            preview,
            size,
            suggested_alpha: Alpha::Opaque,
            has_hard_edges: false,
        })
    }

    fn decoded(content: Content, hash: ContentHash, usage: Usage, levels: Mipmaps) -> Self {
        let preview = match levels.partition_point(|level| level.width().max(level.height()) > PREVIEW_SIDE) {
            0 => levels.clone(),
            first => levels[first..].into(),
        };
        let size = levels[0].dimensions().into();
        let suggested_alpha =
            if usage == Usage::Data { Alpha::Opaque } else { alpha_channel::suggested_use(&levels[0]) };
        let has_hard_edges = suggested_alpha != Alpha::Opaque && alpha_channel::has_hard_edges(&levels[0]);
        Self { content, hash, usage, pixels: Mutex::new(Some(levels)), preview, size, suggested_alpha, has_hard_edges }
    }

    /// What tells it from any texture with other content.
    pub fn hash(&self) -> ContentHash {
        self.hash
    }

    /// The bytes of its image file, if it has just one.
    pub fn file(&self) -> Option<&[u8]> {
        match &self.content {
            Content::File(bytes) => Some(bytes),
            Content::Packed(_) | Content::Made(_) => None,
        }
    }

    /// The size of the files that it was decoded from.
    pub(crate) fn file_bytes(&self) -> usize {
        match &self.content {
            Content::File(bytes) => bytes.len(),
            Content::Packed(packed) => packed.images.iter().flatten().map(|image| image.file_bytes()).sum(),
            Content::Made(_) => 0,
        }
    }

    /// Its pixels at full size.
    pub fn image(&self) -> Result<RgbaImage, ImageError> {
        let held = lock(&self.pixels).clone();
        held.map_or_else(|| self.content.decode(), |levels| Ok(levels[0].clone()))
    }

    /// Its mipmaps if they are in memory, as those that the program made always are, or else its preview.
    pub fn held_mipmaps(&self) -> Mipmaps {
        lock(&self.pixels).clone().unwrap_or_else(|| self.preview.clone())
    }

    /// Its mipmaps, to upload. It then stops holding them, unless they are needed.
    pub fn take_mipmaps(&self) -> Result<Mipmaps, ImageError> {
        let is_needed = self.usage == Usage::Made || self.preview[0].dimensions() == self.size.into();
        let held = if is_needed { lock(&self.pixels).clone() } else { lock(&self.pixels).take() };
        held.map_or_else(|| self.content.mipmaps(self.usage), Ok)
    }

    /// How much memory it takes outside the GPU.
    pub fn bytes_held(&self) -> usize {
        self.file().map_or(0, <[u8]>::len) + self.held_mipmaps().iter().map(|level| level.len()).sum::<usize>()
    }

    /// How much memory it takes on a GPU, where its mipmaps add a third.
    pub fn bytes_uploaded(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize * 4 * 4 / 3
    }
}

impl Content {
    fn mipmaps(&self, usage: Usage) -> Result<Mipmaps, ImageError> {
        let image = self.decode()?;
        Ok(if usage == Usage::Data { mipmaps::of_data(image) } else { mipmaps::of_colours(image) }.into())
    }

    fn decode(&self) -> Result<RgbaImage, ImageError> {
        match self {
            Self::File(bytes) => Ok(image_file::decode(bytes)?.into_rgba8()),
            Self::Packed(packed) => packed.decode(),
            Self::Made(levels) => Ok(levels[0].clone()),
        }
    }
}
