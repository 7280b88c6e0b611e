//! Work on another thread, whose end wakes whoever drives the session.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use engine_base::progress::{Cancelled, ProgressHandle};
use engine_base::sync::lock;

/// Lowers the priority of the threads that share out long work. A software driver draws the window on the same cores.
pub fn lower_priority_of_workers() {
    if let Err(error) = rayon::ThreadPoolBuilder::new().start_handler(|_| lower_own_priority()).build_global() {
        log::warn!("the workers keep their priority: {error}");
    }
}

/// Lets the window go before this thread. This does nothing except on Linux, which alone gives a thread a niceness of its own.
pub fn lower_own_priority() {
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::process::nice(5) {
        log::warn!("a worker keeps its priority: {error}");
    }
}

/// The callback by which any thread asks for the session to be updated. Its clones share one callback.
#[derive(Clone)]
pub struct Waker(Arc<Mutex<Box<dyn Fn() + Send>>>);

impl Waker {
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(Box::new(wake))))
    }

    pub fn wake(&self) {
        lock(&self.0)();
    }

    /// Has this and all its clones call another callback from now on.
    pub(crate) fn redirect(&self, wake: impl Fn() + Send + 'static) {
        *lock(&self.0) = Box::new(wake);
    }
}

/// Work that is running on a thread of its own. Dropping the task asks the work to stop.
pub struct Task<T> {
    outcome: mpsc::Receiver<Result<T>>,
    handle: TaskHandle,
}

impl<T: Send + 'static> Task<T> {
    /// Starts the work. If it fails after it has been cancelled, its error becomes [`Cancelled`].
    pub fn start(waker: &Waker, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let (sender, outcome) = mpsc::channel();
        let waker = waker.clone();
        let progress = ProgressHandle::default();
        let handle = TaskHandle { progress: progress.clone(), started: Instant::now() };
        std::thread::spawn(move || {
            lower_own_priority();
            let outcome = match catch_unwind(AssertUnwindSafe(|| progress.measure(work))) {
                Ok(Ok(value)) => Ok(value),
                _ if progress.is_cancelled() => Err(Cancelled.into()),
                Ok(Err(error)) => Err(error),
                Err(_panic) => Err(anyhow!("the editor has a fault here")),
            };
            // Sending fails if the task has been dropped, and then nobody is waiting.
            if sender.send(outcome).is_ok() {
                waker.wake();
            }
        });
        Self { outcome, handle }
    }

    pub fn handle(&self) -> &TaskHandle {
        &self.handle
    }

    /// If the task in a slot has ended, empties the slot and gives the outcome.
    pub fn take(slot: &mut Option<Self>) -> Option<Result<T>> {
        let outcome = slot.as_ref()?.wait(Duration::ZERO)?;
        *slot = None;
        Some(outcome)
    }

    /// Gives the outcome, if the work ends within the timeout. A task gives its outcome only once.
    pub(crate) fn wait(&self, timeout: Duration) -> Option<Result<T>> {
        self.outcome.recv_timeout(timeout).ok()
    }
}

/// Shows how far a task has got, and cancels it.
pub struct TaskHandle {
    progress: ProgressHandle,
    started: Instant,
}

impl TaskHandle {
    pub fn cancel(&self) {
        self.progress.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled()
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The name of the stage that the work is in, and the share of it that is done, if the work can tell.
    pub fn stage(&self) -> Option<(&'static str, f32)> {
        self.progress.reading()
    }
}

impl Drop for TaskHandle {
    fn drop(&mut self) {
        self.cancel();
    }
}
