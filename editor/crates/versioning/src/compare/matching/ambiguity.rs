//! The last passes of matching objects: best guesses, and marking each object that other edits would explain as well.

use std::collections::BTreeMap;

use foldhash::HashSet;
use glam::{I64Vec2, Vec3Swizzles};

use super::anchors::Anchors;
use super::matcher::{
    FEWEST_MOVED_TOGETHER, GapGroup, MOST_COMPARED, Matcher, Ranges, millimetres, signature_without_position,
    type_signature,
};
use super::pairs::{Group, NEW, OLD};

impl Matcher<'_> {
    /// Runs all the passes of this module. `zones` has the objects of each zone that both maps have.
    pub fn guess_the_rest(&mut self, zones: &[Ranges]) {
        for ranges in zones {
            self.flag_possible_copies(ranges);
            self.guess_in_gaps(ranges);
        }
        self.flag_possible_replacements();
        self.flag_possible_moves_between_zones();
    }

    /// Pairs what is left in each gap: objects of one type by their distance, and then any others by their order.
    fn guess_in_gaps(&mut self, ranges: &Ranges) {
        for GapGroup { group, .. } in self.groups_in_gaps(ranges, type_signature) {
            self.ambiguous.extend(&group.olds);
            if group.olds.len().max(group.news.len()) > MOST_COMPARED {
                self.pairs.join_in_order(&group);
            } else {
                self.pair_nearest_first(&group);
            }
        }
        for GapGroup { group, is_at_end } in self.groups_in_gaps(ranges, |_| 0) {
            if is_at_end {
                continue;
            }
            self.ambiguous.extend(&group.olds);
            if group.olds.len() == group.news.len() {
                self.pairs.join_in_order(&group);
            }
        }
    }

    fn pair_nearest_first(&mut self, Group { olds, news }: &Group) {
        let mut candidates: Vec<_> = olds.iter().flat_map(|old| news.iter().map(|new| [*old, *new])).collect();
        let distance = |&[old, new]: &[usize; 2]| self.distance(old, new);
        candidates.sort_by(|left, right| distance(left).total_cmp(&distance(right)));
        for [old, new] in candidates {
            self.pairs.join_if_unpaired(old, new);
        }
    }

    /// Marks each object that seems to have gone to the end of the list, leaving a new object in its place. It may be
    /// that new object: it was duplicated, and then the original was moved.
    fn flag_possible_copies(&mut self, ranges: &Ranges) {
        let added: Vec<_> = self.pairs.unpaired(NEW, ranges[NEW].clone()).collect();
        if added.is_empty() {
            return;
        }
        let anchors = Anchors::within(&self.pairs, ranges);
        for added in added.chunk_by(|left, right| anchors.gap_of(NEW, *left) == anchors.gap_of(NEW, *right)) {
            let gap = anchors.gap_of(NEW, added[0]);
            let anchor_before = gap.checked_sub(1).and_then(|anchor| anchors.old_index(anchor));
            // With so few anchors after the gap, those may be the copies themselves.
            let anchor_after = if anchors.count - gap > added.len() { anchors.old_index(gap) } else { None };
            let start = anchor_before.map_or(ranges[OLD].start, |old| old + 1);
            let end = anchor_after.unwrap_or(ranges[OLD].end);
            let types: HashSet<_> = added.iter().map(|new| type_signature(&self.object(NEW, *new))).collect();
            for old in start..end {
                let is_listed_later = self.pairs.new_of(old).is_some_and(|new| new > added[0]);
                if is_listed_later && types.contains(&type_signature(&self.object(OLD, old))) {
                    self.ambiguous.insert(old);
                }
            }
        }
    }

    /// Marks the moved objects at the end of each zone's list. New objects go there, so deleting an object and placing
    /// its like can give the very file that dragging it gives, wherever no object that stayed is listed after it. Only
    /// a displacement that several objects share shows that they were dragged.
    fn flag_possible_replacements(&mut self) {
        let mut by_displacement = BTreeMap::<_, Vec<usize>>::new();
        for zone in 0..self.maps[NEW].zone_count() {
            for new in self.maps[NEW].objects_of(zone).rev() {
                let Some(old) = self.pairs.old_of(new) else { continue };
                let before = self.object(OLD, old);
                let after = self.object(NEW, new);
                let is_in_same_zone = self.former_zone(old) == Some(zone);
                let [from, to] = [before, after]
                    .map(|object| if is_in_same_zone { object.transform() } else { object.world_transform() });
                let displacement = millimetres(to.pos.xz()) - millimetres(from.pos.xz());
                let has_stayed = displacement == I64Vec2::ZERO && before.type_name() == after.type_name();
                if after.is_terrain() || (has_stayed && is_in_same_zone) {
                    break;
                }
                if !has_stayed {
                    by_displacement.entry(displacement.to_array()).or_default().push(old);
                }
            }
        }
        for (displacement, olds) in by_displacement {
            if displacement == [0, 0] || olds.len() < FEWEST_MOVED_TOGETHER {
                self.ambiguous.extend(olds);
            }
        }
    }

    /// Marks each object that seems to be gone, but may have been dragged over a border because its like has appeared
    /// somewhere. A new object of its type may be it too, turned or changed as well, if there is little else to
    /// explain.
    fn flag_possible_moves_between_zones(&mut self) {
        const FEW: usize = 8;
        for group in self.groups_in_map(|_, object| Some(signature_without_position(object))) {
            self.ambiguous.extend(group.olds);
        }
        for Group { olds, news } in self.groups_in_map(|_, object| Some(type_signature(object))) {
            if olds.len() > FEW {
                continue;
            }
            for old in olds {
                let former_zone = self.former_zone(old);
                if news.iter().any(|new| former_zone != Some(self.maps[NEW].zone_of(*new))) {
                    self.ambiguous.insert(old);
                }
            }
        }
    }
}
