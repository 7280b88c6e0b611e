//! What a tool is given in each frame.

use engine_base::space::Ray;
use engine_level::scene::{Camera, Hit};
use glam::{DQuat, DVec2, DVec3};

use super::options::ToolOptions;
use crate::document::Document;

/// A press that moves further than this many points is not a click.
pub(super) const CLICK_SLOP: f64 = 5.0;

/// All that a tool looks at, besides the pointer.
#[derive(Clone, Copy)]
pub struct ToolContext<'a> {
    pub document: &'a Document,
    pub projection: Projection,
    /// How long animations have played.
    pub time: f64,
    pub options: &'a ToolOptions,
}

impl ToolContext<'_> {
    /// The ground under a point of the viewport.
    pub fn ground_at(&self, point: DVec2) -> Option<Hit> {
        self.document.scene().pick_ground(&self.projection.ray(point))
    }

    /// Whether the ground hides a point. One that is barely sunk into it still shows.
    pub fn is_behind_ground(&self, point: DVec3) -> bool {
        const DEPTH: f64 = 1.0;
        let Some(ray) = self.projection.project(point).map(|at| self.projection.ray(at)) else { return false };
        self.document.scene().pick_ground(&ray).is_some_and(|hit| hit.distance < point.distance(ray.origin) - DEPTH)
    }

    /// The ground under a point as if it had no holes, which is where a brush works.
    pub fn surface_at(&self, point: DVec2) -> Option<Hit> {
        self.document.scene().pick_surface(&self.projection.ray(point))
    }
}

/// The viewport's camera and size, which turn points of it into rays and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub camera: Camera,
    pub size: DVec2,
}

impl Projection {
    pub fn aspect(&self) -> f64 {
        self.size.x.max(1.0) / self.size.y.max(1.0)
    }

    /// Points count from the viewport's top left.
    pub fn ray(&self, point: DVec2) -> Ray {
        self.camera.ray((point / self.size - 0.5) * DVec2::new(2.0, -2.0), self.aspect())
    }

    pub fn project(&self, in_world: DVec3) -> Option<DVec2> {
        self.camera.project(in_world, self.aspect()).map(|point| (point * DVec2::new(0.5, -0.5) + 0.5) * self.size)
    }

    /// Whether a point of the viewport is within the picture.
    pub fn contains(&self, at: DVec2) -> bool {
        at == at.clamp(DVec2::ZERO, self.size)
    }

    /// How far from a point of the viewport a line shows, and the place on the line that shows nearest to it.
    pub fn nearest_on(&self, line: &[DVec3], at: DVec2) -> Option<(f64, DVec3)> {
        let on_segment = |ends: &[DVec3]| {
            let [from, to] = [self.project(ends[0])?, self.project(ends[1])?];
            let share = ((at - from).dot(to - from) / from.distance_squared(to).max(1e-9)).clamp(0.0, 1.0);
            Some((from.lerp(to, share).distance(at), ends[0].lerp(ends[1], share)))
        };
        line.windows(2).filter_map(on_segment).min_by(|left, right| left.0.total_cmp(&right.0))
    }

    /// Of three axes, the one nearest to a direction of the picture, given as right and up. Seen at a slant,
    /// up is along the ground.
    pub fn nearest_axis(&self, direction: DVec2, axes: DQuat) -> DVec3 {
        let nearest = |way: DVec3| {
            let own = axes.inverse() * way;
            axes * (DVec3::AXES[own.abs().max_position()] * own).normalize_or_zero()
        };
        let right = nearest((self.camera.rotation * DVec3::X).with_y(0.0));
        let is_side_view = self.camera.orthographic.is_some() && self.camera.forward().y.abs() < 0.5;
        right * direction.x + nearest(if is_side_view { DVec3::Y } else { right.cross(DVec3::Y) }) * direction.y
    }
}
