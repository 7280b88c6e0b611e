//! All that the proof knows of a level before it searches.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_base::progress::Cancelled;
use engine_map::{Name, ObjectId};

use super::regions::Regions;
use super::relevance::{Relevance, is_sought};
use super::rides::Rides;
use crate::behaviours::{OwnNames, TypeBehaviour};
use crate::navigation::{Flood, NavMesh, PolyId, Spot};
use crate::start::Start;
use crate::wiring::{Cast, Circuit, Contact, Logic, Mark, Part, Role, template_of};

pub struct Setting {
    pub circuit: Arc<Circuit>,
    /// Those of every object that is no mere scenery, in file order.
    pub parts: Vec<Arc<Part>>,
    /// What the player is meant to come to.
    pub sought: Vec<ObjectId>,
    pub goals: Vec<ObjectId>,
    /// Where they may start, the likeliest first.
    pub start: Vec<Spot>,
    pub flood: Flood,
    pub relevance: Relevance,
    pub regions: Regions,
    pub rides: Rides,
}

impl Setting {
    /// The inner error says why play cannot start.
    pub fn of(mesh: &mut NavMesh, start: Start) -> Result<Result<Self, String>, Cancelled> {
        let circuit = mesh.circuit().clone();
        let start = match start_spots(mesh, start) {
            Ok(spots) => spots,
            Err(cause) => return Ok(Err(cause)),
        };
        let (parts, templates) = all_parts(&circuit);
        let mut flood = Flood::default();
        for spot in &start {
            flood.add(mesh, spot.poly);
        }
        // A wire can send the player from anywhere, or set a checkpoint that they have never touched.
        for part in parts.iter().filter(|part| circuit.connections.has_input(part.id, &["send", "set"])) {
            flood.add_beyond(mesh, part.id);
        }
        flood.spread(mesh)?;

        let on_islands = flood.islands.iter().map(|island| mesh.label(*island));
        let labels = on_islands.chain(flood.passages.iter().filter_map(|passage| passage.step.crossing.marks()));
        let in_the_way =
            labels.flat_map(|label| label.iter()).filter(|mark| mark.is_obstacle()).map(|mark| mark.object);
        let relevance = Relevance::of(&circuit, in_the_way.collect(), &parts);
        let is_meant = |part: &&Arc<Part>| is_sought(part) && !(part.initial.is_hidden && templates.contains(&part.id));
        Ok(Ok(Self {
            rides: Rides::of(&parts, &relevance),
            regions: Regions::of(mesh, &flood, &relevance),
            sought: parts.iter().filter(is_meant).map(|part| part.id).collect(),
            goals: parts.iter().filter(is_meant).filter(|part| part.role == Role::Goal).map(|part| part.id).collect(),
            circuit,
            parts,
            start,
            flood,
            relevance,
        }))
    }

    pub fn region_of(&self, mesh: &NavMesh, poly: PolyId) -> Option<usize> {
        self.regions.of_poly(mesh, &self.flood, poly)
    }

    pub fn title(&self, object: ObjectId) -> String {
        self.circuit.title(object)
    }

    pub fn has_role(&self, object: ObjectId, is_it: impl Fn(&Role) -> bool) -> bool {
        self.circuit.part(object).is_some_and(|part| is_it(&part.role))
    }

    /// Whether a lift is going to and fro, and the player can simply wait for it.
    pub fn is_shuttling(&self, logic: &Logic, object: ObjectId) -> bool {
        logic.flags(object).is_running
            && self.circuit.part(object).is_some_and(|part| self.relevance.is_free_running(&part))
    }

    /// Whether a mark lets the player be at its place, now or after waiting for a lift.
    pub fn allows(&self, logic: &Logic, mark: &Mark) -> bool {
        logic.allows(mark) || (self.is_shuttling(logic, mark.object) && logic.flags(mark.object).is_there())
    }

    /// The objects that notice a player who has some marks.
    pub fn sensors<'a>(&'a self, marks: &'a [Mark]) -> impl Iterator<Item = ObjectId> + 'a {
        let notices = |mark: &&Mark| match mark.contact {
            Contact::Inside => true,
            Contact::On(_) => self.has_role(mark.object, |role| *role == Role::Mover),
            Contact::Barred(_) | Contact::Deadly | Contact::Overhead | Contact::Usable => false,
        };
        marks.iter().filter(notices).map(|mark| mark.object)
    }
}

pub fn start_spots(mesh: &mut NavMesh, start: Start) -> Result<Vec<Spot>, String> {
    let spawn_point = start.resolve(mesh.level()).map_err(|error| format!("play cannot start: {error}"))?;
    let spots = mesh.spots_of(&spawn_point);
    if spots.is_empty() {
        let at = spawn_point.first_body().feet().round() + 0.0;
        return Err(format!("the player starts at {}, {}, {}, where there is no room to stand", at.x, at.y, at.z));
    }
    Ok(spots)
}

/// The parts of a level, and the objects that spawners copy.
fn all_parts(circuit: &Circuit) -> (Vec<Arc<Part>>, BTreeSet<ObjectId>) {
    let level = &circuit.level;
    let has_behaviour = |name: &Name| !matches!(OwnNames::default().of_type(level, name), TypeBehaviour::None);
    let mut parts = Vec::new();
    let mut templates = BTreeSet::new();
    for zone in level.map.zones() {
        for object in Cast::of(zone, &circuit.connections, has_behaviour).objects(zone) {
            parts.extend(circuit.part(object.id()));
            templates.extend(template_of(level, &object).map(|template| template.id()));
        }
    }
    (parts, templates)
}
