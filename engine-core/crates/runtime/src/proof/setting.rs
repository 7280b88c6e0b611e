//! All that the proof knows of a level before it searches.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_base::progress::Cancelled;
use engine_map::ObjectId;
use glam::DVec3;

use super::regions::Regions;
use super::relevance::{Relevance, is_sought};
use super::rides::Rides;
use crate::behaviours::stock_cast;
use crate::navigation::{Flood, NavMesh, PolyId, Spot};
use crate::start::{Start, StartError};
use crate::wiring::{Circuit, Contact, Logic, Mark, Part, Role, template_of};
use crate::wording;

pub struct Setting {
    pub circuit: Arc<Circuit>,
    /// The parts of every object that is no mere scenery, in file order.
    pub parts: Vec<Arc<Part>>,
    /// What the player is meant to come to.
    pub sought: Vec<ObjectId>,
    pub goals: Vec<ObjectId>,
    /// Where the player may start, the likeliest first.
    pub start: Vec<Spot>,
    pub flood: Flood,
    pub relevance: Relevance,
    pub regions: Regions,
    pub rides: Rides,
}

impl Setting {
    /// Floods the navmesh from the spots that [`start_spots`] gave.
    pub fn of(mesh: &mut NavMesh, start: Vec<Spot>) -> Result<Self, Cancelled> {
        let circuit = mesh.circuit().clone();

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

        let on_islands = flood.islands.iter().map(|island| &mesh.label(*island)[..]);
        let labels = on_islands.chain(flood.passages.iter().map(|passage| passage.step.crossing.marks()));
        let in_the_way = labels.flatten().filter(|mark| mark.is_obstacle()).map(|mark| mark.object);
        let relevance = Relevance::of(&circuit, in_the_way.collect(), &parts);
        let is_meant = |part: &&Arc<Part>| is_sought(part) && !(part.initial.is_hidden && templates.contains(&part.id));
        Ok(Self {
            rides: Rides::of(&parts, &relevance),
            regions: Regions::of(mesh, &flood, &relevance),
            sought: parts.iter().filter(is_meant).map(|part| part.id).collect(),
            goals: parts.iter().filter(is_meant).filter(|part| part.role == Role::Goal).map(|part| part.id).collect(),
            circuit,
            parts,
            start,
            flood,
            relevance,
        })
    }

    pub fn region_of(&self, mesh: &NavMesh, poly: PolyId) -> Option<usize> {
        self.regions.of_poly(mesh, &self.flood, poly)
    }

    /// The regions that the lift, the portal or the teleport which has left a mark takes the player to.
    pub fn regions_beyond(&self, mesh: &NavMesh, mark: &Mark) -> impl Iterator<Item = usize> {
        self.flood.spots_beyond(mark).iter().filter_map(|spot| self.region_of(mesh, spot.poly))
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

#[derive(Debug, thiserror::Error)]
pub enum NoStart {
    #[error("play cannot start: {0}")]
    Unresolved(#[from] StartError),
    #[error("the player starts at {}, where there is no room to stand", wording::point(*.0))]
    NoRoom(DVec3),
}

/// Where the player may start, the likeliest first. There is at least one.
pub fn start_spots(mesh: &mut NavMesh, start: Start) -> Result<Vec<Spot>, NoStart> {
    let spawn_point = start.resolve(mesh.level())?;
    let spots = mesh.spots_of(&spawn_point);
    if spots.is_empty() { Err(NoStart::NoRoom(spawn_point.first_body().feet())) } else { Ok(spots) }
}

/// The parts of a level, and the objects that spawners copy.
fn all_parts(circuit: &Circuit) -> (Vec<Arc<Part>>, BTreeSet<ObjectId>) {
    let level = &circuit.level;

    let mut parts = Vec::new();
    let mut templates = BTreeSet::new();
    for zone in level.map.zones() {
        for object in stock_cast(circuit, zone).objects(zone) {
            parts.extend(circuit.part(object.id()));
            templates.extend(template_of(level, &object).map(|template| template.id()));
        }
    }
    (parts, templates)
}
