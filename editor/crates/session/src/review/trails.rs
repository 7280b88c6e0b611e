//! The paths of all the players of a shared game.

use super::trail::{Sample, Trail};

/// Past this many players, the path of the first who has left makes room.
pub const MOST_TRAILS: usize = 64;

/// One player's path. `Id` is what the game knows them by.
#[derive(Clone)]
pub struct PlayerTrail<Id> {
    pub player: Id,
    pub name: String,
    pub trail: Trail,
    pub is_shown: bool,
    is_in_game: bool,
}

/// A path for each player, in the order in which they came.
#[derive(Clone)]
pub struct Trails<Id>(Vec<PlayerTrail<Id>>);

impl<Id> Default for Trails<Id> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Id: Copy + PartialEq> Trails<Id> {
    pub fn all(&self) -> &[PlayerTrail<Id>] {
        &self.0
    }

    /// Whether anybody has gone anywhere, or has left a mark.
    pub fn has_any(&self) -> bool {
        self.0.iter().any(|own| own.trail.has_line() || !own.trail.marks().is_empty())
    }

    pub fn set_shown(&mut self, player: Id, is_shown: bool) {
        if let Some(own) = self.0.iter_mut().find(|own| own.player == player) {
            own.is_shown = is_shown;
        }
    }

    /// Has every path start a new line, as it must in a new game.
    pub fn interrupt(&mut self) {
        self.record(&[]);
    }

    /// Takes in a sample of each player who is in the game, with their name.
    pub fn record(&mut self, players: &[(Id, &str, Sample)]) {
        for own in &mut self.0 {
            own.is_in_game = players.iter().any(|(player, ..)| *player == own.player);
            if !own.is_in_game {
                own.trail.interrupt();
            }
        }
        for &(player, name, sample) in players {
            match self.0.iter_mut().find(|own| own.player == player) {
                Some(own) => own.trail.record(sample),
                None => self.add(player, name, sample),
            }
        }
    }

    fn add(&mut self, player: Id, name: &str, sample: Sample) {
        if self.0.len() >= MOST_TRAILS
            && let Some(first_gone) = self.0.iter().position(|own| !own.is_in_game)
        {
            self.0.remove(first_gone);
        }
        let mut trail = Trail::default();
        trail.record(sample);
        self.0.push(PlayerTrail { player, name: name.to_owned(), trail, is_shown: true, is_in_game: true });
    }
}
