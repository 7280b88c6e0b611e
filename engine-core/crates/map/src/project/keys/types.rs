//! The keys of an object type, and of its lights and properties.

use engine_base::light::Light;
use engine_base::space::{Facing, Keyword, Origin, UpAxis};

use super::key::KeyKind::{
    self, Choice, Flag, List, Number, Positive, Tables, Text, TextByName, TextOrList, ValueOrList, Values, Vector,
    Whole,
};
use super::key::{ANY, Key, Presence};
use crate::project::object_type::{Collision, CollisionExt, TERRAIN_TYPE};
use crate::project::property::{PropertyKind, PropertyKindExt};
use crate::project::setting::Settings;
use crate::project::type_look::TypeLook;

/// The least and the greatest code of a type.
pub(super) const CODES: [f64; 2] = [1.0, u32::MAX as f64];

pub fn of_type() -> Vec<Key> {
    let (terrain, _) = TERRAIN_TYPE;
    let model = Key::optional("model", Text, "The path of its model, from the root. Only a terrain needs none");
    let collisions = Choice(Collision::ALL.map(Collision::word).into());
    let lights = Tables(of_light(), Some(TypeLook::MAX_LIGHTS));
    vec![
        Key::required("name", Text, "The tag that its objects get: one word, unique whatever its letter case"),
        Key::optional("former_names", List, "The names that it had, which go on meaning this type"),
        Key::optional("code", Whole(CODES), "The number that a game knows it by. It is unique and never changes"),
        Key { presence: Presence::RequiredUnless { key: "name", starts_with: terrain }, ..model },
        Key::optional("former_models", List, "The paths of the models that it had before this one"),
        Key::optional("animated", Flag, "Whether a map declares it with animmesh rather than mesh"),
        Key::optional("category", Text, "Its folder in the palette, such as Dungeon/Walls"),
        Key::optional("tags", TextOrList, "More words that the palette finds it by"),
        Key::optional("player", Flag, "Whether the player is seen as this type. Only one can be"),
        Key::optional("node", Text, "The one top-level node to take, of a file that holds a pack"),
        Key::optional("up", words_of::<UpAxis>(), "The axis of the file that points up"),
        Key::optional("facing", words_of::<Facing>(), "Where the model looks as it comes, seen from the front"),
        Key::optional("origin", words_of::<Origin>(), "The point of the model that becomes its origin"),
        Key::optional("hidden_parts", TextOrList, "The parts of the model that are not drawn"),
        Key::optional("clip_files", TextOrList, "The paths of other models whose clips it has too"),
        Key::optional("textures", TextByName, "The paths of images to use for those that the model names"),
        Key::optional("source", Text, "Where the model came from, by which importing it again finds the type"),
        Key::optional("lights", lights, "The lights that it carries, in place of those of its model"),
        Key::optional("sway", Number([0.0, TypeLook::MAX_SWAY]), "How far it bends in the wind. 1 suits a tree"),
        Key::optional("water", Flag, "Whether it is drawn as water"),
        Key::optional("collision", collisions, "What of it stops the player"),
        Key::optional("behaviour", Text, "What it does in play: a stock behaviour, or a game's own"),
        Key::optional("events", TextOrList, "The events of a game's own behaviour, for wires to start from"),
        Key::optional("actions", TextOrList, "The actions of a game's own behaviour, for wires to end in"),
        Key::optional("scale", Positive, "The scale that new objects get, such as 0.01 for centimetres"),
        Key::optional("clip", Text, "The clip that its objects play, unless they name another"),
        Key::optional("idle_clip", Text, "Its clip for standing, as a character"),
        Key::optional("walk_clip", Text, "Its clip for walking, as a character"),
        Key::optional("run_clip", Text, "Its clip for running, as a character"),
        Key::optional("ticks_per_second", Positive, "The speed of its clips, in place of the model's own"),
        Key::optional("waive", TextOrList, "The codes of the warnings that its objects never get"),
        Key::optional("properties", Tables(of_property(), None), "The typed properties of its objects"),
    ]
}

pub fn of_light() -> Vec<Key> {
    let place = [
        Key::optional("at", Vector, "Where it is in the model's space"),
        Key::optional("direction", Vector, "Which way a spot light shines in the model's space"),
    ];
    Light::ALL.iter().map(Key::of_setting).chain(place).collect()
}

pub fn of_property() -> Vec<Key> {
    let kinds = PropertyKind::ALL.map(|kind| kind.word());
    let choices = Key::optional("choices", Values, "The values that a choice can have");
    vec![
        Key::required("name", Text, "Its name in a map: one word"),
        Key::optional("former_names", List, "The names that it had, which go on meaning this property"),
        Key::required("kind", Choice(kinds.into()), "The kind of its values"),
        Key::optional("default", ValueOrList, "The value of an object that does not write it"),
        Key::optional("min", Number(ANY), "The least value of a number"),
        Key::optional("max", Number(ANY), "The greatest value of a number"),
        Key { presence: Presence::RequiredIf { key: "kind", is: "choice" }, ..choices },
    ]
}

fn words_of<T: Keyword>() -> KeyKind {
    Choice(T::ALL.iter().map(|(_, word)| *word).collect())
}
