//! The guest's copy of the manifest, and how much of it has arrived.
//!
//! A path is **shown** to the assets only once all the files of its listing are in the cache, so that a model never
//! loads without its textures. Until then they see its last listing, or that it is awaited.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::cache::room_for;
use super::fetcher::WantList;
use super::hub::Fetching;
use super::source::FileTable;
use crate::error::{MirrorError, within};
use crate::limits::{LONGEST_PATH, MOST_PATHS};
use crate::nearness::NearFirst;
use crate::wire::{Content, Listing};

const PATHS: &str = "paths of files";

#[derive(Default)]
pub struct Files {
    listings: HashMap<String, Arc<Listing>>,
    /// How many paths the listings have, with those that models name.
    path_count: usize,
    pub expected_bytes: u64,
    order: NearFirst,
    /// The place in the order of each path that the level uses.
    ranks: HashMap<String, usize>,
    shown: HashMap<String, Arc<Listing>>,
    /// The ranks of the paths that are not shown as they are listed, in order.
    unshown: Vec<usize>,
    unlisted_count: usize,
    present: HashSet<Content>,
    missing: HashSet<Content>,
    progress: Fetching,
    /// What was lost from the cache, and has not arrived again.
    lost: HashSet<Content>,
    repairs: HashMap<Content, u64>,
    has_unshown_repair: bool,
}

impl Files {
    pub fn set_listing(&mut self, path: String, listing: Option<Listing>) -> Result<(), MirrorError> {
        let weight = |listing: &Listing| 1 + listing.named.len();
        self.path_count -= self.listings.remove(&path).map_or(0, |old| weight(&old));
        let Some(listing) = listing else { return Ok(()) };
        let names = listing.files().map(|file| &file.name).chain(listing.named.iter().map(|(spelling, _)| spelling));
        within(names.map(String::len).fold(path.len(), usize::max), LONGEST_PATH, "bytes in a path")?;
        self.path_count += weight(&listing);
        self.listings.insert(path, Arc::new(listing));
        within(self.path_count, MOST_PATHS, PATHS)
    }

    /// Sets the paths that the level uses. [`Files::plan`] must follow.
    pub fn set_order(&mut self, order: NearFirst) -> Result<(), MirrorError> {
        within(order.paths.len(), MOST_PATHS, PATHS)?;
        self.ranks = order.paths.iter().cloned().zip(0..).collect();
        self.shown.retain(|path, _| self.ranks.contains_key(path));
        self.order = order;
        Ok(())
    }

    /// Works out what to fetch, starting with the `chunks` of a revision. Only what the level uses is.
    pub fn plan(&mut self, chunks: &[Content], cache_limit: u64) -> Result<WantList, MirrorError> {
        let listings = self.order.paths.iter().filter_map(|path| self.listings.get(path));
        let contents =
            chunks.iter().copied().chain(listings.flat_map(|listing| listing.files()).map(|file| file.content));
        let mut needed = HashSet::new();
        let contents: Vec<_> = contents.filter(|content| needed.insert(*content)).collect();
        let room = contents.iter().map(|content| room_for(content.size)).fold(0, u64::saturating_add);
        if room.max(self.expected_bytes) > cache_limit {
            return Err(MirrorError::TooLarge { bytes: room.max(self.expected_bytes), limit: cache_limit });
        }
        // The cache may let go of the rest.
        self.present.retain(|content| needed.contains(content));
        self.lost.retain(|content| needed.contains(content));
        self.repairs.retain(|content, _| needed.contains(content));
        self.missing = &needed - &self.present;

        self.unshown = (0..self.order.paths.len()).filter(|rank| !self.is_shown(&self.order.paths[*rank])).collect();
        self.unlisted_count = self.order.paths.iter().filter(|path| !self.listings.contains_key(*path)).count();
        let listed_bytes: u64 = contents.iter().map(|content| content.size).sum();
        self.progress = Fetching {
            done_bytes: self.present.iter().map(|content| content.size).sum(),
            total_bytes: listed_bytes.max(if self.unlisted_count > 0 { self.expected_bytes } else { 0 }),
        };
        Ok(WantList {
            missing: contents.into_iter().filter(|content| self.missing.contains(content)).collect(),
            needed: needed.iter().map(|content| content.digest).collect(),
        })
    }

    pub fn note_arrival(&mut self, content: Content) {
        if self.missing.remove(&content) {
            self.present.insert(content);
            self.progress.done_bytes += content.size;
            if self.lost.remove(&content) {
                *self.repairs.entry(content).or_default() += 1;
                self.has_unshown_repair = true;
            }
        }
    }

    /// Notes that some content is no longer in the cache. [`Files::plan`] must follow.
    pub fn note_loss(&mut self, content: Content) {
        self.present.remove(&content);
        self.lost.insert(content);
    }

    /// Shows every path whose files have all arrived, and gives the table for the assets.
    pub fn show(&mut self) -> FileTable {
        for rank in std::mem::take(&mut self.unshown) {
            match self.arrived_listing(rank) {
                Some(listing) => drop(self.shown.insert(self.order.paths[rank].clone(), listing.clone())),
                None => self.unshown.push(rank),
            }
        }
        self.has_unshown_repair = false;
        let mut table = FileTable::default();
        table.repairs = self.repairs.clone();
        for path in &self.order.paths {
            table.add(path, self.shown.get(path).map(Arc::as_ref));
        }
        table
    }

    /// Whether what there is to show should not wait for more: it completes the surroundings or the whole.
    pub fn has_urgent_arrivals(&self) -> bool {
        let mut near = self.unshown.iter().take_while(|rank| **rank < self.order.near).peekable();
        let completes_near = near.peek().is_some() && near.all(|rank| self.arrived_listing(*rank).is_some());
        let completes_all = !self.unshown.is_empty() && self.missing.is_empty() && self.unlisted_count == 0;
        completes_near || completes_all || self.has_unshown_repair
    }

    /// Whether any path that is not shown has all its files now.
    pub fn has_arrivals(&self) -> bool {
        self.unshown.iter().any(|rank| self.arrived_listing(*rank).is_some())
    }

    fn arrived_listing(&self, rank: usize) -> Option<&Arc<Listing>> {
        let listing = self.listings.get(&self.order.paths[rank])?;
        listing.files().all(|file| self.has(file.content)).then_some(listing)
    }

    pub fn has(&self, content: Content) -> bool {
        self.present.contains(&content)
    }

    /// Whether the assets see a path as the host has last listed it.
    fn is_shown(&self, path: &str) -> bool {
        self.listings.get(path).is_some_and(|listing| self.shown.get(path) == Some(listing))
    }

    /// Whether the level uses a path, and the assets do not have its latest files yet.
    pub fn is_behind(&self, path: &str) -> bool {
        self.ranks.contains_key(path) && !self.is_shown(path)
    }

    pub fn is_near(&self, path: &str) -> bool {
        self.ranks.get(path).is_some_and(|rank| *rank < self.order.near)
    }

    pub fn shows_surroundings(&self) -> bool {
        self.unshown.first().is_none_or(|rank| *rank >= self.order.near)
    }

    pub fn is_complete(&self) -> bool {
        self.unshown.is_empty() && self.missing.is_empty()
    }

    pub fn progress(&self) -> Fetching {
        self.progress
    }
}
