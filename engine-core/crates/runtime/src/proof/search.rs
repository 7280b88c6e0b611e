//! Tries every move from every situation, the cheapest first.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, VecDeque};

use engine_base::progress::{Cancelled, check_cancelled};
use engine_map::ObjectId;
use foldhash::HashMap;

use super::regions::Content;
use super::setting::Setting;
use super::simulator::{Refusal, Simulator};
use super::situation::{Consequence, Move, Record, Situation};
use super::stopwatch::Stopwatch;
use crate::navigation::{NavMesh, Spot};
use crate::wiring::{Contact, Mark, Role};

/// The most situations that are tried. A level may have far more, since each lever can double them.
const MOST_SITUATIONS: usize = 150_000;
/// From so many on, those in which most has been done come first. That finds a way through, though not the shortest.
const MOST_IN_ORDER: usize = 30_000;
/// How much further it is worth walking to spare doing something.
const COST_OF_A_TASK: f64 = 5.0;
/// A real jump may just miss what the navmesh's has grazed, so a route relies on that only if it must.
const COST_OF_A_TOUCH_IN_THE_AIR: f64 = 1000.0;
/// A route has the player die only if there is no other.
const COST_OF_A_DEATH: f64 = 1e7;
/// The most places that the tour of a level with no goal makes for.
const LONGEST_TOUR: usize = 200;

pub struct Node {
    pub region: usize,
    pub spot: Spot,
    pub is_finished: bool,
    /// The moves that the player dies of.
    fatal_moves: Vec<Move>,
    /// The node that it was first come to from.
    parent: Option<(usize, Move)>,
    pub successors: Vec<(usize, Move)>,
}

/// A situation that is waiting to be tried.
struct Candidate {
    situation: Situation,
    cost: f64,
    parent: Option<(usize, Move)>,
}

#[derive(Default)]
pub struct Search {
    pub nodes: Vec<Node>,
    pub record: Record,
    pub is_exhaustive: bool,
    /// What has kept the player from an edge, by the index of its region and its own.
    pub refusals: HashMap<(usize, usize), Mark>,
    /// The first node that was asked for.
    pub found: Option<usize>,
    indices: HashMap<(usize, u64), usize>,
    candidates: Vec<Option<Candidate>>,
    /// The least cost at which each situation is waiting.
    queued: HashMap<(usize, u64), f64>,
    open: BinaryHeap<(usize, Reverse<u64>, Reverse<usize>)>,
    /// The moves that lead to situations which may have no node yet.
    links: Vec<(usize, Move, (usize, u64))>,
    /// The contents of each region that have yet to be seen there.
    unseen: HashMap<usize, Vec<ObjectId>>,
}

impl Search {
    /// Searches until there is nothing more to try, or until it comes to a region that `is_wanted`.
    pub fn run(setting: &Setting, mesh: &mut NavMesh, is_wanted: impl Fn(usize) -> bool) -> Result<Self, Cancelled> {
        let mut search = Self::default();
        let mut stopwatch = Stopwatch::default();
        if let Ok(situation) = (Simulator { setting, mesh, record: &mut search.record }).start() {
            search.offer(Candidate { situation, cost: 0.0, parent: None });
        }
        while let Some((_, _, Reverse(index))) = search.open.pop() {
            let Some(Candidate { situation, cost, parent }) = search.candidates[index].take() else { continue };
            if search.indices.contains_key(&(situation.region, situation.key)) {
                continue;
            }
            check_cancelled()?;
            let node = search.add_node(setting, &situation, parent);
            if is_wanted(situation.region) {
                search.found = Some(node);
                break;
            }
            if !situation.is_finished {
                search.expand(setting, mesh, &mut stopwatch, node, &situation, cost);
            }
            if search.nodes.len() == MOST_IN_ORDER {
                search.open = search
                    .candidates
                    .iter()
                    .enumerate()
                    .filter_map(|(index, own)| Some(search.rank(own.as_ref()?, index)))
                    .collect();
            }
            if search.nodes.len() >= MOST_SITUATIONS || stopwatch.is_worn_out() {
                break;
            }
        }
        search.is_exhaustive = search.open.is_empty() && search.found.is_none() && !setting.flood.is_cut_short;
        for (from, chosen, to) in std::mem::take(&mut search.links) {
            search.nodes[from].successors.extend(search.indices.get(&to).map(|to| (*to, chosen)));
        }
        search.candidates = Vec::new();
        Ok(search)
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    fn rank(&self, candidate: &Candidate, index: usize) -> (usize, Reverse<u64>, Reverse<usize>) {
        let logic = &candidate.situation.logic;
        let is_done = |(id, flags): &(ObjectId, _)| logic.part(*id).is_some_and(|part| part.initial != *flags);
        let done = if self.nodes.len() < MOST_IN_ORDER { 0 } else { logic.changed().filter(is_done).count() };
        // The bits of a number that is not negative are in its order.
        (done, Reverse(candidate.cost.to_bits()), Reverse(index))
    }

    fn offer(&mut self, candidate: Candidate) {
        let id = (candidate.situation.region, candidate.situation.key);
        self.links.extend(candidate.parent.map(|(from, chosen)| (from, chosen, id)));
        if self.indices.contains_key(&id) || self.queued.get(&id).is_some_and(|cost| *cost <= candidate.cost) {
            return;
        }
        self.queued.insert(id, candidate.cost);
        self.open.push(self.rank(&candidate, self.candidates.len()));
        self.candidates.push(Some(candidate));
    }

    fn add_node(&mut self, setting: &Setting, situation: &Situation, parent: Option<(usize, Move)>) -> usize {
        let Situation { region, spot, is_finished, .. } = *situation;
        let contents = || setting.regions.all[region].contents.iter().map(|content| content.mark.object).collect();
        self.unseen.entry(region).or_insert_with(contents).retain(|object| {
            let is_seen = !is_finished && situation.logic.flags(*object).is_active();
            if is_seen {
                self.record.reached.insert(*object);
            }
            !is_seen
        });
        self.indices.insert((region, situation.key), self.nodes.len());
        self.queued.remove(&(region, situation.key));
        self.nodes.push(Node { region, spot, is_finished, fatal_moves: Vec::new(), parent, successors: Vec::new() });
        self.nodes.len() - 1
    }

    fn expand(
        &mut self,
        setting: &Setting,
        mesh: &mut NavMesh,
        stopwatch: &mut Stopwatch,
        node: usize,
        from: &Situation,
        cost: f64,
    ) {
        let mut untried = VecDeque::from(moves(setting, from));
        while let Some(chosen) = untried.pop_front() {
            let Some((spot, seconds)) = stopwatch.time(setting, mesh, from, chosen) else { continue };
            self.record.consequences.clear();
            let outcome = Simulator { setting, mesh, record: &mut self.record }.play(from, chosen, spot, seconds);
            match (outcome, chosen) {
                // Pulling a lever again and again before its delay is over would make situations without end.
                (Ok(situation), _) if situation.backlog() > from.backlog().max(most_backlog(chosen)) => {}
                (Ok(situation), _) => {
                    let waited = self
                        .record
                        .consequences
                        .iter()
                        .map(|consequence| if let Consequence::Waited(own) = consequence { *own } else { 0.0 });
                    let mut effort = effort_of(setting, from, chosen);
                    if self.record.consequences.iter().any(|consequence| matches!(consequence, Consequence::Died(_))) {
                        self.nodes[node].fatal_moves.push(chosen);
                        effort += COST_OF_A_DEATH;
                    }
                    let cost = cost + from.spot.at.distance(spot.at) + effort + waited.sum::<f64>();
                    self.offer(Candidate { situation, cost, parent: Some((node, chosen)) });
                }
                (Err(Refusal::Shut(mark)), Move::Go(edge)) => {
                    if mark.contact == Contact::Deadly && !untried.contains(&Move::Die(mark.object)) {
                        untried.push_back(Move::Die(mark.object));
                    }
                    self.refusals.entry((from.region, edge)).or_insert(mark);
                }
                (Err(Refusal::Shut(_) | Refusal::Lost), _) => {}
            }
        }
    }

    pub fn moves_to(&self, mut node: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        while let Some((parent, chosen)) = self.nodes[node].parent {
            moves.push(chosen);
            node = parent;
        }
        moves.reverse();
        moves
    }

    pub fn moves_to_goal(&self) -> Option<Vec<Move>> {
        self.nodes.iter().position(|node| node.is_finished).map(|node| self.moves_to(node))
    }

    /// Moves that lead again and again to the nearest region with something in it that has not been come to. It keeps
    /// to those from which the start can be got back to for as long as there are any.
    pub fn tour(&self, setting: &Setting) -> Vec<Move> {
        let mut left: BTreeSet<_> =
            setting.sought.iter().filter(|id| self.record.reached.contains(id)).copied().collect();
        let objects_in = |node: usize| {
            let region = &setting.regions.all[self.nodes[node].region];
            region.contents.iter().map(|content| content.mark.object).chain(setting.sensors(&region.marks))
        };
        let mut moves = Vec::new();
        if self.nodes.is_empty() {
            return moves;
        }
        let can_return = self.leading_to(|node| node.region == self.nodes[0].region);
        let mut here = 0;
        for _ in 0..LONGEST_TOUR {
            for object in objects_in(here) {
                left.remove(&object);
            }
            let has_more = |node: usize| objects_in(node).any(|object| left.contains(&object));
            let next =
                self.nearest(here, |node| can_return[node] && has_more(node)).or_else(|| self.nearest(here, has_more));
            let Some((node, way)) = next else { break };
            moves.extend(way);
            here = node;
        }
        moves
    }

    /// The node that is fewest moves from another and passes a test, with those moves.
    fn nearest(&self, from: usize, is_wanted: impl Fn(usize) -> bool) -> Option<(usize, Vec<Move>)> {
        let mut came_by: HashMap<usize, (usize, Move)> = HashMap::default();
        let mut waiting = VecDeque::from([from]);
        while let Some(node) = waiting.pop_front() {
            if is_wanted(node) {
                let steps = std::iter::successors(came_by.get(&node), |(before, _)| came_by.get(before));
                let mut moves: Vec<_> = steps.map(|(_, chosen)| *chosen).collect();
                moves.reverse();
                return Some((node, moves));
            }
            let Node { successors, fatal_moves, .. } = &self.nodes[node];
            for &(next, chosen) in successors.iter().filter(|(next, own)| *next != from && !fatal_moves.contains(own)) {
                came_by.entry(next).or_insert_with(|| {
                    waiting.push_back(next);
                    (node, chosen)
                });
            }
        }
        None
    }

    /// For each node, whether some moves lead from it to one that passes a test.
    pub fn leading_to(&self, is_wanted: impl Fn(&Node) -> bool) -> Vec<bool> {
        let links = self
            .nodes
            .iter()
            .enumerate()
            .flat_map(|(from, node)| node.successors.iter().map(move |(to, _)| (from, *to)));
        leading_to(self.nodes.iter().map(is_wanted).collect(), links)
    }
}

/// Marks every node of a graph from which links lead to one that is marked already.
pub fn leading_to(mut is_marked: Vec<bool>, links: impl Iterator<Item = (usize, usize)>) -> Vec<bool> {
    let mut predecessors = vec![Vec::new(); is_marked.len()];
    for (from, to) in links {
        predecessors[to].push(from);
    }
    let mut waiting: Vec<_> = (0..is_marked.len()).filter(|node| is_marked[*node]).collect();
    while let Some(node) = waiting.pop() {
        waiting.extend(predecessors[node].iter().filter(|before| !std::mem::replace(&mut is_marked[**before], true)));
    }
    is_marked
}

/// How many firings of one wire a move may leave on the way. A trigger may have to be crossed twice.
fn most_backlog(chosen: Move) -> usize {
    if matches!(chosen, Move::Visit(_)) { 1 } else { 2 }
}

/// What a move costs beyond its length.
fn effort_of(setting: &Setting, from: &Situation, chosen: Move) -> f64 {
    let Move::Go(index) = chosen else { return COST_OF_A_TASK };
    let in_the_air = &setting.regions.all[from.region].edges[index].marks;
    if setting.sensors(in_the_air).next().is_some() { COST_OF_A_TOUCH_IN_THE_AIR } else { 0.0 }
}

/// The moves that are worth trying.
fn moves(setting: &Setting, from: &Situation) -> Vec<Move> {
    let region = &setting.regions.all[from.region];
    let mut moves: Vec<_> =
        (0..region.edges.len()).filter(|index| !region.edges[*index].is_fall).map(Move::Go).collect();
    let mut kinds_taken = Vec::new();
    for (index, Content { mark, .. }) in region.contents.iter().enumerate() {
        let Some(part) = setting.circuit.part(mark.object).filter(|part| from.logic.state(part).flags.is_active())
        else {
            continue;
        };
        let is_worth_it = match &part.role {
            _ if setting.relevance.objects.contains(&part.id) => true,
            // Coins that are alike are taken in one order, since any other would come to the same.
            Role::PickUp { count, worth } if mark.contact != Contact::Usable => {
                let is_short =
                    setting.relevance.counts.get(count).is_some_and(|own| from.logic.count(count) < own.enough);
                let kind = (count.clone(), *worth);
                let is_first = is_short && !kinds_taken.contains(&kind);
                if is_first {
                    kinds_taken.push(kind);
                }
                is_first
            }
            _ => false,
        };
        if is_worth_it {
            moves.push(Move::Visit(index));
        }
    }
    for mark in region.marks.iter().filter(|mark| setting.is_shuttling(&from.logic, mark.object)) {
        if let Contact::On(end) = mark.contact {
            moves.push(Move::Ride(mark.object, !end));
        }
    }
    if from.is_timed() {
        moves.push(Move::Wait);
    }
    moves
}
