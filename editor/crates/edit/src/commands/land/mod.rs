//! Edits to the ground: its heights, its limits and what is painted on it.

mod grid;
pub mod heightmap;
mod lattice;
mod modelled;
mod patchwork;
mod riders;
mod sheet;
mod stitch;
mod stroke;
mod weld;

use std::sync::Arc;

use engine_assets::Raster;
use engine_assets::lim_tex::with_limit;
use engine_base::path_spelling::same_path;
use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::properties::{GROUND_TEX, LIM_TEX};
use engine_map::{Change, Draft, EditError, ZoneId};
use glam::DVec2;

use super::Outcome;
use super::plots::around;
use super::refusal::require;
use patchwork::Patchwork;
use sheet::{Layer, Sheet};

pub use grid::Grid;
pub use riders::{ALIGNED, NOTICEABLE, may_float};
pub use stroke::{Effect, Progress, Stroke};
pub use weld::SEAM;

#[derive(Clone, Debug, PartialEq)]
pub enum LandEdit {
    Stroke(Stroke),
    /// Blocks all ground that is steeper than this. With `frees_the_rest`, nothing else stays blocked.
    BlockSlopes {
        zones: Vec<ZoneId>,
        degrees: f64,
        frees_the_rest: bool,
    },
    /// Gives zones another `HeightRange`, and keeps their ground as it is.
    HeightRange(Vec<(ZoneId, [f64; 2])>),
    /// Bends the ground of `zone` until one side meets `to`.
    Stitch {
        zone: ZoneId,
        side: Side,
        to: ZoneId,
    },
    /// Takes the heights of a zone's LimTex from its model.
    Bake(ZoneId),
    /// Makes a zone with a terrain model sculptable.
    Convert(ZoneId),
    /// `range` is the heights in the world of black and of white.
    Import {
        zones: Vec<ZoneId>,
        image: Arc<Raster>,
        range: [f64; 2],
    },
    AddGrid(Grid),
    /// Has every terrain that uses an image at the first path use a copy of it at the second.
    CopyImages(Vec<(String, String)>),
}

/// How much of a stroke's effects a plan works out again.
#[derive(Clone, Copy, PartialEq)]
pub enum Care {
    /// Only those near its newest points, which will do for showing it.
    Sketch,
    Exact,
}

impl LandEdit {
    pub(super) fn plan(
        &self,
        draft: &mut Draft<'_>,
        level: &Level,
        progress: (&mut Option<Progress>, Care),
    ) -> Result<Outcome, EditError> {
        let (mut patchwork, label) = match self {
            Self::Stroke(stroke) => return stroke.plan(draft, level, progress),
            Self::Bake(zone) => return modelled::bake(draft, level, *zone),
            Self::Convert(zone) => return modelled::convert(draft, level, *zone),
            Self::CopyImages(copies) => return copy_images(draft, level, copies),
            Self::AddGrid(grid) => return grid.plan(draft, level),
            Self::BlockSlopes { zones, degrees, frees_the_rest } => {
                require((0.0..=90.0).contains(degrees), "a slope is from 0 to 90 degrees")?;
                let mut patchwork = Patchwork::of(level, Layer::Limits, zones)?;
                patchwork.sheets.iter_mut().for_each(|sheet| block_slopes(sheet, *degrees, *frees_the_rest));
                let mut outcome = patchwork.plan(draft, "Block steep slopes".to_owned())?;
                let in_vain = format!("nothing changed: no free ground there is steeper than {degrees} degrees");
                outcome.warnings.extend(outcome.images.is_empty().then_some(in_vain));
                return Ok(outcome);
            }
            Self::HeightRange(ranges) => {
                let mut patchwork =
                    Patchwork::of(level, Layer::Heights, &ranges.iter().map(|(zone, _)| *zone).collect::<Vec<_>>())?;
                for sheet in &mut patchwork.sheets {
                    ranges
                        .iter()
                        .find(|(zone, _)| *zone == sheet.zone.id())
                        .map_or(Ok(()), |(_, range)| set_range(sheet, *range))?;
                }
                (patchwork, "Change HeightRange")
            }
            Self::Stitch { zone, side, to } => (stitch::stitch(level, *zone, *side, *to)?, "Close a seam"),
            Self::Import { zones, image, range } => {
                (heightmap::import(level, zones, image, *range)?, "Import a heightmap")
            }
        };
        let mut outcome = patchwork.plan(draft, label.to_owned())?;
        patchwork.tell_of_fixed(&mut outcome);
        if matches!(self, Self::Import { .. }) {
            outcome.offers.extend(heightmap::offer_to_stitch(&patchwork));
        }
        Ok(outcome)
    }
}

fn copy_images(draft: &mut Draft<'_>, level: &Level, copies: &[(String, String)]) -> Result<Outcome, EditError> {
    let copy_of =
        |path: &Option<String>| copies.iter().find(|(old, _)| path.as_ref().is_some_and(|path| same_path(path, old)));
    for terrain in level.map.zones().iter().filter_map(|zone| zone.terrain()) {
        let renamed = [(LIM_TEX, &terrain.lim_tex), (GROUND_TEX, &terrain.ground_tex)].into_iter();
        let properties =
            renamed.filter_map(|(name, path)| Some((name.to_owned(), Some(vec![copy_of(path)?.1.clone()])))).collect();
        draft.change([(terrain.id, Change { properties, ..Change::default() })])?;
    }
    let pixels = |path: &str| level.images.get(path).cloned().or_else(|| level.assets.lim_tex(path).ok());
    let images = copies.iter().filter_map(|(old, new)| Some((new.clone(), pixels(old)?))).collect();
    Ok(Outcome { label: "Give the map its own ground".to_owned(), images, ..Outcome::default() })
}

fn block_slopes(sheet: &mut Sheet, degrees: f64, frees_the_rest: bool) {
    let (lattice, base, steepest) = (sheet.lattice, sheet.base.clone(), degrees.to_radians().tan());
    sheet.update(around([lattice.footprint.min, lattice.footprint.max], 1.0), |at, _, pixel| {
        let slope = |way: DVec2| {
            let [from, to] = [at.saturating_sub(way.as_uvec2()), (at + way.as_uvec2()).min(lattice.cells)];
            (lattice.height(base.get(to)[0]) - lattice.height(base.get(from)[0]))
                / lattice.point(from).distance(lattice.point(to))
        };
        let is_steep = slope(DVec2::X).hypot(slope(DVec2::Y)) > steepest;
        if is_steep || frees_the_rest { with_limit(pixel, is_steep) } else { pixel }
    });
}

fn set_range(sheet: &mut Sheet, range: [f64; 2]) -> Result<(), EditError> {
    heightmap::check_range(range)?;
    let (bounds, slack) = (sheet.ground.bounds, sheet.step());
    let rule = format!(
        "the ground of {} goes from {:.2} to {:.2}, which that range cannot hold",
        sheet.zone.title(),
        bounds.min.y,
        bounds.max.y
    );
    require(range[0] <= bounds.min.y + slack && bounds.max.y - slack <= range[1], &rule)?;
    if range != sheet.ground.height_range {
        sheet.remake(sheet.lattice.cells, range.map(|it| it + sheet.zone.centre().y));
    }
    Ok(())
}
