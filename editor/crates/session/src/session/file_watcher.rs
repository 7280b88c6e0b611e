//! Notices the map, models, images, prefabs and `project.toml` changing on disk.
//!
//! It polls the files in use. That also works on network shares, and sees files appear in folders that
//! did not exist, where a system's change notifications do neither.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use engine_assets::{AssetError, Assets};
use engine_base::content_hash::FileStamp;
use engine_level::prefabs;
use engine_level::prelude::*;

use crate::document::Document;
use crate::task::Waker;

const INTERVAL: Duration = Duration::from_millis(700);
const LONGEST_INTERVAL: Duration = Duration::from_secs(3);
/// Among thousands of files, the thread rests so many times as long as a poll took.
const REST_PER_POLL: u32 = 20;

pub enum FileChange {
    /// A file that was loaded again, or why it could not be.
    Asset(Result<PathBuf, AssetError>),
    ProjectOrPrefabs,
    /// The map's file may hold something else.
    Map,
}

/// Polls on a thread of its own, which ends when this is dropped.
pub struct FileWatcher {
    assets: Weak<Assets>,
    map: Option<PathBuf>,
    changes: mpsc::Receiver<FileChange>,
    _keeps_thread_alive: mpsc::Sender<()>,
}

impl FileWatcher {
    pub fn start(document: &Document, waker: &Waker) -> Self {
        let (report, changes) = mpsc::channel();
        let (_keeps_thread_alive, dropped) = mpsc::channel();
        let mut poller = Poller::new(document);
        let waker = waker.clone();
        std::thread::spawn(move || {
            let mut interval = INTERVAL;
            while dropped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                let start = Instant::now();
                for change in poller.poll() {
                    if report.send(change).is_ok() {
                        waker.wake();
                    }
                }
                interval = (start.elapsed() * REST_PER_POLL).clamp(INTERVAL, LONGEST_INTERVAL);
            }
        });
        let assets = Arc::downgrade(&document.level().assets);
        Self { assets, map: document.file().map(Path::to_owned), changes, _keeps_thread_alive }
    }

    /// Whether the document still has the root and the file that this was started for.
    pub fn watches(&self, document: &Document) -> bool {
        let has_same_assets = std::ptr::eq(self.assets.as_ptr(), Arc::as_ptr(&document.level().assets));
        has_same_assets && self.map.as_deref() == document.file()
    }

    /// The changes since the last call.
    pub fn take_changes(&self) -> Vec<FileChange> {
        self.changes.try_iter().collect()
    }
}

/// The watched files, and how they were at the last poll.
struct Poller {
    assets: Arc<Assets>,
    project: PathBuf,
    project_stamps: Vec<(PathBuf, FileStamp)>,
    map: Option<PathBuf>,
    map_stamp: Option<FileStamp>,
    reported_map_stamp: Option<FileStamp>,
}

impl Poller {
    fn new(document: &Document) -> Self {
        let assets = document.level().assets.clone();
        let project = document.level().project_file();
        let map_stamp = document.file().map(FileStamp::of);
        Self {
            project_stamps: stamps_of_project(assets.root(), &project),
            assets,
            project,
            map: document.file().map(Path::to_owned),
            reported_map_stamp: map_stamp.clone(),
            map_stamp,
        }
    }

    fn poll(&mut self) -> Vec<FileChange> {
        let project_stamps = stamps_of_project(self.assets.root(), &self.project);
        let map_stamp = self.map.as_deref().map(FileStamp::of);
        let mut changes: Vec<_> = self.assets.refresh().into_iter().map(FileChange::Asset).collect();
        if project_stamps != self.project_stamps {
            changes.push(FileChange::ProjectOrPrefabs);
        }
        // The map counts only once it has held still, since another program may be in the middle of writing it.
        if map_stamp == self.map_stamp && map_stamp != self.reported_map_stamp {
            self.reported_map_stamp = map_stamp.clone();
            changes.push(FileChange::Map);
        }
        self.project_stamps = project_stamps;
        self.map_stamp = map_stamp;
        changes
    }
}

/// The stamps of the prefabs and of `project.toml`. A folder that cannot be listed is reported when it is reloaded.
fn stamps_of_project(root: &Path, project: &Path) -> Vec<(PathBuf, FileStamp)> {
    let mut files = prefabs::files_under(root).unwrap_or_default();
    files.push(project.to_owned());
    files.into_iter().map(|file| (file.clone(), FileStamp::of(&file))).collect()
}
