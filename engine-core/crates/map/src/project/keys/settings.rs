//! The keys of the top level, and of its small tables.

use super::ground::{of_ground_cover, of_ground_rule, of_ground_texture};
use super::key::Key;
use super::key::KeyKind::{Choice, CodePage, Colour, Flag, List, Number, Styles, Table, Tables, Text, Values, Whole};
use super::types::{CODES, of_type};
use crate::project::ground::{GroundCover, GroundRule, GroundTexture};
use crate::syntax::relation::SHAPES;

/// The keys of the whole file.
pub fn of_project() -> Vec<Key> {
    let orders = vec!["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"];
    let textures = Tables(of_ground_texture(), Some(GroundTexture::MOST));
    let rules = Tables(of_ground_rule(), Some(GroundRule::MOST));
    let covers = Tables(of_ground_cover(), Some(GroundCover::MOST));
    vec![
        Key::optional("code_page", CodePage, "The encoding of maps that are not Unicode, such as windows-1252"),
        Key::optional("rotation_order", Choice(orders), "The three axes of Rotate, first turn first. By default zxy"),
        Key::optional(
            "ground_tolerance",
            Number([0.0, f64::INFINITY]),
            "How far an origin may be from the ground before it is floating or buried",
        ),
        Key::optional("next_code", Whole(CODES), "The least code for a new type"),
        Key::optional("types", Tables(of_type(), None), "The types of object in the palette"),
        Key::optional("ground_textures", textures, "The textures that can be painted on the ground"),
        Key::optional("ground_rules", rules, "The rules that lay textures where nothing is painted"),
        Key::optional("ground_covers", covers, "What grows or lies on the ground without being an object"),
        Key::optional("play", Table(of_play()), "How a map is played"),
        Key::optional("layers", Tables(of_layer(), None), "The layers that have settings"),
        Key::optional("styles", Styles(of_style()), "The options of shapes, each saved under a name"),
    ]
}

pub fn of_play() -> Vec<Key> {
    vec![
        Key::optional("command", Values, "The program of your own game and its arguments, where {map} is the map"),
        Key::optional("player_model", Text, "The path of the model that the player is seen as"),
    ]
}

pub fn of_layer() -> Vec<Key> {
    vec![
        Key::required("name", Text, "The layer's name"),
        Key::optional("former_names", List, "The names that it had, which other maps may still use"),
        Key::optional("colour", Colour, "Its colour in the editor"),
        Key::optional("editor_only", Flag, "Whether its objects are left out of play and export"),
    ]
}

/// The keys of a style that are no options of its shape.
pub fn of_style() -> Vec<Key> {
    vec![
        Key::required("name", Text, "The style's name"),
        Key::required("shape", Choice(SHAPES.into()), "The kind of shape that it is for"),
    ]
}
