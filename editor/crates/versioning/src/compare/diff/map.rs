//! Compares two maps by zone, declaration, object and comment.
//!
//! Each array of two holds the old version's entry and then the new one's.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};

use editor_edit::commands::Survey;
use editor_edit::shape::KEPT;
use editor_edit::wording::{counted, location_title};
use engine_base::path_spelling::folded_path;
use engine_base::progress::Stage;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::damage::excerpt;
use engine_map::syntax::name::same_word;
use engine_map::syntax::properties::LOCATION;
use engine_map::{Declaration, ImageRole, Name, Object, TextSpan, Zone};
use foldhash::HashSet;
use glam::Vec3Swizzles;

use super::location_moves::{LocationMoves, Locations};
use super::{generated, group_members};
use crate::compare::indexed_map::IndexedMap;
use crate::compare::matching::{Matching, NEW, OLD};
use crate::compare::pieces::{self, Piece};
use crate::compare::sequence::longest_increasing;
use crate::compare::terrain_image::{TerrainImage, roles_of, stands_alone};
use crate::compare::unchanged::{self, LaterZone};
use crate::compare::{Detail, Difference, Figure, Key, Subject, Verb, Version, wording};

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

    /// Lists what happened to a zone as a whole.
    fn diff_zone(&mut self, indices: Indices, is_reordered: bool) {
        let zones = [OLD, NEW].map(|side| indices[side].map(|index| self.maps[side].zone(index)));
        let Some(zone) = zones[NEW].or(zones[OLD]) else { return };
        let with_objects = |verb: Verb| {
            let objects = counted(zone.object_count().saturating_sub(1), "object");
            Detail::new(verb, format!("{}, with {objects}", verb.word()))
        };
        let mut changes = Vec::new();
        match zones {
            [None, _] => changes.push(with_objects(Verb::Added)),
            [_, None] => changes.push(with_objects(Verb::Removed)),
            [Some(old), Some(new)] if old.number() != new.number() => {
                changes.push(Detail::new(Verb::Renumbered, format!("was {}", old.title())));
            }
            [Some(_), Some(_)] => {}
        }
        if is_reordered {
            let locations = self.locations(indices);
            if let [Some(from), Some(to)] = &locations
                && from != to
            {
                changes.push(Detail::new(Verb::Moved, format!("moved from {from} to {to}")));
                self.location_moves.add_move(self.next_index(), locations);
            } else {
                changes.push(Detail::new(Verb::Reordered, "listed elsewhere in the file"));
            }
        }
        if !changes.is_empty() {
            self.found.differences.push(Difference {
                figures: zones.map(|zone| zone.map(Figure::of_zone)),
                spans: zones.map(|zone| zone.map(|zone| zone.text_span())),
                ..Difference::new(Subject::Zone(revert_key(indices)), zone.title(), changes)
            });
        }
    }

    fn locations(&self, zones: Indices) -> Locations {
        [OLD, NEW].map(|side| {
            let map = self.maps[side].map;
            Some(location_title(map, map.locations().index_of_zone(zones[side]?)))
        })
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

    fn diff_declarations(&mut self, indices: [usize; 2]) {
        let zones = [OLD, NEW].map(|side| self.maps[side].zone(indices[side]));
        let mut by_name = BTreeMap::<&Name, [Option<(TextSpan, &Declaration)>; 2]>::new();
        for side in [OLD, NEW] {
            for (span, declaration) in zones[side].placed_declarations() {
                by_name.entry(&declaration.name).or_default()[side] = Some((span, declaration));
            }
        }
        for (name, placed) in by_name {
            let declarations = placed.each_ref().map(|placed| placed.as_ref().map(|(_, declaration)| *declaration));
            let change = match declarations.map(|declaration| declaration.map(wording::model)) {
                [None, Some(model)] => Detail::new(Verb::Added, format!("added, as {model}")),
                [Some(_), None] => Detail::new(Verb::Removed, "removed"),
                [Some(from), Some(to)] if from != to => {
                    Detail::new(Verb::Changed, format!("changed from {from} to {to}"))
                }
                [Some(_), Some(_)] | [None, None] => continue,
            };
            if change.verb != Verb::Changed
                && declarations.iter().flatten().all(|declaration| self.is_in_both_maps(declaration))
            {
                self.location_moves.add_possible_consequence(self.next_index(), self.locations(indices.map(Some)));
            }
            let subject = Subject::Model(Key::Base(indices[NEW]), name.clone());
            let title = format!("the declaration of {name} in {}", zones[NEW].title());
            let spans = placed.map(|placed| placed.map(|(span, _)| span));
            self.found.differences.push(Difference { spans, ..Difference::new(subject, title, vec![change]) });
        }
    }

    /// Whether some location of each version has this declaration.
    fn is_in_both_maps(&self, declaration: &Declaration) -> bool {
        self.maps.iter().all(|indexed| {
            let mut locations = indexed.map.locations().all().iter();
            locations.any(|location| location.declaration(&declaration.name) == Some(declaration))
        })
    }

    fn diff_object(&mut self, indices: Indices, is_reordered: bool) {
        let maps = self.maps;
        let mut objects = [OLD, NEW].map(|side| indices[side].map(|index| maps[side].object(index)));
        let is_generated = [OLD, NEW]
            .map(|side| objects[side].is_some_and(|own| generated::is_generated(maps[side].map, &self.project, &own)));
        let is_released =
            |side: usize| objects[side].is_some_and(|own| own.maker().is_some() || own.property(KEPT).is_some());
        // A generated object and an ordinary one of its type are only taken for each other by a guess.
        let is_dropped = [(OLD, NEW), (NEW, OLD)]
            .map(|(side, other)| is_generated[side] && (is_generated[other] || !is_released(other)));
        if is_dropped == [true; 2] && objects[OLD].map(|own| own.text()) == objects[NEW].map(|own| own.text()) {
            return;
        }
        for side in [OLD, NEW].into_iter().filter(|side| is_dropped[*side]) {
            objects[side] = None;
        }
        let Some(object) = objects[NEW].or(objects[OLD]) else {
            return self.found.by_shapes.push(Subject::Object(revert_key(indices)));
        };
        let shape = generated::kind_of(maps[NEW].map, &self.project, &object);
        let with_position =
            |verb: Verb| Detail::new(verb, format!("{} at {}", verb.word(), wording::vector(object.transform().pos)));
        let zones = [OLD, NEW].map(|side| indices[side].map(|index| maps[side].zone_of(index)));
        let mut changes = match objects {
            [Some(old), Some(new)] => {
                let has_changed_zone = zones[OLD].and_then(|zone| self.matching.zones.new_of(zone)) != zones[NEW];
                self.object_changes(&old, &new, revert_key(indices), has_changed_zone)
            }
            [None, _] => vec![with_position(Verb::Added)],
            [Some(_), None] => vec![with_position(Verb::Removed)],
        };
        if let [Some(old), Some(new)] = &objects
            && !changes.is_empty()
        {
            let subject = Subject::Object(revert_key(indices));
            let has_only_risen = matches!(&changes[..], [only] if only.verb == Verb::Moved)
                && old.transform().pos.xz() == new.transform().pos.xz();
            if generated::is_cleared_or_given_back([old, new], &changes) || (shape.is_some() && has_only_risen) {
                return self.found.by_shapes.push(subject);
            } else if shape.is_some() {
                generated::reword([old, new], &mut changes);
            } else if self.is_relaid && has_only_risen && !new.is_terrain() {
                if self.stands_on_the_ground(new) {
                    return self.found.by_shapes.push(subject);
                }
                self.riders.push(subject);
            }
        }
        if is_reordered && let Some(old) = objects[OLD] {
            changes.push(Detail::new(Verb::Reordered, format!("listed elsewhere, from place {}", old.index())));
        }
        if object.is_terrain() && matches!(&changes[..], [only] if only.topic().eq_ignore_ascii_case(LOCATION)) {
            self.location_moves.add_possible_consequence(self.next_index(), self.locations(zones));
        }
        if !changes.is_empty() {
            self.note_cause(indices, objects);
            self.found.differences.push(Difference {
                figures: [OLD, NEW].map(|side| indices[side].map(|index| maps[side].object_figure(index))),
                spans: objects.map(|object| object.map(|object| object.text_span(None))),
                object: objects[NEW].map(|object| object.id()),
                shape,
                ..Difference::new(Subject::Object(revert_key(indices)), wording::title(&object), changes)
            });
        }
    }

    /// Whether an object of the new version is known to stand right on its ground.
    fn stands_on_the_ground(&self, object: &Object<'_>) -> bool {
        let Some(level) = self.new_level.get_or_init(|| self.versions[NEW].as_level()) else { return false };
        let clearance = Survey::new(level).clearance(object);
        clearance.is_ok_and(|clearance| clearance.is_some_and(|clearance| clearance.abs() < 0.02))
    }

    fn note_cause(&mut self, indices: Indices, objects: [Option<Object<'_>>; 2]) {
        let Some((side, group)) =
            group_members::cause_of(self.maps.map(|indexed| indexed.map), objects, self.project.rotation_order)
        else {
            return;
        };
        let Some(index) = self.maps[side].index_of(&group) else { return };
        let group = if side == NEW { [None, Some(index)] } else { [Some(index), self.matching.objects.new_of(index)] };
        self.causes.insert(Subject::Object(revert_key(indices)), Subject::Object(revert_key(group)));
    }

    /// How an object that both versions have has changed. Empty if it has not.
    fn object_changes(&mut self, old: &Object<'_>, new: &Object<'_>, key: Key, has_changed_zone: bool) -> Vec<Detail> {
        let told = if new.is_terrain() { self.diff_images(old.zone(), new.zone()) } else { Vec::new() };
        let told: Vec<_> = told.iter().map(String::as_str).collect();
        let has_other_text = Piece::of_object(old, key).differs_apart_from(&Piece::of_object(new, key), &told);
        if !has_other_text && !has_changed_zone {
            return Vec::new();
        }
        let mut changes = wording::object_changes(old, new, has_changed_zone);
        changes.retain(|change| !told.iter().any(|property| same_word(property, change.topic())));
        if changes.is_empty() {
            changes.push(Detail::new(Verb::Respelt, "comments or spelling changed"));
        }
        changes
    }

    /// Lists the images that a zone has gained or lost, and records those whose stamps show a change. Gives the names
    /// of the properties that tell of these, which are no differences of their own.
    fn diff_images(&mut self, old_zone: &Zone, new_zone: &Zone) -> Vec<String> {
        let mut told = Vec::new();
        for role in roles_of([old_zone, new_zone]) {
            let old = TerrainImage::of(self.versions[OLD], old_zone, &role);
            let new = TerrainImage::of(self.versions[NEW], new_zone, &role);
            if role.is_underlay() {
                told.extend([role.property().into_owned(), role.stamp_property()]);
                continue;
            }
            let underlays = role.underlay().map(|role| {
                [(OLD, old_zone), (NEW, new_zone)]
                    .map(|(side, zone)| TerrainImage::of(self.versions[side], zone, &role))
            });
            let is_relaid = underlays.is_some_and(|[old, new]| old.stamp != new.stamp);
            self.found.relaid.extend(new.path.as_deref().filter(|_| is_relaid).map(folded_path));
            match (&old.path, &new.path) {
                (None, Some(path)) | (Some(path), None)
                    if stands_alone(&role) || (is_relaid && role == ImageRole::Paint) =>
                {
                    told.extend([role.property().into_owned(), role.stamp_property()]);
                    let change = match old.path {
                        None => Detail::new(Verb::Added, format!("added, as {path}")),
                        Some(_) => Detail::new(Verb::Removed, "removed"),
                    };
                    let title = wording::role_title(&role, new_zone).unwrap_or_else(|| path.clone());
                    let zones = [old_zone, new_zone];
                    let difference = Difference {
                        figures: zones.map(|zone| Some(Figure::of_zone(zone))),
                        spans: zones.map(|zone| zone.terrain_object().map(|terrain| terrain.text_span(None))),
                        ..Difference::new(Subject::Image(path.clone()), title, vec![change])
                    };
                    if is_relaid && old.path.is_none() {
                        self.found.added_under_shapes.insert(folded_path(path), difference);
                    } else {
                        self.found.differences.push(difference);
                    }
                }
                (_, Some(path)) if old.stamp != new.stamp && !old.has_same_pixels(&new) => {
                    told.push(role.stamp_property());
                    if old.has_same_path(&new) {
                        self.found.restamped.insert(folded_path(path), Figure::of_zone(new_zone));
                    }
                }
                _ => {}
            }
        }
        told
    }

    /// Lists the comments that were added or removed. One that only moved is no difference.
    fn diff_comments(&mut self, zone: Option<Key>, title: String, lists: [Vec<Piece<'_>>; 2]) {
        const MOST_QUOTED: usize = 3;
        let mut gains = BTreeMap::<&str, i64>::new();
        for (list, step) in lists.iter().zip([-1, 1]) {
            for comment in list.iter().filter(|piece| piece.is_comment()) {
                *gains.entry(comment.body()).or_default() += step;
            }
        }
        gains.retain(|_, gain| *gain != 0);
        if gains.is_empty() {
            return;
        }
        let mut changes = Vec::new();
        for (comment, gain) in gains.iter().take(MOST_QUOTED) {
            let verb = if *gain > 0 { Verb::Added } else { Verb::Removed };
            changes.push(Detail::new(Verb::Changed, format!("`{}` {}", excerpt(comment), verb.word())));
        }
        if gains.len() > MOST_QUOTED {
            changes.push(Detail::new(Verb::Changed, format!("and {} more", gains.len() - MOST_QUOTED)));
        }
        self.found.differences.push(Difference::new(Subject::Comments(zone), title, changes));
    }
}
