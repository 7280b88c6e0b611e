//! One object in the three versions, and which of its differences are a designer's own edits.

use engine_map::Object;
use engine_map::syntax::properties::{POS, TRANSFORM};
use engine_runtime::DESTINATION;

use super::follow_ground::ZoneHeights;
use super::links::{self, Link};
use super::sides::{BASE, OURS, Sides, THEIRS};
use super::text::PieceVersions;
use crate::compare::Key;
use crate::compare::membership::Membership;
use crate::compare::pieces::Piece;
use crate::compare::values::quantized;

/// Where an object's merged text comes from.
#[derive(Clone, Copy)]
pub enum Source {
    /// One side's text, whole.
    Side(usize),
    /// Both sides' changes, with the zone and the position that one of them has.
    Both { placed_by: usize },
}

impl Source {
    /// The side whose zone and position the object gets.
    pub fn placed_by(self) -> usize {
        match self {
            Self::Side(side) | Self::Both { placed_by: side } => side,
        }
    }
}

/// An object's zone and its position in that. The two are only ever merged together.
#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    zone: Option<Key>,
    position: Option<[u64; 3]>,
}

/// Each array has `None` for a version that lacks the object.
pub struct ObjectVersions<'a> {
    pub key: Key,
    pub objects: [Option<Object<'a>>; 3],
    pub pieces: PieceVersions<'a>,
    /// The zone that lists it.
    pub zones: [Option<Key>; 3],
    /// Where it leads, if it is a portal.
    pub destinations: [Option<Link>; 3],
    /// Whether it is at another height only because that side sculpted under it.
    followed_ground: [bool; 3],
    /// Whether it is where it was, seen from above, on ground that the side has sculpted.
    is_over_sculpt: [bool; 3],
    pub memberships: [Option<Membership<'a>>; 3],
}

impl<'a> ObjectVersions<'a> {
    /// `heights_of` gives the heights of a zone whose merged ground is not what both sides had.
    pub fn of<'h>(sides: &Sides<'a>, key: Key, heights_of: impl Fn(Key) -> Option<&'h ZoneHeights<'h>>) -> Self {
        let objects = sides.object(key);
        let zones = sides.zones_of_object(key);
        let heights = zones[BASE].and_then(heights_of);
        let on_each_side = |is_so: fn(&ZoneHeights<'h>, usize, &Object<'_>, &Object<'_>) -> bool| {
            [BASE, OURS, THEIRS].map(|side| match (heights, &objects[BASE], &objects[side]) {
                (Some(heights), Some(before), Some(after)) => {
                    zones[side] == zones[BASE] && is_so(heights, side, before, after)
                }
                _ => false,
            })
        };
        let followed_ground = on_each_side(ZoneHeights::only_followed_ground);
        let is_over_sculpt = on_each_side(ZoneHeights::may_have_ridden);
        let pieces = objects.map(|object| object.map(|object| Piece::of_object(&object, key)));
        let destinations = [BASE, OURS, THEIRS].map(|side| links::of_portal(sides, side, objects[side]?));
        let order = sides.project.rotation_order;
        let memberships = [BASE, OURS, THEIRS].map(|side| Membership::of(sides.map(side), &objects[side]?, order));
        Self { key, objects, pieces, zones, destinations, followed_ground, is_over_sculpt, memberships }
    }

    /// Where a version's text has it.
    pub fn written_placement(&self, side: usize) -> Placement {
        Placement {
            zone: self.zones[side],
            position: self.objects[side].map(|object| quantized(object.transform().pos)),
        }
    }

    /// Where a designer put it, which following the ground or its group does not change.
    pub fn chosen_placement(&self, side: usize) -> Placement {
        let [kept_position, ..] = self.kept_in_group(BASE, side);
        // Within a group, only its place there counts.
        let has_followed = kept_position || (self.followed_ground[side] && !self.is_always_in_one_group());
        self.written_placement(if has_followed { BASE } else { side })
    }

    /// Whether two versions have it in one group, with the same position, rotation and scale there.
    fn kept_in_group(&self, left: usize, right: usize) -> [bool; 3] {
        self.memberships[left]
            .zip(self.memberships[right])
            .map_or([false; 3], |(left, right)| left.kept_vectors(&right))
    }

    pub fn is_always_in_one_group(&self) -> bool {
        let parents = self.memberships.map(|membership| Some(membership?.parent));
        parents[BASE].is_some() && parents == [parents[BASE]; 3]
    }

    /// Whether a side has moved, turned or scaled it, other than with the ground or with its group.
    pub fn is_transformed_by(&self, side: usize) -> bool {
        let pose = |side: usize| {
            self.objects[side].map(|object| [object.transform().rotate, object.transform().scale].map(quantized))
        };
        self.kept_in_group(BASE, side) != [true; 3]
            && ((self.chosen_placement(side) != self.chosen_placement(BASE) && !self.is_over_sculpt[side])
                || pose(side) != pose(BASE))
    }

    pub fn is_our_terrain(&self) -> bool {
        self.objects[OURS].is_some_and(|object| object.is_terrain())
    }

    /// Whether it is a portal in every version that has it.
    pub fn is_always_a_portal(&self) -> bool {
        self.objects.iter().zip(&self.destinations).all(|(object, link)| object.is_some() == link.is_some())
    }

    /// Whether two versions of it differ in more than what merely followed from edits to the ground, the zones and its group.
    pub fn differs(&self, left: usize, right: usize) -> bool {
        let (Some(left_piece), Some(right_piece)) = (&self.pieces[left], &self.pieces[right]) else {
            return self.pieces[left].is_some() != self.pieces[right].is_some();
        };
        let mut ignored = Vec::new();
        if self.followed_ground[left] || self.followed_ground[right] {
            ignored.push(POS);
        }
        let kept = self.kept_in_group(left, right);
        ignored.extend(TRANSFORM.into_iter().zip(kept).filter_map(|(name, is_kept)| is_kept.then_some(name)));
        if self.is_always_a_portal() {
            ignored.push(DESTINATION);
        }
        self.chosen_placement(left) != self.chosen_placement(right)
            || self.destinations[left] != self.destinations[right]
            || left_piece.differs_apart_from(right_piece, &ignored)
    }

    /// Whether a side added it, or moved it sideways.
    pub fn is_newly_placed_by(&self, side: usize) -> bool {
        let from_above = |side: usize| self.objects[side].map(|object| quantized(object.transform().pos.with_y(0.0)));
        self.zones[side] != self.zones[BASE] || from_above(side) != from_above(BASE)
    }
}
