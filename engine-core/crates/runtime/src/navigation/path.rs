//! The search for a short way over the navmesh, by A*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::mesh::{NavMesh, PolyId, Spot};
use super::steps::{Crossing, Step};
use super::tile::{Surface, Traversal};
use crate::stature::SWIMMING_PACE;

/// How much further it is worth walking to spare a jump or a drop.
const COST_OF_A_HOP: f64 = 12.0;
/// How much further it is worth walking to spare a portal that is narrower than a pace, as those are that hug an
/// obstacle.
const COST_OF_A_SQUEEZE: f64 = 0.3;

/// What a search is for. A way goes through numbered **stages**, so that it can be made to pass places in order.
pub trait PathQuery {
    /// The stage that a way is at after a step, or `None` if it may not take that.
    fn stage_after(&self, mesh: &NavMesh, stage: usize, step: &Step) -> Option<usize>;

    fn is_done(&self, mesh: &NavMesh, stage: usize, poly: PolyId) -> bool;

    /// About where a way at some stage should head for, and how far it has to go from there at least.
    fn heading(&self, stage: usize) -> (DVec3, f64);

    /// No way is tried that is longer than this.
    fn longest(&self) -> f64 {
        f64::INFINITY
    }
}

pub struct Path {
    /// Each step, with the stage that it leads to.
    pub steps: Vec<(Step, usize)>,
    /// Whether it is done. If not, it ends as near as any way that was tried.
    pub arrives: bool,
}

struct Node {
    poly: PolyId,
    stage: usize,
    at: DVec3,
    cost: f64,
    /// The node before it, and the step from there.
    from: Option<(usize, Step)>,
    is_closed: bool,
}

pub fn find_path(mesh: &mut NavMesh, from: Spot, query: &impl PathQuery) -> Path {
    let estimate = |stage: usize, at: DVec3| {
        let (heading, rest) = query.heading(stage);
        at.xz().distance(heading.xz()) + rest
    };
    let mut nodes = vec![Node { poly: from.poly, stage: 0, at: from.at, cost: 0.0, from: None, is_closed: false }];
    let mut indices = HashMap::from_iter([((from.poly, 0), 0)]);
    // The bits of a number that is not negative are in its order.
    let mut open = BinaryHeap::from([Reverse((0_u64, 0))]);
    let mut nearest = (f64::INFINITY, 0);
    while let Some(Reverse((_, index))) = open.pop() {
        let Node { poly, stage, at, cost, .. } = nodes[index];
        if std::mem::replace(&mut nodes[index].is_closed, true) {
            continue;
        }
        if query.is_done(mesh, stage, poly) {
            return Path { steps: steps_to(&nodes, index), arrives: true };
        }
        let heading = query.heading(stage).0.xz();
        let left = estimate(stage, mesh.rough_spot(poly, heading, 0.0).at);
        if left < nearest.0 - 1e-6 {
            nearest = (left, index);
        }
        let pace = if mesh.surface(poly) == Surface::Water { SWIMMING_PACE } else { 1.0 };
        for step in mesh.steps(poly) {
            let Some(stage) = query.stage_after(mesh, stage, &step) else { continue };
            let (end, length) = go(at, heading, &step.crossing);
            let cost = cost + length / pace;
            let total = cost + estimate(stage, end);
            let place = *indices.get(&(step.to, stage)).unwrap_or(&nodes.len());
            if total > query.longest() || nodes.get(place).is_some_and(|known| known.is_closed || known.cost <= cost) {
                continue;
            }
            indices.insert((step.to, stage), place);
            let node = Node { poly: step.to, stage, at: end, cost, from: Some((index, step)), is_closed: false };
            match nodes.get_mut(place) {
                Some(known) => *known = node,
                None => nodes.push(node),
            }
            open.push(Reverse((total.to_bits(), place)));
        }
    }
    Path { steps: steps_to(&nodes, nearest.1), arrives: false }
}

/// Where one who heads for a point comes out of a crossing, and what that costs.
fn go(at: DVec3, heading: DVec2, crossing: &Crossing) -> (DVec3, f64) {
    match crossing {
        Crossing::Portal([left, right]) => {
            let end = left.lerp(*right, share_on([left.xz(), right.xz()], at.xz(), heading));
            (end, at.xz().distance(end.xz()) + if left.distance(*right) < 0.7 { COST_OF_A_SQUEEZE } else { 0.0 })
        }
        Crossing::Hop { traversal: Traversal::Wrap(_), from, to, .. } => (*to, at.xz().distance(from.xz())),
        Crossing::Hop { from, to, .. } => (*to, at.xz().distance(from.xz()) + from.distance(*to) + COST_OF_A_HOP),
    }
}

/// How far along a segment, from 0 to 1, the shortest way between two points that touches it does so.
pub(super) fn share_on([start, end]: [DVec2; 2], from: DVec2, to: DVec2) -> f64 {
    let way = end - start;
    if way.length_squared() < 1e-12 {
        return 0.0;
    }
    let [from_along, to_along] = [from, to].map(|point| (point - start).dot(way) / way.length_squared());
    let [from_off, to_off] = [from, to].map(|point| (point - start).perp_dot(way).abs());
    (from_along + (to_along - from_along) * from_off / (from_off + to_off).max(1e-12)).clamp(0.0, 1.0)
}

fn steps_to(nodes: &[Node], mut index: usize) -> Vec<(Step, usize)> {
    let mut steps = Vec::new();
    while let Some((before, step)) = &nodes[index].from {
        steps.push((step.clone(), nodes[index].stage));
        index = *before;
    }
    steps.reverse();
    steps
}
