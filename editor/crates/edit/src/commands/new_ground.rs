//! The ground of a new zone, which meets every edge that it touches.

use engine_assets::{LoadMode, Raster};
use engine_base::space::{Footprint, Side, Transform};
use engine_level::prelude::*;
use engine_level::terrain::{Ground, UnknownGround};
use engine_map::syntax::number;
use engine_map::syntax::properties::{HEIGHT_RANGE, LIM_TEX, NEIGHBORS, SIZE};
use engine_map::{Change, Map, Zone};
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};

use super::survey::Survey;
use super::underlay::lifted_ground;

const FEWEST_CELLS: u32 = 64;
const MOST_CELLS: u32 = 1024;
/// Room to sculpt in, below and above the ground that a new zone starts with.
pub const HEADROOM: [f64; 2] = [16.0, 48.0];

/// The heights along one side, with their first and second integrals up to each, for taking a smooth mean.
struct EdgeProfile {
    side: Side,
    heights: Vec<f64>,
    integrals: Vec<[f64; 2]>,
}

/// The cells of a new LimTex: about one for each unit of length.
pub fn usual_cells(footprint: &Footprint) -> UVec2 {
    footprint.size().round().as_uvec2().clamp(UVec2::splat(FEWEST_CELLS), UVec2::splat(256))
}

/// Writes two numbers as the values of a property, with the map's decimal mark.
pub fn numbers(map: &Map, numbers: [f64; 2]) -> Vec<String> {
    numbers.map(|value| number::write(value, map.decimal_mark())).into()
}

/// The values of a sculptable terrain with no links, on a footprint and at a height.
pub fn terrain(map: &Map, footprint: Footprint, height: f64, lim_tex: &str, range: [f64; 2]) -> Change {
    let properties = [
        (NEIGHBORS, vec!["-1".to_owned(); 4]),
        (LIM_TEX, vec![lim_tex.to_owned()]),
        (SIZE, numbers(map, footprint.size().into())),
        (HEIGHT_RANGE, numbers(map, range)),
    ];
    Change {
        properties: properties.map(|(name, values)| (name.to_owned(), Some(values))).into(),
        ..Change::to(Transform::at(footprint.centre().extend(height).xzy()))
    }
}

/// The LimTex and the height range for a zone beside another, with this footprint and at the same height.
/// It is refused if an edge that it must meet is unknown.
pub fn meeting_edges(
    survey: &Survey<'_>,
    beside: Option<&Zone>,
    footprint: Footprint,
) -> Result<(Raster, [f64; 2]), UnknownGround> {
    let cells = match beside.and_then(|zone| survey.level.ground(zone, LoadMode::Wait)?.cells()) {
        // A multiple of the neighbour's cells can follow its edge exactly.
        Some(theirs) => theirs.map(|count| (count * FEWEST_CELLS.div_ceil(count)).min(MOST_CELLS)),
        None => usual_cells(&footprint),
    };
    let mut edges = Vec::new();
    if let Some(beside) = beside {
        for side in Side::ALL {
            let grounds = grounds_along(survey, beside, &footprint, side)?;
            edges.extend(EdgeProfile::measure(&grounds, beside, &footprint, side, cells));
        }
    }
    let heights = || edges.iter().flat_map(|edge| edge.heights.iter().copied());
    let low = heights().reduce(f64::min).unwrap_or(0.0);
    let high = heights().reduce(f64::max).unwrap_or(0.0);
    let range = match beside.and_then(|zone| zone.terrain()?.height_range) {
        Some(theirs) if theirs[0] < low && high < theirs[1] => theirs,
        _ => [low.floor() - HEADROOM[0], high.ceil() + HEADROOM[1]],
    };
    let pixel = |at: UVec2| {
        let share = (blended_height(&edges, at, cells) - range[0]) / (range[1] - range[0]);
        [(share * f64::from(u16::MAX)).round() as u16, 0, 0, u16::MAX]
    };
    Ok((Raster::from_fn(cells + 1, image::ColorType::Rgb16, pixel), range))
}

/// The mean of the edges' heights at a pixel, each weighted by how near it is.
fn blended_height(edges: &[EdgeProfile], at: UVec2, cells: UVec2) -> f64 {
    if edges.is_empty() {
        return 0.0;
    }
    let mut sum = 0.0;
    let mut total_weight = 0.0;
    for edge in edges {
        let (height, weight) = edge.height_and_weight(at, cells);
        sum += height * weight;
        total_weight += weight;
    }
    sum / total_weight
}

/// The grounds that touch one side of a footprint, each with its zone's centre.
fn grounds_along(
    survey: &Survey<'_>,
    beside: &Zone,
    footprint: &Footprint,
    side: Side,
) -> Result<Vec<(DVec3, Ground)>, UnknownGround> {
    let mut zones = survey.touching(beside, footprint, side);
    if survey.footprint(beside).is_some_and(|theirs| footprint.touches(&theirs, side)) {
        zones.insert(0, beside);
    }
    let mut grounds = Vec::new();
    for zone in zones {
        if let Some(ground) = survey.level.ground(zone, LoadMode::Wait) {
            ground.require_known()?;
            grounds.push((zone.centre(), lifted_ground(survey.level, zone, ground)?));
        }
    }
    Ok(grounds)
}

impl EdgeProfile {
    /// Samples the grounds along one side. Where only a part is touched, the nearest height goes on, and with no
    /// grounds there is no profile.
    fn measure(
        grounds: &[(DVec3, Ground)],
        beside: &Zone,
        footprint: &Footprint,
        side: Side,
        cells: UVec2,
    ) -> Option<Self> {
        let count = cells.as_dvec2().dot(side.along()) as u32;
        let mut heights = Vec::new();
        for step in 0..=count {
            let at = footprint.middle_of(side)
                + side.along() * footprint.size() * (f64::from(step) / f64::from(count) - 0.5);
            let samples = grounds.iter().map(|(centre, ground)| {
                let local = (at - centre.xz()).clamp(ground.footprint.min, ground.footprint.max);
                let height = centre.y - beside.centre().y + ground.height(local).unwrap_or(0.0);
                (local.distance(at - centre.xz()), height)
            });
            let (_, nearest) = samples.min_by(|(left, _), (right, _)| left.total_cmp(right))?;
            heights.push(nearest);
        }
        let mut once = 0.0;
        let mut twice = 0.0;
        let mut integrals = vec![[once, twice]];
        for ends in heights.windows(2) {
            twice = twice + once + ends[0] / 3.0 + ends[1] / 6.0;
            once += (ends[0] + ends[1]) / 2.0;
            integrals.push([once, twice]);
        }
        Some(Self { side, heights, integrals })
    }

    /// The second integral at any place along the edge. Past its ends, the last height goes on.
    fn second_integral(&self, along: f64) -> f64 {
        let step = (along.max(0.0) as usize).min(self.heights.len() - 1);
        let past = along - step as f64;
        let height = self.heights[step];
        let [once, twice] = self.integrals[step];
        let rise = match self.heights.get(step + 1) {
            Some(next) if along > 0.0 => next - height,
            _ => 0.0,
        };
        twice + past * (once + past * (height / 2.0 + past * rise / 6.0))
    }

    /// The edge's height as felt at a pixel, blurred the more the farther that is, and how much it counts there. The
    /// blur is a tent of any width, since a box of whole pixels leaves ridges.
    fn height_and_weight(&self, at: UVec2, cells: UVec2) -> (f64, f64) {
        let at = at.as_dvec2();
        let outward = self.side.outward();
        let distance = (cells.as_dvec2() * outward.max(DVec2::ZERO) - at).dot(outward);
        let middle = at.dot(self.side.along());
        let height = if distance > 0.0 {
            let [before, here, after] = [-distance, 0.0, distance].map(|offset| self.second_integral(middle + offset));
            (before - 2.0 * here + after) / distance.powi(2)
        } else {
            self.heights[middle as usize]
        };
        (height, (distance + 1e-4).powi(-2))
    }
}
