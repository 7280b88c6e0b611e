//! The textures that can be painted on sculptable ground.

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
    /// How many there are: one for each channel of an image.
    pub(super) const COUNT: usize = 4;

    /// The texture of a channel for which the project lists none.
    pub(super) fn built_in(channel: usize) -> Self {
        let (name, span) = [("road", 6.0), ("cobbles", 4.0), ("field", 6.0), ("snow", 12.0)][channel];
        Self { name: name.to_owned(), image: None, span, line: 0 }
    }
}

/// A name that none of a project's ground textures has.
#[derive(Debug, thiserror::Error)]
#[error("there is no ground texture `{name}`: they are {}", known.join(", "))]
pub struct NoSuchGroundTexture {
    pub(super) name: String,
    pub(super) known: Vec<String>,
}
