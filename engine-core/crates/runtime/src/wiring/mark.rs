//! How a place depends on an object that can change.

use engine_map::ObjectId;

/// One object's bearing on a place where the player can stand, or on a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mark {
    pub object: ObjectId,
    pub contact: Contact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Contact {
    /// The object is the floor, while it rests at this end: `true` is open, or far.
    On(bool),
    /// The object is in the way while it is at this end.
    Barred(bool),
    /// The object is a hazard, and kills whoever is here.
    Deadly,
    /// The object notices whoever is here.
    Inside,
    /// The object notices whoever jumps here.
    Overhead,
    /// The object can be used from here.
    Usable,
}

impl Mark {
    /// Whether it can keep the player from being there.
    pub fn is_obstacle(&self) -> bool {
        match self.contact {
            Contact::On(_) | Contact::Barred(_) | Contact::Deadly => true,
            Contact::Inside | Contact::Overhead | Contact::Usable => false,
        }
    }
}
