//! Notices models, images, prefabs and `project.toml` changing on disk.
//!
//! It polls the files in use. That also works on network shares, and sees files appear in folders that
//! did not exist, where a system's change notifications do neither.

use std::path::PathBuf;
use std::sync::{Arc, Weak, mpsc};
use std::time::{Duration, SystemTime};

use eframe::egui;
use engine_core::assets::{AssetError, Assets};

use crate::document::Document;
use crate::prefabs;

const INTERVAL: Duration = Duration::from_millis(700);

pub enum Changed {
    /// A file that was loaded again, or why it could not be.
    Asset(Result<PathBuf, AssetError>),
    ProjectOrPrefabs,
}

/// Its thread ends when this is dropped.
pub struct FileWatch {
    assets: Weak<Assets>,
    changes: mpsc::Receiver<Changed>,
    _alive: mpsc::Sender<()>,
}

impl FileWatch {
    pub fn start(document: &Document, ctx: &egui::Context) -> Self {
        let ((report, changes), (_alive, dropped)) = (mpsc::channel(), mpsc::channel());
        let (assets, project, ctx) = (document.level().assets.clone(), document.project_file(), ctx.clone());
        let weak = Arc::downgrade(&assets);
        let root = assets.root().to_owned();
        let stamps = move || stamps_of(prefabs::files(&root).into_iter().flatten().chain([project.clone()]));
        let mut seen = stamps();
        std::thread::spawn(move || {
            while dropped.recv_timeout(INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                let before = std::mem::replace(&mut seen, stamps());
                let own = (before != seen).then_some(Changed::ProjectOrPrefabs);
                for change in assets.refresh().into_iter().map(Changed::Asset).chain(own) {
                    if report.send(change).is_ok() {
                        ctx.request_repaint();
                    }
                }
            }
        });
        Self { assets: weak, changes, _alive }
    }

    pub fn watches(&self, document: &Document) -> bool {
        std::ptr::eq(self.assets.as_ptr(), Arc::as_ptr(&document.level().assets))
    }

    /// Those since the last call.
    pub fn changes(&self) -> Vec<Changed> {
        self.changes.try_iter().collect()
    }
}

fn stamps_of(files: impl Iterator<Item = PathBuf>) -> Vec<(Option<(u64, SystemTime)>, PathBuf)> {
    files.map(|file| (file.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok(), file)).collect()
}
