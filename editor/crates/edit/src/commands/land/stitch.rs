//! Bends one zone's ground so that its edge meets a neighbour's.

use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::noise::smoothstep;
use engine_map::{EditError, ZoneId};
use glam::{DVec2, Vec3Swizzles};

use super::canvas::{Canvas, Layer, Overflow};
use super::canvas_set::CanvasSet;
use super::weld::SEAM;
use crate::commands::batch::Batch;
use crate::commands::edit::{Edit, Planner};
use crate::commands::geometry::{around, nearest_on};
use crate::commands::zone_layout::{PlacedZone, ZoneLayout};

/// Bends the ground of `zone` until one side meets `to`.
#[derive(Clone, Debug, PartialEq)]
pub struct Stitch {
    pub zone: ZoneId,
    pub side: Side,
    pub to: ZoneId,
}

/// Several stitches as one step.
#[derive(Clone, Debug, PartialEq)]
pub struct CloseSeams(pub Vec<Stitch>);

/// The stretch that two zones share, and how far apart they are in height along it.
struct Gap {
    /// The ends of the stretch on the zone that bends.
    edge: [DVec2; 2],
    /// The ends on the other zone, which lie elsewhere if the link wraps around.
    their_edge: [DVec2; 2],
    length: f64,
    /// How far the edge must rise, at even steps from end to end.
    rises: Vec<f64>,
    /// The lowest and highest height that the edge must reach.
    wanted_range: [f64; 2],
    /// How far from the edge the ground bends.
    width: f64,
}

impl CloseSeams {
    pub const LABEL: &str = "Close the seams";
}

impl Edit for CloseSeams {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let edits = self.0.iter().map(|stitch| Box::new(stitch) as Box<dyn Edit>).collect();
        Batch { label: Self::LABEL, edits }.plan(planner)
    }
}

impl Edit for Stitch {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let mut set = CanvasSet::of(level, Layer::Heights, &[self.zone])?;
        let gap = Gap::measure(level, &set.canvases[0], self.side, &PlacedZone::of(level, self.to)?)?;
        let own = &set.canvases[0];
        let end_heights = gap.edge.map(|end| own.lattice.height_at(&own.base, end));

        let layout = ZoneLayout::around(level, self.zone);
        let area = around(gap.edge, gap.width);
        set.open_under(&layout, area);
        set.open_under(&layout, around(gap.their_edge, 0.1));
        // A modelled zone is not expected to bend, so only those that are unknown are worth a warning.
        set.skipped.retain(|(_, reason)| reason.is_unknown());
        for canvas in &mut set.canvases {
            // A zone that shares a corner with this one goes along, or a seam would open there instead.
            let is_on_this_side = (canvas.lattice.footprint.centre() - gap.edge[0]).dot(self.side.outward()) < 0.0;
            let goes_along =
                is_on_this_side && (0..2).any(|end| passes_through(canvas, gap.edge[end], end_heights[end]));
            if canvas.zone.id() == self.zone || goes_along {
                canvas.make_room(gap.wanted_range);
                canvas.shape(area, |point, now, _| now + gap.lift(point));
                canvas.overflow = Overflow::default();
            }
        }
        set.weld(&|zone, side, to| *self == Self { zone, side, to });
        set.plan(planner)?;
        Ok("Close a seam".to_owned())
    }
}

/// Whether the ground of a canvas had this height at this point before the edit.
fn passes_through(canvas: &Canvas, point: DVec2, height: f64) -> bool {
    canvas.lattice.footprint.distance_to(point) < SEAM
        && (canvas.lattice.height_at(&canvas.base, point) - height).abs() <= SEAM.max(canvas.step())
}

impl Gap {
    /// Refuses if the other zone does not lie on that side, or its ground is unknown.
    fn measure(level: &Level, canvas: &Canvas, side: Side, other: &PlacedZone) -> Result<Self, EditError> {
        let lattice = canvas.lattice;
        let own = lattice.footprint;
        let theirs = other.footprint;
        let meets = own.touches(&theirs, side) || own.wraps_to(&theirs, side);
        let (from, until) = match own.shared_along(&theirs, side) {
            Some(shared) if meets => shared,
            _ => {
                let other = other.zone.title();
                return Err(EditError::new(format!("{other} does not lie beyond the {} side", side.name())));
            }
        };
        let along = side.along();
        let ends = |middle: DVec2| [from, until].map(|at| middle * (1.0 - along) + along * at);
        let edge = ends(own.middle_of(side));
        let their_edge = ends(theirs.middle_of(side.opposite()));

        let their_ground = level.known_ground(&other.zone)?;
        let their_centre = other.zone.centre();
        let length = until - from;
        let count = (length / lattice.cell().dot(along)).round().max(1.0);
        let mut rises = Vec::new();
        let mut lowest = f64::INFINITY;
        let mut highest = f64::NEG_INFINITY;
        for step in 0..=count as u32 {
            let share = f64::from(step) / count;
            let now = lattice.height_at(&canvas.base, edge[0].lerp(edge[1], share));
            let wanted = match their_ground.height(their_edge[0].lerp(their_edge[1], share) - their_centre.xz()) {
                Some(height) => height + their_centre.y,
                None => now,
            };
            rises.push(wanted - now);
            lowest = lowest.min(wanted);
            highest = highest.max(wanted);
        }
        let greatest_rise = rises.iter().fold(0.0, |greatest, rise| rise.abs().max(greatest));
        let half_of_zone = own.size().dot(side.outward().abs()) / 2.0;
        let width = (greatest_rise * 4.0).max(lattice.cell().max_element() * 6.0).min(half_of_zone);
        Ok(Self { edge, their_edge, length, rises, wanted_range: [lowest, highest], width })
    }

    /// How far the ground at a point rises. The further in it is, the wider a stretch of the edge counts, or every
    /// bump of the edge would leave a streak.
    fn lift(&self, point: DVec2) -> f64 {
        let nearest = nearest_on(self.edge, point);
        let samples = [-1.0, -0.5, 0.0, 0.5, 1.0]
            .map(|aside| self.rise_at(nearest.share + aside * nearest.distance / self.length));
        samples.iter().sum::<f64>() / 5.0 * smoothstep(nearest.distance, self.width, 0.0)
    }

    /// How far the edge must rise at a share of its length.
    fn rise_at(&self, share: f64) -> f64 {
        let last = self.rises.len() - 1;
        let at = share.clamp(0.0, 1.0) * last as f64;
        self.rises[at as usize] * (1.0 - at.fract()) + self.rises[(at as usize + 1).min(last)] * at.fract()
    }
}
