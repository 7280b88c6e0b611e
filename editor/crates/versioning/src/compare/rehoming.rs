//! A zone that goes to another location takes declarations and a location's name along, or leaves them to others.
//! All of that is one difference.

use super::Difference;

/// The titles of a zone's location, in the old version and in the new.
type Locations = [Option<String>; 2];

/// Differences, by their places in the list.
#[derive(Default)]
pub struct Rehoming {
    zones: Vec<(usize, Locations)>,
    followers: Vec<(usize, Locations)>,
}

impl Rehoming {
    pub fn note_zone(&mut self, place: usize, locations: Locations) {
        self.zones.push((place, locations));
    }

    /// One that such a move may have caused, with the locations of the zone that it is in.
    pub fn note_follower(&mut self, place: usize, locations: Locations) {
        self.followers.push((place, locations));
    }

    /// Takes each follower off the list, and gives it to the moves that explain it.
    pub fn fold(&self, found: &mut Vec<Difference>) {
        let mut is_folded = vec![false; found.len()];
        for (place, own) in &self.followers {
            let explains = |way: &Locations| own == way || (own[0] == own[1] && way.contains(&own[0]));
            for (zone, _) in self.zones.iter().filter(|(_, way)| explains(way)) {
                let subject = found[*place].subject.clone();
                found[*zone].followers.push(subject);
                is_folded[*place] = true;
            }
        }
        let mut is_folded = is_folded.into_iter();
        found.retain(|_| is_folded.next() != Some(true));
    }
}
