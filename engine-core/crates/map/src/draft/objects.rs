//! Changing, adding and removing objects.

use foldhash::HashMap;
use rayon::prelude::*;

use super::change::Change;
use super::error::{EditError, Refusal};
use super::rewrite::PageEdits;
use super::state::Draft;
use crate::ids::{ObjectId, ZoneId};
use crate::object::ObjectExt;
use crate::syntax::splice::Splice;
use crate::syntax::type_name::{Name, NameExt};
use crate::zone::ZoneTitle;

impl Draft<'_> {
    /// Gives objects new values. If an object is listed twice, its last change counts.
    pub fn change(&mut self, changes: impl IntoIterator<Item = (ObjectId, Change)>) -> Result<(), EditError> {
        let changes = changes.into_iter();
        let mut ids = Vec::with_capacity(changes.size_hint().0);
        let mut renamed = Vec::with_capacity(changes.size_hint().0);
        for (id, mut change) in changes {
            if !change.properties.is_empty()
                && let Some(object) = self.map.object(id)
            {
                change = self.in_own_names(&change, object.type_name(), Some(&object));
            }
            change.validate(&self.map)?;
            ids.push(id);
            renamed.push(change);
        }
        let by_id: HashMap<_, _> = ids.iter().copied().zip(&renamed).collect();
        for step in 0..renamed.iter().map(Change::step_count).max().unwrap_or(0) {
            let edits = self.page_edits(&self.existing(&ids)?, |object, edit| {
                edit.change_row(object.row, by_id[&object.id()].splices(step, object, &self.map));
            })?;
            self.rewrite(edits)?;
        }
        let objects = self.existing(&ids)?;
        match objects.par_iter().with_min_len(4096).find_first(|object| !by_id[&object.id()].holds_for(object)) {
            Some(object) => Err(EditError::damage_in_the_way(object.zone)),
            None => Ok(()),
        }
    }

    /// Adds objects, each a type and its values, to the end of a zone, and gives their ids. Each type needs a model,
    /// which the map declares somewhere or which was [offered](Draft::offer_model).
    pub fn add(&mut self, zone: ZoneId, objects: &[(Name, Change)]) -> Result<Vec<ObjectId>, EditError> {
        let style = self.style_at_end(self.existing_zone(zone)?);
        let mut text = String::new();
        for (type_name, values) in objects {
            let values = self.in_own_names(values, type_name, None);
            values.validate(&self.map)?;
            text += &style.write(self.declared_spelling(zone, type_name)?.as_str(), &values.written(&self.map));
        }
        let ids = self.new_ids(objects.len());
        self.append(zone, &text, &style, ids.clone())?;
        Ok(ids)
    }

    /// Removes objects, with the lines that they have to themselves. A terrain is refused.
    pub fn remove(&mut self, ids: &[ObjectId]) -> Result<(), EditError> {
        let objects = self.existing(ids)?;
        if let Some(terrain) = objects.iter().find(|object| object.is_terrain()) {
            return Err(EditError(Refusal::TerrainRemoved(ZoneTitle::of(terrain.zone))));
        }
        let edits = self.page_edits(&objects, |object, edit| {
            edit.splices.push(Splice::remove(object.page().text(), &object.span()));
            edit.removed_rows.push(object.row);
        })?;
        self.rewrite(edits)
    }

    /// Gives objects another type. All else about them stays.
    pub fn replace_type(&mut self, ids: &[ObjectId], type_name: &Name) -> Result<(), EditError> {
        let mut edits = PageEdits::new();
        for object in self.existing(ids)?.iter().filter(|object| object.type_name() != type_name) {
            if object.is_terrain() || type_name.names_a_terrain() {
                return Err(EditError(Refusal::TerrainRetyped));
            }
            let splices = object.scan().rename(self.declared_spelling(object.zone.id(), type_name)?.as_str());
            self.edit_of(&mut edits, object)?.change_row(object.row, splices);
        }
        self.rewrite(edits)
    }

    pub(super) fn new_ids(&mut self, count: usize) -> Vec<ObjectId> {
        (0..count).map(|_| self.map.new_object_id()).collect()
    }
}
