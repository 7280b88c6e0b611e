//! A linked prefab as read from its file: each piece with its key, its parent and its place in that.

use engine_base::space::{RotationOrder, Transform};
use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::relation::LAYER;
use engine_map::{Declaration, Map, Name, Object, ObjectId, Uid};
use foldhash::{HashMap, HashSet};
use glam::DVec3;

use super::values::{Fields, Properties, key_of, removed_in};
use crate::commands::relations::references::{Rewrite, rewritten};
use crate::commands::relations::{Frame, origin_of};

/// The id of the group that stands for the instance itself. A file that has it is a linked prefab.
pub fn root_key() -> Uid {
    Uid::parse("@prefab").expect("it is an @ and letters")
}

/// One object of a prefab.
#[derive(Debug)]
pub struct Piece {
    pub key: Uid,
    /// Its object in the template's map.
    pub object: ObjectId,
    /// Its place in the file's draw list.
    pub order: usize,
    /// The key of the group that it is in.
    pub parent: Uid,
    pub type_name: Name,
    pub model: Option<Declaration>,
    /// Its transform in its parent's frame.
    pub local: Transform,
    /// Its own `Origin`, if it is a group.
    pub origin: DVec3,
    pub properties: Properties,
    /// Whether its copies need ids, because it is a group or something refers to it.
    pub needs_id: bool,
    /// Whether any of its properties refers to another piece.
    has_references: bool,
    /// The prefab that it is a nested instance of.
    pub prefab: Option<Name>,
    /// The pieces that it does without, as a nested instance.
    pub removed: Vec<Uid>,
    pub inner: Option<InnerLink>,
}

/// What a piece is in a prefab that is nested in this one.
#[derive(Debug)]
pub struct InnerLink {
    /// The key, in this prefab, of the nested instance.
    pub instance: Uid,
    /// Its key in the nested prefab.
    pub key: Uid,
    pub overrides: Fields,
}

/// A linked prefab, with the instances nested in it up to date.
pub struct Template {
    pub name: Name,
    /// Its file as a map.
    pub map: Map,
    /// Each comes after the group that it is in.
    pub pieces: Vec<Piece>,
    index_by_key: HashMap<Uid, usize>,
    /// The scale and the `Origin` that a new instance starts with.
    pub scale: DVec3,
    pub origin: DVec3,
    pub order: RotationOrder,
}

impl Template {
    /// Reads the pieces of a file in which every object has an id of its own, and is in `root`.
    pub(super) fn of(name: Name, map: Map, root: ObjectId, project: &Project) -> Option<Self> {
        let order = project.rotation_order;
        let root = map.object(root)?;
        let objects = map.descendants_of(&root);
        let referred: HashSet<_> =
            objects.iter().filter_map(|object| Some(&object.relation()?.references)).flatten().collect();
        let mut pieces: Vec<Piece> = Vec::new();
        let mut index_by_key: HashMap<Uid, usize> = HashMap::default();
        for object in &objects {
            let key = object.uid()?.clone();
            let parent = map.parent_of(object)?;
            let parent_piece = index_by_key.get(parent.uid()?).map(|index| &pieces[*index]);
            let piece = Piece {
                object: object.id(),
                order: object.index(),
                parent: parent.uid()?.clone(),
                type_name: project.current_name(object.type_name()).clone(),
                model: map.declaration(object.zone().id(), object.type_name()).cloned(),
                local: Frame::of(&parent, order).local(object.world_transform()),
                origin: origin_of(object),
                properties: Properties::of(object, project, None),
                needs_id: map.has_members(object) || object.prefab().is_some() || referred.contains(&key),
                has_references: object.relation().is_some_and(|relation| !relation.references.is_empty()),
                prefab: object.prefab().cloned(),
                removed: removed_in(object),
                inner: inner_link(&map, object, parent_piece.is_some()),
                key,
            };
            index_by_key.insert(piece.key.clone(), pieces.len());
            pieces.push(piece);
        }
        let scale = root.transform().scale;
        let origin = origin_of(&root);
        Some(Self { name, map, pieces, index_by_key, scale, origin, order })
    }

    pub fn piece(&self, key: &Uid) -> Option<&Piece> {
        self.index_of(key).map(|index| &self.pieces[index])
    }

    /// Whether an instance of another prefab is nested in it, at any depth.
    pub fn holds(&self, prefab: &Name) -> bool {
        self.pieces.iter().any(|piece| piece.prefab.as_ref() == Some(prefab))
    }

    pub fn index_of(&self, key: &Uid) -> Option<usize> {
        self.index_by_key.get(key).copied()
    }

    /// The properties that a copy of a piece should have. `uid_of` gives the id that a key has in the instance, or
    /// `None` if the instance does without that piece.
    pub fn properties_for(
        &self,
        piece: &Piece,
        instance_layer: Option<&Name>,
        uid_of: impl Fn(&Uid) -> Option<Uid>,
    ) -> Properties {
        let mut properties = piece.properties.clone();
        if let Some(layer) = instance_layer {
            properties.0.retain(|(name, values)| {
                !(name.eq_ignore_ascii_case(LAYER) && values.len() == 1 && Name::new(&values[0]) == *layer)
            });
        }
        if piece.has_references
            && let Some(object) = self.map.object(piece.object)
        {
            let translate = |_: &str, key: &Uid| uid_of(key).map_or(Rewrite::Remove, Rewrite::Replace);
            properties.overwrite(rewritten(&object, translate));
        }
        properties
    }

    /// The transform of each piece in an instance that has this transform, in the order of [`Template::pieces`].
    pub fn layout(&self, instance: Transform) -> Vec<Transform> {
        let root = Frame::new(instance, self.origin, self.order);
        let mut transforms: Vec<Transform> = Vec::with_capacity(self.pieces.len());
        for piece in &self.pieces {
            let frame = match self.index_of(&piece.parent) {
                Some(parent) => Frame::new(transforms[parent], self.pieces[parent].origin, self.order),
                None => root,
            };
            transforms.push(frame.place(piece.local));
        }
        transforms
    }
}

fn inner_link(map: &Map, object: &Object<'_>, is_nested: bool) -> Option<InnerLink> {
    if !is_nested {
        return None;
    }
    let key = key_of(object)?;
    let instance = owner_of(map, object)?.uid()?.clone();
    Some(InnerLink { instance, key, overrides: Fields::overridden_in(object) })
}

/// Whether an object is an instance in its own right, and not a piece of another.
pub fn is_own_instance(object: &Object<'_>) -> bool {
    object.relation().is_some_and(|relation| relation.prefab.is_some() && !relation.is_piece)
}

/// The nearest instance in its own right that an object is in. If the object is a piece, that is what it is linked to.
pub fn owner_of<'a>(map: &'a Map, object: &Object<'_>) -> Option<Object<'a>> {
    map.ancestors(object).into_iter().find(is_own_instance)
}

impl PartialEq for Template {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.map.has_same_bytes(&other.map)
    }
}

impl std::fmt::Debug for Template {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.name.fmt(out)
    }
}
