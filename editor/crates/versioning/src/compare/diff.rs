//! What happened between two versions, by object.

use std::collections::BTreeMap;

use editor_edit::commands::ImageRole;
use editor_edit::wording::{counted, location_title};
use engine_base::path_spelling::plain_path;
use engine_base::progress::Stage;
use engine_level::prelude::*;
use engine_map::project::{FILE_NAME, Project};
use engine_map::syntax::properties::LOCATION;
use engine_map::{Declaration, Name, Spot, Zone};
use foldhash::HashSet;

use super::ground::Layer;
use super::listing::{Listing, zone_figure};
use super::matching::Matching;
use super::pieces::{self, Piece};
use super::quiet::{self, Later};
use super::rehoming::Rehoming;
use super::sequence::in_order;
use super::{Difference, Differences, Figure, Key, Subject, Verb, Version, wording};

pub fn diff(old: &Version, new: &Version) -> Differences {
    let sides = [&old.map, &new.map].map(Listing::of);
    let mut differ = Differ {
        matching: Matching::of(&sides[0], &sides[1]),
        versions: [old, new],
        sides,
        found: Vec::new(),
        restamped: BTreeMap::new(),
        rehoming: Rehoming::default(),
    };
    differ.zones();
    differ.rehoming.fold(&mut differ.found);
    let margins =
        differ.sides.each_ref().map(|side| pieces::margins(side).into_iter().flat_map(pieces::loose).collect());
    differ.comments(None, "the comments around the zones".to_owned(), margins);
    let Differ { mut found, restamped, .. } = differ;
    let formats = [&old.map, &new.map].map(|map| format!("{} with {:?}", map.encoding(), map.usual_line_break()));
    if found.is_empty() && restamped.is_empty() && !old.map.has_same_bytes(&new.map) {
        let words = match formats {
            [from, to] if from != to => format!("changed from {from} to {to}"),
            _ => "only white space or the spelling of tags differs".to_owned(),
        };
        found.push(Difference::new(Subject::File, "the file".to_owned(), vec![(Verb::Respelt, words)]));
    }
    found.extend(new.image_paths().into_iter().filter_map(|path| {
        let figure = restamped.get(&plain_path(&path));
        image([old, new], path, figure)
    }));
    found.extend((old.project != new.project).then(|| project([old, new])));
    Differences(found)
}

/// `restamped` is the zone whose stamp says that the image has changed, if there is one.
fn image([old, new]: [&Version; 2], path: String, restamped: Option<&Figure>) -> Option<Difference> {
    let unreadable =
        [("was", old), ("is now", new)].map(|(when, version)| Some((when, version.unreadable_image(&path)?)));
    let change = match (old.images.get(&path).zip(new.images.get(&path)), unreadable.into_iter().flatten().last()) {
        (Some((before, after)), _) => {
            return (before != after).then(|| Difference::of_image(path, [before, after], Some(&new.map)));
        }
        (None, Some((when, unreadable))) => (
            Verb::Unreadable,
            format!("cannot be compared, since it cannot be read as it {when}: {}", unreadable.cause),
        ),
        (None, None) => restamped.map(|_| (Verb::Changed, "changed, by its stamp".to_owned()))?,
    };
    let figures = [restamped.cloned(), restamped.cloned()];
    Some(Difference { figures, ..Difference::new(Subject::Image(path.clone()), path, vec![change]) })
}

fn project(versions: [&Version; 2]) -> Difference {
    let [old, new] = versions.map(|it| Project::from_bytes(FILE_NAME.into(), it.project.clone()));
    let mut changes = Vec::new();
    for it in new.types.iter().chain(old.types.iter().filter(|it| new.object_type(&it.declaration.name).is_none())) {
        let name = &it.declaration.name;
        let verb = match [&old, &new].map(|project| it.names().find_map(|name| project.object_type(name))) {
            [None, _] => Verb::Added,
            [_, None] => Verb::Removed,
            [Some(was), _] if was.declaration.name != *name => {
                changes.push((Verb::Changed, format!("the type {} renamed to {name}", was.declaration.name)));
                continue;
            }
            [was, is] if was != is => Verb::Changed,
            _ => continue,
        };
        changes.push((Verb::Changed, format!("the type {name} {}", verb.word())));
    }
    changes.extend(changes.is_empty().then(|| (Verb::Changed, "settings or comments changed".to_owned())));
    Difference::new(Subject::Setting(String::new()), FILE_NAME.to_owned(), changes)
}

/// Its keys are those of a merge from the new version to the old, which is how a difference is reverted.
struct Differ<'a> {
    versions: [&'a Version; 2],
    sides: [Listing<'a>; 2],
    matching: Matching,
    found: Vec<Difference>,
    /// The images whose stamps show a change to their pixels, by their plain paths, each with its zone.
    restamped: BTreeMap<String, Figure>,
    rehoming: Rehoming,
}

fn key([old, new]: [Option<usize>; 2]) -> Key {
    new.map_or(Key::Theirs(old.unwrap_or_default()), Key::Base)
}

/// The new places of the pairs that did not keep their order.
fn reordered(pairs: Vec<[usize; 2]>) -> HashSet<usize> {
    if pairs.is_sorted_by_key(|pair| pair[1]) {
        return HashSet::default();
    }
    let mut stayed = in_order(&pairs, |pair| pair[1]).into_iter().peekable();
    pairs.into_iter().filter(|pair| stayed.next_if_eq(pair).is_none()).map(|pair| pair[1]).collect()
}

impl Differ<'_> {
    fn zones(&mut self) {
        let pairs = self.matching.zones.clone();
        let (moved, [olds, news]) =
            (reordered(pairs.all().collect()), self.sides.each_ref().map(|it| it.map.zones().len()));
        let removed = (0..olds).filter(|old| pairs.new_of(*old).is_none()).map(|old| [Some(old), None]);
        let stage = Stage::begin("Comparing", news);
        // Whoever cancels has no use for the answer.
        for places in
            (0..news).map(|new| [pairs.old_of(new), Some(new)]).chain(removed).take_while(|_| stage.advance(1).is_ok())
        {
            self.zone(places, places[1].is_some_and(|new| moved.contains(&new)));
            match places {
                [Some(old), Some(new)] => self.contents([old, new]),
                // What came in from other zones is no part of adding this one.
                [None, Some(new)] => {
                    let arrivals =
                        self.sides[1].objects_of(new).filter_map(|at| Some([self.matching.objects.old_of(at)?, at]));
                    arrivals.collect::<Vec<_>>().into_iter().for_each(|pair| self.object(pair.map(Some), false));
                }
                _ => {}
            }
        }
    }

    fn zone(&mut self, places: [Option<usize>; 2], is_reordered: bool) {
        let zones = [0, 1].map(|side| places[side].map(|at| self.sides[side].zone(at)));
        let Some(zone) = zones[1].or(zones[0]) else { return };
        let with_objects = |verb: Verb| {
            (verb, format!("{}, with {}", verb.word(), counted(zone.object_count().saturating_sub(1), "object")))
        };
        let mut changes = Vec::from_iter(match zones {
            [None, _] => Some(with_objects(Verb::Added)),
            [_, None] => Some(with_objects(Verb::Removed)),
            [Some(old), _] => {
                (old.number() != zone.number()).then(|| (Verb::Renumbered, format!("was {}", old.title())))
            }
        });
        changes.extend(is_reordered.then(|| match &self.locations(places) {
            locations @ [Some(from), Some(to)] if from != to => {
                self.rehoming.note_zone(self.found.len(), locations.clone());
                (Verb::Moved, format!("moved from {from} to {to}"))
            }
            _ => (Verb::Reordered, "listed elsewhere in the file".to_owned()),
        }));
        if !changes.is_empty() {
            self.found.push(Difference {
                figures: [0, 1].map(|side| places[side].map(|at| self.sides[side].zone_figure(at))),
                spots: zones.map(|zone| zone.map(|zone| zone.spot())),
                ..Difference::new(Subject::Zone(key(places)), zone.title(), changes)
            });
        }
    }

    /// The title of a zone's location in each version.
    fn locations(&self, places: [Option<usize>; 2]) -> [Option<String>; 2] {
        [0, 1].map(|side| {
            let map = self.sides[side].map;
            places[side].map(|at| location_title(map, map.locations().index_of_zone(at)))
        })
    }

    fn contents(&mut self, places: [usize; 2]) {
        if pieces::are_alike(self.sides.each_ref(), places) {
            return;
        }
        self.declarations(places);
        let ([olds, news], pairs) =
            ([0, 1].map(|side| self.sides[side].objects_of(places[side])), &self.matching.objects);
        let within = olds.clone().filter_map(|old| Some([old, pairs.new_of(old).filter(|new| news.contains(new))?]));
        let moved = reordered(within.collect());
        let removed = olds.filter(|old| pairs.new_of(*old).is_none()).map(|old| [Some(old), None]);
        let later = Later { listing: &self.sides[1], zone: places[1], pairs };
        let runs = quiet::runs(&self.sides[0], places[0], &[later], |_| true);
        let runs: [Vec<_>; 2] =
            runs.iter().map(|run| (run.objects.clone(), run.objects_in(pairs))).unzip::<_, _, Vec<_>, _>().into();
        let mut is_quiet = vec![false; news.len()];
        runs[1].iter().for_each(|run| is_quiet[run.start - news.start..run.end - news.start].fill(true));
        let suspects = news.clone().filter(|new| !is_quiet[new - news.start] || moved.contains(new));
        for pair in suspects.map(|new| [pairs.old_of(new), Some(new)]).chain(removed).collect::<Vec<_>>() {
            self.object(pair, pair[1].is_some_and(|new| moved.contains(&new)));
        }
        let lists = [0, 1].map(|side| pieces::of_zone(&self.sides[side], places[side], Key::Base, &runs[side]));
        let title = format!("the comments of {}", self.sides[1].zone(places[1]).title());
        self.comments(Some(Key::Base(places[1])), title, lists);
    }

    fn declarations(&mut self, places: [usize; 2]) {
        let zones = [0, 1].map(|side| self.sides[side].zone(places[side]));
        let mut by_name = BTreeMap::<&Name, [Option<(Spot, &Declaration)>; 2]>::new();
        for (side, zone) in zones.iter().enumerate() {
            zone.placed_declarations().for_each(|it| by_name.entry(&it.1.name).or_default()[side] = Some(it.clone()));
        }
        for (name, both) in by_name {
            let change = match both.each_ref().map(|it| it.as_ref().map(|(_, model)| wording::model(model))) {
                [None, Some(model)] => (Verb::Added, format!("added, as {model}")),
                [Some(_), None] => (Verb::Removed, "removed".to_owned()),
                [Some(from), Some(to)] if from != to => (Verb::Changed, format!("changed from {from} to {to}")),
                _ => continue,
            };
            let is_in = |side: &Listing<'_>, model: &Declaration| {
                side.map.locations().all().iter().any(|it| it.declaration(name) == Some(model))
            };
            if change.0 != Verb::Changed
                && both.iter().flatten().all(|(_, model)| self.sides.iter().all(|side| is_in(side, model)))
            {
                self.rehoming.note_follower(self.found.len(), self.locations(places.map(Some)));
            }
            let title = format!("the declaration of {name} in {}", zones[1].title());
            let difference = Difference::new(Subject::Model(Key::Base(places[1]), name.clone()), title, vec![change]);
            self.found.push(Difference { spots: both.map(|it| it.map(|(spot, _)| spot)), ..difference });
        }
    }

    fn object(&mut self, places: [Option<usize>; 2], is_reordered: bool) {
        let objects = [0, 1].map(|side| places[side].map(|at| self.sides[side].object(at)));
        let Some(object) = objects[1].or(objects[0]) else { return };
        let at = |verb: Verb| vec![(verb, format!("{} at {}", verb.word(), wording::vector(object.transform().pos)))];
        let mut changes = match (places, objects) {
            ([Some(from), Some(to)], [Some(old), Some(new)]) => {
                let has_changed_zone =
                    self.matching.zones.new_of(self.sides[0].zone_of(from)) != Some(self.sides[1].zone_of(to));
                let stamps = if new.is_terrain() { self.note_stamps([old.zone(), new.zone()]) } else { Vec::new() };
                let [was, is] = [old, new].map(|object| Piece::of_object(&object, key(places)));
                let is_retyped = was.differs_apart_from(&is, &stamps);
                let mut changes = Vec::new();
                if is_retyped || has_changed_zone {
                    changes = wording::object_changes(&old, &new, has_changed_zone);
                    changes
                        .extend(changes.is_empty().then(|| (Verb::Respelt, "comments or spelling changed".to_owned())));
                }
                changes
            }
            ([None, _], _) => at(Verb::Added),
            _ => at(Verb::Removed),
        };
        let was = objects[0].filter(|_| is_reordered);
        changes.extend(was.map(|old| (Verb::Reordered, format!("listed elsewhere, from place {}", old.index()))));
        if object.is_terrain()
            && matches!(&changes[..], [change] if wording::topic(change).eq_ignore_ascii_case(LOCATION))
        {
            let zones = [0, 1].map(|side| places[side].map(|at| self.sides[side].zone_of(at)));
            self.rehoming.note_follower(self.found.len(), self.locations(zones));
        }
        if !changes.is_empty() {
            self.found.push(Difference {
                figures: [0, 1].map(|side| places[side].map(|at| self.sides[side].object_figure(at))),
                spots: objects.map(|object| object.map(|object| object.spot(None))),
                object: objects[1].map(|object| object.id()),
                ..Difference::new(Subject::Object(key(places)), wording::title(&object), changes)
            });
        }
    }

    /// Gives the stamps of a zone that differ because their images do. Those are no differences of their own.
    fn note_stamps(&mut self, zones: [&Zone; 2]) -> Vec<&'static str> {
        let mut stamps = Vec::new();
        for role in ImageRole::ALL {
            let [was, is] = [0, 1].map(|side| Layer::of(self.versions[side], zones[side], role));
            if let Some(path) = is.path.as_ref().filter(|_| was.stamp != is.stamp && !was.has_same_pixels(&is)) {
                stamps.push(role.stamp_property());
                if was.has_same_path(&is) {
                    self.restamped.insert(plain_path(path), zone_figure(zones[1]));
                }
            }
        }
        stamps
    }

    fn comments(&mut self, zone: Option<Key>, title: String, lists: [Vec<Piece<'_>>; 2]) {
        const MOST_QUOTED: usize = 3;
        let mut balance = BTreeMap::<&str, i64>::new();
        for (list, step) in lists.iter().zip([-1, 1]) {
            list.iter().filter(|it| it.is_comment()).for_each(|it| *balance.entry(it.parts()[1]).or_default() += step);
        }
        balance.retain(|_, count| *count != 0);
        let quote = |(text, count): (&&str, &i64)| {
            let text = engine_map::syntax::damage::excerpt(text);
            (Verb::Changed, format!("`{text}` {}", if *count > 0 { "added" } else { "removed" }))
        };
        let mut changes: Vec<_> = balance.iter().take(MOST_QUOTED).map(quote).collect();
        let more = balance.len().saturating_sub(MOST_QUOTED);
        changes.extend((more > 0).then(|| (Verb::Changed, format!("and {more} more"))));
        self.found.extend((!changes.is_empty()).then(|| Difference::new(Subject::Comments(zone), title, changes)));
    }
}
