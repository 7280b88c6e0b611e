//! Makes a draft's edits mean the same whether they, or the map, use a type's or a property's former name.

use super::change::Change;
use super::error::{EditError, Refusal};
use super::state::Draft;
use crate::ids::ZoneId;
use crate::object::Object;
use crate::project::ObjectType;
use crate::syntax::content::Declaration;
use crate::syntax::relation::has_built_in_name;
use crate::syntax::type_name::Name;
use crate::typed_properties::PropertySpecObjectExt;

impl Draft<'_> {
    fn listed(&self, type_name: &Name) -> Option<&ObjectType> {
        self.project?.object_type(type_name)
    }

    /// The name to write for a type in a zone. A 2008 game may match names in exact letter case, so new text follows
    /// the declaration. It never gets a former name.
    pub(super) fn declared_spelling(&self, zone: ZoneId, type_name: &Name) -> Result<Name, EditError> {
        self.map.check_type_name(type_name)?;
        let type_name = self.project.map_or(type_name, |project| project.current_name(type_name));
        if let Some(declared) = self.map.declaration(zone, type_name) {
            return Ok(declared.name.clone());
        }
        match self.model_for(zone, type_name) {
            Some(model) => Ok(model.name),
            None if has_built_in_name(type_name) => Ok(type_name.clone()),
            None => Err(EditError(Refusal::NoModel(type_name.clone()))),
        }
    }

    /// The model for a type that is new to a zone's location. It may be known under another of the type's names.
    pub(super) fn model_for(&self, zone: ZoneId, name: &Name) -> Option<Declaration> {
        let listed = self.listed(name);
        let names = || std::iter::once(name).chain(listed.into_iter().flat_map(ObjectType::names));
        let locations = self.base.locations.all();
        let model = (self.carried_models.get(&(zone, name.clone())))
            .or_else(|| names().find_map(|name| self.base.declaration(zone, name)))
            .or_else(|| names().find_map(|name| self.carried_models.get(&(zone, name.clone()))))
            .or_else(|| names().find_map(|name| self.offered_models.get(name)))
            .or_else(|| listed.map(|listed| &listed.declaration).filter(|model| !model.path.is_empty()))
            .or_else(|| locations.iter().find_map(|location| location.declaration(name)))?;
        // The model keeps its own letter case, but not another name.
        let name = if model.name == *name { &model.name } else { name };
        Some(Declaration { name: name.clone(), ..model.clone() })
    }

    /// A change that names each typed property as `object` does, or as its type does now if the object lacks it.
    /// Removing a property removes it under all its names, or an older value would come to count.
    pub(super) fn in_own_names(&self, change: &Change, type_name: &Name, object: Option<&Object<'_>>) -> Change {
        let mut properties = Vec::new();
        for (name, values) in &change.properties {
            let spec = self.listed(type_name).and_then(|listed| listed.property(name));
            match spec.filter(|spec| !spec.former_names.is_empty()) {
                None => properties.push((name.clone(), values.clone())),
                Some(spec) if values.is_none() => properties.extend(spec.names().map(|name| (name.to_owned(), None))),
                Some(spec) => {
                    let own = object.and_then(|object| spec.name_in(object)).unwrap_or(&spec.name);
                    properties.push((own.to_owned(), values.clone()));
                }
            }
        }
        Change { properties, ..*change }
    }
}
