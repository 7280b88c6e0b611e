//! The keys of the ground's textures, rules and covers.

use super::key::KeyKind::{Choice, Colour, Flag, List, Number, Span, Text, TextOrList, Whole};
use super::key::{ANY, Key};
use crate::project::ground::{CoverShape, GroundCover};

pub fn of_ground_texture() -> Vec<Key> {
    vec![
        Key::optional("name", Text, "What the editor, scripts and maps call it. One that has no channel needs it"),
        Key::optional("former_names", List, "The names that it had, which maps may still be painted with"),
        Key::optional("image", Text, "The path of its colour. Alpha is its height, unless it has a height map"),
        Key::optional("normal", Text, "The path of its normal map"),
        Key::optional("roughness", Text, "The path of a grey image of its roughness"),
        Key::optional("height", Text, "The path of a grey image of its height"),
        Key::optional("flip_normal", Flag, "Whether green points down in its normal map, as DirectX has it"),
        Key::optional("span", Number([0.01, f64::INFINITY]), "How many units it covers before it repeats"),
        Key::optional("regular", Flag, "Whether it is a pattern, such as bricks, that must not be shuffled"),
        Key::optional("channel", Whole([0.0, 4.0]), "The channel of a GroundTex that paints it, or 0 for none"),
    ]
}

pub fn of_ground_rule() -> Vec<Key> {
    vec![
        Key::required("texture", Text, "The ground texture that it lays over those of the earlier rules"),
        Key::optional("slope", Span([0.0, 90.0]), "The least and the greatest slope, in degrees"),
        Key::optional("altitude", Span(ANY), "The least and the greatest height in the world"),
        Key::optional("shore", Number(ANY), "The greatest height above the zone's Pos"),
    ]
}

pub fn of_ground_cover() -> Vec<Key> {
    vec![
        Key::required("name", Text, "The cover's name"),
        Key::optional("shape", Choice(CoverShape::ALL.map(CoverShape::word).into()), "Its built-in model"),
        Key::optional("model", Text, "The path of a model to draw in place of its shape"),
        Key::optional("colour", Colour, "With none, grass takes the colour of the ground"),
        Key::optional("size", Number(GroundCover::SIZES), "How high one tuft or stone is"),
        Key::optional("density", Number(GroundCover::DENSITIES), "How many there are in a square unit"),
        Key::optional("seed", Whole([0.0, u32::MAX.into()]), "The same seed gives the same tufts"),
        Key::optional("on", TextOrList, "The ground textures that it covers without being sown"),
        Key::optional("keep_off", TextOrList, "The ground textures that it never covers"),
    ]
}
