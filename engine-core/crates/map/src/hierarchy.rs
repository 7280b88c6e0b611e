//! Groups as a forest: each object's parent, members and outermost group.
//!
//! A map may be damaged, so this never fails. Of two objects with one id, the first in the file has it. An object whose
//! `Parent` is missing, or leads round in a circle, has no parent.

use std::sync::Arc;

use easy_ext::ext;
use foldhash::{HashMap, HashSet};

use crate::ids::ObjectId;
use crate::map::Map;
use crate::object::{Object, ObjectExt};
use crate::page::Page;
use crate::project::Project;
use crate::relations::{Relations, changed_pages};
use crate::syntax::relation::has_built_in_name;
use crate::syntax::type_name::Name;
use crate::syntax::uid::Uid;
use crate::zone::ZoneExt;

/// How many groups deep an object may be. A longer chain counts as a circle.
pub const MAX_DEPTH: usize = 100;

/// One object before an edit and after it. It is `None` where it does not exist.
pub struct ObjectChange<'a> {
    pub before: Option<Object<'a>>,
    pub after: Option<Object<'a>>,
}

/// Following the relations between a map's objects.
#[ext(MapHierarchyExt)]
pub impl Map {
    /// The index of its relations. The address stays the same for as long as they do.
    fn relations(&self) -> &Arc<Relations> {
        self.relations.of(&self.zones)
    }

    /// Whether a type is built in: it has such a name, and neither the map nor the project gives it a model.
    fn is_built_in(&self, project: &Project, type_name: &Name) -> bool {
        has_built_in_name(type_name)
            && project.object_type(type_name).is_none_or(|listed| listed.declaration.path.is_empty())
            && self.locations.all().iter().all(|location| location.declaration(type_name).is_none())
    }

    /// Whether it has objects of a built-in type. Giving that name a model would turn them into ordinary ones.
    fn uses_built_in(&self, project: &Project, type_name: &Name) -> bool {
        self.is_built_in(project, type_name) && self.zones.iter().any(|zone| zone.object_types().contains(type_name))
    }

    /// The object that has an id.
    fn holder(&self, uid: &Uid) -> Option<Object<'_>> {
        let holders = &self.relations().holders;
        if holders.count(uid) > 1 {
            return self.objects(holders.get(uid)).into_iter().next();
        }
        self.object(holders.get(uid).next()?)
    }

    /// The object that another names as its `Parent`, even where that leads round in a circle.
    fn written_parent(&self, object: &Object<'_>) -> Option<Object<'_>> {
        let parent = self.holder(object.relation()?.parent.as_ref()?)?;
        if object.is_terrain() || parent.is_terrain() { None } else { Some(parent) }
    }

    /// The groups that an object is in, the innermost first.
    fn ancestors(&self, object: &Object<'_>) -> Vec<Object<'_>> {
        let mut chain: Vec<Object<'_>> = Vec::new();
        let mut next = self.written_parent(object);
        while let Some(parent) = next {
            if parent.id() == object.id() || chain.len() == MAX_DEPTH {
                return Vec::new();
            }
            if let Some(start_of_circle) = chain.iter().position(|known| known.id() == parent.id()) {
                chain.truncate(start_of_circle + 1);
                break;
            }
            chain.push(parent);
            next = self.written_parent(&parent);
        }
        chain
    }

    /// The group that an object is directly in.
    fn parent_of(&self, object: &Object<'_>) -> Option<Object<'_>> {
        // Only an object with an id can be part of a circle.
        if object.uid().is_none() { self.written_parent(object) } else { self.ancestors(object).into_iter().next() }
    }

    /// Whether any object names this one as its `Parent`.
    fn has_members(&self, object: &Object<'_>) -> bool {
        object.uid().is_some_and(|uid| self.relations().members.contains(uid))
    }

    /// The objects that are directly in a group, in file order.
    fn members_of(&self, group: &Object<'_>) -> Vec<Object<'_>> {
        let Some(uid) = group.uid().filter(|uid| self.relations().members.contains(uid)) else { return Vec::new() };
        if group.is_terrain() || self.holder(uid).is_none_or(|holder| holder.id() != group.id()) {
            return Vec::new();
        }
        let mut members = self.objects(self.relations().members.get(uid));
        members.retain(|member| !member.is_terrain() && (member.uid().is_none() || self.parent_of(member).is_some()));
        members
    }

    /// All that is in a group at any depth. Each comes after the group that it is in.
    fn descendants_of(&self, group: &Object<'_>) -> Vec<Object<'_>> {
        let mut all = self.members_of(group);
        let mut next = 0;
        while let Some(&member) = all.get(next) {
            all.extend(self.members_of(&member));
            next += 1;
        }
        all
    }

    /// Some objects, which are in file order, with all that is in them. The result is in file order too.
    fn with_descendants<'a>(&'a self, objects: Vec<Object<'a>>) -> Vec<Object<'a>> {
        let mut ids = Vec::new();
        for object in &objects {
            ids.extend(self.descendants_of(object).iter().map(Object::id));
        }
        if ids.is_empty() {
            return objects;
        }
        self.objects(objects.iter().map(Object::id).chain(ids))
    }

    /// Some objects, without those that are in another of them.
    fn outermost_among<'a>(&self, mut objects: Vec<Object<'a>>) -> Vec<Object<'a>> {
        let groups: HashSet<_> = objects.iter().filter(|object| self.has_members(object)).map(Object::id).collect();
        if groups.is_empty() {
            return objects;
        }
        let mut is_inside = HashMap::default();
        objects.retain(|object| {
            let Some(parent) = object.relation().and_then(|relation| relation.parent.as_ref()) else { return true };
            let ask = || self.ancestors(object).iter().any(|group| groups.contains(&group.id()));
            // The members of a group share the answer, unless they may be part of a circle.
            if object.uid().is_some() { !ask() } else { !*is_inside.entry(parent).or_insert_with(ask) }
        });
        objects
    }

    /// Whether there may be any [related changes](Self::related_changes_since). This builds no index.
    fn has_related_changes_since(&self, before: &Self) -> bool {
        pages_changed_or_moved(before, self).iter().any(|page| !page.relations().is_empty())
    }

    /// The objects with relations that differ from an earlier state of this map: in their text, their zone or the
    /// place of that zone. The work grows with what has changed.
    fn related_changes_since<'a>(&'a self, before: &'a Self) -> Vec<ObjectChange<'a>> {
        let pages = pages_changed_or_moved(before, self);
        let ids: Vec<ObjectId> = pages.iter().flat_map(|page| page.related_objects()).map(|(id, _)| id).collect();
        let olds = before.objects(ids.iter().copied());
        let mut old_by_id: HashMap<_, _> = olds.iter().map(|object| (object.id(), *object)).collect();
        let mut changes = Vec::new();
        for after in self.objects(ids) {
            let before = old_by_id.remove(&after.id());
            let is_same = |old: Object<'_>| {
                old.zone.id() == after.zone.id()
                    && old.zone.centre() == after.zone.centre()
                    && old.text() == after.text()
            };
            if !before.is_some_and(is_same) {
                changes.push(ObjectChange { before, after: Some(after) });
            }
        }
        for old in olds.into_iter().filter(|old| old_by_id.contains_key(&old.id())) {
            changes.push(ObjectChange { before: Some(old), after: None });
        }
        changes
    }
}

/// The pages that only one of two states of a map has, and those of the zones that have moved.
fn pages_changed_or_moved<'a>(before: &'a Map, after: &'a Map) -> Vec<&'a Page> {
    let mut pages = changed_pages(&before.zones, &after.zones).concat();
    for (index, zone) in after.zones.iter().enumerate() {
        let is_untouched = before.zones.get(index).is_some_and(|old| Arc::ptr_eq(old, zone));
        if !is_untouched && before.zone(zone.id()).is_some_and(|old| old.centre() != zone.centre()) {
            pages.extend(zone.pages().iter().map(|page| &**page));
        }
    }
    pages
}
