//! How far long work has got, and a way to stop it.
//!
//! Work reports through [`Stage`]s, and whoever waits for it reads or cancels a [`ProgressHandle`]. A handle is set for a thread
//! rather than passed down, since nearly every caller has nobody to show it to.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::sync::lock;

thread_local! {
    static CURRENT: RefCell<Option<ProgressHandle>> = const { RefCell::new(None) };
}

/// The work stopped because its [`ProgressHandle`] was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it was cancelled")]
pub struct Cancelled;

impl From<Cancelled> for std::io::Error {
    fn from(cancelled: Cancelled) -> Self {
        Self::other(cancelled)
    }
}

/// A handle for reading the progress of some work, and for cancelling it. Clones watch the same work.
#[derive(Clone, Default)]
pub struct ProgressHandle(Arc<State>);

#[derive(Default)]
struct State {
    stage: Mutex<Option<ShownStage>>,
    /// How many steps of the shown stage are done.
    done: AtomicUsize,
    is_cancelled: AtomicBool,
}

#[derive(Clone, Copy)]
struct ShownStage {
    name: &'static str,
    steps: usize,
}

impl ProgressHandle {
    /// Runs `work`. The stages that it begins on this thread report to this handle.
    pub fn measure<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(Some(self.clone()));
        let outcome = work();
        CURRENT.set(outer);
        outcome
    }

    /// Asks the work to stop at its next step.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Ordering::SeqCst);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Ordering::SeqCst)
    }

    /// The stage that is under way, and the share of it that is done.
    pub fn reading(&self) -> Option<(&'static str, f32)> {
        let ShownStage { name, steps } = (*self.stage())?;
        let done = self.0.done.load(Ordering::Relaxed);
        if done < steps { Some((name, done as f32 / steps as f32)) } else { None }
    }

    fn stage(&self) -> MutexGuard<'_, Option<ShownStage>> {
        lock(&self.0.stage)
    }
}

/// A part of the work, which any thread can advance. One that begins inside another is not shown.
pub struct Stage {
    handle: Option<ProgressHandle>,
    is_shown: bool,
}

impl Stage {
    /// Starts a stage of so many steps on this thread's handle, if it has one. The stage ends when it is dropped.
    pub fn begin(name: &'static str, steps: usize) -> Self {
        let handle = CURRENT.with_borrow(Clone::clone);
        let mut is_shown = false;
        if let Some(handle) = &handle
            && handle.stage().is_none()
        {
            handle.0.done.store(0, Ordering::Relaxed);
            *handle.stage() = Some(ShownStage { name, steps });
            is_shown = true;
        }
        Self { handle, is_shown }
    }

    /// Counts some steps as done, and fails if the work has been cancelled.
    pub fn advance(&self, steps: usize) -> Result<(), Cancelled> {
        let Some(handle) = &self.handle else { return Ok(()) };
        if self.is_shown {
            handle.0.done.fetch_add(steps, Ordering::Relaxed);
        }
        if handle.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if self.is_shown
            && let Some(handle) = &self.handle
        {
            *handle.stage() = None;
        }
    }
}

/// Fails if this thread's work has been cancelled. Call it at the last moment at which work can stop and leave nothing
/// behind.
pub fn check_cancelled() -> Result<(), Cancelled> {
    let is_cancelled = CURRENT.with_borrow(|handle| handle.as_ref().is_some_and(ProgressHandle::is_cancelled));
    if is_cancelled { Err(Cancelled) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outermost_stage_is_shown_and_any_hears_of_a_cancel() {
        let handle = ProgressHandle::default();
        handle.measure(|| {
            let outer = Stage::begin("Outer", 4);
            let inner = Stage::begin("Inner", 10);
            assert_eq!([outer.advance(1), inner.advance(5)], [Ok(()); 2]);
            assert_eq!(handle.reading(), Some(("Outer", 0.25)));
            handle.cancel();
            assert_eq!([inner.advance(1), check_cancelled()], [Err(Cancelled); 2]);
        });
        assert_eq!((handle.reading(), check_cancelled()), (None, Ok(())));
    }
}
