//! The events, actions and stock properties that an object has, for the editor to offer and to check.

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::ModelState;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::NOTE;
use engine_map::wire::wires_of;
use engine_map::{Name, Object};
use foldhash::HashSet;

use super::parts::looks_of;
use super::property::StockProperty;
use super::spawning::Spawning;
use super::stock::Stock;
use super::stock::shared::{PROMPT, SHAPE, STARTS_DISABLED, STARTS_HIDDEN};
use super::type_behaviour::{OwnNames, TypeBehaviour};
use crate::volume::Volume;
use crate::wiring::{TEMPLATE, is_spawner, signals, template_of};

const OF_SPAWNERS: StockProperty = StockProperty::object(TEMPLATE, "The object that it makes a copy of, one at a time");
const OF_NOTES: StockProperty = StockProperty::text("Text", "", "What it says to your colleagues");

/// What wires can start from and end in on one object. The likeliest of each come first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vocabulary {
    pub events: Vec<String>,
    pub actions: Vec<String>,
}

/// The stock behaviour that a type has in a program with none of its own.
pub fn stock_of(level: &Level, type_name: &Name) -> Option<&'static Stock> {
    match OwnNames::default().of_type(level, type_name) {
        TypeBehaviour::Stock(stock) => Some(stock),
        TypeBehaviour::None | TypeBehaviour::Own(_) | TypeBehaviour::Unknown => None,
    }
}

/// Whether objects of a type notice the player in a volume that their `Scale` gives.
pub fn is_volume_type(level: &Level, type_name: &Name) -> bool {
    let has_shape = |stock: &Stock| stock.properties.iter().any(|own| own.name == SHAPE.name);
    level.map.is_built_in(&level.project, type_name) && stock_of(level, type_name).is_some_and(has_shape)
}

/// The volume of a trigger, or of another built-in object that has one.
pub fn volume_of(level: &Level, object: &Object<'_>) -> Option<Volume> {
    let shape = is_volume_type(level, object.type_name()).then(|| SHAPE.words(&Spawning::new(*object, level)))?;
    let matrix = object.world_transform().matrix(level.project.rotation_order);
    (shape != "none").then(|| Volume::new(matrix, shape == "sphere"))
}

/// The properties that play reads from an object, other than those of its type in the project.
pub fn stock_properties(level: &Level, object: &Object<'_>) -> Vec<StockProperty> {
    let stock = stock_of(level, object.type_name());
    let mut properties = stock.map_or(Vec::new(), |stock| stock.properties.to_vec());
    let is_for_gameplay = level.is_for_gameplay(object);
    if is_spawner(level, object) {
        properties.push(OF_SPAWNERS);
    } else if is_for_gameplay && object.type_name().folded() == NOTE {
        properties.push(OF_NOTES);
    }
    let is_used =
        wires_of(object).iter().any(|own| own.wire.as_ref().is_ok_and(|wire| wire.event.folded() == signals::USED));
    if is_used && properties.iter().all(|own| own.name != PROMPT.name) {
        properties.push(PROMPT);
    }
    if is_used || stock.is_some_and(|stock| !stock.events.is_empty()) {
        properties.push(STARTS_DISABLED);
    }
    // Plain scenery is spared the row, until something refers to it.
    let is_involved = stock.is_some() || object.uid().is_some_and(|uid| level.map.relations().referrers.contains(uid));
    let is_drawn = !object.is_terrain() && !is_for_gameplay && !level.is_for_shapes(object);
    if is_drawn && (is_involved || object.property(STARTS_HIDDEN.name).is_some()) {
        properties.push(STARTS_HIDDEN);
    }
    properties
}

impl Vocabulary {
    /// A model that `load_mode` does not wait for is taken to have lights.
    pub fn of(level: &Level, object: &Object<'_>, load_mode: LoadMode) -> Self {
        if !level.is_group(object) {
            return Self::of_one(level, object, load_mode);
        }
        let mut vocabulary = Self::default();
        vocabulary.add_actions([signals::SHOW, signals::HIDE]);
        let mut types = HashSet::default();
        for member in level.map.descendants_of(object) {
            if types.insert(member.type_name()) || template_of(level, &member).is_some() {
                vocabulary.add_actions(Self::of_one(level, &member, load_mode).actions);
            }
        }
        vocabulary
    }

    fn of_one(level: &Level, object: &Object<'_>, load_mode: LoadMode) -> Self {
        let mut vocabulary = Self::default();
        if object.is_terrain() || level.is_for_shapes(object) || level.is_group(object) {
            return vocabulary;
        }
        if is_spawner(level, object) {
            vocabulary.add_actions([signals::SPAWN]);
        }
        let (like, shape) = looks_of(level, *object, load_mode);
        if let Some(listed) = level.project.object_type(like.type_name()) {
            vocabulary.add_events(&listed.events);
            vocabulary.add_actions(&listed.actions);
        }
        if let Some(stock) = stock_of(level, like.type_name()) {
            vocabulary.add_events(stock.events);
            vocabulary.add_actions(stock.actions);
        }
        let may_shine = shape.is_some_and(|own| own.state != ModelState::Loaded || !own.look.lights.is_empty());
        if may_shine || level.is_lamp(object) {
            vocabulary.add_actions(signals::OF_LAMPS);
        }
        let is_drawn = !level.is_built_in(&like);
        if is_drawn || is_volume_type(level, like.type_name()) {
            vocabulary.add_events([signals::USED]);
        }
        if is_drawn || level.is_lamp(object) {
            vocabulary.add_actions(signals::OF_VISIBLE);
        }
        if !vocabulary.events.is_empty() || stock_of(level, like.type_name()).is_some() {
            vocabulary.add_actions(signals::OF_ACTIVE);
        }
        vocabulary
    }

    pub fn has_event(&self, name: &str) -> bool {
        self.events.iter().any(|own| same_word(own, name))
    }

    pub fn has_action(&self, name: &str) -> bool {
        self.actions.iter().any(|own| same_word(own, name))
    }

    fn add_events(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) {
        add_new(&mut self.events, names);
    }

    fn add_actions(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) {
        add_new(&mut self.actions, names);
    }
}

fn add_new(list: &mut Vec<String>, names: impl IntoIterator<Item = impl AsRef<str>>) {
    for name in names {
        if !list.iter().any(|own| same_word(own, name.as_ref())) {
            list.push(name.as_ref().to_owned());
        }
    }
}
