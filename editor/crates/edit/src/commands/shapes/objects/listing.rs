//! Where a shape's new objects go in the list of their zone.
//!
//! They are listed in an order that follows from the objects alone. So one that goes and comes back has the very line
//! that it had.

use engine_level::prelude::*;
use engine_map::{Map, Object, ObjectId, Zone};
use foldhash::HashMap;
use glam::{DVec3, Vec3Swizzles};

use crate::shape::Shape;

/// The objects of a wood are listed square by square, so that a change in one place is in few pages.
const SQUARE: f64 = 32.0;

/// What the objects of one shape are sorted by.
pub type Rank = [i64; 4];

pub fn rank_by_place(pos: DVec3) -> Rank {
    let square = (pos.xz() / SQUARE).floor().as_i64vec2();
    let exact = (pos.xz() * 1e3).round().as_i64vec2();
    [square.y, square.x, exact.y, exact.x]
}

/// Where one shape's objects are in a zone's list.
pub struct Listing {
    members: Vec<(Rank, ObjectId)>,
    /// What an object follows that is to be the first of them.
    before_all: Option<ObjectId>,
    /// Of the insertions after one object, those with the lower turn come first.
    pub turn: usize,
}

impl Listing {
    pub fn of(zone: &Zone, shape: &Shape, ranks: Option<&HashMap<ObjectId, Rank>>, like: Option<&Map>) -> Self {
        let is_own = |object: &Object<'_>| object.maker() == Some(&shape.uid);
        let rank = |object: &Object<'_>| match ranks {
            Some(ranks) => ranks.get(&object.id()).copied(),
            None => Some(rank_by_place(object.transform().pos)),
        };
        let own: Vec<_> = zone.objects().filter(is_own).filter_map(|object| Some((rank(&object)?, object))).collect();
        let members = own.iter().map(|(rank, object)| (*rank, object.id())).collect();
        if let Some((_, first)) = own.first() {
            let before_all = zone.object(first.index().saturating_sub(1)).map(|object| object.id());
            return Self { members, before_all, turn: usize::MAX };
        }
        let is_ordinary =
            |object: &Object<'_>| object.relation().is_none_or(|own| own.maker.is_none() && !own.is_piece);
        let model = like.zip(zone.number()).and_then(|(like, number)| like.zone_numbered(number));
        let first_there = model.and_then(|model| Some((model, model.objects().find(is_own)?.index())));
        let as_there = first_there.and_then(|(model, index)| {
            let count = model.objects().take(index).filter(is_ordinary).count();
            zone.objects().filter(is_ordinary).take(count).last()
        });
        let before_all =
            as_there.or_else(|| zone.object(zone.object_count().checked_sub(1)?)).map(|object| object.id());
        Self { members, before_all, turn: first_there.map_or(usize::MAX - 1, |(_, index)| index) }
    }

    /// The object that a new one of some rank follows.
    pub fn anchor(&self, rank: Rank) -> Option<ObjectId> {
        let before = self.members.partition_point(|(own, _)| *own < rank);
        before.checked_sub(1).map(|index| self.members[index].1).or(self.before_all)
    }
}
