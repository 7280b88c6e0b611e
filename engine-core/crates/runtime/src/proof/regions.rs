//! Draws the flooded navmesh together into regions. Within one, the player can get from anywhere to anywhere else, and
//! nothing that matters happens on the way.

use std::collections::BTreeMap;

use engine_map::ObjectId;
use foldhash::HashMap;
use glam::{DVec3, Vec3Swizzles};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::relevance::Relevance;
use crate::navigation::{Flood, NavMesh, PolyId, Spot, Traversal};
use crate::wiring::{Contact, Mark, Role};

/// Only so many of a region's contents are put in the order of a short round.
const MOST_SORTED: usize = 2000;
/// How far from the edge of a polygon the player stands to do something.
const MARGIN: f64 = 0.3;

pub struct Region {
    /// The marks that matter, which all of it has.
    pub marks: Vec<Mark>,
    pub edges: Vec<Edge>,
    /// What else can be taken, touched or used from somewhere in it.
    pub contents: Vec<Content>,
}

pub struct Edge {
    pub to: usize,
    /// What is passed on the way, in the air.
    pub marks: Vec<Mark>,
    /// Whether it is only taken when the floor goes.
    pub is_fall: bool,
    /// Places where it comes into the other region.
    pub entries: Vec<Spot>,
}

#[derive(Clone, Copy)]
pub struct Content {
    pub mark: Mark,
    pub spot: Spot,
}

pub struct Regions {
    pub all: Vec<Region>,
    /// The region of each of the flood's islands.
    of_island: Vec<usize>,
}

impl Regions {
    pub fn of(mesh: &NavMesh, flood: &Flood, relevance: &Relevance) -> Self {
        let matters = |mark: &&Mark| {
            let is_sprung = || mesh.circuit().part(mark.object).is_some_and(|part| relevance.is_sprung_by_touch(&part));
            mark.is_obstacle() || (mark.contact == Contact::Inside && is_sprung())
        };
        let marks: Vec<Vec<Mark>> =
            flood.islands.iter().map(|island| mesh.label(*island).iter().filter(matters).copied().collect()).collect();

        let mut graph = DiGraph::<(), ()>::with_capacity(marks.len(), flood.passages.len());
        for _ in &marks {
            graph.add_node(());
        }
        for passage in &flood.passages {
            let crossing = &passage.step.crossing;
            let is_quiet =
                crossing.traversal() != Traversal::Fall && !crossing.marks().iter().any(|mark| matters(&mark));
            if is_quiet && marks[passage.from as usize] == marks[passage.to as usize] {
                graph.add_edge(NodeIndex::new(passage.from as usize), NodeIndex::new(passage.to as usize), ());
            }
        }
        let mut regions = Self { all: Vec::new(), of_island: vec![0; marks.len()] };
        for component in kosaraju_scc(&graph) {
            let mut islands: Vec<_> = component.iter().map(|node| node.index()).collect();
            islands.sort_unstable();
            for island in &islands {
                regions.of_island[*island] = regions.all.len();
            }
            regions.all.extend(region_of(mesh, flood, &islands, marks[islands[0]].clone()));
        }
        regions.add_edges(mesh, flood);
        regions
    }

    fn add_edges(&mut self, mesh: &NavMesh, flood: &Flood) {
        let mut known: HashMap<(usize, usize, bool, &[Mark]), usize> = HashMap::default();
        for passage in &flood.passages {
            let [from, to] = [passage.from, passage.to].map(|island| self.of_island[island as usize]);
            let crossing = &passage.step.crossing;
            let marks = crossing.marks();
            if from == to && !marks.iter().any(|mark| mark.contact == Contact::Inside) {
                continue;
            }
            let is_fall = crossing.traversal() == Traversal::Fall;
            let edges = &mut self.all[from].edges;
            let index = *known.entry((from, to, is_fall, marks)).or_insert_with(|| {
                edges.push(Edge { to, marks: marks.to_vec(), is_fall, entries: Vec::new() });
                edges.len() - 1
            });
            let end = crossing.end();
            edges[index].entries.push(Spot {
                at: mesh.rough_spot(passage.step.to, end.xz(), 0.0).at.with_y(end.y),
                poly: passage.step.to,
            });
        }
    }

    /// The region of a polygon, if the flood came to that.
    pub fn of_poly(&self, mesh: &NavMesh, flood: &Flood, poly: PolyId) -> Option<usize> {
        Some(self.of_island[flood.index_of(mesh, poly)? as usize])
    }
}

impl Region {
    /// Its own marks, and then those of its contents.
    pub fn all_marks(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().chain(self.contents.iter().map(|content| &content.mark))
    }
}

impl Edge {
    pub fn entry_nearest(&self, point: DVec3) -> Spot {
        let distance = |spot: &&Spot| spot.at.distance_squared(point);
        let nearest = self.entries.iter().min_by(|left, right| distance(left).total_cmp(&distance(right)));
        *nearest.expect("an edge is made with its first entry")
    }
}

fn region_of(mesh: &NavMesh, flood: &Flood, islands: &[usize], marks: Vec<Mark>) -> Option<Region> {
    let mut best: BTreeMap<(ObjectId, bool), (f64, Content)> = BTreeMap::new();
    for island in islands.iter().map(|index| flood.islands[*index]) {
        for mark in mesh.label(island).iter().filter(|mark| !marks.contains(mark)) {
            let Some(part) = mesh.circuit().part(mark.object) else { continue };
            // A door is not opened by jumping at it.
            if mark.contact == Contact::Overhead && part.role == Role::Door {
                continue;
            }
            let middle = part.sensor.filter(|_| mark.contact != Contact::Usable).unwrap_or(part.body).centre();
            for poly in mesh.polys_of(island) {
                let spot = mesh.rough_spot(poly, middle.xz(), MARGIN);
                // Walking into something is better than jumping at it, and a wide floor is better than a ledge.
                let narrowness = (1.0 - mesh.area(poly).size().min_element()).max(0.0);
                let cost =
                    spot.at.distance(middle) + narrowness + if mark.contact == Contact::Overhead { 1e6 } else { 0.0 };
                let own = (cost, Content { mark: *mark, spot });
                let known = best.entry((mark.object, mark.contact == Contact::Usable)).or_insert(own);
                if cost < known.0 {
                    *known = own;
                }
            }
        }
    }
    let poly = mesh.polys_of(flood.islands[islands[0]]).next()?;
    let anchor = mesh.rough_spot(poly, mesh.area(poly).centre(), 0.0);
    let mut contents: Vec<_> = best.into_values().map(|(_, content)| content).collect();
    sort_into_round(&mut contents, anchor.at);
    Some(Region { marks, edges: Vec::new(), contents })
}

/// Puts each after the nearest to the one before.
fn sort_into_round(contents: &mut [Content], mut from: DVec3) {
    for start in 0..contents.len().min(MOST_SORTED) {
        let distance = |index: &usize| contents[*index].spot.at.distance_squared(from);
        let nearest = (start..contents.len()).min_by(|left, right| distance(left).total_cmp(&distance(right)));
        contents.swap(start, nearest.unwrap_or(start));
        from = contents[start].spot.at;
    }
}
