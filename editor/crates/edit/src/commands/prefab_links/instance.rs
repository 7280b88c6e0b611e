//! An instance as it stands in a map, and the ways in which its pieces differ from its prefab's.

use engine_base::space::{RotationOrder, Transform};
use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::properties::TRANSFORM;
use engine_map::syntax::relation::PARENT;
use engine_map::{Map, Object, ObjectId, Uid};
use foldhash::HashMap;

use super::template::{Piece, Template, is_own_instance, root_key};
use super::values::{Fields, Properties, TYPE, key_of, removed_in};
use crate::commands::relations::ids::unused_like;
use crate::commands::relations::{Frame, differing_vectors};

/// One object in an instance.
pub struct Member<'a> {
    pub object: Object<'a>,
    /// The index of the member that it is in, or `None` if it is directly in the instance.
    pub parent: Option<usize>,
    /// Its key, or `None` if it was added to this instance.
    pub key: Option<Uid>,
    /// Whether it is in an instance of another prefab that was added to this one. Its own links then lead there.
    pub is_in_added_instance: bool,
}

/// A group with all that is in it, seen as an instance.
pub struct Instance<'a> {
    pub map: &'a Map,
    pub root: Object<'a>,
    pub uid: &'a Uid,
    /// Each comes after the member that it is in.
    pub members: Vec<Member<'a>>,
    index_by_key: HashMap<Uid, usize>,
    /// The keys of the pieces that it does without.
    pub removed: Vec<Uid>,
}

impl<'a> Instance<'a> {
    /// `None` unless the object exists and has an id.
    pub fn of(map: &'a Map, root: ObjectId) -> Option<Self> {
        let root = map.object(root)?;
        let mut instance = Self {
            map,
            root,
            uid: root.uid()?,
            members: Vec::new(),
            index_by_key: HashMap::default(),
            removed: removed_in(&root),
        };
        instance.add_members_of(root, None, false);
        let mut next = 0;
        while let Some(&Member { object, is_in_added_instance, .. }) = instance.members.get(next) {
            instance.add_members_of(object, Some(next), is_in_added_instance || is_own_instance(&object));
            next += 1;
        }
        Some(instance)
    }

    fn add_members_of(&mut self, group: Object<'a>, parent: Option<usize>, is_in_added_instance: bool) {
        for object in self.map.members_of(&group) {
            // Of two pieces with one key, as a copy made by hand leaves them, the second counts as added.
            let key = key_of(&object).filter(|key| !is_in_added_instance && !self.index_by_key.contains_key(key));
            if let Some(key) = &key {
                self.index_by_key.insert(key.clone(), self.members.len());
            }
            self.members.push(Member { object, parent, key, is_in_added_instance });
        }
    }

    pub fn index_of(&self, key: &Uid) -> Option<usize> {
        self.index_by_key.get(key).copied()
    }

    pub fn parent_object(&self, member: &Member<'a>) -> Object<'a> {
        member.parent.map_or(self.root, |parent| self.members[parent].object)
    }

    /// A member's transform in the frame of what it is in.
    pub fn local(&self, member: &Member<'a>, order: RotationOrder) -> Transform {
        Frame::of(&self.parent_object(member), order).local(member.object.world_transform())
    }

    /// The id that the piece with a key has here, or would get. `None` if the instance does without it.
    pub fn uid_of(&self, key: &Uid) -> Option<Uid> {
        if *key == root_key() {
            return Some(self.uid.clone());
        }
        match self.index_of(key).map(|index| self.members[index].object.uid()) {
            Some(Some(own)) => Some(own.clone()),
            None if self.removed.contains(key) => None,
            Some(None) | None => Some(unused_like(self.map, self.uid.joined(key))),
        }
    }

    /// The properties that a member has and those that its piece gives it, in a form in which they can be compared.
    pub fn properties(
        &self,
        member: &Member<'a>,
        piece: &Piece,
        template: &Template,
        project: &Project,
    ) -> [Properties; 2] {
        [Properties::of(&member.object, project, self.root.layer()), self.wanted_properties(piece, template)]
    }

    /// The properties that a piece gives its copy here. A reference to a piece that is left out is left out too.
    pub fn wanted_properties(&self, piece: &Piece, template: &Template) -> Properties {
        let uid_of = |key: &Uid| if self.should_have(key, template) { self.uid_of(key) } else { None };
        template.properties_for(piece, self.root.layer(), uid_of)
    }

    /// Whether it has a piece once it is up to date. It does without those in a group that it does without.
    fn should_have(&self, key: &Uid, template: &Template) -> bool {
        let Some(piece) = template.piece(key) else { return *key == root_key() };
        self.index_of(key).is_some() || (!self.removed.contains(key) && self.should_have(&piece.parent, template))
    }

    /// The fields in which a member differs from its piece, whether they are overrides or not.
    pub fn differences(&self, member: &Member<'a>, piece: &Piece, template: &Template, project: &Project) -> Fields {
        let mut fields = Fields::default();
        let parent_key = member.parent.map_or(Some(root_key()), |parent| self.members[parent].key.clone());
        let has_other_parent = parent_key.as_ref() != Some(&piece.parent);
        let vectors = differing_vectors(self.local(member, template.order), piece.local, template.order);
        for (name, differs) in TRANSFORM.into_iter().zip(vectors) {
            // In another group, the prefab's numbers would mean another place.
            if differs || has_other_parent {
                fields.add(name);
            }
        }
        if has_other_parent {
            fields.add(PARENT);
        }
        if *project.current_name(member.object.type_name()) != piece.type_name {
            fields.add(TYPE);
        }
        let [own, wanted] = self.properties(member, piece, template, project);
        for (name, _) in own.changes_to(&wanted) {
            fields.add(&name);
        }
        fields
    }
}
