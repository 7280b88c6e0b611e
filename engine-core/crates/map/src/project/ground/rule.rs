//! The rules that give ground its textures where nothing is painted.

use super::texture::Pattern;

/// Lays a texture over those of the earlier rules, wherever all its conditions hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroundRule {
    pub texture: String,
    /// The least and the greatest slope, in degrees.
    pub slope: Option<[f64; 2]>,
    /// The least and the greatest height in the world.
    pub altitude: Option<[f64; 2]>,
    /// The greatest height above the zone's `Pos`.
    pub shore: Option<f64>,
    /// Its index among the tables of `project.toml`.
    pub entry: Option<usize>,
}

impl GroundRule {
    /// The most that a project can list.
    pub const MOST: usize = 8;

    /// Rules that give the look of a project which has none.
    pub fn usual() -> Vec<Self> {
        let of = |pattern: Pattern| Self { texture: pattern.name().to_owned(), ..Self::default() };
        vec![
            of(Pattern::Grass),
            Self { shore: Some(-0.7), ..of(Pattern::Sand) },
            Self { slope: Some([37.0, 90.0]), ..of(Pattern::Rock) },
        ]
    }
}
