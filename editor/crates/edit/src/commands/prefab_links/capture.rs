//! Writing an instance, or a group, into a prefab's file. Whatever is as it was there keeps its text.

use engine_base::space::Transform;
use engine_level::prelude::*;
use engine_map::syntax::relation::{GROUP, PARENT, PREFAB_OVERRIDES, PREFAB_PIECE, PREFAB_REMOVED, UID};
use engine_map::{Change, Draft, EditError, Map, Name, Object, ObjectId, Uid};
use foldhash::HashMap;

use super::instance::{Instance, Member};
use super::overrides;
use super::template::{Template, root_key};
use super::templates::Templates;
use super::values::Properties;
use crate::commands::map_edit::edit_map;
use crate::commands::relations::placing::as_written;
use crate::commands::relations::references::{PropertyChange, Rewrite, rewritten, single};
use crate::commands::relations::{Frame, differing_vectors, origin_of, origin_property};
use crate::commands::zone_queries::place_in_file;

const EMPTY_FILE: &str = "[zone 0\\]\n[\\zone 0]\n";

/// A prefab's new file.
pub struct Captured {
    pub bytes: Vec<u8>,
    /// The key of each member that was not one of its pieces before.
    pub new_keys: Vec<(ObjectId, Uid)>,
}

/// The file that holds an instance as it is. `old` is its prefab, or `None` if that is to be made.
pub fn capture(instance: &Instance<'_>, old: Option<&Template>, templates: &Templates) -> Result<Captured, EditError> {
    let mut file = match old {
        Some(old) => old.map.clone(),
        None => new_file(instance.root.transform().scale)?,
    };
    let piece_of = |member: &Member<'_>| old?.piece(member.key.as_ref()?);
    let mut keys = Vec::new();
    let mut new_keys = Vec::new();
    let mut taken = foldhash::HashSet::default();
    for member in &instance.members {
        if let Some(piece) = piece_of(member) {
            keys.push(piece.key.clone());
            continue;
        }
        // The key follows from the member, so that two branches which both apply it agree.
        let place = format!("{:.2}", instance.local(member, templates.project.rotation_order).pos);
        let mut key = instance.uid.joined(&Uid::derived(&[member.object.type_name().folded(), &place]));
        while file.relations().holders.contains(&key) || !taken.insert(key.clone()) {
            key = key.joined(&key);
        }
        new_keys.push((member.object.id(), key.clone()));
        keys.push(key);
    }
    let mut key_by_uid: HashMap<_, _> = instance
        .members
        .iter()
        .zip(&keys)
        .filter_map(|(member, key)| Some((member.object.uid()?, key.clone())))
        .collect();
    key_by_uid.insert(instance.uid, root_key());

    let mut writer = Writer { instance, templates, key_by_uid, draft: file.draft().in_project(&templates.project) };
    let root = file.holder(&root_key()).ok_or_else(|| EditError::new("the prefab has lost its group"))?;
    let transforms = writer.place_root_and_members(&root)?;
    let mut changes = Vec::new();
    let mut added = Vec::new();
    for ((member, key), transform) in instance.members.iter().zip(&keys).zip(transforms) {
        let parent = member.parent.map_or_else(root_key, |parent| keys[parent].clone());
        match piece_of(member).and_then(|piece| file.object(piece.object)) {
            Some(object) => changes.push((object.id(), writer.change_of(&object, member, transform, parent)?)),
            None => added
                .push((place_in_file(instance.map, &member.object), writer.new_object(member, key, transform, parent))),
        }
    }
    let mut draft = writer.draft;
    let gone = old.iter().flat_map(|old| &old.pieces).filter(|piece| instance.index_of(&piece.key).is_none());
    added.sort_by_key(|(order, _)| *order);
    draft.change(changes)?;
    draft.remove(&gone.map(|piece| piece.object).collect::<Vec<_>>())?;
    draft.add(root.zone().id(), &added.into_iter().map(|(_, object)| object).collect::<Vec<_>>())?;
    // The file's own nested instances have been edited like any others.
    overrides::record(&mut draft, &file, templates)?;
    remove_unused_declarations(&mut draft)?;
    let (mut patch, _) = draft.finish()?;
    file.apply(&mut patch);
    Ok(Captured { bytes: file.to_bytes(), new_keys })
}

/// A prefab with no pieces, whose instances start out with a scale.
fn new_file(scale: glam::DVec3) -> Result<Map, EditError> {
    let mut file = Map::read(EMPTY_FILE).map_err(EditError::new)?;
    let values = Change {
        properties: vec![single(UID, Some(root_key()))],
        ..Change::to(Transform { scale, ..Transform::IDENTITY })
    };
    let zone = file.zones()[0].id();
    edit_map(&mut file, |draft| draft.add(zone, &[(Name::new(GROUP), values)]).map(drop))?;
    Ok(file)
}

fn remove_unused_declarations(draft: &mut Draft<'_>) -> Result<(), EditError> {
    let Some(zone) = draft.map().zones().first().cloned() else { return Ok(()) };
    let declarations = zone.declarations().iter().enumerate();
    let unused = declarations.filter(|(_, model)| !zone.object_types().contains(&model.name));
    draft.remove_declarations(zone.id(), &unused.map(|(index, _)| index).collect::<Vec<_>>())
}

struct Writer<'a> {
    instance: &'a Instance<'a>,
    templates: &'a Templates,
    /// The key of each object of the instance that has an id.
    key_by_uid: HashMap<&'a Uid, Uid>,
    draft: Draft<'a>,
}

impl Writer<'_> {
    /// Gives the file's group the instance's pivot, and says where each member goes in the file.
    fn place_root_and_members(&mut self, root: &Object<'_>) -> Result<Vec<Transform>, EditError> {
        let order = self.templates.project.rotation_order;
        let frame = Frame::of(root, order);
        let origin = origin_of(&self.instance.root);
        if origin != origin_of(root) {
            let old = root.transform();
            let pivot = Transform { pos: frame.place_point(-origin) - root.zone().centre(), ..old };
            let properties = vec![origin_property(origin, self.draft.map().decimal_mark())];
            self.draft.change([(root.id(), Change { properties, ..Change::between(old, pivot) })])?;
        }
        let members = &self.instance.members;
        let mut transforms: Vec<Transform> = Vec::with_capacity(members.len());
        for member in members {
            let of_parent = |parent: usize| Frame::new(transforms[parent], origin_of(&members[parent].object), order);
            let placed = member.parent.map_or(frame, of_parent).place(self.instance.local(member, order));
            // The last decimals are only the noise of going to the world's axes and back.
            transforms.push(as_written(Transform { pos: (placed.pos * 1e4).round() / 1e4, ..placed }));
        }
        Ok(transforms)
    }

    /// A member's properties as the file has them. A reference that leads out of the instance cannot come along.
    fn properties_of(&self, member: &Member<'_>) -> Properties {
        let mut properties = Properties::of(&member.object, &self.templates.project, self.instance.root.layer());
        let to_key = |_: &str, uid: &Uid| self.key_by_uid.get(uid).cloned().map_or(Rewrite::Remove, Rewrite::Replace);
        properties.overwrite(rewritten(&member.object, to_key));
        properties
    }

    fn offer_model_of(&mut self, object: &Object<'_>) {
        if let Some(model) = self.instance.map.declaration(object.zone().id(), object.type_name()) {
            self.draft.offer_model(model.clone());
        }
    }

    /// Retypes an object of the file if its member has another type, and gives the rest of what differs.
    fn change_of(
        &mut self,
        object: &Object<'_>,
        member: &Member<'_>,
        to: Transform,
        parent: Uid,
    ) -> Result<Change, EditError> {
        let project = &self.templates.project;
        if project.current_name(object.type_name()) != project.current_name(member.object.type_name()) {
            self.offer_model_of(&member.object);
            self.draft.replace_type(&[object.id()], member.object.type_name())?;
        }
        let mut properties =
            Properties::of(object, project, self.instance.root.layer()).changes_to(&self.properties_of(member));
        if object.relation().and_then(|relation| relation.parent.as_ref()) != Some(&parent) {
            properties.push(single(PARENT, Some(parent)));
        }
        let old = object.transform();
        let [moves, turns, scales] = differing_vectors(object.world_transform(), to, project.rotation_order);
        let new = Transform {
            pos: if moves { to.pos - object.zone().centre() } else { old.pos },
            rotate: if turns { to.rotate } else { old.rotate },
            scale: if scales { to.scale } else { old.scale },
        };
        Ok(Change { properties, ..Change::between(old, new) })
    }

    fn new_object(&mut self, member: &Member<'_>, key: &Uid, at: Transform, parent: Uid) -> (Name, Change) {
        let object = member.object;
        self.offer_model_of(&object);
        let mut properties: Vec<PropertyChange> = vec![single(UID, Some(key)), single(PARENT, Some(parent))];
        properties.extend(self.properties_of(member).0.into_iter().map(|(name, values)| (name, Some(values))));
        // An instance of another prefab stays linked to that.
        let links: &[&str] =
            if member.is_in_added_instance { &[PREFAB_PIECE, PREFAB_OVERRIDES] } else { &[PREFAB_REMOVED] };
        properties.extend(links.iter().map(|name| ((*name).to_owned(), object.property(name))));
        (object.type_name().clone(), Change { properties, ..Change::to(at) })
    }
}
