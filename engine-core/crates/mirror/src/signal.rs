//! A value that threads share, and can wait on.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use engine_base::sync::lock;

/// How long an idle thread waits before it looks whether it should stop.
pub const IDLE_TICK: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Signal<T> {
    value: Mutex<T>,
    changed: Condvar,
}

impl<T> Signal<T> {
    /// Changes the value, and wakes all who wait on it.
    pub fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let result = change(&mut lock(&self.value));
        self.changed.notify_all();
        result
    }

    /// Waits until `take` finds something in the value, or the time is up. It is called at least once.
    pub fn wait<R>(&self, timeout: Duration, mut take: impl FnMut(&mut T) -> Option<R>) -> Option<R> {
        let deadline = Instant::now() + timeout;
        let mut value = lock(&self.value);
        loop {
            let found = take(&mut value);
            let left = deadline.saturating_duration_since(Instant::now());
            if found.is_some() || left.is_zero() {
                return found;
            }
            (value, _) = self.changed.wait_timeout(value, left).unwrap_or_else(PoisonError::into_inner);
        }
    }
}
