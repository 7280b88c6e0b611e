//! Presses a shape into the ground: a heightmap, or a copy of other ground with its paint.

use std::sync::Arc;

use engine_assets::Raster;
use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_level::terrain::noise::smoothstep;
use engine_level::terrain::paint::{self, Paint};
use engine_map::{EditError, ImageRole, ZoneId};
use glam::{DVec2, DVec3, Vec3Swizzles, Vec4};

use super::canvas::Layer;
use super::canvas_set::{CanvasSet, fade_towards};
use super::field::Field;
use crate::commands::edit::Planner;
use crate::commands::geometry::around;
use crate::commands::refusal::{FARTHEST, check_heights, check_points, require};
use crate::commands::zone_layout::ZoneLayout;

/// The most zones that one copy can take ground from.
const MOST_ZONES_COPIED: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    /// The zone that decides the location, where several lie in the same place.
    pub zone: ZoneId,
    /// X and Z of its middle.
    pub at: DVec2,
    /// Half its width. It is a square.
    pub radius: f64,
    /// Clockwise from above, in degrees.
    pub turn: f64,
    /// The share of the radius over which it fades out.
    pub falloff: f64,
    pub shape: StampShape,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StampShape {
    /// Adds an image to the ground: nothing where it is darkest, and `height` where it is lightest.
    Heightmap { image: Field, height: f64 },
    /// Replaces the ground, at the height of what is around it.
    Copy(GroundCopy),
}

/// A square of ground as it was when it was copied.
#[derive(Clone)]
pub struct GroundCopy {
    pub centre: DVec2,
    pub radius: f64,
    zones: Arc<[CopiedZone]>,
    /// The names of the project's textures then, which the paint's indices stand for.
    texture_names: Vec<String>,
}

struct CopiedZone {
    centre: DVec3,
    footprint: Footprint,
    ground: Ground,
    paint: Paint<Arc<Raster>>,
}

impl GroundCopy {
    pub fn take(level: &Level, zone: ZoneId, centre: DVec2, radius: f64) -> Result<Self, EditError> {
        check_points(&[centre])?;
        require((0.01..=FARTHEST).contains(&radius), "the radius must be 0.01 or more")?;
        let layout = ZoneLayout::around(level, zone);
        let under: Vec<_> = layout.under(around([centre], radius)).collect();
        require(!under.is_empty(), "there is no ground there to copy")?;
        require(under.len() <= MOST_ZONES_COPIED, "a copy can cover 100 zones at most")?;
        let mut zones = Vec::new();
        for placed in under {
            let ground = level.known_ground(&placed.zone)?;
            let paint = level.known_paint(&placed.zone)?;
            zones.push(CopiedZone { centre: placed.zone.centre(), footprint: placed.footprint, ground, paint });
        }
        let texture_names = level.project.ground.textures.iter().map(|texture| texture.name.clone()).collect();
        Ok(Self { centre, radius, zones: zones.into(), texture_names })
    }

    /// The zone nearest to an offset from the middle, which is from -1 to 1, and the point on that zone.
    fn find(&self, offset: DVec2) -> Option<(&CopiedZone, DVec2)> {
        let point = self.centre + offset * self.radius;
        let distance = |zone: &CopiedZone| zone.footprint.distance_to(point);
        let zone = self.zones.iter().min_by(|left, right| distance(left).total_cmp(&distance(right)))?;
        Some((zone, point.clamp(zone.footprint.min, zone.footprint.max) - zone.centre.xz()))
    }

    fn height(&self, offset: DVec2) -> Option<f64> {
        let (zone, at) = self.find(offset)?;
        Some(zone.ground.height(at.clamp(zone.ground.footprint.min, zone.ground.footprint.max))? + zone.centre.y)
    }

    /// The channels of one of its images other than paint.
    fn channels(&self, role: &ImageRole, offset: DVec2) -> Vec4 {
        let sample = || {
            let (zone, at) = self.find(offset)?;
            let own = zone.paint.images.iter().find(|own| own.role == *role)?;
            Some(paint::shares_at(&own.image, zone.ground.place_on_image(at)))
        };
        sample().unwrap_or_else(|| paint::shares(paint::blank(role)))
    }
}

impl Stamp {
    pub const USUAL_FALLOFF: f64 = 0.3;

    pub(super) fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        check_points(&[self.at])?;
        require((0.01..=FARTHEST).contains(&self.radius), "the radius must be 0.01 or more")?;
        require((0.0..=1.0).contains(&self.falloff), "the falloff must be from 0 to 1")?;
        require(self.turn.is_finite(), "the turn must be a number")?;
        let layout = ZoneLayout::around(planner.level, self.zone);
        let mut set = self.open(planner.level, &layout, Layer::Heights)?;
        require(!set.canvases.is_empty() || !set.skipped.is_empty(), "the stamp touches no zone")?;
        set.precision = planner.precision;
        match &self.shape {
            StampShape::Heightmap { image, height } => {
                check_heights([*height])?;
                let [low, high] = image.extremes().map(f64::from);
                let scale = height / (high - low).max(1e-9);
                self.shape(&mut set, |offset, now| now + (image.sample(offset / 2.0 + 0.5) - low) * scale);
                set.plan(planner)?;
                Ok("Stamp the ground".to_owned())
            }
            StampShape::Copy(copy) => {
                let scale = self.radius / copy.radius;
                let old_base = mean_on_rim(|offset| copy.height(offset));
                let new_base = mean_on_rim(|offset| set.wanted_height(self.point(offset)));
                self.shape(&mut set, |offset, now| {
                    copy.height(offset).map_or(now, |own| new_base + (own - old_base) * scale)
                });
                set.plan(planner)?;
                self.paste_paint(planner, &layout, copy)?;
                self.paste_tint_and_cover(planner, &layout, copy)?;
                Ok("Paste ground".to_owned())
            }
        }
    }

    /// The corners in the world of a stamp's square.
    pub fn corners(at: DVec2, radius: f64, turn: f64) -> [DVec2; 4] {
        let turn = DVec2::from_angle(-turn.to_radians());
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner| at + turn.rotate(corner.into()) * radius)
    }

    fn area(&self) -> Footprint {
        around(Self::corners(self.at, self.radius, self.turn), 0.0)
    }

    fn point(&self, offset: DVec2) -> DVec2 {
        self.at + DVec2::from_angle(-self.turn.to_radians()).rotate(offset) * self.radius
    }

    /// Where a point of the world is on it, from -1 to 1, and how much it acts there. `None` if not at all.
    fn offset_and_weight(&self, point: DVec2) -> Option<(DVec2, f64)> {
        let offset = DVec2::from_angle(self.turn.to_radians()).rotate(point - self.at) / self.radius;
        let along = |own: f64| smoothstep(own.abs(), 1.0 + 1e-9, 1.0 - self.falloff);
        let weight = along(offset.x) * along(offset.y);
        (weight > 0.0).then_some((offset, weight))
    }

    fn open(&self, level: &Level, layout: &ZoneLayout, layer: Layer) -> Result<CanvasSet, EditError> {
        let mut set = CanvasSet::new(level, layer);
        set.open_under(layout, self.area());
        set.require_known_ground()?;
        Ok(set)
    }

    /// `height` is given an offset and the height there, and gives the height at full weight.
    fn shape(&self, set: &mut CanvasSet, height: impl Fn(DVec2, f64) -> f64) {
        for canvas in &mut set.canvases {
            let cell = canvas.lattice.cell().max_element();
            canvas.shape(self.area(), |point, now, _| {
                let Some((offset, weight)) = self.offset_and_weight(point) else { return now };
                now + (height(offset, now) - now) * weight * fade_towards(&set.skipped, point, cell, self.radius)
            });
        }
        set.weld(&|_, _, _| false);
    }

    fn paste_paint(&self, planner: &mut Planner<'_>, layout: &ZoneLayout, copy: &GroundCopy) -> Result<(), EditError> {
        let settings = &planner.level.project.ground;
        let present: Vec<_> = copy.texture_names.iter().map(|name| settings.find_texture(name)).collect();
        let copied =
            copy.zones.iter().flat_map(|zone| zone.paint.layers()).filter_map(|(texture, ..)| present[texture]);
        let mut set = self.open(planner.level, layout, Layer::Paint(copied.collect()))?;
        for canvas in &mut set.canvases {
            let textures = canvas.textures;
            canvas.change_shares(self.area(), |point, shares| {
                let (offset, weight) = self.offset_and_weight(point)?;
                let (zone, at) = copy.find(offset)?;
                let mut theirs = Vec4::ZERO;
                for (texture, share) in zone.paint.textures_at(zone.ground.place_on_image(at)) {
                    if let Some(channel) = textures.iter().position(|own| own.is_some() && *own == present[texture]) {
                        theirs[channel] = share;
                    }
                }
                Some(shares.lerp(theirs, weight as f32))
            });
        }
        plan_quietly(set, planner)
    }

    fn paste_tint_and_cover(
        &self,
        planner: &mut Planner<'_>,
        layout: &ZoneLayout,
        copy: &GroundCopy,
    ) -> Result<(), EditError> {
        let level = planner.level;
        let area = self.area();
        let theirs = copy.zones.iter().flat_map(|zone| &zone.paint.images).map(|own| own.role.clone());
        let own = layout.under(area).flat_map(|placed| level.paint_source(&placed.zone).images).map(|own| own.role);
        let roles: std::collections::BTreeSet<_> = theirs.chain(own).filter(|role| !role.is_paint()).collect();
        for role in roles {
            let mut set = self.open(level, layout, Layer::Image(role.clone()))?;
            for canvas in &mut set.canvases {
                canvas.change_shares(area, |point, own| {
                    let (offset, weight) = self.offset_and_weight(point)?;
                    Some(own.lerp(copy.channels(&role, offset), weight as f32))
                });
            }
            plan_quietly(set, planner)?;
        }
        Ok(())
    }
}

/// Plans a further layer, without saying again which zones are models.
fn plan_quietly(mut set: CanvasSet, planner: &mut Planner<'_>) -> Result<(), EditError> {
    set.skipped.retain(|(_, reason)| reason.is_unknown());
    set.plan(planner)
}

fn mean_on_rim(height: impl Fn(DVec2) -> Option<f64>) -> f64 {
    let around = (0..32).map(|step| DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 32.0));
    let heights: Vec<_> = around.filter_map(|way| height(way / way.abs().max_element())).collect();
    heights.iter().sum::<f64>() / heights.len().max(1) as f64
}

impl PartialEq for GroundCopy {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.zones, &other.zones)
    }
}

impl std::fmt::Debug for GroundCopy {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "the ground within {} of {}", self.radius, self.centre)
    }
}
