//! A one-to-one pairing between the entries of two lists.

use std::num::NonZeroU32;
use std::ops::Range;

/// The index of the old version's entry in an array of two.
pub const OLD: usize = 0;
/// The index of the new version's entry in an array of two.
pub const NEW: usize = 1;

/// The index of an entry's partner, counted from 1, which halves the room that it takes.
type Partner = Option<NonZeroU32>;

/// The entries of an old list and a new one that are the same thing.
pub struct Pairs {
    new_of_old: Vec<Partner>,
    old_of_new: Vec<Partner>,
}

/// The old and the new entries that share a signature, in order. Neither list is empty.
pub struct Group {
    pub olds: Vec<usize>,
    pub news: Vec<usize>,
}

impl Group {
    /// The pair, if there is just one entry of each version.
    pub fn only_pair(&self) -> Option<[usize; 2]> {
        match (&self.olds[..], &self.news[..]) {
            (&[old], &[new]) => Some([old, new]),
            _ => None,
        }
    }
}

impl Pairs {
    /// Two lists of which nothing is paired yet.
    pub fn none(old_count: usize, new_count: usize) -> Self {
        Self { new_of_old: vec![None; old_count], old_of_new: vec![None; new_count] }
    }

    pub fn new_of(&self, old: usize) -> Option<usize> {
        self.new_of_old[old].map(|new| new.get() as usize - 1)
    }

    pub fn old_of(&self, new: usize) -> Option<usize> {
        self.old_of_new[new].map(|old| old.get() as usize - 1)
    }

    pub fn join(&mut self, old: usize, new: usize) {
        self.new_of_old[old] = NonZeroU32::new(new as u32 + 1);
        self.old_of_new[new] = NonZeroU32::new(old as u32 + 1);
    }

    /// Takes back the pair of an old entry, if it has one.
    pub(super) fn part(&mut self, old: usize) {
        if let Some(new) = self.new_of(old) {
            self.new_of_old[old] = None;
            self.old_of_new[new] = None;
        }
    }

    pub(super) fn are_unpaired(&self, old: usize, new: usize) -> bool {
        self.new_of_old[old].is_none() && self.old_of_new[new].is_none()
    }

    /// Pairs two entries, unless either has a partner already.
    pub(super) fn join_if_unpaired(&mut self, old: usize, new: usize) {
        if self.are_unpaired(old, new) {
            self.join(old, new);
        }
    }

    /// Pairs the first old entry with the first new one, and so on until either list ends.
    pub fn join_in_order(&mut self, group: &Group) {
        for (old, new) in group.olds.iter().zip(&group.news) {
            self.join(*old, *new);
        }
    }

    /// Every pair, in the old order.
    pub fn all(&self) -> impl Iterator<Item = [usize; 2]> + '_ {
        self.within(0..self.new_of_old.len(), 0..self.old_of_new.len())
    }

    /// The pairs whose entries lie in both ranges, in the old order.
    pub fn within(&self, olds: Range<usize>, news: Range<usize>) -> impl Iterator<Item = [usize; 2]> + '_ {
        olds.filter_map(move |old| Some([old, self.new_of(old).filter(|new| news.contains(new))?]))
    }

    /// The entries in a range of the [`OLD`] or the [`NEW`] list that have no partner.
    pub fn unpaired(&self, side: usize, among: Range<usize>) -> impl Iterator<Item = usize> {
        // Nearly all are paired. A fold that never stops early is vectorised, and tells that of a chunk at once.
        const CHUNK: usize = 64;
        let has_unpaired = |chunk: &[Partner]| chunk.iter().fold(false, |any, partner| any | partner.is_none());
        let partners = if side == OLD { &self.new_of_old } else { &self.old_of_new };
        let chunks = among.clone().step_by(CHUNK).zip(partners[among].chunks(CHUNK));
        chunks
            .filter(move |(_, chunk)| has_unpaired(chunk))
            .flat_map(|(first, chunk)| (first..).zip(chunk))
            .filter_map(|(index, partner)| partner.is_none().then_some(index))
    }

    /// The new entries that have no partner.
    pub fn added(&self) -> impl Iterator<Item = usize> {
        self.unpaired(NEW, 0..self.old_of_new.len())
    }

    /// Groups the unpaired entries of two ranges, as [`group_by_signature`] does.
    pub(super) fn unpaired_groups(
        &self,
        among: &[Range<usize>; 2],
        signature: impl Fn(usize, usize) -> Option<u64>,
    ) -> Vec<Group> {
        group_by_signature([OLD, NEW].map(|side| self.unpaired(side, among[side].clone())), signature)
    }

    pub(super) fn inverse(self) -> Self {
        Self { new_of_old: self.old_of_new, old_of_new: self.new_of_old }
    }
}

/// A group for each signature that both lists have. `signature` is given [`OLD`] or [`NEW`] and an entry of that list,
/// and leaves the entry out by returning `None`.
pub fn group_by_signature(
    lists: [impl Iterator<Item = usize>; 2],
    signature: impl Fn(usize, usize) -> Option<u64>,
) -> Vec<Group> {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    struct Entry {
        signature: u64,
        side: usize,
        index: usize,
    }
    let mut entries = Vec::new();
    for (side, list) in lists.into_iter().enumerate() {
        entries.extend(list.filter_map(|index| Some(Entry { signature: signature(side, index)?, side, index })));
    }
    entries.sort_unstable();
    let indices = |entries: &[Entry]| entries.iter().map(|entry| entry.index).collect();
    let mut groups = Vec::new();
    for alike in entries.chunk_by(|left, right| left.signature == right.signature) {
        let (olds, news) = alike.split_at(alike.partition_point(|entry| entry.side == OLD));
        if !olds.is_empty() && !news.is_empty() {
            groups.push(Group { olds: indices(olds), news: indices(news) });
        }
    }
    groups
}
