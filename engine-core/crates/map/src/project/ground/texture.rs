//! The materials that can be painted on sculptable ground.

use crate::image_role::name_in_property;
use crate::syntax::name::same_word;
use crate::syntax::type_name::Name;

/// A built-in look of the ground, for a texture that has no image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Road,
    Cobbles,
    Field,
    Snow,
    Grass,
    Sand,
    Rock,
}

impl Pattern {
    /// Those of a GroundTex's channels, where the project has none of its own.
    pub const OF_CHANNELS: [Self; 4] = [Self::Road, Self::Cobbles, Self::Field, Self::Snow];
    /// Those of ground that is not painted, where the project has no rules of its own.
    pub const NATURAL: [Self; 3] = [Self::Grass, Self::Sand, Self::Rock];

    pub fn name(self) -> &'static str {
        match self {
            Self::Road => "road",
            Self::Cobbles => "cobbles",
            Self::Field => "field",
            Self::Snow => "snow",
            Self::Grass => "grass",
            Self::Sand => "sand",
            Self::Rock => "rock",
        }
    }

    fn span(self) -> f64 {
        match self {
            Self::Cobbles => 4.0,
            Self::Road | Self::Field => 6.0,
            Self::Snow | Self::Grass | Self::Sand | Self::Rock => 12.0,
        }
    }
}

/// One material of the ground. Its paths are as a map would write them.
#[derive(Clone, Debug, PartialEq)]
pub struct GroundTexture {
    /// What the editor, scripts and maps call it.
    pub name: String,
    pub former_names: Vec<String>,
    /// Its colour. With none, it has its [pattern](Self::pattern).
    pub image: Option<String>,
    pub normal: Option<String>,
    pub roughness: Option<String>,
    pub height: Option<String>,
    /// Whether green points down in its normal map, as DirectX has it.
    pub is_normal_flipped: bool,
    /// How many units it covers before it repeats.
    pub span: f64,
    /// Whether it is a pattern, such as bricks, that shifting parts of it would break.
    pub is_regular: bool,
    /// The channel of a GroundTex that paints it, where the terrain records no names.
    pub channel: Option<usize>,
    /// Its index among the tables of `project.toml`. A built-in one has none.
    pub entry: Option<usize>,
    pub line: usize,
}

impl GroundTexture {
    /// The most that a project can list.
    pub const MOST: usize = 32;
    const USUAL_SPAN: f64 = 4.0;

    /// A texture with the values that a table of only this name has.
    pub fn named(name: &str, channel: Option<usize>) -> Self {
        let plain = Self {
            name: name.to_owned(),
            former_names: Vec::new(),
            image: None,
            normal: None,
            roughness: None,
            height: None,
            is_normal_flipped: false,
            span: Self::USUAL_SPAN,
            is_regular: false,
            channel,
            entry: None,
            line: 0,
        };
        Self { span: plain.pattern().map_or(plain.span, Pattern::span), ..plain }
    }

    /// What stands in for its image: the pattern of its channel, or else that of its name.
    pub fn pattern(&self) -> Option<Pattern> {
        let mut all = Pattern::OF_CHANNELS.into_iter().chain(Pattern::NATURAL);
        let of_channel = self.channel.map(|channel| Pattern::OF_CHANNELS[channel]);
        of_channel.or_else(|| all.find(|pattern| self.was_called(pattern.name())))
    }

    /// Whether it has a place in the project's list. The built-in grass, sand and rock only follow that list.
    pub fn is_listed(&self) -> bool {
        self.entry.is_some() || self.channel.is_some()
    }

    fn was_called(&self, name: &str) -> bool {
        self.names().any(|own| same_word(own, name))
    }

    /// Its name, and then those that it had.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.former_names)
    }

    /// Its name as the property of its own image ends.
    pub fn name_in_property(&self) -> Name {
        name_in_property(&self.name)
    }

    /// The paths of its images.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        [&self.image, &self.normal, &self.roughness, &self.height].into_iter().filter_map(Option::as_deref)
    }
}
