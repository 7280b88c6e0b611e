//! Keeping real time in a program that has no window to pace it.

use std::time::{Duration, Instant};

use engine_runtime::Play;

/// After a longer stall, the game loses time rather than race.
const LONGEST_CATCHING_UP: Duration = Duration::from_secs(1);

/// Beats once for each [step](Play::STEP) of a game.
pub struct Metronome {
    next_beat: Instant,
}

impl Default for Metronome {
    fn default() -> Self {
        Self { next_beat: Instant::now() }
    }
}

impl Metronome {
    /// Sleeps until the next step is due.
    pub fn wait(&mut self) {
        let now = Instant::now();
        if now.saturating_duration_since(self.next_beat) > LONGEST_CATCHING_UP {
            self.next_beat = now;
        }
        std::thread::sleep(self.next_beat.saturating_duration_since(now));
        self.next_beat += Duration::from_secs_f64(Play::STEP);
    }
}
