//! Each player's score. The host keeps them as shared values, so every player can read them, however late they join.

use engine_core::runtime::{PlayerId, World};

pub fn of(world: &World, player: PlayerId) -> f64 {
    world.shared(&key(player)).and_then(|score| score.parse().ok()).unwrap_or(0.0)
}

/// Only the host can do this.
pub fn add(world: &mut World, player: PlayerId, worth: f64) {
    let score = of(world, player) + worth;
    world.share(&key(player), Some(&score.to_string()));
}

/// Everyone who is playing, with the best first.
pub fn ranking(world: &World) -> Vec<(PlayerId, f64)> {
    let mut ranking: Vec<_> = world.players().map(|(player, _)| (player, of(world, player))).collect();
    ranking.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    ranking
}

fn key(player: PlayerId) -> String {
    format!("score {}", player.number())
}
