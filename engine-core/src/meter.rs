//! How far long work has got, and a way to stop it.
//!
//! A meter is set for a thread rather than passed down, since nearly every caller has nobody to show it to.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

thread_local! {
    static CURRENT: RefCell<Option<Meter>> = const { RefCell::new(None) };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it was cancelled")]
pub struct Cancelled;

impl From<Cancelled> for std::io::Error {
    fn from(cancelled: Cancelled) -> Self {
        Self::other(cancelled)
    }
}

/// Clones watch the same work.
#[derive(Clone, Default)]
pub struct Meter(Arc<State>);

#[derive(Default)]
struct State {
    /// Its name, and how many steps it has.
    stage: Mutex<(&'static str, usize)>,
    done: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Meter {
    /// Has the stages that `work` begins on this thread report here.
    pub fn measure<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(Some(self.clone()));
        let outcome = work();
        CURRENT.set(outer);
        outcome
    }

    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Ordering::SeqCst);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Ordering::SeqCst)
    }

    /// The stage that is under way, and the share of it that is done.
    pub fn reading(&self) -> Option<(&'static str, f32)> {
        let (name, steps) = *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner);
        let done = self.0.done.load(Ordering::Relaxed);
        (done < steps).then(|| (name, done as f32 / steps as f32))
    }
}

/// A part of the work, which any thread can advance.
pub struct Stage(Option<Meter>);

impl Stage {
    pub fn begin(name: &'static str, steps: usize) -> Self {
        let meter = CURRENT.with_borrow(Clone::clone);
        if let Some(Meter(state)) = &meter {
            *state.stage.lock().unwrap_or_else(PoisonError::into_inner) = (name, steps);
            state.done.store(0, Ordering::Relaxed);
        }
        Self(meter)
    }

    pub fn advance(&self, steps: usize) -> Result<(), Cancelled> {
        let Some(meter) = &self.0 else { return Ok(()) };
        meter.0.done.fetch_add(steps, Ordering::Relaxed);
        if meter.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

/// For the last moment at which work can stop and leave nothing behind.
pub fn go_on() -> Result<(), Cancelled> {
    Stage(CURRENT.with_borrow(Clone::clone)).advance(0)
}
