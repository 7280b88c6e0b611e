//! Pairs objects: by identical text, then equal values, then type and position, then order between neighbours
//! that are paired already.

use std::collections::BTreeMap;
use std::ops::Range;

use engine_base::space::Side;
use engine_map::Object;
use foldhash::HashSet;
use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};

use super::Pairs;
use crate::compare::hash;
use crate::compare::listing::{Listing, bits, pose_and_properties, shared_pages, values};
use crate::compare::sequence::in_order;

/// Comparing each with each is left out for larger groups.
const MOST_COMPARED: usize = 64;

/// So many objects that all went the same way are taken to have been moved as a group.
const FEWEST_TOGETHER: usize = 3;

type Sign = fn(&Object<'_>) -> u64;

const TYPE: Sign = |it| hash(it.type_name());
const ALL_BUT_POS: Sign = |it| hash(&(it.type_name(), pose_and_properties(it)));
/// Those that an object keeps only by staying where it was.
const SIGNS_OF_STAYING: [Sign; 4] = [
    |it| hash(it.text()),
    values,
    |it| hash(&(it.type_name(), bits(it.transform().pos))),
    |it| hash(&(it.type_name(), bits(it.transform().pos.with_y(0.0)))),
];

/// The objects of one zone, in the old list and in the new.
type Ranges = [Range<usize>; 2];

/// The pairs that kept their order, as runs that follow one another on both sides. What lies between two is a gap.
struct Anchors {
    /// The first pair of each, and how many pairs come before that.
    runs: Vec<([usize; 2], usize)>,
    count: usize,
}

impl Anchors {
    /// They must be in order.
    fn of(pairs: impl Iterator<Item = [usize; 2]>) -> Self {
        let (mut runs, mut count, mut next) = (Vec::new(), 0, None);
        for pair in pairs {
            if next.replace(pair.map(|at| at + 1)) != Some(pair) {
                runs.push((pair, count));
            }
            count += 1;
        }
        Self { runs, count }
    }

    /// How many come before a place.
    fn gap(&self, side: usize, at: usize) -> usize {
        let after = self.runs.partition_point(|(first, _)| first[side] < at);
        let Some((first, before)) = after.checked_sub(1).map(|run| self.runs[run]) else { return 0 };
        (before + at - first[side]).min(self.runs.get(after).map_or(self.count, |next| next.1))
    }

    fn old(&self, anchor: usize) -> Option<usize> {
        let (first, before) = self.runs[..self.runs.partition_point(|run| run.1 <= anchor)].last()?;
        (anchor < self.count).then(|| first[0] + anchor - before)
    }
}

/// Objects of one gap that share a sign.
struct Group {
    olds: Vec<usize>,
    news: Vec<usize>,
    /// New objects go to the end of a zone, so only there can one have taken the place of another.
    is_last: bool,
}

struct Matcher<'a> {
    sides: [&'a Listing<'a>; 2],
    zones: &'a Pairs,
    pairs: Pairs,
    doubtful: HashSet<usize>,
}

/// Also gives the old objects whose fate is a guess.
pub fn pair(sides: [&Listing<'_>; 2], zones: &Pairs) -> (Pairs, HashSet<usize>) {
    let pairs = Pairs::none(sides[0].count(), sides[1].count());
    let mut matcher = Matcher { sides, zones, pairs, doubtful: HashSet::default() };
    let ranges: Vec<_> = zones.all().map(|zones| matcher.pair_those_that_stayed(zones)).collect();
    matcher.pair_across_zones(|it| Some(hash(&(it.type_name(), bits(it.world_transform().pos)))), |_, _| true);
    let is_distinct = |it: &Object<'_>| it.transform().rotate != DVec3::ZERO || !it.properties().is_empty();
    let told = matcher.pair_across_zones(|it| is_distinct(it).then(|| ALL_BUT_POS(it)), |_, _| true);
    ranges.iter().for_each(|ranges| matcher.pair_by_order(ranges));
    matcher.pair_across_zones(|it| Some(ALL_BUT_POS(it)), Matcher::crossed_a_border);
    matcher.pair_those_that_moved_together(&told);
    ranges.iter().for_each(|ranges| matcher.guess(ranges));
    matcher.doubt_the_ends_of_zones();
    matcher.doubt_removals();
    (matcher.pairs, matcher.doubtful)
}

/// A point in thousandths of a unit, so that equal moves compare equal.
fn millimetres(point: DVec2) -> I64Vec2 {
    const FAR: DVec2 = DVec2::splat(1e18);
    (point * 1e3).round().clamp(-FAR, FAR).as_i64vec2()
}

impl Matcher<'_> {
    fn object(&self, side: usize, at: usize) -> Object<'_> {
        self.sides[side].object(at)
    }

    fn is_settled(&self, ranges: &Ranges) -> bool {
        (0..2).any(|side| self.pairs.free(side, ranges[side].clone()).next().is_none())
    }

    fn anchors(&self, [olds, news]: &Ranges) -> Anchors {
        let within = |old| Some([old, self.pairs.new_of(old).filter(|new| news.contains(new))?]);
        let all = Anchors::of(olds.clone().filter_map(within));
        match all.runs.is_sorted_by_key(|(first, _)| first[1]) {
            true => all,
            false => {
                Anchors::of(in_order(&olds.clone().filter_map(within).collect::<Vec<_>>(), |pair| pair[1]).into_iter())
            }
        }
    }

    fn in_gaps(&self, ranges: &Ranges, sign: Sign) -> Vec<Group> {
        if self.is_settled(ranges) {
            return Vec::new();
        }
        let anchors = self.anchors(ranges);
        let key = |side, at| Some(hash(&(anchors.gap(side, at), sign(&self.object(side, at)))));
        let group =
            |[olds, news]: [Vec<usize>; 2]| Group { is_last: anchors.gap(0, olds[0]) == anchors.count, olds, news };
        self.pairs.groups(ranges.clone(), key).into_iter().map(group).collect()
    }

    fn pair_those_that_stayed(&mut self, zones: [usize; 2]) -> Ranges {
        let ranges = [0, 1].map(|side| self.sides[side].objects_of(zones[side]));
        if let [Some(old), Some(new)] = [0, 1].map(|side| self.sides[side].terrain_of(zones[side])) {
            self.pairs.join(old, new);
        }
        for [olds, news] in shared_pages(self.sides, zones) {
            for (old, new) in olds.zip(news) {
                if self.pairs.is_free(0, old) && self.pairs.is_free(1, new) {
                    self.pairs.join(old, new);
                }
            }
        }
        let [olds, news] = ranges.clone();
        self.pair_identical_run(olds.clone().zip(news.clone()));
        self.pair_identical_run(olds.rev().zip(news.rev()));
        for sign in SIGNS_OF_STAYING {
            if self.is_settled(&ranges) {
                break;
            }
            let anywhere =
                |matcher: &Self| matcher.pairs.groups(ranges.clone(), |side, at| Some(sign(&matcher.object(side, at))));
            let (even, uneven): (Vec<_>, Vec<_>) =
                anywhere(self).into_iter().partition(|it| it[0].len() == it[1].len());
            even.iter().for_each(|[olds, news]| self.pairs.join_in_order(olds, news));
            if !uneven.is_empty() {
                self.in_gaps(&ranges, sign).iter().for_each(|group| self.pair_twins(&group.olds, &group.news));
                anywhere(self).iter().for_each(|[olds, news]| self.pair_twins(olds, news));
            }
        }
        ranges
    }

    fn pair_identical_run(&mut self, run: impl Iterator<Item = (usize, usize)>) {
        for (old, new) in run {
            if self.pairs.is_free(0, old) && self.pairs.is_free(1, new) {
                if self.object(0, old).text() != self.object(1, new).text() {
                    break;
                }
                self.pairs.join(old, new);
            } else if self.pairs.new_of(old) != Some(new) {
                break;
            }
        }
    }

    fn pair_twins(&mut self, olds: &[usize], news: &[usize]) {
        self.pairs.join_in_order(olds, news);
        if olds.len() > news.len() {
            self.doubtful.extend(olds);
        }
    }

    /// Only where one old object and one new are left with a sign. Gives the pairs.
    fn pair_across_zones(
        &mut self,
        sign: impl Fn(&Object<'_>) -> Option<u64>,
        fits: fn(&Self, [usize; 2]) -> bool,
    ) -> Vec<[usize; 2]> {
        let mut found = self.only_candidates(|_, object| sign(object));
        found.retain(|pair| fits(self, *pair));
        found.iter().for_each(|&[old, new]| self.pairs.join(old, new));
        found
    }

    fn free_groups(&self, sign: impl Fn(usize, &Object<'_>) -> Option<u64>) -> Vec<[Vec<usize>; 2]> {
        let all = self.sides.map(|side| 0..side.count());
        let key = |side, at| Some(self.object(side, at)).filter(|it| !it.is_terrain()).and_then(|it| sign(side, &it));
        if self.is_settled(&all) { Vec::new() } else { self.pairs.groups(all, key) }
    }

    fn only_candidates(&self, sign: impl Fn(usize, &Object<'_>) -> Option<u64>) -> Vec<[usize; 2]> {
        let groups = self.free_groups(sign).into_iter();
        groups.filter(|[olds, news]| olds.len() == 1 && news.len() == 1).map(|it| it.map(|side| side[0])).collect()
    }

    /// A group that was cut and pasted is listed anew, but all of it went the same way. `told` are pairs that show ways.
    fn pair_those_that_moved_together(&mut self, told: &[[usize; 2]]) {
        const MOST_WAYS_TRIED: usize = 8;
        let place = |object: &Object<'_>| millimetres(object.world_transform().pos.xz());
        let way = |[old, new]: [usize; 2]| (place(&self.object(1, new)) - place(&self.object(0, old))).to_array();
        // By each way, how many are known to have gone it and how many may have.
        let mut ways = BTreeMap::<_, [usize; 2]>::new();
        told.iter().for_each(|pair| ways.entry(way(*pair)).or_default()[0] += 1);
        for group in self.free_groups(|_, object| Some(ALL_BUT_POS(object))) {
            ways.entry(way(group.map(|side| side[0]))).or_default()[1] += 1;
        }
        let mut ways: Vec<_> = ways.into_iter().collect();
        ways.sort_by_key(|(_, [known, likely])| std::cmp::Reverse(known + likely));
        for (way, [known, _]) in ways.into_iter().take(MOST_WAYS_TRIED) {
            let ends = [I64Vec2::from(way), I64Vec2::ZERO];
            let found =
                self.only_candidates(|side, it| Some(hash(&(ALL_BUT_POS(it), (place(it) + ends[side]).to_array()))));
            if known + found.len() >= FEWEST_TOGETHER {
                found.iter().for_each(|&[old, new]| self.pairs.join(old, new));
                if known == 0 {
                    self.doubt_rows(&found);
                }
            }
        }
    }

    /// An evenly spaced row fits another at several shifts. Only a kind with none left over says which is right.
    fn doubt_rows(&mut self, found: &[[usize; 2]]) {
        let left_over =
            (0..2).flat_map(|side| self.pairs.free(side, 0..self.sides[side].count()).map(move |at| (side, at)));
        let kinds: HashSet<_> = left_over.map(|(side, at)| ALL_BUT_POS(&self.object(side, at))).collect();
        if found.iter().all(|[old, _]| kinds.contains(&ALL_BUT_POS(&self.object(0, *old)))) {
            self.doubtful.extend(found.iter().map(|[old, _]| old));
        }
    }

    fn crossed_a_border(&self, [old, new]: [usize; 2]) -> bool {
        let (listing, to) = (self.sides[1], self.object(1, new).zone());
        let Some(from) = self.zones.new_of(self.sides[0].zone_of(old)).map(|zone| listing.zone(zone)) else {
            return false;
        };
        let is_linked = |side| listing.map.neighbor(from, side).is_some_and(|zone| zone.id() == to.id());
        from.id() != to.id() && Side::ALL.into_iter().any(is_linked)
    }

    fn pair_by_order(&mut self, ranges: &Ranges) {
        let position: Sign = |it| hash(&bits(it.transform().pos));
        for (sign, is_telling) in [(position, true), (ALL_BUT_POS, true), (TYPE, false)] {
            for Group { olds, news, is_last } in self.in_gaps(ranges, sign) {
                let is_sure = match is_last {
                    true if is_telling => olds.len() <= news.len() && self.move_alike(&olds, &news),
                    true => matches!((&olds[..], &news[..]), (&[old], &[new]) if self.keeps_a_trait(old, new)),
                    false => olds.len() == news.len(),
                };
                if is_sure {
                    self.pairs.join_in_order(&olds, &news);
                }
            }
        }
    }

    /// Whether it is still near, with a rotation, scale or property that not every object has.
    fn keeps_a_trait(&self, old: usize, new: usize) -> bool {
        const NEAR: f64 = 10.0;
        let (before, after) = (self.object(0, old), self.object(1, new));
        let (was, is) = (before.transform(), after.transform());
        self.distance(old, new) < NEAR
            && ((was.rotate == is.rotate && is.rotate != DVec3::ZERO)
                || (was.scale == is.scale && is.scale != DVec3::ONE)
                || before.properties().iter().any(|property| after.properties().contains(property)))
    }

    fn distance(&self, old: usize, new: usize) -> f64 {
        self.object(0, old).transform().pos.distance(self.object(1, new).transform().pos)
    }

    /// Whether, paired in order, all went the same way, or each is still nearest to where it was.
    fn move_alike(&self, olds: &[usize], news: &[usize]) -> bool {
        let step = |(old, new): (&usize, &usize)| {
            (self.object(1, *new).transform().pos - self.object(0, *old).transform().pos).with_y(0.0)
        };
        let is_nearest = |(old, new): (&usize, &usize)| {
            olds.iter().all(|other| self.distance(*other, *new) >= self.distance(*old, *new))
        };
        let first = step((&olds[0], &news[0]));
        olds.iter().zip(news).all(|pair| step(pair).abs_diff_eq(first, 1e-3))
            || (olds.len() <= MOST_COMPARED && olds.iter().zip(news).all(is_nearest))
    }

    fn guess(&mut self, ranges: &Ranges) {
        self.doubt_copies(ranges);
        for Group { olds, news, .. } in self.in_gaps(ranges, TYPE) {
            self.doubtful.extend(&olds);
            if olds.len().max(news.len()) > MOST_COMPARED {
                self.pairs.join_in_order(&olds, &news);
                continue;
            }
            let mut tries: Vec<_> = olds.iter().flat_map(|old| news.iter().map(|new| (*old, *new))).collect();
            tries.sort_by(|left, right| self.distance(left.0, left.1).total_cmp(&self.distance(right.0, right.1)));
            for (old, new) in tries {
                if self.pairs.is_free(0, old) && self.pairs.is_free(1, new) {
                    self.pairs.join(old, new);
                }
            }
        }
        for Group { olds, news, is_last } in self.in_gaps(ranges, |_| 0) {
            if !is_last {
                self.doubtful.extend(&olds);
                if olds.len() == news.len() {
                    self.pairs.join_in_order(&olds, &news);
                }
            }
        }
    }

    /// New objects go to the end of a zone. So deleting an object and placing its like can give the very file that
    /// dragging it gives, wherever no object that stayed is listed after it. Only a move that several share tells.
    fn doubt_the_ends_of_zones(&mut self) {
        let mut by_way = BTreeMap::<_, Vec<usize>>::new();
        for zone in 0..self.sides[1].map.zones().len() {
            for new in self.sides[1].objects_of(zone).rev() {
                let Some(old) = self.pairs.old_of(new) else { continue };
                let (before, after) = (self.object(0, old), self.object(1, new));
                let is_at_home = self.zones.new_of(self.sides[0].zone_of(old)) == Some(zone);
                let [from, to] =
                    [before, after].map(|it| if is_at_home { it.transform() } else { it.world_transform() });
                let way = millimetres(to.pos.xz()) - millimetres(from.pos.xz());
                let has_stayed = way == I64Vec2::ZERO && before.type_name() == after.type_name();
                if after.is_terrain() || (has_stayed && is_at_home) {
                    break;
                }
                if !has_stayed {
                    by_way.entry(way.to_array()).or_default().push(old);
                }
            }
        }
        let alone = by_way.into_iter().filter(|(way, olds)| *way == [0; 2] || olds.len() < FEWEST_TOGETHER);
        self.doubtful.extend(alone.flat_map(|(_, olds)| olds));
    }

    /// An object that seems to be gone may have been dragged over a border, if its like has appeared anywhere. One of
    /// its type may be it too, turned or changed as well, if there is little else to explain.
    fn doubt_removals(&mut self) {
        const FEW: usize = 8;
        let alike = self.free_groups(|_, object| Some(ALL_BUT_POS(object)));
        self.doubtful.extend(alike.into_iter().flat_map(|[olds, _]| olds));
        for [olds, news] in self.free_groups(|_, object| Some(TYPE(object))) {
            let home = |old: usize| self.zones.new_of(self.sides[0].zone_of(old));
            let may_have_left = |old: &usize| news.iter().any(|new| home(*old) != Some(self.sides[1].zone_of(*new)));
            let suspects: Vec<_> = olds.iter().copied().filter(|old| olds.len() <= FEW && may_have_left(old)).collect();
            self.doubtful.extend(suspects);
        }
    }

    /// An object that seems to have gone to the end of the list, leaving a stranger in its place, may be that
    /// stranger: it was duplicated, and then the original was moved.
    fn doubt_copies(&mut self, ranges: &Ranges) {
        let strangers: Vec<_> = self.pairs.free(1, ranges[1].clone()).collect();
        if strangers.is_empty() {
            return;
        }
        let anchors = self.anchors(ranges);
        for run in strangers.chunk_by(|left, right| anchors.gap(1, *left) == anchors.gap(1, *right)) {
            let gap = anchors.gap(1, run[0]);
            let from = gap.checked_sub(1).and_then(|before| anchors.old(before)).map_or(ranges[0].start, |old| old + 1);
            let next = anchors.old(gap).filter(|_| anchors.count - gap > run.len());
            let types: HashSet<_> = run.iter().map(|new| TYPE(&self.object(1, *new))).collect();
            let is_suspect = |old: &usize| {
                self.pairs.new_of(*old).is_some_and(|new| new > run[0]) && types.contains(&TYPE(&self.object(0, *old)))
            };
            let suspects: Vec<_> = (from..next.unwrap_or(ranges[0].end)).filter(is_suspect).collect();
            self.doubtful.extend(suspects);
        }
    }
}
