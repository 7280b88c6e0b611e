//! Marks the pixels that an edit has changed beneath the shapes.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_assets::Raster;
use engine_assets::raster::Pixel;
use engine_assets::raster::grid;
use engine_base::path_spelling::folded_path;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::ImageRole;
use engine_map::Zone;
use glam::UVec2;

use super::{Dirty, NEAR};
use crate::commands::geometry::around;
use crate::commands::land::Lattice;
use crate::commands::shapes::region::blocks_of;
use crate::commands::shapes::stack::Stack;
use crate::commands::underlay::Underlay;
use crate::commands::zone_layout::PlacedZone;
use crate::shape::Kind;

/// One image of a zone in one state of the level.
#[derive(PartialEq)]
struct Image {
    finished: Arc<Raster>,
    underlay: Option<Underlay>,
}

impl Image {
    /// `None` if the zone lacks it or it cannot be read. Laying the shapes then says why.
    fn read(level: &Level, zone: &Zone, role: &ImageRole) -> Option<Self> {
        let finished = level.known_image(zone, role).ok()??;
        Some(Self { underlay: Underlay::of(level, zone, role, finished.size()).ok()?, finished })
    }

    fn lifted_pixel(&self, at: UVec2) -> Pixel {
        let pixel = self.finished.get(at);
        self.underlay.as_ref().map_or(pixel, |underlay| underlay.lifted_pixel(at, pixel))
    }

    /// Whether it differs from another of its size beneath the shapes, from a first pixel to a last.
    fn differs_in(&self, other: &Self, [first, last]: [UVec2; 2]) -> bool {
        let has_no_underlay = self.underlay.is_none() && other.underlay.is_none();
        if has_no_underlay && self.finished.matches_in(&other.finished, [first, last]) {
            return false;
        }
        grid(last - first + 1).any(|at| self.lifted_pixel(first + at) != other.lifted_pixel(first + at))
    }
}

impl Dirty {
    pub(super) fn add_images(&mut self, old: &Stack, new: &Stack) {
        let edited = old.level.images.differing_paths(&new.level.images);
        for (site, (old_site, new_site)) in old.sites.iter().zip(&new.sites).enumerate() {
            for (before, after) in old_site.zones.iter().zip(&new_site.zones) {
                let before = &before.placed.zone;
                let after = &after.placed;
                if Arc::ptr_eq(before, &after.zone) && edited.is_empty() {
                    continue;
                }
                let (Some(was), Some(terrain)) = (before.terrain(), after.zone.terrain()) else { continue };
                let near = after.footprint.grown(NEAR);
                let is_under = |index: usize| {
                    let entry = &new.entries[index];
                    entry.site == site
                        && !entry.is_sea()
                        && (entry.shape.kind == Kind::Lake || new.may_reach(index, near))
                };
                let bears_shapes = terrain.has_underlay() || was.has_underlay() || (0..new.entries.len()).any(is_under);
                let is_edited = |path: &str| edited.contains(&folded_path(path));
                if bears_shapes && (was != terrain || terrain.images().any(is_edited)) {
                    self.add_images_of_zone([&old.level, &new.level], before, after);
                }
            }
        }
    }

    fn add_images_of_zone(&mut self, [old_level, new_level]: [&Level; 2], before: &Zone, after: &PlacedZone) {
        let terrains = [before.terrain(), after.zone.terrain()];
        let roles: BTreeSet<_> =
            terrains.iter().flatten().flat_map(|own| own.images_by_role()).map(|(role, _)| role).collect();
        let [old_range, new_range] = terrains.map(|terrain| terrain.map(|own| own.height_range));
        for role in roles.iter().filter(|role| role.underlay().is_some() || **role == ImageRole::Holes) {
            let old = Image::read(old_level, before, role);
            let new = Image::read(new_level, &after.zone, role);
            if old == new && old_range == new_range {
                continue;
            }
            self.zones.insert(after.zone.id());
            let region = if *role == ImageRole::Heights { &mut self.ground } else { &mut self.objects };
            match old.zip(new) {
                Some((old, new)) if old.finished.size() == new.finished.size() && old_range == new_range => {
                    let lattice =
                        Lattice { footprint: after.footprint, cells: new.finished.cells(), range: [0.0, 1.0] };
                    for block in blocks_of(new.finished.size()).filter(|block| old.differs_in(&new, *block)) {
                        region.add(around(block.map(|at| lattice.point(at)), lattice.cell().max_element() + NEAR));
                    }
                }
                Some(_) | None => region.add(after.footprint.grown(NEAR)),
            }
        }
    }
}
