//! Lists the overrides of an instance, for a designer to see and take back one by one.

use engine_map::{Map, Object, ObjectId};

use super::instance::Instance;
use super::template::{is_own_instance, owner_of};
use super::values::Fields;

/// One way in which an instance does not follow its prefab.
#[derive(Clone, Debug, PartialEq)]
pub enum Override {
    /// A piece has a value of its own in a field.
    Field(ObjectId, String),
    Added(ObjectId),
    /// The instance does without so many pieces.
    Removed(usize),
}

/// The instance that an object is or is in, with the overrides of that object and of all that is in it.
pub fn overrides_of<'a>(map: &'a Map, object: Object<'a>) -> Option<(Object<'a>, Vec<Override>)> {
    let root = if is_own_instance(&object) { object } else { owner_of(map, &object)? };
    let instance = Instance::of(map, root.id())?;
    let is_whole = root.id() == object.id();
    let mut overrides = Vec::new();
    let mut is_listed: Vec<bool> = Vec::new();
    for member in &instance.members {
        let id = member.object.id();
        let is_concerned = id == object.id() || member.parent.map_or(is_whole, |parent| is_listed[parent]);
        // What is in an added group is part of that one addition.
        is_listed.push(is_concerned && member.key.is_some());
        if is_concerned && member.key.is_none() {
            overrides.push(Override::Added(id));
        } else if is_concerned {
            overrides
                .extend(Fields::overridden_in(&member.object).0.into_iter().map(|field| Override::Field(id, field)));
        }
    }
    if is_whole && !instance.removed.is_empty() {
        overrides.push(Override::Removed(instance.removed.len()));
    }
    Some((root, overrides))
}
