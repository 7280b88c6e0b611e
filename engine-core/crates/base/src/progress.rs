//! How far long work has got, and a way to stop it.
//!
//! A meter is set for a thread rather than passed down, since nearly every caller has nobody to show it to.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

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
    stage: Mutex<Option<(&'static str, usize)>>,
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
        let (name, steps) = (*self.stage())?;
        let done = self.0.done.load(Ordering::Relaxed);
        (done < steps).then(|| (name, done as f32 / steps as f32))
    }

    fn stage(&self) -> MutexGuard<'_, Option<(&'static str, usize)>> {
        self.0.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A part of the work, which any thread can advance. One that begins inside another is not shown.
pub struct Stage {
    meter: Option<Meter>,
    is_shown: bool,
}

impl Stage {
    pub fn begin(name: &'static str, steps: usize) -> Self {
        let meter = CURRENT.with_borrow(Clone::clone);
        let shown = meter.as_ref().filter(|meter| meter.stage().is_none()).inspect(|meter| {
            meter.0.done.store(0, Ordering::Relaxed);
            *meter.stage() = Some((name, steps));
        });
        Self { is_shown: shown.is_some(), meter }
    }

    pub fn advance(&self, steps: usize) -> Result<(), Cancelled> {
        let Some(meter) = &self.meter else { return Ok(()) };
        meter.0.done.fetch_add(if self.is_shown { steps } else { 0 }, Ordering::Relaxed);
        if meter.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.meter.iter().filter(|_| self.is_shown).for_each(|meter| *meter.stage() = None);
    }
}

/// For the last moment at which work can stop and leave nothing behind.
pub fn go_on() -> Result<(), Cancelled> {
    Stage { meter: CURRENT.with_borrow(Clone::clone), is_shown: false }.advance(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outermost_stage_is_shown_and_any_hears_of_a_cancel() {
        let meter = Meter::default();
        meter.measure(|| {
            let (outer, inner) = (Stage::begin("Outer", 4), Stage::begin("Inner", 10));
            assert_eq!([outer.advance(1), inner.advance(5)], [Ok(()); 2]);
            assert_eq!(meter.reading(), Some(("Outer", 0.25)));
            meter.cancel();
            assert_eq!([inner.advance(1), go_on()], [Err(Cancelled); 2]);
        });
        assert_eq!((meter.reading(), go_on()), (None, Ok(())));
    }
}
