//! Brings the former names of types and properties in a map up to date.
//!
//! A type is named by its objects' tags, by its declarations, by `Needs`, by a counter's `Count`, by a wire's condition,
//! by the options of shapes, by the `Was` of what those have cleared, and by waivers such as `unused-mesh:oak`.
//!
//! Two things are left for a designer to settle, because renaming them would lose something: a location that gives
//! two names of one type different models, and an object that has different values under two names of one property.

use std::collections::BTreeSet;

use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use engine_map::project::needs::{self, NEEDS};
use engine_map::project::{ObjectType, Project, PropertyKind, PropertySpec, PropertyValue};
use engine_map::syntax::name::same_word;
use engine_map::syntax::properties::{WAIVE, terrain_value_count};
use engine_map::syntax::relation::is_named_cleared;
use engine_map::syntax::splice::Splice;
use engine_map::wire::with_renamed_count;
use engine_map::wire::{Wire, has_wire_name};
use engine_map::{Declaration, Draft, EditError, Location, Map, Name, Object};

use crate::commands::map_edit::edit_map;
use crate::shape::{Kind, OptionKind, Point, WAS, split_weight};

/// The problems that are about a declaration, whose waivers name its type after a colon. The others name a side there.
const CODES_OF_DECLARATIONS: [&str; 7] =
    ["unused-mesh", "redeclared-mesh", "missing-file", "bad-file", "former-name", "former-model", "unknown-clip"];

/// Replaces every former name of a type or a property in a map with today's. It reads no files, and objects keep
/// their ids. After an error the map is as it was.
pub fn update_names(map: &mut Map, project: &Project) -> Result<(), EditError> {
    edit_map(map, |draft| Renaming::all(project).apply(draft))
}

/// Says what former names become.
#[derive(Clone, Copy)]
pub struct Renaming<'a> {
    project: &'a Project,
    /// The one type whose names are brought up to date, as it is about to become. With `None`, all are.
    only: Option<&'a ObjectType>,
}

/// A property of an object that is, or holds, a former name.
pub struct Outdated {
    /// The name of the property, as the object spells it.
    pub property: String,
    pub former: String,
    pub current: String,
    /// Whether the object has another value under a newer name, which is the one that counts.
    pub is_overridden: bool,
    /// What brings it up to date, or removes it if a newer name is there too.
    pub splices: Vec<Splice>,
}

impl<'a> Renaming<'a> {
    /// The renaming of all the types of a project.
    pub fn all(project: &'a Project) -> Self {
        Self { project, only: None }
    }

    /// The renaming of one type, which is about to be listed like this.
    pub(super) fn of_type(project: &'a Project, only: &'a ObjectType) -> Self {
        Self { project, only: Some(only) }
    }

    /// Brings the names in a draft up to date.
    pub(super) fn apply(self, draft: &mut Draft<'_>) -> Result<(), EditError> {
        let map = draft.map().clone();
        for location in map.locations().all() {
            let zones = &map.zones()[location.zones()];
            let used: BTreeSet<_> = zones.iter().flat_map(|zone| zone.object_types()).collect();
            let terrains: BTreeSet<_> = zones.iter().filter_map(|zone| Some(&zone.terrain()?.type_name)).collect();
            let new_name = |name: &Name| {
                let current = self.new_name(name)?;
                let must_stay = terrains.contains(name) || (used.contains(name) && self.is_split(location, name));
                if must_stay { None } else { Some(current) }
            };
            let objects: Vec<_> = zones.iter().flat_map(|zone| zone.objects()).collect();
            draft.splice_objects(&objects, |object| {
                let mut splices = Vec::new();
                if let Some(name) = new_name(object.type_name()) {
                    splices.extend(object.scan().rename(name.as_str()));
                }
                for outdated in self.outdated(object) {
                    if !outdated.is_overridden {
                        splices.extend(outdated.splices);
                    }
                }
                splices
            })?;
            self.redeclare(draft, &map, location, new_name)?;
        }
        Ok(())
    }

    /// Renames the declarations of a location. A type that it declares under several names keeps one declaration: the
    /// first, with the model that counts.
    fn redeclare(
        self,
        draft: &mut Draft<'_>,
        map: &Map,
        location: &Location,
        new_name: impl Fn(&Name) -> Option<&'a Name>,
    ) -> Result<(), EditError> {
        let renamed: BTreeSet<_> = location.declarations().filter_map(|model| new_name(&model.name)).collect();
        let becomes = |name: &Name| new_name(name).or_else(|| renamed.get(name).copied());
        if !renamed.is_empty() {
            let mut declared = BTreeSet::new();
            for zone in &map.zones()[location.zones()] {
                let mut repeats = Vec::new();
                for (index, declaration) in zone.declarations().iter().enumerate() {
                    if becomes(&declaration.name).is_some_and(|name| !declared.insert(name)) {
                        repeats.push(index);
                    }
                }
                draft.remove_declarations(zone.id(), &repeats)?;
            }
        }
        draft.redeclare(location.zones(), |old| {
            let name = becomes(&old.name)?;
            Some(Declaration { name: name.clone(), ..self.model_in(location, name)?.clone() })
        })
    }

    /// Whether a location gives a former name another model than its type has there under a newer name.
    pub fn is_split(self, location: &Location, name: &Name) -> bool {
        let models = location.declaration(name).zip(self.model_in(location, name));
        models.is_some_and(|(own, newest)| own.kind != newest.kind || !same_path(&own.path, &newest.path))
    }

    /// The location's declaration under the newest of a type's names.
    fn model_in<'m>(self, location: &'m Location, name: &Name) -> Option<&'m Declaration> {
        self.renamed_type(name)?.names().find_map(|name| location.declaration(name))
    }

    /// The type that answers to a name, if it is one of those to bring up to date.
    fn renamed_type(self, name: &Name) -> Option<&'a ObjectType> {
        match self.only {
            Some(only) if only.answers_to(name) => Some(only),
            Some(_) => None,
            None => self.project.object_type(name),
        }
    }

    /// Today's name for a former one.
    fn new_name(self, name: &Name) -> Option<&'a Name> {
        self.renamed_type(name).map(|listed| &listed.declaration.name).filter(|current| *current != name)
    }

    /// The properties of an object that have a former name, or that name a type by one.
    pub fn outdated(self, object: &Object<'_>) -> Vec<Outdated> {
        if !object.has_properties() {
            return Vec::new();
        }
        let text = object.scan();
        let renamed_type = self.renamed_type(object.type_name());
        let listed = renamed_type.or_else(|| self.project.object_type(object.type_name()));
        let mut found = Vec::new();
        for property in &text.properties {
            let name = &text.text[property.name.clone()];
            let is_of_ground = object.is_terrain() && terrain_value_count(name).is_some();
            let spec = if is_of_ground { None } else { listed.and_then(|listed| listed.property(name)) };
            let outdated = |former: &str, current: &str, splices| Outdated {
                property: name.to_owned(),
                former: former.to_owned(),
                current: current.to_owned(),
                is_overridden: false,
                splices,
            };
            if let Some(spec) = spec
                && renamed_type.is_some()
                && !same_word(&spec.name, name)
            {
                if spec.name_in(object).is_some_and(|counting| !same_word(counting, name)) {
                    let removal = vec![Splice::remove(text.text, &property.span)];
                    let is_overridden = spec.written(object) != Some(property.strings(text.text));
                    found.push(Outdated { is_overridden, ..outdated(name, &spec.name, removal) });
                    continue;
                }
                let splice = Splice { span: property.name.clone(), text: spec.name.clone() };
                found.push(outdated(name, &spec.name, vec![splice]));
            }
            let is_needs = match spec {
                Some(spec) => spec.answers_to(NEEDS),
                None => same_word(name, NEEDS),
            };
            let behaviour = listed.map_or(Some(object.type_name().as_str()), |listed| listed.behaviour.as_deref());
            let is_count = same_word(name, "Count") && behaviour.is_some_and(|own| same_word(own, "counter"));
            let rename = if is_needs || is_count {
                Self::in_needs
            } else if same_word(name, WAIVE) {
                Self::in_waiver
            } else if has_wire_name(name) && Wire::read(&property.strings(text.text)).is_ok() {
                Self::in_wire
            } else if let Some(rename) = self.of_shape_property(object, name) {
                rename
            } else {
                continue;
            };
            let old = property.strings(text.text);
            let new: Vec<_> = old.iter().map(|value| rename(self, value)).collect();
            if let Some((former, current)) = old.iter().zip(&new).find(|(old, new)| old != new) {
                found.push(outdated(former, current, text.replace_strings(property, &new)));
            }
        }
        found
    }

    /// The properties of an object that have a former name, and another value under a newer one.
    pub fn overridden(self, object: &Object<'_>) -> Vec<Outdated> {
        self.outdated(object).into_iter().filter(|outdated| outdated.is_overridden).collect()
    }

    /// One value of a `Needs`, with today's names.
    pub fn in_needs(self, value: &str) -> String {
        needs::renamed(value, |name| self.new_name(&Name::new(name)).map(Name::as_str))
    }

    /// One value of a wire, with today's name if it is the condition.
    fn in_wire(self, value: &str) -> String {
        with_renamed_count(value, |name| self.new_name(name))
    }

    /// A value that is one type's name, with today's.
    fn in_name(self, value: &str) -> String {
        self.new_name(&Name::new(value)).map_or(value, Name::as_str).to_owned()
    }

    /// One value of a shape's mix, such as `oak 3`, with today's name.
    fn in_mix(self, value: &str) -> String {
        let (name, _) = split_weight(value);
        self.in_name(name) + &value[name.len()..]
    }

    /// One value of a shape's `Clears`, with today's name. A word that means a category too stays.
    fn in_clears(self, value: &str) -> String {
        let mut categories = self.project.types.iter().filter_map(|listed| listed.category.as_deref());
        if categories.any(|category| same_word(category, value)) { value.to_owned() } else { self.in_name(value) }
    }

    /// How to bring the values of a property up to date, if it is one by which shapes name types.
    fn of_shape_property(self, object: &Object<'_>, property: &str) -> Option<fn(Self, &str) -> String> {
        if is_named_cleared(object.type_name()) && same_word(property, WAS) {
            return Some(Self::in_name);
        }
        let option = Kind::named(object.type_name())?.option_of_property(property)?;
        // A map may have a model of its own that is called `road`, and no such object has points.
        if !object.properties().iter().any(|own| Point::rank_in(&own.name).is_some()) {
            return None;
        }
        if option.kind == OptionKind::Mix {
            Some(Self::in_mix)
        } else if option.kind == OptionKind::Categories {
            Some(Self::in_clears)
        } else {
            None
        }
    }

    /// One value of a `Waive`, with today's name.
    pub fn in_waiver(self, value: &str) -> String {
        if let Some((code, name)) = value.split_once(':')
            && CODES_OF_DECLARATIONS.iter().any(|known| same_word(known, code))
            && let Some(current) = self.new_name(&Name::new(name))
        {
            return format!("{code}:{current}");
        }
        value.to_owned()
    }

    /// A type whose waivers and whose default `Needs` have today's names. `None` if they have them already.
    pub(super) fn in_type(self, old: &ObjectType) -> Option<ObjectType> {
        if old.waive.is_empty() && old.property(NEEDS).is_none() {
            return None;
        }
        let mut new = old.clone();
        new.waive = old.waive.iter().map(|word| self.in_waiver(word)).collect();
        for PropertySpec { kind, default, .. } in new.properties.iter_mut().filter(|spec| spec.answers_to(NEEDS)) {
            if let PropertyKind::Choice(choices) = kind {
                for choice in choices {
                    *choice = self.in_needs(choice);
                }
            }
            if let PropertyValue::Text(text) = default {
                *text = self.in_needs(text);
            }
        }
        if new == *old { None } else { Some(new) }
    }
}
