//! The fields of a piece, and the properties that link it to its prefab.

use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::{LAYER, PARENT, PREFAB, PREFAB_OVERRIDES, PREFAB_PIECE, PREFAB_REMOVED, UID};
use engine_map::{Name, Object, Uid};

use crate::commands::relations::references::listing;
use crate::commands::relations::references::removal;
use crate::commands::relations::references::{PropertyChange, single};

/// The name of an object's type as a field. No property can be mistaken for it, since their names have no brackets.
pub const TYPE: &str = "[type]";

/// The properties that say where a piece belongs, and so are never copied from a prefab as they are.
const LINKS: [&str; 5] = [UID, PARENT, PREFAB_PIECE, PREFAB_OVERRIDES, PREFAB_REMOVED];

/// Whether a property is one of those that link a piece or an instance to its prefab.
pub fn is_prefab_link(name: &str) -> bool {
    [PREFAB_PIECE, PREFAB_OVERRIDES, PREFAB_REMOVED].iter().any(|link| same_word(link, name))
}

/// The properties that a piece can take from its prefab, each with its values.
#[derive(Clone, Debug, Default)]
pub struct Properties(pub Vec<(String, Vec<String>)>);

impl Properties {
    /// Those of an object, under the names that its type gives them now. A piece that is on the layer of its instance
    /// counts as having none of its own.
    pub fn of(object: &Object<'_>, project: &Project, instance_layer: Option<&Name>) -> Self {
        let mut properties = Vec::new();
        if !object.has_properties() {
            return Self(properties);
        }
        let scanned = object.scan();
        let is_on_instance_layer = instance_layer.is_some() && object.layer() == instance_layer;
        for property in &scanned.properties {
            let name = &scanned.text[property.name.clone()];
            let is_among = |names: &[&str]| names.iter().any(|own| own.eq_ignore_ascii_case(name));
            if is_among(&engine_map::syntax::properties::TRANSFORM)
                || is_among(&LINKS)
                || (is_on_instance_layer && is_among(&[LAYER]))
            {
                continue;
            }
            let spec = project.object_type(object.type_name()).and_then(|listed| listed.property(name));
            let name = spec.map_or(name, |spec| &spec.name);
            properties.retain(|(earlier, _): &(String, _)| !same_word(earlier, name));
            properties.push((name.to_owned(), property.strings_to_copy(scanned.text)));
        }
        Self(properties)
    }

    pub fn get(&self, name: &str) -> Option<&Vec<String>> {
        self.0.iter().find(|(own, _)| same_word(own, name)).map(|(_, values)| values)
    }

    /// Makes those of some changes that are to properties among these.
    pub fn overwrite(&mut self, changes: Vec<PropertyChange>) {
        for (name, values) in changes {
            let Some(index) = self.0.iter().position(|(own, _)| same_word(own, &name)) else { continue };
            match values {
                Some(values) => self.0[index].1 = values,
                None => drop(self.0.remove(index)),
            }
        }
    }

    /// What turns these into `wanted`.
    pub fn changes_to(&self, wanted: &Self) -> Vec<PropertyChange> {
        let mut changes = Vec::new();
        for (name, values) in &wanted.0 {
            if self.get(name) != Some(values) {
                changes.push((name.clone(), Some(values.clone())));
            }
        }
        for (name, _) in self.0.iter().filter(|(name, _)| wanted.get(name).is_none()) {
            changes.push((name.clone(), None));
        }
        changes
    }
}

/// The names of some fields, in any letter case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields(pub Vec<String>);

impl Fields {
    /// The fields in which an object does not follow its prefab.
    pub fn overridden_in(object: &Object<'_>) -> Self {
        Self(object.property(PREFAB_OVERRIDES).unwrap_or_default())
    }

    pub fn has(&self, field: &str) -> bool {
        self.0.iter().any(|own| same_word(own, field))
    }

    pub fn add(&mut self, field: &str) {
        if !self.has(field) {
            self.0.push(field.to_owned());
        }
    }

    pub fn remove(&mut self, field: &str) {
        self.0.retain(|own| !same_word(own, field));
    }

    /// The `PrefabOverrides` that lists them.
    pub fn as_overrides(&self) -> PropertyChange {
        listing(PREFAB_OVERRIDES, self.0.clone())
    }
}

/// A key is written without its `@`, since it is no reference to anything in the map.
fn written_key(key: &Uid) -> String {
    key.as_str()[1..].to_owned()
}

fn read_key(value: &str) -> Option<Uid> {
    Uid::parse(&format!("@{value}"))
}

/// The key of the prefab's piece that an object stands for.
pub fn key_of(object: &Object<'_>) -> Option<Uid> {
    if !object.relation()?.is_piece {
        return None;
    }
    let scanned = object.scan();
    read_key(&scanned.find(PREFAB_PIECE)?.values.first()?.text(scanned.text))
}

/// The keys of the pieces that an instance does without.
pub fn removed_in(instance: &Object<'_>) -> Vec<Uid> {
    instance.property(PREFAB_REMOVED).unwrap_or_default().iter().filter_map(|value| read_key(value)).collect()
}

/// The `PrefabPiece` for a key, or with `None` its removal.
pub fn key_property(key: Option<&Uid>) -> PropertyChange {
    single(PREFAB_PIECE, key.map(written_key))
}

/// The `PrefabRemoved` that lists some keys.
pub fn removed_property(keys: &[Uid]) -> PropertyChange {
    let mut written: Vec<_> = keys.iter().map(written_key).collect();
    written.sort();
    written.dedup();
    listing(PREFAB_REMOVED, written)
}

/// The changes that make an ordinary object of a piece or an instance.
pub fn unlinked(object: &Object<'_>) -> Vec<PropertyChange> {
    let mut links = vec![key_property(None), Fields::default().as_overrides()];
    if object.prefab().is_some() {
        links.extend([removal(PREFAB), removed_property(&[])]);
    }
    links
}
