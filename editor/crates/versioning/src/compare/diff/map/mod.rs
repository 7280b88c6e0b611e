//! Compares two maps by zone, declaration, object and comment.
//!
//! Each array of two holds the old version's entry and then the new one's.

mod comments;
mod images;
mod objects;
mod zones;

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};

use engine_base::progress::Stage;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::ImageRole;
use engine_map::project::Project;
use foldhash::HashSet;

use super::location_moves::LocationMoves;
use super::{generated, group_members};
use crate::compare::indexed_map::IndexedMap;
use crate::compare::matching::{Matching, NEW, OLD};
use crate::compare::pieces::{self};
use crate::compare::sequence::longest_increasing;
use crate::compare::terrain_image::TerrainImage;
use crate::compare::unchanged::{self, LaterZone};
use crate::compare::{Difference, Figure, Key, Subject, Version};

/// The index of a zone or an object in each version that has it.
type Indices = [Option<usize>; 2];

#[derive(Default)]
pub struct MapDiff {
    pub differences: Vec<Difference>,
    /// The images whose stamps show a change to their pixels, by their plain paths, each with its zone.
    pub restamped: BTreeMap<String, Figure>,
    /// The images that zones have gained and that shapes lie on, by their plain paths, each with its difference.
    pub added_under_shapes: BTreeMap<String, Difference>,
    /// The images whose underlays have changed too, by their plain paths.
    pub relaid: HashSet<String>,
    /// What has been left off the list, since shapes have done it.
    pub by_shapes: Vec<Subject>,
}

pub fn diff(old: &Version, new: &Version) -> MapDiff {
    let maps = [&old.map, &new.map].map(IndexedMap::of);
    let project = new.read_project();
    let order = project.rotation_order;
    let mut differ = Differ {
        project,
        new_level: OnceCell::new(),
        riders: Vec::new(),
        is_relaid: false,
        causes: HashMap::new(),
        versions: [old, new],
        maps: maps.each_ref(),
        matching: &Matching::of(&maps[OLD], &maps[NEW], order),
        location_moves: LocationMoves::default(),
        found: MapDiff::default(),
    };
    differ.diff_zones();
    differ.location_moves.fold_consequences(&mut differ.found.differences);
    group_members::fold(&mut differ.found.differences, &differ.causes);
    generated::fold_riders(&mut differ.found.differences, &differ.riders);
    let margins = maps.each_ref().map(|map| pieces::margins(map).into_iter().flat_map(pieces::trivia).collect());
    differ.diff_comments(None, "the comments around the zones".to_owned(), margins);
    differ.found
}

struct Differ<'a> {
    versions: [&'a Version; 2],
    maps: [&'a IndexedMap<'a>; 2],
    matching: &'a Matching,
    project: Project,
    new_level: OnceCell<Option<Level>>,
    /// Whether shapes have changed the heights of the zone that is being compared.
    is_relaid: bool,
    /// The objects that have only gone up or down in such zones.
    riders: Vec<Subject>,
    location_moves: LocationMoves,
    /// For each object that only went along with its group, that group.
    causes: HashMap<Subject, Subject>,
    found: MapDiff,
}

/// The key that something has in a merge from the new version to the old, which is how a difference is reverted.
fn revert_key([old, new]: Indices) -> Key {
    match new {
        Some(new) => Key::Base(new),
        None => Key::Theirs(old.unwrap_or_default()),
    }
}

/// The new indices of the pairs that did not keep their order.
fn reordered(pairs: Vec<[usize; 2]>) -> HashSet<usize> {
    if pairs.is_sorted_by_key(|pair| pair[NEW]) {
        return HashSet::default();
    }
    let mut in_order = longest_increasing(&pairs, |pair| pair[NEW]).into_iter().peekable();
    pairs.into_iter().filter(|pair| in_order.next_if_eq(pair).is_none()).map(|pair| pair[NEW]).collect()
}

impl Differ<'_> {
    /// The index that the next difference will have.
    fn next_index(&self) -> usize {
        self.found.differences.len()
    }

    fn diff_zones(&mut self) {
        let pairs = &self.matching.zones;
        let reordered = reordered(pairs.all().collect());
        let [old_count, new_count] = self.maps.map(IndexedMap::zone_count);
        let present = (0..new_count).map(|new| [pairs.old_of(new), Some(new)]);
        let removed = pairs.unpaired(OLD, 0..old_count).map(|old| [Some(old), None]);
        let stage = Stage::begin("Comparing", new_count);
        for indices in present.chain(removed) {
            // Whoever cancels has no use for the answer.
            if stage.advance(1).is_err() {
                break;
            }
            self.diff_zone(indices, indices[NEW].is_some_and(|new| reordered.contains(&new)));
            match indices {
                [Some(old), Some(new)] => self.diff_contents([old, new]),
                [None, Some(new)] => self.diff_objects_moved_into(new),
                [_, None] => {}
            }
        }
    }

    /// Lists the objects that came into a new zone from others, which is no part of adding it.
    fn diff_objects_moved_into(&mut self, new_zone: usize) {
        for new in self.maps[NEW].objects_of(new_zone) {
            if let Some(old) = self.matching.objects.old_of(new) {
                self.diff_object([Some(old), Some(new)], false);
            }
        }
    }

    /// Lists what happened inside a zone that both versions have.
    fn diff_contents(&mut self, zones: [usize; 2]) {
        if pieces::have_same_text(self.maps, zones) {
            return;
        }
        self.diff_declarations(zones);
        let underlay = |side: usize| {
            TerrainImage::of(
                self.versions[side],
                self.maps[side].zone(zones[side]),
                &ImageRole::Underlay(ImageRole::Heights.into()),
            )
        };
        self.is_relaid = underlay(OLD).stamp != underlay(NEW).stamp;

        let pairs = &self.matching.objects;
        let [olds, news] = [OLD, NEW].map(|side| self.maps[side].objects_of(zones[side]));
        let reordered = reordered(pairs.within(olds.clone(), news.clone()).collect());
        let later = LaterZone { map: self.maps[NEW], zone: zones[NEW], pairs };
        let old_runs = unchanged::runs(self.maps[OLD], zones[OLD], &[later], |_| true);
        let new_runs: Vec<_> = old_runs.iter().map(|run| unchanged::in_later_version(run, pairs)).collect();
        let mut is_in_run = vec![false; news.len()];
        for run in &new_runs {
            is_in_run[run.start - news.start..run.end - news.start].fill(true);
        }
        for new in news.clone() {
            let is_reordered = reordered.contains(&new);
            if is_reordered || !is_in_run[new - news.start] {
                self.diff_object([pairs.old_of(new), Some(new)], is_reordered);
            }
        }
        for old in pairs.unpaired(OLD, olds) {
            self.diff_object([Some(old), None], false);
        }

        let old_pieces = pieces::of_zone(self.maps[OLD], zones[OLD], Key::Base, &old_runs);
        let new_pieces = pieces::of_zone(self.maps[NEW], zones[NEW], Key::Base, &new_runs);
        let title = format!("the comments of {}", self.maps[NEW].zone(zones[NEW]).title());
        self.diff_comments(Some(Key::Base(zones[NEW])), title, [old_pieces, new_pieces]);
    }
}
