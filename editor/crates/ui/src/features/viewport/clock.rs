//! The time that the viewport's animations have played for.

use std::time::Duration;

/// A software driver takes whole cores to draw, so there animations step, and leave room for the interface.
const SECONDS_A_STEP_IN_SOFTWARE: f64 = 0.09;
/// After a stall, animations lose time rather than jump.
const LONGEST_STEP: f64 = 0.5;

#[derive(Default)]
pub struct Clock {
    time: f64,
    /// By the interface's own clock. `None` while paused.
    last_tick: Option<f64>,
    interval: f64,
}

impl Clock {
    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn advance(&mut self, now: f64, is_running: bool, is_software: bool) {
        self.interval = if is_software { SECONDS_A_STEP_IN_SOFTWARE } else { 0.0 };
        match self.last_tick {
            _ if !is_running => self.last_tick = None,
            Some(last) if now - last < self.interval => {}
            last => {
                self.time += (now - last.unwrap_or(now)).min(LONGEST_STEP);
                self.last_tick = Some(now);
            }
        }
    }

    pub fn until_next_tick(&self, now: f64) -> Duration {
        Duration::from_secs_f64((self.last_tick.unwrap_or(now) + self.interval - now).max(0.0))
    }
}
