//! Bringing an instance up to date with its prefab. A new instance is an empty group that is brought up to date.

use std::collections::{BTreeMap, BTreeSet};

use engine_base::space::Transform;
use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::name::same_word;
use engine_map::syntax::properties::TRANSFORM;
use engine_map::syntax::relation::{LAYER, ORIGIN, PARENT, UID};
use engine_map::{Change, Declaration, Draft, EditError, Name, ObjectId, Uid, ZoneId};
use glam::DVec3;

use super::instance::Instance;
use super::template::{Piece, Template};
use super::values::{Fields, Properties, TYPE, key_property, unlinked};
use crate::commands::relations::placing::{ZoneAt, as_written, in_zone, move_objects};
use crate::commands::relations::references::{PropertyChange, of_properties, single};
use crate::commands::relations::with_differing_vectors;
use crate::commands::relations::{Frame, origin_of};

/// What an instance stands in.
#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    Map,
    /// Another prefab's file, where every object needs an id.
    Prefab,
}

/// A piece that an instance lacks.
struct NewPiece {
    /// Its place in the prefab's draw list.
    order: usize,
    type_name: Name,
    in_world: Transform,
    properties: Vec<PropertyChange>,
}

/// All that one instance needs in order to be up to date.
pub struct Update {
    zone: ZoneId,
    properties: Vec<(ObjectId, Change)>,
    moves: Vec<(ObjectId, Transform)>,
    retyped: Vec<(Name, ObjectId)>,
    removed: Vec<ObjectId>,
    added: Vec<NewPiece>,
    models: Vec<Declaration>,
}

/// An object of the instance as it should be: one that it has, or a piece that it lacks.
struct Node<'t> {
    member: Option<usize>,
    piece: Option<&'t Piece>,
    /// The index of the node that it should be in, or `None` for the instance itself.
    parent: Option<usize>,
    /// Its transform in the frame of that parent.
    local: Transform,
    origin: DVec3,
    overrides: Fields,
}

impl Update {
    /// `None` if the instance is up to date.
    pub fn plan(instance: &Instance<'_>, template: &Template, project: &Project, host: Host) -> Option<Self> {
        let mut update = Self {
            zone: instance.root.zone().id(),
            properties: Vec::new(),
            moves: Vec::new(),
            retyped: Vec::new(),
            removed: Vec::new(),
            added: Vec::new(),
            models: Vec::new(),
        };
        let nodes = wanted_nodes(instance, template, &mut update.removed);
        let transforms = place_nodes(&nodes, Frame::of(&instance.root, template.order), template);
        let uid_of = |node: &Node<'_>| match (node.piece, node.member) {
            (Some(piece), _) => instance.uid_of(&piece.key),
            (None, member) => instance.members[member?].object.uid().cloned(),
        };
        for (node, in_world) in nodes.iter().zip(transforms) {
            let parent = node.parent.map_or(Some(instance.uid.clone()), |parent| uid_of(&nodes[parent]));
            let needs_id = node.piece.is_some_and(|piece| piece.needs_id || host == Host::Prefab);
            let uid = if needs_id { uid_of(node) } else { None };
            let links = Links { uid, parent };
            match (node.member, node.piece) {
                (Some(member), _) => update.follow(instance, member, node, in_world, links, template, project),
                (None, Some(piece)) => update.add(instance, piece, in_world, links, template),
                (None, None) => {}
            }
        }
        if update.count() == 0 { None } else { Some(update) }
    }

    /// How many changes it makes.
    pub fn count(&self) -> usize {
        self.properties.len() + self.moves.len() + self.retyped.len() + self.removed.len() + self.added.len()
    }

    /// What it would do, such as "2 to add, 1 to move".
    pub fn summary(&self) -> String {
        let changed = self.properties.len() + self.retyped.len();
        let counts = [
            (self.added.len(), "add"),
            (self.removed.len(), "remove"),
            (self.moves.len(), "move"),
            (changed, "change"),
        ];
        let parts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, verb)| format!("{count} to {verb}"));
        let changes = self.properties.iter().flat_map(|(_, change)| &change.properties);
        let names: BTreeSet<_> = changes.map(|(name, _)| name.as_str()).collect();
        let summary = parts.collect::<Vec<_>>().join(", ");
        if names.is_empty() { summary } else { format!("{summary} in {}", Vec::from_iter(names).join(", ")) }
    }

    fn add(&mut self, instance: &Instance<'_>, piece: &Piece, in_world: Transform, links: Links, template: &Template) {
        let layer = instance.root.layer();
        let Properties(own) = instance.wanted_properties(piece, template);
        let mut properties = vec![single(UID, links.uid), single(PARENT, links.parent)];
        if !own.iter().any(|(name, _)| same_word(name, LAYER)) {
            properties.push(single(LAYER, layer));
        }
        properties.extend(own.into_iter().map(|(name, values)| (name, Some(values))));
        properties.push(key_property(Some(&piece.key)));
        self.models.extend(piece.model.clone());
        self.added.push(NewPiece { order: piece.order, type_name: piece.type_name.clone(), in_world, properties });
    }

    /// Has a member that stays follow its piece, if it has one, and the group that it is in.
    #[expect(clippy::too_many_arguments, reason = "they are the parts of one node and of what it is compared with")]
    fn follow(
        &mut self,
        instance: &Instance<'_>,
        member: usize,
        node: &Node<'_>,
        in_world: Transform,
        links: Links,
        template: &Template,
        project: &Project,
    ) {
        let member = &instance.members[member];
        let object = member.object;
        if let Some(moved) = with_differing_vectors(object.world_transform(), in_world, template.order) {
            self.moves.push((object.id(), moved));
        }
        let mut changes = Vec::new();
        if links.uid.is_some() && object.uid().is_none() {
            changes.push(single(UID, links.uid));
        }
        if object.relation().and_then(|relation| relation.parent.as_ref()) != links.parent.as_ref() {
            changes.push(single(PARENT, links.parent));
        }
        if let Some(piece) = node.piece {
            if !node.overrides.has(TYPE) && *project.current_name(object.type_name()) != piece.type_name {
                self.models.extend(piece.model.clone());
                self.retyped.push((piece.type_name.clone(), object.id()));
            }
            let [own, wanted] = instance.properties(member, piece, template, project);
            for (name, values) in own.changes_to(&wanted).into_iter().filter(|(name, _)| !node.overrides.has(name)) {
                let falls_back = values.is_none() && same_word(&name, LAYER);
                changes.push(if falls_back { single(LAYER, instance.root.layer()) } else { (name, values) });
            }
        } else if member.key.is_some() {
            changes.extend(unlinked(&object));
        }
        if !changes.is_empty() {
            self.properties.push((object.id(), of_properties(changes)));
        }
    }
}

/// The ids that a node should have written. It keeps any id of its own that it has.
struct Links {
    uid: Option<Uid>,
    parent: Option<Uid>,
}

/// Lists what an instance should hold, and adds to `removed` the members whose pieces the prefab no longer has.
fn wanted_nodes<'t>(instance: &Instance<'_>, template: &'t Template, removed: &mut Vec<ObjectId>) -> Vec<Node<'t>> {
    let mut nodes: Vec<Node<'t>> = Vec::new();
    let mut node_of_piece = vec![None; template.pieces.len()];
    let mut node_of_member = vec![None; instance.members.len()];
    for (index, piece) in template.pieces.iter().enumerate() {
        let member = instance.index_of(&piece.key);
        let parent = template.index_of(&piece.parent).map(|parent| node_of_piece[parent]);
        // What the prefab has put in a group that this instance does without is left out too.
        if member.is_none() && (parent == Some(None) || instance.removed.contains(&piece.key)) {
            continue;
        }
        let mut overrides =
            member.map(|member| Fields::overridden_in(&instance.members[member].object)).unwrap_or_default();
        if parent == Some(None) {
            overrides.add(PARENT);
        }
        node_of_piece[index] = Some(nodes.len());
        if let Some(member) = member {
            node_of_member[member] = Some(nodes.len());
        }
        let parent = parent.flatten();
        nodes.push(Node { member, piece: Some(piece), parent, local: piece.local, origin: piece.origin, overrides });
    }
    let mut kept_pieces = BTreeSet::new();
    for (index, member) in instance.members.iter().enumerate() {
        if node_of_member[index].is_some() {
            continue;
        }
        // A piece that was given values of its own outlives the prefab's, as an added object, with all that is in it.
        let is_in_kept_piece = member.parent.is_some_and(|parent| kept_pieces.contains(&parent));
        if member.key.is_some() && (is_in_kept_piece || !Fields::overridden_in(&member.object).0.is_empty()) {
            kept_pieces.insert(index);
        } else if member.key.is_some() {
            removed.push(member.object.id());
            continue;
        }
        node_of_member[index] = Some(nodes.len());
        let overrides = Fields(vec![PARENT.to_owned(), ORIGIN.to_owned()]);
        nodes.push(Node {
            member: Some(index),
            piece: None,
            parent: None,
            local: Transform::IDENTITY,
            origin: DVec3::ZERO,
            overrides,
        });
    }
    for index in 0..nodes.len() {
        keep_overrides(&mut nodes, index, instance, template, &node_of_member);
    }
    nodes
}

/// Gives a node the parent and the transform that its member has, as far as those are its own.
fn keep_overrides(
    nodes: &mut [Node<'_>],
    index: usize,
    instance: &Instance<'_>,
    template: &Template,
    node_of_member: &[Option<usize>],
) {
    let Some(member) = nodes[index].member.map(|member| &instance.members[member]) else { return };
    if nodes[index].overrides.0.is_empty() {
        return;
    }
    if nodes[index].overrides.has(ORIGIN) {
        nodes[index].origin = origin_of(&member.object);
    }
    let own = instance.local(member, template.order);
    if !nodes[index].overrides.has(PARENT) {
        let node = &mut nodes[index];
        let [pos, rotate, scale] = TRANSFORM.map(|name| node.overrides.has(name));
        node.local.pos = if pos { own.pos } else { node.local.pos };
        node.local.rotate = if rotate { own.rotate } else { node.local.rotate };
        node.local.scale = if scale { own.scale } else { node.local.scale };
        return;
    }
    // Its group may be gone from the prefab, or the prefab may since have put that group inside it.
    let is_usable =
        |parent: &usize| std::iter::successors(Some(*parent), |above| nodes[*above].parent).all(|above| above != index);
    let parent = member.parent.and_then(|parent| node_of_member[parent]).filter(is_usable);
    nodes[index].parent = parent;
    nodes[index].local = match parent {
        Some(_) => own,
        None => Frame::of(&instance.root, template.order).local(member.object.world_transform()),
    };
}

/// The transform of each node in the world.
fn place_nodes(nodes: &[Node<'_>], root: Frame, template: &Template) -> Vec<Transform> {
    let mut placed: Vec<Option<Transform>> = vec![None; nodes.len()];
    let mut chain = Vec::new();
    for index in 0..nodes.len() {
        let upwards = std::iter::successors(Some(index), |node| nodes[*node].parent);
        chain.extend(upwards.take_while(|node| placed[*node].is_none()));
        while let Some(node) = chain.pop() {
            let parent = nodes[node].parent.and_then(|parent| Some((placed[parent]?, nodes[parent].origin)));
            let frame = parent.map_or(root, |(pivot, origin)| Frame::new(as_written(pivot), origin, template.order));
            placed[node] = Some(frame.place(nodes[node].local));
        }
    }
    placed.into_iter().flatten().collect()
}

/// Drafts the updates of some instances, which were planned on the draft as it is.
pub fn write_updates(
    draft: &mut Draft<'_>,
    updates: Vec<Update>,
    project: &Project,
    zone_at: ZoneAt<'_>,
) -> Result<(), EditError> {
    let map = draft.map().clone();
    let mut properties = Vec::new();
    let mut moves = Vec::new();
    let mut removed = Vec::new();
    let mut retyped: BTreeMap<Name, Vec<ObjectId>> = BTreeMap::new();
    let mut added: BTreeMap<ZoneId, Vec<(Name, Change)>> = BTreeMap::new();
    for mut update in updates {
        for model in update.models {
            // The project knows a type's model better than a prefab that may be older.
            if project.object_type(&model.name).is_none_or(|listed| listed.declaration.path.is_empty()) {
                draft.offer_model(model);
            }
        }
        properties.extend(update.properties);
        moves.extend(update.moves.into_iter().filter_map(|(id, to)| Some((map.object(id)?, to))));
        removed.extend(update.removed);
        for (type_name, id) in update.retyped {
            retyped.entry(type_name).or_default().push(id);
        }
        update.added.sort_by_key(|piece| piece.order);
        for NewPiece { type_name, in_world, properties, .. } in update.added {
            let Some(zone) = map.zone(zone_at(update.zone, in_world.pos)) else { continue };
            let values = Change { properties, ..Change::to(in_zone(zone, in_world)) };
            added.entry(zone.id()).or_default().push((type_name, values));
        }
    }
    for (type_name, ids) in retyped {
        draft.replace_type(&ids, &type_name)?;
    }
    draft.change(properties)?;
    move_objects(draft, &map, &moves, zone_at)?;
    draft.remove(&removed)?;
    for (zone, objects) in added {
        draft.add(zone, &objects)?;
    }
    Ok(())
}
