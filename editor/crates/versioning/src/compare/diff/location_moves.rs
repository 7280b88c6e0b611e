//! Makes one difference of a zone's move to another location and all that follows from it.
//!
//! Such a zone takes declarations and the location's name along, or leaves them to other zones.

use crate::compare::Difference;

/// The titles of a zone's location, in the old version and in the new.
pub type Locations = [Option<String>; 2];

/// A difference, with the locations of the zone that it is in.
struct Entry {
    /// The index in the list of differences.
    difference: usize,
    locations: Locations,
}

/// The moves of zones between locations, and the differences that those may have caused.
#[derive(Default)]
pub struct LocationMoves {
    moves: Vec<Entry>,
    possible_consequences: Vec<Entry>,
}

impl LocationMoves {
    pub fn add_move(&mut self, difference: usize, locations: Locations) {
        self.moves.push(Entry { difference, locations });
    }

    pub fn add_possible_consequence(&mut self, difference: usize, locations: Locations) {
        self.possible_consequences.push(Entry { difference, locations });
    }

    /// Takes each consequence off the list, and gives it to the moves that explain it.
    pub fn fold_consequences(&self, differences: &mut Vec<Difference>) {
        let mut is_folded = vec![false; differences.len()];
        for consequence in &self.possible_consequences {
            let [from, to] = &consequence.locations;
            for zone_move in &self.moves {
                let moved_alike = consequence.locations == zone_move.locations;
                let stayed_at_one_end = from == to && zone_move.locations.contains(from);
                if moved_alike || stayed_at_one_end {
                    let subject = differences[consequence.difference].subject.clone();
                    differences[zone_move.difference].consequences.push(subject);
                    is_folded[consequence.difference] = true;
                }
            }
        }
        let mut is_folded = is_folded.into_iter();
        differences.retain(|_| is_folded.next() != Some(true));
    }
}
