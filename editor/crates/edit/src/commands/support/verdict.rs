//! Whether a unit that is off the ground is held up by others.

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_map::{Object, ObjectId};
use foldhash::HashSet;

use super::bodies::Bodies;
use super::body::TOUCHING;

/// What a search from one unit through those that it touches has found.
pub struct Verdict {
    /// The units that were met and do not stand, each with whether it is to be reported. Of a pile that floats, only
    /// those at the bottom are, since dropping them brings the rest down.
    pub units: Vec<(ObjectId, bool)>,
    pub is_supported: bool,
    /// The part of the world in which a change can make this wrong.
    pub examined: Bounds,
}

/// Looks for something that holds a unit up. `is_supported` knows of units that were judged before, with what was
/// examined for them.
pub fn judge<'a>(bodies: &Bodies<'a>, unit: Object<'a>, is_supported: impl Fn(ObjectId) -> Option<Bounds>) -> Verdict {
    let mut examined = bodies.bounds_of(unit);
    let supported = |met: &[Object<'a>], examined: Bounds| Verdict {
        units: met.iter().map(|unit| (unit.id(), false)).collect(),
        is_supported: true,
        examined: examined.grown(TOUCHING),
    };
    if bodies.stands(unit) {
        return supported(&[unit], examined);
    }
    let mut met = vec![unit];
    let mut seen: HashSet<_> = [unit.id()].into_iter().collect();
    let mut units = Vec::new();
    while let Some(&current) = met.get(units.len()) {
        let neighbours = bodies.neighbours(current);
        for &neighbour in neighbours.iter().filter(|neighbour| seen.insert(neighbour.id())) {
            examined = examined.union(bodies.bounds_of(neighbour));
            if let Some(theirs) = is_supported(neighbour.id()) {
                return supported(&met, examined.union(theirs));
            }
            if bodies.stands(neighbour) {
                return supported(&met, examined);
            }
            met.push(neighbour);
        }
        units.push((current.id(), !neighbours.iter().any(|neighbour| bodies.is_above(current, *neighbour))));
    }
    Verdict { units, is_supported: false, examined: examined.grown(TOUCHING) }
}
