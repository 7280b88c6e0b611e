//! Lays the shapes on the images of one zone, pixel by pixel.

use engine_assets::lim_tex;
use engine_assets::raster::Pixel;
use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::noise::smoothstep;
use engine_level::terrain::paint;
use engine_map::{ImageRole, Uid, ZoneId};
use glam::{DVec2, UVec2, Vec4};

use super::dirty::Dirty;
use super::git_files::{Files, fit_to_files};
use super::region::blocks_of;
use super::site::{Site, SiteZone};
use super::stack::{LocalShapes, Stack};
use crate::commands::geometry::around;
use crate::commands::land::grey;
use crate::commands::land::{Canvas, Layer, UnderShapes, Uneditable, with_red};
use crate::commands::underlay::Underlay;

/// Over what distance a shape fades out towards ground that is a model, and cannot follow it.
const FADING: f64 = 6.0;

/// A zone whose finished ground has changed, with a shape that lies there.
pub type ChangedGround = (ZoneId, Option<Uid>);

/// How the shapes are laid.
#[derive(Clone, Copy)]
pub struct Laying<'a> {
    pub stack: &'a Stack,
    pub dirty: &'a Dirty,
    /// Whether the shape at an index of the stack takes part.
    pub counts: &'a (dyn Fn(usize) -> bool + Sync),
    /// The level before the edit, on whose ground the objects of a lifted zone still stand.
    pub before: Option<&'a Level>,
    pub files: Option<Files<'a>>,
    /// Whether the shapes are only being taken off, to be laid again.
    pub is_lifting: bool,
}

impl<'a> Laying<'a> {
    /// What the shapes that take part do in an area of a site.
    pub fn local(&self, site: usize, area: Footprint) -> LocalShapes<'a> {
        let mut local = self.stack.local(site, self.stack.entries.len(), area, 2.0);
        local.patches.retain(|(index, _)| (self.counts)(*index));
        local
    }
}

/// One zone that is being laid.
pub struct ZoneLaying<'a> {
    laying: Laying<'a>,
    site_index: usize,
    site: &'a Site,
    zone: &'a SiteZone,
    /// The zones nearby whose ground is a model.
    modelled: Vec<Footprint>,
}

impl<'a> ZoneLaying<'a> {
    pub fn new(laying: Laying<'a>, site_index: usize, zone: &'a SiteZone) -> Self {
        let site = &laying.stack.sites[site_index];
        let around = zone.placed.footprint.grown(FADING);
        let near = site.zones.iter().filter(|other| other.placed.footprint.meets(&around));
        let modelled = near.filter(|other| site.is_modelled(other)).map(|other| other.placed.footprint).collect();
        Self { laying, site_index, site, zone, modelled }
    }

    /// The zone's canvases with the shapes laid on them, and what that has changed.
    pub fn lay(&self) -> Result<(Vec<Canvas>, Vec<ChangedGround>), Uneditable> {
        let Laying { stack, dirty, .. } = self.laying;
        let placed = &self.zone.placed;
        let near = self.laying.local(self.site_index, placed.footprint);
        let mut textures: Vec<_> = near.patches.iter().filter_map(|(index, _)| stack.entries[*index].texture).collect();
        textures.sort_unstable();
        textures.dedup();
        let mut canvases = Canvas::open_finished(&stack.level, placed, &Layer::Heights)?;
        canvases.extend(Canvas::open_finished(&stack.level, placed, &Layer::Paint(textures))?);

        let is_all_due = dirty.zones.contains(&placed.zone.id());
        let mut changed = Vec::new();
        for canvas in &mut canvases {
            let old = canvas.read_underlay(&stack.level)?;
            let mut underlay = old.clone().unwrap_or_else(|| Underlay::blank(canvas.image.size(), &canvas.role));
            for pixels in blocks_of(canvas.image.size()) {
                let area = around(pixels.map(|at| canvas.lattice.point(at)), 0.0);
                if !is_all_due && !dirty.ground.touches(area) {
                    continue;
                }
                let local = self.laying.local(self.site_index, area);
                let last_shape = local.patches.iter().map(|(index, _)| &stack.entries[*index].shape.uid).next_back();
                if local.patches.is_empty() && old.is_none() {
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

    fn lay_block(&self, canvas: &mut Canvas, underlay: &mut Underlay, pixels: [UVec2; 2], mut local: LocalShapes<'_>) {
        let lattice = canvas.lattice;
        let is_heights = canvas.role == ImageRole::Heights;
        if !is_heights {
            let area = around(pixels.map(|at| lattice.point(at)), 0.0);
            local.patches.retain_mut(|(index, patch)| {
                self.laying.stack.entries[*index].texture.is_some() && patch.narrow_to_paint(area)
            });
        }
        let is_grey = canvas.image.is_grey();
        let [lowest, highest] = lattice.limits();
        let textures = canvas.textures;
        let has_one_value = canvas.role != ImageRole::Paint;
        let overflow = &mut canvas.overflow;
        let mut lifted_pixels = Vec::with_capacity((pixels[1] - pixels[0] + 1).element_product() as usize);
        canvas.image.update(pixels, |at, finished| {
            let lifted = underlay.lifted_pixel(at, finished);
            lifted_pixels.push((at, lifted));
            let point = lattice.point(at);
            if local.patches.is_empty() {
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
        self.modelled.iter().map(|footprint| smoothstep(footprint.distance_to(point), 0.0, FADING)).product()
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
        local: &LocalShapes<'_>,
    ) -> Pixel {
        let old = paint::shares(pixel);
        let mut shares = old;
        for (index, patch) in &local.patches {
            let amount = patch.paint(point, || self.site.lifted_height(point).unwrap_or(f64::INFINITY)) as f32;
            let own = self.laying.stack.entries[*index].texture;
            shares = shares.lerp(Vec4::from(textures.map(|texture| f32::from(texture == own))), amount);
        }
        let is_unchanged = if has_one_value { shares.x == old.x } else { shares == old };
        if is_unchanged {
            pixel
        } else if has_one_value {
            grey(shares.x)
        } else {
            paint::pixel(shares)
        }
    }
}
