//! Decides which zone an object ends up in, and writes its merged text.

use std::cell::RefCell;
use std::collections::BTreeMap;

use editor_edit::commands::ImageRole;
use editor_edit::wording::counted;
use engine_map::Object;
use engine_map::syntax::number;
use engine_map::syntax::properties::{HEIGHT_RANGE, NEIGHBORS, POS, ROTATE};
use engine_runtime::prelude::*;
use engine_runtime::{DESTINATION, destination};
use foldhash::HashMap;
use glam::Vec3Swizzles;

use super::grounds::Grounds;
use super::judge::{BASE, Conflict, Judge, OURS, THEIRS};
use super::portals;
use super::riding::{Floors, Footing};
use super::sides::Sides;
use super::text::{self, Versions};
use super::zones::{Link, Roster};
use crate::compare::listing::{bits, zone_figure};
use crate::compare::pieces::Piece;
use crate::compare::{Key, Subject};

/// Where an object's text comes from.
#[derive(Clone, Copy)]
enum Source {
    Whole(usize),
    /// Both sides' changes, with the position that this side has.
    Both(usize),
}

/// One object in the three versions.
struct Trio<'a> {
    key: Key,
    objects: [Option<Object<'a>>; 3],
    pieces: Versions<'a>,
    homes: [Option<Key>; 3],
    /// Whether each version has it at another height only because that side sculpted under it.
    rode: [bool; 3],
    /// Where it leads, if it is a portal.
    links: [Option<Link>; 3],
}

impl Trio<'_> {
    fn written_place(&self, side: usize) -> (Option<Key>, Option<[u64; 3]>) {
        (self.homes[side], self.objects[side].map(|object| bits(object.transform().pos)))
    }

    /// Where a designer put it, which riding does not change.
    fn place(&self, side: usize) -> (Option<Key>, Option<[u64; 3]>) {
        self.written_place(if self.rode[side] { BASE } else { side })
    }

    fn is_always_a_portal(&self) -> bool {
        self.objects.iter().zip(&self.links).all(|(object, link)| object.is_some() == link.is_some())
    }

    /// Whether two versions of it differ in more than what merely followed from edits to the ground and the zones.
    fn differs(&self, left: usize, right: usize) -> bool {
        let (Some(own), Some(other)) = (&self.pieces[left], &self.pieces[right]) else {
            return self.pieces[left].is_some() != self.pieces[right].is_some();
        };
        let mut followed = Vec::new();
        if self.rode[left] || self.rode[right] {
            followed.push(POS);
        }
        if self.is_always_a_portal() {
            followed.push(DESTINATION);
        }
        self.place(left) != self.place(right)
            || self.links[left] != self.links[right]
            || own.differs_apart_from(other, &followed)
    }

    /// Whether a side added it, or moved it sideways.
    fn is_newly_placed_by(&self, side: usize) -> bool {
        let spot = |side: usize| (self.homes[side], self.objects[side].map(|it| bits(it.transform().pos.with_y(0.0))));
        spot(side) != spot(BASE)
    }
}

pub struct ObjectMerger<'a> {
    sides: &'a Sides<'a>,
    judge: &'a Judge<'a>,
    roster: &'a Roster,
    grounds: &'a Grounds,
    /// For the zones where the merged ground is not what both sides had.
    floors: HashMap<Key, Floors<'a>>,
    /// For each zone, how many objects each side placed on ground whose change is not known.
    adrift: RefCell<BTreeMap<Key, [usize; 2]>>,
}

impl<'a> ObjectMerger<'a> {
    pub fn new(sides: &'a Sides<'a>, judge: &'a Judge<'a>, roster: &'a Roster, grounds: &'a Grounds) -> Self {
        let mut floors = HashMap::default();
        // A revert brings back the very values that it is asked for.
        for &key in roster.order.iter().filter(|_| !judge.is_reverting()) {
            let ground = grounds.of(key);
            if let [_, Some(ours), Some(theirs)] = sides.zone(key)
                && !(ground.has_heights_of(OURS) && ground.has_heights_of(THEIRS))
            {
                floors.insert(key, Floors::new(ground, &sides.project, [ours, theirs]));
            }
        }
        Self { sides, judge, roster, grounds, floors, adrift: RefCell::default() }
    }

    /// The merged text of an object, if it ends up in this zone.
    pub fn text_in(&self, zone: Key, key: Key) -> Option<String> {
        let trio = self.trio(key);
        let (_, source) = self.fate(&trio).filter(|(home, _)| *home == zone)?;
        let has_links = trio.objects.iter().flatten().all(has_sound_links);
        let (Source::Whole(placer) | Source::Both(placer)) = source;
        let mut text = match (source, &trio.pieces) {
            (Source::Both(_), [Some(base), Some(ours), Some(theirs)]) => {
                let placed_by = (trio.written_place(OURS) != trio.written_place(THEIRS)).then_some(placer);
                let deferred = self.deferred_properties(&trio, zone, has_links);
                text::object(self.judge, &Subject::Object(key), [base, ours, theirs], placed_by, &deferred)
            }
            _ => trio.pieces[placer].as_ref()?.text.to_owned(),
        };
        if has_links {
            text = text::with_links(text, self.roster.links(self.sides, self.judge, zone, key));
        }
        if let Some(number) = self.portal_number(&trio, source) {
            let is_default =
                trio.objects.iter().flatten().all(|it| destination(&self.sides.project, *it) == Some(number));
            text = text::with_values(text, DESTINATION, &[Some(number.to_string())], !is_default);
        }
        Some(self.on_merged_ground(text, &trio, zone, placer))
    }

    /// Reports the conflicts that no object's text brings up.
    pub fn finish(self) {
        self.report_seeming_removals();
        self.report_objects_adrift();
    }

    /// An object that both sides seem to have removed may live on in one of them, as a seeming addition.
    fn report_seeming_removals(&self) {
        if !self.sides.objects.has_own_additions() {
            return;
        }
        for key in self.sides.doubtful_objects() {
            if matches!(self.sides.homes(key), [Some(home), None, None] if self.roster.has(home)) {
                self.judge.contest(&Subject::Object(key));
            }
        }
    }

    /// Reports the zones in which objects may no longer stand on the ground.
    fn report_objects_adrift(self) {
        for (key, counts) in self.adrift.into_inner() {
            let Some(zone) = self.sides.zone(key)[OURS] else { continue };
            let heights = self.grounds.of(key).heights();
            let title = match heights.versions.iter().chain([&heights.result]).find_map(|it| it.why_unknown()) {
                Some(cause) => format!("objects in {} may be off the ground, since {cause}", zone.title()),
                None => format!("objects in {} may be out of place, since it was made sculptable", zone.title()),
            };
            let deeds = counts.map(|count| match count {
                0 => "changed its ground".to_owned(),
                count => format!("placed {}", counted(count, "object")),
            });
            let figures = [0, 1].map(|_| Some(zone_figure(zone)));
            self.judge.report(Conflict { figures, ..Conflict::new(Subject::Fit(key, key), title, deeds) });
        }
    }

    fn trio(&self, key: Key) -> Trio<'a> {
        let (objects, homes) = (self.sides.object(key), self.sides.homes(key));
        let floors = homes[BASE].and_then(|home| self.floors.get(&home));
        let rode = [BASE, OURS, THEIRS].map(|side| match (floors, &objects[BASE], &objects[side]) {
            (Some(floors), Some(before), Some(after)) => {
                homes[side] == homes[BASE] && floors.only_rode(side, before, after)
            }
            _ => false,
        });
        let pieces = objects.map(|object| object.map(|object| Piece::of_object(&object, key)));
        Trio { key, links: portals::links(self.sides, &objects), objects, pieces, homes, rode }
    }

    /// The zone that an object ends up in, if any.
    fn fate(&self, trio: &Trio<'_>) -> Option<(Key, Source)> {
        let (sides, judge, homes) = (self.sides, self.judge, trio.homes);
        let subject = Subject::Object(trio.key);
        let kept_home = |side: usize| homes[side].filter(|zone| self.roster.has(*zone));
        // A side whose zone for it is not kept has no say.
        let or_other =
            |side: usize| if homes[side].is_some() && kept_home(side).is_none() { OURS + THEIRS - side } else { side };
        let whole = |side: usize| Some((kept_home(or_other(side))?, Source::Whole(or_other(side))));
        let lacks_zone = |side: usize, zone: Key| sides.zones.places(zone)[side].is_none();
        let home = match homes {
            [None, None, Some(zone)] if lacks_zone(OURS, zone) || judge.takes(&subject) => return whole(THEIRS),
            [None, ..] => return whole(OURS),
            [Some(was), None, Some(is)] if was == is && lacks_zone(OURS, was) => return whole(THEIRS),
            [Some(was), Some(is), None] if was == is && lacks_zone(THEIRS, was) => return whole(OURS),
            [Some(home), ..] => home,
        };
        if let Some(side) = self.terrain_source(trio) {
            return whole(side);
        }
        let [we_doubt, they_doubt] = [OURS, THEIRS].map(|side| sides.is_doubtful(side, trio.key));
        let is_guess = (we_doubt && trio.differs(BASE, THEIRS)) || (they_doubt && trio.differs(BASE, OURS));
        if is_guess && trio.differs(OURS, THEIRS) {
            return whole(judge.contest(&subject));
        }
        if homes.contains(&None) {
            let deed = |side: usize| trio.differs(BASE, side).then_some(homes[side].is_some());
            return whole(judge.side(&subject, [None, deed(OURS), deed(THEIRS)]));
        }
        let places = [BASE, OURS, THEIRS].map(|side| trio.place(side));
        let side = match (self.floors.get(&home), trio.objects[BASE]) {
            (Some(floors), Some(object)) if places.iter().all(|place| *place == places[BASE]) => {
                floors.nearest_side(object.transform().pos.xz())
            }
            _ => or_other(judge.side(&subject, places)),
        };
        Some((kept_home(side)?, Source::Both(side)))
    }

    /// The side to take a terrain from whole, if the merged ground calls for that.
    fn terrain_source(&self, trio: &Trio<'_>) -> Option<usize> {
        let home = trio.homes[OURS].filter(|_| trio.objects[OURS].is_some_and(|object| object.is_terrain()))?;
        self.grounds.of(home).terrain_from
    }

    /// The properties whose values are decided by their meaning, and set after the text has been merged.
    fn deferred_properties(&self, trio: &Trio<'_>, zone: Key, has_links: bool) -> Vec<&'static str> {
        let mut deferred = Vec::new();
        if has_links {
            deferred.push(NEIGHBORS);
        }
        if trio.is_always_a_portal() {
            deferred.push(DESTINATION);
        }
        if trio.objects[OURS].is_some_and(|object| object.is_terrain()) {
            for (role, layer) in ImageRole::ALL.into_iter().zip(&self.grounds.of(zone).layers) {
                deferred.push(role.stamp_property());
                if layer.is_decided {
                    deferred.push(role.property());
                }
                if layer.is_decided && role == ImageRole::Heights {
                    deferred.push(HEIGHT_RANGE);
                }
            }
        }
        deferred
    }

    /// The number that a portal must name in the merged map.
    fn portal_number(&self, trio: &Trio<'_>, source: Source) -> Option<u32> {
        let side = match source {
            Source::Whole(side) => side,
            Source::Both(_) if trio.is_always_a_portal() => self.judge.side(&Subject::Object(trio.key), trio.links),
            // A side has made it a portal, or has made it something else.
            Source::Both(_) if trio.links[BASE].is_some() => return None,
            Source::Both(_) => {
                if trio.links[OURS].is_some() {
                    OURS
                } else {
                    THEIRS
                }
            }
        };
        match trio.links[side]? {
            Link::To(zone) if self.roster.has(zone) => self.roster.numbers[&zone],
            Link::To(_) | Link::Nowhere(_) => destination(&self.sides.project, trio.objects[side]?),
        }
    }

    /// An object's text, changed so that it goes on standing on the ground as `placer` had it.
    fn on_merged_ground(&self, text: String, trio: &Trio<'_>, zone: Key, placer: usize) -> String {
        let Some((floors, object)) = self.floors.get(&zone).zip(trio.objects[placer]) else { return text };
        let is_untouched = [OURS, THEIRS].iter().all(|side| trio.written_place(*side) == trio.written_place(BASE));
        if is_untouched || object.has_damaged(POS) {
            return text;
        }
        let written = |number: f64| Some(number::write(number, self.sides.maps()[OURS].decimal_mark()));
        match floors.footing(placer, &object, trio.is_newly_placed_by(placer)) {
            Footing::Stays => text,
            Footing::Rides(y, rotate) => {
                let text = text::with_values(text, POS, &[None, written(y), None], true);
                let rotation = |side: usize| trio.objects[side].map(|it| bits(it.transform().rotate));
                match rotate.filter(|_| rotation(OURS + THEIRS - placer) == rotation(BASE)) {
                    Some(rotate) => text::with_values(text, ROTATE, &rotate.to_array().map(written), true),
                    None => text,
                }
            }
            Footing::Unknown => {
                self.adrift.borrow_mut().entry(zone).or_default()[placer - OURS] += 1;
                text
            }
        }
    }
}

fn has_sound_links(object: &Object<'_>) -> bool {
    let are_sound = |links: Vec<String>| links.len() == 4 && links.iter().all(|it| number::parse_whole(it).is_some());
    object.is_terrain() && object.property(NEIGHBORS).is_none_or(are_sound)
}
