//! Welds two edges that meet, between their corners.

use engine_base::space::Side;
use engine_level::prelude::*;
use engine_map::{Map, ZoneId};
use glam::UVec2;

use super::depth::{DepthFit, ROUNDING, is_shallow, within_limits};
use super::edge::{Edge, SAME_PLACE};
use crate::commands::land::canvas::Canvas;

/// Edges within this of each other are closed.
pub const SEAM: f64 = 0.1;
/// How much of that is left for a knot of the leading edge that lies between two of the follower's.
const KINK: f64 = 0.025;

/// Two edges that meet.
pub struct Join {
    pub lead: Edge,
    pub follower: Edge,
    /// Where the edges were further apart than this, they were open. It is infinite for a join that is forced shut.
    pub closed_within: f64,
}

/// One pixel of one canvas.
#[derive(Clone, Copy, PartialEq)]
pub struct CanvasPixel {
    /// The index of the canvas.
    pub canvas: usize,
    pub at: UVec2,
}

/// A join, with the heights of its edges that welding reads.
struct Profiles<'a> {
    join: &'a Join,
    lead_base: Vec<f64>,
    follower_base: Vec<f64>,
    follower_wanted: Vec<f64>,
}

impl Join {
    /// Finds the edges that touch, and those that meet through a link that wraps around.
    pub fn find_all(canvases: &[Canvas], map: &Map, is_forced: &dyn Fn(ZoneId, Side, ZoneId) -> bool) -> Vec<Self> {
        let mut joins = Vec::new();
        for (own_index, own) in canvases.iter().enumerate() {
            for (other_index, other) in canvases.iter().enumerate() {
                for side in [Side::Right, Side::Top] {
                    if !meet(map, own, side, other) {
                        continue;
                    }
                    let mut lead = Edge::of(canvases, own_index, side);
                    let mut follower = Edge::of(canvases, other_index, side.opposite());
                    if coarseness(canvases, &lead) < coarseness(canvases, &follower) {
                        std::mem::swap(&mut lead, &mut follower);
                    }
                    let is_forced = is_forced(own.zone.id(), side, other.zone.id())
                        || is_forced(other.zone.id(), side.opposite(), own.zone.id());
                    let closed_within = if is_forced { f64::INFINITY } else { SEAM.max(own.step()).max(other.step()) };
                    joins.push(Self { lead, follower, closed_within });
                }
            }
        }
        joins
    }

    pub fn is_forced(&self) -> bool {
        self.closed_within.is_infinite()
    }

    /// The ends that the two edges have in one place, each as the lead's pixel and the follower's.
    pub fn shared_corners(&self) -> impl Iterator<Item = [CanvasPixel; 2]> {
        let Self { lead, follower, .. } = *self;
        let pixel = |edge: Edge, knot| CanvasPixel { canvas: edge.canvas, at: edge.pixel(knot) };
        let ends = [(0, 0), (lead.cells, follower.cells)].into_iter();
        let shared = ends.filter(move |&(own, other)| (lead.at(own) - follower.at(other)).abs() <= SAME_PLACE);
        shared.map(move |(own, other)| [pixel(lead, own), pixel(follower, other)])
    }

    /// Sets the heights along both edges, wherever they were closed.
    pub fn weld(&self, canvases: &mut [Canvas]) {
        let lead = &canvases[self.lead.canvas];
        let follower = &canvases[self.follower.canvas];
        let profiles = Profiles {
            join: self,
            lead_base: self.lead.base_heights(lead),
            follower_base: self.follower.base_heights(follower),
            follower_wanted: self.follower.wanted_heights(follower),
        };
        let free: Vec<usize> = (1..self.lead.cells).filter(|knot| profiles.is_closed(self.lead.at(*knot))).collect();
        let heights = profiles.lead_heights(lead, follower, &free);
        for &knot in &free {
            canvases[self.lead.canvas].set_result(self.lead.pixel(knot), heights[knot]);
        }
        let corners: Vec<_> = self.shared_corners().map(|[_, of_follower]| of_follower.at).collect();
        for knot in 0..=self.follower.cells {
            let pixel = self.follower.pixel(knot);
            if profiles.is_closed(self.follower.at(knot)) && !corners.contains(&pixel) {
                canvases[self.follower.canvas].set_result(pixel, profiles.follower_height(&heights, knot));
            }
        }
    }
}

/// Whether one side of a canvas meets another canvas.
fn meet(map: &Map, own: &Canvas, side: Side, other: &Canvas) -> bool {
    let links = |from: &Canvas, side, to: &Canvas| {
        map.neighbor(&from.zone, side).is_some_and(|beyond| beyond.id() == to.zone.id())
    };
    let here = &own.lattice.footprint;
    let there = &other.lattice.footprint;
    here.touches(there, side)
        || (here.wraps_to(there, side) && (links(own, side, other) || links(other, side.opposite(), own)))
}

/// Ranks an edge by its length, then by the size of its cells, and then by the steps of its heights.
fn coarseness(canvases: &[Canvas], edge: &Edge) -> [f64; 3] {
    [edge.length().round(), (edge.cell * 1e3).round(), canvases[edge.canvas].step()]
}

impl Profiles<'_> {
    /// How far apart the edges were at a place before the edit.
    fn old_gap(&self, at: f64) -> f64 {
        (self.join.lead.sample(&self.lead_base, at) - self.join.follower.sample(&self.follower_base, at)).abs()
    }

    fn is_closed(&self, at: f64) -> bool {
        self.join.lead.covers(at) && self.join.follower.covers(at) && self.old_gap(at) <= self.join.closed_within
    }

    /// How far apart the edges may be at a place. What was off a little may stay off by as much.
    fn allowed_gap(&self, at: f64, usual: f64) -> f64 {
        if self.join.is_forced() { usual } else { usual.max(self.old_gap(at) + 1e-9) }
    }

    /// The heights for the leading edge: as near to those wanted as the follower can match. Only `free` knots move.
    fn lead_heights(&self, lead: &Canvas, follower: &Canvas, free: &[usize]) -> Vec<f64> {
        let join = self.join;
        let mut heights = join.lead.wanted_heights(lead);
        for &knot in free {
            if join.is_forced() || heights[knot] != self.lead_base[knot] {
                heights[knot] = within_limits(heights[knot], [lead, follower]);
            }
        }
        self.ease_kinks(&mut heights, free);
        if is_shallow(follower) {
            let fit = DepthFit {
                lead_edge: join.lead,
                follower_edge: join.follower,
                lead,
                follower,
                base: &self.lead_base,
                free,
            };
            fit.apply(
                &mut heights,
                |at| if self.is_closed(at) { self.allowed_gap(at, ROUNDING) } else { f64::INFINITY },
            );
        }
        heights.into_iter().map(|height| lead.rounded(height)).collect()
    }

    /// The height of one of the follower's knots, when the leading edge has these heights.
    fn follower_height(&self, lead_heights: &[f64], knot: usize) -> f64 {
        let at = self.join.follower.at(knot);
        if !self.is_closed(at) {
            return self.follower_wanted[knot];
        }
        let of_lead = self.join.lead.sample(lead_heights, at);
        let has_moved = of_lead != self.join.lead.sample(&self.lead_base, at);
        if has_moved || self.join.is_forced() { of_lead } else { self.follower_base[knot] }
    }

    /// Flattens each sharp knot of the leading edge that lies between two of the follower's, which cuts across it.
    fn ease_kinks(&self, heights: &mut [f64], free: &[usize]) {
        const MOST_ROUNDS: usize = 400;
        struct Between {
            knot: usize,
            /// The follower's cell that the knot is in, and how far in.
            cell: usize,
            share: f64,
        }
        let mut between = Vec::new();
        for &knot in free {
            let (cell, share) = self.join.follower.locate(self.join.lead.at(knot));
            if 0.0 < share && share < 1.0 {
                between.push(Between { knot, cell, share });
            }
        }
        for _ in 0..MOST_ROUNDS {
            let mut is_done = true;
            for &Between { knot, cell, share } in &between {
                let cut = self.follower_height(heights, cell) * (1.0 - share)
                    + self.follower_height(heights, cell + 1) * share;
                if (cut - heights[knot]).abs() > self.allowed_gap(self.join.lead.at(knot), KINK) {
                    heights[knot] = cut;
                    is_done = false;
                }
            }
            if is_done {
                return;
            }
        }
    }
}
