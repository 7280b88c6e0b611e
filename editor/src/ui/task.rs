//! Work on another thread, whose end wakes the window.

use std::sync::mpsc;

use anyhow::{Result, anyhow};
use eframe::egui;

pub struct Task<T>(mpsc::Receiver<Result<T>>);

impl<T: Send + 'static> Task<T> {
    pub fn start(ctx: &egui::Context, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let ((sender, receiver), ctx) = (mpsc::channel(), ctx.clone());
        std::thread::spawn(move || {
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
            // With nobody left to tell, there is nothing to do.
            if sender.send(outcome.unwrap_or_else(|_| Err(anyhow!("the editor has a fault here")))).is_ok() {
                ctx.request_repaint();
            }
        });
        Self(receiver)
    }

    /// The outcome of a task that has ended, which empties its slot.
    pub fn take(slot: &mut Option<Self>) -> Option<Result<T>> {
        let outcome = slot.as_ref()?.0.try_recv().ok()?;
        *slot = None;
        Some(outcome)
    }
}
