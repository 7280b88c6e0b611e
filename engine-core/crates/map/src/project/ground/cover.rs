//! What grows or lies on the ground without being an object: grass, flowers and pebbles.

use super::texture::Pattern;
use crate::syntax::name::same_word;

/// A built-in model of ground cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CoverShape {
    Grass,
    Flowers,
    Pebbles,
}

impl CoverShape {
    pub const ALL: [Self; 3] = [Self::Grass, Self::Flowers, Self::Pebbles];

    pub fn word(self) -> &'static str {
        match self {
            Self::Grass => "grass",
            Self::Flowers => "flowers",
            Self::Pebbles => "pebbles",
        }
    }

    pub fn of_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|shape| same_word(shape.word(), word))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroundCover {
    pub name: String,
    pub shape: CoverShape,
    /// The path of a model to draw in place of the shape's.
    pub model: Option<String>,
    /// With none, grass takes the colour of the ground, and the others have their own.
    pub colour: Option<[u8; 3]>,
    /// How high one tuft or stone is.
    pub size: f64,
    /// How many there are in a square unit.
    pub density: f64,
    pub seed: u32,
    /// The ground textures that it covers without being sown.
    pub on: Vec<String>,
    /// The ground textures that it never covers, even where it is sown.
    pub keep_off: Vec<String>,
    /// Its index among the tables of `project.toml`. A built-in one has none.
    pub entry: Option<usize>,
    pub line: usize,
}

impl GroundCover {
    /// The most that a project can list.
    pub const MOST: usize = 8;
    pub const SIZES: [f64; 2] = [0.02, 4.0];
    pub const DENSITIES: [f64; 2] = [0.01, 16.0];

    /// A cover with the values that a table of only this name and shape has.
    pub fn named(name: &str, shape: CoverShape) -> Self {
        let (size, density) = match shape {
            CoverShape::Grass => (0.42, 5.0),
            CoverShape::Flowers => (0.45, 0.7),
            CoverShape::Pebbles => (0.08, 0.7),
        };
        Self {
            name: name.to_owned(),
            shape,
            model: None,
            colour: None,
            size,
            density,
            seed: 1,
            on: Vec::new(),
            keep_off: [Pattern::Road, Pattern::Cobbles].map(|pattern| pattern.name().to_owned()).into(),
            entry: None,
            line: 0,
        }
    }
}
