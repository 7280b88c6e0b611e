//! Lays the shapes on the heights and the paint of a region, and records in the underlays what they have done.

use std::sync::Arc;

use engine_assets::raster::{Pixel, grid};
use engine_assets::{Raster, lim_tex};
use engine_base::progress::Stage;
use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::noise::smoothstep;
use engine_level::terrain::paint;
use engine_map::{EditError, ImageRole, Uid, ZoneId};
use glam::{DVec2, UVec2, Vec4};
use rayon::prelude::*;

use super::dirt::Dirt;
use super::site::{Site, SiteZone};
use super::stack::{Local, Stack};
use crate::commands::edit::{Planner, Precision};
use crate::commands::geometry::{around, distance_to, with_margin};
use crate::commands::land::{Canvas, CanvasSet, Layer, UnderShapes, Uneditable, with_red};
use crate::commands::underlay::{Underlay, underlay_path};

/// How many pixels each way are worked out from one look at the stack.
const BLOCK: u32 = 16;
/// Over what distance a shape fades out towards ground that is a model, and cannot follow it.
const FADING: f64 = 6.0;

/// What becomes of an image's file in a merge by Git, which asks us only about the files that both sides changed.
pub enum FileFate {
    Written,
    /// It is one side's, or there is none.
    Fixed(Option<Arc<Raster>>),
}

pub type Files<'a> = &'a (dyn Fn(&str) -> FileFate + Sync);

/// How the shapes are laid.
#[derive(Clone, Copy)]
pub struct Laying<'a> {
    pub stack: &'a Stack,
    pub dirt: &'a Dirt,
    /// Whether the shape at an index of the stack takes part.
    pub counts: &'a (dyn Fn(usize) -> bool + Sync),
    /// The level before the edit, on whose ground the objects of a lifted zone still stand.
    pub before: Option<&'a Level>,
    pub files: Option<Files<'a>>,
    /// Whether the shapes are only being taken off, to be laid again.
    pub is_lifting: bool,
}

/// A zone whose finished ground has changed, with a shape that lies there.
pub type ChangedGround = (ZoneId, Option<Uid>);

/// One zone that is being laid.
struct Bed<'a> {
    laying: Laying<'a>,
    site_index: usize,
    site: &'a Site,
    zone: &'a SiteZone,
    /// The zones nearby whose ground is a model.
    modelled: Vec<Footprint>,
}

impl<'a> Laying<'a> {
    pub fn plan(self, planner: &mut Planner<'_>) -> Result<Vec<ChangedGround>, EditError> {
        let (mut set, changed) = self.canvases()?;
        set.precision = planner.precision;
        for canvas in &set.canvases {
            if planner.precision == Precision::Preview {
                canvas.keep_path();
            }
        }
        set.plan(planner)?;
        Ok(changed)
    }

    /// The canvases of the zones that are due, each with the shapes laid on it.
    pub fn canvases(self) -> Result<(CanvasSet, Vec<ChangedGround>), EditError> {
        let mut set = CanvasSet::new(&self.stack.level, Layer::Heights);
        let mut beds = Vec::new();
        for (site_index, site) in self.stack.sites.iter().enumerate() {
            for zone in site.zones.iter().filter(|zone| self.is_due(site_index, zone)) {
                if site.is_modelled(zone) {
                    let is_changed =
                        |(index, _): &(usize, _)| self.dirt.shapes.contains(&self.stack.entries[*index].shape.uid);
                    if self.local(site_index, zone.placed.footprint).0.iter().any(is_changed) {
                        set.skipped
                            .push((zone.placed.clone(), Uneditable::Modelled { zone: zone.placed.zone.title() }));
                    }
                    continue;
                }
                let near = site
                    .zones
                    .iter()
                    .filter(|other| other.placed.footprint.meets(&with_margin(zone.placed.footprint, FADING)));
                let modelled =
                    near.filter(|other| site.is_modelled(other)).map(|other| other.placed.footprint).collect();
                beds.push(Bed { laying: self, site_index, site, zone, modelled });
            }
        }
        let stage = Stage::begin("Laying the shapes", beds.len());
        let lay = |bed: &Bed<'_>| {
            stage.advance(1)?;
            bed.lay().map_err(EditError::new)
        };
        let mut changed = Vec::new();
        for laid in beds.par_iter().map(lay).collect::<Vec<_>>() {
            let (canvases, changes) = laid?;
            let bears_shapes = |canvas: &Canvas| matches!(&canvas.under_shapes, UnderShapes::Laid { underlay, .. } if !underlay.is_blank());
            set.canvases.extend(canvases.into_iter().filter(|canvas| canvas.has_changed() || bears_shapes(canvas)));
            changed.extend(changes);
        }
        Ok((set, changed))
    }

    fn is_due(&self, site: usize, zone: &SiteZone) -> bool {
        let footprint = zone.placed.footprint;
        let Some(terrain) = zone.placed.zone.terrain() else { return false };
        let is_under = |index: usize| {
            let entry = &self.stack.entries[index];
            entry.site == site
                && entry.shape.changes_ground()
                && !entry.is_sea()
                && self.stack.may_reach(index, footprint)
        };
        let has_fixed_underlay = |files: Files<'_>| {
            terrain.images().any(|path| !matches!(files(&underlay_path(path)), FileFate::Fixed(None)))
        };
        (self.dirt.zones.contains(&zone.placed.zone.id()) || self.dirt.ground.touches(footprint))
            && (terrain.has_underlay()
                || (0..self.stack.entries.len()).filter(|index| (self.counts)(*index)).any(is_under)
                || self.files.is_some_and(has_fixed_underlay))
    }

    fn local(&self, site: usize, area: Footprint) -> Local<'a> {
        let mut local = self.stack.local(site, self.stack.entries.len(), area, 2.0);
        local.0.retain(|(index, _)| (self.counts)(*index));
        local
    }
}

impl Bed<'_> {
    fn lay(&self) -> Result<(Vec<Canvas>, Vec<ChangedGround>), Uneditable> {
        let Laying { stack, dirt, .. } = self.laying;
        let placed = &self.zone.placed;
        let near = self.laying.local(self.site_index, placed.footprint);
        let mut textures: Vec<_> = near.0.iter().filter_map(|(index, _)| stack.entries[*index].texture).collect();
        textures.sort_unstable();
        textures.dedup();
        let mut canvases = Canvas::open_finished(&stack.level, placed, &Layer::Heights)?;
        canvases.extend(Canvas::open_finished(&stack.level, placed, &Layer::Paint(textures))?);

        let is_all_due = dirt.zones.contains(&placed.zone.id());
        let mut changed = Vec::new();
        for canvas in &mut canvases {
            let old = canvas.read_underlay(&stack.level)?;
            let mut underlay = old.clone().unwrap_or_else(|| Underlay::blank(canvas.image.size(), &canvas.role));
            let size = canvas.image.size();
            for first in grid(size.map(|side| side.div_ceil(BLOCK))).map(|block| block * BLOCK) {
                let pixels = [first, (first + BLOCK - 1).min(size - 1)];
                let area = around(pixels.map(|at| canvas.lattice.point(at)), 0.0);
                if !is_all_due && !dirt.ground.touches(area) {
                    continue;
                }
                let local = self.laying.local(self.site_index, area);
                let last_shape = local.0.iter().map(|(index, _)| &stack.entries[*index].shape.uid).next_back();
                if local.0.is_empty() && old.is_none() {
                    continue;
                }
                self.lay_block(canvas, &mut underlay, pixels, local);
                if !canvas.image.matches_in(&canvas.base, pixels) {
                    changed.push((placed.zone.id(), last_shape.cloned()));
                }
            }
            if let Some(files) = self.laying.files {
                fit_to_files(canvas, &mut underlay, &stack.level, files);
            }
            let was_lifted = old.as_ref().is_some_and(Underlay::is_blank);
            let is_needed = self.laying.is_lifting && old.is_some();
            let has_changed = was_lifted || old.map_or(!underlay.is_blank(), |old| old != underlay);
            let before_lifting = if was_lifted { self.stand_on_former_ground(canvas) } else { None };
            canvas.under_shapes = UnderShapes::Laid { underlay, has_changed, is_needed, before_lifting };
        }
        changed.dedup();
        Ok((canvases, changed))
    }

    /// Has a canvas take the ground from before the edit as the one that objects stand on.
    fn stand_on_former_ground(&self, canvas: &mut Canvas) -> Option<Box<Level>> {
        let before = self.laying.before.filter(|_| canvas.role == ImageRole::Heights)?;
        let zone = before.map.zone(canvas.zone.id()).filter(|zone| zone.centre() == canvas.zone.centre())?;
        canvas.former_ground = Some(before.known_ground(zone).ok()?);
        Some(Box::new(before.clone()))
    }

    fn lay_block(&self, canvas: &mut Canvas, underlay: &mut Underlay, pixels: [UVec2; 2], mut local: Local<'_>) {
        let lattice = canvas.lattice;
        let is_heights = canvas.role == ImageRole::Heights;
        if !is_heights {
            let area = around(pixels.map(|at| lattice.point(at)), 0.0);
            local.0.retain_mut(|(index, patch)| {
                self.laying.stack.entries[*index].texture.is_some() && patch.narrow_to_paint(area)
            });
        }
        let is_grey = canvas.image.is_grey();
        let [lowest, highest] = lattice.limits();
        let (textures, has_one_value) = (canvas.textures, canvas.role != ImageRole::Paint);
        let overflow = &mut canvas.overflow;
        let mut lifted_pixels = Vec::with_capacity((BLOCK * BLOCK) as usize);
        canvas.image.update(pixels, |at, finished| {
            let lifted = underlay.lifted_pixel(at, finished);
            lifted_pixels.push((at, lifted));
            let point = lattice.point(at);
            if local.0.is_empty() {
                return lifted;
            }
            if !is_heights {
                return self.painted(lifted, point, textures, has_one_value, &local);
            }
            let old = lattice.height(lifted[0]);
            let spot = local.spot(point, old);
            let change = self.change_on_edge(at, lattice.cells, point, lattice.cell()).unwrap_or(spot.height - old);
            let height = old + change * self.fading(point);
            overflow.below |= height < lowest - 1e-3;
            overflow.above |= height > highest + 1e-3;
            let pixel = if height == old { lifted } else { with_red(lifted, lattice.red(height), is_grey) };
            let is_paved = spot.is_on_road() || (spot.is_bare && !lim_tex::blocks(pixel));
            if is_paved { lim_tex::paved(pixel) } else { pixel }
        });
        for (at, lifted) in lifted_pixels {
            underlay.record(at, lifted, canvas.image.get(at));
        }
    }

    fn fading(&self, point: DVec2) -> f64 {
        self.modelled.iter().map(|footprint| smoothstep(distance_to(footprint, point), 0.0, FADING)).product()
    }

    /// How far the shapes move a pixel on an edge where the zone beyond is coarser, which it must follow to leave no seam.
    fn change_on_edge(&self, at: UVec2, cells: UVec2, point: DVec2, cell: DVec2) -> Option<f64> {
        if at.min_element() > 0 && at.cmplt(cells).all() {
            return None;
        }
        let is_on = |side: &Side| {
            (at.as_dvec2() - cells.as_dvec2() * side.outward().max(DVec2::ZERO)).dot(side.outward()) == 0.0
        };
        let (pixels, share) =
            Side::ALL.into_iter().filter(is_on).find_map(|side| self.site.coarser_pixels(point, side, cell))?;
        let local = self.laying.local(self.site_index, around(pixels, 0.0));
        let [from, to] = pixels.map(|point| {
            let old = self.site.lifted_height(point)?;
            Some(local.spot(point, old).height - old)
        });
        Some(from? + (to? - from?) * share)
    }

    /// A pixel of paint with the shapes' textures over it. Each channel fades as any texture is painted, and grows as its
    /// own is, so no image needs to know of the others.
    fn painted(
        &self,
        pixel: Pixel,
        point: DVec2,
        textures: [Option<usize>; 4],
        has_one_value: bool,
        local: &Local<'_>,
    ) -> Pixel {
        let old = paint::shares(pixel);
        let mut shares = old;
        for (index, patch) in &local.0 {
            let amount = patch.paint(point, || self.site.lifted_height(point).unwrap_or(f64::INFINITY)) as f32;
            let own = self.laying.stack.entries[*index].texture;
            shares = shares.lerp(Vec4::from(textures.map(|texture| f32::from(texture == own))), amount);
        }
        match has_one_value {
            true if shares.x == old.x => pixel,
            true => paint::pixel(Vec4::splat(shares.x).with_w(0.0)),
            false if shares == old => pixel,
            false => paint::pixel(shares),
        }
    }
}

/// Changes an image or its underlay, where Git will leave the other as one side has it, so that the two still give the
/// merged ground beneath the shapes. The finished ground is then out of date, and `check` says so.
fn fit_to_files(canvas: &mut Canvas, underlay: &mut Underlay, level: &Level, files: Files<'_>) {
    let (path, _) = canvas.destination(level);
    let lifted = underlay.lifted(&canvas.image);
    let size = lifted.size();
    let fixed_underlay = |image: Option<Arc<Raster>>| match image {
        Some(image) => Underlay::fitted(&image, &canvas.role, size),
        None => Underlay::blank(size, &canvas.role),
    };
    let (image, fitted) = match [files(&path), files(&underlay_path(&path))] {
        [FileFate::Written, FileFate::Written] => return,
        [FileFate::Fixed(None), _] => (lifted.clone(), fixed_underlay(None)),
        [FileFate::Fixed(Some(image)), _] if image.size() != size => return,
        [FileFate::Fixed(Some(image)), FileFate::Written] => {
            (Raster::clone(&image), Underlay::between(&lifted, &image, &canvas.role))
        }
        [FileFate::Fixed(Some(image)), FileFate::Fixed(own)] => (Raster::clone(&image), fixed_underlay(own)),
        [FileFate::Written, FileFate::Fixed(own)] => {
            let fitted = fixed_underlay(own);
            (fitted.laid_on(&lifted), fitted)
        }
    };
    // Paint that is just what a shape left there cannot be told from it. Anything else that is lost stops the merge.
    if canvas.role != ImageRole::Heights || fitted.lifted(&image) == lifted {
        canvas.image = image;
        *underlay = fitted;
    }
}
