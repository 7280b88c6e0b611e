//! Paints what fixtures have besides an icon: the edges of volumes, the ways of routes, and where a marker faces.

use editor_session::document::{Extent, Fixture};
use editor_session::tools::{GroundLine, ToolContext, ToolOutput, icons, wireframe};
use eframe::egui::{Align2, Color32, Rect, Stroke, vec2};
use engine_level::prelude::*;
use engine_map::{ObjectId, Uid, ZoneId};
use glam::DVec3;

use crate::features::wiring::Symbol;
use crate::overlay_painter::OverlayPainter;
use crate::theme;

/// Past the nearest so many, a fixture has only its icon.
const MOST_SHOWN: usize = 60;
/// A fixture that is so many times its size away has only its icon, too.
const FADED_AT: f64 = 50.0;
const FACING_LENGTH: f64 = 1.2;

pub fn paint(overlay: &OverlayPainter, tool: &ToolOutput, context: &ToolContext<'_>, taken: &mut Vec<Rect>) {
    if let Some(fixture) = &tool.ghost_fixture {
        paint_extent(overlay, context, None, fixture, Stroke::new(1.5, Color32::WHITE));
    }
    let document = context.document;
    if context.options.hides_gameplay_icons && document.selection().is_empty() {
        return;
    }
    let camera = &context.projection.camera;
    let middle = context.projection.ray(context.projection.size / 2.0).origin;
    let diagram = document.diagram();
    let mut near = Vec::new();
    for sheet in diagram.near(camera.eye, icons::range(context)) {
        for (id, fixture) in sheet.fixtures.iter().filter(|(id, fixture)| is_wanted(context, tool, *id, fixture)) {
            let bounds = fixture.bounds();
            let distance = if document.selection().contains(id) { 0.0 } else { bounds.centre().distance(middle) };
            if camera.orthographic.is_some() || distance < bounds.radius() * FADED_AT {
                near.push((distance, sheet.zone, *id, fixture));
            }
        }
    }
    if near.len() > MOST_SHOWN {
        near.select_nth_unstable_by(MOST_SHOWN, |left, right| left.0.total_cmp(&right.0));
        near.truncate(MOST_SHOWN);
    }
    for (_, zone, id, fixture) in near {
        let is_selected = document.selection().contains(&id);
        let stroke = if is_selected {
            Stroke::new(1.8, theme::ACCENT)
        } else if tool.hovered.contains(&id) {
            Stroke::new(1.5, Color32::WHITE)
        } else if is_behind_ground(context, fixture) {
            continue;
        } else {
            Stroke::new(1.2, Symbol::of(&fixture.type_name).colour)
        };
        paint_extent(overlay, context, Some(zone), fixture, stroke);
        if is_selected && let Extent::Route(route) = &fixture.extent {
            for stop in route.stops.iter().filter(|stop| stop.wait > 0.0) {
                if let Some(at) = overlay.project(GroundLine::draped(document, zone, [stop.at]).points[0]) {
                    overlay.label(at - vec2(0.0, 14.0), Align2::CENTER_BOTTOM, format!("Waits {} s", stop.wait), taken);
                }
            }
        }
    }
}

/// Whether a fixture has an extent that is switched on, or that concerns the selection.
fn is_wanted(context: &ToolContext<'_>, tool: &ToolOutput, id: ObjectId, fixture: &Fixture) -> bool {
    let selection = context.document.selection();
    let is_picked_out = || selection.contains(&id) || tool.hovered.contains(&id);
    match fixture.extent {
        Extent::None | Extent::Text(_) => false,
        Extent::Facing(_) | Extent::Volume(_) => !context.options.hides_gameplay_icons || is_picked_out(),
        Extent::Route(_) => {
            let map = &context.document.shown().map;
            let is_walked = |uid: &Uid| map.relations().referrers.get(uid).any(|walker| selection.contains(&walker));
            !context.options.hides_wires
                || is_picked_out()
                || map.object(id).is_some_and(|route| route.uid().is_some_and(is_walked))
        }
    }
}

/// Whether a fixture is beyond a hill or in a cave. A route goes too far for one point to tell.
fn is_behind_ground(context: &ToolContext<'_>, fixture: &Fixture) -> bool {
    let top = fixture.position.with_y(fixture.bounds().max.y);
    !matches!(fixture.extent, Extent::Route(_)) && context.is_behind_ground(top)
}

fn paint_extent(
    overlay: &OverlayPainter,
    context: &ToolContext<'_>,
    zone: Option<ZoneId>,
    fixture: &Fixture,
    stroke: Stroke,
) {
    match &fixture.extent {
        Extent::Volume(volume) => wireframe::of_volume(volume).iter().for_each(|line| overlay.line(line, stroke)),
        Extent::Route(route) => {
            let line = zone.map(|zone| wireframe::of_route(context.document, zone, route)).unwrap_or_default();
            overlay.line(&line, Stroke { width: stroke.width.max(1.5), ..stroke });
        }
        Extent::Facing(forwards) => {
            let tip = fixture.position + *forwards * FACING_LENGTH;
            let [left, right] = [1.0, -1.0].map(|side| tip + (forwards.cross(DVec3::Y) * side - *forwards) * 0.25);
            overlay.line(&[fixture.position, tip], stroke);
            overlay.line(&[left, tip, right], stroke);
        }
        Extent::None | Extent::Text(_) => {}
    }
}
