//! What a project says of sculptable ground: its textures, the rules that lay them, and its cover.
//!
//! A map refers to a texture by name, so their order means nothing to it. The exception is a GroundTex whose terrain
//! records no names, which goes by each texture's `channel`.

mod cover;
mod rule;
mod texture;

pub use cover::{CoverShape, GroundCover};
pub use rule::GroundRule;
pub use texture::{GroundTexture, Pattern};

use crate::image_role::name_in_property;
use crate::syntax::name::same_word;
use crate::terrain::{Terrain, TerrainExt};

/// Each list has what the project lists, and then whatever is built in and has not been replaced.
#[derive(Clone, Debug, PartialEq)]
pub struct GroundSettings {
    pub textures: Vec<GroundTexture>,
    /// With none, the ground has its built-in look.
    pub rules: Vec<GroundRule>,
    pub covers: Vec<GroundCover>,
}

/// A name that none of a project's ground textures, or none of its covers, has.
#[derive(Debug, thiserror::Error)]
#[error("there is no ground {kind} `{name}`: they are {}", known.join(", "))]
pub struct NoSuchName {
    kind: &'static str,
    name: String,
    known: Vec<String>,
}

impl Default for GroundSettings {
    fn default() -> Self {
        Self::completed(Vec::new(), true, Vec::new())
    }
}

impl GroundSettings {
    /// Adds what is built in to what is listed. With `fills_channels`, each channel that has no texture gets one.
    pub(super) fn completed(
        mut textures: Vec<GroundTexture>,
        fills_channels: bool,
        mut covers: Vec<GroundCover>,
    ) -> Self {
        for (channel, pattern) in Pattern::OF_CHANNELS.into_iter().enumerate() {
            if fills_channels && textures.iter().all(|texture| texture.channel != Some(channel)) {
                textures.push(GroundTexture::named(pattern.name(), Some(channel)));
            }
        }
        for pattern in Pattern::NATURAL {
            if !textures.iter().flat_map(GroundTexture::names).any(|name| same_word(name, pattern.name())) {
                textures.push(GroundTexture::named(pattern.name(), None));
            }
        }
        for shape in CoverShape::ALL {
            if !covers.iter().any(|cover| same_word(&cover.name, shape.word())) {
                covers.push(GroundCover::named(shape.word(), shape));
            }
        }
        Self { textures, rules: Vec::new(), covers }
    }

    /// The index of the texture that has a name or once had it, also as a property spells that.
    pub fn find_texture(&self, name: &str) -> Option<usize> {
        let textures = || self.textures.iter();
        let as_word = || name_in_property(name);
        (textures().position(|texture| same_word(&texture.name, name)))
            .or_else(|| textures().position(|texture| texture.name_in_property() == as_word()))
            .or_else(|| textures().position(|texture| texture.names().any(|own| name_in_property(own) == as_word())))
    }

    pub fn texture_named(&self, name: &str) -> Result<usize, NoSuchName> {
        self.find_texture(name).ok_or_else(|| NoSuchName {
            kind: "texture",
            name: name.to_owned(),
            known: self.textures.iter().map(|texture| texture.name.clone()).collect(),
        })
    }

    /// The index of the cover that has a name, also as a property spells that.
    pub fn cover_named(&self, name: &str) -> Result<usize, NoSuchName> {
        let as_word = name_in_property(name);
        self.covers.iter().position(|cover| name_in_property(&cover.name) == as_word).ok_or_else(|| NoSuchName {
            kind: "cover",
            name: name.to_owned(),
            known: self.covers.iter().map(|cover| cover.name.clone()).collect(),
        })
    }

    /// The index of the texture that each channel of a terrain's GroundTex paints.
    pub fn textures_of_channels(&self, terrain: &Terrain) -> [Option<usize>; 4] {
        let names = terrain.ground_tex_names();
        std::array::from_fn(|channel| {
            let usual = self.textures.iter().position(|texture| texture.channel == Some(channel));
            let Some(name) = names.get(channel) else { return usual };
            let is_called = |index: &usize, name: &str| same_word(&self.textures[*index].name, name);
            // A table that has since taken the place of a built-in texture replaces that one.
            let replaces_built_in = |index: &usize| {
                same_word(name, Pattern::OF_CHANNELS[channel].name()) && !names.iter().any(|own| is_called(index, own))
            };
            usual
                .filter(|index| is_called(index, name))
                .or_else(|| self.find_texture(name))
                .or(usual.filter(replaces_built_in))
        })
    }

    /// Whether `project.toml` lists any texture.
    pub fn lists_textures(&self) -> bool {
        self.textures.iter().any(|texture| texture.entry.is_some())
    }

    /// The paths of the textures' images.
    pub fn images(&self) -> impl Iterator<Item = &str> {
        self.textures.iter().flat_map(GroundTexture::files)
    }

    /// The paths of the covers' models.
    pub fn models(&self) -> impl Iterator<Item = &String> {
        self.covers.iter().filter_map(|cover| cover.model.as_ref())
    }
}
