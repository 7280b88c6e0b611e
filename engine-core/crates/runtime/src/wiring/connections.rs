//! A level's wires, with their targets looked up.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::{PropertyKind, PropertyValue};
use engine_map::syntax::relation::is_named_group;
use engine_map::wire::{Wire, wires_of};
use engine_map::{Name, Object, ObjectId, Uid};
use foldhash::HashMap;

use super::signals::{self, STARTS_HIDDEN};

/// The property of a spawner that names what it makes.
pub const TEMPLATE: &str = "Template";

/// One wire, as it is played.
#[derive(Debug, PartialEq)]
pub struct Connection {
    pub source: ObjectId,
    /// The name of its property. With the source, this tells it from every other, also through edits.
    pub name: Name,
    pub wire: Wire,
    /// The object that it names.
    pub target: ObjectId,
    /// That object, or if it is a group, all that is in it.
    pub receivers: Vec<ObjectId>,
}

#[derive(Default)]
pub struct Connections {
    by_source: BTreeMap<ObjectId, Vec<Arc<Connection>>>,
    by_receiver: HashMap<ObjectId, Vec<Arc<Connection>>>,
    /// The objects that are in a group which starts hidden.
    hidden_members: BTreeSet<ObjectId>,
    /// The objects that cannot be mere scenery, since wires change how they are drawn or the player uses them.
    switched: BTreeSet<ObjectId>,
}

pub fn is_spawner(level: &Level, object: &Object<'_>) -> bool {
    object.type_name().folded() == "spawner" && level.is_for_gameplay(object)
}

/// What an object makes, if it is a spawner.
pub fn template_of<'a>(level: &'a Level, object: &Object<'_>) -> Option<Object<'a>> {
    if !is_spawner(level, object) {
        return None;
    }
    let template = level.map.holder(&Uid::parse(object.property(TEMPLATE)?.first()?)?)?;
    (!template.is_terrain() && !level.is_built_in(&template)).then_some(template)
}

/// Whether an object itself says that it starts hidden.
pub(super) fn says_it_is_hidden(object: &Object<'_>) -> bool {
    let flag = object.property(STARTS_HIDDEN).and_then(|values| PropertyKind::Flag.read(&values).ok());
    flag == Some(PropertyValue::Flag(true)) && !object.is_terrain()
}

impl Connections {
    /// Reads every wire that is whole and has a target. `check` reports the others.
    pub fn of(level: &Level) -> Self {
        let map = &level.map;
        let mut connections = Self::default();
        let referrers = &map.relations().referrers;
        for object in map.objects(referrers.keys().flat_map(|uid| referrers.get(uid))) {
            if let Some(template) = template_of(level, &object) {
                connections.switched.insert(object.id());
                connections.add_wires(level, &template, object.id());
            }
            connections.add_wires(level, &object, object.id());
        }
        for zone in map.zones().iter().filter(|zone| zone.object_types().iter().any(is_named_group)) {
            for group in zone.objects_of_types(is_named_group).filter(says_it_is_hidden) {
                connections.hidden_members.extend(map.descendants_of(&group).iter().map(Object::id));
            }
        }
        connections.switched.extend(&connections.hidden_members);
        connections
    }

    /// Has the wires that are written on `holder` lead from `source`, which is that or a spawner of it.
    fn add_wires(&mut self, level: &Level, holder: &Object<'_>, source: ObjectId) {
        for written in wires_of(holder) {
            let Ok(wire) = written.wire else { continue };
            let Some(named) = level.map.holder(&wire.target).filter(|target| !target.is_terrain()) else { continue };
            let target = if named.id() == holder.id() { source } else { named.id() };
            let receivers = match level.is_group(&named) {
                true => level.map.descendants_of(&named).iter().map(Object::id).collect(),
                false => vec![target],
            };
            if wire.event.folded() == signals::USED {
                self.switched.insert(source);
            }
            let action = wire.action.folded();
            if signals::OF_VISIBLE.contains(&action) || signals::OF_LAMPS.contains(&action) {
                self.switched.extend(&receivers);
            }
            self.add(Arc::new(Connection { source, name: Name::new(&written.property), wire, target, receivers }));
        }
    }

    fn add(&mut self, connection: Arc<Connection>) {
        for receiver in &connection.receivers {
            self.by_receiver.entry(*receiver).or_default().push(connection.clone());
        }
        self.by_source.entry(connection.source).or_default().push(connection);
    }

    /// A copy with only the wires that pass a test.
    pub fn filtered(&self, is_kept: impl Fn(&Connection) -> bool) -> Self {
        let mut kept = Self::default();
        for connection in self.all().filter(|connection| is_kept(connection)) {
            kept.add(connection.clone());
        }
        kept
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Connection>> {
        self.by_source.values().flatten()
    }

    pub fn outputs(&self, object: ObjectId) -> &[Arc<Connection>] {
        self.by_source.get(&object).map_or(&[], Vec::as_slice)
    }

    pub fn inputs(&self, object: ObjectId) -> &[Arc<Connection>] {
        self.by_receiver.get(&object).map_or(&[], Vec::as_slice)
    }

    /// Whether a wire has an object take one of some actions.
    pub fn has_input(&self, object: ObjectId, actions: &[&str]) -> bool {
        self.inputs(object).iter().any(|connection| actions.contains(&connection.wire.action.folded()))
    }

    /// Whether a wire leads from one of some events of an object.
    pub fn has_output(&self, object: ObjectId, events: &[&str]) -> bool {
        self.outputs(object).iter().any(|connection| events.contains(&connection.wire.event.folded()))
    }

    pub fn starts_hidden(&self, object: &Object<'_>) -> bool {
        self.hidden_members.contains(&object.id()) || says_it_is_hidden(object)
    }

    pub fn switched(&self) -> &BTreeSet<ObjectId> {
        &self.switched
    }

    /// The objects that are wired or hidden otherwise than in an earlier state, without a change to their own text.
    pub(super) fn rewired_since(&self, earlier: &Self) -> BTreeSet<ObjectId> {
        let actions = |own: &Self, object: ObjectId| -> BTreeSet<Name> {
            own.inputs(object).iter().map(|connection| connection.wire.action.clone()).collect()
        };
        let receivers = self.by_receiver.keys().chain(earlier.by_receiver.keys()).copied();
        let mut changed: BTreeSet<_> = receivers.filter(|own| actions(self, *own) != actions(earlier, *own)).collect();
        changed.extend(self.switched.symmetric_difference(&earlier.switched));
        changed.extend(self.hidden_members.symmetric_difference(&earlier.hidden_members));
        changed
    }
}
