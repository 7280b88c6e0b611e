//! Counts the objects of a zone by a hash of their type and transform, so that finding duplicates need not visit them.

use std::hash::BuildHasher;

use engine_level::prelude::*;
use engine_map::{Object, Zone};
use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

/// How many of a zone's objects have each hash, kept up page by page.
#[derive(Default)]
pub struct DuplicateIndex {
    counts: HashMap<u64, u32>,
    repeated: HashSet<u64>,
}

impl DuplicateIndex {
    /// Counts the objects of a page, and returns the hash of each.
    pub fn add_page(&mut self, zone: &Zone, page: usize) -> Vec<u64> {
        let hashes: Vec<_> = zone.objects_of_page(page).map(|object| placement_hash(&object)).collect();
        for &hash in &hashes {
            let count = self.counts.entry(hash).or_default();
            *count += 1;
            if *count == 2 {
                self.repeated.insert(hash);
            }
        }
        hashes
    }

    /// Stops counting the objects of a page that had these hashes.
    pub fn remove_page(&mut self, hashes: &[u64]) {
        for hash in hashes {
            let Some(count @ 2..) = self.counts.remove(hash) else { continue };
            self.counts.insert(*hash, count - 1);
            if count == 2 {
                self.repeated.remove(hash);
            }
        }
    }

    /// Picks the repeated hashes out of those of all the zone's objects, each with its index.
    pub fn repeated_among(&self, hashes: impl Iterator<Item = u64>) -> Vec<(usize, u64)> {
        if self.repeated.is_empty() {
            return Vec::new();
        }
        hashes.enumerate().filter(|(_, hash)| self.repeated.contains(hash)).collect()
    }
}

fn placement_hash(object: &Object<'_>) -> u64 {
    let own = object.transform();
    // Adding 0 turns a negative zero into the plain one.
    let numbers =
        [own.pos, own.rotate, own.scale].map(|vector| vector.to_array().map(|number| (number + 0.0).to_bits()));
    // What is damaged only seems to be at the origin, so its id keeps it apart.
    let id_if_damaged = if object.is_damaged() { Some(object.id()) } else { None };
    FixedState::default().hash_one((object.type_name(), numbers, id_if_damaged))
}
