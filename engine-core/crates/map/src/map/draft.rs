//! Collects edits on a private copy of a map, and turns them into one patch.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use easy_ext::ext;
use engine_base::lines;
use engine_base::progress::Cancelled;
use foldhash::HashMap;
use rayon::prelude::*;

use super::membership::Membership;
use super::object::ObjectExt;
use super::patch::PatchExt;
use super::rewrite::{PageEdit, PageEdits};
use super::zone::ZoneExt;
use super::{Change, Declaration, Map, MapExt, Name, Object, ObjectId, Page, Patch, Zone, ZoneId};
use crate::project::Project;
use crate::syntax::damage::excerpt;
use crate::syntax::reader::is_type_name;
use crate::syntax::splice::{self, ObjectStyle, Splice};

/// Why an edit was refused, in words for a designer. A refused edit changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(String);

impl EditError {
    pub(super) fn line_too_long() -> Self {
        Self::new("this edit would make a line longer than the limit of 1 MiB")
    }

    pub(super) fn damage_in_the_way(zone: &Zone) -> Self {
        Self(format!("damaged text in {} would change meaning with this edit: repair it first", zone.title()))
    }
}

#[ext(EditErrorExt)]
pub impl EditError {
    /// A refusal with this explanation.
    fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

#[doc(hidden)]
impl From<Cancelled> for EditError {
    fn from(cancelled: Cancelled) -> Self {
        Self(cancelled.to_string())
    }
}

/// Edits in the making, which [`Draft::finish`] turns into a [`Patch`]. The map that it came from is never touched.
/// After an error, drop it, since it may hold a part of the edit.
///
/// One call for many objects is far quicker than a call for each.
pub struct Draft<'a> {
    pub(super) base: &'a Map,
    /// Its locations are the intended ones, with the models that they had when the list of zones last changed.
    pub(super) map: Map,
    /// Gives types their models and their former names, if the draft is a level's.
    pub(super) project: Option<&'a Project>,
    /// Models for types that are new to a location.
    pub(super) offered: BTreeMap<Name, Declaration>,
    /// The models that moved objects had where they came from.
    pub(super) brought: BTreeMap<(ZoneId, Name), Declaration>,
    /// Types to declare wherever they lack it, even if that mistake was there before.
    pub(super) wanted: BTreeSet<Name>,
    pub(super) membership: Membership,
    /// Text was typed in, which must be taken as it is.
    pub(super) is_verbatim: bool,
    pub(super) declares_in_order_of_use: bool,
    pub(super) warnings: Vec<String>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(base: &'a Map) -> Self {
        let (offered, brought, wanted, membership, is_verbatim, declares_in_order_of_use, warnings) =
            Default::default();
        Self {
            base,
            map: base.clone(),
            project: None,
            offered,
            brought,
            wanted,
            membership,
            is_verbatim,
            declares_in_order_of_use,
            warnings,
        }
    }

    /// Names the model to declare if its type turns out to be new to a location.
    pub fn offer_model(&mut self, declaration: Declaration) {
        self.offered.insert(declaration.name.clone(), declaration);
    }

    /// Gives objects new values. If an object is listed twice, its last change counts.
    pub fn change(&mut self, changes: impl IntoIterator<Item = (ObjectId, Change)>) -> Result<(), EditError> {
        let in_own_names = |(id, change): (ObjectId, Change)| {
            let object = if change.properties.is_empty() { None } else { self.map.object(id) };
            (id, object.map(|it| self.in_own_names(&change, it.type_name(), Some(&it))).unwrap_or(change))
        };
        let (ids, changes): (Vec<_>, Vec<_>) = changes.into_iter().map(in_own_names).unzip();
        changes.iter().try_for_each(|change| change.validate(&self.map))?;
        let by_id: HashMap<_, _> = ids.iter().copied().zip(&changes).collect();
        for step in 0..changes.iter().map(Change::step_count).max().unwrap_or(0) {
            let edits = self.page_edits(&self.existing(ids.iter().copied())?, |object, edit| {
                let splices = by_id[&object.id()].splices(step, object, &self.map);
                edit.changed_rows.extend((!splices.is_empty()).then_some(object.row));
                edit.splices.extend(splices);
            })?;
            self.rewrite(edits)?;
        }
        let objects = self.existing(ids.into_iter())?;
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
        let objects = self.existing(ids.iter().copied())?;
        if let Some(zone) = objects.iter().find(|object| object.is_terrain()).map(|terrain| terrain.zone.title()) {
            return Err(EditError(format!("{zone} needs its terrain, which cannot be deleted or taken elsewhere")));
        }
        let edits = self.page_edits(&objects, |object, edit| {
            edit.splices.push(Splice::remove(object.page().text(), &object.span()));
            edit.removed_rows.push(object.row);
        })?;
        self.rewrite(edits)
    }

    /// Declares the models that the edits need, and keeps each zone in its location. Gives the patch, and warnings in
    /// words for a designer.
    pub fn finish(mut self) -> Result<(Patch, Vec<String>), EditError> {
        if !self.is_verbatim {
            self.refuse_new_terrain_damage()?;
            self.keep_uniqueness_rule()?;
        }
        Ok((Patch::between(self.base, &self.map), self.warnings))
    }

    /// Each zone that was there and has been rewritten, before and after.
    pub(super) fn changed_zones(&self) -> impl Iterator<Item = (&Arc<Zone>, &Arc<Zone>)> {
        let is_same = |index, new| self.base.zones.get(index).is_some_and(|old| Arc::ptr_eq(old, new));
        let pairs = self
            .map
            .zones
            .iter()
            .enumerate()
            .filter(move |(index, new)| !is_same(*index, new))
            .filter_map(|(_, new)| Some((self.base.zone(new.id())?, new)));
        pairs.filter(|(old, new)| !Arc::ptr_eq(old, new))
    }

    fn refuse_new_terrain_damage(&self) -> Result<(), EditError> {
        let messages = |zone: &Zone| -> Vec<String> {
            let Some((terrain, object)) = zone.terrain().zip(zone.terrain_object()) else { return Vec::new() };
            terrain.damage.iter().map(|it| it.fault.message(&object.page().text()[it.span.clone()])).collect()
        };
        for (old, new) in self.changed_zones() {
            if old.terrain().is_some_and(|terrain| new.terrain().map(|it| it.id) != Some(terrain.id)) {
                let rule = "that is its first object that is a `nanoterra`, or has Neighbors or LimTex";
                return Err(EditError(format!("{} would lose its terrain: {rule}", old.title())));
            }
            let known = messages(old);
            if let Some(message) = messages(new).into_iter().find(|message| !known.contains(message)) {
                return Err(EditError(message));
            }
        }
        Ok(())
    }

    /// A 2008 game may match names in exact letter case, so new text follows the declaration. It never gets a former name.
    pub(super) fn declared_spelling(&self, zone: ZoneId, type_name: &Name) -> Result<Name, EditError> {
        self.check_type_name(type_name)?;
        let type_name = self.project.map_or(type_name, |project| project.current_name(type_name));
        let declared = self.map.declaration(zone, type_name).map(|model| model.name.clone());
        declared.or_else(|| Some(self.model_for(zone, type_name)?.name)).ok_or_else(|| {
            EditError(format!("the type `{type_name}` has no model: neither the map nor project.toml names one"))
        })
    }

    pub(super) fn check_type_name(&self, type_name: &Name) -> Result<(), EditError> {
        if !is_type_name(type_name.as_str()) {
            return Err(EditError(format!("`{}` cannot name an object type", excerpt(type_name.as_str()))));
        }
        self.map.check_writable(type_name.as_str())
    }

    pub(super) fn new_ids(&mut self, count: usize) -> Vec<ObjectId> {
        let first = self.map.next_object_id;
        self.map.next_object_id += count as u32;
        (first..self.map.next_object_id).map(ObjectId).collect()
    }

    pub(super) fn existing(&self, ids: impl Iterator<Item = ObjectId>) -> Result<Vec<Object<'_>>, EditError> {
        let mut ids: Vec<_> = ids.collect();
        ids.sort_unstable();
        ids.dedup();
        let objects = self.map.objects(ids.iter().copied());
        if objects.len() == ids.len() { Ok(objects) } else { Err(EditError::new("the object is no longer in the map")) }
    }

    pub(super) fn existing_zone(&self, id: ZoneId) -> Result<&Zone, EditError> {
        self.index_of(id).map(|index| &*self.map.zones[index])
    }

    pub(super) fn index_of(&self, id: ZoneId) -> Result<usize, EditError> {
        self.map.zone_index(id).ok_or_else(|| EditError::new("the zone is no longer in the map"))
    }

    pub(super) fn edit_of<'e>(&self, edits: &'e mut PageEdits, object: &Object<'_>) -> &'e mut PageEdit {
        let zone = self.map.zone_index(object.zone.id()).unwrap_or_default();
        edits.entry((zone, object.page)).or_default()
    }

    pub(super) fn line_break_near(&self, page: &Page, at: usize) -> &'static str {
        lines::break_near(page.text(), at).unwrap_or_else(|| self.map.usual_line_break())
    }

    pub(super) fn style_at_end(&self, zone: &Zone) -> ObjectStyle {
        let page = zone.last_page();
        let line_break = self.line_break_near(page, page.content.last_token_end);
        match zone.object_count().checked_sub(1).and_then(|last| zone.object(last)) {
            Some(neighbour) => ObjectStyle::of(&neighbour.scan(), line_break),
            None => {
                let indent = splice::deeper(lines::indent(page.text(), 0));
                ObjectStyle { property_indent: Some(splice::deeper(&indent)), indent, line_break }
            }
        }
    }

    pub(super) fn append(
        &mut self,
        zone: ZoneId,
        text: &str,
        style: &ObjectStyle,
        ids: Vec<ObjectId>,
    ) -> Result<(), EditError> {
        self.rewrite(self.appending(zone, text, style, ids))
    }

    pub(super) fn appending(&self, zone: ZoneId, text: &str, style: &ObjectStyle, ids: Vec<ObjectId>) -> PageEdits {
        let Some(index) = self.map.zone_index(zone).filter(|_| !ids.is_empty()) else { return PageEdits::new() };
        let zone = &self.map.zones[index];
        let page = zone.last_page();
        let splice = match &page.content.zone_closing {
            Some(closing) => Splice::lines_before(page.text(), closing.start, text, style.line_break),
            None => Splice::lines_after(page.text(), page.content.last_token_end, text, style.line_break),
        };
        let edit = PageEdit { splices: vec![splice], inserted: ids, ..PageEdit::default() };
        PageEdits::from([((index, zone.pages().len() - 1), edit)])
    }
}

#[ext(DraftExt)]
pub impl<'a> Draft<'a> {
    fn in_project(self, project: &'a Project) -> Self {
        Self { project: Some(project), ..self }
    }

    /// The map with the edits so far.
    fn map(&self) -> &Map {
        &self.map
    }

    /// Takes a state of the map that only differs in some objects' values as the edits so far.
    fn resume(&mut self, map: &Map) {
        self.map = map.clone();
    }
}
