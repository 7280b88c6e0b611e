//! One object in the three versions, and which of its differences are a designer's own edits.

use engine_map::Object;
use engine_map::syntax::properties::POS;
use engine_runtime::DESTINATION;

use super::follow_ground::ZoneHeights;
use super::links::{self, Link};
use super::sides::{BASE, OURS, Sides, THEIRS};
use super::text::PieceVersions;
use crate::compare::Key;
use crate::compare::pieces::Piece;
use crate::compare::values::quantized;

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
}

impl<'a> ObjectVersions<'a> {
    /// `heights_of` gives the heights of a zone whose merged ground is not what both sides had.
    pub fn of<'h>(sides: &Sides<'a>, key: Key, heights_of: impl Fn(Key) -> Option<&'h ZoneHeights<'h>>) -> Self {
        let objects = sides.object(key);
        let zones = sides.zones_of_object(key);
        let heights = zones[BASE].and_then(heights_of);
        let followed_ground = [BASE, OURS, THEIRS].map(|side| match (heights, &objects[BASE], &objects[side]) {
            (Some(heights), Some(before), Some(after)) => {
                zones[side] == zones[BASE] && heights.only_followed_ground(side, before, after)
            }
            _ => false,
        });
        let pieces = objects.map(|object| object.map(|object| Piece::of_object(&object, key)));
        let destinations = [BASE, OURS, THEIRS].map(|side| links::of_portal(sides, side, objects[side]?));
        Self { key, objects, pieces, zones, destinations, followed_ground }
    }

    /// Where a version's text has it.
    pub fn written_placement(&self, side: usize) -> Placement {
        Placement {
            zone: self.zones[side],
            position: self.objects[side].map(|object| quantized(object.transform().pos)),
        }
    }

    /// Where a designer put it, which following the ground does not change.
    pub fn chosen_placement(&self, side: usize) -> Placement {
        self.written_placement(if self.followed_ground[side] { BASE } else { side })
    }

    pub fn is_our_terrain(&self) -> bool {
        self.objects[OURS].is_some_and(|object| object.is_terrain())
    }

    /// Whether it is a portal in every version that has it.
    pub fn is_always_a_portal(&self) -> bool {
        self.objects.iter().zip(&self.destinations).all(|(object, link)| object.is_some() == link.is_some())
    }

    /// Whether two versions of it differ in more than what merely followed from edits to the ground and the zones.
    pub fn differs(&self, left: usize, right: usize) -> bool {
        let (Some(left_piece), Some(right_piece)) = (&self.pieces[left], &self.pieces[right]) else {
            return self.pieces[left].is_some() != self.pieces[right].is_some();
        };
        let mut ignored = Vec::new();
        if self.followed_ground[left] || self.followed_ground[right] {
            ignored.push(POS);
        }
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
