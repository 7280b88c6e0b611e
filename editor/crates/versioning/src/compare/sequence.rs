//! Lists whose entries have identities: which kept their order, and the order of two edited lists together.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

/// The most entries whose ranks rise: those that did not move.
pub fn in_order<T: Copy>(entries: &[T], rank: impl Fn(&T) -> usize) -> Vec<T> {
    if entries.is_sorted_by_key(&rank) {
        return entries.to_vec();
    }
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::with_capacity(entries.len()));
    for (index, entry) in entries.iter().enumerate() {
        let length = ends.partition_point(|end| rank(&entries[*end]) < rank(entry));
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut run: Vec<_> = std::iter::successors(ends.last().copied(), |at| before[*at]).map(|at| entries[at]).collect();
    run.reverse();
    run
}

/// Every key of either side, once. Where both put keys in one place, ours come first. `follows_theirs` is asked about
/// each key that they moved, and told whether we moved it somewhere else.
pub fn merged_order<K: Copy + Eq + Hash>(
    [base, ours, theirs]: [&[K]; 3],
    follows_theirs: impl Fn(K, bool) -> bool,
) -> Vec<K> {
    if ours == theirs {
        return ours.to_vec();
    }
    let [in_base, in_ours, in_theirs] = [base, ours, theirs].map(|keys| keys.iter().copied().zip(0..).collect());
    let [in_base, in_ours, in_theirs]: [HashMap<K, usize>; 3] = [in_base, in_ours, in_theirs];
    let ranked = |keys: &[K], by: &HashMap<K, usize>| -> Vec<_> {
        keys.iter().filter_map(|key| Some((*key, *by.get(key)?))).collect()
    };
    let [moved_by_us, moved_by_them] = [ours, theirs].map(|keys| {
        let known = ranked(keys, &in_base);
        let mut stayed = in_order(&known, |it| it.1).into_iter().peekable();
        known.into_iter().filter(|it| stayed.next_if_eq(it).is_none()).map(|it| it.0).collect::<HashSet<K>>()
    });
    let mut anchors = ranked(ours, &in_theirs);
    anchors.retain(|(key, _)| !moved_by_us.contains(key) && !moved_by_them.contains(key));
    let anchors: Vec<_> = in_order(&anchors, |it| it.1).into_iter().map(|(key, at)| [in_ours[&key], at]).collect();
    let takes_their_place = |key: &K| {
        let Some(places) = in_ours.get(key).map(|own| [*own, in_theirs[key]]) else { return false };
        let [own, other] = [0, 1].map(|side| anchors.partition_point(|anchor| anchor[side] < places[side]));
        let is_contested = moved_by_us.contains(key);
        (own != other || !is_contested) && follows_theirs(*key, is_contested)
    };
    let placed_by_them: HashSet<K> = moved_by_them.iter().copied().filter(takes_their_place).collect();
    let (mut order, mut from) = (Vec::with_capacity(ours.len()), [0, 0]);
    for to in anchors.iter().copied().chain([[ours.len(), theirs.len()]]) {
        order.extend(ours[from[0]..to[0]].iter().filter(|key| !placed_by_them.contains(key)));
        order.extend(
            theirs[from[1]..to[1]].iter().filter(|it| placed_by_them.contains(it) || !in_ours.contains_key(it)),
        );
        order.extend(ours.get(to[0]));
        from = to.map(|at| at + 1);
    }
    order
}

#[cfg(test)]
mod tests {
    use super::merged_order;

    fn merged(lists: [&str; 3]) -> String {
        String::from_utf8_lossy(&merged_order(lists.map(str::as_bytes), |_, is_contested| !is_contested)).into()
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
