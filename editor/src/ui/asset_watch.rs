//! Notices models and images that change on disk.
//!
//! It polls the files in use. That also works on network shares, and sees files appear in folders that
//! did not exist, where a system's change notifications do neither.

use std::path::PathBuf;
use std::sync::{Arc, Weak, mpsc};
use std::time::Duration;

use eframe::egui;
use engine_core::assets::{AssetError, Assets};

const INTERVAL: Duration = Duration::from_millis(700);

/// Its thread ends when this is dropped.
pub struct AssetWatch {
    assets: Weak<Assets>,
    outcomes: mpsc::Receiver<Result<PathBuf, AssetError>>,
    _alive: mpsc::Sender<()>,
}

impl AssetWatch {
    pub fn start(assets: &Arc<Assets>, ctx: &egui::Context) -> Self {
        let ((report, outcomes), (_alive, dropped)) = (mpsc::channel(), mpsc::channel());
        let (watched, ctx) = (assets.clone(), ctx.clone());
        std::thread::spawn(move || {
            while dropped.recv_timeout(INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                for outcome in watched.refresh() {
                    if report.send(outcome).is_ok() {
                        ctx.request_repaint();
                    }
                }
            }
        });
        Self { assets: Arc::downgrade(assets), outcomes, _alive }
    }

    pub fn watches(&self, assets: &Arc<Assets>) -> bool {
        std::ptr::eq(self.assets.as_ptr(), Arc::as_ptr(assets))
    }

    /// Each file that was loaded again since the last call, or why it could not be.
    pub fn outcomes(&self) -> impl Iterator<Item = Result<PathBuf, AssetError>> {
        self.outcomes.try_iter()
    }
}
