//! What a map says about its logic. An object is only read when something first asks about it.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use engine_base::sync::lock;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::relation::NAME;
use engine_map::wire::wires_of;
use engine_map::{Name, Object, ObjectId};
use foldhash::HashMap;
use glam::Vec3Swizzles;

use super::connections::{Connection, Connections};
use super::part::{Part, Role};
use crate::wording;

/// Makes the part of an object.
type PartReader = Box<dyn Fn(&Level, &Connections, Object<'_>) -> Part + Send + Sync>;

pub struct Circuit {
    pub level: Level,
    pub connections: Arc<Connections>,
    reader: PartReader,
    parts: Mutex<HashMap<ObjectId, Option<Arc<Part>>>>,
    /// The objects that do something as play starts, in file order.
    starters: Vec<ObjectId>,
    /// The counters that watch each count.
    counters: HashMap<Name, Vec<ObjectId>>,
}

impl Circuit {
    /// `starts_by_itself` says of a type whether its objects do something, or watch a count, from the start of play.
    pub fn new(level: &Level, reader: PartReader, starts_by_itself: impl Fn(&Name) -> bool) -> Self {
        let mut circuit = Self {
            level: level.clone(),
            connections: Arc::new(Connections::of(level)),
            reader,
            parts: Mutex::default(),
            starters: Vec::new(),
            counters: HashMap::default(),
        };
        let mut known = HashMap::default();
        for zone in level.map.zones() {
            let is_wanted = |name: &&Name| *known.entry((*name).clone()).or_insert_with(|| starts_by_itself(name));
            let types: Vec<_> = zone.object_types().iter().filter(is_wanted).collect();
            if !types.is_empty() {
                circuit.starters.extend(zone.objects_of_types(|name| types.contains(&name)).map(|own| own.id()));
            }
        }
        for id in circuit.starters.clone() {
            if let Some(Role::Counter { count, .. }) = circuit.part(id).as_ref().map(|part| &part.role) {
                circuit.counters.entry(count.clone()).or_default().push(id);
            }
        }
        circuit
    }

    /// An object's part, or `None` if the map has no such object.
    pub fn part(&self, id: ObjectId) -> Option<Arc<Part>> {
        if let Some(known) = lock(&self.parts).get(&id) {
            return known.clone();
        }
        // Reading may load a model, so the lock is not held meanwhile.
        let part = self.level.map.object(id).map(|own| Arc::new((self.reader)(&self.level, &self.connections, own)));
        lock(&self.parts).entry(id).or_insert(part).clone()
    }

    pub fn starters(&self) -> &[ObjectId] {
        &self.starters
    }

    pub fn counters_of(&self, count: &Name) -> &[ObjectId] {
        self.counters.get(count).map_or(&[], Vec::as_slice)
    }

    /// Whether wires and counts lead on from the end of a wire back to its source.
    pub fn is_in_loop(&self, connection: &Connection) -> bool {
        let mut waiting = connection.receivers.to_vec();
        let mut seen = BTreeSet::new();
        while let Some(id) = waiting.pop() {
            if !seen.insert(id) {
                continue;
            }
            waiting.extend(self.connections.outputs(id).iter().flat_map(|next| &next.receivers));
            if let Some(Role::Counter { count, .. }) = self.part(id).as_ref().map(|part| &part.role) {
                waiting.extend(self.counters_of(count));
            }
        }
        seen.contains(&connection.source)
    }

    /// The objects that are to start afresh after an edit, beyond those whose own text it changed: those that it
    /// rewired, and those whose route, key or destination it changed.
    pub fn affected_since(&self, earlier: &Self) -> BTreeSet<ObjectId> {
        let map = &self.level.map;
        let mut affected = self.connections.rewired_since(&earlier.connections);
        if !map.has_related_changes_since(&earlier.level.map) {
            return affected;
        }
        for change in map.related_changes_since(&earlier.level.map) {
            let uid = change.after.or(change.before).and_then(|object| object.uid());
            for referrer in map.objects(uid.into_iter().flat_map(|uid| map.relations().referrers.get(uid))) {
                let references = referrer.relation().map_or(0, |relation| relation.references.len());
                if references > wires_of(&referrer).len() {
                    affected.insert(referrer.id());
                }
            }
        }
        affected
    }

    /// What a message calls an object, such as "the door `Cellar`" or "the coin at 4, -12".
    pub fn title(&self, id: ObjectId) -> String {
        let Some(object) = self.level.map.object(id) else { return "an object that is gone".to_owned() };
        match object.property(NAME).map(|values| values.join("; ")).filter(|name| !name.is_empty()) {
            Some(name) => format!("the {} `{name}`", object.type_name()),
            None => {
                format!("the {} at {}", object.type_name(), wording::ground_point(object.world_transform().pos.xz()))
            }
        }
    }
}
