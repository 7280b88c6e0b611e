//! Snapping face to face: finding the nearest place at which a piece joins one that is there.
//!
//! Each neighbour offers the places where a line of the new piece meets a line of its own, on its level or on top of
//! it. The nearest that overlaps nothing wins. All of it is worked out in the neighbour's axes, so a house can stand at
//! any angle.

use std::f64::consts::FRAC_PI_2;

use editor_edit::commands::support::{Bodies, Body};
use engine_assets::LoadMode;
use engine_base::space::Bounds;
use engine_level::Level;
use engine_map::{Object, Zone};
use glam::{DQuat, DVec3, Vec3Swizzles};

use super::Guide;
use super::piece_box::{Form, PieceBox};
use crate::document::Document;

/// A piece snaps from this share of its length away.
const REACH: f64 = 0.6;
/// Two pieces may share this much of the smaller one's box, as walls do at a corner and a pillar does with a wall.
const MOST_OVERLAP: f64 = 0.45;
/// How many neighbours are tried, so that a heap of small things cannot slow the pointer.
const MOST_NEIGHBOURS: usize = 96;
const EPSILON: f64 = 1e-3;

/// Where a piece goes when it snaps.
pub struct Joint {
    pub pos: DVec3,
    pub yaw: f64,
    pub guide: Guide,
}

/// An upright piece of the map.
struct Neighbour<'a> {
    object: Object<'a>,
    piece: PieceBox,
    pos: DVec3,
    yaw: f64,
}

impl<'a> Neighbour<'a> {
    fn of(level: &Level, body: &Body<'a>) -> Option<Self> {
        let transform = body.object.world_transform();
        let rotation = level.project.rotation_order.rotation(transform.rotate);
        if !(rotation * DVec3::Y).abs_diff_eq(DVec3::Y, EPSILON) {
            return None;
        }
        let ahead = rotation * DVec3::Z;
        let piece = PieceBox::of(&body.model, transform.scale)?;
        Some(Self { object: body.object, piece, pos: transform.pos, yaw: ahead.x.atan2(ahead.z) })
    }

    fn local(&self, in_world: DVec3) -> DVec3 {
        DQuat::from_rotation_y(-self.yaw) * (in_world - self.pos)
    }

    fn in_world(&self, local: DVec3) -> DVec3 {
        self.pos + DQuat::from_rotation_y(self.yaw) * local
    }

    /// The box that it shares with a piece somewhere in the world. Along an axis on which they are apart, it is inverted.
    fn shared_with(&self, piece: &PieceBox, pos: DVec3, yaw: f64) -> Bounds {
        let Bounds { min, max } = piece.turned(yaw - self.yaw).0;
        let at = self.local(pos);
        Bounds { min: (min + at).max(self.piece.0.min), max: (max + at).min(self.piece.0.max) }
    }

    fn is_in_the_way(&self, piece: &PieceBox, pos: DVec3, yaw: f64) -> bool {
        let shared = self.shared_with(piece, pos, yaw);
        let smaller = piece.size().element_product().min(self.piece.size().element_product());
        // Floors lie under all else, and are only in each other's way.
        let is_floor_and_other = (piece.form() == Form::Slab) != (self.piece.form() == Form::Slab);
        !is_floor_and_other && (shared.max - shared.min).max(DVec3::ZERO).element_product() > MOST_OVERLAP * smaller
    }

    /// The places at which a piece joins this one, with the yaw that is square to it and nearest to `yaw`.
    fn joints(&self, piece: &PieceBox, yaw: f64) -> Vec<(DVec3, f64)> {
        let turn = ((yaw - self.yaw) / FRAC_PI_2).round() * FRAC_PI_2;
        let turned = piece.turned(turn);
        let offsets = |axis: usize| {
            let own = self.piece.meeting_lines(axis, piece.form());
            let theirs = turned.meeting_lines(axis, self.piece.form());
            own.iter().flat_map(|own| theirs.iter().map(move |theirs| own - theirs)).collect::<Vec<_>>()
        };
        let mut heights = vec![0.0];
        if self.piece.form() != Form::Slab {
            heights.push(self.piece.0.max.y - if piece.form() == Form::Block { piece.0.min.y } else { 0.0 });
        }

        let mut joints = Vec::new();
        for x in offsets(0) {
            for z in offsets(2) {
                for &y in &heights {
                    let pos = self.in_world(DVec3::new(x, y, z));
                    let shared = self.shared_with(piece, pos, self.yaw + turn);
                    let [least, most] =
                        [DVec3::min_element, DVec3::max_element].map(|pick| pick((shared.max - shared.min).xzz()));
                    let must_cover = y != 0.0 || (piece.form() == Form::Slab) != (self.piece.form() == Form::Slab);
                    if most > EPSILON && least > if must_cover { EPSILON } else { -EPSILON } {
                        joints.push((pos, self.yaw + turn));
                    }
                }
            }
        }
        joints
    }

    /// The outline of where a piece touches it.
    fn guide(&self, piece: &PieceBox, pos: DVec3, yaw: f64) -> Guide {
        let Bounds { min, max } = self.shared_with(piece, pos, yaw);
        let flat = (max - min).min_position();
        let across = DVec3::AXES[(flat + 1) % 3] * (max - min);
        let along = DVec3::AXES[(flat + 2) % 3] * (max - min);
        let start = min + DVec3::AXES[flat] * (max - min) / 2.0;
        let corners = [start, start + across, start + across + along, start + along, start];
        Guide {
            object: Some(self.object.id()),
            point: None,
            outline: corners.map(|corner| self.in_world(corner)).into(),
        }
    }
}

/// The nearest place at which a piece joins another that shows, and that `counts`. `pos` and `yaw` are where it would
/// be in the world without snapping, which is in or near `zone`.
pub fn snap_to_piece(
    document: &Document,
    zone: &Zone,
    piece: &PieceBox,
    pos: DVec3,
    yaw: f64,
    counts: impl Fn(&Object<'_>) -> bool,
) -> Option<Joint> {
    let level = document.level();
    let reach = REACH * piece.size().xz().max_element();
    let around = reach + piece.0.min.abs().max(piece.0.max.abs()).length();
    let mut bodies =
        Bodies::new(level, LoadMode::Background).near(zone, Bounds { min: pos - around, max: pos + around });
    bodies.retain(|body| counts(&body.object) && !document.scene().mask().has_put_away(&body.object));
    bodies.sort_by(|left, right| left.bounds.centre().distance(pos).total_cmp(&right.bounds.centre().distance(pos)));
    let neighbours: Vec<_> =
        bodies.iter().take(MOST_NEIGHBOURS).filter_map(|body| Neighbour::of(level, body)).collect();

    // On the work height a piece stays there. Elsewhere the ground may be a little above or below its neighbour.
    let is_on_work_height = document.work_height().is_some_and(|work| (work.height - pos.y).abs() < EPSILON);
    let most_rise = if is_on_work_height { 0.25 } else { REACH * piece.size().max_element() };
    let mut joints = Vec::new();
    for neighbour in &neighbours {
        for (to, yaw) in neighbour.joints(piece, yaw) {
            if to.xz().distance(pos.xz()) <= reach && (to.y - pos.y).abs() <= most_rise {
                joints.push((to, yaw, neighbour));
            }
        }
    }
    joints.sort_by(|left, right| left.0.distance(pos).total_cmp(&right.0.distance(pos)));
    let is_free = |to: DVec3, yaw: f64| neighbours.iter().all(|other| !other.is_in_the_way(piece, to, yaw));
    let (to, yaw, neighbour) = joints.into_iter().find(|(to, yaw, _)| is_free(*to, *yaw))?;
    Some(Joint { pos: to, yaw, guide: neighbour.guide(piece, to, yaw) })
}

/// For each position and yaw in the world, whether a piece can go there without overlapping another.
pub fn free_places(document: &Document, zone: &Zone, piece: &PieceBox, places: &[(DVec3, f64)]) -> Vec<bool> {
    let level = document.level();
    let radius = piece.0.min.abs().max(piece.0.max.abs()).length();
    let bodies = Bodies::new(level, LoadMode::Background);
    let is_free = |&(pos, yaw): &(DVec3, f64)| {
        let near = bodies.near(zone, Bounds { min: pos - radius, max: pos + radius });
        let mut others = near.iter().filter_map(|body| Neighbour::of(level, body));
        !others.any(|other| other.piece.form() == piece.form() && other.is_in_the_way(piece, pos, yaw))
    };
    places.iter().map(is_free).collect()
}

/// Whether pointing at an object with a piece in hand means to put the piece in its place. On top of a wall, it means
/// to build on.
pub fn stands_in_for(level: &Level, piece: &PieceBox, object: Object<'_>, pointed_at: DVec3) -> bool {
    let body = Bodies::new(level, LoadMode::Background).body(object);
    body.and_then(|body| Neighbour::of(level, &body)).is_some_and(|other| {
        let is_on_top = other.local(pointed_at).y > other.piece.0.max.y - 0.02 * other.piece.size().y;
        piece.is_like(&other.piece) && (piece.form() == Form::Slab || (piece.form() == Form::Upright && !is_on_top))
    })
}
