//! What each kind of shape does to the ground, as a function of the place.
//!
//! An [`Earthwork`] is worked out once for a whole shape, from the ground that the shapes before it have left. A
//! [`Patch`] is the little of it that bears on one small area, and a [`Spot`] goes through the patches there in order.

mod banks;
mod lake;
mod plot;
mod profile;
mod river;
mod road;

use engine_base::space::Footprint;
use engine_level::terrain::noise::{layered, smoothstep};
use glam::DVec2;

pub use banks::WIDEST_BANK;
pub use lake::{Lake, Spill};
pub use plot::{Outline, Plot};
pub use river::River;
pub use road::Road;

use crate::shape::{Curve, Segment};

/// How far beyond an edge paint can reach.
const PAINT_MARGIN: f64 = 3.0;

/// The ground at one point, as some of the shapes have left it.
#[derive(Clone, Copy, Default)]
pub struct Spot {
    pub height: f64,
    /// How much it is a road's, from 1 on one to 0 a few paces off. Later roads leave it alone by so much.
    pub road: f64,
    /// The height of the water over it.
    pub water: Option<f64>,
    /// Whether nothing grows on it.
    pub is_bare: bool,
}

/// Gives the ground at some points that are near each other, as the shapes before this one have left it.
pub type Sampler<'a> = &'a dyn Fn(&[DVec2]) -> Vec<Option<Spot>>;

pub enum Earthwork {
    Road(Road),
    River(River),
    Lake(Lake),
    Plot(Plot),
}

pub enum Patch<'a> {
    Road(&'a Road, Vec<Segment>),
    River(&'a River, Vec<Segment>),
    Lake(&'a Lake, Vec<Footprint>),
    Plot(&'a Plot, Outline<'a>),
}

impl Earthwork {
    /// The line that it follows, with its heights.
    pub fn curve(&self) -> Option<&Curve> {
        match self {
            Self::Road(Road { curve, .. }) | Self::River(River { curve, .. }) | Self::Plot(Plot { curve, .. }) => {
                Some(curve)
            }
            Self::Lake(_) => None,
        }
    }

    /// What of it comes within a margin of an area.
    pub fn patch(&self, area: Footprint, margin: f64) -> Option<Patch<'_>> {
        let near = |curve: &Curve| Some(curve.near(area, margin)).filter(|segments| !segments.is_empty());
        Some(match self {
            Self::Road(road) => Patch::Road(road, near(&road.curve)?),
            Self::River(river) => Patch::River(river, near(&river.curve)?),
            Self::Lake(lake) => Patch::Lake(lake, lake.rectangles_in(area)?),
            Self::Plot(plot) => Patch::Plot(plot, Outline::near(&plot.curve, area, margin)?),
        })
    }
}

/// How far a point is outside the nearest edge of some segments. It is negative on them.
fn beyond_edge<'a>(segments: impl IntoIterator<Item = &'a Segment>, point: DVec2) -> f64 {
    let beyond = |segment: &Segment| {
        let (distance, station) = segment.nearest(point);
        distance - station.half_width
    };
    segments.into_iter().map(beyond).fold(f64::INFINITY, f64::min)
}

impl Patch<'_> {
    pub fn apply(&self, point: DVec2, spot: &mut Spot) {
        match self {
            Self::Road(road, segments) => road.apply(segments, point, spot),
            Self::River(river, segments) => river.apply(segments, point, spot),
            Self::Lake(lake, rectangles) => {
                if spot.height < lake.level && rectangles.iter().any(|own| own.contains(point)) {
                    spot.water = Some(spot.water.map_or(lake.level, |other| other.max(lake.level)));
                }
            }
            Self::Plot(plot, outline) => plot.apply(outline, point, spot),
        }
    }

    /// Leaves out what is too far from an area to paint any of it, and says whether anything is left.
    pub fn narrow_to_paint(&mut self, area: Footprint) -> bool {
        let (Self::Road(_, segments) | Self::River(_, segments)) = self else { return true };
        let radius = area.size().length() / 2.0 + PAINT_MARGIN;
        segments.retain(|segment| !segment.from.is_bridge && beyond_edge([segment], area.centre()) <= radius + 1.0);
        !segments.is_empty()
    }

    /// How much of its texture it paints at a point, from 0 to 1. `height` gives that of the ground there.
    pub fn paint(&self, point: DVec2, height: impl Fn() -> f64) -> f64 {
        // An edge that wavers a little looks worn, and not ruled.
        let fade = |beyond: f64, from: f64, to: f64| match beyond {
            _ if beyond > to + 0.5 => 0.0,
            _ if beyond < from - 0.5 => 1.0,
            _ => smoothstep(beyond + (layered(point / 3.0, 2, 11) - 0.5), to, from),
        };
        match self {
            Self::Road(_, segments) => fade(beyond_edge(segments, point), -0.5, 0.9),
            Self::River(_, segments) => fade(beyond_edge(segments, point), 0.0, 2.2),
            Self::Lake(lake, rectangles) if rectangles.iter().any(|own| own.contains(point)) => {
                smoothstep(height(), lake.level + 0.3, lake.level)
            }
            Self::Lake(..) => 0.0,
            Self::Plot(_, outline) => fade(outline.signed_distance(point), -1.0, 0.6),
        }
    }

    /// Whether a point is within a margin of a road.
    pub fn is_road_at(&self, point: DVec2, margin: f64) -> bool {
        matches!(self, Self::Road(_, segments) if beyond_edge(segments, point) < margin)
    }

    /// Whether ground of some height is within a margin of a river, or is under a lake or on its very shore.
    pub fn is_water_at(&self, point: DVec2, height: f64, margin: f64) -> bool {
        match self {
            Self::River(_, segments) => beyond_edge(segments, point) < margin,
            Self::Lake(lake, rectangles) => {
                height < lake.level + 0.2 && rectangles.iter().any(|own| own.contains(point))
            }
            Self::Road(..) | Self::Plot(..) => false,
        }
    }

    /// Whether a point is inside a clearing, or on a plot that is flattened.
    pub fn is_clearing_at(&self, point: DVec2) -> bool {
        matches!(self, Self::Plot(plot, outline) if plot.is_clearing && outline.signed_distance(point) < 0.0)
    }
}
