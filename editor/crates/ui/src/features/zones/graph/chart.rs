//! Between the world's X and Z and the zone graph's panel.

use std::sync::Arc;

use eframe::egui::{self, Pos2, Rect};
use engine_base::space::{Footprint, Side};
use engine_level::prelude::*;
use engine_level::scene::ZoneScene;
use engine_level::terrain::DEFAULT_SIZE;
use glam::{DVec2, Vec3Swizzles};

/// Zones are drawn this much smaller than they are, to leave room for the links between them.
const SHRINK: f32 = 0.82;
/// In points. A smaller zone is drawn this large, with no number or links.
pub const SMALLEST: f32 = 4.0;
/// Up to this many zones, each is drawn large enough to show its number, however far out the view is.
const FEW_ZONES: usize = 32;
const SMALLEST_OF_FEW: f32 = 18.0;

pub struct Chart {
    pub rect: Rect,
    centre: DVec2,
    pub points_per_unit: f64,
    smallest_tile: f32,
}

impl Chart {
    pub fn fitting(area: Footprint, rect: Rect, zones: usize) -> Self {
        let room = DVec2::new(rect.width().into(), rect.height().into()).max(DVec2::ONE);
        Self {
            rect,
            smallest_tile: if zones <= FEW_ZONES { SMALLEST_OF_FEW } else { SMALLEST },
            centre: area.centre(),
            points_per_unit: (room / area.size().max(DVec2::splat(1e-3))).min_element(),
        }
    }

    pub fn to_panel(&self, at: DVec2) -> Pos2 {
        let offset = ((at - self.centre) * self.points_per_unit).as_vec2();
        self.rect.center() + egui::vec2(offset.x, -offset.y)
    }

    pub fn to_world(&self, at: Pos2) -> DVec2 {
        let offset = at - self.rect.center();
        self.centre + DVec2::new(offset.x.into(), (-offset.y).into()) / self.points_per_unit
    }

    pub fn tile(&self, footprint: Footprint) -> Rect {
        let whole = Rect::from_two_pos(self.to_panel(footprint.min), self.to_panel(footprint.max));
        Rect::from_center_size(whole.center(), (whole.size() * SHRINK).max(egui::Vec2::splat(self.smallest_tile)))
    }

    /// Zooms about a point, which then moves by `drag`. Gives the part of the world now in view.
    pub fn steer(&mut self, fixed: Pos2, drag: egui::Vec2, zoom: f32) -> Footprint {
        let held = self.to_world(fixed - drag);
        self.points_per_unit = (self.points_per_unit * f64::from(zoom)).clamp(1e-5, 1e3);
        self.centre += held - self.to_world(fixed);
        Footprint { min: self.to_world(self.rect.left_bottom()), max: self.to_world(self.rect.right_top()) }
    }
}

pub fn footprint_of(zone: &ZoneScene) -> Footprint {
    // With no terrain it has no size, and must not hide the zones that do.
    if zone.zone.terrain().is_none() {
        return Footprint::centred(DEFAULT_SIZE / 8.0);
    }
    zone.ground
        .as_ref()
        .map_or(Footprint::centred(DEFAULT_SIZE), |ground| ground.footprint)
        .moved(zone.zone.centre().xz())
}

/// With a margin.
pub fn around(zones: &[Arc<ZoneScene>]) -> Footprint {
    let all = zones
        .iter()
        .map(|zone| footprint_of(zone))
        .reduce(|all, it| Footprint { min: all.min.min(it.min), max: all.max.max(it.max) });
    all.map_or(Footprint::centred(DEFAULT_SIZE), |all| Footprint::centred(all.size() * 1.1).moved(all.centre()))
}

pub fn port(tile: Rect, side: Side) -> Pos2 {
    [tile.left_center(), tile.center_top(), tile.right_center(), tile.center_bottom()][side as usize]
}

/// The way out over a side, in the panel.
pub fn outward(side: Side) -> egui::Vec2 {
    let way = side.outward().as_vec2();
    egui::vec2(way.x, -way.y)
}
