//! All the islands that the player could get to if every door were open and every lift ran. Only their tiles are built.

use std::collections::{BTreeMap, BTreeSet};

use engine_base::progress::{Cancelled, Stage};
use engine_map::{ObjectId, ZoneId};
use foldhash::HashMap;
use glam::Vec3Swizzles;
use rayon::prelude::*;

use super::grid::Grid;
use super::mesh::{IslandId, NavMesh, PolyId, Spot};
use super::steps::{Step, Steps};
use crate::locations::zones_of;
use crate::start::SpawnPoint;
use crate::wiring::{Contact, Destination, Mark, Role};

/// A flood stops at this many tiles, which are about 150 km².
const MOST_TILES: usize = 600_000;

/// A step from one island to another, or one that touches something on its way.
pub struct Passage {
    /// Indices into the flood's islands.
    pub from: u32,
    pub to: u32,
    pub step: Step,
}

#[derive(Default)]
pub struct Flood {
    pub islands: Vec<IslandId>,
    indices: HashMap<IslandId, u32>,
    pub passages: Vec<Passage>,
    /// Where each portal and teleport that was met leads.
    pub arrivals: BTreeMap<ObjectId, Vec<Spot>>,
    /// Where the player comes back at each checkpoint that was met.
    pub respawns: BTreeMap<ObjectId, Vec<Spot>>,
    /// The middle of the deck of each lift that was met, at each of its ends.
    pub decks: BTreeMap<(ObjectId, bool), Vec<Spot>>,
    /// Whether it stopped at its limit.
    pub is_cut_short: bool,
    /// The islands that have yet to be left. One zone is finished at a time, so that its ground is read once.
    waiting: BTreeMap<ZoneId, Vec<u32>>,
    met: BTreeSet<ObjectId>,
}

impl Flood {
    pub fn index_of(&self, mesh: &NavMesh, poly: PolyId) -> Option<u32> {
        self.indices.get(&mesh.island_of(poly)).copied()
    }

    /// Has it spread from a polygon too.
    pub fn add(&mut self, mesh: &NavMesh, poly: PolyId) -> u32 {
        let island = mesh.island_of(poly);
        *self.indices.entry(island).or_insert_with(|| {
            self.islands.push(island);
            let index = self.islands.len() as u32 - 1;
            self.waiting.entry(mesh.zone_of(poly)).or_default().push(index);
            index
        })
    }

    /// Has it spread from wherever a portal, a teleport, a checkpoint or a lift leads.
    pub fn add_beyond(&mut self, mesh: &mut NavMesh, object: ObjectId) {
        let Some(part) = mesh.circuit().part(object).filter(|_| self.met.insert(object)) else { return };
        let mut spots = Vec::new();
        match part.role {
            Role::Transport(destination) => {
                spots = spots_at(mesh, destination);
                self.arrivals.insert(object, spots.clone());
            }
            Role::Checkpoint => {
                spots = spots_at(mesh, Destination::AtObject(object));
                self.respawns.insert(object, spots.clone());
            }
            Role::Mover => {
                let Some(zone) = mesh.level().map.object(object).map(|own| own.zone().id()) else { return };
                for end in [false, true] {
                    let under = mesh.location_of(zone).and_then(|own| mesh.zone_at(own, part.deck(end).xz()));
                    let mut deck = under.map(|zone| mesh.spots_near(zone, part.deck(end).xz())).unwrap_or_default();
                    deck.retain(|spot| mesh.label_of(spot.poly).contains(&Mark { object, contact: Contact::On(end) }));
                    // A cage has a roof, and it is the floor that is ridden.
                    let lowest = deck.iter().map(|spot| spot.at.y).fold(f64::INFINITY, f64::min);
                    deck.retain(|spot| spot.at.y < lowest + 1.0);
                    spots.extend(&deck);
                    self.decks.insert((object, end), deck);
                }
            }
            Role::Other
            | Role::Absent
            | Role::Own
            | Role::PickUp { .. }
            | Role::Trigger
            | Role::Door
            | Role::Hazard
            | Role::Goal
            | Role::Counter { .. }
            | Role::Patrol => {}
        }
        for spot in spots {
            self.add(mesh, spot.poly);
        }
    }

    /// Where the lift, the portal or the teleport that has left a mark takes the player from there.
    pub fn spots_beyond(&self, mark: &Mark) -> &[Spot] {
        let spots = if let Contact::On(end) = mark.contact {
            self.decks.get(&(mark.object, !end))
        } else {
            self.arrivals.get(&mark.object)
        };
        spots.map_or(&[], Vec::as_slice)
    }

    /// Spreads as far as it can.
    pub fn spread(&mut self, mesh: &mut NavMesh) -> Result<(), Cancelled> {
        let stage = Stage::begin("Finding where the player can go", self.most_tiles(mesh));
        let mut tiles_counted = 0;
        let mut zone = None;
        loop {
            stage.advance(mesh.tiles.len() - tiles_counted)?;
            tiles_counted = mesh.tiles.len();
            self.is_cut_short = mesh.tiles.len() > MOST_TILES;
            zone = zone.filter(|zone| self.waiting.contains_key(zone)).or(self.waiting.keys().next().copied());
            let Some(wave) = zone.and_then(|zone| self.waiting.remove(&zone)).filter(|_| !self.is_cut_short) else {
                return Ok(());
            };
            for (from, steps) in self.steps_of(mesh, wave) {
                self.leave(mesh, from, steps);
            }
        }
    }

    /// How many tiles there are in the locations that it is about to spread in.
    fn most_tiles(&self, mesh: &NavMesh) -> usize {
        let locations: BTreeSet<_> = self.waiting.keys().filter_map(|zone| mesh.location_of(*zone)).collect();
        let zones = locations.into_iter().flat_map(|location| zones_of(&mesh.level().map, location));
        let tiles: usize = zones.filter_map(|zone| Grid::of(mesh.level(), zone)).map(|grid| grid.tile_count()).sum();
        tiles.min(MOST_TILES)
    }

    /// The steps from each of some islands, for which the tiles beyond them are built side by side.
    fn steps_of(&self, mesh: &mut NavMesh, mut wave: Vec<u32>) -> Vec<(u32, Vec<Step>)> {
        let mut found = Vec::new();
        while !wave.is_empty() {
            let of_island = |index: &u32| {
                let mut steps = Steps::default();
                mesh.polys_of(self.islands[*index as usize]).for_each(|poly| mesh.add_steps(poly, false, &mut steps));
                (*index, steps)
            };
            let tried: Vec<_> = wave.par_iter().with_min_len(4).map(of_island).collect();
            let (whole, partial): (Vec<_>, Vec<_>) = tried.into_iter().partition(|(_, steps)| steps.missing.is_empty());
            found.extend(whole.into_iter().map(|(index, steps)| (index, steps.all)));
            wave = partial.iter().map(|(index, _)| *index).collect();
            mesh.build(partial.into_iter().flat_map(|(_, steps)| steps.missing).collect());
        }
        found
    }

    fn leave(&mut self, mesh: &mut NavMesh, from: u32, steps: Vec<Step>) {
        let first = self.passages.len();
        let mut marks = mesh.label(self.islands[from as usize]).to_vec();
        for step in steps {
            let to = self.add(mesh, step.to);
            let is_alike = |known: &Passage| {
                let [one, other] = [&known.step.crossing, &step.crossing];
                known.to == to && one.traversal() == other.traversal() && one.marks() == other.marks()
            };
            if !self.passages[first..].iter().any(is_alike) {
                marks.extend(step.crossing.marks());
                self.passages.push(Passage { from, to, step });
            }
        }
        for mark in
            marks.iter().filter(|mark| matches!(mark.contact, Contact::On(_) | Contact::Inside | Contact::Overhead))
        {
            self.add_beyond(mesh, mark.object);
        }
    }
}

fn spots_at(mesh: &mut NavMesh, destination: Destination) -> Vec<Spot> {
    // Play says why a destination is wrong, and here it only leads nowhere.
    SpawnPoint::of(mesh.level(), destination).map(|point| mesh.spots_of(&point)).unwrap_or_default()
}
