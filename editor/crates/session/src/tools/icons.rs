//! The icons that stand for lamps and fixtures in the viewport, since those have nothing else to see or to click.

use engine_base::light::Light;
use engine_level::prelude::*;
use engine_level::scene::Hit;
use engine_map::{ObjectId, ZoneId};
use glam::{DVec2, DVec3};

use super::input::ToolContext;
use super::wireframe;
use crate::document::{Extent, Fixture};

/// How many points from its middle an icon reaches.
pub const RADIUS: f64 = 10.0;
/// How many points from an edge of a volume the pointer still takes it.
const EDGE_RADIUS: f64 = 4.0;
/// Icons that are further away than this, or past the nearest so many, would bury the picture.
const FURTHEST: f64 = 250.0;
const MOST_SHOWN: usize = 200;
/// An icon counts as this much nearer, so that one against a wall or in a lantern is still in front of it.
const HEAD_START: f64 = 0.5;

pub struct Icon {
    /// What a click on it meets.
    pub hit: Hit,
    pub at: DVec2,
    pub subject: Subject,
}

pub enum Subject {
    Lamp(Light),
    Fixture(Fixture),
}

/// How far from the camera icons and arrows are shown. A plan has no near and far.
pub fn range(context: &ToolContext<'_>) -> f64 {
    if context.projection.camera.orthographic.is_some() { f64::INFINITY } else { FURTHEST }
}

/// The icons in the picture, the nearest first, whether or not something stands in front of them.
pub fn in_picture(context: &ToolContext<'_>) -> Vec<Icon> {
    let document = context.document;
    let mut icons = Vec::new();
    let is_selected = |object: Option<ObjectId>| object.is_some_and(|id| document.selection().contains(&id));
    let shows_all_lamps = !context.options.hides_lamp_icons;
    if shows_all_lamps || !document.selection().is_empty() {
        for scene in document.scene().zones() {
            for (lamp, point) in scene.lamps().filter(|(lamp, _)| shows_all_lamps || is_selected(lamp.object)) {
                icons.extend(Icon::at(context, scene.zone.id(), lamp.object, point, || Subject::Lamp(lamp.light)));
            }
        }
    }
    let shows_all_fixtures = !context.options.hides_gameplay_icons;
    if shows_all_fixtures || !document.selection().is_empty() {
        for sheet in document.diagram().near(context.projection.camera.eye, range(context)) {
            for (id, fixture) in sheet.fixtures.iter().filter(|(id, _)| shows_all_fixtures || is_selected(Some(*id))) {
                let point = wireframe::icon_point(document, sheet.zone, fixture);
                icons.extend(Icon::at(context, sheet.zone, Some(*id), point, || Subject::Fixture(fixture.clone())));
            }
        }
    }
    icons.sort_by(|left, right| left.hit.distance.total_cmp(&right.hit.distance));
    icons.truncate(MOST_SHOWN);
    icons
}

impl Icon {
    fn at(
        context: &ToolContext<'_>,
        zone: ZoneId,
        object: Option<ObjectId>,
        point: DVec3,
        subject: impl FnOnce() -> Subject,
    ) -> Option<Self> {
        let projection = &context.projection;
        let at = projection.project(point).filter(|at| projection.contains(*at))?;
        let distance = point.distance(projection.ray(at).origin) - HEAD_START;
        (distance < range(context)).then(|| Self { hit: Hit { zone, object, distance, point }, at, subject: subject() })
    }

    /// Whether it is drawn, which it is unless something hides it. That of a selected object shows through.
    pub fn is_shown(&self, context: &ToolContext<'_>) -> bool {
        let document = context.document;
        self.hit.object.is_some_and(|id| document.selection().contains(&id))
            || document
                .scene()
                .pick(&context.projection.ray(self.at), context.time)
                .is_none_or(|hit| hit.distance > self.hit.distance)
    }

    /// What the pointer meets of its volume's outline. That gives way to any model there, since volumes surround things.
    pub(super) fn edge_at(&self, context: &ToolContext<'_>, at: DVec2) -> Option<Hit> {
        let Subject::Fixture(Fixture { extent: Extent::Volume(volume), .. }) = &self.subject else { return None };
        let projection = &context.projection;
        // An outline that hardly leaves its icon adds nothing to it.
        if volume.bounds().radius() * 50.0 < self.hit.distance {
            return None;
        }
        let lines = wireframe::of_volume(volume);
        let mut nearest = lines.iter().filter_map(|line| projection.nearest_on(line, at));
        let (_, point) = nearest.find(|(distance, _)| *distance <= EDGE_RADIUS)?;
        let ray = projection.ray(at);
        let distance = point.distance(ray.origin) - HEAD_START;
        let map = &context.document.shown().map;
        let is_a_model = |hit: &Hit| hit.object.and_then(|id| map.object(id)).is_some_and(|own| !own.is_terrain());
        let is_hidden = context
            .document
            .scene()
            .pick(&ray, context.time)
            .is_some_and(|hit| hit.distance < distance || is_a_model(&hit));
        (!is_hidden).then_some(Hit { distance, point, ..self.hit })
    }
}
