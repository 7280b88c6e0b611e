//! Has the objects that an edit places go into a group and onto a layer.

use engine_level::prelude::*;
use engine_map::syntax::relation::{LAYER, PARENT};
use engine_map::{EditError, Name, ObjectId, changed_pages};

use super::identify::ensure_id;
use crate::commands::edit::{Edit, Planner};
use crate::commands::objects::targets::existing_object;
use crate::commands::refusal::require;
use crate::commands::relations::references::{of_properties, single};

/// Where new objects go.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Destination {
    pub group: Option<ObjectId>,
    /// Within a group, its own layer comes before this.
    pub layer: Option<Name>,
}

/// An edit whose new objects go to a destination. Those that come with a group or a layer of their own keep that.
#[derive(Clone, Debug, PartialEq)]
pub struct Within<E> {
    pub edit: E,
    pub destination: Destination,
}

impl<E: Edit> Edit for Within<E> {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let base = &planner.level.map;
        let group = self.destination.group.map(|group| existing_object(base, group)).transpose()?;
        require(group.is_none_or(|group| !group.is_terrain()), "a terrain cannot hold objects")?;
        let label = self.edit.plan(planner)?;
        let parent = group.map(|group| ensure_id(planner, &group)).transpose()?;
        let layer = group.map_or(self.destination.layer.as_ref(), |group| group.layer());

        let map = planner.draft.map().clone();
        let [_, new_pages] = changed_pages(base.zones(), map.zones());
        let ids = new_pages.iter().flat_map(|page| &page.ids).filter(|id| id.number() >= base.objects_ever());
        let mut changes = Vec::new();
        for object in map.objects(ids.copied()) {
            let mut properties = Vec::new();
            // A value that is no id is a game's own, and stays.
            if parent.is_some() && object.property(PARENT).is_none() {
                properties.push(single(PARENT, parent.as_ref()));
            }
            if layer.is_some() && object.property(LAYER).is_none() {
                properties.push(single(LAYER, layer));
            }
            changes.push((object.id(), of_properties(properties)));
        }
        planner.draft.change(changes)?;
        Ok(label)
    }

    fn is_slight(&self) -> bool {
        self.edit.is_slight()
    }

    fn activity(&self) -> String {
        self.edit.activity()
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.edit.targets()
    }
}
