//! Laying out many pieces with one drag: a run of walls, the four walls of a room, or a rectangle of floor.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use editor_edit::commands::Landing;
use editor_edit::wording::counted;
use engine_base::space::Bounds;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::input::ToolContext;
use super::output::ToolOutput;
use super::placeable::Placeable;
use super::placement::Placement;
use super::pointer::Pointer;
use super::snapping::{self, Form};

/// A drag lays no more pieces than this along a side.
const MOST_IN_A_ROW: f64 = 40.0;

/// The pieces of a run from the first to the pointer, without those that are there already.
pub fn tiles(
    context: &ToolContext<'_>,
    item: &Placeable,
    first: Placement,
    pointer: &Pointer,
    output: &mut ToolOutput,
) -> Vec<Placement> {
    let level = context.document.level();
    let Landing { pos, yaw, scale, .. } = first.landing;
    let unturned = Placement {
        landing: Landing { pos: DVec3::ZERO, follows_ground: false, yaw: 0.0, scale },
        support: None,
        ..first
    };
    let (Some(zone), Some(at), Some(ghost)) =
        (level.map.zone(first.zone), pointer.position, item.ghost(level, context.options, &[unturned]))
    else {
        return vec![first];
    };
    let start = zone.centre() + pos;
    let ray = context.projection.ray(at);
    let distance = (start.y - ray.origin.y) / ray.direction.y;
    let to = if distance > 0.0 && distance.is_finite() {
        turned((ray.at(distance) - start).xz(), -yaw)
    } else {
        DVec2::ZERO
    };

    let piece = item.piece_box(level, context.options, zone, scale);
    let run = match piece {
        Some(piece) if piece.form() == Form::Upright && piece.is_thin(0) != piece.is_thin(2) => Run::walls(piece.0, to),
        Some(piece) => Run::rectangle(piece.0, to),
        None => Run::rectangle(ghost.batch.bounds, to),
    };
    let mut placements = Vec::new();
    for (offset, turn) in run.pieces {
        let mut placement = first;
        placement.landing.pos += snapping::exact(turned(offset, yaw).extend(0.0).xzy());
        placement.landing.yaw = (yaw + turn).rem_euclid(TAU);
        // The pieces of a kit stay level with each other, whatever the ground does.
        placement.landing.follows_ground &= piece.is_none();
        placements.push(placement.on_the_ground(level));
    }
    if let Some(piece) = piece {
        let places: Vec<_> = placements.iter().map(|at| (zone.centre() + at.landing.pos, at.landing.yaw)).collect();
        let mut is_free = snapping::free_places(context.document, zone, &piece, &places).into_iter();
        placements.retain(|_| is_free.next() == Some(true));
    }
    let pieces = counted(placements.len(), "piece");
    output.read_out = Some(match run.counts {
        [_, 0] => pieces,
        [length, width] => format!("{length} × {width}: {pieces}"),
    });
    placements
}

/// The pieces of a drag, and how many there are along its two sides.
struct Run {
    /// Each one's offset from the first and its turn from it, in the first one's axes.
    pieces: Vec<(DVec2, f64)>,
    counts: [usize; 2],
}

impl Run {
    /// Tiles from the first piece, which has these bounds, to the one that a point is on.
    fn rectangle(bounds: Bounds, to: DVec2) -> Self {
        let size = (bounds.max - bounds.min).xz().max(DVec2::splat(0.01));
        let last = ((to - bounds.centre().xz()) / size)
            .round()
            .clamp(DVec2::splat(1.0 - MOST_IN_A_ROW), DVec2::splat(MOST_IN_A_ROW - 1.0));
        let counts = last.abs().to_array().map(|steps| steps as usize + 1);
        let cells = (0..counts[1]).flat_map(|z| (0..counts[0]).map(move |x| DVec2::new(x as f64, z as f64)));
        Self { pieces: cells.map(|cell| (cell * last.signum() * size, 0.0)).collect(), counts }
    }

    /// Walls from the far end of the first to the corner that is nearest to a point. They are one row if that corner is
    /// in line, and otherwise enclose a room.
    fn walls(bounds: Bounds, to: DVec2) -> Self {
        let size = bounds.max - bounds.min;
        let along = if size.x >= size.z { DVec2::X } else { DVec2::Y };
        let length = size.xz().max_element();
        let middle = along * bounds.centre().xz();
        let forward = along * (to - middle).dot(along).signum();
        let sideways = forward.perp() * (to - middle).dot(forward.perp()).signum();
        let start = middle - forward * length / 2.0;
        let count = |way: DVec2| ((to - start).dot(way) / length).round().clamp(0.0, MOST_IN_A_ROW) as usize;
        let counts = [count(forward).max(1), count(sideways)];

        // A drag straight across the first wall lays one row in that direction.
        if counts[0] == 1 && counts[1] > 1 && (to - middle).dot(forward) < length / 4.0 {
            let pieces = row(start, sideways, counts[1], length, along, middle);
            return Self { pieces, counts: [counts[1], 0] };
        }
        let mut pieces = row(start, forward, counts[0], length, along, middle);
        if counts[1] > 0 {
            let corner = start + (forward * counts[0] as f64 + sideways * counts[1] as f64) * length;
            pieces.extend(row(start + forward * counts[0] as f64 * length, sideways, counts[1], length, along, middle));
            pieces.extend(row(corner, -forward, counts[0], length, along, middle));
            pieces.extend(row(
                start + sideways * counts[1] as f64 * length,
                -sideways,
                counts[1],
                length,
                along,
                middle,
            ));
        }
        // All are turned alike, so that the first keeps its yaw and each shows the room the same side.
        if forward.dot(along) < 0.0 {
            for (offset, yaw) in &mut pieces {
                *offset += 2.0 * turned(middle, *yaw);
                *yaw -= PI;
            }
        }
        Self { pieces, counts }
    }
}

/// A row of walls from a corner. `along` is the model's own long axis, and `middle` the middle of that.
fn row(from: DVec2, way: DVec2, count: usize, length: f64, along: DVec2, middle: DVec2) -> Vec<(DVec2, f64)> {
    let yaw = (way.angle_to(along) / FRAC_PI_2).round() * FRAC_PI_2;
    (0..count).map(|index| (from + way * (index as f64 + 0.5) * length - turned(middle, yaw), yaw)).collect()
}

/// An X and a Z, turned about Y.
fn turned(offset: DVec2, yaw: f64) -> DVec2 {
    (glam::DQuat::from_rotation_y(yaw) * DVec3::new(offset.x, 0.0, offset.y)).xz()
}
