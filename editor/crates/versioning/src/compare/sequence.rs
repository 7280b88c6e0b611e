//! Lists whose entries have identities: which kept their order, and the order of two edited lists together.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

/// The longest subsequence whose ranks rise. Those are the entries that did not move.
pub fn longest_increasing<T: Copy>(entries: &[T], rank: impl Fn(&T) -> usize) -> Vec<T> {
    if entries.is_sorted_by_key(&rank) {
        return entries.to_vec();
    }
    // This is patience sorting. For each length, `ends` has the lowest entry that ends a subsequence so long.
    let mut ends = Vec::<usize>::new();
    let mut predecessors = Vec::with_capacity(entries.len());
    for (index, entry) in entries.iter().enumerate() {
        let length = ends.partition_point(|end| rank(&entries[*end]) < rank(entry));
        predecessors.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |index| predecessors[*index]);
    let mut subsequence: Vec<_> = backwards.map(|index| entries[index]).collect();
    subsequence.reverse();
    subsequence
}

/// A key that neither side moved, with its index in each side's list.
#[derive(Clone, Copy)]
struct Anchor {
    ours: usize,
    theirs: usize,
}

/// Every key of either side, once. Where both put keys in one place, ours come first.
///
/// `takes_their_move` is asked about each key that they moved, and is told whether we moved it somewhere else.
pub fn merged_order<K: Copy + Eq + Hash>(
    [base, ours, theirs]: [&[K]; 3],
    takes_their_move: impl Fn(K, bool) -> bool,
) -> Vec<K> {
    if ours == theirs {
        return ours.to_vec();
    }
    let [in_base, in_ours, in_theirs] = [base, ours, theirs].map(index_by_key);
    let moved_by_us = moved_keys(ours, &in_base);
    let moved_by_them = moved_keys(theirs, &in_base);

    let mut unmoved = ranked(ours, &in_theirs);
    unmoved.retain(|(key, _)| !moved_by_us.contains(key) && !moved_by_them.contains(key));
    let anchors: Vec<_> = longest_increasing(&unmoved, |(_, rank)| *rank)
        .into_iter()
        .map(|(key, theirs)| Anchor { ours: in_ours[&key], theirs })
        .collect();

    let mut placed_by_them = HashSet::default();
    for key in moved_by_them {
        let Some(&our_index) = in_ours.get(&key) else { continue };
        let our_gap = anchors.partition_point(|anchor| anchor.ours < our_index);
        let their_gap = anchors.partition_point(|anchor| anchor.theirs < in_theirs[&key]);
        let both_moved = moved_by_us.contains(&key);
        let moved_alike = both_moved && our_gap == their_gap;
        if !moved_alike && takes_their_move(key, both_moved) {
            placed_by_them.insert(key);
        }
    }

    let mut order = Vec::with_capacity(ours.len());
    let mut from = Anchor { ours: 0, theirs: 0 };
    for to in anchors.into_iter().chain([Anchor { ours: ours.len(), theirs: theirs.len() }]) {
        order.extend(ours[from.ours..to.ours].iter().filter(|key| !placed_by_them.contains(*key)));
        let their_gap = theirs[from.theirs..to.theirs].iter();
        order.extend(their_gap.filter(|key| placed_by_them.contains(*key) || !in_ours.contains_key(key)));
        order.extend(ours.get(to.ours));
        from = Anchor { ours: to.ours + 1, theirs: to.theirs + 1 };
    }
    order
}

fn index_by_key<K: Copy + Eq + Hash>(keys: &[K]) -> HashMap<K, usize> {
    keys.iter().copied().zip(0..).collect()
}

/// The keys that another list has too, each with its index there.
fn ranked<K: Copy + Eq + Hash>(keys: &[K], other: &HashMap<K, usize>) -> Vec<(K, usize)> {
    keys.iter().filter_map(|key| Some((*key, *other.get(key)?))).collect()
}

/// The fewest keys whose moves explain the order of a list.
fn moved_keys<K: Copy + Eq + Hash>(keys: &[K], in_base: &HashMap<K, usize>) -> HashSet<K> {
    let old_keys = ranked(keys, in_base);
    let mut unmoved = longest_increasing(&old_keys, |(_, rank)| *rank).into_iter().peekable();
    old_keys.into_iter().filter(|entry| unmoved.next_if_eq(entry).is_none()).map(|(key, _)| key).collect()
}

#[cfg(test)]
mod tests {
    use super::merged_order;

    fn merged(lists: [&str; 3]) -> String {
        String::from_utf8_lossy(&merged_order(lists.map(str::as_bytes), |_, both_moved| !both_moved)).into()
    }

    #[test]
    fn additions_keep_their_places_with_ours_first() {
        assert_eq!(merged(["abc", "axbcy", "abzcw"]), "axbzcyw");
    }

    #[test]
    fn an_addition_does_not_follow_a_neighbour_that_moved() {
        assert_eq!(merged(["abcd", "dabc", "abcdx"]), "dabcx");
        assert_eq!(merged(["abcd", "abcdx", "dabc"]), "dabcx");
    }

    #[test]
    fn what_both_added_brackets_what_each_added() {
        assert_eq!(merged(["a", "(x)a", "(y)a"]), "(xy)a");
    }
}
