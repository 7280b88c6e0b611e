//! Taking in what other programs and other people do to the document's files.
//!
//! The [`FileWatcher`] only notices that a file's size or times have changed. A **scan** then reads the map and its
//! images on another thread, and works out how to reload them, or how to merge them with the unsaved work.

use std::cell::OnceCell;

use anyhow::Result;
use engine_assets::AssetError;
use engine_base::lfs;
use engine_base::progress::{self, Cancelled};
use engine_level::prefabs::{self, Prefabs};
use engine_level::prelude::*;

use super::file_watcher::{FileChange, FileWatcher};
use super::{Event, Session, UserActivity};
use crate::document::{Document, ScanOutcome, ScanResult};
use crate::task::{Task, TaskHandle, Waker};

pub(super) struct DiskMonitor {
    watcher: FileWatcher,
    scan: Option<Task<ScanResult>>,
    is_scan_due: bool,
}

impl DiskMonitor {
    pub fn start(document: &Document, waker: &Waker) -> Self {
        Self { watcher: FileWatcher::start(document, waker), scan: None, is_scan_due: false }
    }

    /// Stops the scan that is under way. It starts afresh when it next may.
    pub fn cancel_scan(&mut self) {
        if self.scan.take().is_some() {
            self.is_scan_due = true;
        }
    }
}

impl Session {
    /// Has the map's files read again. Not every change shows in a file's size and times.
    pub fn request_scan(&mut self) {
        self.disk.is_scan_due = true;
    }

    /// The progress of the scan that is under way.
    pub fn running_scan(&self) -> Option<&TaskHandle> {
        self.disk.scan.as_ref().map(Task::handle)
    }

    pub(super) fn take_file_changes(&mut self) {
        if !self.disk.watcher.watches(&self.document) {
            self.disk.watcher = FileWatcher::start(&self.document, &self.waker);
        }
        let terrain_files = OnceCell::new();
        for change in self.disk.watcher.take_changes() {
            match change {
                FileChange::Map => self.request_scan(),
                // A terrain image is part of the map, so it may have to be merged.
                FileChange::Asset(Ok(path) | Err(AssetError::Bad { path, .. }))
                    if terrain_files.get_or_init(|| self.document.terrain_files()).contains(&path) =>
                {
                    self.request_scan();
                }
                FileChange::Asset(Ok(path)) => self.events.push_back(Event::AssetReloaded(path)),
                FileChange::Asset(Err(error)) => self.events.push_back(Event::AssetNotReloaded(error)),
                // Reloading now would take a save of our own for somebody else's change.
                FileChange::ProjectOrPrefabs if self.is_saving() => {}
                FileChange::ProjectOrPrefabs => {
                    self.reload_project_and_prefabs();
                    self.request_scan();
                }
            }
        }
    }

    pub(super) fn reload_project_and_prefabs(&mut self) {
        let root = self.document.level().assets.root();
        let on_disk = Prefabs::load(root);
        if let Some(cause) = &on_disk.folder_error {
            self.warn(format!("cannot list the prefabs in {}: {cause}", prefabs::folder_under(root).display()));
        } else if self.document.has_outdated_prefabs(&on_disk) {
            match self.document.file() {
                Some(_) => self.request_scan(),
                None => self.document.reload_prefabs(on_disk),
            }
        }
        if self.document.reload_project() {
            let first_mistake = self.document.level().project.mistakes.first().cloned();
            self.events.push_back(Event::ProjectReloaded(first_mistake));
        }
    }

    /// Takes in a scan that has ended, and starts one that is due.
    pub(super) fn advance_scan(&mut self, user: UserActivity) {
        let must_wait = self.running_save().is_some() || (user.is_mid_edit && !self.saves.is_blocked());
        if must_wait {
            return self.disk.cancel_scan();
        }
        if let Some(scanned) = Task::take(&mut self.disk.scan) {
            let outcome = scanned.map(|scan| self.apply_scan(scan));
            self.complete_scan(outcome);
        }
        if self.disk.scan.is_none() && self.disk.is_scan_due {
            self.disk.is_scan_due = false;
            self.start_scan();
        }
    }

    fn start_scan(&mut self) {
        let Some(scan) = self.document.start_scan() else { return self.complete_scan(Ok(ScanOutcome::Unchanged)) };
        self.disk.scan = Some(Task::start(&self.waker, move || {
            let found = scan.run()?;
            // A merge that was cancelled half way may have given up on whole files.
            progress::check_cancelled()?;
            Ok(found)
        }));
    }

    fn apply_scan(&mut self, scan: ScanResult) -> ScanOutcome {
        let lost_before = self.document.lost_images().to_vec();
        let outcome = self.document.apply_scan(scan);
        for path in self.document.lost_images() {
            if !lost_before.contains(path) {
                let file = self.document.level().assets.locate(path).ok();
                let bytes = file.and_then(|file| std::fs::read(file).ok());
                let is_lfs_pointer = bytes.is_some_and(|bytes| lfs::is_pointer(&bytes));
                self.events.push_back(Event::ImageLost { path: path.clone(), is_lfs_pointer });
            }
        }
        outcome
    }

    fn complete_scan(&mut self, outcome: Result<ScanOutcome>) {
        let is_merged = matches!(outcome, Ok(ScanOutcome::Changed(_)));
        match outcome {
            Ok(ScanOutcome::Outdated) => return self.request_scan(),
            Ok(ScanOutcome::Unchanged) => {}
            Ok(ScanOutcome::MapMissing) => self.events.push_back(Event::MapLost),
            Ok(ScanOutcome::Changed(change)) => self.events.push_back(Event::ExternalChange(change)),
            Err(error) if error.is::<Cancelled>() => {
                self.drop_blocked_save();
                self.events.push_back(Event::ScanCancelled);
            }
            Err(error) => {
                self.document.note_ruined_file();
                self.events.push_back(Event::ExternalChangeRefused(error));
            }
        }
        self.resume_blocked_save(is_merged);
    }
}
