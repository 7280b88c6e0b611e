//! Scanning a document's files for what others have done to them, and applying that to the document.
//!
//! With no unsaved work an external change is reloaded, and otherwise it is merged. A merge that Git has left
//! unfinished is done again by object, from the three sides in Git's index.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use editor_versioning::compare::{self, Version};
use editor_versioning::git::{self, Unmerged};
use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_base::held_file;
use engine_level::Level;
use engine_level::prefabs::Prefabs;
use engine_level::prelude::*;
use engine_level::store::{self, Part, Places};

use super::Document;
use super::delta::Delta;
use super::files::ChangeStamp;
use super::held_images::HeldImages;
use super::integrity::{ensure_no_new_markers, ensure_whole};
use super::merge_state::{MergeLog, MergeSource};
use crate::storage::is_held_whole;

/// What the last scan found, which spares the next some work.
#[derive(Clone, Default)]
pub(super) struct LastScan {
    /// The decoded terrain images, by the content of their files.
    pub images: HashMap<ContentHash, Arc<Raster>>,
    /// The terrain images that the document shows, and whose files are gone or cannot be read.
    pub lost_images: Vec<String>,
    /// The signature of the merge that Git has left unfinished.
    pub git_merge: Option<Vec<u8>>,
}

/// A scan of the files against a snapshot of the document, which any thread can run.
pub struct DiskScan {
    stamp: ChangeStamp,
    level: Level,
    places: Places,
    saved: Version,
    current: Version,
    last_scan: LastScan,
}

/// What a scan found. It fits only the state of the document that the scan started from.
pub struct ScanResult {
    stamp: ChangeStamp,
    last_scan: LastScan,
    is_map_gone: bool,
    change: Option<Box<PreparedChange>>,
}

/// An external change that is ready to be applied.
struct PreparedChange {
    on_disk: Version,
    delta: Delta,
    log: MergeLog,
    report: ExternalChange,
}

/// What the user should be told of an external change.
#[derive(Clone)]
pub struct ExternalChange {
    /// The document as it was.
    pub before: Version,
    /// A summary of what changed on disk.
    pub summary: String,
    /// False if the document is now just what the files hold.
    pub is_merged: bool,
    pub is_from_git: bool,
    pub conflicts: usize,
    pub notes: Vec<String>,
}

/// What came of applying a scan.
pub enum ScanOutcome {
    /// The document changed while the files were being read, so the scan is of no use.
    Outdated,
    Unchanged,
    /// The map's file has gone since the last scan.
    MapMissing,
    Changed(Box<ExternalChange>),
}

impl DiskScan {
    pub fn run(mut self) -> Result<ScanResult> {
        let is_map_gone = !self.places.map.exists();
        let change = if is_map_gone { None } else { self.prepare_change()?.map(Box::new) };
        Ok(ScanResult { stamp: self.stamp, last_scan: self.last_scan, is_map_gone, change })
    }

    /// `None` if the files hold nothing new.
    fn prepare_change(&mut self) -> Result<Option<PreparedChange>> {
        let mut on_disk = self.read_files()?;
        let git_merge = self.find_new_git_merge(&on_disk);
        if git_merge.is_none() && on_disk.is_same(&self.saved) {
            return Ok(None);
        }
        if !is_held_whole(&on_disk.map) {
            // The images that are not held come in with the rest. One that cannot be read becomes a problem of the map.
            drop(self.level.assets.refresh_terrain_images());
        }
        let mut log = MergeLog::default();
        let theirs = match &git_merge {
            Some(git_merge) => self.redo_git_merge(git_merge, &mut on_disk, &mut log)?,
            None => on_disk.clone(),
        };

        // Images that have not loaded yet are as they are on disk.
        let from_disk = |path: &str| on_disk.images.get(path).cloned();
        let saved = self.saved.clone().completed(from_disk);
        let current = self.current.clone().completed(from_disk);
        ensure_whole(&theirs.map, &saved.map)?;
        let merged = if current.is_same(&saved) {
            theirs.clone()
        } else {
            ensure_no_new_markers(&theirs.map, &saved.map)?;
            log.merge(MergeSource::Disk, [saved.clone(), current.clone(), theirs.clone()])
        };

        let report = ExternalChange {
            before: current.clone(),
            summary: compare::diff(&saved, &theirs).summary(),
            is_merged: !merged.is_same(&on_disk) || !log.conflicted.is_empty(),
            is_from_git: git_merge.is_some(),
            conflicts: log.conflicted.iter().map(|merge| merge.conflicts.len()).sum(),
            notes: std::mem::take(&mut log.notes),
        };
        Ok(Some(PreparedChange { delta: Delta::between(&current, &merged), on_disk, log, report }))
    }

    /// The merge that Git has left unfinished, unless the last scan found the same one.
    fn find_new_git_merge(&mut self, on_disk: &Version) -> Option<Unmerged> {
        let found = Unmerged::find(&self.places, on_disk);
        let signature = found.as_ref().map(|merge| merge.signature.clone());
        if signature == self.last_scan.git_merge {
            return None;
        }
        self.last_scan.git_merge = signature;
        found
    }

    /// Merges Git's three sides, and keeps what has been resolved in the files since Git stopped.
    fn redo_git_merge(&self, git_merge: &Unmerged, on_disk: &mut Version, log: &mut MergeLog) -> Result<Version> {
        let sides = git_merge.sides(&self.level, &self.places, on_disk)?;
        *on_disk = git::with_images_of_merge(on_disk, &sides, &self.places);
        let mut own_log = MergeLog::default();
        let merged = own_log.merge(MergeSource::Git, sides.clone());
        let conflicts = own_log.conflicted.first().map_or(&[][..], |merge| &merge.conflicts);
        let is_unmerged = |part: &Part| git_merge.includes(&self.places, part);
        let resolved = git::where_git_left_off(on_disk, &sides, &merged, conflicts, is_unmerged);
        let result = resolved.keep_in(merged, on_disk, &sides);
        log.notes.extend(own_log.notes);
        for mut merge in own_log.conflicted {
            merge.conflicts.retain(|conflict| !resolved.covers(conflict));
            if !merge.conflicts.is_empty() {
                log.conflicted.push(merge);
            }
        }
        Ok(result)
    }

    fn read_files(&mut self) -> Result<Version> {
        let Self { places, saved, .. } = &*self;
        let is_map_unchanged = !store::is_interrupted(&places.map)
            && ContentHash::of_file(&places.map)? == Some(ContentHash::of_pieces(saved.map.encoded()));
        let version = if is_map_unchanged {
            let project = held_file::read(&places.project).unwrap_or_else(|_| saved.project.clone());
            Version { project, ..Version::of_map(saved.map.clone()) }
        } else {
            Version::of(&store::open_like(&places.map, Some(&places.root), Some(&saved.map))?)
        };

        // A folder that cannot be listed says nothing of what is in it.
        let prefabs = Some(Prefabs::load(&places.root)).filter(|prefabs| prefabs.folder_error.is_none());
        let version = Version { prefabs: prefabs.or_else(|| saved.prefabs.clone()), ..version };
        let decoded = std::mem::take(&mut self.last_scan.images);
        self.last_scan.lost_images.clear();
        let wanted = HeldImages::beside(&version.map, [&self.saved, &self.current]);
        Ok(version.completed(|path| {
            if !wanted.includes(path) {
                return None;
            }
            if let Some((hash, image)) = self.read_image(path, &decoded) {
                self.last_scan.images.insert(hash, image.clone());
                return Some(image);
            }
            // An image that cannot be read keeps its pixels, which are then unsaved work.
            let image = self.saved.images.get(path)?.clone();
            self.last_scan.lost_images.push(path.to_owned());
            Some(image)
        }))
    }

    /// Reads an image, with the hash of its file. If its pixels are the saved ones, it is the same allocation.
    fn read_image(
        &self,
        path: &str,
        decoded: &HashMap<ContentHash, Arc<Raster>>,
    ) -> Option<(ContentHash, Arc<Raster>)> {
        let file = self.places.file(&Part::Image(path.to_owned())).ok()?;
        let bytes = held_file::read(file).ok()?;
        let hash = ContentHash::of(&bytes);
        let image = match decoded.get(&hash) {
            Some(image) => image.clone(),
            None => Arc::new(Raster::decode(&bytes).ok()?),
        };
        match self.saved.images.get(path) {
            Some(saved) if *saved == image => Some((hash, saved.clone())),
            Some(_) | None => Some((hash, image)),
        }
    }
}

impl Document {
    /// Whether Git had left the map unmerged at the last scan.
    pub fn is_unmerged_in_git(&self) -> bool {
        self.last_scan.git_merge.is_some()
    }

    /// The terrain images that are shown, but whose files were gone or unreadable at the last scan.
    pub(crate) fn lost_images(&self) -> &[String] {
        &self.last_scan.lost_images
    }

    /// Takes the snapshot for a scan. `None` for a map that has no file.
    pub fn start_scan(&self) -> Option<DiskScan> {
        Some(DiskScan {
            places: self.places()?,
            stamp: self.change_stamp(),
            level: self.level.clone(),
            saved: self.saved.version.clone(),
            current: self.current_version(),
            last_scan: self.last_scan.clone(),
        })
    }

    /// Reloads or merges what a scan found. Neither is a step of the history.
    pub fn apply_scan(&mut self, scan: ScanResult) -> ScanOutcome {
        if scan.stamp != self.change_stamp() {
            return ScanOutcome::Outdated;
        }
        if self.last_scan.git_merge.is_some() && self.last_scan.git_merge != scan.last_scan.git_merge {
            // Git's merge has been committed or aborted.
            self.close_merges_from(MergeSource::Git);
        }
        if self.last_scan.lost_images != scan.last_scan.lost_images {
            self.saved.serial += 1;
        }
        self.last_scan = scan.last_scan;
        let was_map_gone = std::mem::replace(&mut self.saved.lacks_files, scan.is_map_gone);
        if was_map_gone != scan.is_map_gone || scan.change.is_some() {
            self.saved.serial += 1;
        }
        match scan.change {
            Some(change) => ScanOutcome::Changed(Box::new(self.apply_prepared_change(*change))),
            None if scan.is_map_gone && !was_map_gone => ScanOutcome::MapMissing,
            None => ScanOutcome::Unchanged,
        }
    }

    fn apply_prepared_change(&mut self, change: PreparedChange) -> ExternalChange {
        // What the document shows of an image must not change under it before the rest does.
        for path in change.on_disk.changed_images(&self.saved.version) {
            let shown = self.level.images.get(&path).or(self.saved.version.images.get(&path)).cloned();
            self.level.images.replace(&path, shown);
        }
        self.saved.version = change.on_disk;
        self.apply_external_change(change.delta);
        self.open_external_merges(change.log.conflicted);
        self.saved.revision = if change.report.is_merged { None } else { Some(self.history.revision()) };
        change.report
    }
}
