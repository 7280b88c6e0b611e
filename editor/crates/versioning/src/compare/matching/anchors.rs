//! The paired objects of a zone that kept their order, which divide the others into gaps.

use std::ops::Range;

use super::pairs::{NEW, OLD, Pairs};
use crate::compare::sequence::longest_increasing;

/// Anchors that follow one another in both versions.
#[derive(Clone, Copy)]
struct Block {
    /// The indices of its first pair.
    first: [usize; 2],
    anchors_before: usize,
}

/// The pairs that kept their order. Gap `n` is what lies between anchor `n` and the one before it.
pub struct Anchors {
    blocks: Vec<Block>,
    pub count: usize,
}

impl Anchors {
    pub fn within(pairs: &Pairs, [olds, news]: &[Range<usize>; 2]) -> Self {
        let within = || pairs.within(olds.clone(), news.clone());
        let all = Self::of(within());
        if all.blocks.is_sorted_by_key(|block| block.first[NEW]) {
            return all;
        }
        Self::of(longest_increasing(&within().collect::<Vec<_>>(), |pair| pair[NEW]))
    }

    /// Gathers pairs, which must be in the old order, into blocks.
    fn of(pairs: impl IntoIterator<Item = [usize; 2]>) -> Self {
        let mut anchors = Self { blocks: Vec::new(), count: 0 };
        let mut next_in_block = None;
        for pair in pairs {
            if next_in_block != Some(pair) {
                anchors.blocks.push(Block { first: pair, anchors_before: anchors.count });
            }
            next_in_block = Some(pair.map(|index| index + 1));
            anchors.count += 1;
        }
        anchors
    }

    /// The gap that an object of one version is in, which is the count of the anchors before it.
    pub fn gap_of(&self, side: usize, index: usize) -> usize {
        let (earlier, later) = self.blocks.split_at(self.blocks.partition_point(|block| block.first[side] < index));
        let Some(block) = earlier.last() else { return 0 };
        let anchors_to_its_end = later.first().map_or(self.count, |next| next.anchors_before);
        (block.anchors_before + index - block.first[side]).min(anchors_to_its_end)
    }

    /// The old index of an anchor, if there are that many.
    pub fn old_index(&self, anchor: usize) -> Option<usize> {
        if anchor >= self.count {
            return None;
        }
        let block = self.blocks[..self.blocks.partition_point(|block| block.anchors_before <= anchor)].last()?;
        Some(block.first[OLD] + anchor - block.anchors_before)
    }
}
