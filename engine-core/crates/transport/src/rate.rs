//! A token bucket.

use std::time::{Duration, Instant};

use crate::limits::BURST_SECONDS;

/// Allows a steady number of events a second, and a burst after a pause.
pub struct Rate {
    interval: Duration,
    /// How far ahead of the steady rate a burst may run.
    tolerance: Duration,
    /// When the bucket will be full again.
    rested_at: Instant,
}

impl Rate {
    /// A rate of zero means no limit.
    pub fn new(per_second: u32, burst: u32, now: Instant) -> Self {
        let interval = Duration::from_secs(1).checked_div(per_second).unwrap_or_default();
        Self { interval, tolerance: interval * burst.saturating_sub(1), rested_at: now }
    }

    pub fn of_messages(per_second: u32) -> Self {
        Self::new(per_second, per_second.saturating_mul(BURST_SECONDS), Instant::now())
    }

    /// Counts an event, or says how long it has to wait.
    pub fn take(&mut self, now: Instant) -> Result<(), Duration> {
        let wait = self.rested_at.saturating_duration_since(now + self.tolerance);
        if !wait.is_zero() {
            return Err(wait);
        }
        self.rested_at = self.rested_at.max(now) + self.interval;
        Ok(())
    }

    pub fn rested_at(&self) -> Instant {
        self.rested_at
    }
}
