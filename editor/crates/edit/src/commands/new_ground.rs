//! The ground of a new zone, which meets every edge that it touches.

use std::path::Path;

use engine_assets::{LoadMode, Raster};
use engine_base::path_spelling::same_path;
use engine_base::real_path::RealPath;
use engine_base::space::{Footprint, Side, Transform};
use engine_level::prelude::*;
use engine_level::terrain::{Ground, UnknownGround};
use engine_level::{Level, store};
use engine_map::syntax::number;
use engine_map::syntax::properties::{HEIGHT_RANGE, LIM_TEX, NEIGHBORS, SIZE};
use engine_map::{Change, Map, Zone};
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};

use super::Survey;

pub const USUAL_FOLDER: &str = "Terrain";
const FEWEST_CELLS: u32 = 64;
const MOST_CELLS: u32 = 1024;
/// Room to sculpt in, below and above the ground that a new zone starts with.
pub const HEADROOM: [f64; 2] = [16.0, 48.0];

/// The heights along one side, with their first and second integrals up to each, for taking a smooth mean.
struct Edge {
    side: Side,
    heights: Vec<f64>,
    integrals: Vec<[f64; 2]>,
}

/// About one a unit.
pub fn usual_cells(footprint: &Footprint) -> UVec2 {
    footprint.size().round().as_uvec2().clamp(UVec2::splat(FEWEST_CELLS), UVec2::splat(256))
}

/// The values of a property.
pub fn numbers(map: &Map, numbers: [f64; 2]) -> Option<Vec<String>> {
    Some(numbers.map(|it| number::write(it, map.decimal_mark())).into())
}

/// A sculptable terrain with no links, on a footprint and at a height.
pub fn terrain(map: &Map, (footprint, height): (Footprint, f64), lim_tex: &str, range: [f64; 2]) -> Change {
    let properties = [
        (NEIGHBORS, Some(vec!["-1".to_owned(); 4])),
        (LIM_TEX, Some(vec![lim_tex.to_owned()])),
        (SIZE, numbers(map, footprint.size().into())),
        (HEIGHT_RANGE, numbers(map, range)),
    ];
    Change {
        properties: properties.map(|(name, values)| (name.to_owned(), values)).into(),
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
    let like = beside.and_then(|zone| survey.level.ground(zone, LoadMode::Wait));
    // A multiple of the neighbour's cells can follow its edge exactly.
    let cells = like
        .as_ref()
        .and_then(Ground::cells)
        .map_or(usual_cells(&footprint), |cells| cells.map(|it| (it * FEWEST_CELLS.div_ceil(it)).min(MOST_CELLS)));
    let mut edges = Vec::new();
    for (beside, side) in beside.into_iter().flat_map(|zone| Side::ALL.map(|side| (zone, side))) {
        let grounds = grounds_along(survey, beside, &footprint, side)?;
        edges.extend(Edge::measure(&grounds, beside, &footprint, side, cells));
    }
    let heights = || edges.iter().flat_map(|edge| edge.heights.iter().copied());
    let (low, high) = (heights().reduce(f64::min).unwrap_or(0.0), heights().reduce(f64::max).unwrap_or(0.0));
    let shared = beside.and_then(|zone| zone.terrain()?.height_range).filter(|range| range[0] < low && high < range[1]);
    let range = shared.unwrap_or([low.floor() - HEADROOM[0], high.ceil() + HEADROOM[1]]);
    let pixel = |at: UVec2| {
        let weighed = edges
            .iter()
            .map(|edge| edge.reach(at, cells))
            .fold((0.0, 0.0), |sum, (height, weight)| (sum.0 + height * weight, sum.1 + weight));
        let height = if edges.is_empty() { 0.0 } else { weighed.0 / weighed.1 };
        [((height - range[0]) / (range[1] - range[0]) * f64::from(u16::MAX)).round() as u16, 0, 0, u16::MAX]
    };
    Ok((Raster::from_fn(cells + 1, image::ColorType::Rgb16, pixel), range))
}

/// The grounds that touch one side of a footprint, each with its zone's centre.
fn grounds_along(
    survey: &Survey<'_>,
    beside: &Zone,
    footprint: &Footprint,
    side: Side,
) -> Result<Vec<(DVec3, Ground)>, UnknownGround> {
    let is_beside = survey.footprint(beside).is_some_and(|it| footprint.touches(&it, side));
    let zones = is_beside.then_some(beside).into_iter().chain(survey.touching(beside, footprint, side));
    let grounds = zones.filter_map(|zone| Some((zone.centre(), survey.level.ground(zone, LoadMode::Wait)?)));
    grounds.map(|(centre, ground)| ground.require_known().map(|()| (centre, ground))).collect()
}

impl Edge {
    /// `None` where nothing touches that side. Where only a part is touched, the nearest height goes on.
    fn measure(
        grounds: &[(DVec3, Ground)],
        beside: &Zone,
        footprint: &Footprint,
        side: Side,
        cells: UVec2,
    ) -> Option<Self> {
        let count = cells.as_dvec2().dot(side.along()) as u32;
        let height = |step: u32| {
            let at = footprint.middle_of(side)
                + side.along() * footprint.size() * (f64::from(step) / f64::from(count) - 0.5);
            let nearest = grounds.iter().map(|(centre, ground)| {
                let local = (at - centre.xz()).clamp(ground.footprint.min, ground.footprint.max);
                (local.distance(at - centre.xz()), centre.y - beside.centre().y + ground.height(local).unwrap_or(0.0))
            });
            nearest.min_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, height)| height)
        };
        let heights: Vec<f64> = (0..=count).map(height).collect::<Option<_>>()?;
        let next = |[once, twice]: &mut [f64; 2], ends: &[f64]| {
            (*once, *twice) = (*once + (ends[0] + ends[1]) / 2.0, *twice + *once + ends[0] / 3.0 + ends[1] / 6.0);
            Some([*once, *twice])
        };
        let integrals = std::iter::once([0.0; 2]).chain(heights.windows(2).scan([0.0; 2], next)).collect();
        Some(Self { side, heights, integrals })
    }

    /// At any place along it. Past its ends, the last height goes on.
    fn second_integral(&self, along: f64) -> f64 {
        let step = (along.max(0.0) as usize).min(self.heights.len() - 1);
        let (past, height, [once, twice]) = (along - step as f64, self.heights[step], self.integrals[step]);
        let rise = self.heights.get(step + 1).filter(|_| along > 0.0).map_or(0.0, |next| next - height);
        twice + past * (once + past * (height / 2.0 + past * rise / 6.0))
    }

    /// Its height as felt at a pixel, blurred the more the farther that is, and how much that counts. The blur is a
    /// tent of any width, since a box of whole pixels leaves ridges.
    fn reach(&self, at: UVec2, cells: UVec2) -> (f64, f64) {
        let (at, cells, outward) = (at.as_dvec2(), cells.as_dvec2(), self.side.outward());
        let (distance, middle) = ((cells * outward.max(DVec2::ZERO) - at).dot(outward), at.dot(self.side.along()));
        let [before, here, after] = [-distance, 0.0, distance].map(|offset| self.second_integral(middle + offset));
        let height = match distance > 0.0 {
            true => (before - 2.0 * here + after) / distance.powi(2),
            false => self.heights[middle as usize],
        };
        (height, (distance + 1e-4).powi(-2))
    }
}

/// A path that nothing has, in the folder of the images that the map has already.
pub fn free_image_path(level: &Level, stem: &str, extension: &str) -> String {
    let root = level.assets.root();
    let folder_of = |written: &str| {
        let file = store::place_for(root, written).ok()?;
        let parts =
            file.parent()?.strip_prefix(root.real_path().ok()?).ok()?.iter().map(|part| Path::new(part).to_str());
        Some(parts.collect::<Option<Vec<_>>>()?.iter().flat_map(|part| [part, "\\"]).collect::<String>())
    };
    let known =
        level.map.terrain_images().find(|path| level.images.get(path).is_some() || level.assets.locate(path).is_ok());
    let folder = known.and_then(folder_of).unwrap_or(format!("{USUAL_FOLDER}\\"));
    let is_free = |path: &String| {
        let is_on_disk = store::place_for(root, path).is_ok_and(|file| file.exists());
        !is_on_disk && level.images.get(path).is_none() && !level.map.terrain_images().any(|it| same_path(it, path))
    };
    let name = |number: u32| {
        format!("{folder}{stem}{}.{extension}", if number == 1 { String::new() } else { format!("-{number}") })
    };
    (1..).map(name).find(is_free).unwrap_or_default()
}
