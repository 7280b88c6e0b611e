//! The spots that players point at: a marker in the picture, or an arrow at its edge.

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};
use engine_net::{Party, Pointer};
use engine_runtime::Participant;

use super::colours::player_colour;
use crate::caption::tag;
use crate::world_painter::WorldPainter;

/// The room between an arrow and the picture's edges, in points, which its name needs.
const EDGE_MARGIN: Vec2 = vec2(56.0, 72.0);
const RIPPLE_SECONDS: f32 = 1.2;
const OUTLINE: Color32 = Color32::from_black_alpha(170);

pub fn paint(world: &WorldPainter<'_>, party: &Party, participants: &[Participant]) {
    // Locations may overlap, so a spot in another one would be marked at a place that means nothing here.
    let is_elsewhere = |pointer: &Pointer| {
        participants.iter().any(|other| other.id == pointer.player && !other.is_own && !other.is_in_same_world)
    };
    for pointer in party.pointers().filter(|pointer| !is_elsewhere(pointer)) {
        match world.project(pointer.at).filter(|at| world.rect.contains(*at)) {
            Some(at) => paint_marker(world.painter, pointer, at),
            None => paint_arrow(world, pointer),
        }
    }
}

fn paint_marker(painter: &Painter, pointer: &Pointer, at: Pos2) {
    let colour = player_colour(pointer.player);
    let ripple = (pointer.since.elapsed().as_secs_f32() / RIPPLE_SECONDS).fract();
    painter.circle_stroke(at, 6.0 + 22.0 * ripple, Stroke::new(2.5, colour.gamma_multiply(1.0 - ripple)));
    painter.circle(at, 3.5, colour, Stroke::new(1.0, OUTLINE));
    paint_arrowhead(painter, at - vec2(0.0, 8.0), Vec2::DOWN, colour);
    tag(painter, at - vec2(0.0, 30.0), &pointer.name, colour, 1.0);
}

/// Paints an arrow on the side to which the player must turn to see the spot.
fn paint_arrow(world: &WorldPainter<'_>, pointer: &Pointer) {
    let seen = (world.camera.rotation.inverse() * (pointer.at - world.camera.eye)).as_vec3();
    let across = vec2(seen.x, -seen.y);
    let direction = if across.length() > 1e-3 { across.normalized() } else { Vec2::DOWN };
    let half_size = (world.rect.size() / 2.0 - EDGE_MARGIN).max(Vec2::splat(1.0));
    let tip = world.rect.center() + direction * (half_size / direction.abs()).min_elem();
    let colour = player_colour(pointer.player);
    paint_arrowhead(world.painter, tip, direction, colour);
    let beside = if direction.y < -0.5 { 44.0 } else { -22.0 };
    tag(world.painter, tip + vec2(-9.0 * direction.x, beside), &pointer.name, colour, 1.0);
}

fn paint_arrowhead(painter: &Painter, tip: Pos2, direction: Vec2, colour: Color32) {
    let base = tip - direction * 18.0;
    let side = direction.rot90() * 8.0;
    painter.add(Shape::convex_polygon(vec![tip, base - side, base + side], colour, Stroke::new(1.5, OUTLINE)));
}
