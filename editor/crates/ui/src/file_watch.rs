//! Notices the map, models, images, prefabs and `project.toml` changing on disk.
//!
//! It polls the files in use. That also works on network shares, and sees files appear in folders that
//! did not exist, where a system's change notifications do neither.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak, mpsc};
use std::time::Duration;

use editor_edit::prefabs;
use editor_session::document::Document;
use eframe::egui;
use engine_assets::{AssetError, Assets};
use engine_base::content_hash::FileStamp;
use engine_level::prelude::*;

const INTERVAL: Duration = Duration::from_millis(700);

pub enum Changed {
    /// A file that was loaded again, or why it could not be.
    Asset(Result<PathBuf, AssetError>),
    ProjectOrPrefabs,
    /// Its file may hold something else.
    Map,
}

/// Its thread ends when this is dropped.
pub struct FileWatch {
    assets: Weak<Assets>,
    map: Option<PathBuf>,
    changes: mpsc::Receiver<Changed>,
    _alive: mpsc::Sender<()>,
}

impl FileWatch {
    pub fn start(document: &Document, ctx: &egui::Context) -> Self {
        let ((report, changes), (_alive, dropped)) = (mpsc::channel(), mpsc::channel());
        let (assets, project, ctx) = (document.level().assets.clone(), document.level().project_file(), ctx.clone());
        let weak = Arc::downgrade(&assets);
        let root = assets.root().to_owned();
        let stamps = move || stamps_of(prefabs::files(&root).into_iter().flatten().chain([project.clone()]));
        let (map, own_map) = (document.file().map(Path::to_owned), document.file().map(Path::to_owned));
        let map_stamp = move || own_map.as_deref().map(FileStamp::of);
        let (mut seen, mut last_map, mut reported_map) = (stamps(), map_stamp(), map_stamp());
        std::thread::spawn(move || {
            while dropped.recv_timeout(INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                let before = std::mem::replace(&mut seen, stamps());
                let own = (before != seen).then_some(Changed::ProjectOrPrefabs);
                // Only once it has held still, since another program may be in the middle of writing it.
                let is_still = std::mem::replace(&mut last_map, map_stamp()) == last_map;
                let is_new = is_still && std::mem::replace(&mut reported_map, last_map.clone()) != last_map;
                for change in
                    assets.refresh().into_iter().map(Changed::Asset).chain(own).chain(is_new.then_some(Changed::Map))
                {
                    if report.send(change).is_ok() {
                        ctx.request_repaint();
                    }
                }
            }
        });
        Self { assets: weak, map, changes, _alive }
    }

    pub fn watches(&self, document: &Document) -> bool {
        std::ptr::eq(self.assets.as_ptr(), Arc::as_ptr(&document.level().assets))
            && self.map.as_deref() == document.file()
    }

    /// Those since the last call.
    pub fn changes(&self) -> Vec<Changed> {
        self.changes.try_iter().collect()
    }
}

fn stamps_of(files: impl Iterator<Item = PathBuf>) -> Vec<(FileStamp, PathBuf)> {
    files.map(|file| (FileStamp::of(&file), file)).collect()
}
