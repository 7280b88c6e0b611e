//! The three maps of a merge, and what each zone and object is in the others.

use engine_level::prelude::*;
use engine_map::project::{FILE_NAME, Project};
use engine_map::{Map, Object, Zone};

use super::judge::{BASE, OURS, THEIRS};
use crate::compare::listing::{Listing, values};
use crate::compare::matching::{Matching, Pairs, grouped};
use crate::compare::pieces::{self, Piece};
use crate::compare::quiet::{self, Later, Run};
use crate::compare::{Key, Version, hash};

/// Where something is in each version.
pub type Places = [Option<usize>; 3];

pub struct Identities {
    /// From the base to ours, and to theirs.
    pairs: [Pairs; 2],
    /// What both sides added alike.
    twins: Pairs,
}

impl Identities {
    pub fn key(&self, side: usize, at: usize) -> Key {
        match side {
            BASE => Key::Base(at),
            OURS => self.pairs[0].old_of(at).map_or(Key::Ours(at), Key::Base),
            _ => self.pairs[1]
                .old_of(at)
                .map(Key::Base)
                .or(self.twins.old_of(at).map(Key::Ours))
                .unwrap_or(Key::Theirs(at)),
        }
    }

    pub fn places(&self, key: Key) -> Places {
        match key {
            Key::Base(at) => [Some(at), self.pairs[0].new_of(at), self.pairs[1].new_of(at)],
            Key::Ours(at) => [None, Some(at), self.twins.new_of(at)],
            Key::Theirs(at) => [None, None, Some(at)],
        }
    }

    /// Whether either side has added something that the other has not.
    pub fn has_own_additions(&self) -> bool {
        [0, 1].into_iter().any(|side| {
            let mut added = self.pairs[side].free(1, 0..self.pairs[side].new_count());
            added.any(|at| if side == 0 { self.twins.new_of(at) } else { self.twins.old_of(at) }.is_none())
        })
    }

    /// `sign` is asked about what a side added.
    fn new(pairs: [Pairs; 2], counts: [usize; 2], sign: impl Fn(usize, usize) -> u64) -> Self {
        let mut twins = Pairs::none(counts[0], counts[1]);
        let added = [0, 1].map(|side| pairs[side].free(1, 0..counts[side]));
        for [ours, theirs] in grouped(added, |side, at| Some(sign(side + OURS, at))) {
            twins.join_in_order(&ours, &theirs);
        }
        Self { pairs, twins }
    }
}

pub struct Sides<'a> {
    pub versions: [&'a Version; 3],
    /// The merged project, which says which objects are portals and which may float.
    pub project: Project,
    pub listings: [Listing<'a>; 3],
    pub zones: Identities,
    pub objects: Identities,
    doubtful: [foldhash::HashSet<usize>; 2],
}

impl<'a> Sides<'a> {
    pub fn new(versions: [&'a Version; 3], project: &[u8]) -> Self {
        Self::matched(versions, project, Matching::of)
    }

    /// For taking back some of what happened since `old`.
    pub fn going_back(old: &'a Version, new: &'a Version) -> Self {
        Self::matched([new, new, old], &new.project, |new, old| Matching::of(old, new).inverse())
    }

    fn matched(
        versions: [&'a Version; 3],
        project: &[u8],
        match_theirs: fn(&Listing<'_>, &Listing<'_>) -> Matching,
    ) -> Self {
        let project = Project::from_bytes(FILE_NAME.into(), project.to_vec());
        let listings = versions.map(|version| Listing::of(&version.map));
        let [base, ours, theirs] = &listings;
        let (own, other) = rayon::join(|| Matching::of(base, ours), || match_theirs(base, theirs));
        let text = |side: usize, at| hash(&pieces::own_text(listings[side].zone(at)).collect::<String>());
        let zones = Identities::new([own.zones, other.zones], [ours, theirs].map(|it| it.map.zones().len()), text);
        let sign =
            |side: usize, at| hash(&(zones.key(side, listings[side].zone_of(at)), values(&listings[side].object(at))));
        let objects = Identities::new([own.objects, other.objects], [ours, theirs].map(|it| it.count()), sign);
        Self { versions, project, listings, zones, objects, doubtful: [own.doubtful, other.doubtful] }
    }

    pub fn maps(&self) -> [&'a Map; 3] {
        self.listings.each_ref().map(|listing| listing.map)
    }

    pub fn zone(&self, key: Key) -> [Option<&'a Zone>; 3] {
        let places = self.zones.places(key);
        [BASE, OURS, THEIRS].map(|side| places[side].map(|at| self.listings[side].zone(at)))
    }

    pub fn object(&self, key: Key) -> [Option<Object<'a>>; 3] {
        let places = self.objects.places(key);
        [BASE, OURS, THEIRS].map(|side| places[side].map(|at| self.listings[side].object(at)))
    }

    /// The zone that lists an object, in each version.
    pub fn homes(&self, key: Key) -> [Option<Key>; 3] {
        let places = self.objects.places(key);
        [BASE, OURS, THEIRS].map(|side| places[side].map(|at| self.zones.key(side, self.listings[side].zone_of(at))))
    }

    pub fn pieces(&self, side: usize, zone: usize) -> Vec<Piece<'a>> {
        self.pieces_with(side, zone, &[])
    }

    pub fn pieces_with(&self, side: usize, zone: usize, runs: &[Run]) -> Vec<Piece<'a>> {
        let own = |run: &Run| {
            if side == BASE { run.objects.clone() } else { run.objects_in(&self.objects.pairs[side - OURS]) }
        };
        pieces::of_zone(
            &self.listings[side],
            zone,
            |at| self.objects.key(side, at),
            &runs.iter().map(own).collect::<Vec<_>>(),
        )
    }

    /// The objects of a zone that there is nothing to decide about.
    pub fn quiet_runs(&self, key: Key) -> Vec<Run> {
        let [Some(base), Some(ours), Some(theirs)] = self.zones.places(key) else { return Vec::new() };
        let later = [(OURS, ours), (THEIRS, theirs)].map(|(side, zone)| Later {
            listing: &self.listings[side],
            zone,
            pairs: &self.objects.pairs[side - OURS],
        });
        // Which objects have moved in a list is told by counting them, so then a run cannot stand for its own.
        let is_in_order = |Later { listing, zone, pairs }: &Later<'_>| {
            let (stayed, news) =
                (self.listings[BASE].objects_of(base).filter_map(|old| pairs.new_of(old)), listing.objects_of(*zone));
            stayed.filter(|new| news.contains(new)).is_sorted()
        };
        let is_sure = |at: usize| self.doubtful.iter().all(|doubtful| !doubtful.contains(&at));
        if later.iter().all(is_in_order) {
            quiet::runs(&self.listings[BASE], base, &later, is_sure)
        } else {
            Vec::new()
        }
    }

    /// The objects of the base for which it is a guess what either side did to them.
    pub fn doubtful_objects(&self) -> impl Iterator<Item = Key> {
        self.doubtful.iter().flatten().map(|at| Key::Base(*at))
    }

    /// Whether it is a guess what one side did to an object.
    pub fn is_doubtful(&self, side: usize, key: Key) -> bool {
        matches!(key, Key::Base(at) if self.doubtful[side - OURS].contains(&at))
    }

    pub fn starts_location(&self, side: usize, zone: usize) -> bool {
        self.listings[side].map.locations().of_zone(zone).zones().start == zone
    }
}
