//! Which objects, wires and counts can change where the player gets to. The search leaves out all others.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use engine_level::prelude::*;
use engine_map::wire::Comparison;
use engine_map::{Name, ObjectId};

use crate::behaviours::stock::mover::ARRIVALS;
use crate::wiring::{Circuit, Connection, Connections, Part, Role, signals};

/// How a count is tested.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    /// More than this changes nothing, unless the count can go down again.
    pub enough: f64,
    /// Whether having more can ever be worse.
    pub can_be_too_much: bool,
}

pub struct Relevance {
    pub objects: BTreeSet<ObjectId>,
    pub connections: Arc<Connections>,
    pub counts: BTreeMap<Name, Demand>,
}

impl Relevance {
    /// `in_the_way` has the objects that the navmesh depends on, and `parts` all that are no mere scenery.
    pub fn of(circuit: &Circuit, in_the_way: BTreeSet<ObjectId>, parts: &[Arc<Part>]) -> Self {
        let has_hazards = parts.iter().any(|part| part.role == Role::Hazard);
        let decides = |part: &&Arc<Part>| {
            matches!(part.role, Role::Goal | Role::Transport(_) | Role::Hazard)
                || (has_hazards && part.role == Role::Checkpoint)
        };
        let mut waiting: Vec<_> =
            in_the_way.into_iter().chain(parts.iter().filter(decides).map(|part| part.id)).collect();
        let mut relevance = Self { objects: BTreeSet::new(), connections: Arc::default(), counts: BTreeMap::new() };
        let mut wires = BTreeSet::new();
        // Whether something is there to be reached matters, even if nothing follows from reaching it.
        for part in parts.iter().filter(|part| is_sought(part)) {
            for input in circuit.connections.inputs(part.id).iter().filter(|input| changes_presence(input)) {
                relevance.add_wire(circuit, input, &mut wires, &mut waiting);
            }
        }
        while let Some(id) = waiting.pop() {
            let Some(part) = circuit.part(id).filter(|_| relevance.objects.insert(id)) else { continue };
            waiting.extend(part.lock.key.as_ref().and_then(|key| key.object));
            if let Some((count, amount)) = &part.lock.needs {
                relevance.add_test(
                    circuit,
                    count,
                    if part.lock.spends { f64::INFINITY } else { *amount },
                    &mut waiting,
                );
            }
            for input in circuit.connections.inputs(id) {
                if !signals::OF_LAMPS.contains(&input.wire.action.folded()) {
                    relevance.add_wire(circuit, input, &mut wires, &mut waiting);
                }
            }
        }
        relevance.connections =
            Arc::new(circuit.connections.filtered(|own| wires.contains(&(own.source, own.name.clone()))));
        relevance.allow_for_decreases(parts);
        relevance
    }

    fn add_wire(
        &mut self,
        circuit: &Circuit,
        wire: &Connection,
        wires: &mut BTreeSet<(ObjectId, Name)>,
        waiting: &mut Vec<ObjectId>,
    ) {
        if !wires.insert((wire.source, wire.name.clone())) {
            return;
        }
        waiting.push(wire.source);
        if let Some(condition) = &wire.wire.options.condition {
            let is_plain = condition.comparison == Comparison::AtLeast;
            let demand = self.add_test(circuit, &condition.count, condition.amount + f64::from(!is_plain), waiting);
            demand.can_be_too_much |= !is_plain && condition.comparison != Comparison::Above;
        }
        if let Some(Role::Counter { count, target }) = circuit.part(wire.source).as_ref().map(|part| &part.role) {
            self.add_test(
                circuit,
                count,
                if wire.wire.event.folded() == "changed" { f64::INFINITY } else { *target },
                waiting,
            );
        }
    }

    fn add_test(&mut self, circuit: &Circuit, count: &Name, enough: f64, waiting: &mut Vec<ObjectId>) -> &mut Demand {
        let count = circuit.level.project.current_name(count);
        waiting.extend(circuit.counters_of(count));
        let demand = self.counts.entry(count.clone()).or_default();
        demand.enough = demand.enough.max(enough);
        demand
    }

    /// No amount is enough of a count that something takes from.
    fn allow_for_decreases(&mut self, parts: &[Arc<Part>]) {
        for part in parts {
            let count = match &part.role {
                Role::Counter { count, .. } if self.connections.has_input(part.id, &["subtract"]) => count,
                Role::PickUp { count, worth } if *worth < 0.0 => count,
                _ => continue,
            };
            if let Some(demand) = self.counts.get_mut(count) {
                demand.enough = f64::INFINITY;
                demand.can_be_too_much |= matches!(part.role, Role::PickUp { .. });
            }
        }
    }

    /// Whether something follows from coming into a part's sensor, which the player may then be unable to avoid.
    pub fn is_sprung_by_touch(&self, part: &Part) -> bool {
        match &part.role {
            Role::PickUp { count, .. } => {
                !self.connections.outputs(part.id).is_empty()
                    || self.counts.get(count).is_some_and(|own| own.can_be_too_much)
            }
            _ => self.objects.contains(&part.id),
        }
    }

    /// Whether a lift can be taken to be at whichever end the player waits for it at, while it shuttles.
    pub fn is_free_running(&self, part: &Part) -> bool {
        part.role == Role::Mover && !self.connections.has_output(part.id, &ARRIVALS)
    }
}

/// Whether the player is meant to come to a part, so that it is a fault if they cannot.
pub fn is_sought(part: &Part) -> bool {
    match part.role {
        Role::Goal => true,
        Role::PickUp { .. } | Role::Trigger | Role::Checkpoint | Role::Transport(_) if part.sensor.is_some() => true,
        Role::Patrol | Role::Absent => false,
        _ => part.prompt.is_some(),
    }
}

fn changes_presence(wire: &Connection) -> bool {
    let action = wire.wire.action.folded();
    signals::OF_VISIBLE.contains(&action) || signals::OF_ACTIVE.contains(&action)
}
