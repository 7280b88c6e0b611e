//! Taking in what others have done to a document's files.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use editor_versioning::compare::{self, Version};
use editor_versioning::git::{self, Unmerged, has_markers};
use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::store::{self, Part, Places};
use engine_map::Map;

use super::Document;
use super::disputes::{Dispute, Party};
use super::files::Moment;
use super::rewrite::Rewrite;

/// What the last look found, which spares the next some work.
#[derive(Clone, Default)]
pub(super) struct Seen {
    pub images: HashMap<ContentHash, Arc<Raster>>,
    /// The terrain images that the document shows, and whose files are gone or cannot be read.
    pub lost_images: Vec<String>,
    /// The signature of the merge that Git has left unfinished.
    pub unmerged: Option<Vec<u8>>,
}

/// A look at the files, which any thread can take.
pub struct Look {
    moment: Moment,
    level: Level,
    places: Places,
    saved: Version,
    current: Version,
    seen: Seen,
}

pub struct Sighting {
    moment: Moment,
    seen: Seen,
    is_gone: bool,
    news: Option<Box<Arrival>>,
}

struct Arrival {
    on_disk: Version,
    rewrite: Rewrite,
    disputes: Vec<Dispute>,
    news: News,
}

/// What to tell the designer.
#[derive(Clone)]
pub struct News {
    /// The document as it was.
    pub before: Version,
    /// Of what changed on disk.
    pub summary: String,
    /// Otherwise the document is now just what the files hold.
    pub is_merged: bool,
    pub is_from_git: bool,
    pub conflicts: usize,
    pub notes: Vec<String>,
}

pub enum TakenIn {
    /// The document changed while the files were being read.
    TooLate,
    Nothing,
    Gone,
    News(Box<News>),
}

/// Refuses a file whose losses nobody meant. `saved` is what it held before.
pub(super) fn ensure_whole(new: &Map, saved: &Map) -> Result<()> {
    let last_page = new.zones().last().and_then(|zone| zone.pages().last());
    let is_cut_short =
        last_page.is_some_and(|page| page.content.zone_closing.is_none()) && new.object_count() < saved.object_count();
    ensure!(last_page.is_some() || saved.zones().is_empty(), "it has no zones");
    ensure!(!is_cut_short, "it ends in the middle of a zone, as a half-written file does");
    Ok(())
}

pub(super) fn ensure_unmarked(new: &Map, saved: &Map) -> Result<()> {
    ensure!(!has_markers(new) || has_markers(saved), "it has Git's conflict markers");
    Ok(())
}

impl Look {
    pub fn run(mut self) -> Result<Sighting> {
        let is_gone = !self.places.map.exists();
        let news = if is_gone { None } else { self.arrival()?.map(Box::new) };
        Ok(Sighting { moment: self.moment, seen: self.seen, is_gone, news })
    }

    fn read_files(&mut self) -> Result<Version> {
        let Self { places, saved, seen, .. } = self;
        let is_known = !store::is_interrupted(&places.map)
            && ContentHash::of_file(&places.map)? == Some(ContentHash::of_pieces(saved.map.encoded()));
        let version = match is_known {
            true => Version {
                project: std::fs::read(&places.project).unwrap_or(saved.project.clone()),
                ..Version::of_map(saved.map.clone())
            },
            false => Version::of(&store::open_like(&places.map, Some(&places.root), Some(&saved.map))?),
        };
        let known = std::mem::take(&mut seen.images);
        seen.lost_images.clear();
        // One that cannot be read keeps its pixels, which are then unsaved work.
        Ok(version.completed(|path| {
            let read = || {
                let bytes = std::fs::read(places.file(&Part::Image(path.to_owned())).ok()?).ok()?;
                let fingerprint = ContentHash::of(&bytes);
                let image = known.get(&fingerprint).cloned().or_else(|| Raster::decode(&bytes).ok().map(Arc::new))?;
                Some((fingerprint, saved.images.get(path).filter(|old| **old == image).cloned().unwrap_or(image)))
            };
            let found = read().inspect(|(fingerprint, image)| drop(seen.images.insert(*fingerprint, image.clone())));
            let kept = || saved.images.get(path).cloned().inspect(|_| seen.lost_images.push(path.to_owned()));
            found.map(|(_, image)| image).or_else(kept)
        }))
    }

    fn arrival(&mut self) -> Result<Option<Arrival>> {
        let on_disk = self.read_files()?;
        let unmerged = Unmerged::find(&self.places, &on_disk);
        let before = std::mem::replace(&mut self.seen.unmerged, unmerged.as_ref().map(|it| it.signature.clone()));
        let unmerged = unmerged.filter(|it| before.as_ref() != Some(&it.signature));
        if unmerged.is_none() && on_disk.is_same(&self.saved) {
            return Ok(None);
        }
        let (mut notes, mut disputes, mut theirs) = (Vec::new(), Vec::new(), on_disk.clone());
        if let Some(unmerged) = &unmerged {
            let sides = unmerged.sides(&self.level, &self.places, &on_disk)?;
            let (merged, mut dispute) = Dispute::merge(Party::Git, sides.clone(), &mut notes);
            let conflicts = dispute.as_ref().map_or(&[][..], |dispute| &dispute.conflicts);
            let is_unmerged = |part: &Part| unmerged.includes(&self.places, part);
            let settled = git::where_git_left_off(&on_disk, &sides, &merged, conflicts, is_unmerged);
            theirs = settled.keep_in(merged, &on_disk, &sides);
            if let Some(dispute) = &mut dispute {
                dispute.conflicts.retain(|conflict| !settled.covers(conflict));
            }
            disputes.extend(dispute.filter(|dispute| !dispute.conflicts.is_empty()));
        }
        // Images that have not loaded yet are as they are on disk.
        let [saved, current] =
            [&self.saved, &self.current].map(|it| it.clone().completed(|path| on_disk.images.get(path).cloned()));
        ensure_whole(&theirs.map, &saved.map)?;
        let merged = if current.is_same(&saved) {
            theirs.clone()
        } else {
            ensure_unmarked(&theirs.map, &saved.map)?;
            let (merged, dispute) =
                Dispute::merge(Party::Disk, [saved.clone(), current.clone(), theirs.clone()], &mut notes);
            disputes.extend(dispute);
            merged
        };
        let news = News {
            before: current.clone(),
            summary: compare::diff(&saved, &theirs).summary(),
            is_merged: !merged.is_same(&on_disk) || !disputes.is_empty(),
            is_from_git: unmerged.is_some(),
            conflicts: disputes.iter().map(|dispute| dispute.conflicts.len()).sum(),
            notes,
        };
        Ok(Some(Arrival { rewrite: Rewrite::new(&current, &merged), on_disk, disputes, news }))
    }
}

impl Document {
    /// As of the last look.
    pub fn is_unmerged_in_git(&self) -> bool {
        self.seen.unmerged.is_some()
    }

    /// The terrain images that are shown, but whose files were gone or unreadable at the last look.
    pub fn lost_images(&self) -> &[String] {
        &self.seen.lost_images
    }

    /// `None` for a map that has no file.
    pub fn look_at_files(&self) -> Option<Look> {
        Some(Look {
            places: self.places()?,
            moment: self.moment(),
            level: self.level.clone(),
            saved: self.saved.version.clone(),
            current: self.current_version(),
            seen: self.seen.clone(),
        })
    }

    /// With no unsaved work this reloads, and otherwise it merges. Neither is a step of the history.
    pub fn take_in(&mut self, Sighting { moment, seen, is_gone, news }: Sighting) -> TakenIn {
        if moment != self.moment() {
            return TakenIn::TooLate;
        }
        // That merge has been committed or given up.
        if self.seen.unmerged.is_some() && self.seen.unmerged != seen.unmerged {
            self.close_disputes_with(Party::Git);
        }
        self.saved.serial += u64::from(self.seen.lost_images != seen.lost_images);
        self.seen = seen;
        let was_gone = std::mem::replace(&mut self.saved.lacks_files, is_gone);
        self.saved.serial += u64::from(was_gone != is_gone || news.is_some());
        let Some(arrival) = news else { return if is_gone && !was_gone { TakenIn::Gone } else { TakenIn::Nothing } };
        let Arrival { on_disk, rewrite, disputes, news } = *arrival;
        // What the document shows of an image must not change under it before the rest does.
        for path in on_disk.changed_images(&self.saved.version) {
            let own = self.level.images.get(&path).or(self.saved.version.images.get(&path)).cloned();
            self.level.images.replace(&path, own);
        }
        self.saved.version = on_disk;
        self.take_outside_change(rewrite);
        self.open_disputes(disputes);
        self.saved.revision = Some(self.history.revision()).filter(|_| !news.is_merged);
        TakenIn::News(Box::new(news))
    }
}
