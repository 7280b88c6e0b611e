//! Work on another thread, whose end wakes the window.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use eframe::egui;
use engine_base::progress::{Cancelled, Meter};

/// Work that ends sooner needs no word.
const UNNOTICED: Duration = Duration::from_millis(150);

/// Has the threads that share out long work give way to the window, which a software driver draws on the same cores.
pub fn put_the_window_first() {
    if let Err(error) = rayon::ThreadPoolBuilder::new().start_handler(|_| give_way()).build_global() {
        log::warn!("the workers keep their priority: {error}");
    }
}

/// Only Linux gives a thread a niceness of its own.
fn give_way() {
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::process::nice(5) {
        log::warn!("a worker keeps its priority: {error}");
    }
}

/// Dropping it asks the work to stop.
pub struct Task<T> {
    outcome: mpsc::Receiver<Result<T>>,
    pub watch: Watch,
}

/// What there is to show of a task, and its cancelling.
pub struct Watch {
    meter: Meter,
    started: Instant,
}

impl<T: Send + 'static> Task<T> {
    /// Work that fails once it has been cancelled gives [`Cancelled`].
    pub fn start(ctx: &egui::Context, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let ((sender, outcome), ctx, meter) = (mpsc::channel(), ctx.clone(), Meter::default());
        let watch = Watch { meter: meter.clone(), started: Instant::now() };
        std::thread::spawn(move || {
            give_way();
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| meter.measure(work)));
            let outcome = outcome.unwrap_or_else(|_| Err(anyhow!("the editor has a fault here")));
            // With nobody left to tell, there is nothing to do.
            if sender.send(outcome.map_err(|error| if meter.is_cancelled() { Cancelled.into() } else { error })).is_ok()
            {
                ctx.request_repaint();
            }
        });
        Self { outcome, watch }
    }

    /// The outcome of a task that has ended, which empties its slot.
    pub fn take(slot: &mut Option<Self>) -> Option<Result<T>> {
        Self::wait(slot, Duration::ZERO)
    }

    /// The same, after waiting a little for it.
    pub fn wait(slot: &mut Option<Self>, longest: Duration) -> Option<Result<T>> {
        let outcome = slot.as_ref()?.outcome.recv_timeout(longest).ok()?;
        *slot = None;
        Some(outcome)
    }
}

impl Watch {
    pub fn cancel(&self) {
        self.meter.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.meter.is_cancelled()
    }

    /// Also keeps the window drawing.
    pub fn is_noticed(&self, ctx: &egui::Context) -> bool {
        ctx.request_repaint_after(Duration::from_millis(120));
        self.started.elapsed() >= UNNOTICED
    }

    /// A stage that cannot say how far it has got shows the time instead.
    pub fn bar(&self, title: &str) -> egui::ProgressBar {
        let (seconds, reading) = (self.started.elapsed().as_secs_f32(), self.meter.reading());
        let text = match reading {
            _ if self.is_cancelled() => "Stopping…".to_owned(),
            Some((stage, share)) => format!("{stage}: {:.0}%", share * 100.0),
            None => format!("{title}: {seconds:.1} s"),
        };
        egui::ProgressBar::new(reading.map_or(0.0, |(_, share)| share)).corner_radius(3).text(text)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.cancel();
    }
}
