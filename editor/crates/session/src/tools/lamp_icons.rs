//! The icons that stand for lamps in the viewport, since those have nothing else to see or to click.

use engine_base::light::Light;
use engine_level::scene::Hit;
use glam::DVec2;

use super::input::ToolContext;

/// How many points from its middle an icon reaches.
pub const RADIUS: f64 = 10.0;
/// Icons of lamps that are further away than this, or past the nearest so many, would bury the picture.
const FURTHEST: f64 = 250.0;
const MOST_SHOWN: usize = 200;
/// A lamp counts as this much nearer, so that one against a wall or in a lantern is still in front of it.
const HEAD_START: f64 = 0.5;

pub struct LampIcon {
    /// What a click on it meets.
    pub hit: Hit,
    pub at: DVec2,
    pub light: Light,
}

/// The icons in the picture, the nearest first, whether or not something stands in front of them.
pub fn in_picture(context: &ToolContext<'_>) -> Vec<LampIcon> {
    if context.options.hides_lamp_icons {
        return Vec::new();
    }
    let projection = &context.projection;
    let mut icons = Vec::new();
    for scene in context.document.scene().zones() {
        for (lamp, point) in scene.lamps() {
            let Some(at) = projection.project(point).filter(|at| *at == at.clamp(DVec2::ZERO, projection.size)) else {
                continue;
            };
            let distance = point.distance(projection.ray(at).origin) - HEAD_START;
            if distance < FURTHEST || projection.camera.orthographic.is_some() {
                icons.push(LampIcon {
                    hit: Hit { zone: scene.zone.id(), object: lamp.object, distance, point },
                    at,
                    light: lamp.light,
                });
            }
        }
    }
    icons.sort_by(|left, right| left.hit.distance.total_cmp(&right.hit.distance));
    icons.truncate(MOST_SHOWN);
    icons
}

impl LampIcon {
    /// Whether it is drawn, which it is unless something hides it. That of a selected lamp shows through.
    pub fn is_shown(&self, context: &ToolContext<'_>) -> bool {
        let document = context.document;
        self.hit.object.is_some_and(|id| document.selection().contains(&id))
            || document
                .scene()
                .pick(&context.projection.ray(self.at), context.time)
                .is_none_or(|hit| hit.distance > self.hit.distance)
    }
}
