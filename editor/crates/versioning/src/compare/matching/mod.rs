//! Which zone and object of one version is which of another. Nothing in a map has an id to say so.

mod objects;
mod zones;

use std::num::NonZeroU32;
use std::ops::Range;

use engine_level::prelude::*;
use engine_map::{Map, Patch};
use foldhash::HashSet;

use super::listing::Listing;

/// Entries of an old list and a new one that are the same thing.
#[derive(Clone)]
pub struct Pairs {
    /// Each place counts from 1 here, which halves the room that it takes.
    new_of_old: Vec<Option<NonZeroU32>>,
    old_of_new: Vec<Option<NonZeroU32>>,
}

impl Pairs {
    pub fn none(old_count: usize, new_count: usize) -> Self {
        Self { new_of_old: vec![None; old_count], old_of_new: vec![None; new_count] }
    }

    pub fn new_count(&self) -> usize {
        self.old_of_new.len()
    }

    pub fn new_of(&self, old: usize) -> Option<usize> {
        self.new_of_old[old].map(|new| new.get() as usize - 1)
    }

    pub fn old_of(&self, new: usize) -> Option<usize> {
        self.old_of_new[new].map(|old| old.get() as usize - 1)
    }

    pub fn join(&mut self, old: usize, new: usize) {
        (self.new_of_old[old], self.old_of_new[new]) =
            (NonZeroU32::new(new as u32 + 1), NonZeroU32::new(old as u32 + 1));
    }

    pub fn join_in_order(&mut self, olds: &[usize], news: &[usize]) {
        olds.iter().zip(news).for_each(|(old, new)| self.join(*old, *new));
    }

    /// In the old order.
    pub fn all(&self) -> impl Iterator<Item = [usize; 2]> + '_ {
        (0..self.new_of_old.len()).filter_map(|old| Some([old, self.new_of(old)?]))
    }

    fn is_free(&self, side: usize, at: usize) -> bool {
        [&self.new_of_old, &self.old_of_new][side][at].is_none()
    }

    pub fn free(&self, side: usize, among: Range<usize>) -> impl Iterator<Item = usize> {
        // Nearly all are paired, which can be told of many at a time.
        const STRIDE: usize = 64;
        let strides =
            among.clone().step_by(STRIDE).zip([&self.new_of_old, &self.old_of_new][side][among].chunks(STRIDE));
        let strides = strides.filter(|(_, entries)| entries.iter().fold(false, |any, entry| any | entry.is_none()));
        strides
            .flat_map(|(first, entries)| (first..).zip(entries).filter_map(|(at, entry)| entry.is_none().then_some(at)))
    }

    /// The old and the new entries that are not paired yet and share a key, for each key that both have.
    pub fn groups(&self, among: [Range<usize>; 2], key: impl Fn(usize, usize) -> Option<u64>) -> Vec<[Vec<usize>; 2]> {
        grouped([0, 1].map(|side| self.free(side, among[side].clone())), key)
    }

    fn inverse(self) -> Self {
        Self { new_of_old: self.old_of_new, old_of_new: self.new_of_old }
    }
}

/// The entries of two lists that share a key, for each key that both have.
pub fn grouped(
    lists: [impl Iterator<Item = usize>; 2],
    key: impl Fn(usize, usize) -> Option<u64>,
) -> Vec<[Vec<usize>; 2]> {
    let mut keyed = Vec::new();
    for (side, entries) in lists.into_iter().enumerate() {
        keyed.extend(entries.filter_map(|at| Some((key(side, at)?, side, at))));
    }
    keyed.sort_unstable();
    let split = |run: &[(u64, usize, usize)]| {
        let (olds, news) = run.split_at(run.partition_point(|it| it.1 == 0));
        (!olds.is_empty() && !news.is_empty()).then(|| [olds, news].map(|it| it.iter().map(|it| it.2).collect()))
    };
    keyed.chunk_by(|left, right| left.0 == right.0).filter_map(split).collect()
}

pub struct Matching {
    pub zones: Pairs,
    pub objects: Pairs,
    /// The old objects whose fate is a guess.
    pub doubtful: HashSet<usize>,
}

impl Matching {
    pub fn of(old: &Listing<'_>, new: &Listing<'_>) -> Self {
        let zones = zones::pair([old.map, new.map]);
        let (objects, doubtful) = objects::pair([old, new], &zones);
        Self { zones, objects, doubtful }
    }

    /// The same pairs, for going back from the new to the old.
    pub fn inverse(self) -> Self {
        Self { zones: self.zones.inverse(), objects: self.objects.inverse(), doubtful: HashSet::default() }
    }
}

pub fn pair_zones(old: &Map, new: &Map) -> Pairs {
    zones::pair([old, new])
}

/// What turns `old` into `new`, where each zone and object that is still there keeps its id.
pub fn keeping_ids(old: &Map, new: &Map) -> Patch {
    let before = Listing::of(old);
    let Matching { zones, objects, .. } = Matching::of(&before, &Listing::of(new));
    old.patch_to(
        new,
        |zone| Some(old.zones()[zones.old_of(zone)?].id()),
        |at| Some(before.object(objects.old_of(at)?).id()),
    )
}
