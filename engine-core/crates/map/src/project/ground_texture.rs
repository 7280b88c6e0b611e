//! The textures that can be painted on sculptable ground.

use easy_ext::ext;

use super::Project;
use crate::syntax::name::same_word;

/// What one channel of a `GroundTex` paints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundTexture {
    /// What the editor and scripts call it.
    pub name: String,
    /// Its path, as a map would write it. With none, it is the built-in one of its channel.
    pub image: Option<String>,
    /// How many units it covers before it repeats.
    pub span: f64,
    /// The line of `project.toml` that lists it.
    pub line: usize,
}

impl GroundTexture {
    /// One for each channel of an image.
    pub(super) const COUNT: usize = 4;

    pub(super) fn usual(channel: usize) -> Self {
        let (name, span) = [("road", 6.0), ("cobbles", 4.0), ("field", 6.0), ("snow", 12.0)][channel];
        Self { name: name.to_owned(), image: None, span, line: 0 }
    }
}

#[ext(ProjectGroundTextureExt)]
pub impl Project {
    /// In the order of a `GroundTex`'s channels.
    fn ground_textures(&self) -> [GroundTexture; GroundTexture::COUNT] {
        std::array::from_fn(|channel| {
            self.own_ground_textures.get(channel).cloned().unwrap_or_else(|| GroundTexture::usual(channel))
        })
    }

    /// The channel of the ground texture with this name.
    fn ground_channel(&self, name: &str) -> Result<usize, String> {
        let names = self.ground_textures().map(|texture| texture.name);
        (names.iter().position(|own| same_word(own, name)))
            .ok_or_else(|| format!("there is no ground texture `{name}`: they are {}", names.join(", ")))
    }
}
