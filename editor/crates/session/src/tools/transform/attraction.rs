//! Has a drag end on a vertex, on a surface, or against another piece.

use editor_edit::commands::support::Bodies;
use editor_edit::commands::{Motion, Survey, tidy};
use engine_assets::LoadMode;
use engine_level::scene::Hit;
use engine_map::prelude::*;
use engine_map::{Object, ObjectId};
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::tools::input::ToolContext;
use crate::tools::snapping::{self, Guide, PieceBox, exact};

/// What is under the pointer, apart from the objects that are being dragged and their copies.
fn hit_beyond(context: &ToolContext<'_>, targets: &[ObjectId], at: DVec2) -> Option<Hit> {
    let map = &context.document.level().map;
    let is_still = |id: ObjectId| {
        let Some(object) = map.object(id) else { return false };
        std::iter::once(object).chain(map.ancestors(&object)).all(|moved| targets.binary_search(&moved.id()).is_err())
    };
    context.document.scene().pick_among(&context.projection.ray(at), context.time, is_still)
}

/// The motion that takes a vertex of the dragged objects to the one nearest the pointer. `targets` are sorted.
pub fn to_vertex(context: &ToolContext<'_>, targets: &[ObjectId], from: DVec3, at: DVec2) -> Option<(Motion, Guide)> {
    let hit = hit_beyond(context, targets, at)?;
    let to = snapping::nearest_vertex(context.document.level(), &hit)?;
    Some((Motion::by(exact(to - from)), Guide { object: hit.object, ..Guide::at(to) }))
}

/// The motion that puts an origin on the surface under the pointer, and one object along its normal if that is asked.
pub fn to_surface(
    context: &ToolContext<'_>,
    targets: &[ObjectId],
    origin: DVec3,
    at: DVec2,
) -> Option<(Motion, Guide)> {
    let level = context.document.level();
    let hit = hit_beyond(context, targets, at)?;
    let by = (hit.point - origin).map(tidy);
    let zone = level.map.zone(hit.zone)?;
    let normal = match hit.object {
        Some(_) => snapping::normal_at(level, &hit, context.projection.camera.eye),
        // Unknown ground has no slope to follow.
        None => Survey::new(level).normal(zone, hit.point - zone.centre()).ok().flatten(),
    };
    let motion = match normal {
        Some(up) if context.options.place_along_slope && targets.len() == 1 => Motion::Seat { by, up },
        Some(_) | None => Motion::by(by),
    };
    Some((motion, Guide { object: hit.object, ..Guide::at(hit.point) }))
}

/// The motion that joins a dragged piece to another, near where `free` would take it.
pub fn to_piece(context: &ToolContext<'_>, object: Object<'_>, free: Motion, is_copy: bool) -> Option<(Motion, Guide)> {
    let level = context.document.level();
    let transform = object.world_transform();
    let by = match free {
        Motion::Slide(by) => by.extend(0.0).xzy(),
        Motion::Move { by, own_axes: false } => by,
        _ => return None,
    };
    let rotation = level.project.rotation_order.rotation(transform.rotate);
    let ahead = rotation * DVec3::Z;
    let yaw = ahead.x.atan2(ahead.z);
    let piece = PieceBox::of(&Bodies::new(level, LoadMode::Background).body(object)?.model, transform.scale)?;
    let counts = |other: &Object<'_>| is_copy || other.id() != object.id();
    let joint = snapping::snap_to_piece(context.document, object.zone(), &piece, transform.pos + by, yaw, counts)?;

    // A drag turns nothing, and a handle moves along its own axes only.
    let to = exact(joint.pos - transform.pos);
    let is_square = (rotation * DVec3::Y).abs_diff_eq(DVec3::Y, 1e-3) && (joint.yaw - yaw).abs() < 1e-3;
    let keeps_to_its_axes =
        matches!(free, Motion::Slide(_)) || (0..3).all(|axis| by[axis] != 0.0 || to[axis].abs() < 1e-3);
    (is_square && keeps_to_its_axes).then_some((Motion::by(to), joint.guide))
}
