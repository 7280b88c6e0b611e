//! The ids of objects and zones: counters that are never saved, and never given out twice.

use easy_ext::ext;

/// Names a zone while its map is open, even if its number is damaged or used twice. It is never saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ZoneId(pub(crate) u32);

/// Names an object while its map is open, through edits, undo and moves between zones. It is never saved, and means
/// nothing in a map that was read apart from this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(crate) u32);

/// Numbers that follow from an object's id.
#[ext(ObjectIdExt)]
pub impl ObjectId {
    /// The counter itself.
    #[inline]
    fn number(self) -> u32 {
        self.0
    }

    /// The id with a counter, for a copy of a map that has the ids of its original.
    fn from_number(number: u32) -> ObjectId {
        ObjectId(number)
    }

    /// A hash of the id, above 0 and up to 1. It says nothing about the object, and is spread evenly over any run
    /// of ids.
    #[inline]
    fn unit_hash(self) -> f32 {
        ((self.0.wrapping_mul(0xc13f_a9a9) >> 8) + 1) as f32 / (1 << 24) as f32
    }

    /// Where in its clip the object starts, in 256ths. Steps of the golden ratio keep neighbours far apart.
    fn phase(self) -> u8 {
        (self.0 as u8).wrapping_mul(157)
    }
}

/// A zone's id as a number, for a copy of a map that has the ids of its original.
#[ext(ZoneIdExt)]
pub impl ZoneId {
    fn counter(self) -> u32 {
        self.0
    }

    fn from_counter(counter: u32) -> ZoneId {
        ZoneId(counter)
    }
}
