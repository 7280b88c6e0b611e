//! The ground that shapes lie on.
//!
//! A **site** is a piece of the world: the locations that touch each other without lying in the same place. A shape
//! crosses all the zones of its own site, and leaves every other alone.

use std::sync::{Arc, OnceLock};

use engine_assets::Raster;
use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::paint::Paint;
use engine_level::terrain::{Ground, UnknownGround};
use engine_map::{EditError, ImageRole, ZoneId};
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};

use crate::commands::geometry::around_all;
use crate::commands::rounding::tidy;
use crate::commands::underlay::Underlay;
use crate::commands::zone_grid::ZoneGrid;
use crate::commands::zone_layout::PlacedZone;
use crate::commands::zone_queries::is_modelled;

pub struct Site {
    level: Level,
    pub zones: Vec<SiteZone>,
    pub bounds: Footprint,
    grid: OnceLock<ZoneGrid>,
    /// The first ground that was asked for and could not be read.
    unknown: OnceLock<UnknownGround>,
}

/// A zone whose images are read when they are first needed.
pub struct SiteZone {
    pub placed: PlacedZone,
    ground: OnceLock<Option<Ground>>,
    underlay: OnceLock<Option<Underlay>>,
    paint: OnceLock<Option<Paint<Arc<Raster>>>>,
}

/// A point on the finished ground.
pub struct GroundPoint<'a> {
    pub zone: &'a SiteZone,
    pub ground: &'a Ground,
    /// Counted from the zone's centre, and rounded as it would be written.
    pub pos: DVec3,
}

impl GroundPoint<'_> {
    pub fn in_world(&self) -> DVec3 {
        self.zone.placed.zone.centre() + self.pos
    }
}

/// The sites of a level. Every zone that lies anywhere is in one.
pub fn sites_of(level: &Level) -> Vec<Site> {
    let mut sites: Vec<Site> = Vec::new();
    for location in level.map.locations().all() {
        let zones: Vec<_> =
            level.map.zones()[location.zones()].iter().filter_map(|zone| PlacedZone::likely(level, zone)).collect();
        let bounds = around_all(zones.iter().map(|placed| placed.footprint));
        let joins = |site: &&mut Site| {
            let mut near = site.zones.iter().map(|own| own.placed.footprint).filter(|own| own.overlaps(&bounds));
            site.bounds.grown(1.0).meets(&bounds)
                && !near.any(|own| zones.iter().any(|placed| placed.footprint.overlaps(&own)))
        };
        let unread =
            |placed| SiteZone { placed, ground: OnceLock::new(), underlay: OnceLock::new(), paint: OnceLock::new() };
        if let Some(site) = sites.iter_mut().find(joins) {
            site.bounds = around_all([site.bounds, bounds]);
            site.zones.extend(zones.into_iter().map(unread));
        } else if !zones.is_empty() {
            let zones = zones.into_iter().map(unread).collect();
            sites.push(Site { level: level.clone(), zones, bounds, grid: OnceLock::new(), unknown: OnceLock::new() });
        }
    }
    sites
}

/// Refuses what was worked out with the help of ground that could not be read.
pub fn require_known(sites: &[Site]) -> Result<(), EditError> {
    sites.iter().find_map(|site| site.unknown.get()).map_or(Ok(()), |unknown| Err(unknown.clone().into()))
}

impl Site {
    pub fn has(&self, zone: ZoneId) -> bool {
        self.zones.iter().any(|own| own.placed.zone.id() == zone)
    }

    pub fn zone_at(&self, point: DVec2) -> Option<&SiteZone> {
        let footprints = || self.zones.iter().map(|own| own.placed.footprint).enumerate().collect();
        let index = self.grid.get_or_init(|| ZoneGrid::of(footprints())).under(point).next()?;
        Some(&self.zones[index])
    }

    fn known<T>(&self, read: Result<T, UnknownGround>) -> Option<T> {
        read.map_err(|unknown| self.unknown.get_or_init(|| unknown)).ok()
    }

    pub fn ground<'a>(&self, zone: &'a SiteZone) -> Option<&'a Ground> {
        zone.ground.get_or_init(|| self.known(self.level.known_ground(&zone.placed.zone))).as_ref()
    }

    pub fn paint<'a>(&self, zone: &'a SiteZone) -> Option<&'a Paint<Arc<Raster>>> {
        zone.paint.get_or_init(|| self.known(self.level.known_paint(&zone.placed.zone))).as_ref()
    }

    /// Whether a zone's ground is a model, which shapes cannot change.
    pub fn is_modelled(&self, zone: &SiteZone) -> bool {
        is_modelled(&self.level.map, &zone.placed.zone)
    }

    /// The height in the world of the ground beneath the shapes. It goes on over holes.
    pub fn lifted_height(&self, point: DVec2) -> Option<f64> {
        let zone = self.zone_at(point)?;
        let ground = self.ground(zone)?;
        let centre = zone.placed.zone.centre();
        let Some(image) = &ground.lim_tex else { return Some(centre.y + ground.height(point - centre.xz())?) };
        let read = || self.known(Underlay::of(&self.level, &zone.placed.zone, &ImageRole::Heights, image.size()))?;
        let underlay = zone.underlay.get_or_init(read).as_ref();
        let red = |at: UVec2| f64::from(underlay.map_or(image.get(at), |own| own.lifted_pixel(at, image.get(at)))[0]);

        let last = image.size() - 1;
        let at = ground.place_on_image(point - centre.xz()).clamp(DVec2::ZERO, DVec2::ONE) * last.as_dvec2();
        let cell = at.as_uvec2();
        let share = at.fract();
        let along = |y| {
            let [left, right] = [0, 1].map(|x| red((cell + UVec2::new(x, y)).min(last)));
            left + (right - left) * share.x
        };
        let [near, far] = [0, 1].map(along);
        let [low, high] = ground.height_range;
        Some(centre.y + low + (high - low) * (near + (far - near) * share.y) / f64::from(u16::MAX))
    }

    /// The finished ground at a point. `None` off the site and in a hole.
    pub fn ground_point(&self, point: DVec2) -> Option<GroundPoint<'_>> {
        let zone = self.zone_at(point)?;
        let ground = self.ground(zone)?;
        let at = (point - zone.placed.zone.centre().xz()).map(tidy).clamp(ground.footprint.min, ground.footprint.max);
        Some(GroundPoint { zone, ground, pos: at.extend(tidy(ground.solid_height(at)?)).xzy() })
    }

    /// For a point on an edge, where the zone beyond has cells that are longer than `own_cell`: the two of its pixels that
    /// the point lies between, and how far it is from the first to the second.
    pub fn coarser_pixels(&self, point: DVec2, side: Side, own_cell: DVec2) -> Option<([DVec2; 2], f64)> {
        let beyond = self.zone_at(point + side.outward() * 0.01)?;
        let footprint = beyond.placed.footprint;
        let along = side.along();
        let cell = (footprint.size() / self.ground(beyond)?.cells()?.as_dvec2()).dot(along);
        if cell <= own_cell.dot(along) * 1.001 {
            return None;
        }
        let share = ((point - footprint.min).dot(along) / cell).fract();
        let first = point - along * cell * share;
        Some(([first, first + along * cell], share))
    }
}
