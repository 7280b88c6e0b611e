//! Puts objects on layers, and changes what `project.toml` says of a layer.

use engine_level::Level;
use engine_level::prefabs::PrefabFile;
use engine_level::prelude::*;
use engine_map::project::Layer;
use engine_map::syntax::relation::LAYER;
use engine_map::{Draft, EditError, Map, Name, Object, ObjectId};

use super::edit::{Edit, Planner};
use super::objects::targets::{FEW_OBJECTS, describe, existing, without_terrains};
use super::prefab_links::{Templates, owner_of};
use super::refusal::require;
use super::relations::references::{of_properties, single};
use super::types::ProjectText;
use crate::commands::map_edit::edit_map;

/// Every layer that the project lists or an object is on: first those that are listed, then the others by name.
pub fn layers_of(level: &Level) -> Vec<Layer> {
    let mut layers = level.project.layers().to_vec();
    for name in level.map.relations().layers.keys() {
        if layers.iter().all(|listed| listed.name != *name) {
            layers.push(Layer::named(name.clone()));
        }
    }
    layers
}

/// Moves objects to a layer, or off all layers, with what is in them.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveToLayer {
    pub targets: Vec<ObjectId>,
    pub layer: Option<Name>,
}

impl Edit for MoveToLayer {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        let targets = without_terrains(existing(map, &self.targets)?, "put on a layer")?;
        let mut moved: Vec<_> = targets.iter().map(Object::id).collect();
        for member in targets.iter().flat_map(|target| map.descendants_of(target)) {
            // A prefab that keeps its roof on a layer of its own goes on doing so.
            let is_piece = member.relation().is_some_and(|relation| relation.is_piece);
            if !is_piece || owner_of(map, &member).is_none_or(|instance| instance.layer() == member.layer()) {
                moved.push(member.id());
            }
        }
        // New text follows the spelling that the layer has.
        let known =
            layers_of(planner.level).into_iter().map(|layer| layer.name).find(|name| Some(name) == self.layer.as_ref());
        let renamed = self.layer.as_ref().and_then(|name| planner.level.project.renamed_layer(name));
        let layer = renamed.map(|layer| &layer.name).or(known.as_ref()).or(self.layer.as_ref());
        if let Some(name) = layer {
            require_name(name)?;
        }
        let change = of_properties(vec![single(LAYER, layer)]);
        planner.draft.change(moved.into_iter().map(|id| (id, change.clone())))?;
        let what = describe(map, &self.targets);
        Ok(layer.map_or_else(|| format!("Take {what} off its layer"), |name| format!("Move {what} to {name}")))
    }

    fn is_slight(&self) -> bool {
        self.targets.len() <= FEW_OBJECTS
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.targets.clone()
    }
}

/// Lists a layer, changes it, or removes it. The objects of the map and of the prefabs follow a new name, and those of a
/// layer that is removed stay, on no layer.
#[derive(Clone, Debug, PartialEq)]
pub struct EditLayer {
    pub name: Name,
    pub to: Option<Layer>,
}

impl Edit for EditLayer {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let all = layers_of(level);
        let old = all.iter().find(|layer| layer.name == self.name);
        match &self.to {
            Some(new) => {
                require_name(&new.name)?;
                let is_taken = new.name != self.name && all.iter().any(|other| other.name == new.name);
                require(!is_taken, &format!("there is a layer `{}` already", new.name))?;
            }
            None => require(old.is_some(), &format!("there is no layer `{}`", self.name))?,
        }
        let listed = level.project.layers().iter().find(|layer| layer.name == self.name);
        if listed.is_some() || self.to.is_some() {
            let mut text = ProjectText::open(&level.project)?;
            text.set_layer(listed, self.to.clone().map(|new| with_former_name(new, old)).as_ref());
            planner.project = text.finish()?;
        }
        let new_name = self.to.as_ref().map(|layer| &layer.name);
        if old.is_some_and(|old| Some(old.name.as_str()) != new_name.map(Name::as_str)) {
            planner.follows_prefabs = true;
            rename_in(&mut planner.draft, &level.map, &self.name, new_name)?;
            rename_in_prefabs(planner, &self.name, new_name)?;
        }
        Ok(match (old, new_name) {
            (None, _) => format!("Add the layer {}", self.name),
            (Some(_), Some(name)) => format!("Edit the layer {name}"),
            (Some(_), None) => format!("Remove the layer {}", self.name),
        })
    }
}

/// Gives the objects that are on a layer by a former name, in the map and in the prefabs, the name that it has now.
#[derive(Clone, Debug, PartialEq)]
pub struct UpdateLayerName(pub Name);

impl Edit for UpdateLayerName {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        if let Some(layer) = level.project.renamed_layer(&self.0) {
            planner.follows_prefabs = true;
            rename_in(&mut planner.draft, &level.map, &self.0, Some(&layer.name))?;
            rename_in_prefabs(planner, &self.0, Some(&layer.name))?;
        }
        Ok(format!("Bring the name of the layer {} up to date", self.0))
    }

    fn absorb(&mut self, next: &Self) -> bool {
        self == next
    }
}

/// A layer that remembers the name which it had, since other maps may still use that.
fn with_former_name(mut new: Layer, old: Option<&Layer>) -> Layer {
    if let Some(old) = old {
        new.former_names =
            old.former_names.iter().chain([&old.name]).filter(|name| **name != new.name).cloned().collect();
    }
    new
}

fn rename_in_prefabs(planner: &mut Planner<'_>, from: &Name, to: Option<&Name>) -> Result<(), EditError> {
    let level = planner.level;
    let templates = Templates::of(level);
    for template in level.prefabs.all().filter_map(|(name, _)| templates.get(name).ok()) {
        if template.map.relations().layers.contains_key(from) {
            let mut file = template.map.clone();
            rename_layer_in(&mut file, from, to)?;
            planner.prefabs.replace(&template.name, Some(PrefabFile::Bytes(file.to_bytes().into())));
        }
    }
    Ok(())
}

/// Moves the objects of a map that are on one layer to another, or to none.
pub fn rename_layer_in(map: &mut Map, from: &Name, to: Option<&Name>) -> Result<(), EditError> {
    let before = map.clone();
    edit_map(map, |draft| rename_in(draft, &before, from, to))
}

fn rename_in(draft: &mut Draft<'_>, map: &Map, from: &Name, to: Option<&Name>) -> Result<(), EditError> {
    let related = map.zones().iter().flat_map(|zone| zone.pages()).flat_map(|page| page.related_objects());
    let on_it = related.filter(|(_, relation)| relation.layer.as_ref() == Some(from));
    let change = of_properties(vec![single(LAYER, to)]);
    draft.change(on_it.map(|(id, _)| (id, change.clone())))
}

fn require_name(name: &Name) -> Result<(), EditError> {
    require(!name.as_str().trim().is_empty(), "a layer needs a name")
}
